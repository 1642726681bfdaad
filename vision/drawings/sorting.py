"""Sorts one board's marks into territories, drawings and labels."""

from dataclasses import dataclass, field, replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from vision.drawings.doubts import doubt_broken_circles, doubt_labels, doubt_loose_parts, doubt_missing_labels
from vision.drawings.grouping import Group, group_marks
from vision.drawings.label_places import Label, upright_box
from vision.drawings.labels import SURE_ODDS, TALLEST_LETTER_CM, Choice, Reader, choose_labels, propose_labels
from vision.drawings.range_lines import find_lines
from vision.drawings.rings import Ring, find_rings
from vision.drawings.untidy_labels import cuts, lone_numbers, unlabelled_marks
from vision.marks import Mark, gaps_cm, joined

FARTHEST_CM = 6.5  # marks further apart than this have nothing to do with each other
SMALLEST_CM = 1.2  # a lone mark smaller than this is a slip of the pen
EMPTY_TERRITORY_CM = 9.0  # a circle with no mark in it must be this wide to be a territory
MOST_UNTIDY_MARKS = 60  # more unlabelled ink than this is writing, and is not searched for untidy labels
CUT_COST = 1.5  # most straight strokes that are attached to a drawing are part of it
LABELLED_BOARD = 0.1  # with this many plain labels to each large mark, a drawing without one is suspect
BLURRED_STROKE_CM = 0.45
STRAY_CM = 0.4


@dataclass
class Drawing:
    marks: list[Mark]
    is_territory: bool = False
    label: Label | None = None
    power: int | None = None
    range_cm: float | None = None
    maybe_not: set[Mark] = field(default_factory=set)  # of its own marks, those that may be another's
    maybe_too: set[Mark] = field(default_factory=set)
    unsure_areas: list[BaseGeometry] = field(default_factory=list)  # where its ink may be a label's, or no ink

    @property
    def pen(self) -> str:
        return self.marks[0].pen

    @property
    def naming_order(self) -> tuple[str, bool, tuple[float, ...]]:
        """By pen and then from the left, objects before territories."""
        return self.pen, self.is_territory, min(mark.shape.bounds for mark in self.marks)


def sort_marks(marks: list[Mark], read: Reader) -> list[Drawing]:
    pens = [_PenInk([it for it in marks if it.pen == pen], read) for pen in sorted({mark.pen for mark in marks})]
    labels = sum(len(pen.choice.labels) for pen in pens)
    large = sum(sum(mark.span_cm > 4 for mark in pen.marks) - len(pen.rings) for pen in pens)
    labelled_share = min(1.0, 3 * labels / max(large, 1))
    # Blur closes the gaps between labels and drawings, so there the few labels that are found say little.
    blurred = bool(marks and np.median([mark.stroke_cm for mark in marks]) > BLURRED_STROKE_CM)
    lines = [it for pen in pens for it in pen.choice.labels if _is_plain(it)]
    labels_expected = len(lines) > LABELLED_BOARD * large or blurred
    drawings = _without_strays([it for pen in pens for it in pen.drawings(labelled_share)])
    if labels_expected:
        doubt_missing_labels(drawings, blurred)
        doubt_loose_parts(drawings, [mark for pen in pens for mark in pen.marks])
    return drawings


def _is_plain(label: Label) -> bool:
    """Ordinary writing has weak labels with short lines, where one letter stands beside another."""
    return bool(label.line and label.line.length_cm > TALLEST_LETTER_CM and label.number and label.odds > SURE_ODDS)


class _PenInk:
    """One pen's marks, with what has been made of them so far."""

    def __init__(self, marks: list[Mark], read: Reader) -> None:
        rings = _territory_rings(marks)
        for ring in rings:
            marks = [mark for mark in marks if mark not in ring.cut_from] + [*ring.marks, *ring.touching]
        self.marks, self.read = marks, read
        self.gaps_cm = gaps_cm(marks, FARTHEST_CM)
        self.held = {ring: [mark for mark in marks if ring.holds(mark)] for ring in rings}
        circles = {mark for ring in rings for mark in ring.marks}
        territorial = circles.union(*self.held.values())
        self.choice = choose_labels(
            propose_labels(marks, self.gaps_cm, find_lines(marks, self.gaps_cm), territorial), read
        )
        self.rings = [ring for ring in rings if not any(label.anchor in ring.marks for label in self.choice.labels)]

    def drawings(self, labelled_share: float) -> list[Drawing]:
        territories, groups = self._grouped(labelled_share)
        if self._find_untidy_labels([mark for group in groups for mark in unlabelled_marks(group)]):
            territories, groups = self._grouped(labelled_share)
        groups = [it for it in groups if it.label or sum(mark.span_cm for mark in it.marks) > SMALLEST_CM]
        drawings = [_drawing(group, self.choice.rivals) for group in groups]
        doubt_labels(drawings)
        doubt_broken_circles(drawings)
        return territories + drawings

    def _grouped(self, labelled_share: float) -> tuple[list[Drawing], list[Group]]:
        labels = self.choice.labels
        taken = {mark for label in labels for mark in label.marks} | {mark for it in self.rings for mark in it.marks}
        territories = {ring: Drawing(list(ring.marks), is_territory=True) for ring in self.rings}
        for ring, territory in territories.items():
            territory.maybe_too.update(ring.unseen)
            if not any(label.anchor in self.held[ring] for label in labels):
                territory.marks += [mark for mark in self.held[ring] if mark not in taken]
                taken.update(territory.marks)
        loose = [place for place, mark in enumerate(self.marks) if mark not in taken]
        marks = [self.marks[place] for place in loose]
        groups = []
        for group in group_marks(marks, self.gaps_cm[np.ix_(loose, loose)], labels, labelled_share):
            home = next((ring for ring in self.rings if all(map(ring.holds, group.marks))), None)
            if home and not group.label:
                territories[home].marks += group.marks
            else:
                groups.append(group)
        return list(territories.values()), groups

    def _find_untidy_labels(self, unlabelled: list[Mark]) -> bool:
        """Looks harder at ink that has no label yet, and says whether anything changed."""
        if not 0 < len(unlabelled) <= MOST_UNTIDY_MARKS:
            return False
        settled = self.choice.labels
        proposed = lone_numbers(unlabelled, gaps_cm(unlabelled, FARTHEST_CM), [it.reading for it in settled] + [1])
        cut_for = {}
        for cut in (cut for mark in unlabelled for cut in cuts(mark)):
            near = [it for it in unlabelled if it is not cut.whole and it.shape.distance(cut.whole.shape) < FARTHEST_CM]
            cost = CUT_COST + max(0, TALLEST_LETTER_CM - cut.line.length_cm) * 2
            parts = [*near, *cut.line.marks, *cut.rest]
            for label in propose_labels(parts, gaps_cm(parts, FARTHEST_CM), [cut.line], set()):
                if label.number:
                    proposed.append(replace(label, odds=label.odds - cost, cut_from=cut.whole))
                    cut_for[cut.line] = cut
        found = choose_labels(proposed, self.read, settled)
        self.choice = Choice(settled + found.labels, self.choice.rivals + found.rivals)
        # A cut that won no label is made too, if its mark is spare: the bar is then in doubt like any loose stroke.
        spare = {cut.whole: cut for cut in cut_for.values() if not any(cut.whole in it.claims for it in found.labels)}
        made = [*(cut_for[label.line] for label in found.labels if label.line), *spare.values()]
        for cut in made:
            self.marks = [mark for mark in self.marks if mark is not cut.whole] + [*cut.line.marks, *cut.rest]
        if made:
            self.gaps_cm = gaps_cm(self.marks, FARTHEST_CM)
        return bool(made or found.labels)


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


def _drawing(group: Group, rivals: list[Label]) -> Drawing:
    """With what its label surely says, and the doubt that other readings of the same ink leave."""
    label, own = group.label, set(group.marks)
    drawing = Drawing(group.marks, label=label, maybe_not=set(group.maybe_not), maybe_too=set(group.maybe_too))
    drawing.maybe_not.update(mark for rival in rivals for mark in rival.marks if mark in own)
    if label is None:
        return drawing
    # In a word, one letter can pass for the label of the next. A drawing is larger than its number's digits.
    digit_cm = np.ptp(upright_box(label.number, label.middle, label.reading)[1::2]) if label.number else 0
    if label.odds < SURE_ODDS or 2 * shapely.minimum_bounding_radius(joined(own)) < 1.25 * digit_cm:
        drawing.maybe_too.update(label.marks)
        return drawing
    others = [it for it in rivals if not label.claims.isdisjoint(it.claims) and it.odds > label.odds - SURE_ODDS]
    drawing.maybe_too.update(mark for it in others for mark in label.marks if mark not in it.marks and not it.number)
    lengths_cm = [it.line.length_cm for it in [label, *others] if it.line]
    if label.line and label.read and label.read.number_likelihood > 0.05 and np.ptp(lengths_cm) < 0.3:
        drawing.range_cm = label.line.length_cm
    if label.read and label.read.sure and all(it.read.value == label.read.value for it in others if it.read):
        drawing.power = label.read.value
    return drawing


def _without_strays(drawings: list[Drawing]) -> list[Drawing]:
    """Glare and shadow can give part of a drawing another pen's colour. Such a scrap is no drawing of its own."""
    kept = [drawing for drawing in drawings if drawing.label or drawing.is_territory]
    hosts = [(host, joined(host.marks)) for host in kept]
    for scrap in (drawing for drawing in drawings if not (drawing.label or drawing.is_territory)):
        shape = joined(scrap.marks)
        for host, ink in hosts:
            if host.pen != scrap.pen and shape.area < 0.6 * ink.area and _clings(shape, ink, host.is_territory):
                host.marks += scrap.marks
                host.maybe_not.update(scrap.marks)
                break
        else:
            kept.append(scrap)
    return kept


def _clings(scrap: BaseGeometry, ink: BaseGeometry, is_territory: bool) -> bool:
    if not shapely.dwithin(scrap.envelope, ink.envelope, STRAY_CM):
        return False
    if is_territory:  # an enemy may draw right up to it, so only a piece of the circle itself counts
        return bool(ink.convex_hull.boundary.buffer(2 * STRAY_CM).contains(scrap))
    return bool(ink.convex_hull.contains(scrap.centroid) or shapely.dwithin(scrap, ink, STRAY_CM))
