"""Taps for the seats that the app plays."""

import logging
import threading
import time
from collections.abc import Callable

from inkref.errors import USER_ERRORS
from inkref.referee.course import UNDONE, StaleTap
from inkref.sessions.snapshot import Snapshot

PAUSE_S = 0.7  # from the last move to a bot's, thinking included: long enough to see each, and under a second
BOT_FAULT = "The bot cannot move. Make its move on the table's screen, or undo."

_log = logging.getLogger(__name__)


class Bots:
    """It thinks on a thread of its own, so that people's taps never wait for it."""

    def __init__(self, tap: Callable[[object, int, int], object], tell: Callable[[str], None]) -> None:
        """`tap` takes a tap, its seat and a version, and returns once it has counted. `tell` is given any fault."""
        self._tap, self._tell = tap, tell
        self._snapshot: Snapshot | None = None
        self._news, self._closed = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="bots", daemon=True)

    def hear(self, snapshot: Snapshot) -> None:
        if snapshot.spec.referee.bots(snapshot.record) and _moment(snapshot) != _moment(self._snapshot):
            self._snapshot = snapshot
            self._news.set()
            if self._thread.ident is None:
                self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._news.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        while not self._closed.is_set() and self._news.wait():
            self._news.clear()
            if self._snapshot and not any(question.topic == UNDONE for question in self._snapshot.questions):
                self._move(self._snapshot)

    def _move(self, snapshot: Snapshot) -> None:
        due = time.monotonic() + PAUSE_S
        try:
            move = snapshot.spec.referee.bot_tap(snapshot.record)
            if move and not self._closed.wait(due - time.monotonic()):
                self._tap(move[1], move[0], snapshot.version)
        except StaleTap:
            pass  # the news of it is waiting
        except USER_ERRORS as error:  # its words may name a card in the bot's hand
            _log.warning("A bot's move was refused: %s", error)
            self._tell(BOT_FAULT)
        except Exception:  # the game goes on by hand
            _log.exception("A bot could not move.")
            self._tell(BOT_FAULT)


def _moment(snapshot: Snapshot | None) -> object:
    """A move that was refused is tried again when any of this has changed."""
    return snapshot and (
        len(snapshot.entries),
        [each.id for each in snapshot.questions],
        snapshot.hints,
        snapshot.trouble,
    )
