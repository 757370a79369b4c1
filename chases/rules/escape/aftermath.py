from chases.rules.aftermath import Aftermath, Fate, Tone
from chases.rules.creatures import DEAD, Creature
from chases.rules.escape.state import Cause, Escape, Result

FATES: dict[Result | None, str] = {
    "escaped": "Got away",
    "hid": "Hid and got away",
    "blocked": "Could not break away",
    "caught": "Caught",
    "found": "Caught hiding",
    None: "Stopped running",
}
RESUMES: dict[Cause, str] = {
    "combat": "Play resumes with the combat",
    "wilderness": "Play resumes with the wilderness encounter",
    "morale": "Play resumes with the fight that the morale check came from",
    "call": "Play resumes where you left it",
}


def aftermath(state: Escape) -> Aftermath:
    away, fate = state.result in ("escaped", "hid"), FATES[state.result]
    tone: Tone = "mixed" if not state.result else "won" if away == state.party_flees else "lost"
    fates = [Fate(each.key, each.label, fate, tone, marks(each)) for each in state.fleeing]
    fates += [
        Fate(each.key, each.label, "Gave chase", tone, marks(each))
        for each in state.pursuers
        if each.character
    ]
    return Aftermath(_headline(state), tone, tuple(fates), _next(state))


def marks(creature: Creature) -> tuple[str, ...]:
    if not creature.gained:
        return ()
    dead = ", which is death" if creature.exhaustion == DEAD else ""
    return (f"Exhaustion is now {creature.exhaustion} ({creature.gained:+d}){dead}",)


def _headline(state: Escape) -> str:
    who = "The party" if state.party_flees else "The quarry"
    if state.result is None:
        return "The escape was called off"
    if state.result == "blocked":
        return "No escape"
    return f"{who} {'got away' if state.result in ('escaped', 'hid') else 'is caught'}"


def _next(state: Escape) -> tuple[str, ...]:
    resumes, distance = RESUMES[state.scene.cause], state.scene.distance or 0
    how = {
        "blocked": "Carry on in the same initiative.",
        "caught": f"Roll initiative, with the sides {distance} ft apart.",
        "found": "Roll initiative, with the sides within 10 ft.",
    }
    return (f"{resumes}. {how.get(state.result or '', 'Initiative ends.')}",)
