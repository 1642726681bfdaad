"""Measures one photo of a board."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import ArrayLike

from calibration.arrays import Picture, Points, as_points
from calibration.calibrating import calibrate
from calibration.model import Calibration, Span
from calibration.references.given import References
from calibration.reuse import check_shape, reuse
from engine.reach import Gap, gap
from inkref.errors import USER_ERRORS, RequestError
from vision.ink import find_ink
from vision.pens.samples import PenSample
from vision.quality import check_detail, check_picture
from vision.segmentation.bands import without_bands
from vision.sightings import Sighting, sight_either_way

MIRROR_WARNING = "The numbers are written backwards, so the picture was taken to be mirrored and was flipped."
NOT_MIRRORED_WARNING = "The numbers read the right way round as they are, so the picture was not flipped."

OUTLINE_CM = 0.05  # an outline is simplified by up to this

BoardFinder = Callable[[Picture], Calibration]


@dataclass(frozen=True, eq=False)
class Measurement:
    """What is on a board, in centimetres from the top left of its play area."""

    picture: Picture = field(repr=False)
    calibration: Calibration = field(repr=False)
    objects: tuple[Sighting, ...]
    warnings: tuple[str, ...] = ()

    def find(self, name: str) -> Sighting:
        """The object called `name`, however it is typed: `red-1`, `Red 1` or `red1`."""
        if not isinstance(name, str):
            raise RequestError(f"Give an object by its id, as in 'red-1', not {name!r:.40}.")
        for sighting in self.objects:
            if _plain(sighting.id) == _plain(name):
                return sighting
        names = ", ".join(sighting.id for sighting in self.objects[:40]) + (" and more" if self.objects[40:] else "")
        raise RequestError(
            f"Nothing on this board is called {name[:40]!r}. It has {names or 'no drawings'}. "
            "`inkref measure --out` draws the names on the picture."
        )

    def distance(self, a: str, b: str) -> Gap:
        """From nearest ink to nearest ink, with its margin."""
        return gap(self.find(a).outline, self.find(b).outline)

    def distances(self) -> list[tuple[Sighting, Sighting, Gap]]:
        """Every pair, so that players who share a pen are served too."""
        shapely.prepare([sighting.outline.shape for sighting in self.objects])  # indexes each for its many searches
        return [(a, b, gap(a.outline, b.outline)) for a, b in combinations(self.objects, 2)]

    def to_cm(self, points_px: ArrayLike) -> Points:
        """(N, 2) places on the board, for one pixel or several."""
        return self.calibration.to_cm(points(points_px))

    def to_px(self, points_cm: ArrayLike) -> Points:
        return self.calibration.to_px(points(points_cm))

    def length(self, from_px: ArrayLike, to_px: ArrayLike) -> Span:
        """Between two pixels of the photo, with its margin."""
        return self.calibration.length(points(from_px), points(to_px))

    def box_px(self, name: str) -> tuple[float, float, float, float]:
        """Left, top, right and bottom in the photo."""
        hull_px = self.calibration.to_px(shapely.get_coordinates(self.find(name).outline.shape.convex_hull))
        left, top, right, bottom = np.concatenate([hull_px.min(axis=0), hull_px.max(axis=0)]).tolist()
        return left, top, right, bottom

    def outline_cm(self, name: str) -> list[Points]:
        """The outer edge of each separate piece of its ink."""
        pieces = shapely.get_parts(self.find(name).outline.shape.simplify(OUTLINE_CM))
        return [shapely.get_coordinates(getattr(piece, "exterior", piece)) for piece in pieces]

    def outline_px(self, name: str) -> list[Points]:
        return [self.calibration.to_px(piece) for piece in self.outline_cm(name)]


def points(given: ArrayLike) -> Points:
    """One (x, y), or several, as a program gave them."""
    with refusing("Give each point as two numbers, (x, y)."):
        if np.shape(given)[-1:] != (2,) or not np.isfinite(found := as_points(given)).all():
            raise ValueError
    return found


@contextmanager
def refusing(message: str) -> Iterator[None]:
    """Turns Python's complaint about an argument into one for the user."""
    try:
        yield
    except USER_ERRORS:
        raise
    except (TypeError, ValueError, OverflowError):
        raise RequestError(message) from None


def fresh_board(references: References) -> BoardFinder:
    return lambda picture: calibrate([picture], references)


def saved_board(path: Path, mirror: bool) -> BoardFinder:
    from calibration.file import load  # YAML and pydantic are slow to import, and most runs need neither

    saved = load(path)
    check_shape(saved)
    if mirror and not saved.mirrored:
        saved = saved.flipped()
    return lambda picture: reuse(saved, picture)


def measure_picture(
    picture: Picture, find_board: BoardFinder, samples: Sequence[PenSample] = (), *, blank_too: bool = False
) -> Measurement:
    """With `blank_too`, a surface with no drawings is no error, since lengths can still be taken on it."""
    warnings = check_picture(picture)
    picture = without_bands(picture)
    found = find_board(picture)
    ink = find_ink(picture, None if found.bounds == "view" else found.outline_px, found.covered_px, samples)
    warnings += check_detail(ink, found)
    board, objects = sight_either_way(ink, found)
    if not objects and not blank_too:
        raise RequestError("The board is blank: no drawing was found. If there is one, move closer or add light.")
    if board is not found:
        warnings.append(MIRROR_WARNING if board.mirrored else NOT_MIRRORED_WARNING)
    return Measurement(picture, board, tuple(objects), (*board.warnings, *warnings))


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
