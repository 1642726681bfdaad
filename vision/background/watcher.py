"""Both stages together: frames in, changes of ink out."""

from collections.abc import Callable, Sequence

from calibration.errors import CalibrationError
from calibration.model import Calibration
from vision.arrays import Floats, Picture
from vision.background.changes import Changes, Settled
from vision.background.ink_watch import InkWatch
from vision.background.steady import LOST, Steady
from vision.sources.frames import Frame

SEARCH_EVERY_S = 2.0  # for a board that is not yet found, or has been lost
OBSTRUCTED = "Part of the board has been out of sight for a while. Clear the view, or point the camera back at it."

Covers = Callable[[Picture], Sequence[Floats]]


class Watcher:
    def __init__(self, find_board: Callable[[Picture], Calibration], covers: Covers = lambda _: ()) -> None:
        """`covers` gives the polygons in a settled picture, such as cards, under which ink neither comes nor goes."""
        self.steady = Steady()
        self.ink: InkWatch | None = None  # once the board is found
        self.settled: Settled | None = None  # the picture behind the last changes
        self._find_board, self._covers_of = find_board, covers
        self._not_found: str | None = None
        self._search: Steady | None = self.steady  # a fresh look, which takes nothing on trust
        self._search_after_t = 0.0

    @property
    def trouble(self) -> str | None:
        """Why the board cannot be seen just now."""
        return self.steady.trouble or self._not_found or (OBSTRUCTED if self.steady.obstructed else None)

    def see(self, frame: Frame) -> Changes | None:
        if self.ink is not None and self._not_found is None:
            if settled := self.steady.see(frame):
                return self._account_for(settled, self.steady)
            if self.steady.trouble != LOST:
                self._search, self._search_after_t = None, frame.t + SEARCH_EVERY_S
                return None
        if self._search is None and (frame.still or frame.t >= self._search_after_t):
            self._search = Steady()
            self.steady = self.steady if self.ink else self._search
        if self._search is not None and (settled := self._search.see(frame)):
            return self._account_for(settled, self._search)
        return None

    def _account_for(self, settled: Settled, steady: Steady) -> Changes | None:
        self._search, self._search_after_t = None, settled.t + SEARCH_EVERY_S
        try:
            self.ink = self.ink or InkWatch(self._find_board(settled.picture))
            changes = self.ink.see(settled, self._covers_of(settled.picture))
        except CalibrationError as error:
            if steady is self.steady or self._not_found:
                self._not_found = str(error) if self.ink is None else LOST
            return None
        if changes.first or changes.moved or settled.moved or steady is not self.steady:
            steady.watch_only(changes.calibration.outline_px)
        self.steady, self.settled, self._not_found = steady, settled, None
        return changes
