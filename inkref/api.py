"""The functions that `inkref` offers to Python programs."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from calibration.fit import calibrate
from calibration.size import parse_size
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


def _picture(photo: Photo) -> Picture:
    return open_photo(Path(photo)) if isinstance(photo, str | PathLike) else photo
