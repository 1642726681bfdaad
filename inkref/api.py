"""Photos, as `inkref` offers them to Python programs."""

from collections.abc import Callable, Sequence
from inspect import Parameter, signature
from numbers import Real
from os import PathLike, fspath
from pathlib import Path
from typing import Any, TypedDict, TypeVar, Unpack

import numpy as np

from calibration.arrays import Picture
from calibration.references.given import KnownLength, References, SizeIs
from calibration.references.things import parse_thing
from calibration.size import SIZE_TOLERANCE_CM, parse_size
from cards.playing.reader import CardReader, SeenCard
from inkref.errors import RequestError
from inkref.measuring import BoardFinder, Measurement, fresh_board, measure_picture, points, refusing, saved_board
from vision.pens.samples import parse_sample
from vision.sources.photos import open_photo

File = str | PathLike[str]
Function = TypeVar("Function", bound=Callable[..., Any])
Size = str | tuple[float, float]  # as it is typed, or in centimetres


class BoardOptions(TypedDict, total=False):
    """The keywords that say where the scale comes from. They are the options of `inkref measure`."""

    size_tolerance_cm: float | None
    size_is: SizeIs | None
    width_cm: float | None
    height_cm: float | None
    box: bool
    corners_px: Sequence[Sequence[float]] | None
    things: Size | Sequence[Size]
    lengths: Sequence[tuple[Sequence[float], Sequence[float], float]]
    area_px: Sequence[Sequence[float]] | None
    mirror: bool
    calibration: File | None
    marker_bar_cm: float | None
    marker_distance_cm: float | None


def spelled_out(function: Function) -> Function:
    """Shows `help` and editors each keyword of `BoardOptions`, in place of the function's `**options`."""
    *own, _ = signature(function).parameters.values()
    options = [Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in BoardOptions.__annotations__]
    function.__signature__ = signature(function).replace(parameters=own + options)  # type: ignore[attr-defined]
    return function


@spelled_out
def measure(
    photo: File | Picture, size: Size | None = None, *, pens: Sequence[str] = (), **options: Unpack[BoardOptions]
) -> Measurement:
    """Finds the board in a photo, and the drawings on it. Only by `things` may it be a surface with no drawings."""
    find_board = board_finder(size, **options)
    with refusing('Give the pens as text, as in ["red=120,340"].'):
        samples = [parse_sample("" + pen) for pen in ([pens] if isinstance(pens, str) else pens)]
    return measure_picture(_picture(photo), find_board, samples, blank_too=bool(options.get("things")))


def board_finder(size: Size | None = None, **options: Unpack[BoardOptions]) -> BoardFinder:
    """Checks the arguments before any picture is opened, and gives the function that calibrates each one."""
    if unknown := sorted(options.keys() - BoardOptions.__annotations__.keys()):
        raise RequestError(f"There is no option {unknown[0]}. There are {', '.join(BoardOptions.__annotations__)}.")
    if (saved := options.get("calibration")) is None:
        return fresh_board(_references(size, options))
    said = (it for name, it in options.items() if name not in ("calibration", "mirror", "size_tolerance_cm"))
    if size is not None or any(it is not None and it is not False and it not in ((), []) for it in said):
        raise RequestError("A calibration already says where the scale comes from. Give one or the other.")
    with refusing("Give the calibration as a file's path."):
        path = Path(saved)
    return saved_board(path, bool(options.get("mirror")))


def _references(size: Size | None, options: BoardOptions) -> References:
    def number(name: str) -> float | None:
        with refusing(f"Give {name} as a number."):
            return None if (given := options.get(name)) is None else float(given)  # type: ignore[arg-type]

    given_cm = number("size_tolerance_cm")
    tolerance_cm = SIZE_TOLERANCE_CM if given_cm is None else given_cm
    with refusing('Give the size as text, as in "120x90" or "48x36in", or as a pair of centimetres.'):
        board = None if size is None else parse_size(_size_text(size), tolerance_cm)
    with refusing('Give things as names or sizes, as in "a4" or ["sticky-note", (21, 14.8)].'):
        given: Any = options.get("things") or ()
        one = isinstance(given, str) or (len(given) == 2 and all(isinstance(side, Real) for side in given))
        things = tuple(parse_thing(_size_text(thing)) for thing in ([given] if one else given))
    with refusing("Give each length as ((x, y), (x, y), cm)."):
        lengths = tuple(
            KnownLength(tuple(points(start)[0]), tuple(points(end)[0]), float(cm))
            for start, end, cm in options.get("lengths") or ()
        )
    corners_px, area_px = (
        None if it is None else points(it) for it in (options.get("corners_px"), options.get("area_px"))
    )
    return References(
        board,
        options.get("size_is") or (None if given_cm is None else "inner"),
        number("width_cm"),
        number("height_cm"),
        tolerance_cm,
        bool(options.get("box")),
        corners_px,
        things,
        lengths,
        number("marker_bar_cm"),
        number("marker_distance_cm"),
        area_px,
        bool(options.get("mirror")),
    )


def _size_text(size: Size) -> str:
    if isinstance(size, str):
        return size
    width_cm, height_cm = size
    return f"{width_cm:f}x{height_cm:f}cm"


def read_cards(photo: File | Picture, *, deck: File | None = None) -> list[SeenCard]:
    """The playing cards in a photo, row by row. `deck` is a taught deck's name or file, as for `inkref cards`."""
    from inkref.games.creatures.decks import lessons_of  # it brings the referee, which `measure` should not wait for

    with refusing("Give the deck as its name, or a file's path."):
        name = fspath(deck) if deck else None
    return CardReader(lessons_of(name) if name else ()).read(_picture(photo))


def _picture(photo: File | Picture) -> Picture:
    if isinstance(photo, str | PathLike):
        return open_photo(Path(photo))
    if not isinstance(photo, np.ndarray) or photo.shape[2:] != (3,) or photo.dtype != np.uint8 or not photo.size:
        raise RequestError("Give a file's path, or an 8-bit array of height x width x blue, green and red.")
    return np.ascontiguousarray(photo)
