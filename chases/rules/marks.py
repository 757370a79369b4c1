"""What a 5e chase leaves to mark on a sheet."""

from chases.rules.creatures import DEAD, Creature


def marks(creature: Creature, damage: int = 0) -> tuple[str, ...]:
    found = [f"Take {damage} damage"] if damage else []
    if creature.gained:
        dead = ", which is death" if creature.exhaustion == DEAD else ""
        found.append(f"Exhaustion is now {creature.exhaustion} ({creature.gained:+d}){dead}")
    return tuple(found)
