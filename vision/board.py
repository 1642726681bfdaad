"""What vision knows of a board after each picture, as plain values in centimetres."""

from dataclasses import dataclass
from typing import Literal

import shapely
from shapely.geometry.base import BaseGeometry

from calibration.model import Calibration
from engine.reach import Length, Outline
from vision.arrays import Picture
from vision.drawings.sorting import Drawing
from vision.ink import Ink
from vision.margins import outline_drawings
from vision.marks import Mark, trace_marks

ChangeKind = Literal["present", "drawn", "labelled", "erased", "partly_erased", "label_erased"]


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
class FigureChange:
    kind: ChangeKind  # "present" is ink that nobody was seen to draw: there at the start, or hidden until now
    figure: Figure  # as it was drawn
    gone: BaseGeometry | None = None  # the ink that went just now
    share_erased: float = 0.0  # of all that the drawing ever had, so that two half wipes add up to a whole
    part_of: str | None = None  # the id that it went under, until its being wiped alone showed it to be a drawing


@dataclass(frozen=True, eq=False)
class BoardState:
    t: float  # seconds on the source's clock
    picture: Picture  # in the camera's own pixels, with the board as it last was wherever someone is in the way
    calibration: Calibration  # for that picture
    ink: Ink  # as that picture alone shows it
    marks: tuple[Mark, ...]  # all the ink that has not been wiped. A mark that has not changed stays the same object
    faint: tuple[Mark, ...]  # what may be more of it
    figures: tuple[Figure, ...]  # oldest first
    changes: tuple[FigureChange, ...]  # since the picture before
    hidden: tuple[BaseGeometry, ...]  # by glare and by things
    covered: tuple[BaseGeometry, ...]  # by what the caller knows not to be ink, such as cards
    blocked: tuple[BaseGeometry, ...]  # by someone in the way, or by movement
    first: bool
    moved: bool  # the camera or the board has, and has been followed

    def outline(self, mark: Mark) -> Outline:
        """One of `marks`, with its errors."""
        return outline_drawings([Drawing([mark])], list(self.faint), self.ink, self.calibration, list(self.hidden))[0]

    def retraced(self) -> list[Mark]:
        """The picture's own ink, with the changes that were too small to trust."""
        return trace_marks(self.ink, self.ink.pen_map, self.calibration)
