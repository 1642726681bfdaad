"""The calls that are not the engine's moves. None of them names a card that has not been shown in a battle."""

from dataclasses import dataclass
from typing import Literal

from engine.creatures.cards import Part, Shown
from engine.creatures.moves import Move
from inkref.games.creatures.areas import Area, Place
from inkref.referee.dealing import DealtAfresh
from inkref.referee.names import Renamed


@dataclass(frozen=True)
class SetAreas:
    areas: tuple[Area, ...]
    spot: Area | None = None
    kind: Literal["set_areas"] = "set_areas"


@dataclass(frozen=True)
class SpotDeclined:
    kind: Literal["spot_declined"] = "spot_declined"


@dataclass(frozen=True)
class Piles:
    """All the places inside areas where the cards belong to no creature."""

    places: tuple[Place, ...]
    kind: Literal["piles"] = "piles"


@dataclass(frozen=True)
class Named:
    """The table says what a card in the battle on show is. `at` is None for one that the camera did not find."""

    seat: int
    card: str
    at: Place | None
    kind: Literal["named"] = "named"


@dataclass(frozen=True)
class Arranged:
    """The table says which of a fighter's cards is which part."""

    seat: int
    cards: Shown
    kind: Literal["arranged"] = "arranged"


@dataclass(frozen=True)
class Brought:
    """Whose creatures are in the battle spot, from the left, as far as is known."""

    seats: tuple[int, ...]
    kind: Literal["brought"] = "brought"


@dataclass(frozen=True)
class Withdrawn:
    """The battle that the table was answering about is no longer on show."""

    kind: Literal["withdrawn"] = "withdrawn"


@dataclass(frozen=True)
class Completed:
    """Comes before a battle that shows parts which were never seen face down."""

    seats: tuple[int, ...]
    kind: Literal["completed"] = "completed"


@dataclass(frozen=True)
class Seen:
    """Follows a battle that the camera saw: where each fighter's head, body and feet lay."""

    places: tuple[tuple[Place | None, ...], ...]
    kind: Literal["seen"] = "seen"


@dataclass(frozen=True)
class Spent:
    """The faces in these zones, which read as `cards`, have been dealt with and start no battle."""

    zones: tuple[int, ...]
    cards: tuple[str, ...]
    kind: Literal["spent"] = "spent"


@dataclass(frozen=True)
class Cleared:
    zone: int
    kind: Literal["cleared"] = "cleared"


@dataclass(frozen=True)
class Vanished:
    """These seats' creatures went from view together, and the table has yet to say, or has denied, that they fought."""

    seats: tuple[int, ...]
    denied: bool = False
    kind: Literal["vanished"] = "vanished"


@dataclass(frozen=True)
class Reported:
    """The table says how a battle ended whose cards were not seen. With no winner it was a tie."""

    seats: tuple[int, int]
    winner: int | None
    kind: Literal["reported"] = "reported"


@dataclass(frozen=True)
class Resettled:
    """A card in the last battle was really this one."""

    seat: int
    part: Part
    card: str
    allow: tuple[str, ...] = ()  # rules that the table waives for it
    kind: Literal["resettled"] = "resettled"


Answering = Named | Arranged | Brought | Withdrawn
Correcting = Resettled | Reported
Following = Piles | Completed | Seen | Spent | Cleared | Vanished
Call = Move | Correcting | Answering | Following | Renamed | SetAreas | SpotDeclined | DealtAfresh
