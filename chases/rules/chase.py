"""A chase of any kind, and the moves that every kind has."""

from collections.abc import Collection
from typing import Any, Protocol

from msgspec.structs import replace

from chases.rules.aftermath import Aftermath, Standing
from chases.rules.base import Refusal, Secret, Value, listed
from chases.rules.countdown import aftermath as countdown
from chases.rules.countdown.state import Countdown
from chases.rules.escape import aftermath as escape
from chases.rules.escape.state import Escape
from chases.rules.events import Events, say, whisper
from chases.rules.pursuit import aftermath as pursuit
from chases.rules.pursuit.state import Pursuit

State = Countdown | Escape | Pursuit

SECRET_NAMES: dict[Secret, str] = {
    "name": "the other side’s name",
    "countdown": "the threat’s countdown",
    "difficulty": "the Difficulty or DC",
    "figures": "the monsters’ figures",
    "odds": "the odds",
}


def kind_of(state: State) -> str:
    return str(state.__struct_config__.tag)


def progress(state: State) -> str:
    return f"{'Attempt' if isinstance(state, Escape) else 'Round'} {state.round}"


def hiding(state: State, secrets: Collection[Secret]) -> State:
    return replace(state, hidden=tuple(secret for secret in SECRET_NAMES if secret in secrets))


def aftermath(state: State) -> Aftermath:
    match state:
        case Countdown():
            return countdown.aftermath(state)
        case Escape():
            return escape.aftermath(state)
        case Pursuit():
            return pursuit.aftermath(state)


def standings(state: State) -> list[Standing]:
    """For drawing the race. An escape is one roll, so it has none."""
    match state:
        case Countdown():
            return countdown.standings(state)
        case Escape():
            return []
        case Pursuit():
            return pursuit.standings(state)


class Move(Protocol):
    def apply(self, state: Any, /) -> tuple[State, Events]:
        """The state after the move and what happened, or a Refusal. No events: no change."""


class Together(Value):
    """Several moves that one form made, which count and are undone as one."""

    moves: tuple[Move, ...]

    def apply(self, state: State) -> tuple[State, Events]:
        events: Events = ()
        for move in self.moves:
            state, more = move.apply(state)
            events += more
        return state, events


class Note(Value):
    text: str
    public: bool = False

    def apply(self, state: State) -> tuple[State, Events]:
        return state, ((say if self.public else whisper)("note", self.text),)


class Hide(Value):
    """Keep exactly these secrets from the players."""

    hidden: tuple[Secret, ...]

    def apply(self, state: State) -> tuple[State, Events]:
        events = []
        for verb, now, then in (
            ("hid", self.hidden, state.hidden),
            ("revealed", state.hidden, self.hidden),
        ):
            if names := [SECRET_NAMES[secret] for secret in now if secret not in then]:
                events.append(whisper("secrets", f"The DM {verb} {listed(names)}."))
        return replace(state, hidden=self.hidden), tuple(events)


class End(Value):
    def apply(self, state: State) -> tuple[State, Events]:
        if state.over:
            raise Refusal("The chase is already over.")
        return replace(state, ended=True), (say("end", "The DM ended the chase."),)
