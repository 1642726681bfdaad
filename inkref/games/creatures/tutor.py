"""Teaches the reader the cards that the table names, once their battle stands, and takes back what is undone."""

import threading
from collections.abc import Callable, Sequence

from cards.playing.reader import CardReader
from cards.playing.taught import Lesson
from inkref.games.creatures.areas import Place
from inkref.games.creatures.kept import Reading
from inkref.games.creatures.record import Record
from inkref.games.creatures.sight import Card, Sight

Naming = tuple[int, Place, str]  # a battle's number, where a card lay in it, and what the table says that it was


class Tutor:
    def __init__(self, lessons: Sequence[Lesson], keep: Callable[[list[Lesson]], None]) -> None:
        self.reader = CardReader(lessons)
        self._keep = keep
        self._stored = list(lessons)
        self._battles: dict[int, tuple[Sight, dict[Card, Reading]]] = {}  # the last two, as they were seen
        self._taught: dict[Naming, list[Lesson]] | None = None  # None until it has heard of the game
        self._learning = threading.Lock()  # taps and frames arrive on different threads

    def note_battle(self, record: Record, sight: Sight, readings: dict[Card, Reading]) -> None:
        last = {number: seen for number, seen in self._battles.items() if number == record.battles}
        self._battles = last | {record.battles + 1: (sight, readings)}

    def learn(self, record: Record) -> None:
        """Makes the lessons of this game those that the record bears out."""
        wanted = _namings(record)
        with self._learning:
            if self._taught is None:
                self._taught = self._taught_before(wanted)
            if self._taught.keys() == set(wanted):
                return
            undone = [lesson for naming, its in self._taught.items() if naming not in wanted for lesson in its]
            reader = CardReader([lesson for lesson in self.reader.lessons if lesson not in undone])
            self._taught = {it: self._taught[it] if it in self._taught else self._teach(reader, it) for it in wanted}
            self.reader = reader
            self._keep(list(reader.lessons))

    def go_back_to(self, lessons: int) -> None:
        """For a replay, which reads with what had been learnt by then and no more."""
        if len(earlier := self._stored[:lessons]) != len(self.reader.lessons):
            self.reader = CardReader(earlier)

    def _taught_before(self, namings: list[Naming]) -> dict[Naming, list[Lesson]]:
        """A resumed game's lessons are the deck's newest of those cards."""
        lessons, taught = list(self._stored), {}
        for naming in reversed(namings):
            taught[naming] = [lesson for lesson in lessons if lesson.code == naming[2]][-1:]
            lessons = [lesson for lesson in lessons if lesson not in taught[naming]]
        return taught

    def _teach(self, reader: CardReader, naming: Naming) -> list[Lesson]:
        battle, place, code = naming
        sight, readings = self._battles.get(battle, (Sight((0, 0), ()), {}))
        known = list(reader.lessons)
        for card, reading in readings.items():
            if sight.lies_at(card, place):
                reader.teach(reading.crop, reading.seen, code)
        return [lesson for lesson in reader.lessons if lesson not in known]


def _namings(record: Record) -> list[Naming]:
    """Of a card that was named twice, the later name."""
    codes = {(battle, named.at): named.card for battle, named in record.named if named.at}
    return [(battle, place, code) for (battle, place), code in codes.items()]
