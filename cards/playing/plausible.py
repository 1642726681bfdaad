"""Throws out what cannot be a card, given the other cards in the picture."""

import numpy as np

from cards.playing.bodies import area, shared_area
from cards.playing.crops import Floats

# Cards on one table are of one size but for perspective. These bound the square root of a card's area,
# against the smallest and the largest card that is beyond doubt.
SMALLEST_SHARE = 0.7
LARGEST_SHARE = 1.5
DETAIL_AREA = 0.5  # something inside a card and under this share of its area is part of its print


def in_scale(corners_px: Floats, certain: list[Floats]) -> bool:
    sizes = np.sqrt([area(corners) for corners in certain])
    return not certain or bool(SMALLEST_SHARE * sizes.min() < np.sqrt(area(corners_px)) < LARGEST_SHARE * sizes.max())


def is_detail(corners_px: Floats, cards: list[Floats]) -> bool:
    own = area(corners_px)
    return any(own < DETAIL_AREA * area(card) and shared_area(corners_px, card) > 0.7 * own for card in cards)
