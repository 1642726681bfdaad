"""A calibrated view of a board: pixels to centimetres and back, and how far to trust them."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration import area
from calibration.arrays import Floats, Picture, Points, as_points
from calibration.constraints import RULER_CM
from calibration.errors import CalibrationError
from calibration.landmarks import Landmarks
from calibration.mapping import Mapping
from calibration.margin import GRID
from calibration.size import SHORTEST_SIDE_CM, BoardSize, PrintedSize

_GRID_STEP_PX = 8  # the mapping is so smooth that straightening may interpolate it between points this far apart

FEWEST_MATCHES = 10  # with fewer, finding the board afresh is more exact
SPREAD_SHARE = 0.4  # of the board, each way, that matched points must span for the rest of it to be foretold

Method = Literal["edges", "corners", "markers", "things"]
Bounds = Literal["frame", "chosen", "view"]  # what ends the play area; with "view", only the picture does


@dataclass(frozen=True)
class Span:
    """The length between two points."""

    cm: float
    margin_cm: float

    def agrees_with(self, ruler_cm: float) -> bool:
        return abs(self.cm - ruler_cm) <= math.hypot(self.margin_cm, RULER_CM)


@dataclass(frozen=True)
class IfOuter:
    """The other reading of a typed size, when the picture cannot tell whether it includes the frame."""

    scale: float  # what every length would be multiplied by
    error: float  # the share that doubt about the frame's width would add to every margin

    def span(self, cm: float, margin_cm: float) -> Span:
        return Span(cm * self.scale, margin_cm + cm * self.error)


@dataclass(frozen=True, eq=False)
class FrameSeen:
    """What a later picture is checked against, to tell whether it shows the same board in the same place."""

    corners: Points  # on the play area's unit square, so that they move with it
    width_cm: float | None = None
    tone: Floats | None = None  # the logarithm of its colour over the surface's


@dataclass(frozen=True, eq=False)
class Calibration:
    """Centimetres run right and down from the play area's top left, as someone facing the board sees it."""

    size: BoardSize
    mapping: Mapping
    scale_errors: Floats  # (rows, columns), evenly from corner to corner of the board as the picture shows it
    mirrored: bool = False
    method: Method = "edges"
    warnings: tuple[str, ...] = ()
    covered_px: tuple[Points, ...] = ()  # polygons that are not board, such as printed markers
    printed: PrintedSize | None = None  # the markers' own size, when lengths rest on it
    bounds: Bounds = "frame"
    source: str = ""  # what the scale was taken from, as the end of a sentence
    if_outer: IfOuter | None = None
    frame: FrameSeen | None = None
    landmarks: Landmarks | None = None

    @property
    def scale_sentence(self) -> str:
        """The size and unit in use, for people to check."""
        inches = " x ".join(f"{round(side_cm / 2.54, 1):g}" for side_cm in self.size.sides_cm)
        what = "The board" if self.bounds == "frame" else "The play area"
        sentence = f"{what} is taken to be {self.size} ({inches} in){', ' + self.source if self.source else ''}."
        if self.if_outer is None:
            return sentence
        return f"{sentence} If that size includes the frame, lengths are {1 - self.if_outer.scale:.0%} shorter."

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
        cells, units = np.array(self.scale_errors.shape[::-1]) - 1, self._units(points_cm)
        at = np.clip(units, 0, 1) * cells
        across, down = (np.maximum(1 - np.abs(at[:, axis, None] - np.arange(cells[axis] + 1)), 0) for axis in (0, 1))
        # Past the play area, errors grow as a lens's do: with the square of the distance from the middle.
        beyond = np.maximum(np.abs(2 * units - 1).max(axis=1), 1) ** 2
        return np.asarray(((down @ self.scale_errors) * across).sum(axis=1) * beyond)

    def margin_cm(self, length_cm: float) -> float:
        """What the calibration adds to the margin of such a length, at a middling spot."""
        return length_cm * float(np.median(self.scale_errors))

    def length(self, from_px: ArrayLike, to_px: ArrayLike, pointer_px: float = 1.0) -> Span:
        """Between two pixels, each of which was picked to within `pointer_px`."""
        ends_px = np.vstack([as_points(from_px), as_points(to_px)])
        if len(ends_px) != 2 or not (np.abs((ends_px + 0.5) / self.picture_size_px - 0.5) <= 0.501).all():
            raise CalibrationError(
                "Both points must be in the picture, which is {} x {} pixels.".format(*self.picture_size_px)
            )
        if (self.mapping.undistort(ends_px) @ self.mapping.homography[2, :2] <= -1).any():
            raise CalibrationError("Both points must be on the board's surface.")
        ends_cm = self.to_cm(ends_px)
        cm, share = math.dist(*ends_cm), self.scale_error(np.linspace(ends_cm[0], ends_cm[1], 9)[1::2]).mean()
        return Span(cm, math.hypot(cm * share, *(pointer_px * self.cm_per_px(ends_cm))))

    def within(self, area_px: ArrayLike) -> Calibration:
        """The same scale, with the rectangle round these two or four corners as its play area."""
        mapping, sides_cm = area.chosen(area.in_cm(self.mapping, self.size.sides_cm), area_px)
        if sides_cm.min() < SHORTEST_SIDE_CM:
            raise CalibrationError(f"The play area must be at least {SHORTEST_SIDE_CM} cm each way. Choose more.")

        def moved(units: Points) -> Points:
            return mapping.to_unit(self.mapping.to_px(units))

        return replace(
            self,
            size=BoardSize.of(sides_cm, self.size.tolerance_cm),
            mapping=mapping,
            scale_errors=self.scale_error(self.to_cm(mapping.to_px(GRID))).reshape(self.scale_errors.shape),
            bounds="chosen",
            frame=self.frame and replace(self.frame, corners=moved(self.frame.corners)),
            landmarks=self.landmarks and replace(self.landmarks, places=moved(self.landmarks.places)),
        )

    def carried(self, before_px: Points, after_px: Points) -> Calibration | None:
        """The same centimetres after the view has moved, from matched points. None if they are too few or clumped."""
        units = self.mapping.to_unit(before_px)
        if len(units) < FEWEST_MATCHES or (spread := np.ptp(units, axis=0).min()) < SPREAD_SHARE:
            return None
        # The lens has not changed, so once it is undone the movement is exactly a homography.
        homography, _ = cv2.findHomography(self.mapping.undistort(after_px), units, cv2.LMEDS)
        if homography is None:
            return None
        mapping = self.mapping.with_homography(np.asarray(homography, np.float64))
        misfit = np.median(np.linalg.norm(mapping.to_unit(after_px) - units, axis=1))
        return replace(
            self,
            mapping=mapping,
            scale_errors=np.hypot(self.scale_errors, 2 * misfit / spread),
            covered_px=tuple(mapping.to_px(self.mapping.to_unit(polygon)) for polygon in self.covered_px),
        )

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
