"""The kinds of array that this package passes around, and how pictures change size."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.arrays import Picture as Picture

Layer = NDArray[Any]  # any array laid out like a picture: a mask, a map of depths, a thumbnail
Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]


def reduced(layer: Layer, size_px: Sequence[int]) -> Layer:
    """Averaged down to (width, height). Exact halving is many times faster in OpenCV than any other area average."""
    while min(np.divide(layer.shape[1::-1], size_px)) > np.sqrt(2):
        layer = cv2.resize(layer, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(layer, size_px)


def reduced_to(layer: Layer, longest_px: int) -> Layer:
    """A copy no longer than `longest_px`, or the layer itself."""
    scale = longest_px / max(layer.shape[:2])
    return layer if scale >= 1 else reduced(layer, [max(1, round(side * scale)) for side in layer.shape[1::-1]])


def square(side_px: int) -> Layer:
    """A structuring element."""
    return np.ones((side_px, side_px), np.uint8)
