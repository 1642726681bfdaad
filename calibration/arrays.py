"""The kinds of array that this package passes around, and plane geometry on them."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Picture = NDArray[np.uint8]  # (height, width, 3), in OpenCV's blue, green, red order
Floats = NDArray[np.float64]
Points = Floats  # (N, 2) as x, y; in pixels, a pixel's centre is a whole number


def as_points(points: ArrayLike) -> Points:
    return np.asarray(points, dtype=np.float64).reshape(-1, 2)


def lengths(vectors: Floats) -> Floats:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def ranked(values: np.ndarray, share: float = 0.5, axis: int = 0) -> np.ndarray:
    """The value that share of the way up, by default the median. Several times quicker than NumPy's on small arrays."""
    return np.asarray(np.sort(values, axis=axis).take(int(share * values.shape[axis]), axis=axis))


def is_quadrilateral(corners: Points, least_sine: float = 0.05) -> bool:
    """Whether four corners go clockwise round a convex area."""
    sides = np.roll(corners, -1, axis=0) - corners
    following = np.roll(sides, -1, axis=0)
    return bool((cross(sides, following) > least_sine * lengths(sides) * lengths(following)).all())


def shared_area(corners: Points, other: Points) -> float:
    """The share of the first convex polygon that lies in the second."""
    first, second = corners.astype(np.float32), other.astype(np.float32)
    return float(cv2.intersectConvexConvex(first, second)[0] / max(cv2.contourArea(first), 1))


def apart(corners: Points, other: Points, share: float) -> bool:
    """Whether less than that share of either lies in the other."""
    return max(shared_area(corners, other), shared_area(other, corners)) < share
