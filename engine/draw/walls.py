"""Shooting round walls (D16). A wall is solid, so the gaps between a doodle's strokes let nothing through."""

import math
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from engine.reach import Gap

# Lines are tried between points of the two drawings this far apart. One found so may be too long by a part of it.
STEP_CM = 0.4
STEP_ERROR_CM = 0.1
_HAIR_CM = 1e-4  # gives a stroke of no length an edge to walk, which GEOS needs


@lru_cache(maxsize=256)
def clear_line(
    attacker: BaseGeometry, target: BaseGeometry, walls: tuple[BaseGeometry, ...], direct: Gap, longest_cm: float
) -> Gap | None:
    """The shortest straight line from ink to ink that passes no wall, if there is one of up to `longest_cm`."""
    solid = shapely.union_all([wall.convex_hull for wall in walls])
    if not solid.intersects(shapely.LineString([direct.from_cm, direct.to_cm])):
        return direct
    starts, ends = _points(attacker, target, longest_cm), _points(target, attacker, longest_cm)
    lengths_cm = np.linalg.norm(starts[:, None] - ends, axis=2)
    first, second = np.nonzero(lengths_cm <= longest_cm + STEP_ERROR_CM)
    shapely.prepare(solid)
    clear = ~shapely.intersects(solid, shapely.linestrings(np.stack([starts[first], ends[second]], axis=1)))
    if not clear.any():
        return None
    best = np.where(clear, lengths_cm[first, second], np.inf).argmin()
    (x0, y0), (x1, y1) = starts[first[best]].tolist(), ends[second[best]].tolist()
    return Gap(math.hypot(x1 - x0, y1 - y0), math.hypot(direct.margin_cm, STEP_ERROR_CM), (x0, y0), (x1, y1))


def _points(ink: BaseGeometry, other: BaseGeometry, within_cm: float) -> NDArray[np.float64]:
    """Points along the ink's edges, about a step apart, that are near enough to the other drawing to matter."""
    points = shapely.get_coordinates(shapely.segmentize(ink.buffer(_HAIR_CM, 1), STEP_CM))
    points = points[np.unique(np.round(points / STEP_CM), axis=0, return_index=True)[1]]
    near: NDArray[np.float64] = points[shapely.dwithin(other, shapely.points(points), within_cm + STEP_ERROR_CM)]
    return near
