"""Turns the doubts about a drawing into the least and the most ink that it can have."""

import math
from itertools import compress

import shapely
from shapely.geometry.base import BaseGeometry

from calibration.model import Calibration
from vision.drawings.doubts import SMALL_PART_CM
from vision.drawings.drawing import Drawing
from vision.ink import Ink
from vision.marks import Mark, joined, trace_areas

CRUMB_CM2 = 0.8
SMALLEST_MAGNET_CM = 1.8
FAINT_REACH_CM = 0.8  # faint ink this near may be a stroke that ran dry
HIDDEN_REACH_CM = 0.7  # ink this near to glare or a thing may go on under it,
HIDDEN_RUN_CM = 8.0  # for as far as a drawing is large
FRINGE_CM = 3.0  # round a wide glare, strokes fade before the camera is blinded


def doubt_slight_ink(drawings: list[Drawing], ink: Ink, board: Calibration) -> None:
    """For a lone photo, in which nothing says which specks and smudges were there before a drawing was."""
    traces = shapely.STRtree(trace_areas(ink.traces, ink, board))
    frays = shapely.STRtree(trace_areas(ink.frays, ink, board, 1))
    for drawing in drawings:
        shape = joined(drawing.marks)
        drawing.unsure_areas += list(frays.geometries[frays.query(shape, "intersects")])
        drawing.maybe_too.update(Mark(drawing.pen, trace) for trace in _leading_on(shape, traces))


def at_least(drawing: Drawing) -> BaseGeometry | None:
    # A solid disc beside a drawing of its colour is a cannonball, or else a magnet.
    doubtful = drawing.maybe_not | {mark for mark in drawing.marks if len(drawing.marks) > 1 and _is_disc(mark)}
    if not doubtful and not drawing.unsure_areas:
        return None
    sure = [mark for mark in drawing.marks if mark not in doubtful]
    unsure = shapely.union_all(shapely.make_valid(drawing.unsure_areas))
    shape = joined(sure or [max(drawing.marks, key=lambda mark: mark.shape.difference(unsure).area)])
    return _without(shape, unsure) if drawing.unsure_areas else shape


def at_most(
    drawing: Drawing, shape: BaseGeometry, faint: list[Mark], hidden: list[BaseGeometry]
) -> BaseGeometry | None:
    extra = sorted((mark.shape for mark in drawing.maybe_too), key=lambda it: it.bounds)
    extra += _leading_on(shape, shapely.STRtree([mark.shape for mark in faint]))  # a faint mark's colour says little
    # A solid dot near a drawing is a bullet of its own, even where it was judged more like a magnet.
    dots = [mark.shape for mark in faint if mark.pen == drawing.pen and _is_disc(mark, FAINT_REACH_CM)]
    extra += compress(dots, shapely.dwithin(dots, shape, SMALL_PART_CM))
    hidden = list(compress(hidden, shapely.dwithin(hidden, shape, SMALL_PART_CM)))
    extra += [area for area in hidden if shapely.minimum_bounding_radius(area) < SMALL_PART_CM / 2]
    for area in compress(hidden, shapely.dwithin(hidden, shape, HIDDEN_REACH_CM)):
        fringe_cm = min(FRINGE_CM, math.sqrt(area.area / math.pi) / 2)
        extra.append(area.buffer(fringe_cm, quad_segs=2).intersection(shape.convex_hull.buffer(HIDDEN_RUN_CM)))
    return shapely.GeometryCollection([shape, *extra]) if extra else None


def _leading_on(shape: BaseGeometry, scraps: shapely.STRtree) -> list[BaseGeometry]:
    """The scraps that can be reached from `shape` in short hops."""
    found = reached = set(scraps.query(shape, "dwithin", FAINT_REACH_CM))
    while reached := set(scraps.query(scraps.geometries[list(reached)], "dwithin", FAINT_REACH_CM)[1]) - found:
        found = found | reached
    return list(scraps.geometries[sorted(found)])


def _without(shape: BaseGeometry, unsure: BaseGeometry) -> BaseGeometry:
    """A crumb that the areas just miss is no surer than they are. If all goes, a drawing is still somewhere here."""
    kept = [
        part
        for whole in shapely.get_parts(shape)
        for part in shapely.get_parts(whole.difference(unsure))
        if part.area > min(CRUMB_CM2, whole.area / 2)
    ]
    return shapely.MultiPolygon(kept) if kept else shape.representative_point().buffer(0.05, quad_segs=1)


def _is_disc(mark: Mark, smallest_cm: float = SMALLEST_MAGNET_CM) -> bool:
    """Round enough for a magnet with its shadow."""
    least_cm2 = max(0.5 * mark.span_cm**2, 0.85 * mark.shape.convex_hull.area)
    return mark.span_cm > smallest_cm and mark.shape.area > least_cm2
