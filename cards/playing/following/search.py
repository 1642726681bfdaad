"""Slides a back over a surface at every turn, at a very small size, to find where it may lie."""

import cv2
import numpy as np

from cards.playing.crops import Floats, card_height_px
from cards.playing.following.pattern import Pattern
from cards.playing.following.surface import COLUMNS, ROWS, SAMPLES, Surface, outline_of, pose_of, shrunk
from cards.playing.pairing import CARD_WIDTH

CARD_PX = 14  # a card is drawn this tall,
SIDE_PX = 19  # in a square of this side
TURN_STEP_DEGREES = 15
LEAST_CORRELATION = 0.25
MOST_GUESSES = 5
_NEAR = np.ones((3, 3), np.uint8)


def guesses(pattern: Pattern, surface: Surface, like_px: Floats) -> list[Floats]:
    """The outlines most worth fitting, of the size and slant of the card `like_px`."""
    shrink = CARD_PX / card_height_px(like_px)
    half = SIDE_PX // 2
    bare = shrunk(surface.cleared(), shrink / surface.scale)
    small = np.pad(bare, ((half, half), (half, half), (0, 0)), "edge")
    small += np.indices(small.shape).sum(axis=0) % 2  # a perfectly flat place has no correlation
    look = (pattern.look + pattern.look[::-1]).reshape(ROWS, COLUMNS, 4) / 2 - surface.table  # from either end
    from_look = np.array([[CARD_WIDTH / COLUMNS, 0, 0], [0, 1 / ROWS, 0]])
    from_look[:, 2] = SAMPLES[0, :2]
    shapes, scores = [], []
    for degrees in range(0, 180, TURN_STEP_DEGREES):
        shapes.append(pose_of(like_px)[:, :2] @ cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2])
        to_small = shrink * shapes[-1] @ from_look + (0, 0, half)
        drawn = cv2.warpAffine(look, to_small, (SIDE_PX, SIDE_PX))
        window = cv2.dilate(cv2.warpAffine(np.ones((ROWS, COLUMNS), np.uint8), to_small, drawn.shape[:2]), _NEAR)
        scores.append(cv2.matchTemplate(small, drawn, cv2.TM_CCOEFF_NORMED, mask=window))
    best, turns = np.max(scores, axis=0), np.argmax(scores, axis=0)
    outlines: list[Floats] = []
    while len(outlines) < MOST_GUESSES and best.max() > LEAST_CORRELATION:
        x, y = cv2.minMaxLoc(best)[3]
        cv2.circle(best, (x, y), CARD_PX // 3, (0,), -1)
        centre_px = (np.array([x, y]) + 0.5) / shrink - 0.5 + surface.origin_px
        outlines.append(outline_of(np.column_stack([shapes[turns[y, x]], centre_px])))
    return outlines
