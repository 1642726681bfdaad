"""Stored games, to list, scrub through and export. Only folders found here are opened: no path is taken on trust."""

import io
import logging
import threading
import zipfile
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from calibration.model import Calibration
from calibration.reuse import reuse
from inkref.errors import USER_ERRORS, RequestError
from inkref.sessions.folder import (
    CALIBRATION,
    FRAME_NAME,
    FRAMES,
    HEADER,
    LOG,
    Stored,
    find_sessions,
    read,
    sample_sessions,
)
from inkref.sessions.replay import Replayed, replay
from inkref.sessions.snapshot import Snapshot
from inkref.table.pictures import straightened
from inkref.table.players import player_names

SAMPLE_PREFIX = "sample:"  # no folder on Windows or macOS can be named so
MOST_LISTED = 200
REELS_KEPT = 3

_log = logging.getLogger(__name__)


class Missing(RequestError):
    """There is no such game, step or picture."""


@dataclass(frozen=True)
class Moment:
    snapshot: Snapshot  # without its picture, which is read from `frame` when it is wanted
    frame: str | None
    calibration: Calibration | None = None  # as found when the frame was read again
    differs: str | None = None  # what today's referee says instead


class Reel:
    """Each announced step of a game. The log gives them at once, and `reread` then puts the frames through vision."""

    def __init__(self, stored: Stored) -> None:
        self.stored, self.calibration = stored, stored.calibration()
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
        if self.stored.game != "draw" or moment.frame is None or self.calibration is None:
            raise Missing("There is no picture of the board at that step.")
        picture, calibration = self.stored.frame(moment.frame), moment.calibration
        if calibration is None:
            calibration = self.calibration
            with suppress(*USER_ERRORS):  # the camera may have been knocked since the start
                calibration = reuse(calibration, picture)
        return straightened(picture, calibration)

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
        self._reels: dict[tuple[Path, int], Reel] = {}
        self._lock = threading.Lock()

    def folders(self) -> dict[str, Path]:
        samples = sorted(sample_sessions(), key=lambda folder: ("draw" not in folder.name, folder.name))
        own = {folder.name: folder for folder in find_sessions(self.home) if not folder.is_symlink()}
        return own | {SAMPLE_PREFIX + folder.name: folder for folder in samples}

    def folder(self, name: str) -> Path:
        folder = self.folders().get(name)
        if folder is None:
            raise Missing("There is no such game in the sessions folder.")
        if any(path.is_symlink() for path in (*folder.iterdir(), *folder.glob(f"{FRAMES}/*"))):
            raise RequestError(f"{folder} has links to files elsewhere, which the page does not follow. Copy them in.")
        return folder

    def listing(self) -> list[dict[str, Any]]:
        names = list(self.folders())
        samples = [name for name in names if name.startswith(SAMPLE_PREFIX)]
        return [self._row(name) for name in dict.fromkeys([*names[:MOST_LISTED], *samples])]

    def reel(self, name: str) -> Reel:
        folder = self.folder(name)
        with self._lock:
            key = folder, (folder / LOG).stat().st_size
            self._reels[key] = reel = self._reels.pop(key, None) or Reel(read(folder))
            if len(self._reels) > REELS_KEPT:
                self._reels.pop(next(iter(self._reels))).close()
            if name.startswith(SAMPLE_PREFIX):
                reel.reread()
        return reel

    def zipped(self, name: str) -> bytes:
        folder, file = self.folder(name), io.BytesIO()
        frames = sorted(path for path in folder.glob(f"{FRAMES}/*") if FRAME_NAME.fullmatch(path.name))
        with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
            for path in filter(Path.is_file, [folder / HEADER, folder / LOG, folder / CALIBRATION, *frames]):
                archive.write(path, path.relative_to(folder.parent))
        return file.getvalue()

    def close(self) -> None:
        for reel in self._reels.values():
            reel.close()

    def _row(self, name: str) -> dict[str, Any]:
        row = {"name": name, "sample": name.startswith(SAMPLE_PREFIX)}
        try:
            folder = self.folder(name)
            return row | _summary(folder, (folder / LOG).stat().st_size)
        except (*USER_ERRORS, OSError) as error:
            return row | {"error": str(error)}


@lru_cache(maxsize=2 * MOST_LISTED)
def _summary(folder: Path, log_bytes: int) -> dict[str, Any]:
    stored = read(folder)
    course = stored.course()
    last = Snapshot.of(stored.game, course)
    facts = {"game": stored.game, "started": stored.started, "moves": len(course.moves)}
    return facts | {"players": player_names(last), "winners": last.winners}


def _is_shown(step: Replayed) -> bool:
    return bool(step.entry.said or step.entry.asked)


def _moment(step: Replayed) -> Moment:
    look = step.snapshot.look
    frame = next((entry.frame for entry in reversed(step.snapshot.entries) if entry.frame), None)
    differs = step.difference.now if step.difference else None
    return Moment(replace(step.snapshot, look=None), frame, look.calibration if look else None, differs)
