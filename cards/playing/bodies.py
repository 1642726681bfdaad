"""Fits guessed outlines to whole cards, and says what each shows: a back, pips, a figure or something else."""

from dataclasses import dataclass
from itertools import compress

import cv2
import numpy as np
from shapely import Polygon, union_all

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
LEAST_CHANCES = (0.05, 0.2, 0.35)
SETTLED = 0.03  # an outline that moved by less than this many card heights waits for the last look
WELL_FITTED = 0.025  # card heights by which the last look still moved an outline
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
    settled: list[Body] = []
    for least in LEAST_CHANCES:
        moved = _likely(_look(pyramid, outlines, reader, both_ends=False), least)
        bodies = distinct(settled + moved)
        settled = [body for body in bodies if body.slack < SETTLED]
        outlines = [body.corners_px for body in bodies if body.slack >= SETTLED]
    outlines += [body.corners_px for body in settled]
    return distinct(_likely(_look(pyramid, outlines, reader, both_ends=True), 0.5))


def distinct(bodies: list[Body]) -> list[Body]:
    bodies = sorted(bodies, key=lambda body: body.slack + 0.1 * body.chance_of("nothing"))
    return [bodies[number] for number in unrepeated([body.corners_px for body in bodies], SAME_CARD)]


def unrepeated(outlines: list[Floats], most_overlap: float) -> list[int]:
    """Which outlines overlap no earlier one by that much."""
    centres = np.reshape(outlines, (-1, 4, 2)).mean(axis=1)
    kept: list[int] = []
    for number, corners in enumerate(outlines):
        near = np.hypot(*(centres[kept] - centres[number]).T) < 0.3 * card_height_px(corners)
        if all(overlap(corners, outlines[other]) < most_overlap for other in compress(kept, near)):
            kept.append(number)
    return kept


def area(corners_px: Floats) -> float:
    return float(cv2.contourArea(corners_px))


def shared_area(first: Floats, second: Floats) -> float:
    return max(float(cv2.intersectConvexConvex(first, second)[0]), 0.0)


def overlap(first: Floats, second: Floats) -> float:
    shared = shared_area(first, second)
    return shared / max(area(first) + area(second) - shared, 1.0)


def own_share(corners_px: Floats, others: list[Floats]) -> float:
    """The share of an outline that none of the others covers."""
    touching = [Polygon(other) for other in others if shared_area(corners_px, other) > 0]
    return float(Polygon(corners_px).difference(union_all(touching)).area) / area(corners_px)


def _card_shaped(corners_px: Floats) -> bool:
    height = card_height_px(corners_px)
    return height > SMALLEST_CARD_PX and cv2.isContourConvex(corners_px) and area(corners_px) > 0.2 * height**2


def _likely(bodies: list[Body], least: float) -> list[Body]:
    return [body for body in bodies if 1 - body.chance_of("nothing") > least and _card_shaped(body.corners_px)]


def _look(pyramid: Pyramid, outlines: list[Floats], reader: Network, both_ends: bool) -> list[Body]:
    """A card is the same from either end and the network's errors are not, so `both_ends` halves them."""
    outlines = [corners for corners in outlines if _card_shaped(corners)]
    if not outlines:
        return []
    crops = crop_input([pyramid.body(corners) for corners in outlines])
    said = reader(crops)
    if both_ends:
        behind = reader(crops[..., ::-1, ::-1])
        behind[:, :8] = -np.roll(behind[:, :8], 4, axis=1)
        said = (said + behind) / 2
    bodies = []
    for corners, row in zip(outlines, said, strict=True):
        moved = mapped(BODY_CORNERS_PX + row[:8].reshape(4, 2) * BODY_SHIFT_PX, body_map(corners))
        slack = float(np.hypot(*(moved - corners).T).mean()) / card_height_px(corners)
        bodies.append(
            Body(moved, chances(row[8:12]), chances(row[12:16]), chances(row[16 : 16 + len(PATTERNS)]), slack)
        )
    return bodies
