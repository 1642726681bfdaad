"""Parts one turn's ink into the drawing and its label (D4), with the card as evidence where it is known."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from engine.draw.cards import Card
from engine.draw.placement import SIZE_GRACE
from engine.draw.state import Drawing
from engine.reach import Outline
from inkref.referee.draw.sight import Stroke, ink_of, outline_of, polygons, span_cm
from vision.live.sittings import sort_as_one
from vision.marks import Mark, joined
from vision.numbers import Reading, read_numbers
from vision.range_lines import as_line

LINE_SLACK_CM, LINE_SLACK_SHARE = 0.6, 0.2  # a range line drawn by eye is this near the card's range
DIGIT_CM = 3.8  # the most that a digit spans
DIGIT_FROM_LINE_CM = 2.0
SHORTEST_LINE_CM = 0.8
PATCH_PX = 96


@dataclass(frozen=True)
class Parted:
    outline: Outline
    label: Outline | None = None
    power: int | None = None  # as written, if it is surely read
    range_cm: float | None = None


def part(strokes: Sequence[Stroke], card: Card | Drawing | None) -> Parted:
    marks = [Mark(strokes[0].pen, stroke.shape) for stroke in strokes]
    found = sort_as_one(marks, _read)
    drawing, label = found.drawing, found.line + found.number
    if card and found.line and _right_length(found.line, card):
        written = drawing.label and drawing.label.read
        if (written and written.value == card.power) or (found.number and _fits(drawing.marks, card)):
            drawing.maybe_too = set()
            drawing.maybe_not = {mark for mark in drawing.maybe_not if _by_line(mark, label)}
    elif card and (promised := _promised_label(marks, card)):
        body = [mark for mark in marks if mark not in promised]
        # A bare line may be the ground that the drawing stands on, unless the drawing is too large with it.
        doubt = promised if len(promised) == 1 and _fits(marks, card) else []
        return Parted(outline_of(body, strokes, maybe_too=doubt), ink_of(promised))
    elif card and _fits(marks, card) and drawing.power != card.power and not (found.line and drawing.power):
        return Parted(outline_of(marks, strokes))  # an arrow or a sun's rays: nothing in it says what the card does
    outline = outline_of(drawing.marks, strokes, list(drawing.maybe_too), list(drawing.maybe_not))
    return Parted(outline, ink_of(label) if label else None, drawing.power, drawing.range_cm)


def _promised_label(marks: list[Mark], card: Card | Drawing) -> list[Mark]:
    """A line as long as the card's range that stands clear of the drawing, with any small marks on its far side."""
    found = []
    for mark in marks:
        if not (line := as_line((mark,), SHORTEST_LINE_CM)) or not _right_length([mark], card):
            continue
        along = (line.end - line.start) / line.length_cm
        others = [other for other in marks if other is not mark]
        largest = max(others, key=lambda other: other.span_cm, default=mark)
        depths_cm = {other: ((other.hull @ (1, 1j) - line.start) / along).imag for other in others}
        side = np.sign(depths_cm[largest].mean()) if others else 0
        number = [other for other in others if (side * depths_cm[other]).min() < 0]
        if side and largest not in number and all(_by_line(other, [mark, *number]) for other in number):
            found.append([mark, *number])
    label = max(found, key=len, default=[])
    if len(label) > 1 and _fits(marks, card):
        readings = _read([(tuple(label[1:]), way) for way in (1, -1, 1j, -1j)])
        return label if any(reading.sure and reading.value == card.power for reading in readings) else []
    return label


def _by_line(mark: Mark, label: Sequence[Mark]) -> bool:
    others = joined(other for other in label if other is not mark)
    return mark.span_cm < DIGIT_CM and bool(mark.shape.dwithin(others, DIGIT_FROM_LINE_CM))


def _right_length(line: Sequence[Mark], card: Card | Drawing) -> bool:
    return abs(span_cm(line) - card.range_cm) < LINE_SLACK_CM + LINE_SLACK_SHARE * card.range_cm


def _fits(marks: Sequence[Mark], card: Card | Drawing) -> bool:
    return not card.size_cm or span_cm(marks) <= card.size_cm * (1 + SIZE_GRACE)


def _read(numbers: Sequence[tuple[tuple[Mark, ...], complex]]) -> list[Reading]:
    return read_numbers([_painted(marks, reading) for marks, reading in numbers])


def _painted(marks: Sequence[Mark], reading: complex) -> NDArray[np.float32]:
    """The marks as a small upright picture. `reading` is the unit direction in which they are read."""
    rings = shapely.get_rings(polygons([mark.shape for mark in marks]))
    turned = [shapely.get_coordinates(ring) @ (1, 1j) / reading for ring in rings]
    spots = np.concatenate(turned)
    corner = complex(spots.real.min(), spots.imag.min())
    px_per_cm = (PATCH_PX - 8) / max(np.ptp(spots.real), np.ptp(spots.imag))
    placed = [(ring - corner) * px_per_cm + 4 + 4j for ring in turned]
    patch = np.zeros((PATCH_PX, PATCH_PX), np.uint8)
    cv2.fillPoly(patch, [np.rint([ring.real, ring.imag]).T.astype(np.int32) for ring in placed], (1,))
    return patch.astype(np.float32)
