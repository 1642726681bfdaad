"""Checks on what a Python program passes to the API, so that a wrong argument raises one of `USER_ERRORS`."""

from collections.abc import Collection, Mapping, Set
from numbers import Integral, Real
from typing import Any

from calibration.size import BoardSize, parse_size
from inkref.errors import RequestError

LARGEST = 2**256  # far past any seed or count, and short enough to print


def whole(name: str, value: object, least: int = -LARGEST, most: int = LARGEST) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise RequestError(f"{name} must be a whole number, not {value!r:.40}.")
    if not least <= int(value) <= most:
        limit = f"at least {least}" if int(value) < least else f"at most {most}"
        raise RequestError(f"{name} must be {limit}.")
    return int(value)


def board_cm(size: object) -> tuple[float, float]:
    """From text, as for `--size`, or from a width and a height in cm."""
    if isinstance(size, str):
        board = parse_size(size)
    elif len(sides := _in_order(size)) == 2 and all(isinstance(side, Real) for side in sides):
        width_cm, height_cm = (float(max(min(side, LARGEST), -LARGEST)) for side in sides)
        board = BoardSize(width_cm, height_cm)
    else:
        raise RequestError(f"A size is text such as '120x90', or a width and a height in cm, not {size!r:.40}.")
    return board.width_cm, board.height_cm


def player_names(names: object) -> tuple[str, ...]:
    listed = _in_order(names)
    if not listed or not all(isinstance(name, str) and name.strip() for name in listed):
        raise RequestError(f"names must be a list of the players' names, such as ['Ann', 'Bob'], not {names!r:.40}.")
    return tuple(map(str, listed))


def _in_order(things: Any) -> list[Any]:
    """Empty for anything but a list, tuple, array or the like."""
    ordered = isinstance(things, Collection) and not isinstance(things, str | bytes | Mapping | Set)
    return list(things) if ordered and getattr(things, "shape", None) != () else []
