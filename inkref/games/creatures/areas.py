"""Where each player builds. Places are shares of the picture's width and height, so they need no calibration."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import shapely

from inkref.errors import RequestError

Place = tuple[float, float]
Side = Literal["bottom", "left", "top", "right"]

FACING: dict[Side, float] = {"bottom": 0, "left": 90, "top": 180, "right": 270}
ROUND_THE_TABLE: dict[int, tuple[Side, ...]] = {
    2: ("left", "right"),
    3: ("bottom", "left", "right"),
    4: ("bottom", "left", "top", "right"),
    5: ("bottom", "bottom", "left", "top", "right"),
    6: ("bottom", "bottom", "left", "top", "top", "right"),
    7: ("bottom", "bottom", "left", "left", "top", "top", "right"),
    8: ("bottom", "bottom", "left", "left", "top", "top", "right", "right"),
}

# Shares of a 16:9 picture. Each area has room for a column of three cards a seventh of the picture tall.
EDGE = 0.02  # a card that touches the picture's edge looks like someone reaching in
END_LENGTH, END_BREADTH = 0.3, 0.36  # for a player on the left or right
SIDE_LENGTH, SIDE_BREADTH = 0.475, 0.2  # at the top or bottom
LONE_SIDE_LENGTH = 0.62  # with nobody opposite
SPOT_SIZES = ((0.32, 0.56), (0.24, 0.46), (0.18, 0.32))

MOST_CORNERS = 12
SMALLEST_AREA = 0.004  # of the picture: three of the smallest cards that can be found
MOST_OVERLAP = 0.02  # of the smaller area: neighbours dragged edge to edge


@dataclass(frozen=True)
class Area:
    corners: tuple[Place, ...]
    facing: float = 0.0  # the way its owner looks, in degrees clockwise from the top of the picture

    @property
    def shape(self) -> shapely.Polygon:
        return shapely.Polygon(self.corners)


def propose_areas(sides: Sequence[Side]) -> tuple[Area, ...]:
    """An area for each seat, given the side of the picture where it is. Seats that share a side go clockwise."""
    ends, opposed = "left" in sides or "right" in sides, "top" in sides and "bottom" in sides
    areas = []
    for seat, side in enumerate(sides):
        at_end = side in ("left", "right")
        length = END_LENGTH if at_end else SIDE_LENGTH if opposed else LONE_SIDE_LENGTH
        start = 2 * EDGE + END_LENGTH if ends and not at_end else EDGE
        room = (1 - 2 * start) / sides.count(side)
        middle = start + room * (sides[:seat].count(side) + 0.5)
        half = min(END_BREADTH if at_end else SIDE_BREADTH, room - EDGE / 2) / 2
        box = (middle - half, EDGE, middle + half, EDGE + length)  # as if at the top, and then turned
        left, top, right, bottom = box
        if at_end:
            left, top, right, bottom = 1 - bottom, left, 1 - top, right
        if side in ("bottom", "left"):
            left, top, right, bottom = 1 - right, 1 - bottom, 1 - left, 1 - top
        areas.append(_box(left, top, right, bottom, FACING[side]))
    return tuple(areas)


def propose_spot(areas: Sequence[Area]) -> Area | None:
    """Free room for two creatures, low in the picture since that is nearest to a camera that looks across a table."""
    taken = shapely.union_all([area.shape for area in areas])
    for width, height in SPOT_SIZES:
        for step in sorted(range(-20, 21), key=abs):
            left = (1 - width) / 2 + step / 20 * ((1 - width) / 2 - EDGE)
            spot = _box(left, 1 - EDGE - height, left + width, 1 - EDGE, 0)
            if not spot.shape.intersects(taken):
                return spot
    return None


def check_areas(areas: Sequence[Area], spot: Area | None, names: Sequence[str]) -> None:
    if len(areas) != len(names):
        raise RequestError(f"There are {len(names)} players and {len(areas)} areas. Give one area for each.")
    named = [(f"{name}'s area", area) for name, area in zip(names, areas, strict=True)]
    named += [("The battle spot", spot)] if spot else []
    for name, area in named:
        if not 3 <= len(area.corners) <= MOST_CORNERS:
            raise RequestError(f"{name} needs 3 to {MOST_CORNERS} corners.")
        if not all(0 <= share <= 1 for corner in area.corners for share in corner):
            raise RequestError(f"{name} goes outside the picture. Its corners are shares, from 0 to 1.")
        if not area.shape.is_valid or area.shape.area < SMALLEST_AREA:
            raise RequestError(f"{name} crosses itself or is too small for three cards. Drag its corners apart.")
    for (name, area), (other_name, other) in combinations(named, 2):
        if area.shape.intersection(other.shape).area > MOST_OVERLAP * min(area.shape.area, other.shape.area):
            raise RequestError(f"{other_name} overlaps {name}. Drag them apart.")


def _box(left: float, top: float, right: float, bottom: float, facing: float) -> Area:
    corners = (left, top), (right, top), (right, bottom), (left, bottom)
    return Area(tuple((round(x, 4), round(y, 4)) for x, y in corners), facing)
