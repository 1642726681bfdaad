"""The options that say where the board is and how big, shared by every command that measures."""

import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial, wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from calibration.arrays import Points, as_points
from calibration.errors import CalibrationError
from calibration.fit import calibrate
from calibration.marker_fit import printed_size
from calibration.size import BoardSize, parse_length_cm, parse_size
from inkref.measuring import BoardFinder, saved_board

Run = Callable[..., None]
CornersOption = Annotated[
    str | None,
    typer.Option(metavar='"X,Y X,Y X,Y X,Y"', help="Roughly where the corners are, in pixels, if the board is missed."),
]


@dataclass(frozen=True)
class BoardOptions:
    """As they were typed. Each field is an option of the commands that are marked with `takes_board`."""

    size: Annotated[
        str | None,
        typer.Option(
            metavar="WxH", help="The surface inside the frame, width first: 120x90 (cm), 1.2x0.9m, 48x36in, 4x3ft."
        ),
    ] = None
    size_tolerance: Annotated[
        str | None,
        typer.Option(metavar="LENGTH", help="How far off the size may be: 5 unless given, in mm unless a unit is."),
    ] = None
    corners: CornersOption = None
    mirror: Annotated[bool, typer.Option("--mirror", help="The camera swaps left and right.")] = False
    calibration: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A file from inkref calibrate, in place of --size.")
    ] = None
    marker_bar: Annotated[
        str | None, typer.Option(metavar="LENGTH", help="With markers: what the bar on their sheet measures.")
    ] = None
    marker_distance: Annotated[
        str | None, typer.Option(metavar="LENGTH", help="With markers: from marker 1's arrowed corner to marker 2's.")
    ] = None

    def finder(self) -> BoardFinder:
        """Checks the options before any photo is opened, and gives the function that calibrates each picture."""
        if self.calibration is not None:
            for name, value in vars(self).items():
                if value is not None and name not in ("calibration", "mirror"):
                    flag = f"--{name.replace('_', '-')}"
                    raise typer.BadParameter(f"--calibration already says what {flag} would. Give one or the other.")
            return saved_board(self.calibration, self.mirror)

        size, corners_px = self._board_size(), parse_corners(self.corners)
        if corners_px is not None and size is None:
            raise typer.BadParameter("--corners needs --size, the size of the surface between them.")
        with _option("--marker-bar"):
            bar_cm = None if self.marker_bar is None else parse_length_cm(self.marker_bar)
            printed_size(bar_cm)
        with _option("--marker-distance"):
            distance_cm = None if self.marker_distance is None else parse_length_cm(self.marker_distance)
        return partial(
            calibrate,
            size=size,
            corners_px=corners_px,
            mirror=self.mirror,
            marker_bar_cm=bar_cm,
            marker_distance_cm=distance_cm,
        )

    def _board_size(self) -> BoardSize | None:
        with _option("--size"):
            size = None if self.size is None else parse_size(self.size)
        if self.size_tolerance is None:
            return size
        with _option("--size-tolerance"):
            tolerance_cm = parse_length_cm(self.size_tolerance, "mm")
            return None if size is None else BoardSize(size.width_cm, size.height_cm, tolerance_cm)


def takes_board(*, without: str = "") -> Callable[[Run], Run]:
    """Shows typer the fields of `BoardOptions` in place of a command's `board`, since typer cannot group options."""
    fields = {name: it for name, it in inspect.signature(BoardOptions).parameters.items() if name != without}

    def decorate(run: Run) -> Run:
        @wraps(run)
        def spread(**given: Any) -> None:
            board = BoardOptions(**{name: given.pop(name) for name in fields})
            run(board=board, **given)

        shown = [
            each.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for own in inspect.signature(run).parameters.values()
            for each in (fields.values() if own.name == "board" else [own])
        ]
        spread.__signature__ = inspect.Signature(shown)  # type: ignore[attr-defined]
        spread.__annotations__ = {each.name: each.annotation for each in shown}
        return spread

    return decorate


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


@contextmanager
def _option(name: str) -> Iterator[None]:
    try:
        yield
    except CalibrationError as error:
        raise typer.BadParameter(str(error), param_hint=name) from None
