"""What can be done in Creature Battles. Seats count from 0."""

from dataclasses import dataclass, field
from typing import Literal

from engine.creatures.cards import Part, Shown


@dataclass(frozen=True)
class _Move:
    allow: tuple[str, ...] = field(default=(), kw_only=True)  # rules that the table waives for this move


@dataclass(frozen=True)
class PlayPart(_Move):
    """Plays a card on `owner`'s creature, and draws. With real cards `card` is left out; so may `seat` be, when
    turns are not followed."""

    seat: int | None
    owner: int
    part: Part
    card: str | None = None
    kind: Literal["play_part"] = "play_part"


@dataclass(frozen=True)
class Battle(_Move):
    """With real cards, `shown` is `seat`'s creature and then the opponent's.

    A wrong suit goes to the table (C11). Allowed, it counts at its rank, or with `forfeit` it loses its part.
    """

    seat: int
    opponent: int
    shown: tuple[Shown, Shown] | None = None
    forfeit: bool = False
    kind: Literal["battle"] = "battle"


@dataclass(frozen=True)
class Pass(_Move):
    seat: int
    kind: Literal["pass"] = "pass"


@dataclass(frozen=True)
class ShowWrongSuit(_Move):
    """An owner shows and discards a part of the wrong suit (C11). It takes no turn."""

    seat: int
    part: Part
    card: str
    kind: Literal["show_wrong_suit"] = "show_wrong_suit"


@dataclass(frozen=True)
class CorrectPart(_Move):
    """With real cards: the table says that a part is, or is not, there."""

    owner: int
    part: Part
    present: bool
    kind: Literal["correct_part"] = "correct_part"


@dataclass(frozen=True)
class CorrectVictories(_Move):
    owner: int
    victories: int
    kind: Literal["correct_victories"] = "correct_victories"


Move = PlayPart | Battle | Pass | ShowWrongSuit | CorrectPart | CorrectVictories
