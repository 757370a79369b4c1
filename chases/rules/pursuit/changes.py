"""An escape that becomes a pursuit, and a pursuit that is settled with one escape check."""

from msgspec.structs import replace

from chases.rules.base import MAX_PARTICIPANTS, Refusal, Value
from chases.rules.creatures import MAX_DISTANCE
from chases.rules.escape.state import ConRule, Escape, Scene
from chases.rules.events import Events, say
from chases.rules.pursuit.course import Course
from chases.rules.pursuit.state import Dice, Pursuit, Runner, begin, placed, ranked
from chases.rules.pursuit.turns import awaited, settled


class Settle(Value):
    """Turn a pursuit into an escape between those who are still running."""

    con_rule: ConRule = "extremes"

    def apply(self, state: Pursuit) -> tuple[Escape, Events]:
        # A Constitution roll or a catch is owed for ground already covered.
        awaited(state, None, "initiative", "die", "stealth", "sight", "obstacle", "turn")
        quarry, pursuers, course = state.quarry, state.pursuers, state.course
        scene = Scene(
            distance=min(MAX_DISTANCE, *map(state.gap, quarry)),
            cause="call",
            ground=course.ground,
            facts={
                "cover": course.cover == "much" or course.bustle == "crowd",
                "wilderness": course.place in ("forest", "open"),
            },
            can_hide=all(runner.unseen for runner in quarry),
        )
        escape = Escape(
            tuple(runner.creature for runner in quarry),
            tuple(runner.creature for runner in pursuers),
            state.edition,
            self.con_rule,
            scene,
            {r.key: r.initiative for r in quarry + pursuers if r.initiative is not None},
            hidden=state.hidden,
            pursuit=state,
        )
        told = f"The pursuit came down to one escape, with {scene.distance} ft between the sides."
        return escape, (say("change", told),)


class Pursue(Value):
    """Turn an escape that is open, or has failed, into a pursuit."""

    course: Course
    dice: Dice = "app"
    # None: the distance that the escape has.
    distance: int | None = None

    def apply(self, state: Escape) -> tuple[Pursuit, Events]:
        if state.result in ("escaped", "hid"):
            raise Refusal("They have already got away.")
        distance = state.scene.distance if self.distance is None else self.distance
        if distance is None:
            raise Refusal("Give the distance between the sides first.")
        fresh = begin(
            state.fleeing, state.pursuers, distance, state.edition, self.course, self.dice
        )
        after = _resumed(state.pursuit, fresh, distance) if state.pursuit else fresh
        # Being caught calls for new initiative.
        totals = {} if state.result in ("caught", "found") else state.initiative
        after = after.having(
            *(
                replace(runner, initiative=ranked(totals[runner.key]))
                for runner in after.runners
                if runner.key in totals
            )
        )
        told = f"The escape became a pursuit, with {distance} ft between the sides."
        return settled(replace(after, hidden=state.hidden), say("change", told))


def _resumed(earlier: Pursuit, fresh: Pursuit, distance: int) -> Pursuit:
    """Take up a pursuit where it was left, with whatever the escape has changed since."""
    before = {runner.key: runner for runner in earlier.runners}
    lead = earlier.lead or earlier.runners[0]
    widened = distance - earlier.gap(lead)

    def resumed(new: Runner) -> Runner:
        if (old := before.get(new.key)) is None or not old.running:
            return replace(new, position=placed(lead.position + new.position))
        position = placed(old.position + (widened if fresh.flees(new) else 0))
        return replace(
            old, creature=new.creature, position=position, status=new.status, initiative=None
        )

    now = {runner.key: resumed(runner) for runner in fresh.runners}
    kept = {key: old for key, old in before.items() if key in now or not old.running}
    runners = tuple((kept | now).values())
    if len(runners) > MAX_PARTICIPANTS:
        raise Refusal(f"A chase takes at most {MAX_PARTICIPANTS} entries.")
    looming = earlier.looming if fresh.course.table else None
    return replace(fresh, runners=runners, round=earlier.round, looming=looming)
