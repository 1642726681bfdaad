"""From camera pixels to the board's plane: undo the lens, then the perspective.

The board is the unit square here, so that its edges can be fitted before its size is known. Pixels are first
centred and divided by half the picture's diagonal, which makes the terms the same at any resolution.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.arrays import Floats, Points, lengths

UNIT_SQUARE = np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])
# For top, right, bottom and left: the board coordinate that is constant along it, and its value there.
ACROSS = np.array([1, 0, 1, 0])
LEVEL = np.array([0.0, 1.0, 1.0, 0.0])
TERMS = 12
LENS_TERMS = slice(8, 12)
# One standard deviation, over the cameras that people own, of the two radial terms and the lens's centre. The edges
# overrule these wherever they say anything.
LENS_SPREAD = np.array([0.2, 0.03, 0.02, 0.02])
TERM_SPREAD = np.concatenate([np.full(8, np.inf), LENS_SPREAD])
CROPPED_SPREAD = 0.25  # the same for the lens's centre, in a picture that was cut out of a larger one
# Longer side over shorter, of the pictures that cameras, phones and their screens give.
CAMERA_SHAPES = np.array([1, 11 / 9, 5 / 4, 4 / 3, 3 / 2, 16 / 10, 30 / 17, 16 / 9, 2, 19.5 / 9, 20 / 9])
_RADII = np.linspace(0, 1.6, 801)  # the picture's corner is at 1


@dataclass(frozen=True, eq=False)
class Mapping:
    picture_size_px: tuple[int, int]  # width, height
    terms: Floats  # a homography's first eight entries; k1 and k2 of the division model; the lens's centre

    @classmethod
    def through(
        cls,
        picture_size_px: tuple[int, int],
        points_px: Points,
        units: Points = UNIT_SQUARE,
        lens: Floats | None = None,
    ) -> Mapping:
        """The mapping with this lens, or a perfect one, that takes four pixels to four places on the board."""
        terms = np.zeros(TERMS)
        terms[LENS_TERMS] = 0 if lens is None else lens
        ideal = cls(picture_size_px, terms).undistort(points_px)
        homography = cv2.getPerspectiveTransform(ideal.astype(np.float32), units.astype(np.float32))
        return cls(picture_size_px, terms).with_homography(np.asarray(homography, np.float64))

    @property
    def homography(self) -> Floats:
        return np.append(self.terms[:8], 1.0).reshape(3, 3)

    @property
    def lens(self) -> Floats:
        return self.terms[LENS_TERMS]

    @property
    def half_diagonal_px(self) -> float:
        return math.hypot(*self.picture_size_px) / 2

    def with_terms(self, terms: Floats) -> Mapping:
        return Mapping(self.picture_size_px, terms)

    def with_homography(self, homography: Floats) -> Mapping:
        return self.with_terms(np.concatenate([homography.ravel()[:8] / homography[2, 2], self.lens]))

    def resized(self, picture_size_px: tuple[int, int]) -> Mapping:
        """The same view in a larger or smaller copy of the picture."""
        return Mapping(picture_size_px, self.terms)

    def undistort(self, points_px: Points) -> Points:
        """Where a perfect lens would have put these pixels, in half diagonals from the lens's centre."""
        k1, k2 = self.lens[:2]
        seen = (points_px - self._centre_px()) / self.half_diagonal_px
        r2 = seen[..., :1] ** 2 + seen[..., 1:] ** 2
        return np.asarray(seen / (1 + r2 * (k1 + k2 * r2)))

    def distort(self, ideal: Points) -> Points:
        factor = np.interp(lengths(ideal), *self._shrink_by_radius)
        return np.asarray(ideal * factor[..., None] * self.half_diagonal_px + self._centre_px())

    @cached_property
    def _shrink_by_radius(self) -> tuple[Floats, Floats]:
        k1, k2 = self.lens[:2]
        shrink = 1 + _RADII**2 * (k1 + k2 * _RADII**2)
        ideal_radii = _RADII / np.maximum(shrink, 1e-3)
        # Far outside the picture the model folds back on itself. Only the part before the fold is a lens.
        rising = np.logical_and.accumulate(np.diff(ideal_radii, prepend=-1.0) > 0)
        return ideal_radii[rising], shrink[rising]

    def to_unit(self, points_px: Points) -> Points:
        return project(self.homography, self.undistort(points_px))

    def to_px(self, units: Points) -> Points:
        return self.distort(project(np.linalg.inv(self.homography).astype(np.float64), units))

    def slopes(self, points_px: Points) -> Floats:
        """(N, 2, TERMS): how the two board coordinates of each pixel change with each term."""
        k1, k2 = self.lens[:2]
        seen = (points_px - self._centre_px()) / self.half_diagonal_px
        r2 = (seen**2).sum(axis=1, keepdims=True)
        shrink = 1 + r2 * (k1 + k2 * r2)
        ideal, homography = seen / shrink, self.homography
        depth = ideal @ homography[2, :2, None] + 1
        units = project(homography, ideal)
        by_ideal = (homography[:2, :2] - units[:, :, None] * homography[2, :2]) / depth[:, None]
        by_stretch = (by_ideal * ideal[:, None]).sum(axis=2)
        slopes = np.zeros((len(seen), 2, TERMS))
        slopes[:, 0, 0:3] = slopes[:, 1, 3:6] = np.column_stack([ideal, np.ones(len(ideal))]) / depth
        slopes[:, :, 6:8] = -units[:, :, None] * (ideal / depth)[:, None]
        slopes[:, :, 8] = -by_stretch * r2 / shrink
        slopes[:, :, 9] = slopes[:, :, 8] * r2
        slopes[:, :, 10:] = by_stretch[:, :, None] * (ideal * (2 * k1 + 4 * k2 * r2))[:, None]
        slopes[:, :, 10:] -= by_ideal / shrink[:, None]
        return slopes

    def units_per_px(self, points_px: Points) -> Floats:
        """(N, 2, 2): how each board coordinate (rows) changes with each picture coordinate (columns)."""
        # Moving a pixel is the same as moving the lens's centre the other way.
        return -self.slopes(points_px)[:, :, 10:] / self.half_diagonal_px

    @cached_property
    def corners_px(self) -> Points:
        return self.to_px(UNIT_SQUARE)

    @property
    def diagonal_px(self) -> float:
        """The board's, as it appears."""
        corners_px = self.corners_px
        return float(lengths(corners_px[:2] - corners_px[2:]).mean())

    def outline_px(self, points_a_side: int = 32) -> Points:
        along = np.linspace(0, 1, points_a_side, endpoint=False)
        return self.to_px(np.concatenate([on_side(side, along) for side in range(4)]))

    def _centre_px(self) -> Floats:
        return np.asarray(np.subtract(self.picture_size_px, 1) / 2 + self.lens[2:] * self.half_diagonal_px)


def is_cropped(picture_size_px: tuple[int, int]) -> bool:
    """Whether its shape alone gives that away."""
    return bool(np.abs(max(picture_size_px) / min(picture_size_px) / CAMERA_SHAPES - 1).min() > 0.005)


def on_side(side: int, along: Floats) -> Points:
    """Places on the unit square's top, right, bottom or left (0 to 3), going clockwise from 0 to 1."""
    start, end = UNIT_SQUARE[side], UNIT_SQUARE[(side + 1) % 4]
    return np.asarray(start + along[:, None] * (end - start))


def project(homography: NDArray[np.floating], points: NDArray[np.floating]) -> Points:
    moved = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(moved[..., :2] / moved[..., 2:])
