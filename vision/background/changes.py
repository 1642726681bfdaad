"""The plain values that watching a board gives.

Frames become `Settled` pictures (steady.py), which need no calibration. Settled pictures become `Changes`
(ink_watch.py), in centimetres. A replay starts from stored pictures, so the second stage rests on nothing else.
"""

from dataclasses import dataclass
from typing import Literal

import shapely
from shapely.geometry.base import BaseGeometry

from calibration.model import Calibration
from engine.reach import Length, Outline
from vision.arrays import Floats, Picture

BoxPx = tuple[int, int, int, int]  # left, top, right and bottom, the last two excluded


@dataclass(frozen=True, eq=False)
class Settled:
    """The board with nobody in the way, in the camera's present pixels."""

    t: float  # seconds on the source's clock
    picture: Picture  # never written to again
    changed_px: tuple[BoxPx, ...] = ()  # where it differs from the one before; all of it for the first
    blocked_px: tuple[Floats, ...] = ()  # polygons where someone is in the way, so that the picture is a memory
    moved: bool = False  # the camera or the board was knocked since the one before
    vacated_px: tuple[Floats, ...] = ()  # polygons that someone has left who was in the pictures before


@dataclass(frozen=True)
class Figure:
    """Ink that is known under one id. Ids, such as red-3, are never used twice."""

    id: str
    kind: Literal["object", "territory"]
    colour: str
    outline: Outline  # without its label; a territory includes its mark
    line: BaseGeometry | None = None  # the ink of its range line
    number: BaseGeometry | None = None  # the ink of its power
    power: int | None = None  # None unless surely read
    range: Length | None = None  # None unless surely read

    @property
    def ink(self) -> BaseGeometry:
        """The drawing and its label."""
        parts = [part for part in (self.outline.shape, self.line, self.number) if part is not None]
        return shapely.MultiPolygon(list(shapely.get_parts(parts)))


@dataclass(frozen=True)
class Removal:
    """Ink that one figure has lost. The share is of all that it ever had, so two half wipes add up to a whole."""

    figure: Figure  # as it was drawn
    gone: BaseGeometry  # what went just now
    left: BaseGeometry  # what remains of the drawing, without its label
    drawing_share: float  # 0 when only the label was wiped
    whole: bool  # no more than specks of the drawing remain, and the id is finished with


@dataclass(frozen=True, eq=False)
class Changes:
    """What one settled picture showed. It may be nothing."""

    t: float
    calibration: Calibration  # for this picture; it follows a knock
    first: bool = False  # `added` is what was there at the start
    added: tuple[Figure, ...] = ()  # new ink only, even where it touches older ink
    uncovered: tuple[Figure, ...] = ()  # there all along, but hidden until now
    labelled: tuple[Figure, ...] = ()  # older figures whose label has been written or rewritten
    removed: tuple[Removal, ...] = ()
    moved: bool = False
    blocked: tuple[BaseGeometry, ...] = ()  # where the board cannot be seen now
