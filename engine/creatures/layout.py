"""C2: which face-down card is which part, in either layout."""

import math
from collections.abc import Sequence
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


def parts_in_column(distances_from_owner: Sequence[float]) -> tuple[Part, ...] | None:
    """The part of each card of a whole column, in the order given. None unless there are three, one behind another."""
    farthest_first = sorted(set(distances_from_owner), reverse=True)
    if not len(farthest_first) == len(distances_from_owner) == len(PARTS):
        return None
    return tuple(PARTS[farthest_first.index(distance)] for distance in distances_from_owner)
