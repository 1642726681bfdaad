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
from inkref.games.draw.sight import Stroke, ink_of, outline_of, polygons
from vision.background.far_numbers import WAYS_UP
from vision.background.sittings import Sorted, sort_as_one, span_cm
from vision.drawings.numbers import Reading, read_numbers
from vision.drawings.range_lines import as_line
from vision.marks import Mark, joined

LINE_SLACK_CM, LINE_SLACK_SHARE = 0.6, 0.2  # a range line drawn by eye is this near the card's range
DIGIT_CM = 3.8  # the most that a digit spans
DIGIT_FROM_LINE_CM = 2.0
SHORTEST_LINE_CM = 0.8
MOST_NUMBER_MARKS = 4
SLANT = 0.5  # of a stroke's distance from the line
TOUCHING_CM = 0.1
CHIP_CM = 0.5  # a stroke this near to a label that is whole without it may still be a piece of it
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
    if card is None:
        return _as_found(found, strokes)
    drawing, label = found.drawing, found.line + found.number
    written = drawing.label.read if drawing.label else None
    agrees = card.power in (drawing.power, written and written.value)
    measures = bool(found.line) and _right_length(found.line, card)
    if agrees and measures:
        return _as_found(found, strokes, borne_out=True)
    promised = _promised_labels(marks, card)
    if read := next((each for each in promised if _reads_as(each[1:], card.power)), None):
        return _without(read, marks, strokes)
    if agrees and drawing.power is not None:
        return _as_found(found, strokes)
    # What is left is a label with a slip in it, or else the ground, a wheel, an arrow or a sun's rays.
    credible = bool(label) and _stands_clear(label, drawing.marks) and (measures or agrees or drawing.power is not None)
    promised = [each for each in promised if _stands_clear(each, marks)]
    if _fits(marks, card):
        doubtful = label if credible and found.line else next((each for each in promised if len(each) == 1), [])
        return _without(doubtful, drawing.marks if doubtful is label else marks, strokes, in_doubt=True)
    if credible:
        return _as_found(found, strokes, borne_out=measures and _fits(drawing.marks, card))
    fitting = [each for each in promised if _fits([mark for mark in marks if mark not in each], card)]
    return _without(max(fitting, key=len, default=[]), marks, strokes)


def _as_found(found: Sorted, strokes: Sequence[Stroke], borne_out: bool = False) -> Parted:
    drawing, label = found.drawing, found.line + found.number
    maybe_too = [] if borne_out else list(drawing.maybe_too)
    maybe_not = [mark for mark in drawing.maybe_not if not borne_out or mark.shape.dwithin(joined(label), CHIP_CM)]
    outline = outline_of(drawing.marks, strokes, maybe_too, maybe_not)
    return Parted(outline, ink_of(label) if label else None, drawing.power, drawing.range_cm)


def _without(label: list[Mark], marks: list[Mark], strokes: Sequence[Stroke], in_doubt: bool = False) -> Parted:
    body = [mark for mark in marks if mark not in label]
    return Parted(outline_of(body, strokes, maybe_too=label if in_doubt else ()), ink_of(label) if label else None)


def _promised_labels(marks: list[Mark], card: Card | Drawing) -> list[list[Mark]]:
    """Each is a line as long as the card's range, then the marks beside or beyond it that may be its number."""
    found = []
    for mark in marks:
        if not (line := as_line((mark,), SHORTEST_LINE_CM)) or not _right_length([mark], card):
            continue
        along = (line.end - line.start) / line.length_cm
        others = [other for other in marks if other is not mark]
        depths_cm = {other: ((other.hull @ (1, 1j) - line.start) / along).imag for other in others}
        # The drawing's side is the one with most ink: a digit can be taller than any stroke of a small drawing.
        side = np.sign(sum(other.shape.area * depths_cm[other].mean() for other in others))
        others.sort(key=lambda other: side * depths_cm[other].mean())
        for count in reversed(range(min(MOST_NUMBER_MARKS + 1, len(others)))):
            number, body = others[:count], others[count:]
            # A short line's direction is rough, so a drawing's far corner may seem to cross it.
            one_side = all((side * depths_cm[it]).min() > -SLANT * mark.shape.distance(it.shape) for it in body)
            beyond = all((side * depths_cm[it]).min() < 0 and _by_line(it, [mark, *number]) for it in number)
            if one_side and beyond:
                found.append([mark, *number])
    return found


def _stands_clear(label: list[Mark], marks: list[Mark]) -> bool:
    return not joined(label).dwithin(joined(mark for mark in marks if mark not in label), TOUCHING_CM)


def _reads_as(number: list[Mark], power: int) -> bool:
    readings = _read([(tuple(number), way) for way in WAYS_UP]) if number else []
    return any(reading.sure and reading.value == power for reading in readings)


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
