"""Measures one photo of a board."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

import shapely

from calibration.arrays import Picture
from calibration.model import Calibration
from calibration.reuse import reuse
from engine.reach import Gap, gap
from inkref.errors import RequestError
from vision.ink import find_ink
from vision.pens.samples import PenSample
from vision.quality import check_detail, check_picture
from vision.sightings import Sighting, sight_either_way

MIRROR_WARNING = "The numbers are written backwards, so the picture was taken to be mirrored and was flipped."
NOT_MIRRORED_WARNING = "The numbers read the right way round as they are, so the picture was not flipped."

BoardFinder = Callable[[Picture], Calibration]


@dataclass(frozen=True, eq=False)
class Measurement:
    """What is on a board, in centimetres from the top left of its writing surface."""

    picture: Picture = field(repr=False)
    calibration: Calibration = field(repr=False)
    objects: tuple[Sighting, ...]
    warnings: tuple[str, ...] = ()

    def find(self, name: str) -> Sighting:
        """The object called `name`, however it is typed: `red-1`, `Red 1` or `red1`."""
        for sighting in self.objects:
            if _plain(sighting.id) == _plain(name):
                return sighting
        names = ", ".join(sighting.id for sighting in self.objects[:40]) + (" and more" if self.objects[40:] else "")
        raise RequestError(
            f"Nothing on this board is called {name[:40]!r}. It has {names}. "
            "`inkref measure --out` draws the names on the picture."
        )

    def distance(self, a: str, b: str) -> Gap:
        """From nearest ink to nearest ink, with its margin."""
        return gap(self.find(a).outline, self.find(b).outline)

    def distances(self) -> list[tuple[Sighting, Sighting, Gap]]:
        """Every pair, so that players who share a pen are served too."""
        shapely.prepare([sighting.outline.shape for sighting in self.objects])  # indexes each for its many searches
        return [(a, b, gap(a.outline, b.outline)) for a, b in combinations(self.objects, 2)]


def saved_board(path: Path, mirror: bool) -> BoardFinder:
    from calibration.file import load  # YAML and pydantic are slow to import, and most runs need neither

    saved = load(path)
    if mirror and not saved.mirrored:
        saved = saved.flipped()
    return lambda picture: reuse(saved, picture)


def measure_picture(picture: Picture, find_board: BoardFinder, samples: Sequence[PenSample] = ()) -> Measurement:
    warnings = check_picture(picture)
    found = find_board(picture)
    ink = find_ink(picture, found.outline_px, found.covered_px, samples)
    warnings += check_detail(ink, found)
    board, objects = sight_either_way(ink, found)
    if not objects:
        raise RequestError("The board is blank: no drawing was found. If there is one, move closer or add light.")
    if board is not found:
        warnings.append(MIRROR_WARNING if board.mirrored else NOT_MIRRORED_WARNING)
    return Measurement(picture, board, tuple(objects), (*board.warnings, *warnings))


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
