"""From a picture of a calibrated board to the objects and territories on it, in centimetres."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from shapely.geometry.base import BaseGeometry

from calibration.model import Calibration
from engine.reach import Length, Outline
from vision.drawings import Drawing, sort_marks
from vision.ink import Ink
from vision.margins import outline_drawings
from vision.marks import Mark, joined, trace_marks
from vision.numbers import Reading, read_numbers
from vision.patches import cut_patch


@dataclass(frozen=True)
class Sighting:
    id: str
    kind: Literal["object", "territory"]
    colour: str
    outline: Outline
    power: int | None = None  # None unless surely read
    range: Length | None = None  # the length of its range line; None unless surely read
    label: BaseGeometry | None = None  # the ink of that line and number


def sight(ink: Ink, board: Calibration) -> list[Sighting]:
    """Named by colour and numbered from the left, objects before territories."""

    def read(numbers: Sequence[tuple[tuple[Mark, ...], complex]]) -> list[Reading]:
        return read_numbers([cut_patch(ink, board, marks, reading) for marks, reading in numbers])

    drawings = sort_marks(trace_marks(ink, ink.pen_map, board), read)
    if not drawings:
        return []
    drawings.sort(key=lambda it: (it.pen, it.is_territory, min(mark.shape.bounds for mark in it.marks)))
    outlines = outline_drawings(drawings, trace_marks(ink, ink.faint_map, board), ink, board)
    counts: Counter[str] = Counter()
    sightings = []
    for drawing, outline in zip(drawings, outlines, strict=True):
        counts[drawing.pen] += 1
        sightings.append(_sighting(f"{drawing.pen}-{counts[drawing.pen]}", drawing, outline))
    return sightings


def _sighting(name: str, drawing: Drawing, outline: Outline) -> Sighting:
    if drawing.is_territory:
        return Sighting(name, "territory", drawing.pen, outline)
    reach = None
    if drawing.range_cm is not None:
        reach = Length(drawing.range_cm, 1.4 * outline.edge_error_cm)
    label = joined(drawing.label.marks) if drawing.label else None
    return Sighting(name, "object", drawing.pen, outline, drawing.power, reach, label)
