"""Sorts one board's marks into territories, drawings and labels."""

from dataclasses import dataclass, field

import numpy as np

from vision.grouping import group_marks
from vision.labels import SURE_ODDS, Label, Reader, find_labels
from vision.marks import Mark, gaps_cm
from vision.pieces import Floats
from vision.range_lines import find_lines
from vision.rings import Ring, find_rings

FARTHEST_CM = 6.5  # marks further apart than this have nothing to do with each other
SMALLEST_CM = 1.2  # a lone mark smaller than this is a slip of the pen
EMPTY_TERRITORY_CM = 9.0  # a circle with no mark in it must be this wide to be a territory


@dataclass
class Drawing:
    marks: list[Mark]
    is_territory: bool = False
    label: Label | None = None
    power: int | None = None
    range_cm: float | None = None
    maybe_not: set[Mark] = field(default_factory=set)  # of its own marks, those that may be another's
    maybe_too: set[Mark] = field(default_factory=set)

    @property
    def pen(self) -> str:
        return self.marks[0].pen


@dataclass
class _PenInk:
    marks: list[Mark]
    gaps_cm: Floats
    rings: list[Ring]
    labels: list[Label]
    rivals: list[Label]


def sort_marks(marks: list[Mark], read: Reader) -> list[Drawing]:
    pens = [_read_pen([it for it in marks if it.pen == pen], read) for pen in sorted({mark.pen for mark in marks})]
    labels = sum(len(pen.labels) for pen in pens)
    large = sum(sum(mark.span_cm > 4 for mark in pen.marks) - len(pen.rings) for pen in pens)
    labelled_share = min(1.0, 3 * labels / max(large, 1))
    return [drawing for pen in pens for drawing in _drawings(pen, labelled_share)]


def _read_pen(marks: list[Mark], read: Reader) -> _PenInk:
    rings = _territory_rings(marks)
    for ring in rings:
        marks = [mark for mark in marks if mark not in ring.cut_from] + [*ring.marks, *ring.touching]
    territorial = {mark for ring in rings for mark in marks if mark in ring.marks or ring.holds(mark)}
    gaps = gaps_cm(marks, FARTHEST_CM)
    labels, rivals = find_labels(marks, gaps, find_lines(marks, gaps), read, territorial)
    rings = [ring for ring in rings if not any(label.anchor in ring.marks for label in labels)]
    return _PenInk(marks, gaps, rings, labels, rivals)


def _territory_rings(marks: list[Mark]) -> list[Ring]:
    """A player has one territory, but players may share a pen, and then their circles are alike."""
    kept: list[Ring] = []
    for ring in find_rings(marks):
        marked = any(ring.holds(mark) for mark in marks if mark not in ring.cut_from)
        if kept:
            likely = marked and ring.across_cm > 0.75 * kept[0].across_cm
        elif ring.touching:
            likely = marked and ring.across_cm > EMPTY_TERRITORY_CM
        else:
            likely = marked or ring.across_cm > EMPTY_TERRITORY_CM
        if likely:
            kept.append(ring)
    return kept


def _drawings(pen: _PenInk, labelled_share: float) -> list[Drawing]:
    taken = {mark for label in pen.labels for mark in label.marks} | {mark for it in pen.rings for mark in it.marks}
    territories = [Drawing(list(ring.marks), is_territory=True) for ring in pen.rings]
    for ring, territory in zip(pen.rings, territories, strict=True):
        if not any(ring.holds(label.anchor) for label in pen.labels):
            territory.marks += [mark for mark in pen.marks if mark not in taken and ring.holds(mark)]
            taken.update(territory.marks)
    loose = [place for place, mark in enumerate(pen.marks) if mark not in taken]
    marks = [pen.marks[place] for place in loose]
    drawings = []
    for group in group_marks(marks, pen.gaps_cm[np.ix_(loose, loose)], pen.labels, labelled_share):
        homes = [it for ring, it in zip(pen.rings, territories, strict=True) if all(map(ring.holds, group.marks))]
        if homes and not group.label:
            homes[0].marks += group.marks
        elif group.label or sum(mark.span_cm for mark in group.marks) > SMALLEST_CM:
            drawing = Drawing(group.marks, label=group.label, maybe_not=group.maybe_not, maybe_too=group.maybe_too)
            _read_label(drawing, pen.rivals)
            drawings.append(drawing)
    return territories + drawings


def _read_label(drawing: Drawing, rivals: list[Label]) -> None:
    """Fills in what the label surely says, and adds the doubt that other readings of the same ink leave."""
    own = set(drawing.marks)
    for rival in rivals:
        if rival.anchor in own or not drawing.label:
            drawing.maybe_not |= own & set(rival.marks)
    label = drawing.label
    if label is None:
        return
    if label.odds < SURE_ODDS:
        drawing.maybe_too.update(label.marks)
    others = [it for it in rivals if it.anchor in own or not set(it.marks).isdisjoint(label.marks)]
    if label.number and all(abs(it.line.length_cm - label.line.length_cm) < 0.3 for it in others):
        drawing.range_cm = label.line.length_cm
    if label.read and label.read.sure and all(it.read.value == label.read.value for it in others if it.read):
        drawing.power = label.read.value
