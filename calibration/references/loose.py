"""A first mapping from things or markers alone, which lie anywhere on the board and are turned any way."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Floats, Points, as_points, lengths
from calibration.constraints import Rectangle
from calibration.joint_fit import PlaneFit, fit_plane
from calibration.mapping import UNIT_SQUARE, Mapping

# Small things say little about the lens, so they are believed only among lenses from a phone's to a wide webcam's.
LENS_SHARE = 0.55
LARGE_SHARE = 0.15  # of the picture's diagonal; a smaller thing's own perspective is too rough to start from
MOST_STRAIN = 40.0  # squared standard deviations that one more reference may add, and still be what it is taken for


def first_fit(picture_size_px: tuple[int, int], rectangles: Sequence[Rectangle]) -> tuple[list[Rectangle], PlaneFit]:
    """Starts from the first rectangle alone."""
    corners_px = rectangles[0].corners_px
    if not is_large(corners_px, picture_size_px):
        corners_px = corners_px.mean(axis=0) + (UNIT_SQUARE - 0.5) @ _mean_sides_px(corners_px)
    mapping = Mapping.through(picture_size_px, corners_px, UNIT_SQUARE * rectangles[0].extent.sides_cm)
    return fit_from(mapping, rectangles)


def fit_from(mapping: Mapping, rectangles: Sequence[Rectangle]) -> tuple[list[Rectangle], PlaneFit]:
    """The first rectangle's width is as given. The others are turned to suit the mapping."""
    lying = [rectangles[0], *(laid(each, mapping) for each in rectangles[1:])]
    return lying, fit_plane(mapping, lying, lens_share=LENS_SHARE, rough=True)


def laid(rectangle: Rectangle, mapping: Mapping) -> Rectangle:
    """Turned, if need be, so that its first side is the longer on the board."""
    corners = mapping.to_unit(rectangle.corners_px)
    top, right, bottom, left = lengths(np.roll(corners, -1, axis=0) - corners)
    return rectangle if top + bottom >= right + left else turned(rectangle)


def turned(rectangle: Rectangle) -> Rectangle:
    return replace(
        rectangle,
        corners_px=np.roll(rectangle.corners_px, -1, axis=0),
        edges_px=(*rectangle.edges_px[1:], rectangle.edges_px[0]),
        doubts_px=np.roll(rectangle.doubts_px, -1),
    )


def is_large(corners_px: Points, picture_size_px: tuple[int, int]) -> bool:
    return math.dist(corners_px[0], corners_px[2]) > LARGE_SHARE * math.hypot(*picture_size_px)


def squashes(corners_px: Points, size_cm: ArrayLike) -> Floats:
    """How much more a rectangle of this size would be shortened one way than the other: as it is, and turned."""
    sizes_cm = np.array([size_cm, np.flip(size_cm)])
    return np.asarray(np.linalg.cond(_mean_sides_px(corners_px) / sizes_cm[..., None]))


def _mean_sides_px(corners_px: Points) -> Points:
    a, b, c, d = corners_px
    return as_points([(b - a + c - d) / 2, (d - a + c - b) / 2])
