"""From a camera's frames to the cards on the table. It needs no calibration.

Whole frames and the readings of cards that are only peeked at stay in here. A `Look` has neither.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from cards.playing.crops import Floats
from cards.playing.evidence import combine
from cards.playing.reader import READABLE_CARD_PX, CardReader, SeenCard
from cards.playing.taught import Lesson
from inkref.referee.calls import Look
from inkref.referee.creatures.areas import Area
from inkref.referee.creatures.masking import masked
from inkref.referee.creatures.record import Record
from inkref.referee.creatures.sight import Card, Sight, cards_in, on_show, public
from vision.live.changes import BoxPx, Settled
from vision.live.steady import Steady
from vision.photo import Picture
from vision.sources.frames import Frame

OVERHANG = 0.13  # of the picture's shorter side: half of a large card whose centre is on an area's edge
LEAST_OWN_SHARE = 0.3  # of a back, that no other card covers


@dataclass(frozen=True, eq=False)
class _Reading:
    """One card, with the part of the picture that it was read from."""

    card: Card
    seen: SeenCard
    crop: Picture
    box_px: BoxPx

    @property
    def corners_px(self) -> Floats:
        return self.seen.corners_px + np.array(self.box_px[:2], np.float32)


class CreatureEye:
    def __init__(
        self, lessons: Sequence[Lesson] = (), keep: Callable[[list[Lesson]], None] = lambda lessons: None
    ) -> None:
        """`keep` is given all the deck's lessons whenever a correction changes them."""
        self._reader, self._steady = CardReader(lessons), Steady()
        self._keep = keep
        self._lessons = list(lessons)  # from before the last battle seen, whose corrections may yet be undone
        self._battle: tuple[int, list[_Reading]] = (0, [])
        self._taught: dict[_Reading, str] = {}
        self._readings: dict[Area, list[_Reading]] = {}  # an area is read again only when something changes in it
        self._record: Record | None = None
        self._sight: Sight | None = None

    @property
    def trouble(self) -> str | None:
        return self._steady.trouble

    def watch(self, picture: Picture, t: float, still: bool, record: Record) -> Look | None:
        if record.state.setup.follow_turns:
            return None
        settled = self._steady.see(Frame(t, picture, still))
        if settled:
            self._forget(settled, everything=still or settled.moved)
        elif record is self._record:
            return None
        self._record = record
        self._learn(record)
        steady = self._steady.picture
        if steady is None or not record.watched:
            return None
        sight = self._read(steady, record)
        if not still and (shown := on_show(record, sight)) and settled:
            self._second_opinion(picture, [record.zones[zone] for zone in shown])
            sight = self._read(steady, record)
        if on_show(record, sight):
            self._note_battle(record)
        known, self._sight = self._sight, public(record, sight)
        return self._look(steady, self._sight, record) if self._sight != known else None

    def reread(self, picture: Picture, t: float, busy: bool, record: Record, aside: object = None) -> Look:
        """With what had been learnt about the deck by then, and no more."""
        if len(lessons := self._lessons[: record.lessons]) != len(self._reader.lessons):
            self._reader = CardReader(lessons)
        self._readings = {}
        return Look(public(record, replace(self._read(picture, record), lessons=record.lessons)), picture)

    def _forget(self, settled: Settled, everything: bool) -> None:
        """A face in doubt is read again from every new picture, since it may be the light that has changed."""
        changed = [shapely.box(*box) for box in settled.changed_px]
        for area, readings in list(self._readings.items()):
            doubt = any(reading.card.face_up and not reading.card.sure for reading in readings)
            if everything or doubt or shapely.intersects(_reach_px(area, readings, settled.picture), changed).any():
                del self._readings[area]

    def _read(self, picture: Picture, record: Record) -> Sight:
        known = self._readings
        self._readings = {area: known[area] if area in known else self._cards(picture, area) for area in record.zones}
        cards = tuple(reading.card for reading in self._all())
        return Sight((picture.shape[1], picture.shape[0]), cards, READABLE_CARD_PX, len(self._reader.lessons))

    def _all(self) -> list[_Reading]:
        return [reading for readings in self._readings.values() for reading in readings]

    def _cards(self, picture: Picture, area: Area) -> list[_Reading]:
        height, width = picture.shape[:2]
        size_px, overhang_px = np.array([width, height]), OVERHANG * min(width, height)
        corners_px = np.array(area.corners) * size_px
        left, top = np.maximum(corners_px.min(axis=0) - overhang_px, 0).astype(int).tolist()
        right, bottom = np.minimum(corners_px.max(axis=0) + overhang_px + 1, size_px).astype(int).tolist()
        crop, readings = picture[top:bottom, left:right].copy(), []
        for seen in _one_to_a_place(self._reader.read(crop)):
            x, y = ((seen.centre_px + np.array([left, top])) / size_px).tolist()
            if shapely.contains_xy(area.shape, x, y):
                across, down = seen.corners_px[2:].sum(axis=0) - seen.corners_px[:2].sum(axis=0)
                likeliest = tuple(seen.evidence.likeliest()) if seen.evidence else ()
                degrees = math.degrees(math.atan2(across, -down))
                card = Card((round(x, 4), round(y, 4)), degrees, seen.height_px, seen.face_up, likeliest, seen.sure)
                readings.append(_Reading(card, seen, crop, (left, top, right, bottom)))
        return readings

    def _second_opinion(self, frame: Picture, areas: list[Area]) -> None:
        """A reading of the averaged picture stays sure only if the newest frame, by itself, does not gainsay it."""
        for area in areas:
            others = [other.seen for other in self._cards(frame, area)]
            self._readings[area] = [_checked(reading, others) for reading in self._readings[area]]

    def _note_battle(self, record: Record) -> None:
        if self._battle[0] != record.battles + 1:
            self._lessons, self._taught = list(self._reader.lessons), {}
        self._battle = record.battles + 1, [reading for reading in self._all() if reading.card.face_up]

    def _learn(self, record: Record) -> None:
        """Cards that the table has named are taught once their battle stands, and forgotten if that is undone."""
        number, readings = self._battle
        if self._sight is None or record.battles > number:
            return
        wanted = {
            reading: named.card
            for named in (record.last.named if record.last and record.battles == number else ())
            for reading in readings
            if named.at and self._sight.lies_at(reading.card, named.at)
        }
        if wanted != self._taught:
            self._reader, self._taught = CardReader(self._lessons), wanted
            for reading, code in wanted.items():
                self._reader.teach(reading.crop, reading.seen, code)
            self._keep(list(self._reader.lessons))

    def _look(self, picture: Picture, sight: Sight, record: Record) -> Look:
        shown: list[_Reading] = []
        secret: list[_Reading] = []
        for reading, card in zip(self._all(), sight.cards, strict=True):
            (secret if card.face_up and not card.likeliest else shown).append(reading)
        kept = masked(
            picture,
            [(reading.crop, reading.box_px, reading.corners_px) for reading in shown],
            [reading.corners_px for reading in secret],
        )
        # Where a new card lies among the last battle's faces, the picture without them would tell another story.
        mixed = any(
            record.spent[seat] and len({card.face_up for card in cards_in(record, sight, seat)}) > 1
            for seat in range(len(record.areas))
        )
        # A replay learns of new lessons only after this look, so it could not read a battle in the same way.
        untaught = sight.lessons != record.lessons and bool(on_show(record, sight))
        return Look(sight, kept, busy=bool(self._steady.blocked_px), pictured=not (mixed or untaught))


def _one_to_a_place(cards: list[SeenCard]) -> list[SeenCard]:
    """Drops the backs that are mostly covered: the rest of a pile, or a false one that bridges two neighbours."""
    outlines = {card: shapely.MultiPoint(card.corners_px).convex_hull for card in cards}

    def own_share(card: SeenCard) -> float:
        others = shapely.union_all([outline for other, outline in outlines.items() if other is not card])
        return float(outlines[card].difference(others).area / outlines[card].area)

    while backs := [card for card in outlines if not card.face_up and own_share(card) < LEAST_OWN_SHARE]:
        del outlines[min(backs, key=own_share)]
    return list(outlines)


def _reach_px(area: Area, readings: list[_Reading], picture: Picture) -> shapely.Geometry:
    outlines = [np.array(area.corners) * picture.shape[1::-1], *(reading.corners_px for reading in readings)]
    return shapely.MultiPoint(np.concatenate(outlines)).convex_hull


def _checked(reading: _Reading, others: list[SeenCard]) -> _Reading:
    own = reading.seen.evidence
    for other in others:
        same = np.hypot(*(other.centre_px - reading.seen.centre_px)) < reading.seen.height_px / 4
        if own and other.evidence and same:
            both = combine([own, other.evidence])
            return replace(
                reading, card=replace(reading.card, sure=reading.card.sure and both.sure and both.code == own.code)
            )
    return reading
