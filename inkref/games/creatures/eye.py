"""From a camera's frames to the cards on the table. It needs no calibration.

Whole frames and the readings of cards that are only peeked at stay in here. A `Look` has neither.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from cards.playing.evidence import Evidence, combine
from cards.playing.taught import Lesson
from engine.records import from_record, to_record
from inkref.games.creatures.blockage import Blockage
from inkref.games.creatures.kept import (
    PICTURED,
    Aside,
    Kind,
    Outline,
    Reading,
    as_stored,
    card_at,
    read_faces,
    sight_of,
)
from inkref.games.creatures.masking import masked
from inkref.games.creatures.record import Record
from inkref.games.creatures.scanner import Scanned, Scanner
from inkref.games.creatures.sight import Card, Sight, public
from inkref.games.creatures.tutor import Tutor
from inkref.referee.calls import Look
from vision.arrays import Picture
from vision.background.first_view import FirstView
from vision.background.model import BackgroundModel
from vision.sources.frames import Frame


class CreatureEye:
    def __init__(
        self, lessons: Sequence[Lesson] = (), keep: Callable[[list[Lesson]], None] = lambda lessons: None
    ) -> None:
        """`keep` is given all the deck's lessons whenever a correction changes them."""
        self._steady, self._scanner, self._tutor = BackgroundModel(), Scanner(), Tutor(lessons, keep)
        self._record: Record | None = None
        self._scanned: Sight | None = None  # behind the last look
        self._blockage, self._view = Blockage(), FirstView()

    @property
    def trouble(self) -> str | None:
        return self._steady.trouble or self._blockage.trouble

    def heard(self, record: Record) -> None:
        self._tutor.learn(record)

    def watch(self, picture: Picture, t: float, still: bool, record: Record) -> Look | None:
        if record.state.setup.follow_turns:
            return None
        settled = self._steady.see(Frame(t, self._view.of(picture) if still else picture, still))
        if still:
            self._blockage.see_photo(self._view.shown, record)
        else:
            self._blockage.see(self._steady, t, record)
        if settled:
            self._scanner.see(settled, still)
        elif record is self._record:
            return None
        self._record = record
        self._tutor.learn(record)
        steady = self._steady.picture
        if steady is None or not record.watched:
            return None
        cards, size_px = self._scanner.cards(self._tutor.reader, record), (steady.shape[1], steady.shape[0])
        scanned = public(record, Sight(size_px, tuple(_card(card, size_px) for card in cards)))
        if scanned == self._scanned:
            return None
        self._scanned = scanned
        outlines = [_outline(card, bool(known.likeliest)) for card, known in zip(cards, scanned.cards, strict=True)]
        return self._look(steady, picture if settled and not still else None, cards, outlines, record)

    def reread(self, picture: Picture, t: float, busy: bool, record: Record, aside: dict[str, Any] | None) -> Look:
        told: Aside = from_record(Aside, aside or {})
        self._tutor.go_back_to(told.lessons)
        return Look(sight_of(picture, told.cards, read_faces(self._tutor.reader, picture, told.cards)), picture)

    def _look(
        self, steady: Picture, newest: Picture | None, cards: list[Scanned], outlines: list[Outline], record: Record
    ) -> Look:
        reader, pairs = self._tutor.reader, list(zip(cards, outlines, strict=True))
        kept = masked(
            steady,
            [(card.picture, card.corners_px) for card, outline in pairs if outline.kind in PICTURED],
            [card.corners_px for card, outline in pairs if outline.kind not in PICTURED],
        )
        stored = as_stored(kept)
        readings = read_faces(reader, stored, outlines)
        newest_readings = [None] * len(cards) if newest is None else read_faces(reader, newest, outlines)
        for number, (card, reading, other) in enumerate(zip(cards, readings, newest_readings, strict=True)):
            if reading and _is_gainsaid(reading, [card.face, other.seen.evidence if other else None]):
                outlines[number] = replace(outlines[number], kind="doubted face")
        sight = sight_of(stored, outlines, readings)
        if any(readings):
            faces = {card_at(it, sight.size_px): read for it, read in zip(outlines, readings, strict=True) if read}
            self._tutor.note_battle(record, sight, faces)
        aside = Aside(tuple(outlines), len(reader.lessons))
        return Look(sight, kept, busy=bool(self._steady.blocked_px), aside=to_record(aside))


def _outline(card: Scanned, is_public: bool) -> Outline:
    kind: Kind = ("face" if is_public else "secret face") if card.face else "stranger" if card.strange else "back"
    a, b, c, d = ((round(x, 1), round(y, 1)) for x, y in card.corners_px.tolist())
    return Outline(kind, (a, b, c, d))


def _card(card: Scanned, size_px: tuple[int, int]) -> Card:
    unread = card_at(_outline(card, False), size_px)
    return replace(unread, likeliest=tuple(card.face.likeliest()), sure=card.face.sure) if card.face else unread


def _is_gainsaid(reading: Reading, others: list[Evidence | None]) -> bool:
    """A face stays sure only if the unmasked picture and the newest frame, each by itself, do not speak against it."""
    own = reading.seen.evidence
    pooled = [combine([own, other]) for other in others if own and other]
    return any(not both.sure or both.code != reading.seen.code for both in pooled)
