"""Draw!'s house rules. The defaults are the classic game."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from engine.errors import RulesError


class Placement(StrEnum):
    CONNECTED = "connected"
    ANYWHERE = "anywhere"


class Victory(StrEnum):
    LAST_OBJECT = "last_object"
    LAST_TERRITORY = "last_territory"
    FIRST_TERRITORY = "first_territory"


class Side(StrEnum):
    DEFENDER = "defender"
    ATTACKER = "attacker"


LIMITS: dict[str, tuple[float, float]] = {
    "grid_cell_cm": (1, 20),
    "size_spread": (0, 1),
    "territory_gap_cm": (5, 500),
    "modifiers_per_turn": (0, 5),
    "round_limit": (2, 200),
    "territory_power": (1, 99),
    "territory_hit_points": (1, 99),
    "hand_size": (1, 10),
    "attacks_per_turn": (1, 5),
    "scale": (0.5, 3),
}


@dataclass(frozen=True)
class Options:
    placement: Placement = Placement.CONNECTED
    instants: bool = False
    grid: bool = False
    grid_cell_cm: float = 2.5
    size_spread: float = 1.0  # 1 leaves sizes as the deck has them; 0 makes them all the same
    territory_gap_cm: float | Literal["auto"] | None = None  # None: anywhere the players like
    modifiers_per_turn: int = 0
    refill: bool = False
    round_limit: int = 20  # with `refill`, under which the deck never runs out
    hit_points: bool = False
    movement: bool = False
    victory: Victory = Victory.LAST_OBJECT
    territory_power: int = 6
    territory_hit_points: int = 12
    hand_size: int = 5
    attacks_per_turn: int = 1
    ties: Side = Side.DEFENDER  # who wins an attack whose power equals its target's
    scale: float = 1.0  # multiplies the cards' lengths, the distance that connects (D5) and the proposed ring

    def __post_init__(self) -> None:
        for name, (least, most) in LIMITS.items():
            value = getattr(self, name)
            if isinstance(value, int | float) and not least <= value <= most:
                raise RulesError(f"{name} is {value:g}. It must be from {least} to {most}.")
        if self.placement == Placement.ANYWHERE and isinstance(self.territory_gap_cm, int | float):
            raise RulesError(
                "territory_gap_cm protects nobody when placement is anywhere, since objects can be drawn right "
                "beside an enemy. Drop one of the two."
            )

    @property
    def territories_fall(self) -> bool:
        """Whether a territory has a power and can be attacked."""
        return self.victory != Victory.LAST_OBJECT

    @property
    def attacks_are_declared(self) -> bool:
        """Whether an attack's result is open until it is declared, so that it cannot be made by erasing."""
        return self.instants or self.hit_points


PRESETS = {
    "classic": Options(),
    "revised": Options(victory=Victory.FIRST_TERRITORY, territory_gap_cm="auto", modifiers_per_turn=1, refill=True),
}
DEFAULT_PRESET = "revised"
