"""A game at one moment, live or replayed. It never changes, so any thread may read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from inkref.games import spec_for
from inkref.games.spec import GameSpec
from inkref.referee.calls import Look, Question
from inkref.referee.course import Course, Entry


@dataclass(frozen=True, eq=False)
class Snapshot:
    spec: GameSpec
    record: Any  # holds secrets, as do the entries' calls: show them only through `view`
    entries: tuple[Entry, ...]
    version: int  # to send back with a tap
    headlines: Mapping[int, str]  # by entry
    undoers: frozenset[int | None]  # who may undo now. None is the table's screen
    undo_reveals: bool  # the next undo takes back a card that someone has seen
    questions: tuple[Question[Any], ...] = ()
    hints: tuple[str, ...] = ()
    look: Look | None = None  # the steady picture, and the calibration that goes with it
    seated: tuple[str, ...] = ()  # in a live game that has begun: the players' names as they were then, by seat
    trouble: str | None = None  # with the view, the disk or the video, in words that anyone may read
    source_trouble: str | None = None  # with the camera itself, which it may name by its address
    _actions: dict[int | None, list[dict[str, Any]]] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, game: str, course: Course, **rest: Any) -> "Snapshot":
        told = tuple(course.entries), course.version, dict(course.headlines)
        return cls(spec_for(game), course.record, *told, course.undoers, course.undo_reveals, **rest)

    @property
    def winners(self) -> tuple[str, ...] | None:
        return self.spec.referee.winners(self.record)

    @property
    def names(self) -> tuple[str, ...]:
        return self.spec.names(self.record)

    def actions(self, seat: int | None) -> list[dict[str, Any]]:
        """What `seat` may tap now. Each is tried out first, so they are worked out once for all pages."""
        if seat not in self._actions:
            self._actions[seat] = self.spec.referee.actions(self.record, self.look and self.look.sight, seat)
        return self._actions[seat]

    def view(self, seat: int | None, last: int = 0) -> dict[str, Any]:
        """JSON values that `seat` may see, with the `last` so many announcements, or all."""
        announced = [entry for entry in self.entries if entry.said or entry.asked]
        return {
            "game": self.spec.name,
            "version": self.version,
            "can_undo": seat in self.undoers,
            "undo_reveals": self.undo_reveals,
            "winners": self.winners,
            "begun": self.spec.has_begun(self.record),
            "trouble": self.trouble,
            "hints": self.hints,
            "questions": [_question(question, seat) for question in self.questions],
            "entries": [_entry(entry, self.headlines) for entry in announced[-last:]],
            "table": self.spec.referee.view(self.record, seat),
        }


def _question(question: Question[Any], seat: int | None) -> dict[str, Any]:
    choices = [{"id": choice.id, "text": choice.text} for choice in question.choices]
    return vars(question) | {"choices": choices, "may_answer": question.open_to(seat)}


def _entry(entry: Entry, headlines: Mapping[int, str]) -> dict[str, Any]:
    told = {name: getattr(entry, name) for name in ("number", "origin", "said", "asked", "seat", "frame")}
    return told | {"headline": headlines.get(entry.number) or entry.asked[0]}
