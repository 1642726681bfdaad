"""What the referee writes in the log besides the engine's moves."""

from dataclasses import dataclass
from typing import Literal

from engine.draw.cards import Wild
from engine.draw.ink import Ink
from engine.draw.moves import Move
from inkref.referee.dealing import DealtAfresh
from inkref.referee.names import Renamed


@dataclass(frozen=True)
class Seat:
    name: str
    territory: Ink
    pens: tuple[str, ...] = ()  # none until the camera has seen this player's ink
    bot: bool = False  # the app plays it, and its drawings are only on the screen


@dataclass(frozen=True)
class Seated:
    """Everyone at the table so far, in the order of play."""

    seats: tuple[Seat, ...]
    kind: Literal["seated"] = "seated"


@dataclass(frozen=True)
class Begun:
    any_gap: bool = False  # the table lets territories be nearer than `territory_gap_cm`
    kind: Literal["begun"] = "begun"


@dataclass(frozen=True)
class PenTaken:
    """A pen that is another player's is only borrowed, for this turn."""

    seat: int
    pen: str
    kind: Literal["pen_taken"] = "pen_taken"


@dataclass(frozen=True)
class CardShown:
    """The card is held until its ink appears. A card in the spot does not say whose it is."""

    card: str
    seat: int | None = None
    in_spot: bool = False
    scraps: Ink | None = None  # for a modifier: the odd ink that lay among the drawings before it, so is not its own
    rival: bool = False  # it came with the card before still undrawn, so the next ink may be either's
    wild: Wild | None = None  # what its player makes of a wild card
    kind: Literal["card_shown"] = "card_shown"


@dataclass(frozen=True)
class CardDropped:
    card: str
    quietly: bool = False  # it is about to be chosen again
    kind: Literal["card_dropped"] = "card_dropped"


@dataclass(frozen=True)
class CardLeft:
    """It lay in the spot before the game was opened, so it is not being played."""

    card: str
    kind: Literal["card_left"] = "card_left"


@dataclass(frozen=True)
class SpotEmptied:
    kind: Literal["spot_emptied"] = "spot_emptied"


@dataclass(frozen=True)
class Labelled:
    """The label of the object that is being drawn."""

    ink: Ink | None
    kind: Literal["labelled"] = "labelled"


@dataclass(frozen=True)
class SetAside:
    """Ink that is no drawing's border: a label, a modifier, or a doodle, which is announced."""

    ink: Ink
    doodle: bool = False
    kind: Literal["set_aside"] = "set_aside"


@dataclass(frozen=True)
class Tidied:
    """Ink that was set aside has been wiped, so new ink may take its place."""

    gone: tuple[int, ...]  # places in the record's list
    left: Ink | None = None
    kind: Literal["tidied"] = "tidied"


@dataclass(frozen=True)
class Wiped:
    """A drawing is off the board but still in the game. Unless `by_accident`, it may yet be this turn's attack."""

    target: str
    by_accident: bool = False
    kind: Literal["wiped"] = "wiped"


@dataclass(frozen=True)
class Traced:
    """The ink by which a drawing is known from now on; it keeps its logged shape (D13). With none, none is missed."""

    target: str
    ink: Ink | None
    kind: Literal["traced"] = "traced"


@dataclass(frozen=True)
class Measured:
    """The table's ruler overrules the camera (D9), until either drawing changes. None gives it back to the camera."""

    attacker: str
    target: str
    cm: float | None
    kind: Literal["measured"] = "measured"


@dataclass(frozen=True)
class Reopened:
    """The last turn was not over after all."""

    kind: Literal["reopened"] = "reopened"


Note = (
    Seated
    | Begun
    | Renamed
    | PenTaken
    | CardShown
    | CardDropped
    | CardLeft
    | SpotEmptied
    | Labelled
    | SetAside
    | Tidied
    | Wiped
    | Traced
    | Measured
    | Reopened
    | DealtAfresh
)
Call = Move | Note
