"""Sorts ink that appeared together. In one place and one pen, that is one drawing, whatever its gaps."""

from collections.abc import Collection, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from vision.drawings.doubts import carry_readings, doubt_label_places
from vision.drawings.drawing import Drawing
from vision.drawings.grouping import SMALL_DRAWING_CM
from vision.drawings.labels import DOUBT_ODDS, MOST_MARKS, Expected, find_labels
from vision.drawings.layout import Layout
from vision.drawings.powers import LARGEST_DIGIT_CM
from vision.drawings.proposals import FAR_NUMBER_CM, GLYPH_GAP_CM
from vision.drawings.sorting import LARGE_MARK_CM, is_slip, sort_marks, without_labels
from vision.marks import Mark, gaps_cm, joined, share_inside, span_cm
from vision.segmentation.pieces import connected

ONE_PLACE_CM = 4.5  # from a drawing to its label, at most
MISJUDGED_SHARE = 0.15  # of the main pen's ink in one place
RINGED_DIGIT_CM = 1.25 * LARGEST_DIGIT_CM


def sort_sitting(groups: list[list[Mark]]) -> list[Drawing]:
    """The drawings in the groups that `places` gave. Slips of the pen are left out."""
    drawings = [drawing for marks in groups for drawing in _sort_place(marks)]
    bare = [it for it in drawings if not (it.label or it.is_territory)]
    # A number with no line may stand well away from its drawing. In a lone photo, it could be anyone's.
    for number in (it for it in bare if span_cm(it.marks) < 2 * LARGEST_DIGIT_CM):
        shape = joined(number.marks)
        hosts = [it for it in bare if it is not number and it.pen == number.pen and it in drawings]
        host = min(hosts, key=lambda it: shape.distance(joined(it.marks)), default=None)
        if host and number in drawings and shape.dwithin(joined(host.marks), FAR_NUMBER_CM):
            both = as_one(host.marks + number.marks)
            if set(both.number) in (set(number.marks), set(host.marks)):
                drawings = [it for it in drawings if it is not host and it is not number] + [both]
    return sorted(drawings, key=lambda it: -span_cm(it.all_marks))


def places(marks: list[Mark]) -> list[list[Mark]]:
    """The marks in groups that lie together and have one pen."""
    if not marks:
        return []
    place_of = connected(len(marks), *np.nonzero(np.isfinite(gaps_cm(marks, ONE_PLACE_CM))))
    groups = [[marks[at] for at in np.flatnonzero(place_of == place)] for place in np.unique(place_of)]
    return [own for group in groups for own in _by_pen(group)]


def _by_pen(marks: list[Mark]) -> list[list[Mark]]:
    """Thin, lone strokes show their colour least, so a scrap or a label in a second pen is another pen misjudged."""
    pens = sorted({mark.pen for mark in marks})
    kept: list[list[Mark]] = []
    for own in sorted(([it for it in marks if it.pen == pen] for pen in pens), key=lambda own: -joined(own).area):
        ink = joined(own)
        for host in sorted(kept, key=lambda host: ink.distance(joined(host))):
            recoloured, hosts_ink = [Mark(host[0].pen, mark.shape) for mark in own], joined(host)
            slight = span_cm(own) < SMALL_DRAWING_CM or ink.area < MISJUDGED_SHARE * hosts_ink.area
            if slight or share_inside(own, hosts_ink.convex_hull) > 1 / 2 or is_label(recoloured, host):
                host += recoloured
                break
        else:
            kept.append(own)
    return kept


def is_label(marks: Sequence[Mark], figure: Sequence[Mark]) -> bool:
    """Whether all of `marks` are the label of the drawing in `figure`, or are a part of its label."""
    return len(marks) + len(figure) <= MOST_MARKS and set(marks).isdisjoint(as_one([*figure, *marks]).marks)


def label_updates(marks: Sequence[Mark], label: Sequence[BaseGeometry]) -> list[Mark]:
    """Those of `marks` that could strike out, add to, circle or lengthen the label whose ink is `label`."""
    left = [mark for mark in marks if _fits_a_label(mark)]
    found: list[Mark] = []
    reached = list(label)
    while near := [mark for mark in left if shapely.dwithin(mark.shape, reached, GLYPH_GAP_CM).any()]:
        found, left, reached = found + near, [it for it in left if it not in near], [it.shape for it in near]
    return found


def _fits_a_label(mark: Mark) -> bool:
    """No taller than a digit with a ring round it. A line or a struck number may be much wider."""
    corners = shapely.get_coordinates(mark.shape.oriented_envelope) @ (1, 1j)
    return bool(np.abs(np.diff(corners)).min() < RINGED_DIGIT_CM)


def as_one(marks: Sequence[Mark], card: tuple[int, float] | None = None, powers: Collection[int] = ()) -> Drawing:
    """Marks that are known to be one object and perhaps its label. `card` and `powers` are as in `Expected`."""
    layout = Layout(marks)
    readings = []
    for labels in find_labels(layout, Expected(powers, card, one_drawing=True)):
        readings.append([Drawing.under(labels[0] if labels else None, without_labels(layout, labels)[0].marks)])
    drawings = carry_readings(readings)
    doubt_label_places(drawings, labels_expected=False)
    return drawings[0]


def _sort_place(marks: list[Mark]) -> list[Drawing]:
    """One drawing, unless a territory or a second label shows that there are more."""
    if is_slip(marks):
        return []
    if len(marks) > MOST_MARKS:
        return [Drawing(marks)]
    drawings = sort_marks(marks)
    territories = sum(it.is_territory for it in drawings)
    labelled = sum(it.label is not None and it.label.odds > DOUBT_ODDS for it in drawings)
    large = sum(not it.is_territory and span_cm(it.marks) > LARGE_MARK_CM for it in drawings)
    if territories + labelled > 1 or (territories and large):
        return drawings
    return [Drawing(marks, is_territory=True) if territories else as_one(marks)]
