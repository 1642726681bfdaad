"""Parts one turn's ink into the drawing and its label (D4), and knows a label that is written later or updated (D6)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import shapely
from shapely.geometry.base import BaseGeometry

from engine.draw.cards import Card, Kind
from engine.draw.state import Drawing
from engine.reach import Outline
from inkref.games.draw.record import Record
from inkref.games.draw.sight import Sight, Stroke, ink_of, outline_of, polygons, rounded
from vision.drawings.extents import at_least
from vision.drawings.labels import LINE_SLACK_CM as LINE_SLACK_CM
from vision.drawings.proposals import GLYPH_GAP_CM
from vision.drawings.sittings import as_one, is_label, label_updates
from vision.marks import Mark, share_inside

TOUCHING_CM = 0.1


@dataclass(frozen=True)
class Parted:
    outline: Outline
    label: Outline | None = None
    power: int | None = None  # as written, if it is surely read
    range_cm: float | None = None


def part(strokes: Sequence[Stroke], card: Card | Drawing | None, deck: Iterable[Card] = ()) -> Parted:
    """Where the card is not known, the powers of the `deck` are evidence."""
    marks = [Mark(strokes[0].pen, stroke.shape) for stroke in strokes]
    objects = (it for it in deck if it.kind is Kind.OBJECT)
    powers = {power for it in objects for power in (range(1, it.power + 1) if it.budget else [it.power])}
    found = as_one(marks, (card.power, card.range_cm) if card else None, powers)
    outline = outline_of(found.marks, strokes, sorted(found.maybe_too, key=lambda mark: mark.shape.bounds))
    if (found.maybe_not or found.unsure_areas) and (sure := at_least(found)):
        outline = replace(outline, at_least=rounded(sure))
    label = found.line + found.number
    return Parted(outline, ink_of(label) if label else None, found.power, found.range_cm)


def is_its_label(strokes: Sequence[Stroke], drawing: Drawing, record: Record, sight: Sight) -> bool:
    """Whether new ink reads as the drawing's label, with whatever is left of its old one."""
    hull = drawing.outline.shape.convex_hull
    old = [Mark(strokes[0].pen, part) for part in polygons(_old_label(drawing, record))]
    # A strike and the digit under it are one mark, which the record knows only in pieces.
    label = [it for it in sight.strokes if any(it.shape.intersects(piece.shape) for piece in (*old, *strokes))]
    body = [Mark(strokes[0].pen, part) for part in polygons(drawing.outline.shape)]
    clear = all(share_inside([it], hull) < 1 / 2 for it in label)
    return bool(label) and clear and is_label([Mark(strokes[0].pen, it.shape) for it in label], body)


def updates(strokes: Sequence[Stroke], drawing: Drawing, record: Record) -> list[Mark]:
    """The new strokes that could update the drawing's label, or write it again, if a modifier calls for that."""
    shapes = [it.outline.shape for it in record.state.drawings]
    hulls = [it.outline.shape.convex_hull for it in record.state.objects(drawing.owner)]
    clear = [
        it
        for it in strokes
        if not shapely.dwithin(shapes, it.shape, TOUCHING_CM).any()
        and all(share_inside([it], hull) < 1 / 2 for hull in hulls)
    ]
    return label_updates(clear, _old_label(drawing, record))


def _old_label(drawing: Drawing, record: Record) -> list[BaseGeometry]:
    """The ink that was set aside beside the drawing, and not on any."""
    hulls = [it.outline.shape.convex_hull for it in record.state.drawings]
    opened = [record.open.label] if record.open and record.open.label else []
    aside = [Mark("", part) for trace in (*record.aside, *opened) for part in polygons(trace.shape)]
    aside = [it for it in aside if not shapely.contains(hulls, it.shape.centroid).any()]
    near = [it.shape for it in aside if drawing.outline.shape.dwithin(it.shape, GLYPH_GAP_CM)]
    return [it.shape for it in label_updates(aside, near)]
