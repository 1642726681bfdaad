"""From camera pixels to the board's plane: undo the lens, then the perspective.

The board is the unit square here, so that its edges can be fitted before its size is known. Pixels are first
centred and divided by half the picture's diagonal, which makes the terms the same at any resolution.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Floats, Points, lengths

UNIT_SQUARE = np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])
TERMS = 12
LENS_TERMS = slice(8, 12)
# One standard deviation, over the cameras that people own, of the two radial terms and the lens's centre. The edges
# overrule these wherever they say anything.
LENS_SPREAD = np.array([0.2, 0.05, 0.03, 0.03])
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

    def undistort(self, points_px: Points) -> Points:
        """Where a perfect lens would have put these pixels, in half diagonals from the lens's centre."""
        k1, k2 = self.lens[:2]
        seen = (points_px - self._centre_px()) / self.half_diagonal_px
        r2 = seen[..., :1] ** 2 + seen[..., 1:] ** 2
        return np.asarray(seen / (1 + r2 * (k1 + k2 * r2)))

    def distort(self, ideal: Points) -> Points:
        k1, k2 = self.lens[:2]
        shrink = 1 + _RADII**2 * (k1 + k2 * _RADII**2)
        ideal_radii = _RADII / np.maximum(shrink, 1e-3)
        # Far outside the picture the model folds back on itself. Only the part before the fold is a lens.
        rising = np.logical_and.accumulate(np.diff(ideal_radii, prepend=-1.0) > 0)
        factor = np.interp(lengths(ideal), ideal_radii[rising], shrink[rising])
        return np.asarray(ideal * factor[..., None] * self.half_diagonal_px + self._centre_px())

    def to_unit(self, points_px: Points) -> Points:
        return project(self.homography, self.undistort(points_px))

    def to_px(self, units: Points) -> Points:
        return self.distort(project(np.linalg.inv(self.homography).astype(np.float64), units))

    def units_per_px(self, points_px: Points) -> Floats:
        """(N, 2, 2): how each board coordinate (rows) changes with each picture coordinate (columns)."""
        steps = [self.to_unit(points_px + step) - self.to_unit(points_px - step) for step in np.eye(2) / 2]
        return np.stack(steps, axis=-1)

    def outline_px(self, points_a_side: int = 32) -> Points:
        along = np.linspace(0, 1, points_a_side, endpoint=False)
        return self.to_px(np.concatenate([on_side(side, along) for side in range(4)]))

    def _centre_px(self) -> Floats:
        return (np.array(self.picture_size_px) - 1) / 2 + self.lens[2:] * self.half_diagonal_px


def on_side(side: int, along: Floats) -> Points:
    """Places on the unit square's top, right, bottom or left (0 to 3), going clockwise from 0 to 1."""
    start, end = UNIT_SQUARE[side], UNIT_SQUARE[(side + 1) % 4]
    return np.asarray(start + along[:, None] * (end - start))


def project(homography: Floats, points: Points) -> Points:
    moved = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(moved[..., :2] / moved[..., 2:])
