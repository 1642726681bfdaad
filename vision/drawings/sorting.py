"""Sorts one board's marks into territories, drawings and labels."""

from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from vision.drawings.doubts import carry_readings, doubt_broken_circles, doubt_label_places, doubt_loose_parts
from vision.drawings.drawing import Drawing as Drawing
from vision.drawings.grouping import Grouper
from vision.drawings.labels import DOUBT_ODDS, Expected, find_labels
from vision.drawings.layout import Layout
from vision.drawings.proposals import SMALLEST_DRAWING_CM, Label
from vision.drawings.rings import find_territories
from vision.marks import Mark, joined

LARGE_MARK_CM = 4.0
LARGE_MARKS_A_FIGURE = 3  # its line, and one or two of its drawing's
LABELLED_BOARD = 0.3  # with this share of its ink under labels, a board is a game's and not a page of writing
STRAY_CM = 0.4
STRAY_SHARE = 0.6  # of its host's ink


def sort_marks(marks: list[Mark], seen: BaseGeometry | None = None) -> list[Drawing]:
    """`seen` is the part of the board that is in view, if not all is."""
    pens = sorted({mark.pen for mark in marks})
    layouts = [Layout(*find_territories([mark for mark in marks if mark.pen == pen], seen)) for pen in pens]
    readings = [find_labels(layout, Expected()) for layout in layouts]
    labels = sum(label.odds > DOUBT_ODDS for best, *_ in readings for label in best)
    large = sum(mark.span_cm > LARGE_MARK_CM for it in layouts for mark in set(it.marks) - it.circles)
    labelled_share = min(1.0, LARGE_MARKS_A_FIGURE * labels / max(large, 1))
    drawings = []
    for layout, each in zip(layouts, readings, strict=True):
        grouper = Grouper(labelled_share)
        drawings += carry_readings([_drawings(layout, reading, grouper) for reading in each])
    drawings = _without_strays([it for it in drawings if it.label or not is_slip(it.marks)])
    doubt_broken_circles(drawings)
    doubt_label_places(drawings, labelled_share > LABELLED_BOARD)
    if labelled_share > LABELLED_BOARD:
        doubt_loose_parts(drawings, [mark for layout in layouts for mark in layout.marks])
    return drawings


def is_slip(marks: list[Mark]) -> bool:
    """Too little ink to be a drawing."""
    return sum(mark.span_cm for mark in marks) <= SMALLEST_DRAWING_CM


def without_labels(layout: Layout, labels: list[Label]) -> tuple[Layout, dict[Mark, Label]]:
    """The ink that is left for drawings, and the mark of it that each label is anchored to."""
    cuts = {label.line.cut_from: label.line.rest for label in labels if label.line and label.line.cut_from}
    written = {mark for label in labels for mark in label.marks}
    rest = [piece for pieces in cuts.values() for piece in pieces if piece not in written]
    anchors = {cuts.get(label.anchor, [label.anchor])[0]: label for label in labels}
    return layout.changed({*written, *cuts}, rest), anchors


def _drawings(layout: Layout, labels: list[Label], grouper: Grouper) -> list[Drawing]:
    """One reading of one pen's ink. A circle with a label over it is an object, and one may stand in a territory."""
    layout, anchors = without_labels(layout, labels)
    territories, taken = {}, set[Mark]()
    for ring in (ring for ring in layout.rings if anchors.keys().isdisjoint(ring.marks)):
        held = [mark for mark in layout.marks if mark in layout.held and ring.holds(mark)]
        own = [*ring.marks, *(held if anchors.keys().isdisjoint(held) else ())]
        territories[ring] = Drawing(own, is_territory=True, maybe_too=set(ring.unseen))
        taken.update(own)
    objects = []
    for drawing in grouper.drawings(layout.changed(taken), anchors):
        home = next((ring for ring in territories if all(map(ring.holds, drawing.marks))), None)
        if home and not drawing.label:
            territories[home].marks += drawing.marks
        else:
            objects.append(replace(drawing, marks=list(drawing.marks)))
    return [*territories.values(), *objects]


def _without_strays(drawings: list[Drawing]) -> list[Drawing]:
    """Glare and shadow can give part of a drawing another pen's colour. Such a scrap is no drawing of its own."""
    kept = [drawing for drawing in drawings if drawing.label or drawing.is_territory]
    hosts = [(host, joined(host.marks)) for host in kept]
    for scrap in (drawing for drawing in drawings if not (drawing.label or drawing.is_territory)):
        shape = joined(scrap.marks)
        for host, ink in hosts:
            if host.pen != scrap.pen and shape.area < STRAY_SHARE * ink.area and _clings(shape, ink, host.is_territory):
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
