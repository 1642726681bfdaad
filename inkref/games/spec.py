"""All that a game supplies to sessions, the table, the command line and playtests."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from calibration.model import Calibration
from inkref.games.setup import GameSetup
from inkref.lab.bench import Bench
from inkref.referee.calls import Eye, Referee

Plan = Any  # the referee's `plan_type`. Its `seed` is what the app deals from, or None with real cards
Record = Any  # what the referee's calls add up to


@dataclass(frozen=True, kw_only=True)
class GameSpec:
    name: str  # as it is stored and typed
    title: str
    referee: Referee[Any, Any, Any]
    setup: GameSetup[Any]
    open_eye: Callable[[Plan, Calibration | None], Eye]

    names: Callable[[Record], tuple[str, ...]]
    """The players so far, by seat."""

    rematch: Callable[[Plan, Record], Plan]
    """The same plan, with the players as this game left them. The caller gives it a new seed."""

    playtest: Bench | None = None
    """How bots play it in the lab."""

    rules: Callable[[Plan], dict[str, list[str]]] = lambda plan: {}
    """Those in force, as sentences under headings."""

    recap: Callable[[Sequence[Record]], dict[str, Any]] = lambda records: {}
    """From the record after each entry that stands: public JSON values for the game's own recap."""

    has_begun: Callable[[Record], bool] = lambda record: True
    """Until it has, seats may be numbered afresh, so none has a phone."""

    can_be_watched: Callable[[Plan], bool] = lambda plan: True

    board_cm: Callable[[Plan], tuple[float, float] | None] = lambda plan: None
    """A game on a board needs a calibration, and its picture is shown. No other game's ever is: it may hold cards."""

    dispute: Callable[[Record, str, str], dict[str, Any]] | None = None
    """Whether one thing on the board reaches another, as JSON values for the game's own screen."""

    room: Callable[[Record, str, dict[str, Any] | None], dict[str, Any]] | None = None
    """Where a card may be drawn, given what was chosen for it if it is wild. It tells nothing of any hand."""
