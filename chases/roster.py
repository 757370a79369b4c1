"""What passes between a campaign's roster and the copies that its chases hold."""

from typing import Any

from django.db.models import F
from django.db.models.functions import Greatest
from msgspec.structs import replace

from chases.models import Campaign, Participant, Role
from chases.rules.chase import State
from chases.rules.countdown.state import Countdown
from chases.rules.creatures import DEAD, FIGURE_NAMES, Creature
from chases.rules.pursuit.state import Pursuit, lined_up


def carry(campaign: Campaign, before: State, after: State) -> None:
    """Write a change in exhaustion to the roster. As a difference, it also serves undo and redo."""
    if isinstance(before, Countdown) or isinstance(after, Countdown):
        return
    was = {creature.key: creature for creature in before.everyone}
    changes = {
        new.key: (new.gained - old.gained, new.winded - old.winded)
        for new in after.everyone
        if (old := was.get(new.key)) and old.gained != new.gained
    }
    for character in campaign.participants.filter(role=Role.CHARACTER, key__in=changes):
        gained, winded = changes[character.key]
        # Levels that a rest has removed since can't be taken back a second time.
        gained += max(0, -winded - character.winded)
        character.exhaustion = min(DEAD, max(0, character.exhaustion + gained))
        character.winded = min(character.exhaustion, max(0, character.winded + winded))
        character.save(update_fields=["exhaustion", "winded"])


def rest(campaign: Campaign) -> int:
    """Remove the exhaustion that pursuits gave. Returns how many characters had any."""
    winded = campaign.participants.filter(role=Role.CHARACTER, winded__gt=0)
    return winded.update(exhaustion=Greatest(F("exhaustion") - F("winded"), 0), winded=0)


def unrested(campaign: Campaign, keys: list[str]) -> dict[str, int]:
    """The levels that a rest would remove today."""
    return dict(campaign.participants.filter(key__in=keys).values_list("key", "winded"))


def _by_key(campaign: Campaign, keys: list[str]) -> dict[str, Participant]:
    return {each.key: each for each in campaign.participants.filter(key__in=keys)}


def refreshed(campaign: Campaign, first: State) -> State:
    """A chase's first state with today's figures. Anyone since removed keeps their old ones."""
    if isinstance(first, Countdown):
        saved = _by_key(campaign, [runner.key for runner in first.runners])
        runners = [each.runner() for each in saved.values()]
        return first.having(*(replace(new, countdown=first.rules.start) for new in runners))
    saved = _by_key(campaign, [creature.key for creature in first.creatures])
    kept = [old for old in first.creatures if old.key in saved]
    # The size of a group is chosen for each chase.
    today = first.having(*(replace(saved[old.key].creature(), count=old.count) for old in kept))
    return lined_up(today) if isinstance(today, Pursuit) else today


def as_they_stand(
    campaign: Campaign, first: tuple[Creature, ...], now: tuple[Creature, ...]
) -> tuple[Creature, ...]:
    """The creatures of a chase under way, with whatever has been edited on the roster since."""
    saved = _by_key(campaign, [creature.key for creature in now])
    copied = {creature.key: creature for creature in first}

    def merged(creature: Creature) -> Creature:
        today, then = saved[creature.key].creature(), copied.get(creature.key, creature)
        edits: dict[str, Any] = {
            field: getattr(today, field)
            for field in FIGURE_NAMES
            if field not in ("count", "exhaustion")
            and getattr(today, field) != getattr(then, field)
        }
        if creature.character:
            edits |= {"exhaustion": today.exhaustion, "winded": today.winded}
        return replace(creature, **edits)

    return tuple(merged(creature) for creature in now if creature.key in saved)
