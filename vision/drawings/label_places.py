"""Proposes labels from where ink lies round a straight stroke, before any number is read.

Odds and costs are natural logarithms: a cost of 2 makes a reading about seven times less likely.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import shapely

from vision.arrays import Floats
from vision.drawings.numbers import Reading
from vision.drawings.range_lines import Line
from vision.marks import Mark

Gap = Callable[[Mark, Mark], float]

NUMBER_HEIGHT_CM = (0.9, 7.5)
WIDEST_NUMBER_CM = 9.0
NUMBER_FROM_LINE_CM = 3.2
DIGIT_GAP_CM = 2.0
MOST_NUMBER_MARKS = 4
NUMBERS_TRIED = 6  # for each way that a line may face
DRAWING_FROM_LINE_CM = 4.5
SMALLEST_DRAWING_CM = 1.2

LABEL_ODDS = 6.0  # a tidy label with a clear number; its faults are taken from this
NO_NUMBER_COST = 5.0
SHORT_LINE_CM = 3.5  # drawings are full of shorter straight strokes
ENCLOSED_COST = 4.0  # for label ink that lies within a drawing, as a window or an eye does
ELBOW_ROOM_CM = 1.0  # a line with other ink this near above it may be a part of that
CROWDED_COST = 1.5


@dataclass(frozen=True, eq=False)
class Label:
    line: Line | None  # None for a number that stands alone
    middle: complex  # of the line, or of the lone number's foot
    reading: complex  # the unit direction in which it is read; the drawing lies a quarter turn clockwise
    number: tuple[Mark, ...]
    anchor: Mark  # a mark that is part of the drawing beneath
    odds: float
    read: Reading | None = None
    cut_from: Mark | None = None  # the mark that its line was part of, where it touches other ink

    @property
    def marks(self) -> tuple[Mark, ...]:
        return (self.line.marks if self.line else ()) + self.number

    @cached_property
    def claims(self) -> frozenset[Mark]:
        """The marks that no other label can have."""
        return frozenset((*self.marks, self.anchor, self.cut_from or self.anchor))


def upright_box(marks: Sequence[Mark], origin: complex, reading: complex) -> Floats:
    """Left, top, right and bottom from `origin`, as the writer saw them."""
    spots = (np.concatenate([mark.hull for mark in marks]) @ (1, 1j) - origin) / reading
    return np.array([spots.real.min(), spots.imag.min(), spots.real.max(), spots.imag.max()])


def enclosed_shares(marks: list[Mark], apart_from: set[Mark]) -> dict[Mark, float]:
    """How much of each mark lies within the outline of a larger one."""
    shares = dict.fromkeys(marks, 0.0)
    hulls = shapely.convex_hull([mark.shape for mark in marks])
    for inner, outer in shapely.STRtree(hulls).query(hulls, "intersects").T if marks else ():
        small, large = marks[inner], marks[outer]
        if large.span_cm > 1.3 * small.span_cm and large not in apart_from:
            shares[small] = max(shares[small], float(shapely.contains_xy(hulls[outer], *small.points.T).mean()))
    return shares


def labels_on(line: Line, near: dict[Mark, float], gap: Gap, enclosed: dict[Mark, float]) -> list[Label]:
    """Each reading of `line`, facing either way. `near` has the other marks and their gaps from it."""
    odds = LABEL_ODDS - 1.6 * max(0, SHORT_LINE_CM - line.length_cm) + 0.08 * min(line.length_cm, 12)
    odds -= 0.7 * (len(line.marks) - 1) + ENCLOSED_COST * min(enclosed[mark] for mark in line.marks)
    middle, half_cm = (line.start + line.end) / 2, line.length_cm / 2
    along = (line.end - line.start) / line.length_cm
    boxes = {mark: upright_box([mark], middle, along) for mark in near}
    labels = []
    for reading, seen in (along, boxes), (-along, {mark: -box[[2, 3, 0, 1]] for mark, box in boxes.items()}):
        anchors = _anchors(seen, near, half_cm)
        above = {mark for mark, box in seen.items() if box[1] + box[3] < 0 and near[mark] < ELBOW_ROOM_CM}
        numbers = [(NO_NUMBER_COST, ()), *_numbers(seen, near, gap, half_cm, enclosed)] if anchors else []
        numbers = [(cost + CROWDED_COST * bool(above - set(number)), number) for cost, number in numbers]
        labels += [
            Label(line, middle, reading, number, anchor, odds - number_cost - anchor_cost)
            for number_cost, number in numbers
            for anchor_cost, anchor in anchors
            if anchor not in number
        ]
    return labels


def _anchors(boxes: dict[Mark, Floats], near: dict[Mark, float], half_cm: float) -> list[tuple[float, Mark]]:
    """The two marks most likely to be of a drawing beneath the line, each with its cost."""
    found = []
    for mark, (left, top, right, bottom) in boxes.items():
        if near[mark] < DRAWING_FROM_LINE_CM and top + bottom > 0 and mark.span_cm > SMALLEST_DRAWING_CM:
            off_middle = abs(left + right) / 2 / max(half_cm, (right - left) / 2)
            cost = 0.6 * max(0, near[mark] - 1.8) + 1.5 * max(0, -top) + 1.5 * off_middle**2
            cost += 0.6 * max(0, 4 - mark.span_cm) + 1.5 * mark.is_stick
            found.append((float(cost), mark))
    return [it for it in sorted(found, key=lambda it: it[0])[:2] if it[0] < LABEL_ODDS]


def _numbers(
    boxes: dict[Mark, Floats], near: dict[Mark, float], gap: Gap, half_cm: float, enclosed: dict[Mark, float]
) -> list[tuple[float, tuple[Mark, ...]]]:
    """The sets of marks that lie where a number would, each with the cost of its place and shape."""
    small = [
        mark
        for mark, (left, top, right, bottom) in boxes.items()
        if bottom - top < NUMBER_HEIGHT_CM[1]
        and right - left < WIDEST_NUMBER_CM
        and (top + bottom < 0 or (top < 1.5 and abs(left + right) / 2 > half_cm))
    ]
    found = []
    for cost, number, (_, top, _, bottom) in number_shapes(sorted(small, key=near.__getitem__)[:7], boxes, gap):
        from_line_cm = near[number[0]]
        if from_line_cm < NUMBER_FROM_LINE_CM:
            cost += 0.8 * max(0, from_line_cm - 1.3) + ENCLOSED_COST * max(enclosed[mark] for mark in number)
            cost += 1.5 * max(0, (top + bottom) / 2 / (bottom - top)) + 0.8 * max(0, -bottom - 1.3)
            found.append((cost, number))
    return sorted(found, key=lambda it: it[0])[:NUMBERS_TRIED]


def number_shapes(
    marks: list[Mark], boxes: dict[Mark, Floats], gap: Gap
) -> list[tuple[float, tuple[Mark, ...], tuple[float, float, float, float]]]:
    """The sets of `marks` that have the shape of a number, each with its cost and its box."""
    sides = {mark: boxes[mark].tolist() for mark in marks}
    gaps = {(a, b): gap(a, b) for a in marks for b in marks}
    found = []
    for count in range(1, MOST_NUMBER_MARKS + 1):
        for number in combinations(marks, count):
            steps_cm = [min(gaps[mark, other] for other in number if other is not mark) for mark in number[1:]]
            if max(steps_cm, default=0) > DIGIT_GAP_CM:
                continue
            lefts, tops, rights, bottoms = zip(*(sides[mark] for mark in number), strict=True)
            left, top, right, bottom = min(lefts), min(tops), max(rights), max(bottoms)
            height = bottom - top
            if not NUMBER_HEIGHT_CM[0] < height < NUMBER_HEIGHT_CM[1] or right - left > 2.6 * height:
                continue
            cost = 0.8 * max(0, height - 4.5) + 2 * max(0, 1.6 - height)
            cost += 0.7 * (count == 1 and number[0].is_stick)  # any stroke can pass for a 1
            # Ink left out right beside a number would have to be explained some other way.
            for mark, (_, mark_top, _, mark_bottom) in sides.items():
                level = min(bottom, mark_bottom) - max(top, mark_top) > -0.15 * height
                if mark not in number and level and mark_bottom - mark_top < 1.5 * height:
                    beside_cm = min(gaps[mark, own] for own in number)
                    cost += 1.6 * min(1, max(0, 1.6 - beside_cm / (0.35 * height)))
            found.append((cost, number, (left, top, right, bottom)))
    return found
