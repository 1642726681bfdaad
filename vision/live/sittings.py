"""Sorts the ink of one sitting. What appears together in one place is one drawing, whatever its gaps and tints."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np
import shapely

from vision.drawings import SMALLEST_CM, Drawing, sort_marks
from vision.labels import DIGIT_GAP_CM, NUMBER_HEIGHT_CM, Reader, upright_box
from vision.marks import Mark, gaps_cm, joined
from vision.pieces import connected

ONE_PLACE_CM = 4.5  # from a drawing to its label, at most
OTHER_PEN_SHARE = 0.15  # less of a second pen than this, in one place, is the first pen misjudged
OTHER_PEN_CM = 4.0  # unless it is as large as a drawing and stands apart

# A number with no range line under it.
WAYS_UP = {1 + 0j: 1.0, -1 + 0j: 0.6, 1j: 0.6, -1j: 0.6}  # reading directions, and how likely each is
TALLEST_NUMBER_CM = 4.5
MOST_NUMBER_MARKS = 3
MARKS_TRIED = 4
LIKELY_NUMBER = 0.3
PLAIN_SHAPES = (0, 1)  # a drawing's own ring or stroke reads as one of these


@dataclass(frozen=True)
class Sorted:
    """One figure's marks."""

    drawing: Drawing  # its `marks` are the body alone
    line: list[Mark] = field(default_factory=list)
    number: list[Mark] = field(default_factory=list)

    @classmethod
    def of(cls, drawing: Drawing) -> "Sorted":
        label = drawing.label
        return cls(drawing, list(label.line.marks), list(label.number)) if label else cls(drawing)

    @property
    def marks(self) -> list[Mark]:
        return [*self.drawing.marks, *self.line, *self.number]


def places(marks: list[Mark]) -> list[list[Mark]]:
    """The marks in groups that lie together and have one pen."""
    if not marks:
        return []
    place_of = connected(len(marks), *np.nonzero(np.isfinite(gaps_cm(marks, ONE_PLACE_CM))))
    groups = []
    for place in np.unique(place_of):
        near = _with_pens_agreed([marks[at] for at in np.flatnonzero(place_of == place)])
        groups += [[mark for mark in near if mark.pen == pen] for pen in sorted({mark.pen for mark in near})]
    return groups


def sort_place(marks: list[Mark], read: Reader) -> list[Sorted]:
    """One figure, unless there are several labels or territories. Nothing, for a slip of the pen."""
    if sum(mark.span_cm for mark in marks) <= SMALLEST_CM:
        return []
    drawings = sort_marks(marks, read)
    sure = [it for it in drawings if it.is_territory or it.label]
    if len(sure) > 1:
        return [Sorted.of(drawing) for drawing in drawings]
    if (
        sure
        and sure[0].is_territory
        and sum(mark.span_cm for it in drawings if it is not sure[0] for mark in it.marks) > 9
    ):
        return [Sorted.of(it) if it.is_territory else sort_as_one(it.marks, read) for it in drawings]
    return [sort_as_one(marks, read, drawings)]


def sort_as_one(marks: list[Mark], read: Reader, drawings: list[Drawing] | None = None) -> Sorted:
    """`marks` have one pen. `drawings` is what `sort_marks` makes of them, if that is known."""
    drawings = sort_marks(marks, read) if drawings is None else drawings
    labelled = max((it for it in drawings if it.label), key=lambda it: it.label.odds if it.label else 0, default=None)
    if labelled and labelled.label:
        label = set(labelled.label.marks)
        body = [mark for mark in marks if mark not in label]
        # Nothing here can be another drawing's. The only doubt is over what is label.
        maybe_not = {mark for mark in labelled.maybe_not if mark in body}
        return Sorted.of(replace(labelled, marks=body, maybe_not=maybe_not, maybe_too=labelled.maybe_too & label))
    doubt = {mark for it in drawings for mark in it.maybe_not if mark in marks}
    return _with_lone_number(marks, read) or Sorted(
        Drawing(marks, any(it.is_territory for it in drawings), maybe_not=doubt if len(drawings) == 1 else set())
    )


def _with_pens_agreed(marks: list[Mark]) -> list[Mark]:
    areas: Counter[str] = Counter()
    for mark in marks:
        areas[mark.pen] += mark.shape.area
    main = areas.most_common(1)[0][0]
    main_ink = joined(mark for mark in marks if mark.pen == main)

    def misjudged(pen: str) -> bool:
        own = joined(mark for mark in marks if mark.pen == pen)
        small = 2 * shapely.minimum_bounding_radius(own) < OTHER_PEN_CM or areas[pen] < OTHER_PEN_SHARE * areas[main]
        return bool(small or main_ink.convex_hull.contains(own.centroid) & (own.distance(main_ink) < 0.1))

    strays = {pen for pen in areas if pen != main and misjudged(pen)}
    return [Mark(main, mark.shape) if mark.pen in strays else mark for mark in marks]


def _with_lone_number(marks: list[Mark], read: Reader) -> Sorted | None:
    """A number that stands clear above the rest, as its writer saw it."""
    tried = [(number, way) for way in WAYS_UP for number in _uppermost(marks, way)]
    if not tried:
        return None
    readings = read(tried)
    likelihoods = [it.number_likelihood * WAYS_UP[way] for it, (_, way) in zip(readings, tried, strict=True)]
    # Half of a two-digit number is a number too, so more marks win a near tie.
    best = int(np.argmax([odds * (1 + 0.2 * len(it)) for odds, (it, _) in zip(likelihoods, tried, strict=True)]))
    if likelihoods[best] < LIKELY_NUMBER:
        return None
    number, reading = list(tried[best][0]), readings[best]
    body = [mark for mark in marks if mark not in number]
    sure = reading.sure and reading.value not in PLAIN_SHAPES
    drawing = Drawing(body, power=reading.value if sure else None, maybe_too=set() if sure else set(number))
    return Sorted(drawing, number=number)


def _uppermost(marks: list[Mark], way: complex) -> list[tuple[Mark, ...]]:
    top_first = sorted(marks, key=lambda mark: float(upright_box([mark], 0, way)[3]))[:MARKS_TRIED]
    found = []
    for count in range(1, min(MOST_NUMBER_MARKS, len(marks) - 1) + 1):
        for number in combinations(top_first, count):
            rest = [mark for mark in marks if mark not in number]
            (left, top, right, bottom), below = upright_box(number, 0, way), upright_box(rest, 0, way)
            height_cm = bottom - top
            if (
                NUMBER_HEIGHT_CM[0] < height_cm < TALLEST_NUMBER_CM
                and right - left < 2.2 * height_cm + DIGIT_GAP_CM * (count > 1) / 2
                and bottom < below[1] + 0.3 * height_cm
                and np.hypot(*(below[2:] - below[:2])) > 1.3 * height_cm
            ):
                found.append(number)
    return found
