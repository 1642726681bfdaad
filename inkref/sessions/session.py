"""A session's one writer. Each sight or tap is judged, put on disk, and only then shown.

It is not for two threads at once: `LiveGame` gives it a queue.
"""

import logging
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import cv2
from filelock import FileLock, Timeout

from engine.records import from_record
from inkref.referee.calls import JPEG_QUALITY, Look, Question
from inkref.referee.course import Answer, Entry, Origin, StaleTap, Undo
from inkref.sessions.errors import SessionError
from inkref.sessions.folder import LOG, read, write_durably
from inkref.sessions.log import LogWriter
from inkref.sessions.snapshot import Snapshot

LOCK = ".lock"
FAULT = "The referee could not follow the camera. Make this move by hand, and please report what the terminal shows."

_log = logging.getLogger(__name__)


class Session:
    def __init__(self, folder: Path, clock: Callable[[], float] = time.monotonic) -> None:
        """Opens a folder that `folder.create` made, and goes on from its last whole entry."""
        self.folder = read(folder).folder
        self._lock = FileLock(self.folder / LOCK, timeout=0, thread_local=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise SessionError(f"{self.folder} is being played in another inkref. Close that one first.") from None
        try:
            self.stored = read(folder)  # again, since the last writer may have added to it before letting go
            self.course = self.stored.course()
            self._log = LogWriter(self.folder / LOG, self.stored.log_bytes)
        except BaseException:
            self._lock.release()
            raise
        self._clock = clock
        self._began = clock() - max((entry.t for entry in self.stored.entries), default=0.0)
        self._look: Look | None = None
        self._frame: str | None = None  # the name under which the look's picture is stored, once it is
        self._first = False  # the log has yet to show that a camera began to watch
        self._questions: tuple[Question[Any], ...] = ()
        self._hints: tuple[str, ...] = ()
        self._fault: str | None = None
        self.disk_trouble: str | None = None
        self.judge()

    @property
    def snapshot(self) -> Snapshot:
        open_now = {"questions": self._questions, "hints": self._hints, "trouble": self.disk_trouble or self._fault}
        return Snapshot.of(self.stored.game, self.course, look=self._look, **open_now)

    def see(self, look: Look | None) -> None:
        """None says that there is no camera any more."""
        self._first = self._first or self._look is None
        self._look, self._frame, self._fault = look, None, None
        self.judge()

    def tap(self, tap: Any, seat: int | None = None, version: int | None = None) -> None:
        """`tap` is an `Answer`, an `Undo` or one of the game's taps, or its JSON. A refused tap changes nothing."""
        if version is not None and version != self.course.version:
            raise StaleTap("The game has moved on since then. Look again, and tap again if it is still wanted.")
        if isinstance(tap, dict):
            tap = from_record(self.course.referee.tap_type | Answer | Undo, tap)
        entry = self.course.tapped(tap, seat, self._look and self._look.sight, self._questions)
        if not self._write(entry):
            raise SessionError(self.disk_trouble)
        self.judge()

    def judge(self) -> None:
        """Compares the last look with the record. After trouble with the disk, this is also how to try again."""
        try:
            found = self.course.judge(self._look and self._look.sight)
        except Exception:  # a sight that cannot be judged must not also stop the game from going on by hand
            _log.exception("A sight could not be judged.")
            self._look, self._fault = None, FAULT
            found = self.course.judge(None)
        known = {question.id for question in self._questions}
        asked = tuple(question.text for question in found.questions if question.id not in known)
        first = self._first and self._look is not None
        if found.calls or asked or first:
            origin: Origin = "camera" if self._look else "tap"
            entry = Entry(len(self.course.entries) + 1, origin, found.calls, found.said, asked, first=first)
            if not self._write(entry):
                self._questions = self._hints = ()
                return
            self._first = False
        self._questions, self._hints, self.disk_trouble = found.questions, found.hints, None

    def close(self) -> None:
        self._log.close()
        self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _write(self, entry: Entry) -> bool:
        try:
            worth_seeing = entry.origin == "camera" and (entry.said or entry.asked or entry.first)
            frame = self._keep_frame(entry.number) if worth_seeing else None
            if frame and self._look:
                entry = replace(entry, frame=frame, busy=self._look.busy, aside=self._look.aside)
            entry = replace(entry, t=round(self._clock() - self._began, 2))
            self._log.append(entry)
        except OSError as error:
            self.disk_trouble = (
                f"Cannot save the game in {self.folder}: {error.strerror}. "
                "Nothing is lost, and play goes on as soon as there is room."
            )
            return False
        self.course.enter(entry)
        return True

    def _keep_frame(self, number: int) -> str | None:
        if self._frame is None and self._look and self._look.pictured and self._look.picture is not None:
            name = f"{number:05d}.jpg"
            jpeg = cv2.imencode(".jpg", self._look.picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
            self.stored.frame_path(name).parent.mkdir(exist_ok=True)
            write_durably(self.stored.frame_path(name), jpeg.tobytes())
            self._frame = name
        return self._frame
