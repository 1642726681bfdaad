"""Teaches the reader the cards that the table names, once their battle stands, and takes back what is undone."""

from collections.abc import Callable, Sequence

from cards.playing.reader import CardReader
from cards.playing.taught import Lesson
from inkref.games.creatures.areas import Place
from inkref.games.creatures.kept import Reading
from inkref.games.creatures.record import Record
from inkref.games.creatures.sight import Card, Sight


class Tutor:
    def __init__(self, lessons: Sequence[Lesson], keep: Callable[[list[Lesson]], None]) -> None:
        self.reader = CardReader(lessons)
        self._keep = keep
        self._lessons = list(lessons)  # from before the last battle seen, whose corrections may yet be undone
        self._battle = 0
        self._sight = Sight((0, 0), ())
        self._readings: dict[Card, Reading] = {}
        self._taught: dict[Reading, str] = {}

    def note_battle(self, record: Record, sight: Sight, readings: dict[Card, Reading]) -> None:
        if self._battle != record.battles + 1:
            self._lessons, self._taught = list(self.reader.lessons), {}
        self._battle, self._sight, self._readings = record.battles + 1, sight, readings

    def learn(self, record: Record) -> None:
        if record.battles > self._battle:
            return
        named = record.last.named if record.last and record.battles == self._battle else ()
        wanted = {reading: each.card for each in named if each.at for reading in self._readings_at(each.at)}
        if wanted != self._taught:
            self.reader, self._taught = CardReader(self._lessons), wanted
            for reading, code in wanted.items():
                self.reader.teach(reading.crop, reading.seen, code)
            self._keep(list(self.reader.lessons))

    def go_back_to(self, lessons: int) -> None:
        """For a replay, which reads with what had been learnt by then and no more."""
        if len(earlier := self._lessons[:lessons]) != len(self.reader.lessons):
            self.reader = CardReader(earlier)

    def _readings_at(self, place: Place) -> list[Reading]:
        return [reading for card, reading in self._readings.items() if self._sight.lies_at(card, place)]
