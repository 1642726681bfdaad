"""The `grid` house rule. Cells start at the board's top left, and a drawing is in every cell that its ink touches."""

import math
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry


def cells_apart(a: BaseGeometry, b: BaseGeometry, cell_cm: float) -> int:
    """Steps from one drawing's nearest cell to the other's. A diagonal step counts as one."""
    return int(np.abs(cells(a, cell_cm)[:, None] - cells(b, cell_cm)[None]).max(axis=2).min())


def range_cells(range_cm: float, cell_cm: float) -> int:
    """A range to the nearest whole cell. Everything reaches the next cell."""
    return max(1, math.floor(range_cm / cell_cm + 0.5))


@lru_cache(maxsize=512)
def cells(ink: BaseGeometry, cell_cm: float) -> NDArray[np.int64]:
    """The (column, row) of each cell that holds some of `ink`."""
    left, top, right, bottom = (math.floor(edge_cm / cell_cm) for edge_cm in ink.bounds)
    near = np.mgrid[left : right + 1, top : bottom + 1].reshape(2, -1).T
    boxes = shapely.box(*(near.T * cell_cm), *((near.T + 1) * cell_cm))
    touched: NDArray[np.int64] = near[shapely.intersects(ink, boxes)]
    touched.flags.writeable = False
    return touched
