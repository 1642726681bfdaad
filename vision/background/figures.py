"""A figure as it was drawn, together with the marks of it that remain."""

from __future__ import annotations

from dataclasses import dataclass, replace
from statistics import median

import shapely
from shapely.geometry.base import BaseGeometry

from vision.background.changes import Figure, Removal
from vision.background.sittings import Sorted
from vision.marks import Mark, joined

# Less stroke than this is no erasure: in steady light, and after a knock or a new light has moved reflections.
NOTICED_CM = (1.0, 3.0)
SPECKS_SHARE = 0.12  # an eraser leaves up to this much of a drawing behind,
SPECK_CM = 1.5  # in pieces no longer than this
CRUMB_CM2 = 0.015  # what cutting one outline with another leaves
SHARED_CM = 0.25  # ink this near to another figure's may really be that one's


@dataclass(frozen=True)
class Tracked:
    figure: Figure
    now: Sorted
    faint: list[Mark]  # that appeared with it

    def wiped(self, area: BaseGeometry, other_ink: list[BaseGeometry], upset: bool) -> tuple[Tracked, Removal] | None:
        """What an eraser that cleaned `area` has left. None if it has taken next to nothing."""
        marks = self.now.marks
        if not area.intersects(shapely.envelope(joined(marks))):
            return None
        stroke_cm = median(mark.stroke_cm for mark in marks)
        gone = _solid(marks).intersection(area)
        if gone.area < min(NOTICED_CM[upset] * stroke_cm, _area(marks) / 2):
            return None
        body, line, number = (_cut(part, area) for part in (self.now.drawing.marks, self.now.line, self.now.number))
        figure, near = self.figure, [it for it in other_ink if shapely.dwithin(it, gone.envelope, SPECK_CM)]
        others = shapely.union_all(shapely.buffer(near, SHARED_CM, quad_segs=2)) if near else shapely.Polygon()
        body_cm2 = figure.outline.shape.area
        whole = _area(body) < body_cm2 / 2 and _only_specks(_cut(body, others), body_cm2)
        line, number = (
            [] if drawn is None or _only_specks(_cut(part, others), drawn.area, part) else part
            for part, drawn in ((line, figure.line), (number, figure.number))
        )
        removal = Removal(figure, gone, joined(body), max(0.0, round(1 - _area(body) / body_cm2, 3)), whole)
        now = Sorted(replace(self.now.drawing, marks=body, maybe_not=set(), maybe_too=set()), line, number)
        return replace(self, now=now), removal


def left_of(marks: list[Mark], area: BaseGeometry) -> list[Mark]:
    """What an eraser that cleaned `area` has left of marks that belong to no figure, specks aside."""
    return [it for mark in marks if not _only_specks(left := _cut([mark], area), mark.shape.area) for it in left]


def _solid(marks: list[Mark]) -> BaseGeometry:
    return shapely.union_all(shapely.make_valid([mark.shape for mark in marks]))


def _cut(marks: list[Mark], area: BaseGeometry) -> list[Mark]:
    """A mark that `area` misses stays the very same object."""
    left = []
    for mark in marks:
        if not mark.shape.intersects(area):
            left.append(mark)
            continue
        parts = shapely.get_parts(shapely.make_valid(mark.shape).difference(area))
        left += [Mark(mark.pen, it) for it in parts if isinstance(it, shapely.Polygon) and it.area > CRUMB_CM2]
    return left


def _area(marks: list[Mark]) -> float:
    return sum(mark.shape.area for mark in marks)


def _only_specks(own: list[Mark], drawn_cm2: float, with_shared: list[Mark] | None = None) -> bool:
    if with_shared is not None and _area(with_shared) > drawn_cm2 / 2:
        return False
    return _area(own) < SPECKS_SHARE * drawn_cm2 and all(mark.span_cm < SPECK_CM for mark in own)
