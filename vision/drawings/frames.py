"""Marks as their writer saw them. A point is a complex number, and `way` is the unit direction of reading."""

from collections.abc import Sequence

import cv2
import numpy as np
import shapely

from vision.arrays import Floats, Layer
from vision.marks import Mark

_SUBPIXEL_BITS = 4


def upright_boxes(marks: Sequence[Mark], origin: complex, way: complex) -> Floats:
    """Left, top, right and bottom of each mark, from `origin`."""
    spots = (np.concatenate([mark.hull for mark in marks]) @ (1, 1j) - origin) / way
    starts = np.cumsum([0] + [len(mark.hull) for mark in marks[:-1]])
    return np.column_stack(
        [extreme.reduceat(part, starts) for extreme in (np.minimum, np.maximum) for part in (spots.real, spots.imag)]
    )


def box_round(boxes: Floats) -> Floats:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def painted(marks: Sequence[Mark], corner: complex, way: complex, px_per_cm: float, size_px: complex) -> Layer:
    """A mask of the marks, whose first pixel lies at `corner`."""
    mask = np.zeros((int(size_px.imag) + 1, int(size_px.real) + 1), np.uint8)
    for mark in marks:
        rings = shapely.get_rings(shapely.get_parts(mark.shape))
        spots = [(shapely.get_coordinates(ring) @ (1, 1j) - corner) / way * px_per_cm for ring in rings]
        paths = [np.rint(np.column_stack([it.real, it.imag]) * 2**_SUBPIXEL_BITS).astype(np.int32) for it in spots]
        cv2.fillPoly(mask, paths, (1,), shift=_SUBPIXEL_BITS)
    return mask


def as_points(spots: Layer) -> Floats:
    return np.column_stack([np.real(spots), np.imag(spots)])
