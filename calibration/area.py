"""The play area: a rectangle on the board's plane, which becomes a mapping's unit square.

Each function takes a mapping to centimetres, and gives the new mapping and the area's width and height.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Floats, Points, as_points
from calibration.errors import CalibrationError
from calibration.mapping import UNIT_SQUARE, Mapping, on_side

FARTHEST = 4.0  # where a steep view makes a pixel cover this many times what it does nearby, nothing is played
_STEPS = 48


def from_middle(plane: Mapping, sides_cm: Floats) -> tuple[Mapping, Floats]:
    """The rectangle about the plane's origin, along its axes."""
    return _area(plane, np.eye(2), -sides_cm / 2, sides_cm / 2)


def around(plane: Mapping, points_px: Points) -> tuple[Mapping, Floats]:
    """The tightest rectangle round the points, or the level one that has two points as opposite corners."""
    slack = np.radians(np.arange(-45, 45, 0.25)) if len(points_px) > 2 else np.zeros(1)
    turns = _turns(_level(plane, points_px.mean(axis=0)) + slack)
    turned = turns @ plane.to_unit(points_px).T
    best = int(np.argmin(np.ptp(turned, axis=2).prod(axis=1)))
    return _area(plane, turns[best], turned[best].min(axis=1), turned[best].max(axis=1))


def in_view(plane: Mapping, near_px: Points) -> tuple[Mapping, Floats]:
    """The largest level rectangle that is all in the picture, and not far beyond `near_px`."""
    picture_px = np.array(plane.picture_size_px) - 1.0
    middle_px = near_px.mean(axis=0)
    turn = _turns(np.array([_level(plane, picture_px / 2)]))[0]
    # The picture's border is drawn in toward the references wherever it nears the horizon.
    border_px = np.concatenate([on_side(side, np.linspace(0, 1, 16)) for side in range(4)]) * picture_px
    rays_px = middle_px + np.linspace(0, 1, 40)[:, None, None] * (border_px - middle_px)
    depths = plane.undistort(rays_px) @ plane.homography[2, :2] + 1
    near = np.logical_and.accumulate(depths / depths[0] > FARTHEST**-0.5).sum(axis=0) - 1
    border = plane.to_unit(rays_px[near, np.arange(len(near))]) @ turn.T
    xs, ys = np.linspace(border.min(axis=0), border.max(axis=0), _STEPS).T
    nodes_px = plane.to_px(np.stack(np.meshgrid(xs, ys), axis=-1) @ turn)
    outside = np.pad(((nodes_px < 0) | (nodes_px > picture_px)).any(axis=2).cumsum(axis=0), ((1, 0), (0, 0)))
    # clear[top, bottom, column]: whether that column is in view between those rows. The view is all but convex.
    clear = outside[None, 1:] == outside[:-1, None]
    rows = np.arange(_STEPS)
    top, bottom = np.unravel_index(np.argmax(clear.sum(axis=2) * (rows - rows[:, None])), clear.shape[:2])
    left, right = np.flatnonzero(clear[top, bottom])[[0, -1]]
    return _area(plane, turn, np.array([xs[left], ys[top]]), np.array([xs[right], ys[bottom]]))


def chosen(plane: Mapping, area_px: ArrayLike) -> tuple[Mapping, Floats]:
    """What someone dragged: two opposite corners, or four."""
    points_px = as_points(area_px)
    if len(points_px) not in (2, 4) or not (np.abs(points_px / plane.picture_size_px - 0.5) < 0.6).all():
        raise CalibrationError("The play area must be two opposite corners, or all four, in the picture.")
    return around(plane, points_px)


def _level(plane: Mapping, at_px: Floats) -> float:
    """The direction on the plane that looks level in the picture there."""
    rightward = plane.units_per_px(at_px[None])[0, :, 0]
    return math.atan2(rightward[1], rightward[0])


def _turns(angles: Floats) -> Floats:
    return np.array([[np.cos(angles), np.sin(angles)], [-np.sin(angles), np.cos(angles)]]).transpose(2, 0, 1)


def _area(plane: Mapping, turn: Floats, low: Floats, high: Floats) -> tuple[Mapping, Floats]:
    sides_cm = np.maximum(high - low, 1e-6)
    to_square = np.vstack([np.column_stack([turn, -low]) / sides_cm[:, None], [0, 0, 1]])
    return plane.with_homography(to_square @ plane.homography), sides_cm


def in_cm(area: Mapping, sides_cm: Floats) -> Mapping:
    """The way back: a mapping to centimetres from the middle of a unit square that has these sides."""
    to_cm = np.vstack([np.column_stack([np.eye(2), -UNIT_SQUARE[2] / 2]) * sides_cm[:, None], [0, 0, 1]])
    return area.with_homography(to_cm @ area.homography)
