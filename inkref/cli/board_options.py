"""The options that say where the board is and how big, shared by every command that measures."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from calibration.arrays import Picture, Points, as_points
from calibration.errors import CalibrationError
from calibration.fit import calibrate
from calibration.marker_fit import printed_size
from calibration.model import Calibration
from calibration.reuse import reuse
from calibration.size import BoardSize, parse_length_cm, parse_size

SizeOption = Annotated[
    str | None,
    typer.Option(
        "--size",
        metavar="WxH",
        help="The surface inside the frame, width first: 120x90 (cm), 1.2x0.9m, 48x36in, 4x3ft.",
    ),
]
ToleranceOption = Annotated[
    str | None,
    typer.Option(
        "--size-tolerance",
        metavar="LENGTH",
        help="How far off the size may be: 5 unless given, in mm unless a unit is.",
    ),
]
CornersOption = Annotated[
    str | None,
    typer.Option(
        "--corners",
        metavar='"X,Y X,Y X,Y X,Y"',
        help="Roughly where the corners are, in pixels, if the board is missed.",
    ),
]
MirrorOption = Annotated[bool, typer.Option("--mirror", help="The camera swaps left and right.")]
CalibrationOption = Annotated[
    Path | None, typer.Option("--calibration", metavar="FILE", help="A file from inkref calibrate, in place of --size.")
]
MarkerBarOption = Annotated[
    str | None,
    typer.Option("--marker-bar", metavar="LENGTH", help="With markers: what the bar on their sheet measures."),
]
MarkerDistanceOption = Annotated[
    str | None,
    typer.Option(
        "--marker-distance", metavar="LENGTH", help="With markers: from marker 1's arrowed corner to marker 2's."
    ),
]


def board_finder(
    size: str | None,
    size_tolerance: str | None = None,
    corners: str | None = None,
    mirror: bool = False,
    calibration: Path | None = None,
    marker_bar: str | None = None,
    marker_distance: str | None = None,
) -> Callable[[Picture], Calibration]:
    """Checks the options before any photo is opened, and gives the function that calibrates each picture."""
    if calibration is not None:
        others = {
            "--size": size,
            "--size-tolerance": size_tolerance,
            "--corners": corners,
            "--marker-bar": marker_bar,
            "--marker-distance": marker_distance,
        }
        if clashing := [name for name, value in others.items() if value is not None]:
            raise typer.BadParameter(f"--calibration already says what {clashing[0]} would. Give one or the other.")
        return _from_file(calibration, mirror)

    board, corners_px = _parse_board(size, size_tolerance), parse_corners(corners)
    if corners_px is not None and board is None:
        raise typer.BadParameter("--corners needs --size, the size of the surface between them.")
    with _option("--marker-bar"):
        bar_cm = None if marker_bar is None else parse_length_cm(marker_bar)
        printed_size(bar_cm)
    with _option("--marker-distance"):
        distance_cm = None if marker_distance is None else parse_length_cm(marker_distance)
    return lambda picture: calibrate(
        picture, board, corners_px=corners_px, mirror=mirror, marker_bar_cm=bar_cm, marker_distance_cm=distance_cm
    )


def parse_corners(text: str | None) -> Points | None:
    """Eight numbers with any commas, spaces or brackets between them, so that `look`'s corners can be pasted in."""
    if text is None:
        return None
    numbers = [word for word in re.split(r"[\s,;()\[\]]+", text) if word]
    if len(numbers) != 8 or not all(re.fullmatch(r"-?\d{1,6}(\.\d*)?", number) for number in numbers):
        raise typer.BadParameter(
            'Give four corners in pixels, as in "330,140 1466,120 1484,936 382,1001".', param_hint="--corners"
        )
    return as_points([float(number) for number in numbers])


def _parse_board(size: str | None, tolerance: str | None) -> BoardSize | None:
    with _option("--size"):
        board = None if size is None else parse_size(size)
    if tolerance is None:
        return board
    with _option("--size-tolerance"):
        tolerance_cm = parse_length_cm(tolerance, "mm")
        return None if board is None else BoardSize(board.width_cm, board.height_cm, tolerance_cm)


def _from_file(path: Path, mirror: bool) -> Callable[[Picture], Calibration]:
    from calibration.file import load  # YAML and pydantic are slow to import, and most runs need neither

    saved = load(path)
    if mirror and not saved.mirrored:
        saved = saved.flipped()
    return lambda picture: reuse(saved, picture)


@contextmanager
def _option(name: str) -> Iterator[None]:
    try:
        yield
    except CalibrationError as error:
        raise typer.BadParameter(str(error), param_hint=name) from None
