"""Turns ink into marks: connected ink of one pen, outlined in centimetres to a fraction of a pixel."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import contourpy
import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.model import Calibration
from vision.arrays import Floats, Layer
from vision.ink import Ink
from vision.segmentation.pieces import piece_side_px

OUTLINE_TOLERANCE_PX = 0.15
STAIR_PX = 0.9  # a mask's slanting edge is a staircase, whose steps only cost time
POINT_SPACING_CM = 0.25


@dataclass(frozen=True, eq=False)
class Mark:
    pen: str
    shape: BaseGeometry

    def __post_init__(self) -> None:
        if isinstance(self.shape, shapely.GeometryCollection):  # a cut has left slivers with no area
            parts = shapely.get_parts(shapely.get_parts(self.shape))
            object.__setattr__(self, "shape", shapely.MultiPolygon([part for part in parts if part.area > 0]))

    @cached_property
    def points(self) -> Floats:
        """Spread along the outline, with no long gap."""
        return shapely.get_coordinates(shapely.segmentize(self.shape.boundary, POINT_SPACING_CM))

    @cached_property
    def hull(self) -> Floats:
        return shapely.get_coordinates(self.shape.convex_hull)

    @cached_property
    def span_cm(self) -> float:
        return 2 * float(shapely.minimum_bounding_radius(self.shape))

    @cached_property
    def stroke_cm(self) -> float:
        return 2 * self.shape.area / self.shape.length

    @cached_property
    def is_stick(self) -> bool:
        """One straight stroke, or nearly."""
        return bool(
            self.shape.convex_hull.area < 2 * self.stroke_cm * self.span_cm and self.span_cm > 3 * self.stroke_cm
        )


def joined(marks: Iterable[Mark]) -> BaseGeometry:
    """Marks seldom touch, so they can mostly be gathered without the cost of a union."""
    parts = list(shapely.get_parts([mark.shape for mark in marks]))
    gathered = shapely.MultiPolygon(parts)
    return gathered if gathered.is_valid else shapely.union_all(shapely.make_valid(parts))


def span_cm(marks: Iterable[Mark]) -> float:
    return 2 * float(shapely.minimum_bounding_radius(joined(marks)))


def share_inside(marks: Sequence[Mark], area: BaseGeometry) -> float:
    return float(shapely.contains_xy(area, *np.concatenate([mark.points for mark in marks]).T).mean())


def gaps_cm(marks: Sequence[Mark], farthest_cm: float) -> Floats:
    """The distance between each two marks, or infinity where it is more than `farthest_cm`."""
    shapes = np.array([mark.shape for mark in marks], object)
    boxes = shapely.box(*(shapely.bounds(shapes) + farthest_cm * np.array([-1, -1, 1, 1])).T)
    a, b = shapely.STRtree(shapes).query(boxes)
    a, b = a[a < b], b[a < b]
    shapely.prepare(shapes)
    gaps = np.full((len(marks), len(marks)), np.inf)
    gaps[a, b] = gaps[b, a] = shapely.distance(shapes[a], shapes[b])
    np.fill_diagonal(gaps, 0)
    return np.where(gaps <= farthest_cm, gaps, np.inf)


def trace_marks(ink: Ink, pen_map: Layer, board: Calibration) -> list[Mark]:
    """The marks of `pen_map`, which is one of `ink`'s maps."""
    pens, shapes = [], []
    reach_px = piece_side_px(ink.stroke_px)  # a crossing goes to one pen, and takes a piece out of the other's stroke
    inked = (pen_map > 0).view(np.uint8)
    for outline in cv2.findContours(inked, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if cv2.contourArea(outline, oriented=True) > 0:
            continue  # the edge of a hole
        x, y, width, height = cv2.boundingRect(outline)
        left, top = max(0, x - 1), max(0, y - 1)
        window = np.s_[top : y + height + 1, left : x + width + 1]
        _, labels = cv2.connectedComponents(inked[window])
        blob = labels == labels[outline[0, 0, 1] - top, outline[0, 0, 0] - left]
        excess = ink.depth[window] - (ink.edge[window] + np.float32(0.5))
        numbers = np.flatnonzero(np.bincount(pen_map[window][blob]))
        for number in numbers:
            own = blob & (pen_map[window] == number)
            for part in [own] if len(numbers) == 1 else _through_crossings(own, blob, reach_px):
                pens.append(ink.pens[number - 1])
                shapes.append(_outline(part, excess, left, top))
    traced = np.array(shapes, object)
    in_px = shapely.simplify(traced, OUTLINE_TOLERANCE_PX, preserve_topology=False)
    in_px = np.where(shapely.is_empty(in_px), traced, in_px)  # a speck may be smaller than the tolerance
    in_cm = shapely.transform(in_px, lambda points: board.to_cm(ink.view.to_photo(points))) if shapes else traced
    return [Mark(pen, shape) for pen, shape in zip(pens, in_cm, strict=True)]


def trace_areas(mask: Layer, ink: Ink, board: Calibration, beyond_px: float = 0.5) -> list[BaseGeometry]:
    """Each patch of `mask` in centimetres, with its holes, reaching this far past the middles of its outer pixels."""
    contours, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return []
    rings = [cv2.approxPolyDP(it, STAIR_PX, True)[:, 0] for it in contours]
    parents = family[0, :, 3]
    patches = [
        shapely.Polygon(rings[at], [rings[hole] for hole in np.flatnonzero(parents == at) if len(rings[hole]) > 2])
        if len(rings[at]) > 2
        else shapely.MultiPoint(rings[at]).convex_hull
        for at in np.flatnonzero(parents < 0)
    ]
    grown = shapely.buffer(shapely.make_valid(patches), beyond_px, quad_segs=1)
    return list(shapely.make_valid(shapely.transform(grown, lambda px: board.to_cm(ink.view.to_photo(px)))))


def _through_crossings(own: Layer, blob: Layer, reach_px: int) -> list[Layer]:
    grown = cv2.dilate(own.astype(np.uint8), np.ones((2 * reach_px + 1,) * 2, np.uint8)) & blob
    _, labels = cv2.connectedComponents(grown)
    return [own & (labels == label) for label in np.unique(labels[own])]


def _outline(own: Layer, excess: Layer, left: int, top: int) -> BaseGeometry:
    """Where the depth crosses the stroke's edge level, between the pixels of `own` and those round them."""
    height, width = own.shape
    field = np.full((height + 2, width + 2), -1e3)
    field[1:-1, 1:-1] = np.copysign(excess, own.view(np.int8) - 1)
    tracer = contourpy.contour_generator(z=field, fill_type="OuterOffset")
    polygons = []
    for points, starts in zip(*tracer.filled(0, np.inf), strict=True):
        outer, *holes = np.split(np.add(points, (left - 1, top - 1)), np.asarray(starts)[1:-1])
        polygons.append(shapely.Polygon(outer, holes))
    return polygons[0] if len(polygons) == 1 else shapely.MultiPolygon(polygons)
