"""A calibrated view of a board: pixels to centimetres and back, and how far to trust them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Floats, Picture, Points, as_points
from calibration.mapping import Mapping
from calibration.size import BoardSize, PrintedSize

_GRID_STEP_PX = 8  # the mapping is so smooth that straightening may interpolate it between points this far apart


@dataclass(frozen=True, eq=False)
class Calibration:
    """Centimetres run right and down from the writing surface's top left, as someone facing the board sees it."""

    size: BoardSize
    mapping: Mapping
    scale_errors: Floats  # (rows, columns), evenly from corner to corner of the board as the picture shows it
    mirrored: bool = False
    method: Literal["edges", "corners", "markers"] = "edges"
    warnings: tuple[str, ...] = ()
    covered_px: tuple[Points, ...] = ()  # polygons that are not board, such as printed markers
    printed: PrintedSize | None = None  # the markers' own size, when lengths rest on it

    @property
    def picture_size_px(self) -> tuple[int, int]:
        """Width and height."""
        return self.mapping.picture_size_px

    @property
    def corners_px(self) -> Points:
        """Clockwise from the top left of the picture, mirrored or not."""
        return self.mapping.corners_px

    @cached_property
    def outline_px(self) -> Points:
        return self.mapping.outline_px()

    def to_cm(self, points_px: ArrayLike) -> Points:
        return self._mirror(self.mapping.to_unit(as_points(points_px))) * self.size.sides_cm

    def to_px(self, points_cm: ArrayLike) -> Points:
        return self.mapping.to_px(self._units(points_cm))

    def cm_per_px(self, points_cm: ArrayLike) -> Floats:
        """How much board a pixel covers at each point, in the direction in which it covers most."""
        slopes = self.mapping.units_per_px(self.to_px(points_cm)) * self.size.sides_cm[:, None]
        return np.asarray(np.linalg.svd(slopes, compute_uv=False)[:, 0], np.float64)

    def scale_error(self, points_cm: ArrayLike) -> Floats:
        """A bound, as a share, on the error of a length measured from near each point, in the worst direction."""
        cells = np.array(self.scale_errors.shape[::-1]) - 1
        at = np.clip(self._units(points_cm), 0, 1) * cells
        across, down = (np.maximum(1 - np.abs(at[:, axis, None] - np.arange(cells[axis] + 1)), 0) for axis in (0, 1))
        return np.asarray(((down @ self.scale_errors) * across).sum(axis=1))

    def straighten(self, picture: Picture, px_per_cm: float) -> Picture:
        """The board seen squarely. The centre of pixel (column, row) is at (column + 0.5, row + 0.5) / px_per_cm."""
        width_px, height_px = (max(1, round(side_cm * px_per_cm)) for side_cm in self.size.sides_cm)
        # One node beyond each end, since resizing repeats the outermost nodes instead of continuing past them.
        xs, ys = ((np.arange(-1, n // _GRID_STEP_PX + 2) + 0.5) * _GRID_STEP_PX for n in (width_px, height_px))
        nodes_px = self.to_px(np.stack(np.meshgrid(xs, ys), axis=-1) / px_per_cm).reshape(len(ys), len(xs), 2)
        # Thin strokes would fall between the samples of a picture much finer than the result.
        shrink = int(1 / (px_per_cm * self.cm_per_px(self.size.sides_cm / 2)[0]))
        if shrink > 1:
            picture = np.asarray(cv2.resize(picture, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA))
            nodes_px = (nodes_px + 0.5) / shrink - 0.5
        source_px = cv2.resize(nodes_px.astype(np.float32), None, fx=_GRID_STEP_PX, fy=_GRID_STEP_PX)
        source_px = source_px[_GRID_STEP_PX:, _GRID_STEP_PX:][:height_px, :width_px]
        flat = cv2.remap(picture, source_px[..., 0], source_px[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return np.asarray(flat, np.uint8)

    def flipped(self) -> Calibration:
        """The same view with left and right swapped."""
        return replace(self, mirrored=not self.mirrored)

    def warning(self, sentence: str) -> Calibration:
        """The same view with one more thing to tell the user."""
        return replace(self, warnings=(*self.warnings, sentence))

    def _units(self, points_cm: ArrayLike) -> Points:
        return self._mirror(as_points(points_cm) / self.size.sides_cm)

    def _mirror(self, units: Points) -> Points:
        return np.column_stack([1 - units[:, 0], units[:, 1]]) if self.mirrored else units
