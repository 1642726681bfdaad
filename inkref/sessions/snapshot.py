"""A game at one moment, live or replayed. It never changes, so any thread may read it."""

from dataclasses import dataclass
from typing import Any

from inkref.referee.calls import Look, Question, Referee
from inkref.referee.course import Course, Entry


@dataclass(frozen=True, eq=False)
class Snapshot:
    game: str
    referee: Referee[Any, Any, Any]
    record: Any  # holds secrets, as do the entries' calls: show them only through `view`
    entries: tuple[Entry, ...]
    version: int  # to send back with a tap
    can_undo: bool
    questions: tuple[Question[Any], ...] = ()
    hints: tuple[str, ...] = ()
    look: Look | None = None  # the steady picture, and the calibration that goes with it
    trouble: str | None = None  # with the camera or the disk

    @classmethod
    def of(cls, game: str, course: Course, **rest: Any) -> "Snapshot":
        return cls(game, course.referee, course.record, tuple(course.entries), course.version, course.can_undo, **rest)

    @property
    def winners(self) -> tuple[str, ...] | None:
        return self.referee.winners(self.record)

    def view(self, seat: int | None, after: int = 0) -> dict[str, Any]:
        """JSON values that `seat` may see, with the announcements of the entries numbered above `after`."""
        return {
            "game": self.game,
            "version": self.version,
            "can_undo": self.can_undo,
            "winners": self.winners,
            "trouble": self.trouble,
            "hints": self.hints,
            "questions": [_question(question) for question in self.questions],
            "entries": [_entry(entry) for entry in self.entries[after:] if entry.said or entry.asked],
            "table": self.referee.view(self.record, seat),
        }


def _question(question: Question[Any]) -> dict[str, Any]:
    return vars(question) | {"choices": [{"id": choice.id, "text": choice.text} for choice in question.choices]}


def _entry(entry: Entry) -> dict[str, Any]:
    return {name: value for name, value in vars(entry).items() if name not in ("calls", "aside")}
