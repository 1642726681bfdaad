"""What every game's referee looks like to a session.

A *call* is anything that goes in the log: a move, a correction, or a note of the referee's own. A *record* is what
the calls so far add up to. A *sight* is what the camera shows now: all of it, not what has changed. The referee's
one job is to compare the sight with the record and say what would bring them together, so a resumed game, an undone
move and a replay need no code of their own.

Calls and taps are frozen dataclasses with a `kind`, which `engine.records` can write and read.
"""

from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeVar

from calibration.arrays import Picture
from calibration.model import Calibration

C = TypeVar("C")
R = TypeVar("R")
S = TypeVar("S", contravariant=True)

Weight = Literal["move", "correction", "note"]
BoxCm = tuple[float, float, float, float]

JPEG_QUALITY = 90  # of a stored look; below this, thin strokes' colours smear enough to change what a replay reads


@dataclass(frozen=True)
class Choice(Generic[C]):
    id: str
    text: str
    calls: tuple[C, ...]


@dataclass(frozen=True)
class Question(Generic[C]):
    """It goes away when it is answered, or when the board or a tap puts the matter right. It holds no secret."""

    id: str  # the same for as long as the matter is the same
    text: str
    choices: tuple[Choice[C], ...] = ()
    topic: str = ""  # lets a page add to the choices, as with a hand of cards for "card"
    about: tuple[str, ...] = ()  # ids of things to point at
    box_cm: BoxCm | None = None  # where to look, for what has no id yet
    seat: int | None = None  # the one seat that may answer, besides the table's screen

    def open_to(self, seat: int | None) -> bool:
        """An answer can end a turn or cancel an attack, so a seat answers only what is asked of it."""
        return seat is None or seat == self.seat


@dataclass(frozen=True)
class Verdict(Generic[C]):
    """Calls to make, after which the referee is asked again; or, with none, what is left open."""

    calls: tuple[C, ...] = ()
    otherwise: tuple[Choice[C], ...] = ()  # offered in place of `calls` if the table has undone them
    questions: tuple[Question[C], ...] = ()
    hints: tuple[str, ...] = ()  # what the referee is waiting for; nobody has to answer


class Referee(Protocol[R, C, S]):
    """Every method is a pure function. A call or tap that cannot be made raises a `RulesError` or `RequestError`.

    A subclass inherits the methods that suit a game with no secrets and no bots.
    """

    plan_type: Any  # a dataclass of all that is chosen before play, which a session stores
    call_type: Any  # the union of the game's calls
    tap_type: Any  # the union of its taps

    def open(self, plan: Any) -> R: ...

    def enter(self, record: R, call: C) -> tuple[R, tuple[str, ...]]:
        """The record after a call, and what to announce, which anyone may hear."""

    def judge(self, record: R, sight: S | None) -> Verdict[C]:
        """`sight` is None with no camera."""

    def tap(self, record: R, sight: S | None, tap: Any, seat: int | None) -> tuple[C, ...]:
        """`seat` is who tapped, and may act only for itself. None is the table's own screen, which acts for all."""

    def undone(self, earlier: R, latest: R) -> R:
        """`earlier`, with whatever must outlast an undo."""
        return earlier

    def reveals(self, earlier: R, latest: R) -> bool:
        """Whether anyone has seen a card since `earlier` that was hidden from them."""
        return False

    def afresh(self, record: R, nth: int) -> tuple[C, ...]:
        """Calls that shuffle the cards still to be dealt, in another way for each `nth`."""
        return ()

    def headline(self, before: R, after: R, said: tuple[str, ...]) -> str:
        """What was `said` between two records, as one short sentence."""
        return said[0]

    def actions(self, record: R, sight: S | None, seat: int | None) -> list[dict[str, Any]]:
        """What `seat` may do now, as JSON. Each holds a `tap` that will be accepted, and may say what would follow."""
        return []

    def bots(self, record: R) -> tuple[int, ...]:
        """The seats that the app plays."""
        return ()

    def bot_tap(self, record: R) -> tuple[int, Any] | None:
        """A bot's seat and its next tap, if a bot is to move."""
        return None

    def weigh(self, call: C) -> Weight: ...

    def alike(self, first: C, second: C) -> bool:
        """Whether two calls are the same but for the camera's noise."""
        return first == second

    def winners(self, record: R) -> tuple[str, ...] | None:
        """Their names, once the game is over."""

    def view(self, record: R, seat: int | None) -> dict[str, Any]:
        """The game as JSON values, with nothing that `seat` may not know. None is the screen that everyone sees."""


class Look(NamedTuple):
    sight: Any
    picture: Picture | None  # what may be stored and shown of the frame behind it: the play area, never the room
    calibration: Calibration | None = None
    busy: bool = False  # someone is in the way, so part of the picture is a memory; a replay is told the same
    pictured: bool = True  # the picture shows all that the sight holds, so it is stored and a replay checks it
    aside: dict[str, Any] | None = None  # JSON: what the eye knew that the picture cannot show; a replay is told it


class Eye(Protocol):
    """Turns one camera's frames into sights. It keeps what it needs between frames, and does no I/O.

    One that learns from corrections also has `heard(record)`, which is given each new record, from any thread.
    """

    @property
    def trouble(self) -> str | None:
        """Why the play area cannot be judged now, and what to do."""

    def watch(self, picture: Picture, t: float, still: bool, record: Any) -> Look | None:
        """Takes every frame, and answers when there is something new. A `still` frame is a photo."""

    def reread(self, picture: Picture, t: float, busy: bool, record: Any, aside: dict[str, Any] | None = None) -> Look:
        """Takes the stored pictures of earlier looks, in order."""
