"""Turns strokes into the patch that their traced outlines would paint, after a marker and a camera."""

import cv2
import numpy as np
from numpy.typing import NDArray

from tools.render.sketch import Stroke, bounds

DRAWN_HEIGHT_PX = 48
BORDER_PX = 10


def patch_of(strokes: list[Stroke], rng: np.random.Generator, height_px: float | None = None) -> NDArray[np.float32]:
    """`strokes` are about 1 unit tall, and `height_px` tall in the camera: 11 to 48 unless given."""
    height_px = height_px or np.exp(rng.uniform(np.log(11), np.log(DRAWN_HEIGHT_PX)))
    camera_px = DRAWN_HEIGHT_PX / height_px
    seen = cv2.GaussianBlur(_drawn(strokes, rng), (0, 0), camera_px * rng.uniform(0.5, 1.1))
    grain = rng.standard_normal((np.array(seen.shape) / camera_px / 1.5 + 2).astype(int), np.float32)
    seen += cv2.resize(grain, seen.shape[::-1]) * rng.uniform(0, 0.05) * seen.max()
    # An edge is traced at about half the depth of the stroke beside it, and ink that is too faint is lost.
    depth = np.maximum(cv2.dilate(seen, np.ones((9, 9), np.uint8)), 0.55 * seen.max())
    return (seen > rng.uniform(0.38, 0.6) * depth).astype(np.float32)


def _drawn(strokes: list[Stroke], rng: np.random.Generator) -> NDArray[np.float32]:
    low, high = bounds(strokes)
    width, height = ((high - low) * DRAWN_HEIGHT_PX + 2 * BORDER_PX).astype(int)
    canvas = np.zeros((height, width), np.uint8)
    pen_px = DRAWN_HEIGHT_PX * np.exp(rng.triangular(np.log(1 / 24), np.log(1 / 11), np.log(1 / 5.5)))
    for stroke in strokes:
        points = (((stroke.points - low) * DRAWN_HEIGHT_PX + BORDER_PX) * 16).astype(np.int32)
        # OpenCV's thick lines come out about a pixel wider than asked.
        cv2.polylines(canvas, [points], False, 255, max(1, round(pen_px * rng.uniform(0.9, 1.1) - 1)), shift=4)
        if stroke.filled:
            cv2.fillPoly(canvas, [points], 255, shift=4)
    if rng.random() < 0.12:  # where a drying pen skipped
        points = np.concatenate([s.points for s in strokes])
        gap = (points[rng.integers(len(points))] - low) * DRAWN_HEIGHT_PX + BORDER_PX
        cv2.circle(canvas, gap.astype(int).tolist(), int(pen_px / 2 + 1), 30, -1)
    ink = canvas.astype(np.float32)
    if rng.random() < 0.3:
        cells = int(rng.integers(4, 14))
        dryness = cv2.resize(rng.random((cells, cells), np.float32), (width, height))
        ink *= np.clip(1.15 - rng.uniform(0.3, 0.9) * dryness, 0.08, 1)
    return ink
