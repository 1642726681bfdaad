"""Sorts the ink of one sitting. What appears together in one place is one drawing, whatever its gaps and tints."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from vision.background.far_numbers import find_far_number
from vision.drawings.labels import SURE_ODDS, Reader
from vision.drawings.sorting import SMALLEST_CM, Drawing, sort_marks
from vision.marks import Mark, joined

FAR_NUMBER_CM = 16.0  # a number may stand at the end of a long range line that was never drawn
OWN_DRAWING_CM = 4.0  # beside a new territory, ink this large is an object and not the owner's name


@dataclass(frozen=True, eq=False)
class Sorted:
    """One figure's marks."""

    drawing: Drawing  # its `marks` are the body alone
    line: list[Mark] = field(default_factory=list)
    number: list[Mark] = field(default_factory=list)

    @classmethod
    def of(cls, drawing: Drawing) -> Sorted:
        label = drawing.label
        if label is None:
            return cls(drawing)
        return cls(drawing, [mark for mark in label.marks if mark not in label.number], list(label.number))

    @property
    def marks(self) -> list[Mark]:
        return [*self.drawing.marks, *self.line, *self.number]


def sort_sitting(groups: list[list[Mark]], read: Reader) -> list[Sorted]:
    """The figures in what `places` gave."""
    figures = [figure for marks in groups for figure in _sort_place(marks, read)]
    figures.sort(key=lambda it: -span_cm(it.marks))
    kept = []
    while figures:
        figure = figures.pop(0)
        for other in figures if _is_bare(figure) else ():
            near = joined(other.marks).distance(joined(figure.marks)) < FAR_NUMBER_CM
            if near and _is_bare(other) and other.drawing.pen == figure.drawing.pen:
                both = _with_far_number(Sorted(Drawing(figure.marks + other.marks)), read)
                if set(both.number) == set(other.marks):
                    figure = both
                    figures.remove(other)
                    break
        kept.append(figure)
    return kept


def is_slip(marks: list[Mark]) -> bool:
    """Too little ink to be a figure of its own."""
    return sum(mark.span_cm for mark in marks) <= SMALLEST_CM


def share_inside(marks: Sequence[Mark], area: BaseGeometry) -> float:
    return float(shapely.contains_xy(area, *np.concatenate([mark.points for mark in marks]).T).mean())


def span_cm(marks: Iterable[Mark]) -> float:
    return 2 * float(shapely.minimum_bounding_radius(joined(marks)))


def _is_bare(figure: Sorted) -> bool:
    return not (figure.drawing.is_territory or figure.line or figure.number)


def _with_far_number(figure: Sorted, read: Reader) -> Sorted:
    if figure.number or figure.drawing.is_territory or not (found := find_far_number(figure.marks, read)):
        return figure
    number, reading = found
    body = [mark for mark in figure.marks if mark not in number]
    doubt = set() if reading.sure else set(number)
    return Sorted(Drawing(body, power=reading.value if reading.sure else None, maybe_too=doubt), number=number)


def _sort_place(marks: list[Mark], read: Reader) -> list[Sorted]:
    """One figure, unless a territory or a second label shows that there are more. None for a slip of the pen."""
    if is_slip(marks):
        return []
    drawings = sort_marks(marks, read)
    territories = sum(it.is_territory for it in drawings)
    labelled = sum(it.label is not None and it.label.odds > SURE_ODDS for it in drawings)
    large = sum(not it.is_territory and span_cm(it.marks) > OWN_DRAWING_CM for it in drawings)
    if territories + labelled > 1 or (territories and large):
        return [Sorted.of(drawing) for drawing in drawings]
    one = _with_far_number(_as_one(marks, drawings), read)
    label = one.drawing.label
    if label and not label.number and label.odds < SURE_ODDS:
        # People forget a line more often than a number, so this is more likely the ground or the sea.
        return [Sorted(Drawing(one.marks, maybe_not=set(one.line)))]
    return [one]


def sort_as_one(marks: list[Mark], read: Reader) -> Sorted:
    """`marks` have one pen."""
    return _with_far_number(_as_one(marks, sort_marks(marks, read)), read)


def _as_one(marks: list[Mark], drawings: list[Drawing]) -> Sorted:
    # Sorting may cut a line free of what it touches, and leaves specks out.
    sorted_marks = [mark for drawing in drawings for mark in Sorted.of(drawing).marks]
    pieces = shapely.STRtree([mark.shape.point_on_surface() for mark in sorted_marks if mark not in marks])
    specks = [mark for mark in marks if mark not in sorted_marks and not len(pieces.query(mark.shape, "intersects"))]
    labelled = max((it for it in drawings if it.label), key=lambda it: it.label.odds if it.label else 0, default=None)
    if labelled is None or labelled.label is None:
        return Sorted(Drawing(marks, any(it.is_territory for it in drawings)))
    label = set(labelled.label.marks)
    body = [mark for mark in sorted_marks if mark not in label]
    # Nothing here can be another drawing's. The only doubt is over what is label.
    maybe_not = {mark for it in drawings if it.label and it is not labelled for mark in it.label.marks}
    on_label = joined(label).convex_hull.distance
    maybe_not |= {mark for mark in [*labelled.maybe_not, *specks] if on_label(mark.shape) < SMALLEST_CM}
    return Sorted.of(replace(labelled, marks=body + specks, maybe_not=maybe_not, maybe_too=labelled.maybe_too & label))
