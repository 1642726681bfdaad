"""Finds room for tags on a picture, so that none covers ink, a measured gap or another tag."""

from collections.abc import Iterable

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

CELL_PX = 4  # also the least room between a tag and anything else
Box = tuple[int, int, int, int]


class TagPlaces:
    """Every shape and box here is in the picture's pixels."""

    def __init__(self, size_px: tuple[int, int], keep_clear: Iterable[BaseGeometry]) -> None:
        self._taken = np.zeros((size_px[1] // CELL_PX, size_px[0] // CELL_PX), np.uint8)
        for shape in keep_clear:
            self._take(shape)

    def place(self, width: int, height: int, beside: BaseGeometry) -> Box | None:
        """Takes the free box that is nearest to `beside`, and best centred on it. None if the picture is full."""
        cells = np.ones((-(-height // CELL_PX), -(-width // CELL_PX)), np.uint8)
        blocked = cv2.dilate(self._taken, cells, anchor=(0, 0), borderType=cv2.BORDER_CONSTANT, borderValue=(1,))
        y, x = (CELL_PX * at for at in np.nonzero(blocked == 0))
        if not len(x):
            return None
        left, top, right, bottom = beside.bounds
        across, down = np.abs(x + (width - left - right) / 2), np.abs(y + (height - top - bottom) / 2)
        apart = np.hypot((across - (width + right - left) / 2).clip(0), (down - (height + bottom - top) / 2).clip(0))
        best = (apart + np.hypot(across, down) / 3).argmin()
        box = int(x[best]), int(y[best]), int(x[best]) + width, int(y[best]) + height
        self._take(shapely.box(*box))
        return box

    def _take(self, shape: BaseGeometry) -> None:
        ring = shapely.get_coordinates(shape.convex_hull.buffer(CELL_PX, quad_segs=2))
        cv2.fillConvexPoly(self._taken, (ring // CELL_PX).astype(np.int32), (1,))
