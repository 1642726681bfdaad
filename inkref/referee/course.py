"""The course of one game: log entries in, the record and its open questions out.

Nothing changes until an entry is passed to `enter`, so a session can put it on disk first.
"""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from inkref.errors import RequestError
from inkref.referee.calls import Choice, Question, Referee, Verdict

Origin = Literal["camera", "tap", "correction"]

# A sight that is compared with a record many turns behind needs a few calls a turn. More would be a loop.
MOST_VERDICTS = 200


class StaleTap(RequestError):
    """The game has moved on since the page that was tapped was drawn."""


@dataclass(frozen=True)
class Entry:
    """All that came of one sight or one tap."""

    number: int  # from 1
    origin: Origin
    calls: tuple[Any, ...] = ()
    said: tuple[str, ...] = ()
    asked: tuple[str, ...] = ()  # the questions that it raised
    seat: int | None = None  # who tapped, if not the table
    undoes: int | None = None  # an earlier entry's number
    frame: str | None = None  # the stored picture behind it
    first: bool = False  # that picture is a camera's first, at the start or after a break
    busy: bool = False  # someone was in the way of part of it
    aside: dict[str, Any] | None = None  # what the eye knew besides the picture
    t: float = 0.0  # seconds of play


@dataclass(frozen=True)
class Answer:
    question: str
    choice: str
    kind: Literal["answer"] = "answer"


@dataclass(frozen=True)
class Undo:
    """Takes back the last entry that was announced and still stands."""

    kind: Literal["undo"] = "undo"


class Finding(NamedTuple):
    """What the referee makes of a sight: the calls that it is sure of, and what is open after them."""

    calls: tuple[Any, ...]
    said: tuple[str, ...]
    questions: tuple[Question[Any], ...]
    hints: tuple[str, ...]


class Course:
    def __init__(self, referee: Referee[Any, Any, Any], plan: Any) -> None:
        self.referee = referee
        self.record = referee.open(plan)
        self.entries: list[Entry] = []
        self.version = 0  # the last entry that changed what people see; a tap made before it is stale
        self.move_count = 0  # of the moves and corrections that stand
        self._standing: list[tuple[Entry, Any]] = []  # each with the record before it
        self._taken_back: tuple[Any, ...] = ()  # the camera's undone moves, which it must not simply make again

    @property
    def moves(self) -> list[Any]:
        """The moves and corrections that stand."""
        return [call for entry, _ in self._standing for call in self.moves_among(entry.calls)]

    @property
    def can_undo(self) -> bool:
        return bool(self._standing)

    def moves_among(self, calls: tuple[Any, ...]) -> list[Any]:
        return [call for call in calls if self.referee.weigh(call) != "note"]

    def enter(self, entry: Entry) -> None:
        if entry.undoes is not None:
            if not self._standing or self._standing[-1][0].number != entry.undoes:
                raise RequestError(f"Entry {entry.undoes} is not the one to undo.")
            undone, earlier = self._standing.pop()
            self.record = self.referee.undone(earlier, self.record)
            self.move_count -= len(self.moves_among(undone.calls))
            if undone.origin == "camera":
                self._taken_back = (*self.moves_among(undone.calls), *self._taken_back)
        else:
            earlier, (self.record, _) = self.record, self._after(self.record, entry.calls)
            moves = self.moves_among(entry.calls)
            self.move_count += len(moves)
            if entry.said or moves or entry.origin != "camera":
                self._standing.append((entry, earlier))
            for move in moves:
                rest = tuple(other for other in self._taken_back if not self.referee.alike(move, other))
                self._taken_back = rest if len(rest) < len(self._taken_back) else ()
        self.entries.append(entry)
        if entry.said or entry.origin != "camera":
            self.version = entry.number

    def judge(self, sight: Any) -> Finding:
        record = self.record
        calls: tuple[Any, ...] = ()
        said: tuple[str, ...] = ()
        for _ in range(MOST_VERDICTS):
            verdict = self.referee.judge(record, sight)
            if not verdict.calls:
                return Finding(calls, said, verdict.questions, verdict.hints)
            record, more = self._after(record, verdict.calls)
            moves = self.moves_among(verdict.calls)
            if moves and all(any(self.referee.alike(move, old) for old in self._taken_back) for move in moves):
                return Finding(calls, said, (_again(verdict, more),), ())
            calls, said = calls + verdict.calls, said + more
        return Finding((), (), (), ("The referee cannot make sense of the board. Undo, or make the move by hand.",))

    def tapped(self, tap: Any, seat: int | None, sight: Any, questions: tuple[Question[Any], ...]) -> Entry:
        """The entry that a tap would make."""
        entry = Entry(len(self.entries) + 1, "tap", seat=seat)
        if isinstance(tap, Undo):
            return self._undoing(entry)
        if isinstance(tap, Answer):
            calls = _chosen(tap, seat, questions).calls
        else:
            calls = self.referee.tap(self.record, sight, tap, seat)
        corrects = any(self.referee.weigh(call) == "correction" for call in calls)
        return replace(entry, origin="correction" if corrects else "tap", calls=calls, said=self.would_say(calls))

    def would_say(self, calls: tuple[Any, ...]) -> tuple[str, ...]:
        return self._after(self.record, calls)[1]

    def _undoing(self, entry: Entry) -> Entry:
        if not self._standing:
            raise RequestError("There is nothing to undo.")
        last = self._standing[-1][0]
        if entry.seat is not None and last.seat != entry.seat:
            raise RequestError("A seat can undo only its own last tap. Undo this on the table's screen.")
        said = f"Undone: {last.said[0]}" if last.said else "The last tap is undone."
        return replace(entry, origin="correction", undoes=last.number, said=(said,))

    def _after(self, record: Any, calls: tuple[Any, ...]) -> tuple[Any, tuple[str, ...]]:
        said: tuple[str, ...] = ()
        for call in calls:
            record, more = self.referee.enter(record, call)
            said += more
        return record, said


def _again(verdict: Verdict[Any], said: tuple[str, ...]) -> Question[Any]:
    text = f"The board still shows what was undone. {said[0] if said else ''} Put the board right, or count it."
    return Question("undone", text, (Choice("count", "Count it", verdict.calls), *verdict.otherwise), "undone")


def _chosen(answer: Answer, seat: int | None, questions: tuple[Question[Any], ...]) -> Choice[Any]:
    question = next((each for each in questions if each.id == answer.question), None)
    choice = next((each for each in question.choices if each.id == answer.choice), None) if question else None
    if question is None or choice is None:
        raise StaleTap("That question is no longer open.")
    if seat is not None and question.seat not in (None, seat):
        raise RequestError("That question is for another player, or for the table's screen.")
    return choice
