"""Plays a session's frames again through today's vision and rules, and sets the calls beside the log's.

The game follows the log whatever comes out, so one changed call does not make all the later ones differ.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from inkref.errors import USER_ERRORS
from inkref.referee.calls import Eye, Look
from inkref.referee.course import Course, Entry, Finding
from inkref.sessions.folder import Stored
from inkref.sessions.snapshot import Snapshot


@dataclass(frozen=True)
class Difference:
    entry: int
    frame: str
    logged: str
    now: str


@dataclass(frozen=True)
class Replayed:
    entry: Entry
    snapshot: Snapshot  # after the entry, with what today's referee sees and asks
    moves: int  # that stand so far
    difference: Difference | None = None


def replay(stored: Stored, frames: bool = True) -> Iterator[Replayed]:
    """One step for each entry. Without `frames`, the log alone goes through the rules."""
    course = stored.course(0)
    camera = _Frames(stored)
    for entry in stored.entries:
        found, difference = None, None
        if frames and entry.frame:
            try:
                found = course.judge(camera.read(entry, entry.frame, course).sight)
            except USER_ERRORS as error:
                difference = Difference(entry.number, entry.frame, _told(entry.said, entry.asked), str(error))
            else:
                difference = _compare(course, entry, entry.frame, found)
        stored.enter(course, entry)
        questions, hints = (found.questions, found.hints) if found and not difference else ((), ())
        snapshot = Snapshot.of(stored.game, course, look=camera.look, questions=questions, hints=hints)
        yield Replayed(entry, snapshot, course.move_count, difference)


class _Frames:
    def __init__(self, stored: Stored) -> None:
        self.look: Look | None = None
        self._stored = stored
        self._eye: Eye | None = None
        self._name: str | None = None

    def read(self, entry: Entry, name: str, course: Course) -> Look:
        stored = self._stored
        if self._eye is None or entry.first:
            self._eye = stored.spec.open_eye(stored.plan, stored.calibration())
        if self.look is None or name != self._name:
            self.look = self._eye.reread(stored.frame(name), entry.t, entry.busy, course.record, entry.aside)
            self._name = name
        return self.look


def _compare(course: Course, entry: Entry, frame: str, found: Finding) -> Difference | None:
    """What was called counts, and not the words or the figures that it was announced with."""
    logged, now = _called(course, entry.calls), _called(course, found.calls)
    asks = tuple(question.text for question in found.questions)
    if len(logged) == len(now) and all(map(course.referee.alike, logged, now)) and (asks or not entry.asked):
        return None
    was, today = _told(entry.said, entry.asked), _told(found.said, asks)
    return Difference(entry.number, frame, was, f"{today} The ink has another outline." if today == was else today)


def _called(course: Course, calls: tuple[Any, ...]) -> list[Any]:
    """The moves, and the notes that are announced. The rest is the referee's bookkeeping."""
    record, called = course.record, []
    for call in calls:
        record, said = course.referee.enter(record, call)
        called += [call] if said or course.referee.weigh(call) != "note" else []
    return called


def _told(said: tuple[str, ...], asked: tuple[str, ...]) -> str:
    return " ".join([*said, *(f"Asks: {text}" for text in asked)]) or "Nothing."
