"""What perspective says about the board's true shape, and about where the camera is.

A rectangle's picture fixes its shape once the focal length is known. Here that is unknown, so every believable camera
is tried, and those that would see right angles at the corners are kept.
"""

import math
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Floats
from calibration.mapping import CROPPED_SPREAD, Mapping, is_cropped
from calibration.size import BoardSize

# Focal lengths are in half diagonals: 0.6 is a phone's widest lens, 1.2 its main one, 1.6 a webcam, 6 a long zoom.
USUAL_FOCAL = 1.4
FOCAL_SPREAD = 0.45  # of its logarithm
AXIS_SPREAD = 0.02  # how far the lens's axis is from the picture's middle
SQUARE_SPREAD = 0.005  # radians by which corners seem off square, through the frame's faults and the fit's
SHAPE_SPREAD = 0.004  # the same for width over height
BELIEVABLE_COST = 2.5**2  # in squared standard deviations

_FOCALS = np.geomspace(0.5, 8, 160)[:, None]
_AXES = np.reshape(np.meshgrid(*[np.linspace(-2.4, 2.4, 7)] * 2), (2, -1))  # in standard deviations


@dataclass(frozen=True, eq=False)
class Viewpoints:
    """One entry for each camera tried."""

    mapping: Mapping
    axes: Floats  # (2, axes)
    log_shapes: Floats  # the logarithm of the board's width over its height, if this were the camera
    costs: Floats  # how unlikely the camera is, in squared standard deviations beyond the likeliest

    @property
    def shape(self) -> float:
        """The likeliest width over height."""
        return math.exp(self.log_shapes.flat[np.argmin(self.costs)])

    def misfit(self, sides: Floats) -> float:
        """The share by which this width and height's shape lies outside all that the picture allows."""
        allowed = self.log_shapes[self.costs < BELIEVABLE_COST] - math.log(sides[0] / sides[1])
        return math.expm1(max(allowed.min(), -allowed.max(), 0.0))

    def cost(self, size: BoardSize, shape_doubt: float = 0.0) -> float:
        """How unlikely the picture is if the board has this size. `shape_doubt` is a bound on the edges' own error."""
        spread = math.hypot(SHAPE_SPREAD, shape_doubt / 2, *(size.tolerance_cm / size.sides_cm / 2))
        return float((self.costs + ((self.log_shapes - math.log(size.width_cm / size.height_cm)) / spread) ** 2).min())

    def camera_cm(self, sides_cm: Floats) -> Floats:
        """The point on the board's plane that is nearest to the camera, and the camera's distance from it."""
        misfits = (self.log_shapes - math.log(sides_cm[0] / sides_cm[1])) / SHAPE_SPREAD
        costs = self.costs + np.minimum(misfits**2, BELIEVABLE_COST)
        focal, axis = np.unravel_index(np.argmin(costs), costs.shape)
        to_rays = np.column_stack([np.eye(3, 2), [*-self.axes[:, axis], _FOCALS[focal, 0]]])
        right, down, origin = (to_rays @ np.linalg.inv(self.mapping.homography) / [*sides_cm, 1]).T
        normal = np.cross(right, down)
        normal /= math.sqrt(np.linalg.norm(normal))
        x, y, z = np.linalg.solve(np.column_stack([right, down, normal]), -origin)
        return np.array([x, y, abs(z)])


def find_viewpoints(mapping: Mapping) -> Viewpoints:
    axes = _AXES * (CROPPED_SPREAD / 2 if is_cropped(mapping.picture_size_px) else AXIS_SPREAD)
    right, down = (
        np.stack(np.broadcast_arrays(x - axes[0] * w, y - axes[1] * w, _FOCALS * w))
        for x, y, w in np.linalg.inv(mapping.homography).T[:2]
    )
    width, height = np.sqrt((right**2).sum(axis=0)), np.sqrt((down**2).sum(axis=0))
    costs = (
        ((right * down).sum(axis=0) / (width * height * SQUARE_SPREAD)) ** 2
        + (np.log(_FOCALS / USUAL_FOCAL) / FOCAL_SPREAD) ** 2
        + (_AXES**2).sum(axis=0)
    )
    return Viewpoints(mapping, axes, np.log(width / height), costs - costs.min())
