"""Notes, on drawings that are already sorted, the ink that might have been sorted another way."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import shapely

from vision.drawings.label_places import upright_box
from vision.drawings.labels import STRONG_ODDS, SURE_ODDS
from vision.drawings.merged_labels import label_band, possible_labels
from vision.drawings.rings import broken_ring
from vision.marks import Mark, joined

if TYPE_CHECKING:
    from vision.drawings.sorting import Drawing

SAME_WAY = 0.95  # the length of the mean of directions that agree
SAME_DRAWING_CM = 0.65
LABEL_EDGE_CM = 1.1
SMALL_PART_CM = 2.5  # how far a bubble or a spark may lie from the rest of its drawing
ON_LINE_CM = 0.5
HIDDEN_TIP_CM = 0.4
LARGEST_DIGIT_CM = 3.5


def doubt_labels(drawings: list[Drawing]) -> None:
    """For the drawings of one pen."""
    _doubt_weak_labels(drawings)
    _doubt_label_edges(drawings)
    for drawing in drawings:
        _doubt_wrong_sides(drawing)


def doubt_broken_circles(drawings: list[Drawing]) -> None:
    for drawing in drawings:
        ring = None if drawing.label else broken_ring(drawing.marks)
        if ring and any(ring.holds(mark) for it in drawings for mark in it.marks):  # with no mark in it, it is a C
            drawing.maybe_too.update(ring.unseen)


def doubt_missing_labels(drawings: list[Drawing], blurred: bool) -> None:
    """Where drawings have labels, one that lacks all or part of its own may well have it among its ink."""
    ways = [(it.pen, it.label.reading) for it in drawings if it.label and it.label.line]
    for drawing in (it for it in drawings if not it.is_territory):
        label = drawing.label
        if label and label.line and label.cut_from:
            ink = joined([*drawing.marks, *label.line.marks])
            drawing.unsure_areas = possible_labels(ink, label.reading, with_number=False)
        elif not _has_whole_label(drawing):
            own_ways = [way for pen, way in ways if pen == drawing.pen]
            reading = _agreed(own_ways, 2) or _agreed([way for _, way in ways] or [1], 1)
            if drawing.power is None or (label and not label.line and label.odds < STRONG_ODDS):
                largest = max(drawing.marks, key=lambda mark: (not mark.is_stick, mark.shape.area))
                drawing.maybe_not |= set(drawing.marks) - {largest}
            sure = [mark for mark in drawing.marks if mark not in drawing.maybe_not] or drawing.marks
            drawing.unsure_areas = possible_labels(joined(sure), reading, with_number=drawing.power is None)
            if blurred and ways and reading:
                drawing.unsure_areas.append(label_band(joined(drawing.marks), reading))


def doubt_loose_parts(drawings: list[Drawing], marks: list[Mark]) -> None:
    """Unlabelled ink beside a drawing may be part of it, even in another colour, since poor light changes colours."""
    used = {mark for it in drawings for mark in it.marks}
    labels = [it.label for it in drawings if it.label and (it.power is not None or it.label.odds > STRONG_ODDS)]
    used.update(mark for label in labels for mark in label.marks)
    loose = [it for it in drawings if not it.is_territory and not _has_whole_label(it)]
    parts = [it.marks for it in loose] + [[mark] for mark in marks if mark not in used]
    shapes = shapely.STRtree([joined(part) for part in parts])
    for drawing in drawings:
        shape = joined(drawing.marks)
        for at in shapes.query(shape, "dwithin", SMALL_PART_CM):
            part, gap_cm = parts[at], shape.distance(shapes.geometries[at])
            if part is drawing.marks or (drawing.label and part[0] in drawing.label.marks):
                continue
            if at < len(loose) and drawing.label and loose[at].pen == drawing.pen and gap_cm < 2 * LABEL_EDGE_CM:
                # The neighbour's missing line may have run into this drawing's foot.
                drawing.unsure_areas += possible_labels(shape, -drawing.label.reading, with_number=False)
            if gap_cm < SAME_DRAWING_CM and at < len(loose):
                loose[at].maybe_too.update(drawing.marks)
            small = max(mark.span_cm for mark in part) < LARGEST_DIGIT_CM
            own_pen = part[0].pen == drawing.pen and not drawing.is_territory
            if gap_cm < SAME_DRAWING_CM or (small and (own_pen or gap_cm < LABEL_EDGE_CM)):
                drawing.maybe_too.update(part)


def _has_whole_label(drawing: Drawing) -> bool:
    label = drawing.label
    return bool(label and label.line and label.number and label.odds > SURE_ODDS)


def _doubt_weak_labels(drawings: list[Drawing]) -> None:
    """If a weak label is no label, it and its drawing are most likely part of the drawing beside them."""
    for weak in drawings:
        if weak.label and weak.label.odds < STRONG_ODDS:
            marks = [*weak.marks, *weak.label.marks]
            for other in drawings:
                if other is not weak and shapely.dwithin(joined(marks), joined(other.marks), SAME_DRAWING_CM):
                    other.maybe_too.update(marks)
                    weak.maybe_too.update(other.marks)


def _doubt_label_edges(drawings: list[Drawing]) -> None:
    """Where a label comes close to a drawing, a small stroke may have gone to the wrong one of the two."""
    numbers = shapely.GeometryCollection([joined(it.label.number) for it in drawings if it.label and it.label.number])
    for drawing in drawings:
        small = [mark for mark in drawing.marks if mark.span_cm < LARGEST_DIGIT_CM and len(drawing.marks) > 1]
        drawing.maybe_not.update(mark for mark in small if shapely.dwithin(mark.shape, numbers, LABEL_EDGE_CM))
        label = drawing.label
        if label and len(label.number) > 1 and not (label.read and label.read.sure):
            ink = joined(drawing.marks)
            drawing.maybe_too.update(mark for mark in label.number if shapely.dwithin(mark.shape, ink, LABEL_EDGE_CM))
        if label and not label.line and (drawing.power is None or all(mark.is_stick for mark in label.number)):
            drawing.maybe_too.update(label.number)  # with no line to vouch for it, it may be an arrow or a ray
        if label and label.line and label.cut_from:
            if label.line.length_cm < 2 * shapely.minimum_bounding_radius(joined(drawing.marks)):
                drawing.maybe_too.update(label.line.marks)  # it may be a rotor or a roof
            # The drawing's tip may run on under the line that touches it.
            shared = joined(label.line.marks).intersection(joined(drawing.marks).buffer(HIDDEN_TIP_CM, quad_segs=2))
            drawing.maybe_too.update(Mark(drawing.pen, part) for part in shapely.get_parts(shared) if part.area > 0)


def _doubt_wrong_sides(drawing: Drawing) -> None:
    """A range line parts a label from its drawing. Ink on the wrong side is a cannonball, or more of a broken line."""
    label = drawing.label
    if label and label.line:
        boxes = {mark: upright_box([mark], label.middle, label.reading) for mark in (*label.number, *drawing.marks)}
        drawing.maybe_too.update(
            mark for mark in label.number if boxes[mark][1] > -ON_LINE_CM / 2 and len(label.number) > 1
        )
        drawing.maybe_not.update(mark for mark in drawing.marks if boxes[mark][3] < ON_LINE_CM)


def _agreed(ways: list[complex], fewest: int) -> complex | None:
    return complex(np.mean(ways)) if len(ways) >= fewest and abs(np.mean(ways)) > SAME_WAY else None
