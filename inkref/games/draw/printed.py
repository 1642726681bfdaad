"""The printed cards that a camera sees: those that lie on the board, and one that is held up in front of it."""

import cv2
import numpy as np
import shapely

from calibration.model import Calibration
from calibration.pictures import full_size_px, halved_to, size_px
from cards.draw.tags import BITS, SeenCard, TagReader
from vision.arrays import Floats, Layer, Picture
from vision.background.registration import correlation

CARD_GROWTH = 1.2  # a card's corners are worked out from its tag, and it casts a shadow
CHANGED_LEVELS = 14  # of grey: over a camera's noise, and far under a tag's contrast
TAG_ROOM_SHARE = 0.07  # of the picture's width
SAME_TAG = 0.6  # the correlation of its cells in two pictures; two cards' tags have a third of this by chance
HELD_UP_PX = 700  # a card held up to the camera is large, so a small picture will do
HELD_UP_TAG_CM = 5.0  # a tag that covers this much of the board is at most half as far from the camera


class PrintedCards:
    def __init__(self, tags: TagReader) -> None:
        self._tags = tags
        self._lying: list[SeenCard] = []
        self._searched: tuple[Picture, Calibration] | None = None

    def lying(self, picture: Picture, board: Calibration) -> list[SeenCard]:
        """Takes each settled picture in turn. Tags are slow to find, so only what has changed is searched."""
        before, was = self._searched or (picture, board)
        box = _changed_box(before, picture) if self._searched and board is was else (0, 0, *size_px(picture))
        left, top, right, bottom = box
        found = self._tags.find(picture[top:bottom, left:right])
        found = [SeenCard(it.name, it.tag_px + box[:2], it.card_px + box[:2]) for it in found]
        # A card whose tag has become hard to read has neither gone nor turned into ink.
        for card in self._lying:
            here = SeenCard(card.name, *(board.to_px(was.to_cm(it)) for it in (card.tag_px, card.card_px)))
            free = not any(shapely.Polygon(it.card_px).intersects(shapely.Polygon(here.tag_px)) for it in found)
            if free and correlation(_tag_cells(before, card), _tag_cells(picture, here))[0] > SAME_TAG:
                found.append(here)
        self._lying, self._searched = found, (picture, board)
        return found

    def held_up(self, picture: Picture, board: Calibration) -> SeenCard | None:
        """The card that is alone near the camera."""
        small = halved_to(picture, HELD_UP_PX)
        seen = [
            SeenCard(it.name, full_size_px(it.tag_px, small, picture), full_size_px(it.card_px, small, picture))
            for it in self._tags.find(small)
        ]
        cm_per_px = board.cm_per_px(board.size.sides_cm / 2)[0]
        near = [card for card in seen if np.linalg.norm(card.tag_px[0] - card.tag_px[1]) * cm_per_px > HELD_UP_TAG_CM]
        return near[0] if len(near) == 1 else None


def covered_by(card: SeenCard) -> Floats:
    middle_px: Floats = card.card_px.mean(axis=0)
    return middle_px + (card.card_px - middle_px) * CARD_GROWTH


def _changed_box(before: Picture, now: Picture) -> tuple[int, int, int, int]:
    """Left, top, right and bottom, with room for the whole of any tag that the change touches."""
    change = cv2.blur(cv2.absdiff(before[::2, ::2, 1], now[::2, ::2, 1]), (3, 3))
    left, top, width, height = (2 * px for px in cv2.boundingRect((change > CHANGED_LEVELS).astype(np.uint8)))
    room_px = round(TAG_ROOM_SHARE * now.shape[1]) if width else 0
    return max(left - room_px, 0), max(top - room_px, 0), left + width + room_px, top + height + room_px


def _tag_cells(picture: Picture, card: SeenCard) -> Layer:
    """One row of the greys in the middles of its cells."""
    across, down = (np.indices((BITS, BITS)).reshape(2, -1, 1) + 1.5) / (BITS + 2)
    first, second, _, fourth = card.tag_px
    x, y = np.rint(first + across * (second - first) + down * (fourth - first)).astype(int).T
    return picture[None, y.clip(0, picture.shape[0] - 1), x.clip(0, picture.shape[1] - 1), 1].astype(np.float32)
