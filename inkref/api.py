"""Photos, as `inkref` offers them to Python programs."""

from collections.abc import Sequence
from functools import partial
from os import PathLike, fspath
from pathlib import Path

import numpy as np

from calibration.arrays import Picture
from calibration.fit import calibrate
from calibration.size import SIZE_TOLERANCE_CM, parse_size
from cards.playing.reader import CardReader, SeenCard
from inkref.errors import RequestError
from inkref.measuring import BoardFinder, Measurement, measure_picture, saved_board
from vision.pens.samples import parse_sample
from vision.photo import open_photo

File = str | PathLike[str]


def measure(
    photo: File | Picture,
    size: str | None = None,
    *,
    size_tolerance_cm: float = SIZE_TOLERANCE_CM,
    corners_px: Sequence[Sequence[float]] | None = None,
    mirror: bool = False,
    calibration: File | None = None,
    marker_bar_cm: float | None = None,
    marker_distance_cm: float | None = None,
    pens: Sequence[str] = (),
) -> Measurement:
    """Finds the board in a photo, and the drawings on it. The arguments are the options of `inkref measure`."""
    if not isinstance(size, str | None):
        raise RequestError('Give the size as text, as in "120x90" or "48x36in".')
    find_board: BoardFinder
    if calibration is None:
        find_board = partial(
            calibrate,
            size=None if size is None else parse_size(size, size_tolerance_cm),
            corners_px=corners_px,
            mirror=mirror,
            marker_bar_cm=marker_bar_cm,
            marker_distance_cm=marker_distance_cm,
        )
    elif all(it is None for it in (size, corners_px, marker_bar_cm, marker_distance_cm)):
        find_board = saved_board(Path(calibration), mirror)
    else:
        raise RequestError("A calibration already has the size, the corners and the markers. Give one or the other.")
    samples = [parse_sample(pen) for pen in ([pens] if isinstance(pens, str) else pens)]
    return measure_picture(_picture(photo), find_board, samples)


def read_cards(photo: File | Picture, *, deck: File | None = None) -> list[SeenCard]:
    """The playing cards in a photo, row by row. `deck` is a taught deck's name or file, as for `inkref cards`."""
    from inkref.sessions.creature_decks import lessons_of  # it brings the referee, which `measure` should not wait for

    return CardReader(lessons_of(fspath(deck)) if deck else ()).read(_picture(photo))


def _picture(photo: File | Picture) -> Picture:
    if isinstance(photo, str | PathLike):
        return open_photo(Path(photo))
    if not isinstance(photo, np.ndarray) or photo.shape[2:] != (3,) or photo.dtype != np.uint8 or not photo.size:
        raise RequestError("Give a file's path, or an 8-bit array of height x width x blue, green and red.")
    return np.ascontiguousarray(photo)
