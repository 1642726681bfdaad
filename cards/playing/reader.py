"""Finds and reads the playing cards in a picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from calibration.arrays import Picture
from cards.errors import CardsError
from cards.playing.bodies import Body, area, distinct, fit_bodies, shared_area
from cards.playing.crops import Floats, Pyramid, card_height_px
from cards.playing.evidence import CLEAR, Evidence, one_of, weigh
from cards.playing.finder import guess
from cards.playing.indices import Index, read_indices, same_place
from cards.playing.networks import MODELS, Network
from cards.playing.pairing import Face, corner_frames, pair
from cards.playing.plausible import cards_among, fronts
from cards.playing.taught import MOST_INDICES, Lesson
from cards.playing.teaching import Memory, face_picture
from engine.creatures.cards import parse_card

READABLE_CARD_PX = 120  # from this height up, nearly every card is surely read; see docs/playing-cards.md
COVERED_SHARE = 0.06  # of a card under another or out of the picture: enough to hide a pip


@dataclass(frozen=True, eq=False)
class SeenCard:
    corners_px: Floats  # (4, 2), clockwise from the left end of a short side; hidden corners are estimated
    evidence: Evidence | None  # None for a card that is face down
    indices: tuple[Index, ...] = ()

    @property
    def face_up(self) -> bool:
        return self.evidence is not None

    @property
    def code(self) -> str | None:
        """The likeliest card, which is only a guess unless `sure`."""
        return self.evidence.code if self.evidence else None

    @property
    def sure(self) -> bool:
        return self.evidence is not None and self.evidence.sure

    @property
    def centre_px(self) -> Floats:
        return np.asarray(self.corners_px.mean(axis=0), np.float32)

    @property
    def height_px(self) -> float:
        return card_height_px(self.corners_px)

    def shifted(self, by_px: Floats) -> "SeenCard":
        shift = np.column_stack([np.zeros((2, 2), np.float32), by_px])
        indices = tuple(replace(index, frame=index.frame + shift) for index in self.indices)
        return SeenCard(self.corners_px + by_px, self.evidence, indices)


class CardReader:
    """Holds the networks. Make one and keep it; use it from one thread at a time."""

    def __init__(self, lessons: Sequence[Lesson] = (), models: Path = MODELS) -> None:
        self._finder, self._index, self._body = (
            Network(models / f"{name}.onnx") for name in ("finder", "index", "body")
        )
        self.lessons = list(lessons)
        self._memory = Memory(self.lessons, self._index)

    def read(self, picture: Picture, odd_faces: bool = False, expected_px: Sequence[Floats] = ()) -> list[SeenCard]:
        """The cards, face up or down, in reading order. `picture` is (height, width, 3) blue, green and red.

        `odd_faces` also lists what looks like a joker or another game's card, so that it can be taught.
        `expected_px` are outlines at which to look, besides those that the finder proposes.
        """
        if picture.ndim != 3 or picture.shape[2] != 3 or picture.dtype != np.uint8:
            raise CardsError("Cards are read from an 8-bit picture with blue, green and red channels.")
        pyramid = Pyramid(np.ascontiguousarray(picture))
        guesses = guess(pyramid, self._finder)
        bodies = fit_bodies(pyramid, [*expected_px, *guesses.card_corners_px], self._body)
        indices = read_indices(pyramid, guesses.index_frames, self._index)
        bodies = self._with_bodies_around(pyramid, bodies, indices)
        indices = [self._memory.corrected(pyramid, index) for index in self._with_indices_on(pyramid, bodies, indices)]

        faces, backs = cards_among(
            pyramid, bodies, indices, lambda corners: odd_faces or bool(self._memory.recognised(pyramid, corners))
        )
        outlines = [face.corners_px for face in faces] + backs
        cards = [
            SeenCard(
                outlines[number],
                self._evidence(pyramid, face, _covered(number, outlines, picture)),
                tuple(face.indices),
            )
            for number, face in enumerate(faces)
        ]
        return in_reading_order(cards + [SeenCard(corners, None) for corners in backs])

    def teach(self, picture: Picture, card: SeenCard, code: str) -> None:
        """Remembers that `card`, as read from `picture`, is `code`. `save_lessons(reader.lessons, path)` keeps it."""
        if not card.face_up:
            raise CardsError("That card is face down. Turn it over to teach it.")
        pyramid = Pyramid(np.ascontiguousarray(picture))
        indices = tuple(pyramid.index(index.frame) for index in card.indices[:MOST_INDICES])
        self.lessons.append(Lesson(parse_card(code), face_picture(pyramid, card.corners_px), indices))
        self._memory = Memory(self.lessons, self._index)

    def _evidence(self, pyramid: Pyramid, face: Face, covered: bool) -> Evidence:
        evidence = weigh(face.indices, face.body, covered)
        if (
            not (face.indices and evidence.confidence > CLEAR)
            and not covered
            and (codes := self._memory.recognised(pyramid, face.corners_px))
        ):
            return one_of(codes, evidence)
        return evidence

    def _with_bodies_around(self, pyramid: Pyramid, bodies: list[Body], indices: list[Index]) -> list[Body]:
        """An index shows where to look for a card whose edges the finder missed, as on a white board."""
        unexplained = [
            index
            for face in pair(fronts(bodies), indices)
            if not (face.body and face.has_both_ends)
            for index in face.indices
        ]
        outlines = [face.corners_px for face in pair([], unexplained)]
        return distinct(bodies + fit_bodies(pyramid, outlines, self._body))

    def _with_indices_on(self, pyramid: Pyramid, bodies: list[Body], indices: list[Index]) -> list[Index]:
        """A card shows where to look for an index that the finder missed."""

        def new(frame: Floats) -> bool:
            return not any(same_place(index.frame, frame) for index in indices)

        frames = [frame for body in fronts(bodies) for frame in corner_frames(body.corners_px) if new(frame)]
        return indices + [index for index in read_indices(pyramid, frames, self._index) if new(index.frame)]


def in_reading_order(cards: list[SeenCard]) -> list[SeenCard]:
    """Row by row from the top, each from the left."""
    rows: list[list[SeenCard]] = []
    for card in sorted(cards, key=lambda card: float(card.centre_px[1])):
        if not rows or card.centre_px[1] > rows[-1][0].corners_px[:, 1].max():
            rows.append([])
        rows[-1].append(card)
    return [card for row in rows for card in sorted(row, key=lambda card: float(card.centre_px[0]))]


def _covered(number: int, outlines: list[Floats], picture: Picture) -> bool:
    corners, (height, width) = outlines[number], picture.shape[:2]
    in_view = shared_area(corners, np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32))
    shared = sum(shared_area(corners, other) for other in outlines if other is not corners)
    return shared + area(corners) - in_view > COVERED_SHARE * area(corners)
