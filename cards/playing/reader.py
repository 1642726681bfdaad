"""Finds and reads the playing cards in a picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from calibration.arrays import Picture
from calibration.pictures import is_grey
from cards.errors import CardsError
from cards.playing.bodies import Body, area, distinct, fit_bodies, shared_area
from cards.playing.crops import Floats, Pyramid, card_height_px
from cards.playing.evidence import CLEAR, Evidence, one_of, weigh
from cards.playing.finder import Guesses, guess
from cards.playing.indices import Index, legibility, read_better_backwards, read_indices, same_place
from cards.playing.networks import MODELS, Network
from cards.playing.pairing import Face, corner_frames, pair
from cards.playing.plausible import cards_among, fronts
from cards.playing.taught import MOST_INDICES, Lesson
from cards.playing.teaching import Memory, contradicts, face_picture
from engine.creatures.cards import parse_card

READABLE_CARD_PX = 120  # from this height up, nearly every card is surely read; see docs/playing-cards.md
GREY_ADVICE = "The picture is grey, so red suits look black. Turn the camera's night mode off, and add light."
BACKWARDS = [1, 0, 3, 2]  # a card's corners, as a mirror orders them
LAST_ROW = np.array([0, 0, 1], np.float32)
COVERED_SHARE = 0.06  # of a card under another or out of the picture: enough to hide a pip


@dataclass(frozen=True, eq=False)
class SeenCard:
    corners_px: Floats  # (4, 2), clockwise from the left end of a short side; hidden corners are estimated
    evidence: Evidence | None  # None for a card that is face down
    indices: tuple[Index, ...] = ()
    mirrored: bool = False  # then the indices' frames are mirrored too, so that their crops read forwards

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
        return replace(self, corners_px=self.corners_px + by_px, indices=indices)

    def flipped(self, width_px: int) -> "SeenCard":
        """As it lies in the picture's mirror image."""
        flip = np.array([[-1, 0, width_px - 1], [0, 1, 0]], np.float32)
        indices = tuple(replace(index, frame=flip @ np.vstack([index.frame, LAST_ROW])) for index in self.indices)
        return SeenCard(_flipped(self.corners_px, width_px), self.evidence, indices, not self.mirrored)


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
        cards = self._read(pyramid, guesses, odd_faces, expected_px)
        indices = [index for card in cards for index in card.indices]
        if read_better_backwards(pyramid, indices, guesses.index_frames, self._index):
            mirror, width_px = Pyramid(np.asarray(cv2.flip(picture, 1), np.uint8)), picture.shape[1]
            expected_px = [_flipped(corners, width_px) for corners in expected_px]
            others = self._read(mirror, guess(mirror, self._finder), odd_faces, expected_px)
            if legibility(index for card in others for index in card.indices) > legibility(indices):
                cards = [card.flipped(width_px) for card in others]
        if is_grey(picture):
            cards = [replace(it, evidence=it.evidence and replace(it.evidence, sound=False)) for it in cards]
        return in_reading_order(cards)

    def _read(
        self, pyramid: Pyramid, guesses: Guesses, odd_faces: bool, expected_px: Sequence[Floats]
    ) -> list[SeenCard]:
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
                self._evidence(pyramid, face, _covered(number, outlines, pyramid.levels[0])),
                tuple(face.indices),
            )
            for number, face in enumerate(faces)
        ]
        return cards + [SeenCard(corners, None) for corners in backs]

    def teach(self, picture: Picture, card: SeenCard, code: str, replacing: bool = False) -> None:
        """Remembers that `card`, as read from `picture`, is `code`. `replacing` forgets what said otherwise."""
        if not card.face_up:
            raise CardsError("That card is face down. Turn it over to teach it.")
        pyramid = Pyramid(np.ascontiguousarray(picture))
        indices = tuple(pyramid.index(index.frame) for index in card.indices[:MOST_INDICES])
        face = face_picture(pyramid, card.corners_px[BACKWARDS] if card.mirrored else card.corners_px)
        lesson = Lesson(parse_card(code), face, indices)
        self.lessons = [old for old in self.lessons if not (replacing and contradicts(lesson, old))] + [lesson]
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


def _flipped(corners_px: Floats, width_px: int) -> Floats:
    return np.asarray(corners_px[BACKWARDS] * (-1, 1) + (width_px - 1, 0), np.float32)


def _covered(number: int, outlines: list[Floats], picture: Picture) -> bool:
    corners, (height, width) = outlines[number], picture.shape[:2]
    in_view = shared_area(corners, np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32))
    shared = sum(shared_area(corners, other) for other in outlines if other is not corners)
    return shared + area(corners) - in_view > COVERED_SHARE * area(corners)
