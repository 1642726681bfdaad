"""Gives each drawing the errors that its measurements carry, from their causes."""

from dataclasses import replace
from itertools import compress, permutations

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.model import Calibration
from engine.reach import Length, Outline
from vision.drawings.extents import HIDDEN_REACH_CM, at_least, at_most
from vision.drawings.sorting import Drawing
from vision.ink import Ink
from vision.marks import Mark, joined, trace_areas
from vision.segmentation.pieces import piece_side_px

# Bounds on where an ink edge is seen, fitted on rendered boards with known truth.
EDGE_PX = 0.55  # from the pixel grid and noise
EDGE_BLUR_SHARE = 0.26  # blur widens a thin stroke and shortens its tip
STROKE_CM = 0.3  # blur wider than a stroke moves every edge outward, so that two edges' errors no longer cancel
SPREAD_PER_CM = 1.2
EDGE_CM = 0.03  # a marker's own edge is this ragged
QUIET_SHARE = 0.3  # noise beyond this share of a stroke's depth frays its edge and eats its tips
NOISE_WIDENING = 4
GLARE_WIDENING = 0.8  # a reflection that doubles the brightness widens the edge's error by this share
LINE_ENDS = 1.4  # a range line has two ends, which err independently

TOUCHING_CM = 0.15
CROSSING_PIECES = 1.5


def hidden_areas(ink: Ink, board: Calibration) -> list[BaseGeometry]:
    covered = [shapely.Polygon(board.to_cm(polygon)).buffer(0.05, quad_segs=1) for polygon in board.covered_px]
    return trace_areas(ink.hidden, ink, board) + covered


def seen_area(ink: Ink, board: Calibration) -> BaseGeometry:
    return shapely.union_all(trace_areas(ink.view.board & ~ink.hidden, ink, board))


def outline_drawings(
    drawings: list[Drawing], faint: list[Mark], ink: Ink, board: Calibration, hidden: list[BaseGeometry]
) -> list[Outline]:
    shapes = [joined(drawing.marks) for drawing in drawings]
    middles_cm = shapely.get_coordinates(shapely.centroid(shapely.envelope(shapes)))
    cm_per_px = board.cm_per_px(middles_cm) * ink.view.photo_px_per_px.max()
    thumbnail_px = ink.view.from_photo(board.to_px(middles_cm)) * ink.glare.shape[1] / ink.depth.shape[1]
    column, row = np.clip(thumbnail_px, 0, np.array(ink.glare.shape[::-1]) - 1).astype(int).T
    edge_px = (EDGE_PX + EDGE_BLUR_SHARE * ink.blur_px) * (1 + GLARE_WIDENING * (ink.glare[row, column] - 1))
    edge_px *= 1 + NOISE_WIDENING * max(0, ink.noise_share - QUIET_SHARE)
    edge_px *= 1 + SPREAD_PER_CM * np.maximum(0, ink.blur_px * cm_per_px - STROKE_CM)
    edge_errors_cm = np.hypot(EDGE_CM, edge_px * cm_per_px)
    for area in hidden:  # what lies on both sides of it may be one drawing
        beside = list(compress(drawings, shapely.dwithin(area, shapes, HIDDEN_REACH_CM)))
        for one, other in permutations(beside, 2):
            if one.pen == other.pen and not (one.is_territory or other.is_territory or (one.label and other.label)):
                one.maybe_too.update(other.marks)
    outlines = [
        Outline(shape, float(edge_cm), float(scale), at_least(drawing), at_most(drawing, shape, faint, hidden))
        for drawing, shape, edge_cm, scale in zip(
            drawings, shapes, edge_errors_cm, board.scale_error(middles_cm), strict=True
        )
    ]
    piece_cm = float(piece_side_px(ink.stroke_px) * cm_per_px.max())
    return _doubting_crossings(outlines, drawings, CROSSING_PIECES * piece_cm)


def _doubting_crossings(outlines: list[Outline], drawings: list[Drawing], reach_cm: float) -> list[Outline]:
    """Where two pens meet, one of them is given the whole crossing, with a stub of the other's stroke."""
    marks = [(place, mark) for place, drawing in enumerate(drawings) for mark in drawing.marks]
    shapes = [mark.shape for _, mark in marks]
    for a, b in shapely.STRtree(shapes).query(shapes, "dwithin", TOUCHING_CM).T:
        (place, own), (_, other) = marks[a], marks[b]
        if own.pen != other.pen:
            zone = shapely.shortest_line(own.shape, other.shape).centroid.buffer(reach_cm, quad_segs=3)
            outline = outlines[place]
            sure = outline.surely.difference(zone)
            most = shapely.GeometryCollection([*shapely.get_parts(outline.possibly), other.shape.intersection(zone)])
            outlines[place] = replace(outline, at_least=outline.at_least if sure.is_empty else sure, at_most=most)
    return outlines


def range_length(drawing: Drawing, outline: Outline) -> Length | None:
    return None if drawing.range_cm is None else Length(drawing.range_cm, LINE_ENDS * outline.edge_error_cm)


def unread_if_obscured(drawing: Drawing, faint: list[Mark], hidden: list[BaseGeometry]) -> None:
    """A line or a number may go on where the pen ran dry or something hides it."""
    label = drawing.label
    if label is None:
        return
    unseen = shapely.GeometryCollection([*hidden, *(mark.shape for mark in faint if mark.pen == drawing.pen)])
    if label.line:
        ends = shapely.MultiPoint([(end.real, end.imag) for end in (label.line.start, label.line.end)])
        if shapely.dwithin(ends, unseen, HIDDEN_REACH_CM):
            drawing.range_cm = None
    if label.number and shapely.dwithin(joined(label.number), unseen, HIDDEN_REACH_CM):
        drawing.power = None
