"""An object's abilities (D16-D22). A card names one and gives its amount, and the rules look it up by `amount`."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Trait(StrEnum):
    WALL = "wall"
    ARTILLERY = "artillery"
    STEALTH = "stealth"
    ARMOUR = "armour"
    SIEGE = "siege"
    PACK = "pack"
    LEAP = "leap"


class Unit(StrEnum):
    NONE = "none"
    POWER = "power"
    CM = "cm"


class Meaning(NamedTuple):
    rule: str
    unit: Unit
    line: str


MEANINGS = {
    Trait.WALL: Meaning("D16", Unit.NONE, "enemy shots cannot pass through it"),
    Trait.ARTILLERY: Meaning("D17", Unit.CM, "fires over walls, but no nearer than {:g} cm"),
    Trait.STEALTH: Meaning("D18", Unit.CM, "can be hit only from {:g} cm or nearer"),
    Trait.ARMOUR: Meaning("D19", Unit.POWER, "+{:g} power when it is attacked"),
    Trait.SIEGE: Meaning("D20", Unit.POWER, "+{:g} power against a territory"),
    Trait.PACK: Meaning("D21", Unit.POWER, "+{:g} power when it attacks with a friend"),
    Trait.LEAP: Meaning("D22", Unit.CM, "draw it up to {:g} cm from your drawings"),
}


@dataclass(frozen=True)
class Ability:
    name: Trait
    amount: float = 0.0

    @property
    def unit(self) -> Unit:
        return MEANINGS[self.name].unit


def amount(abilities: Iterable[Ability], name: Trait) -> float | None:
    """None if it is not among them. Given more than once, power adds up, and the last length counts."""
    found = None
    for ability in abilities:
        if ability.name is name:
            found = ability.amount + ((found or 0) if ability.unit is Unit.POWER else 0)
    return found


def line(ability: Ability) -> str:
    return f"{ability.name.capitalize()}: {MEANINGS[ability.name].line.format(ability.amount)}."
