"""The options that say where the board is and how big, shared by every command that measures."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from calibration.arrays import Picture
from calibration.fit import calibrate
from calibration.model import Calibration
from calibration.size import parse_length_cm, parse_size

SizeOption = Annotated[str | None, typer.Option("--size")]
ToleranceOption = Annotated[str | None, typer.Option("--size-tolerance")]
CornersOption = Annotated[str | None, typer.Option("--corners")]
MirrorOption = Annotated[bool, typer.Option("--mirror")]
CalibrationOption = Annotated[Path | None, typer.Option("--calibration")]
MarkerBarOption = Annotated[str | None, typer.Option("--marker-bar")]
MarkerDistanceOption = Annotated[str | None, typer.Option("--marker-distance")]


def board_finder(
    size: str | None,
    size_tolerance: str | None = None,
    corners: str | None = None,
    mirror: bool = False,
    calibration: Path | None = None,
    marker_bar: str | None = None,
    marker_distance: str | None = None,
) -> Callable[[Picture], Calibration]:
    board = parse_size(size, parse_length_cm(size_tolerance or "5", "mm")) if size else None
    return lambda picture: calibrate(picture, board, mirror=mirror)
