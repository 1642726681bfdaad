"""Fits guessed outlines to whole cards, and says what each shows: a back, pips, a figure or something else."""

from dataclasses import dataclass

import cv2
import numpy as np

from cards.playing.crops import (
    BODY_CORNERS_PX,
    BODY_SHIFT_PX,
    KINDS,
    PATTERNS,
    Floats,
    Pyramid,
    body_map,
    card_height_px,
    crop_input,
    mapped,
)
from cards.playing.networks import Network, chances

# An outline is moved once for each of these, and dropped when less likely than that to be on a card.
LEAST_CHANCES = (0.03, 0.15, 0.3, 0.5)
SAME_CARD = 0.8  # intersection over union
SMALLEST_CARD_PX = 30


@dataclass(frozen=True, eq=False)
class Body:
    corners_px: Floats
    kinds: Floats  # chances of KINDS
    suit: Floats  # chances of S, H, C, D
    pattern: Floats  # chances of PATTERNS
    slack: float  # how far the last look moved the corners, in card heights

    @property
    def kind(self) -> str:
        return KINDS[int(self.kinds.argmax())]

    def chance_of(self, kind: str) -> float:
        return float(self.kinds[KINDS.index(kind)])


def fit_bodies(pyramid: Pyramid, outlines: list[Floats], reader: Network) -> list[Body]:
    """The cards at or near `outlines`, best fit first."""
    bodies: list[Body] = []
    for least in LEAST_CHANCES:
        looked = _look(pyramid, [corners for corners in outlines if _card_shaped(corners)], reader)
        bodies = distinct(
            [body for body in looked if 1 - body.chance_of("nothing") > least and _card_shaped(body.corners_px)]
        )
        outlines = [body.corners_px for body in bodies]
    return bodies


def distinct(bodies: list[Body]) -> list[Body]:
    kept: list[Body] = []
    for body in sorted(bodies, key=lambda body: body.slack + 0.1 * body.chance_of("nothing")):
        if all(overlap(body.corners_px, other.corners_px) < SAME_CARD for other in kept):
            kept.append(body)
    return kept


def area(corners_px: Floats) -> float:
    return float(cv2.contourArea(corners_px))


def shared_area(first: Floats, second: Floats) -> float:
    return max(float(cv2.intersectConvexConvex(first, second)[0]), 0.0)


def overlap(first: Floats, second: Floats) -> float:
    shared = shared_area(first, second)
    return shared / max(area(first) + area(second) - shared, 1.0)


def _card_shaped(corners_px: Floats) -> bool:
    height = card_height_px(corners_px)
    return height > SMALLEST_CARD_PX and cv2.isContourConvex(corners_px) and area(corners_px) > 0.2 * height**2


def _look(pyramid: Pyramid, outlines: list[Floats], reader: Network) -> list[Body]:
    """Each outline is looked at from both ends, since a card is the same either way up and the errors are not."""
    if not outlines:
        return []
    crops = [pyramid.body(corners) for corners in outlines]
    ahead, behind = np.split(reader(crop_input(crops + [np.ascontiguousarray(crop[::-1, ::-1]) for crop in crops])), 2)
    behind[:, :8] = -np.roll(behind[:, :8], 4, axis=1)
    bodies = []
    for corners, row in zip(outlines, (ahead + behind) / 2, strict=True):
        moved = mapped(BODY_CORNERS_PX + row[:8].reshape(4, 2) * BODY_SHIFT_PX, body_map(corners))
        slack = float(np.hypot(*(moved - corners).T).mean()) / card_height_px(corners)
        bodies.append(
            Body(moved, chances(row[8:12]), chances(row[12:16]), chances(row[16 : 16 + len(PATTERNS)]), slack)
        )
    return bodies
