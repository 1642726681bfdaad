"""Notes, on drawings that are already sorted, the ink that might have been sorted another way."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from vision.drawings.drawing import Drawing
from vision.drawings.frames import as_points, upright_boxes
from vision.drawings.labels import DOUBT_ODDS
from vision.drawings.powers import LARGEST_DIGIT_CM
from vision.drawings.proposals import SAME_WAY, SEATS, WIDEST_NUMBER_CM, Label
from vision.drawings.range_lines import SHORTEST_CM, Line, principal_axis
from vision.drawings.rings import broken_ring
from vision.marks import POINT_SPACING_CM, Mark, joined, span_cm

TURNING_POWERS = (6, 9)  # each is the other, upside down
SAME_RANGE_CM = 0.3
HIDDEN_TIP_CM = 0.4  # a drawing's tip may run on this far under a line that touches it
LINE_AND_NUMBER_OUTLINE = 3.5  # times their span; a bare line has 2
SAME_DRAWING_CM = 0.65
SMALL_PART_CM = 2.5  # how far a bubble or a spark may lie from the rest of its drawing,
OTHER_COLOUR_CM = 1.1  # and one that seems to have another pen


def carry_readings(readings: list[list[Drawing]]) -> list[Drawing]:
    """The first reading's drawings, in doubt wherever another reading gives them other ink or other values."""
    drawings, *others = readings
    for other in others:
        owner = {mark: it for it in other for mark in it.marks}
        # Where a mark is cut in one reading only, its largest piece stands for it.
        for line in (it.label.line for it in (*drawings, *other) if it.label and it.label.line):
            if line.cut_from and (host := owner.get(line.cut_from) or owner.get(line.rest[0])):
                owner |= {line.cut_from: host, line.rest[0]: host}
        for drawing in drawings:
            shares: dict[int, float] = defaultdict(float)
            for mark in (mark for mark in drawing.marks if mark in owner):
                shares[id(owner[mark])] += mark.shape.area
            _carry(drawing, max((it for it in other if id(it) in shares), key=lambda it: shares[id(it)], default=None))
    return drawings


def _carry(drawing: Drawing, twin: Drawing | None) -> None:
    if twin is None or twin.power != drawing.power:
        drawing.power = None
    if twin is None or abs((twin.range_cm or 0) - (drawing.range_cm or 0)) > SAME_RANGE_CM:
        drawing.range_cm = None
    gained = [mark for mark in twin.marks if mark not in drawing.marks] if twin else []
    drawing.maybe_too = drawing.maybe_too.union(gained)
    for mark in (mark for mark in drawing.marks if not twin or mark not in twin.marks):
        line = twin.label.line if twin and twin.label else None
        if twin and line and line.cut_from is mark:
            lost = [piece.shape for piece in (line.marks[0], *line.rest) if piece not in twin.marks]
            drawing.unsure_areas = [*drawing.unsure_areas, *shapely.buffer(lost, 0.01, quad_segs=1)]
        elif not any(it.shape.contains(mark.shape.point_on_surface()) for it in gained):
            drawing.maybe_not = drawing.maybe_not | {mark}


def doubt_label_places(drawings: list[Drawing], labels_expected: bool) -> None:
    """A label that was not found whole may have run into its drawing, so ink in a label's place is unsure."""
    labelled = [(it.pen, it.label) for it in drawings if it.label]
    for drawing in (it for it in drawings if not it.is_territory):
        ways = [label.way for pen, label in labelled if pen == drawing.pen and label is not drawing.label]
        if drawing.label:
            _doubt_beside_label(drawing, drawing.label)
            if drawing.power in TURNING_POWERS and (sum(ways) / drawing.label.way).real < -SAME_WAY:
                drawing.power = None  # it may be written upright, beneath its drawing
        if labels_expected and not (drawing.label and (drawing.label.line or drawing.label.odds > DOUBT_ODDS)):
            _doubt_missing_label(drawing, ways if len(ways) > 1 else [label.way for _, label in labelled])


def _doubt_beside_label(drawing: Drawing, label: Label) -> None:
    tops, bottoms = upright_boxes(drawing.marks, label.middle, label.way).T[1::2]
    drawing.maybe_not.update(mark for mark, y in zip(drawing.marks, bottoms, strict=True) if y < HIDDEN_TIP_CM)
    if drawing.power is None and tops.min() < 0:
        drawing.unsure_areas.append(_above(label.middle + 1j * label.way * LARGEST_DIGIT_CM / 3, label.way))
    if not (line := label.line):
        return
    for way, marks in _lines_beside(drawing.marks):
        if (way / label.way).real > SAME_WAY and span_cm(marks) > line.length_cm / 2:
            drawing.maybe_not.update(marks)  # it may be the range line, and the label's only an underlining
    if line.cut_from or line.ornaments or line.loose:
        ink = joined(drawing.marks)
        tips = [line.marks[0].shape.intersection(ink.buffer(HIDDEN_TIP_CM, quad_segs=2))] if line.cut_from else []
        tips += [it for it in _hanging_from(line, label.way) if ink.dwithin(it, SMALL_PART_CM)]
        drawing.maybe_too.update(Mark(drawing.pen, part) for part in shapely.get_parts(tips) if part.area > 0)


def _hanging_from(line: Line, way: complex) -> list[BaseGeometry]:
    """A tick or an arrowhead stands out on both sides. What only hangs down, or is a ball, may be the drawing's."""
    spots = np.concatenate([mark.points for mark in line.marks]) @ (1, 1j)
    seen = (spots - line.middle) / way
    arch = 1 - (2 * seen.real / line.length_cm) ** 2
    down_cm = seen.imag - arch * np.median(seen.imag[arch >= np.quantile(arch, 2 / 3)])
    opposite = (np.abs(seen.real[:, None] - seen.real) < HIDDEN_TIP_CM) & (down_cm[:, None] + down_cm < HIDDEN_TIP_CM)
    hanging = shapely.MultiPoint(as_points(spots[~opposite.any(axis=1)])).buffer(POINT_SPACING_CM / 2, quad_segs=1)
    balls = joined(line.marks).buffer(-HIDDEN_TIP_CM, quad_segs=1).buffer(HIDDEN_TIP_CM, quad_segs=2)
    return list(shapely.get_parts([hanging, balls]))


def _doubt_missing_label(drawing: Drawing, ways: list[complex]) -> None:
    """It would face as its writer's others do, or any way if they differ, and lie over the drawing's main stroke."""
    usual = complex(np.mean(ways))
    # A stroke along one whole side may be a range line, whose number was never written or has run into it.
    for _, marks in _lines_beside(drawing.marks):
        drawing.maybe_not.update(marks)
    main = max(drawing.marks, key=lambda mark: mark.shape.length)
    for way in [usual / abs(usual)] if abs(usual) > SAME_WAY else SEATS:
        left, top, right, bottom = upright_boxes([main], 0, way)[0]
        foot = complex((left + right) / 2, top + min(LARGEST_DIGIT_CM, (bottom - top) / 2))
        drawing.unsure_areas.append(_above(foot * way, way))


def _lines_beside(marks: list[Mark]) -> Iterator[tuple[complex, list[Mark]]]:
    """The way of each straight stroke that has the main mark to one side, and the marks that are not on that side."""
    for stroke in marks if len(marks) > 1 else ():
        if stroke.span_cm > SHORTEST_CM and stroke.shape.length < LINE_AND_NUMBER_OUTLINE * stroke.span_cm:
            middle, along = principal_axis(stroke.points @ (1, 1j))
            main = max((it for it in marks if it is not stroke), key=lambda it: it.shape.length)
            for way in along, -along:
                beneath = dict(zip(marks, upright_boxes(marks, middle, way)[:, 1] > 0, strict=True))
                if beneath[main]:
                    yield way, [it for it in marks if not beneath[it]]


def _above(foot: complex, way: complex) -> BaseGeometry:
    return shapely.Polygon(as_points(foot + way * WIDEST_NUMBER_CM * np.array([-1, 1, 1 - 1j, -1 - 1j])))


def doubt_broken_circles(drawings: list[Drawing]) -> None:
    for drawing in (it for it in drawings if not (it.label or it.is_territory)):
        ring = broken_ring(drawing.marks)
        own = (mark for it in drawings if it.pen == drawing.pen for mark in it.marks)
        if ring and any(map(ring.holds, own)):  # with no mark in it, it is a C
            drawing.maybe_too.update(ring.unseen)


def doubt_loose_parts(drawings: list[Drawing], marks: list[Mark]) -> None:
    """Unlabelled ink beside a drawing may be part of it, even in another colour, since poor light changes colours."""
    used = {mark for it in drawings for mark in it.all_marks}
    used.update(it.label.line.cut_from for it in drawings if it.label and it.label.line and it.label.line.cut_from)
    loose = [it for it in drawings if not (it.is_territory or (it.label and it.label.odds > DOUBT_ODDS))]
    parts = [it.marks for it in loose] + [[mark] for mark in marks if mark not in used]
    shapes = shapely.STRtree([joined(part) for part in parts])
    for drawing in drawings:
        shape = joined(drawing.marks)
        for at in shapes.query(shape, "dwithin", SMALL_PART_CM):
            part, gap_cm = parts[at], shape.distance(shapes.geometries[at])
            if part is drawing.marks:
                continue
            if gap_cm < SAME_DRAWING_CM and at < len(loose):
                loose[at].maybe_too.update(drawing.marks)
            small = max(mark.span_cm for mark in part) < LARGEST_DIGIT_CM
            own_pen = part[0].pen == drawing.pen and not drawing.is_territory
            if gap_cm < SAME_DRAWING_CM or (small and (own_pen or gap_cm < OTHER_COLOUR_CM)):
                drawing.maybe_too.update(part)
