"""The square tag on each printed card, and finding tags in a picture.

A tag is 36 bits of a hash of the card's name, in an ArUco frame. It depends on nothing else, so a printed card
stays itself when the deck is reordered, added to or rebalanced, and one from another deck is not read at all.
Printed cards must keep working, so `tag_bits` may never change.
"""

import hashlib
from dataclasses import dataclass
from itertools import count

import cv2
import numpy as np
from numpy.typing import NDArray

from cards.draw.deck import Deck
from cards.errors import CardsError

BITS = 6  # along a side, inside a black border one cell wide
MOST_WRONG_BITS = 2
FEWEST_BITS_APART = 2 * MOST_WRONG_BITS + 1  # so that no reading is that near to two cards
# Where the card's corners lie, in tag sides from the tag's top left, clockwise from the card's top left.
CARD_CORNERS = np.array([(-61.5, -25.0), (27.4, -25.0), (27.4, 38.5), (-61.5, 38.5)]) / 22
SMALLEST_SIDE_PX = 14  # under two pixels a cell nothing can be read
MOST_ZOOMED_PIXELS = 2_100_000  # a picture up to 1080p gets a second look at twice the size


@dataclass(frozen=True)
class SeenCard:
    name: str
    tag_px: NDArray[np.float64]  # (4, 2), clockwise as printed from the top left
    card_px: NDArray[np.float64]  # the same for the whole card, roughly: it is worked out from the tag alone


def tag_bits(word: str) -> NDArray[np.uint8]:
    """(6, 6), 1 for white. About half are, in no large patch, so that no ordinary dark square looks like a tag."""
    for attempt in count():
        digest = hashlib.sha256(f"inkref card/{attempt}/{word}".encode()).digest()
        bits = np.unpackbits(np.frombuffer(digest, np.uint8))[: BITS**2].reshape(BITS, BITS)
        changes = np.count_nonzero(np.diff(bits, axis=0)) + np.count_nonzero(np.diff(bits, axis=1))
        if 15 <= bits.sum() <= 21 and 22 <= changes <= 32:  # and no fine chequer, which blur turns to grey
            return bits
    raise AssertionError


def check_tags(deck: Deck) -> None:
    """Refuses a deck in which two cards' tags could be mistaken for each other, turned or mirrored."""
    names = list(deck.tags)
    tags = np.array([tag_bits(word) for word in deck.tags.values()], dtype=np.float32) * 2 - 1
    poses = [np.rot90(side, turns, (1, 2)) for side in (tags, tags[:, :, ::-1]) for turns in range(4)]
    alike = np.max([tags.reshape(len(names), -1) @ pose.reshape(len(names), -1).T for pose in poses], axis=0)
    for first, second in np.argwhere(np.triu((BITS**2 - alike) / 2 < FEWEST_BITS_APART, 1)):
        raise CardsError(
            f"The tags of {names[first]!r} and {names[second]!r} are too alike for a camera. "
            f"Give the newer card any other word to make its tag from, as in 'tag: {names[second]} 2'."
        )


class TagReader:
    """Names the cards of one deck. Make one and keep it."""

    def __init__(self, deck: Deck) -> None:
        check_tags(deck)
        self._names = list(deck.tags)
        tags = [tag_bits(word) for word in deck.tags.values()]
        tags += [np.fliplr(bits).copy() for bits in tags]  # some cameras mirror
        codes = np.concatenate([cv2.aruco.Dictionary.getByteListFromBits(bits) for bits in tags])
        settings = cv2.aruco.DetectorParameters()
        settings.errorCorrectionRate = 1.0
        settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
        settings.perspectiveRemovePixelPerCell = 8
        settings.perspectiveRemoveIgnoredMarginPerCell = 0.25  # blur spoils a cell's edges first
        settings.adaptiveThreshWinSizeMin, settings.adaptiveThreshWinSizeStep = 9, 16
        settings.adaptiveThreshWinSizeMax = 25
        settings.polygonalApproxAccuracyRate = 0.05  # and rounds the corners
        self._settings = settings
        self._dictionary = cv2.aruco.Dictionary(codes, BITS, MOST_WRONG_BITS)

    def find(self, picture: NDArray[np.uint8]) -> list[SeenCard]:
        """Every card whose tag can be read in a BGR or grey picture. Crop to where cards are shown, for speed."""
        if min(picture.shape[:2]) < SMALLEST_SIDE_PX:
            return []
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) if picture.ndim == 3 else picture
        seen = self._detect(grey, 1)
        if grey.size <= MOST_ZOOMED_PIXELS:
            # Far tags are only a few pixels to a cell. Sharpened and enlarged, their cells come apart again.
            sharp = cv2.addWeighted(grey, 2.5, cv2.GaussianBlur(grey, (0, 0), 1.5), -1.5, 0)
            closer = self._detect(cv2.resize(sharp, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC), 2)
            seen += [card for card in closer if not any(_same_place(card, other) for other in seen)]
        return seen

    def _detect(self, grey: cv2.typing.MatLike, zoom: int) -> list[SeenCard]:
        detector = cv2.aruco.ArucoDetector(self._dictionary, self._settings)
        settings = detector.getDetectorParameters()
        settings.minMarkerPerimeterRate = 4 * SMALLEST_SIDE_PX * zoom / max(grey.shape)
        detector.setDetectorParameters(settings)
        corners, ids, _ = detector.detectMarkers(grey)
        seen = []
        for quad, number in zip(corners, () if ids is None else np.ravel(ids), strict=True):
            mirrored, index = divmod(int(number), len(self._names))
            tag_px = (quad.reshape(4, 2).astype(np.float64) + 0.5) / zoom - 0.5
            tag_px = tag_px[[1, 0, 3, 2]] if mirrored else tag_px
            seen.append(SeenCard(self._names[index], tag_px, _card_px(tag_px)))
        return seen


def _card_px(tag_px: NDArray[np.float64]) -> NDArray[np.float64]:
    # Affine, because a small tag's perspective is mostly noise, which would grow on the way out to the card's edge.
    across = (tag_px[1] - tag_px[0] + tag_px[2] - tag_px[3]) / 2
    down = (tag_px[3] - tag_px[0] + tag_px[2] - tag_px[1]) / 2
    card_px: NDArray[np.float64] = tag_px.mean(axis=0) + (CARD_CORNERS - 0.5) @ np.array([across, down])
    return card_px


def _same_place(a: SeenCard, b: SeenCard) -> bool:
    apart_px = np.linalg.norm(a.tag_px.mean(axis=0) - b.tag_px.mean(axis=0))
    return bool(apart_px < np.linalg.norm(a.tag_px[0] - a.tag_px[2]) / 2)
