"""What happens in Creature Battles. Some events hold secrets: show them only through `view`."""

from dataclasses import dataclass
from typing import Literal

from engine.creatures.cards import Part, Shown, Verdict
from engine.events import CardsTaken as CardsTaken
from engine.events import Reshuffled as Reshuffled
from engine.events import SharedEvent
from engine.events import TurnBegan as TurnBegan


@dataclass(frozen=True)
class PartPlayed:
    seat: int | None
    owner: int
    part: Part
    card: str | None
    replaced: bool
    kind: Literal["part_played"] = "part_played"


@dataclass(frozen=True)
class BattleFought:
    seats: tuple[int, int]  # the verdict's sides 0 and 1
    shown: tuple[Shown, Shown]
    verdict: Verdict
    winner: int | None  # a seat
    kind: Literal["battle_fought"] = "battle_fought"


@dataclass(frozen=True)
class Passed:
    seat: int
    kind: Literal["passed"] = "passed"


@dataclass(frozen=True)
class WrongSuitShown:
    seat: int
    part: Part
    card: str
    kind: Literal["wrong_suit_shown"] = "wrong_suit_shown"


@dataclass(frozen=True)
class Corrected:
    owner: int
    kind: Literal["corrected"] = "corrected"


@dataclass(frozen=True)
class GameWon:
    seat: int
    kind: Literal["game_won"] = "game_won"


Event = SharedEvent | PartPlayed | BattleFought | Passed | WrongSuitShown | Corrected | GameWon
