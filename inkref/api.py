"""The functions that `inkref` offers to Python programs."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from calibration.fit import calibrate
from calibration.size import parse_size
from cards.playing.reader import CardReader, SeenCard
from cards.playing.taught import load_lessons
from inkref.errors import RequestError
from inkref.measuring import Measurement, measure_picture
from vision.photo import Picture, open_photo
from vision.samples import parse_sample

Photo = str | PathLike[str] | Picture


def measure(
    photo: Photo,
    size: str,
    *,
    size_tolerance_cm: float = 0.5,
    corners_px: Sequence[Sequence[float]] | None = None,
    mirror: bool = False,
    pens: Sequence[str] = (),
) -> Measurement:
    """Finds the board in a photo, and the drawings on it. The arguments are those of `inkref measure`."""
    board = parse_size(size, size_tolerance_cm)
    return measure_picture(
        _picture(photo),
        lambda picture: calibrate(picture, board, corners_px=corners_px, mirror=mirror),
        [parse_sample(pen) for pen in pens],
    )


def read_cards(photo: Photo, taught: str | PathLike[str] | None = None) -> list[SeenCard]:
    """The playing cards in a photo, row by row. `taught` is a file made by `inkref cards --teach`."""
    return CardReader(load_lessons(Path(taught)) if taught else ()).read(_picture(photo))


def _picture(photo: Photo) -> Picture:
    if isinstance(photo, str | PathLike):
        return open_photo(Path(photo))
    if photo.ndim != 3 or photo.shape[2] != 3 or photo.dtype != "uint8":
        raise RequestError("Give a file's path, or an 8-bit array of height x width x blue, green and red.")
    return photo
