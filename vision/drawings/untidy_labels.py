"""Proposes labels that are not three separate things: a number with no line, or a line that runs into other ink."""

from dataclasses import dataclass

import numpy as np
import shapely

from vision.arrays import Floats, Layer
from vision.drawings.grouping import Group
from vision.drawings.label_places import (
    ENCLOSED_COST,
    NUMBER_FROM_LINE_CM,
    Label,
    enclosed_shares,
    number_shapes,
    upright_box,
)
from vision.drawings.range_lines import SHAKE_CM, Line, as_line
from vision.marks import Mark

LONE_NUMBER_ODDS = 3.6
LARGEST_DIGIT_CM = 5.5
SMALLEST_DRAWING_CM = 3.0
NEIGHBOUR_CM = 5.0
MOST_OVERLAP = 0.4  # of a mark that is not within the labelled drawing
SAME_WAY_DEG = 25  # the number model allows for this much lean

FREE_END_CM = 2.0  # a range line that touches something still has this much of it in the clear
SHORTEST_BAR_CM = 3.0
TIP_CM = 1.5
STEP_CM = 0.3
CRUMB_CM = 0.6  # what a cut leaves along the bar's side is no drawing


def unlabelled_marks(group: Group) -> list[Mark]:
    """All of a group with no label. A labelled one may hold a neighbour too, whose own label was missed."""
    if group.label is None:
        return group.marks
    body = group.label.anchor.shape.convex_hull
    apart = [
        mark
        for mark in group.marks
        if mark.shape.convex_hull.intersection(body).area < MOST_OVERLAP * mark.shape.convex_hull.area
    ]
    return apart if any(mark.span_cm > NEIGHBOUR_CM and not mark.is_stick for mark in apart) else []


def lone_numbers(marks: list[Mark], gaps_cm: Floats, ways: list[complex]) -> list[Label]:
    """`ways` are the directions in which this pen's other labels read."""
    index = {mark: place for place, mark in enumerate(marks)}
    enclosed = enclosed_shares(marks, set())
    labels = []
    for anchor in (mark for mark in marks if mark.span_cm > SMALLEST_DRAWING_CM):
        gaps = dict(zip(marks, gaps_cm[index[anchor]], strict=True))
        small = [it for it in marks if it.span_cm < min(LARGEST_DIGIT_CM, anchor.span_cm) and enclosed[it] < 0.5]
        small = sorted((it for it in small if gaps[it] < NUMBER_FROM_LINE_CM + 1), key=gaps.__getitem__)
        middle = complex(*anchor.shape.envelope.centroid.coords[0])
        readings: list[complex] = []
        # A number stands above its drawing, so the way to it says which way is up.
        for reading in [*ways, *(1j * np.exp(1j * np.angle(it.hull.mean(0) @ (1, 1j) - middle)) for it in small)]:
            if all(abs(np.angle(reading / other, deg=True)) > SAME_WAY_DEG for other in readings):
                readings.append(complex(reading))
        for reading in readings:
            left, top, right, _ = upright_box([anchor], middle, reading)
            boxes = {mark: upright_box([mark], middle, reading) for mark in small}
            above = [mark for mark in small if boxes[mark][3] < top + 0.7][:5]
            for cost, number, box in number_shapes(above, boxes, lambda a, b: float(gaps_cm[index[a], index[b]])):
                across = (box[0] + box[2]) / 2
                cost += ((across - (left + right) / 2) / max(2, (right - left) / 2)) ** 2
                cost += 0.5 * max(0, top - box[3] - 2) + ENCLOSED_COST * max(enclosed[mark] for mark in number)
                cost += 2.5 * all(mark.is_stick for mark in number)
                foot = middle + complex((left + right) / 2, box[3]) * reading
                labels.append(Label(None, foot, reading, number, anchor, float(LONE_NUMBER_ODDS - cost)))
    return labels


@dataclass(frozen=True)
class Cut:
    """A mark taken apart into a straight bar and what that touched."""

    whole: Mark
    line: Line
    rest: list[Mark]


def cuts(mark: Mark) -> list[Cut]:
    """The ways to take a straight stroke with a free end off `mark`."""
    found: list[Cut] = []
    spots = mark.points @ (1, 1j)
    tips = shapely.get_coordinates(mark.shape.convex_hull.simplify(0.4))[:-1] @ (1, 1j)
    for tip in tips if mark.span_cm > SHORTEST_BAR_CM + 0.5 else ():
        for far in _far_ends(spots, tip, min(mark.stroke_cm, 0.6)):
            known = any(
                abs(abs(far - tip) - it.line.length_cm) < 0.5 and abs(it.line.start + it.line.end - far - tip) < 1
                for it in found
            )
            if not known and (cut := _cut(mark, tip, far)):
                found.append(cut)
    return found


def _far_ends(spots: Layer, tip: complex, stroke_cm: float) -> list[complex]:
    """Follows a stroke from its tip: where it first meets other ink, and where it stops being straight."""
    near = spots[np.abs(spots - tip) < TIP_CM]
    middle = near.mean()
    way = np.exp(0.5j * np.angle(((near - middle) ** 2).sum()))
    way *= np.sign(((middle - tip) / way).real) or 1
    half_cm = stroke_cm / 2 + SHAKE_CM + 0.04
    if np.abs(((near - middle) / way).imag).max() > half_cm:
        return []
    origin = middle + way * ((tip - middle) / way).real
    ends: list[complex] = []
    length_cm = TIP_CM
    while True:
        flat = (spots - origin) / way
        ahead = np.abs(flat.imag[(flat.real > length_cm) & (flat.real <= length_cm + STEP_CM)])
        if not ends and ((ahead > half_cm) & (ahead < half_cm + 0.25)).any():
            if length_cm < FREE_END_CM:
                return []
            ends.append(origin + way * (length_cm - STEP_CM / 2))
        if not (ahead < half_cm).any():
            ends.append(origin + way * length_cm)
            return [end for end in ends if abs(end - tip) > SHORTEST_BAR_CM]
        length_cm += STEP_CM
        on = spots[(np.abs(flat.imag) < half_cm) & (flat.real > max(0, length_cm - 6)) & (flat.real < length_cm)]
        middle = on.mean()
        way *= np.exp(0.5j * np.angle((((on - middle) / way) ** 2).sum()))
        origin = middle + way * ((tip - middle) / way).real


def _cut(mark: Mark, tip: complex, far: complex) -> Cut | None:
    axis = shapely.LineString([(tip.real, tip.imag), (far.real, far.imag)])
    half_cm = min(mark.stroke_cm, 0.6) + SHAKE_CM / 2 + 0.012 * axis.length
    band = axis.buffer(half_cm, cap_style="flat").union(shapely.Point(tip.real, tip.imag).buffer(half_cm))
    rest = [Mark(mark.pen, part) for part in shapely.get_parts(mark.shape.difference(band)) if part.area > 0]
    rest = [part for part in rest if part.span_cm > CRUMB_CM and part.stroke_cm > 0.4 * mark.stroke_cm]
    if not rest:
        return None
    stick = Mark(mark.pen, mark.shape.difference(shapely.union_all([part.shape for part in rest])))
    if stick.shape.is_empty:
        return None
    line = as_line((stick,), SHORTEST_BAR_CM, stray_cm=half_cm)
    return Cut(mark, line, rest) if line else None
