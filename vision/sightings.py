"""From a picture of a calibrated board to the objects and territories on it, in centimetres."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from shapely.geometry.base import BaseGeometry

from calibration.model import Calibration
from engine.reach import Length, Outline
from vision.drawings.drawing import Drawing
from vision.drawings.extents import doubt_slight_ink
from vision.drawings.powers import read_powers
from vision.drawings.sorting import sort_marks
from vision.ink import Ink
from vision.margins import hidden_areas, outline_drawings, range_length, seen_area, unread_if_obscured
from vision.marks import joined, trace_marks

MIRROR_VOTES = 1.3  # more than one clearly backward number, beyond any that are clearly not


@dataclass(frozen=True)
class Sighting:
    id: str
    kind: Literal["object", "territory"]
    colour: str
    outline: Outline
    power: int | None = None  # None unless surely read
    range: Length | None = None  # the length of its range line; None unless surely read
    label: BaseGeometry | None = None  # the ink of that line and number


def sight_either_way(ink: Ink, board: Calibration) -> tuple[Calibration, list[Sighting]]:
    """What is on the board, which is flipped if its numbers are written backwards, as some webcams show them."""
    drawings = sort_marks(trace_marks(ink, ink.pen_map, board), seen_area(ink, board))
    labels = [drawing.label for drawing in drawings if drawing.label and drawing.label.read]
    flipped = read_powers([(label.number, label.way) for label in labels], mirrored=True)
    # A 0, 1 or 8 reads either way, and has no say.
    if sum(b.likelihood - a.read.likelihood for a, b in zip(labels, flipped, strict=True) if a.read) > MIRROR_VOTES:
        board = board.flipped()
        drawings = sort_marks(trace_marks(ink, ink.pen_map, board), seen_area(ink, board))
    return board, _named(drawings, ink, board)


def _named(drawings: list[Drawing], ink: Ink, board: Calibration) -> list[Sighting]:
    if not drawings:
        return []
    drawings.sort(key=lambda it: it.naming_order)
    faint, hidden = trace_marks(ink, ink.faint_map, board), hidden_areas(ink, board)
    doubt_slight_ink(drawings, ink, board)
    outlines = outline_drawings(drawings, faint, ink, board, hidden)
    counts: Counter[str] = Counter()
    sightings = []
    for drawing, outline in zip(drawings, outlines, strict=True):
        unread_if_obscured(drawing, faint, hidden)
        counts[drawing.pen] += 1
        sightings.append(_sighting(f"{drawing.pen}-{counts[drawing.pen]}", drawing, outline))
    return sightings


def _sighting(name: str, drawing: Drawing, outline: Outline) -> Sighting:
    if drawing.is_territory:
        return Sighting(name, "territory", drawing.pen, outline)
    label = joined(drawing.label.marks) if drawing.label else None
    return Sighting(name, "object", drawing.pen, outline, drawing.power, range_length(drawing, outline), label)
