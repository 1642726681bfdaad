"""Whether what lies inside four edges looks like a whiteboard: pale, smooth, and perhaps written on."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Floats, Picture
from calibration.mapping import Mapping, on_side

CELLS = 48  # each way across the surface
STROKE_PX = 7  # in the small picture; anything dark and narrower than this is taken for writing
SMOOTH_STEP = 0.05  # light changes by less than this share from one cell to the next
LEAST_SMOOTH_SHARE = 0.5  # a person, filled drawings and a shadow's edge may take the rest
LEAST_BRIGHTNESS = 0.55  # against the picture's middle brightness
BLACK_LIFT = 16  # of 255; or noise in the dark would pass for texture
DARKEST_BOARD = 20 + BLACK_LIFT
MOST_TINT = 0.5  # 1 - weakest channel / strongest; warm lamps give up to about 0.4
MOST_TINT_SPREAD = 0.12  # a lamp tints the whole board alike; a painting or a slide does not
ACROSS_SHARE = 0.05  # of the board: far enough from a side to be clear of any frame
INK_DEPTH = 0.12
LEAST_WRITING_SHARE = 0.004


@dataclass(frozen=True)
class Interior:
    board_like: bool
    written_on: bool


def without_writing(small: Picture) -> Picture:
    return np.asarray(cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((STROKE_PX, STROKE_PX), np.uint8)), np.uint8)


def judge_interior(small: Picture, wiped: Picture, mapping: Mapping) -> Interior:
    steps = np.linspace(0.06, 0.94, CELLS)
    seen, blank = (
        _sample(picture, mapping, np.stack(np.meshgrid(steps, steps), axis=-1)) for picture in (small, wiped)
    )
    logs = np.log(blank)
    step = np.maximum(np.abs(logs[1:, 1:] - logs[:-1, 1:]), np.abs(logs[1:, 1:] - logs[1:, :-1])).max(axis=2)
    brightness = float(np.percentile(blank[..., 1], 70))
    tints = (logs - logs[..., 1:2]).reshape(-1, 3)
    tint = np.median(tints, axis=0)
    board_like = (
        (step < SMOOTH_STEP).mean() > LEAST_SMOOTH_SHARE
        and brightness > max(LEAST_BRIGHTNESS * np.median(wiped[::8, ::8, 1]), DARKEST_BOARD)
        and 1 - np.exp(-np.ptp(tint)) < MOST_TINT
        and np.percentile(np.abs(tints - tint).max(axis=1), 60) < MOST_TINT_SPREAD
    )
    written_on = (seen < (1 - INK_DEPTH) * blank).any(axis=2).mean() > LEAST_WRITING_SHARE
    return Interior(bool(board_like), bool(written_on))


def stands_out(wiped: Picture, mapping: Mapping) -> bool:
    """Whether the colour changes across all four sides. A drawing on a board fails this, at very little cost."""
    on_sides = np.stack([on_side(side, np.linspace(0.1, 0.9, 15)) for side in range(4)])
    outward = np.array([[0, -1], [1, 0], [0, 1], [-1, 0]])[:, None] * ACROSS_SHARE
    logs = [np.log(_sample(wiped, mapping, on_sides + way * outward)) for way in (-1, 1)]
    return bool((np.abs(np.median(logs[0] - logs[1], axis=1)).max(axis=1) > SMOOTH_STEP).all())


def _sample(picture: Picture, mapping: Mapping, units: Floats) -> np.ndarray:
    """Colours at a grid of places on the board, lifted so that black has a logarithm."""
    xs, ys = mapping.to_px(units).astype(np.float32).transpose(2, 0, 1)
    return cv2.remap(picture, xs, ys, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE).astype(np.float32) + BLACK_LIFT
