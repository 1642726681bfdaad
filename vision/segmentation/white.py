"""Divides a picture by its local white, so that ink looks the same under any cast, shadow or gradient."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.pictures import shrunk
from vision.arrays import Layer

WHITE = 200  # the level of blank board in a whitened picture, leaving room above for noise and halos

# Light varies slowly, so the white is estimated on a thumbnail. The sizes below are in its pixels.
THUMBNAIL_PX = 400
STROKE_SPAN_PX = 9  # wider than any stroke, narrow enough to follow the edge of a shadow
FILL_SPAN_PX = 61  # wider than any filled-in drawing
STREAK_SPAN_PX = 25
GLARE_SPAN_PX = 121  # wider than a lamp's reflection, narrower than the lit side of a shadow

FILL_DEPTH = 0.28  # filled ink takes at least this share of the light in some channel
FILL_EDGE_SHARPNESS = 0.55  # the share of a fill's depth that is reached within a pixel of its edge
DEEPEST_SHADOW = 0.33  # as a share of the board's usual brightness
STRONGEST_CAST = 1.5  # mixed lights tilt one channel against another by less than this across a board
# (level, glare): cameras roll off toward white, so a stronger reflection hides ink at a lower level.
WASHED_OUT = ((250, 1.05), (230, 1.17), (200, 1.6))


@dataclass(frozen=True)
class Whitened:
    picture: Layer  # uint8 colour, WHITE where the board is blank
    white: Layer  # thumbnail: the colour of the blank board, float32
    glare: Layer  # thumbnail: brightness as a multiple of what it would be with no reflection
    streaks: Layer  # thumbnail: the same for small reflections only, against the board just round them
    covered: Layer  # thumbnail: 1 where someone or something large is in front of the board
    board: Layer  # the board's mask, less what is covered
    washed_out: Layer  # thumbnail: 1 where a reflection saturates the camera, so that ink may be hidden


def whiten(picture: Layer, board: Layer) -> Whitened:
    """`board` is a uint8 mask, non-zero on the writing surface."""
    height, width = picture.shape[:2]
    small: Layer = shrunk(picture, THUMBNAIL_PX)
    inside = (shrunk(board, THUMBNAIL_PX) == 255).astype(np.uint8)
    # Blacking out the surroundings keeps a bright wall from raising the white along the frame.
    small = cv2.bitwise_and(small, small, mask=inside)
    white = _close(small, STROKE_SPAN_PX)
    beyond_fills = _close(small, FILL_SPAN_PX)
    fills = _fills(small, beyond_fills, inside)
    white = np.where(fills[..., None] > 0, beyond_fills, white)
    white = _average_blank(small, white, inside)

    covered = _covered(white, inside)
    if covered.any():
        inside &= 1 - covered
        board = board & (cv2.resize(covered * 255, (width, height)) == 0) * np.uint8(255)

    brightness = white.mean(axis=2)
    unlit = cv2.morphologyEx(np.where(inside, brightness, 255), cv2.MORPH_OPEN, _square(GLARE_SPAN_PX))
    glare = np.maximum(brightness / np.maximum(unlit, 1), 1)
    streaks = brightness / np.maximum(cv2.medianBlur(cv2.convertScaleAbs(brightness), STREAK_SPAN_PX), 1)
    washed_out = np.any([(brightness >= level) & (glare > gain) for level, gain in WASHED_OUT], axis=0).astype(np.uint8)

    full = cv2.resize(cv2.convertScaleAbs(white), (width, height), interpolation=cv2.INTER_LINEAR)
    whitened = cv2.divide(picture, full, scale=WHITE)
    whitened = cv2.copyTo(whitened, board, np.full_like(whitened, WHITE))
    return Whitened(whitened, white, glare, streaks, covered, board, washed_out)


def _square(side_px: int) -> Layer:
    return np.ones((side_px, side_px), np.uint8)


def _close(picture: Layer, span_px: int) -> Layer:
    return cv2.morphologyEx(picture, cv2.MORPH_CLOSE, _square(span_px))


def _depth(picture: Layer, white: Layer) -> Layer:
    """The share of light missing, in the channel that misses most."""
    blue, green, red = cv2.split(cv2.divide(picture, white, dtype=cv2.CV_32F))
    return np.asarray(np.nan_to_num(1 - np.minimum(np.minimum(blue, green), red)))


def _fills(small: Layer, white: Layer, inside: Layer) -> Layer:
    """Areas too wide for a stroke. They have sharp edges, which shadows and the gaps between reflections lack."""
    depth = _depth(small, white) * inside
    dark = (depth > FILL_DEPTH).astype(np.uint8)
    count, labels = cv2.connectedComponents(cv2.morphologyEx(dark, cv2.MORPH_OPEN, _square(3)))
    step = cv2.morphologyEx(depth, cv2.MORPH_GRADIENT, _square(3))
    rim = (labels > 0) & (cv2.erode(dark, _square(3)) == 0)
    deepest = cv2.dilate(depth, _square(7))
    sharp = np.bincount(labels[rim], step[rim], count) > FILL_EDGE_SHARPNESS * np.bincount(
        labels[rim], deepest[rim], count
    )
    return cv2.dilate(sharp[labels.astype(int)].astype(np.uint8), _square(5))


def _covered(white: Layer, inside: Layer) -> Layer:
    """Where the supposed white is too dark or too colourful to be the board in any light."""
    if not inside.any():
        return inside
    ratio = np.log(white / np.median(white[::4, ::4][inside[::4, ::4] > 0], axis=0)).astype(np.float32)
    blue, green, red = cv2.split(ratio)
    most, least = np.maximum(np.maximum(blue, green), red), np.minimum(np.minimum(blue, green), red)
    odd = ((most < np.log(DEEPEST_SHADOW)) | (most - least > np.log(STRONGEST_CAST))) & (inside > 0)
    return cv2.dilate(cv2.morphologyEx(odd.astype(np.uint8), cv2.MORPH_OPEN, _square(3)), _square(7))


def _average_blank(small: Layer, ceiling: Layer, inside: Layer) -> Layer:
    """A closing rides on the peaks of the noise. The mean of the nearby blank pixels has no such bias."""
    blank = ((_depth(small, ceiling) < 0.035) & (inside > 0)).astype(np.float32)
    weight = cv2.merge([blank + 0.02 * inside + 1e-6] * 3).astype(np.float32)
    levels = np.where(blank[..., None] > 0, small, ceiling).astype(np.float32)
    total, count = (cv2.GaussianBlur(layer, (7, 7), 1.1) for layer in (levels * weight, weight))
    return np.asarray(np.maximum(total / count, 1))
