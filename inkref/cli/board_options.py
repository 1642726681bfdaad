"""The options that say where the board is and how big, shared by every command that measures."""

import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from calibration.arrays import Points, as_points
from calibration.errors import CalibrationError
from calibration.references.given import KnownLength, References, SizeIs
from calibration.references.markers import printed_size
from calibration.references.things import THINGS, parse_thing
from calibration.size import SIZE_TOLERANCE_CM, parse_length_cm, parse_size
from inkref.measuring import BoardFinder, fresh_board, saved_board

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
    size_is: Annotated[
        SizeIs | None, typer.Option(help="Whether the size is inside the frame, or the one on the box.")
    ] = None
    size_tolerance: Annotated[
        str | None,
        typer.Option(metavar="LENGTH", help="How far off the size may be: 5 unless given, in mm unless a unit is."),
    ] = None
    width: Annotated[str | None, typer.Option(metavar="LENGTH", help="In place of --size, the width alone.")] = None
    height: Annotated[str | None, typer.Option(metavar="LENGTH", help="In place of --size, the height alone.")] = None
    box: Annotated[bool, typer.Option("--box", help="The size is that of a box drawn or taped on the board.")] = False
    things: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="THING", help=f"Something on the board: {', '.join(THINGS)}, or its WxH."),
    ] = None
    length: Annotated[
        list[str] | None, typer.Option(metavar='"X,Y X,Y=LENGTH"', help="What a ruler says lies between two pixels.")
    ] = None
    corners: CornersOption = None
    area: Annotated[
        str | None, typer.Option(metavar='"X,Y X,Y"', help="Opposite corners of the play area, in pixels.")
    ] = None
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
        if self.calibration is None:
            return fresh_board(self.references())
        for name, value in vars(self).items():
            if value not in (None, False, []) and name not in ("calibration", "mirror"):
                flag = "--with" if name == "things" else f"--{name.replace('_', '-')}"
                raise typer.BadParameter(f"--calibration already says what {flag} would. Give one or the other.")
        return saved_board(self.calibration, self.mirror)

    def references(self) -> References:
        tolerance_cm = _length_cm(self.size_tolerance, "--size-tolerance", "mm")
        # Whoever says how exact the size is has measured it, and so has measured the inside.
        size_is = self.size_is or (None if tolerance_cm is None else "inner")
        tolerance_cm = SIZE_TOLERANCE_CM if tolerance_cm is None else tolerance_cm
        with _option("--size"):
            size = None if self.size is None else parse_size(self.size)
        with _option("--size-tolerance"):
            size = size and replace(size, tolerance_cm=tolerance_cm)
        with _option("--with"):
            things = tuple(dict.fromkeys(parse_thing(text) for text in self.things or ()))
        with _option("--marker-bar"):
            printed_size(bar_cm := _length_cm(self.marker_bar, "--marker-bar"))
        with _option(None):
            return References(
                size,
                size_is,
                _length_cm(self.width, "--width"),
                _length_cm(self.height, "--height"),
                tolerance_cm,
                self.box,
                parse_corners(self.corners),
                things,
                tuple(_known_length(text) for text in self.length or ()),
                bar_cm,
                _length_cm(self.marker_distance, "--marker-distance"),
                None if self.area is None else parse_two_points(self.area, "--area"),
                self.mirror,
            )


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
    advice = 'Give four corners in pixels, as in "330,140 1466,120 1484,936 382,1001".'
    return None if text is None else _points(text, 4, advice, "--corners")


def parse_two_points(text: str, option: str) -> Points:
    return _points(text, 2, 'Give two points in pixels, in quotes, as in "926,798 1386,803".', option)


def _known_length(text: str) -> KnownLength:
    ends, _, length = text.partition("=")
    advice = 'Give two points in pixels and the length between them, as in "926,798 1386,803=30cm".'
    (x, y), (to_x, to_y) = _points(ends if length else "", 2, advice, "--length").tolist()
    with _option("--length"):
        return KnownLength((x, y), (to_x, to_y), parse_length_cm(length))


def _points(text: str, count: int, advice: str, option: str) -> Points:
    """Numbers with any commas, spaces or brackets between them, so that points can be pasted in from JSON."""
    numbers = [word for word in re.split(r"[\s,;()\[\]]+", text) if word]
    if len(numbers) != 2 * count or not all(re.fullmatch(r"-?\d{1,6}(\.\d*)?", number) for number in numbers):
        raise typer.BadParameter(advice, param_hint=option)
    return as_points([float(number) for number in numbers])


def _length_cm(text: str | None, option: str, unit: str = "cm") -> float | None:
    with _option(option):
        return None if text is None else parse_length_cm(text, unit)


@contextmanager
def _option(name: str | None) -> Iterator[None]:
    try:
        yield
    except CalibrationError as error:
        raise typer.BadParameter(str(error), param_hint=name) from None
