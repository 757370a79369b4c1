"""Reading a chase's past: its log, and the race round by round."""

from django.db.models import Max

from chases import sql
from chases.models import EVENTS, STATE, Chase
from chases.rules.aftermath import Standing
from chases.rules.chase import kind_of, standings
from chases.rules.events import Events

# More points than this can't be told apart in a small chart.
MAX_POINTS = 30


def log(chase: Chase, first: int, last: int) -> list[tuple[int, int, Events]]:
    """The number, round and events of each of these steps that is in force, oldest first."""
    rows = sql.logged(chase, first, min(last, chase.head))
    return [(number, round, EVENTS.decode(events)) for number, round, events in rows]


def race(chase: Chase) -> list[tuple[int, list[Standing]]]:
    """Where everyone stood at the start (round 0) and at the end of each round."""
    if not standings(chase.state):
        return []
    steps = chase.steps.filter(number__lte=chase.head)
    ends = sorted(steps.values("round").annotate(end=Max("number")).values_list("end", flat=True))
    stride = -(-len(ends) // MAX_POINTS)
    chosen = steps.filter(number__in=[*ends[::stride], chase.head]).order_by("round")
    states = [
        (round, STATE.decode(text)) for round, text in chosen.values_list("round", "state_json")
    ]
    return [(round, standings(state)) for round, state in states if kind_of(state) == chase.kind]
