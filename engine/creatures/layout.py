"""C2: which face-down card is which part, in either layout."""

import math
from enum import StrEnum

from engine.creatures.cards import PARTS, Part

# The three angles are 45 degrees apart. A card this near to halfway between two could be either.
DOUBT_DEGREES = 5.0


class Layout(StrEnum):
    COLUMN = "column"  # the head is farthest from its owner
    ANGLE = "angle"  # head upright, body sideways, feet diagonal


def part_at_angle(degrees: float) -> Part | None:
    """The part shown by a card whose long side is turned so far from the way its owner faces. None if unclear."""
    turned = abs(math.remainder(degrees, 180))
    for part, wanted in zip(PARTS, (0, 90, 45), strict=True):
        if abs(turned - wanted) <= 22.5 - DOUBT_DEGREES:
            return part
    return None
