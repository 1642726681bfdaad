"""The course of one game: log entries in, the record and its open questions out.

Nothing changes until an entry is passed to `enter`, so a session can put it on disk first.

One rule makes an undo hold. The undo's entry names the calls that the referee would make again at once. While it would
make any of them it makes none at all, and asks one question instead, whose answer "Count it" makes them all.
"""

from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from inkref.errors import RequestError
from inkref.referee.actions import entered
from inkref.referee.calls import Choice, Question, Referee, Verdict

Origin = Literal["camera", "tap", "correction"]

# A sight that is compared with a record many turns behind needs a few calls a turn. More would be a loop.
MOST_VERDICTS = 200
UNDONE = "undone"  # the id and topic of the question that stands in for withheld calls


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
    undoes: int | None = None  # the number of an earlier entry, which is taken back with all that stand after it
    frame: str | None = None  # the stored picture behind it
    first: bool = False  # that picture is a camera's first, at the start or after a break
    busy: bool = False  # someone was in the way of part of it
    aside: dict[str, Any] | None = None  # what the eye knew besides the picture
    t: float = 0.0  # seconds of play
    withheld: tuple[str, ...] = ()  # the gist of each undone call that the referee would now make again


@dataclass(frozen=True)
class Answer:
    question: str
    choice: str
    kind: Literal["answer"] = "answer"


@dataclass(frozen=True)
class Undo:
    """Takes back the last entry that was announced and still stands. A bot's moves go with the one before them."""

    kind: Literal["undo"] = "undo"


class Finding(NamedTuple):
    """What the referee makes of a sight: the calls that it is sure of, and what is open after them."""

    calls: tuple[Any, ...]
    said: tuple[str, ...]
    questions: tuple[Question[Any], ...]
    hints: tuple[str, ...]


class _Standing(NamedTuple):
    entry: Entry
    before: Any  # the record


class _Ruling(NamedTuple):
    """One verdict's calls, with what comes of them."""

    verdict: Verdict[Any]
    said: tuple[str, ...]
    record: Any
    gist: str | None  # None for the referee's silent bookkeeping, which is never withheld


class Course:
    def __init__(self, referee: Referee[Any, Any, Any], plan: Any) -> None:
        self.referee = referee
        self.record = referee.open(plan)
        self.entries: list[Entry] = []
        self.headlines: dict[int, str] = {}  # by number, for each entry that said something
        self.version = 0  # the last entry that changed what people see; a tap made before it is stale
        self.move_count = 0  # of the moves and corrections that stand
        self._standing: list[_Standing] = []
        self._withheld: frozenset[str] = frozenset()
        self._pile_is_known = False  # someone has seen a card that an undo put back

    @property
    def moves(self) -> list[Any]:
        """The moves and corrections that stand."""
        return [call for entry, _ in self._standing for call in self.moves_among(entry.calls)]

    @property
    def undo_reveals(self) -> bool:
        """Whether the next undo takes back a card that someone has seen."""
        last = self._to_undo()
        return last is not None and self.referee.reveals(last.before, self.record)

    @property
    def undoers(self) -> frozenset[int | None]:
        """A seat may undo its own last tap, unless that showed it something. The table's screen may undo anything."""
        last = self._to_undo()
        if last is None:
            return frozenset()
        return frozenset([None] if self.undo_reveals else [None, last.entry.seat])

    def may_undo(self, seat: int | None) -> bool:
        return seat in self.undoers

    def moves_among(self, calls: tuple[Any, ...]) -> list[Any]:
        return [call for call in calls if self.referee.weigh(call) != "note"]

    def enter(self, entry: Entry) -> None:
        if entry.undoes is not None:
            self._take_back(entry)
        else:
            before, (self.record, _) = self.record, entered(self.referee, self.record, entry.calls)
            moves = self.moves_among(entry.calls)
            self.move_count += len(moves)
            if entry.said or moves or entry.origin != "camera":
                self._standing.append(_Standing(entry, before))
                self._withheld = frozenset(entry.withheld) if entry.calls else self._withheld
            if entry.said:
                self.headlines[entry.number] = self.referee.headline(before, self.record, entry.said)
        self.entries.append(entry)
        if entry.said or entry.origin != "camera":
            self.version = entry.number

    def after(self, entry: Entry) -> "Course":
        """This one stays as it is."""
        ahead = copy(self)
        ahead.entries, ahead.headlines, ahead._standing = [*self.entries], {**self.headlines}, [*self._standing]
        ahead.enter(entry)
        return ahead

    def judge(self, sight: Any) -> Finding:
        rulings, left_open = self._rulings(self.record, sight)
        if any(ruling.gist in self._withheld for ruling in rulings):
            first = next(place for place, ruling in enumerate(rulings) if ruling.gist)
            return Finding(_calls(rulings[:first]), (), (self._again(rulings[first:], sight),), ())
        return Finding(_calls(rulings), _said(rulings), left_open.questions, left_open.hints)

    def tapped(self, tap: Any, seat: int | None, sight: Any, questions: tuple[Question[Any], ...]) -> Entry:
        """The entry that a tap would make."""
        entry = Entry(len(self.entries) + 1, "tap", seat=seat)
        if isinstance(tap, Undo):
            return self._undoing(entry, sight)
        if isinstance(tap, Answer):
            calls = _chosen(tap, seat, questions).calls
        else:
            calls = self.referee.tap(self.record, sight, tap, seat)
        record, said = entered(self.referee, self.record, calls)
        withheld = self._withheld & self._gists(record, sight) if self._withheld else frozenset()
        corrects = any(self.referee.weigh(call) == "correction" for call in calls)
        origin: Origin = "correction" if corrects else "tap"
        return replace(entry, origin=origin, calls=calls, said=said, withheld=tuple(sorted(withheld)))

    def would_say(self, calls: tuple[Any, ...]) -> tuple[str, ...]:
        return entered(self.referee, self.record, calls)[1]

    def _to_undo(self) -> _Standing | None:
        """A bot would only move again, and an entry that merely raised a question has nothing to take back."""
        bots = self.referee.bots(self.record)
        return next((it for it in reversed(self._standing) if it.entry.calls and it.entry.seat not in bots), None)

    def _undoing(self, entry: Entry, sight: Any) -> Entry:
        last = self._to_undo()
        if last is None:
            raise RequestError("There is nothing to undo.")
        if entry.seat not in (None, last.entry.seat):
            raise RequestError("A seat can undo only its own last tap. Undo this on the table's screen.")
        if not self.may_undo(entry.seat):
            raise RequestError("Cards have been seen since then. If everyone agrees, undo it on the table's screen.")
        record = self.referee.undone(last.before, self.record)
        calls = self.referee.afresh(record, entry.number) if self._pile_is_known or self.undo_reveals else ()
        record, more = entered(self.referee, record, calls)
        headline = self.headlines.get(last.entry.number)
        said = (f"Undone: {headline}" if headline else "The last tap is undone.", *more)
        withheld = tuple(sorted(self._gists(record, sight)))
        return replace(entry, origin="correction", calls=calls, undoes=last.entry.number, said=said, withheld=withheld)

    def _take_back(self, undo: Entry) -> None:
        place = next((at for at, it in enumerate(self._standing) if it.entry.number == undo.undoes), None)
        if place is None:
            raise RequestError(f"Entry {undo.undoes} is not the one to undo.")
        undone = self._standing[place:]
        self.record, _ = entered(self.referee, self.referee.undone(undone[0].before, self.record), undo.calls)
        del self._standing[place:]
        self.move_count -= sum(len(self.moves_among(entry.calls)) for entry, _ in undone)
        self._pile_is_known |= bool(undo.calls)
        # The camera may have been blind at the undo, so what it called is withheld whatever it showed then.
        seen = (_gist(call) for entry, _ in undone if entry.origin == "camera" for call in entry.calls)
        self._withheld = frozenset([*undo.withheld, *seen])
        if undo.said:
            self.headlines[undo.number] = undo.said[0]

    def _rulings(self, record: Any, sight: Any) -> tuple[list[_Ruling], Verdict[Any]]:
        """All that would bring the record up to the sight, and what is left open after it."""
        rulings: list[_Ruling] = []
        for _ in range(MOST_VERDICTS):
            verdict = self.referee.judge(record, sight)
            if not verdict.calls:
                return rulings, verdict
            record, said = entered(self.referee, record, verdict.calls)
            moves = self.moves_among(verdict.calls)
            gist = _gist((moves or verdict.calls)[0]) if moves or said else None
            rulings.append(_Ruling(verdict, said, record, gist))
        return [], Verdict(hints=("The referee cannot make sense of the board. Undo, or make the move by hand.",))

    def _gists(self, record: Any, sight: Any) -> frozenset[str]:
        return frozenset(ruling.gist for ruling in self._rulings(record, sight)[0] if ruling.gist)

    def _again(self, rulings: list[_Ruling], sight: Any) -> Question[Any]:
        said = _said(rulings)
        call = self.referee.headline(self.record, rulings[-1].record, said) if said else ""
        text = f"The board still shows what was undone. {call} Put the board right, or count it."
        if sight is None:
            text = f"What was undone would happen again. {call} Undo once more, or count it."
        count = Choice("count", "Count it", _calls(rulings))
        return Question(UNDONE, text, (count, *rulings[0].verdict.otherwise), UNDONE)


def _gist(call: Any) -> str:
    """What a call is about, without the ink and places that differ from one look to the next."""
    return " ".join(str(value) for _, value in sorted(vars(call).items()) if isinstance(value, str | int))


def _calls(rulings: list[_Ruling]) -> tuple[Any, ...]:
    return tuple(call for ruling in rulings for call in ruling.verdict.calls)


def _said(rulings: list[_Ruling]) -> tuple[str, ...]:
    return tuple(sentence for ruling in rulings for sentence in ruling.said)


def _chosen(answer: Answer, seat: int | None, questions: tuple[Question[Any], ...]) -> Choice[Any]:
    question = next((each for each in questions if each.id == answer.question), None)
    choice = next((each for each in question.choices if each.id == answer.choice), None) if question else None
    if question is None or choice is None:
        raise StaleTap("That question is no longer open.")
    if not question.open_to(seat):
        raise RequestError("That question is for another player, or for the table's screen.")
    return choice
