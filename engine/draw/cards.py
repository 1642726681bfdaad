"""Draw! cards, as the rules see them. A card is known everywhere by its name."""

from dataclasses import dataclass, replace
from enum import StrEnum

from engine.draw.abilities import Ability, Unit
from engine.draw.options import Options

MOST_CARDS = 500  # in a deck, counting copies
MOST_POINTS = 99  # of power or hit points: a label has two digits
LONGEST_CM = 100.0  # of any length on a card
LONGEST_NAME = 32
MOST_BUDGET = 500  # enough for the most of everything


class Kind(StrEnum):
    OBJECT = "object"
    MODIFIER = "modifier"
    ATTACK = "attack"  # an instant that adds its power to one attack
    DEFENCE = "defence"  # an instant that adds its power to the target of one attack


@dataclass(frozen=True)
class Card:
    """On a modifier or an instant, each number is what the card adds. A modifier's cost is less than zero (D15)."""

    name: str
    kind: Kind
    power: int = 0
    range_cm: float = 0.0
    size_cm: float = 0.0
    hit_points: int = 0
    move_cm: float = 0.0
    text: str = ""  # what to draw
    copies: int = 1
    ability: Ability | None = None
    budget: int | None = None  # makes an object wild (D14): its power, range and size are then the most allowed

    @property
    def instant(self) -> bool:
        return self.kind in (Kind.ATTACK, Kind.DEFENCE)

    @property
    def abilities(self) -> tuple[Ability, ...]:
        return (self.ability,) if self.ability else ()


@dataclass(frozen=True)
class Wild:
    """What a player makes of a wild card (D14)."""

    name: str
    power: int
    range_cm: float
    size_cm: float


@dataclass(frozen=True)
class Label:
    """What is written on the board, for a real card that the referee has not seen (D4)."""

    power: int = 0
    range_cm: float = 0.0
    range_margin_cm: float = 0.0  # a range measured from its drawn line is not exact
    hit_points: int | None = None  # an object's power, unless given


def in_play(deck: tuple[Card, ...], options: Options) -> tuple[Card, ...]:
    """The deck under these house rules: without instants unless they are on, with its sizes narrowed, and to scale."""
    sizes_cm = [card.size_cm for card in deck if card.kind is Kind.OBJECT]
    middle_cm = (min(sizes_cm, default=0) + max(sizes_cm, default=0)) / 2
    narrowed = (
        replace(card, size_cm=round(middle_cm + (card.size_cm - middle_cm) * options.size_spread, 2))
        if card.kind is Kind.OBJECT and options.size_spread != 1
        else card
        for card in deck
        if options.instants or not card.instant
    )
    return tuple(card if options.scale == 1 else _scaled(card, options.scale) for card in narrowed)


def _scaled(card: Card, scale: float) -> Card:
    def mm(length_cm: float) -> float:
        return round(length_cm * scale, 1)

    ability = card.ability
    if ability and ability.unit is Unit.CM:
        ability = replace(ability, amount=mm(ability.amount))
    return replace(
        card, range_cm=mm(card.range_cm), size_cm=mm(card.size_cm), move_cm=mm(card.move_cm), ability=ability
    )
