"""Stored games, to list, scrub through and export. Only folders found here are opened: no path is taken on trust."""

import io
import logging
import shutil
import threading
import zipfile
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel

from calibration.model import Calibration
from inkref.errors import USER_ERRORS, RequestError
from inkref.sessions.folder import (
    CALIBRATION,
    FRAMES,
    HEADER,
    LOG,
    Stored,
    find_sessions,
    is_exported,
    read,
    sample_sessions,
)
from inkref.sessions.replay import Replayed, replay
from inkref.sessions.session import LOCK
from inkref.sessions.snapshot import Snapshot
from inkref.table.pictures import refound, straightened

SAMPLE_PREFIX = "sample:"  # no folder on Windows or macOS can be named so
MOST_LISTED = 200
REELS_KEPT = 3

_log = logging.getLogger(__name__)


class Missing(RequestError):
    """There is no such game, step or picture."""


class Listed(BaseModel):
    """A stored game, or why it cannot be read."""

    name: str
    sample: bool = False
    error: str | None = None
    game: str | None = None
    started: str | None = None
    moves: int = 0
    players: tuple[str, ...] = ()
    winners: tuple[str, ...] | None = None
    pictured: bool = False  # it has pictures of a board
    secret: bool = False  # it is unfinished, and its files give away the deal


@dataclass(frozen=True)
class Moment:
    snapshot: Snapshot  # without its picture, which is read from `frame` when it is wanted
    frame: str | None
    calibration: Calibration | None = None  # as found when the frame was read again
    differs: str | None = None  # what today's referee says instead


class Reel:
    """Each announced step of a game. The log gives them at once, and `reread` then puts the frames through vision."""

    def __init__(self, stored: Stored) -> None:
        self.stored = stored
        self.calibration = stored.calibration() if stored.spec.board_cm(stored.plan) else None  # only a board is shown
        self.moments = [Moment(Snapshot.of(stored.game, stored.course(0)), None)]
        self.moments += [_moment(step) for step in replay(stored, frames=False) if _is_shown(step)]
        self.reread_to: int | None = None  # how many moments vision has been through, once it has been asked to
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._reread, name="reread", daemon=True)

    def moment(self, step: int) -> Moment:
        if not 0 <= step < len(self.moments):
            raise Missing(f"This game has steps 0 to {len(self.moments) - 1}.")
        return self.moments[step]

    def board(self, step: int) -> bytes:
        moment = self.moment(step)
        if moment.frame is None or self.calibration is None:
            raise Missing("There is no picture of the board at that step.")
        if moment.calibration:
            return straightened(self.stored.frame(moment.frame), moment.calibration)
        picture = self.stored.frame(moment.frame)
        return straightened(picture, refound(self.calibration, picture))

    def reread(self) -> None:
        if self.reread_to is None:
            self.reread_to = 1
            self._thread.start()

    def close(self) -> None:
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join()

    def _reread(self) -> None:
        try:
            for place, step in enumerate(filter(_is_shown, replay(self.stored)), 1):
                if self._stop.is_set():
                    return
                self.moments[place], self.reread_to = _moment(step), place + 1
        except Exception:  # the log alone still tells the game
            _log.exception("The frames could not be read again.")
            self.reread_to = None


class Shelf:
    def __init__(self, home: Path) -> None:
        self.home = home
        self._reels: dict[tuple[Path, int, int], Reel] = {}
        self._lock = threading.Lock()

    def folders(self) -> dict[str, Path]:
        # A sample with a board to look at comes first.
        samples = sorted(sample_sessions(), key=lambda folder: (not (folder / CALIBRATION).exists(), folder.name))
        own = {folder.name: folder for folder in find_sessions(self.home) if not folder.is_symlink()}
        return own | {SAMPLE_PREFIX + folder.name: folder for folder in samples}

    def folder(self, name: str) -> Path:
        folder = self.folders().get(name)
        if folder is None:
            raise Missing("There is no such game in the sessions folder.")
        if any(path.is_symlink() for path in (*folder.iterdir(), *folder.glob(f"{FRAMES}/*"))):
            raise RequestError(f"{folder} has links to files elsewhere, which the page does not follow. Copy them in.")
        return folder

    def listing(self) -> list[Listed]:
        """The last played first. A start that was abandoned before any move is left out."""
        names = list(self.folders())
        samples = [name for name in names if name.startswith(SAMPLE_PREFIX)]
        rows = map(self.listed, dict.fromkeys([*names[:MOST_LISTED], *samples]))
        return [row for row in rows if row.moves or row.error]

    def last(self) -> Listed | None:
        return next((self.listed(name) for name in self.folders() if not name.startswith(SAMPLE_PREFIX)), None)

    def listed(self, name: str) -> Listed:
        try:
            folder = self.folder(name)
            row = _summary(folder, (folder / LOG).stat().st_size, (folder / HEADER).stat().st_mtime_ns)
        except (*USER_ERRORS, OSError) as error:
            row = Listed(name=name, error=str(error))
        return row.model_copy(update={"name": name, "sample": name.startswith(SAMPLE_PREFIX)})

    def own_folder(self, name: str) -> Path:
        if name.startswith(SAMPLE_PREFIX):
            raise RequestError("A sample can only be watched.")
        return self.folder(name)

    def delete(self, name: str) -> None:
        folder = self.own_folder(name)
        try:
            with FileLock(folder / LOCK, timeout=0):
                (folder / HEADER).unlink()  # from here on it is no session, even if the rest cannot be removed
        except Timeout:
            raise RequestError("That game is being played in another inkref. Close that one first.") from None
        shutil.rmtree(folder)

    def reel(self, name: str) -> Reel:
        folder = self.folder(name)
        with self._lock:
            key = folder, (folder / LOG).stat().st_size, (folder / HEADER).stat().st_mtime_ns
            self._reels[key] = reel = self._reels.pop(key, None) or Reel(read(folder))
            if len(self._reels) > REELS_KEPT:
                self._reels.pop(next(iter(self._reels))).close()
            if name.startswith(SAMPLE_PREFIX):
                reel.reread()
        return reel

    def zipped(self, name: str) -> bytes:
        folder, file = self.folder(name), io.BytesIO()
        paths = sorted([*folder.iterdir(), *folder.glob(f"{FRAMES}/*")])
        with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
            for path in (it for it in paths if it.is_file() and is_exported(it.relative_to(folder).as_posix())):
                archive.write(path, path.relative_to(folder.parent))
        return file.getvalue()

    def close(self) -> None:
        for reel in self._reels.values():
            reel.close()


@lru_cache(maxsize=2 * MOST_LISTED)
def _summary(folder: Path, log_bytes: int, made_ns: int) -> Listed:
    stored = read(folder)
    course = stored.course()
    last = Snapshot.of(stored.game, course)
    return Listed(
        name=folder.name,
        game=stored.game,
        started=stored.started,
        moves=course.move_count,
        players=last.names,
        winners=last.winners,
        pictured=bool(stored.spec.board_cm(stored.plan)) and any(entry.frame for entry in stored.entries),
        secret=stored.plan.seed is not None and last.winners is None,
    )


def _is_shown(step: Replayed) -> bool:
    return bool(step.entry.said or step.entry.asked)


def _moment(step: Replayed) -> Moment:
    look = step.snapshot.look
    frame = next((entry.frame for entry in reversed(step.snapshot.entries) if entry.frame), None)
    differs = step.difference.now if step.difference else None
    return Moment(replace(step.snapshot, look=None), frame, look.calibration if look else None, differs)
