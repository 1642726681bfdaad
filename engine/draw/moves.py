"""What can be done in Draw!. Cards are given by name and drawings by id.

`legal_moves` lists a move that needs ink with `outline=None`, to be filled in once it is drawn.
"""

from dataclasses import dataclass, field
from typing import Literal

from engine.draw.cards import Label, Wild
from engine.draw.ink import Ink


@dataclass(frozen=True)
class _Move:
    allow: tuple[str, ...] = field(default=(), kw_only=True)  # rules that the table waives for this move


@dataclass(frozen=True)
class PlayObject(_Move):
    seat: int
    card: str | Label
    outline: Ink | None  # the drawing without its label (D4)
    id: str | None = None  # "object-N" unless given
    wild: Wild | None = None  # for a wild card (D14)
    kind: Literal["play_object"] = "play_object"


@dataclass(frozen=True)
class AddInk(_Move):
    """The object drawn this turn has grown. `outline` is all of it, and is checked afresh."""

    seat: int
    outline: Ink
    kind: Literal["add_ink"] = "add_ink"


@dataclass(frozen=True)
class PlayModifier(_Move):
    """It carries no ink, because a modifier never moves its object's border (D6). A label holds what is added."""

    seat: int
    card: str | Label
    target: str
    kind: Literal["play_modifier"] = "play_modifier"


@dataclass(frozen=True)
class MoveObject(_Move):
    seat: int
    target: str
    outline: Ink | None
    kind: Literal["move_object"] = "move_object"


@dataclass(frozen=True)
class Discard(_Move):
    """With real cards this may be left out: a turn with no play is taken to have discarded."""

    seat: int
    card: str | None = None
    kind: Literal["discard"] = "discard"


@dataclass(frozen=True)
class Attack(_Move):
    """A declared attack, which may fail. A turn's last attack ends it, once any instants are answered."""

    seat: int
    target: str
    attackers: tuple[str, ...] | None = None  # None: all that reach
    instants: tuple[str, ...] = ()
    ruler_cm: tuple[tuple[str, float], ...] = ()  # attackers' distances as the table measured them (D9)
    kind: Literal["attack"] = "attack"


@dataclass(frozen=True)
class Erase(_Move):
    """A player wiped a drawing off the board. It is their attack if that attack wins, and is refused otherwise."""

    seat: int
    target: str
    ruler_cm: tuple[tuple[str, float], ...] = ()
    kind: Literal["erase"] = "erase"


@dataclass(frozen=True)
class Defend(_Move):
    seat: int
    instants: tuple[str, ...] = ()
    kind: Literal["defend"] = "defend"


@dataclass(frozen=True)
class EndTurn(_Move):
    seat: int
    kind: Literal["end_turn"] = "end_turn"


@dataclass(frozen=True)
class Resign(_Move):
    seat: int
    kind: Literal["resign"] = "resign"


@dataclass(frozen=True)
class Correct(_Move):
    """The table puts the record right, on anyone's turn. What is left as None stays as it is.

    A new `card` brings its own numbers, plus the object's known modifiers; numbers given here go on top.
    `in_full` also puts right what follows: wounds stay, the old card is no longer counted as played, and a player
    who loses their last object is out (D11).
    """

    target: str
    owner: int | None = None
    card: str | None = None
    power: int | None = None
    range_cm: float | None = None
    hit_points: int | None = None
    outline: Ink | None = None
    wild: Wild | None = None
    modifiers: tuple[str, ...] = ()  # that it gains
    in_full: bool = False
    kind: Literal["correct"] = "correct"


@dataclass(frozen=True)
class AddObject(_Move):
    """A correction: an object that the referee missed. To split one, correct its outline and add the rest."""

    owner: int
    card: str | Label
    outline: Ink
    id: str | None = None
    wild: Wild | None = None
    kind: Literal["add_object"] = "add_object"


@dataclass(frozen=True)
class RemoveObject(_Move):
    """A correction: an object that never was. To merge two, correct one and remove the other."""

    target: str
    in_full: bool = False  # a player who loses their last object is out (D11)
    kind: Literal["remove_object"] = "remove_object"


Move = (
    PlayObject
    | AddInk
    | PlayModifier
    | MoveObject
    | Discard
    | Attack
    | Erase
    | Defend
    | EndTurn
    | Resign
    | Correct
    | AddObject
    | RemoveObject
)
