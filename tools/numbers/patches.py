"""Turns strokes into the patch of ink coverage that a marker, a camera and the straightening would leave."""

import cv2
import numpy as np
from numpy.typing import NDArray

from tools.render.sketch import Stroke, bounds

DRAWN_HEIGHT_PX = 48
BORDER_PX = 14


def patch_of(
    strokes: list[Stroke], rng: np.random.Generator, height_px: float | None = None, fresh_pen: bool = False
) -> NDArray[np.float32]:
    """`strokes` are about 1 unit tall, and `height_px` tall in the camera: 9 to 48 unless given.

    Taller digits need no case of their own, since the model sees none taller than 22 px.
    """
    height_px = height_px or np.exp(rng.uniform(np.log(9), np.log(DRAWN_HEIGHT_PX)))
    ink = _drawn(strokes, rng, fresh_pen)
    scales = height_px / DRAWN_HEIGHT_PX * rng.uniform(0.9, 1.1, 2)
    seen = cv2.resize(ink, None, fx=scales[0], fy=scales[1], interpolation=cv2.INTER_AREA)
    seen = cv2.GaussianBlur(seen, (0, 0), rng.uniform(0.3, 0.45 + height_px / 40), sigmaY=rng.uniform(0.3, 0.9))
    if rng.random() < 0.3:
        seen += rng.uniform(0.3, 1.2) * (seen - cv2.GaussianBlur(seen, (0, 0), 1.4))
    seen = seen / seen.max() + rng.standard_normal(seen.shape, np.float32) * rng.uniform(0, 0.05)
    if rng.random() < 0.4:
        grey = np.clip(200 - 90 * seen, 0, 255).astype(np.uint8)
        coded = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 95))])[1]
        seen = (200 - cv2.imdecode(coded, cv2.IMREAD_GRAYSCALE).astype(np.float32)) / 90
    zoom = max(rng.uniform(14, 40) / height_px, 0.8)
    patch = cv2.resize(seen, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_LINEAR)
    # Callers differ in how they clip coverage, and may blank whatever is outside their ink mask.
    patch = np.clip(patch * rng.uniform(1, 1.6), 0, 1)
    if rng.random() < 0.5:
        patch[patch < rng.uniform(0.1, 0.45)] = 0
    return patch.astype(np.float32)


def _drawn(strokes: list[Stroke], rng: np.random.Generator, fresh_pen: bool) -> NDArray[np.float32]:
    low, high = bounds(strokes)
    width, height = ((high - low) * DRAWN_HEIGHT_PX + 2 * BORDER_PX).astype(int)
    canvas = np.zeros((height, width), np.uint8)
    pen_px = DRAWN_HEIGHT_PX * np.exp(rng.triangular(np.log(1 / 26), np.log(1 / 11), np.log(1 / 4)))
    for stroke in strokes:
        points = (((stroke.points - low) * DRAWN_HEIGHT_PX + BORDER_PX) * 16).astype(np.int32)
        depth = int(rng.integers(190, 256))
        # OpenCV's thick lines come out about a pixel wider than asked.
        cv2.polylines(canvas, [points], False, depth, max(1, round(pen_px * rng.uniform(0.9, 1.1) - 1)), shift=4)
        if stroke.filled:
            cv2.fillPoly(canvas, [points], depth, shift=4)
    if rng.random() < 0.06:
        speck = rng.uniform(BORDER_PX / 2, (width - BORDER_PX / 2, height - BORDER_PX / 2)).astype(int)
        cv2.circle(canvas, speck.tolist(), max(1, int(pen_px / 2.5)), 200, -1)
    ink = canvas.astype(np.float32)
    if fresh_pen:
        return ink
    if rng.random() < 0.5:
        cells = int(rng.integers(4, 14))
        dryness = cv2.resize(rng.random((cells, cells), np.float32), (width, height))
        ink *= np.clip(1.15 - rng.uniform(0.3, 1.2) * dryness, 0.08, 1)
    if rng.random() < 0.15:
        points = np.concatenate([s.points for s in strokes])
        for gap in (points[rng.integers(len(points), size=2)] - low) * DRAWN_HEIGHT_PX + BORDER_PX:
            ink *= 1 - 0.9 * cv2.circle(np.zeros_like(ink), gap.astype(int).tolist(), int(pen_px / 2 + 1), 1, -1)
    return ink
