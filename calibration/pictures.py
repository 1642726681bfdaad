"""Working copies of a picture, and what makes one unusable."""

import math

import cv2
import numpy as np

from calibration.arrays import Picture

SHORTEST_SIDE_PX = 200  # under this, a pen stroke is a fraction of a pixel on any board
DARKEST_WHITE = 35  # of 255; below this a camera's noise is as strong as the ink
GREY_LEVELS = 2  # JPEG rounding leaves a grey picture's channels this far apart
BLURRED_SHARE = 0.003  # of the picture's longer side: the width of its sharpest edges
LEAST_CONTRAST = 12  # of 255; a picture with less has no edges to judge by


def size_px(picture: Picture) -> tuple[int, int]:
    return picture.shape[1], picture.shape[0]


def shrunk(picture: Picture, longest_px: int) -> Picture:
    """A copy no longer than `longest_px`, or the picture itself."""
    width_px, height_px = size_px(picture)
    scale = longest_px / max(width_px, height_px)
    if scale >= 1:
        return picture
    wanted_px = max(1, round(width_px * scale)), max(1, round(height_px * scale))
    return np.asarray(cv2.resize(picture, wanted_px, interpolation=cv2.INTER_AREA), np.uint8)


def halved_to(picture: Picture, longest_px: int) -> Picture:
    """Halves the picture until it fits, which is far quicker than any other shrinking. An odd last row is dropped."""
    while max(size_px(picture)) > longest_px and min(size_px(picture)) > 1:
        half_px = picture.shape[1] // 2, picture.shape[0] // 2
        even = picture[: half_px[1] * 2, : half_px[0] * 2]
        picture = np.asarray(cv2.resize(even, half_px, interpolation=cv2.INTER_AREA), np.uint8)
    return picture


def full_size_px(points_px: np.ndarray, halved: Picture, picture: Picture) -> np.ndarray:
    """Takes points in `halved_to`'s copy back to the picture."""
    return np.asarray((points_px + 0.5) * 2 ** round(math.log2(picture.shape[1] / halved.shape[1])) - 0.5)


def is_grey(picture: Picture) -> bool:
    step = max(picture.shape) // 400 + 1
    blue, green, red = cv2.split(np.ascontiguousarray(picture[::step, ::step]))
    return bool(max(cv2.absdiff(blue, green).max(), cv2.absdiff(red, green).max()) <= GREY_LEVELS)


def too_small_or_dark(picture: Picture) -> str | None:
    """Says so, if it is."""
    if min(size_px(picture)) < SHORTEST_SIDE_PX:
        return "The picture is too small ({} x {} pixels). Use the camera's full size.".format(*size_px(picture))
    step = max(size_px(picture)) // 400 + 1
    if np.percentile(picture[::step, ::step, 1], 95) < DARKEST_WHITE:
        return "The picture is too dark. Turn on a light, and check that the lens is uncovered."
    return None


def find_fault(picture: Picture) -> str | None:
    """Why no board can be found in this picture, if it is too small, dark or blurred."""
    if fault := too_small_or_dark(picture):
        return fault
    grey = cv2.cvtColor(shrunk(halved_to(picture, 2000), 1000), cv2.COLOR_BGR2GRAY)
    # An edge's width is its height over its steepest slope.
    smooth = cv2.blur(grey.astype(np.float32), (3, 3))
    slope = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) / 2
    height = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((31, 31), np.uint8))
    edges = height > LEAST_CONTRAST
    if edges.mean() > 0.02 and np.percentile(height[edges] / (slope[edges] + 1e-3), 0.5) > 2 + BLURRED_SHARE * max(
        grey.shape
    ):
        return "The picture is too blurred to find the board. Hold the camera still, and let it focus."
    return None
