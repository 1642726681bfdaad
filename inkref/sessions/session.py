"""A session's one writer. Each sight or tap is judged, put on disk, and only then shown.

It is not for two threads at once: `LiveGame` gives it a queue.
"""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import cv2
from filelock import FileLock, Timeout

from calibration.writing import WriteError
from engine.records import from_record
from inkref.errors import USER_ERRORS
from inkref.referee.calls import JPEG_QUALITY, Look
from inkref.referee.course import Answer, Entry, Origin, StaleTap, Undo
from inkref.sessions.errors import SessionError
from inkref.sessions.folder import LOG, OWNERS_FILE, OWNERS_FOLDER, is_export, read, write_private
from inkref.sessions.log import LogWriter
from inkref.sessions.questions import Questions, keep_questions, kept_questions
from inkref.sessions.snapshot import Snapshot

LOCK = ".lock"
FAULT = "The referee could not follow the camera. Make this move by hand, and please report what the terminal shows."

_log = logging.getLogger(__name__)


class Session:
    def __init__(self, folder: Path, clock: Callable[[], float] = time.monotonic) -> None:
        """Opens a folder that `folder.create` made, and goes on from its last whole entry."""
        if is_export(folder):
            raise SessionError(f"{folder} can be replayed, but not played on. Unpack it, and name the folder.")
        self.folder = read(folder).folder
        with suppress(OSError):  # it may have been unpacked or copied here
            self.folder.chmod(OWNERS_FOLDER)
        self._lock = FileLock(self.folder / LOCK, timeout=0, mode=OWNERS_FILE, thread_local=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise SessionError(f"{self.folder} is being played in another inkref. Close that one first.") from None
        try:
            self.stored = read(folder)  # again, since the last writer may have added to it before letting go
            self.course = self.stored.course(0)
            self._seated: tuple[str, ...] = ()
            self._follow_seats()
            for entry in self.stored.entries:
                self.stored.enter(self.course, entry)
                self._follow_seats()
            self._log = LogWriter(self.folder / LOG, self.stored.log_bytes)
        except BaseException:
            self._lock.release()
            raise
        self._clock = clock
        self._began = clock() - max((entry.t for entry in self.stored.entries), default=0.0)
        self._look: Look | None = None
        self._frame: str | None = None  # the name under which the look's picture is stored, once it is
        self._first = False  # the log has yet to show that a camera began to watch
        self._questions = kept_questions(self.folder, len(self.course.entries), self.course.referee.call_type)
        self._unlooked = self._questions  # those from before the resume, which stay open until a camera has looked
        self._kept: tuple[int, Questions] = len(self.course.entries), self._questions
        self._hints: tuple[str, ...] = ()
        self._fault: str | None = None
        self.disk_trouble: str | None = None
        self.judge()

    @property
    def snapshot(self) -> Snapshot:
        open_now = {"questions": self._questions, "hints": self._hints, "trouble": self.disk_trouble or self._fault}
        return Snapshot.of(self.stored.game, self.course, look=self._look, seated=self._seated, **open_now)

    def see(self, look: Look | None) -> None:
        """None says that there is no camera any more."""
        self._first = self._first or self._look is None
        self._look, self._frame, self._fault, self._unlooked = look, None, None, ()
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
        self._unlooked = self._left_open(tap)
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
        raised = {question.id for question in found.questions}
        self._questions = (*found.questions, *(each for each in self._unlooked if each.id not in raised))
        self._hints, self.disk_trouble = found.hints, None
        self._keep_questions()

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
            ahead = self.course.after(entry)  # first, since a log with an entry that fails could never be opened
            self._log.append(entry)
        except (OSError, WriteError) as error:
            why = getattr(error.__context__ if isinstance(error, WriteError) else error, "strerror", "the disk failed")
            self.disk_trouble = f"Cannot save the game: {why}. Nothing is lost, and play goes on as soon as it can."
            return False
        self.course = ahead
        self._follow_seats()
        return True

    def _follow_seats(self) -> None:
        spec, record = self.stored.spec, self.course.record
        self._seated = (self._seated or spec.names(record)) if spec.has_begun(record) else ()

    def _left_open(self, tap: Any) -> Questions:
        """An answer settles only its own question. After any other tap, only the camera can tell what is open."""
        if not isinstance(tap, Answer):
            return ()
        left = []
        for question in self._unlooked:
            with suppress(*USER_ERRORS):
                for choice in question.choices:
                    self.course.would_say(choice.calls)
                left += [question] if question.id != tap.question else []
        return tuple(left)

    def _keep_questions(self) -> None:
        entries, questions = self._kept
        same = [each.text for each in questions] == [each.text for each in self._questions]
        if not same or (questions and entries != len(self.course.entries)):
            with suppress(WriteError):  # the camera's next look asks them again
                keep_questions(self.folder, len(self.course.entries), self._questions)
                self._kept = len(self.course.entries), self._questions

    def _keep_frame(self, number: int) -> str | None:
        if self._frame is None and self._look and self._look.pictured and self._look.picture is not None:
            name = f"{number:05d}.jpg"
            jpeg = cv2.imencode(".jpg", self._look.picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
            self.stored.frame_path(name).parent.mkdir(OWNERS_FOLDER, exist_ok=True)
            write_private(self.stored.frame_path(name), jpeg.tobytes())
            self._frame = name
        return self._frame
