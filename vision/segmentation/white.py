"""Flat-field correction: divides a picture by its local white, so that ink looks the same under any light."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Layer, reduced, reduced_to, square

WHITE = 200  # the level of blank board in a whitened picture, leaving room above for noise and halos

THUMBNAIL_PX = 400  # light varies slowly, so the white is estimated at this size
GLARE_SPAN_PX = 121  # of the thumbnail: wider than a lamp's reflection, narrower than the lit side of a shadow
# (level, glare): cameras roll off toward white, so a stronger reflection hides ink at a lower level.
WASHED_OUT = ((250, 1.05), (230, 1.17), (200, 1.6))
HALO_PX, HALO_GLARE = 15, 1.35  # round such a place, thin strokes are lost in less
SHADOW_PX = 9  # of the thumbnail: how far its white smears a shadow's edge where that crosses a drawing
STROKE_PX = 4  # of the thumbnail: wider than a stroke
LEAST_WEIGHT = 0.05  # where less than this share of a neighbourhood is blank, a wider one decides the white


@dataclass(frozen=True)
class Whitened:
    picture: Layer  # uint8 colour, WHITE where the board is blank
    white: Layer  # thumbnail: the colour of the blank board, float32
    glare: Layer  # thumbnail: brightness as a multiple of what it would be with no reflection
    veil: Layer  # thumbnail: how many times more than that a reflection may weaken ink, as the camera rolls it off
    washed_out: Layer  # thumbnail: True where a reflection saturates the camera, so that ink may be hidden


def whiten(picture: Layer, board: Layer, marked: Layer) -> Whitened:
    """`board` and `marked` are uint8 masks of any size: 255 on the writing surface, and on whatever is not blank."""
    small = reduced_to(picture, THUMBNAIL_PX)
    thumbnail = small.shape[1::-1]
    inside = reduced(board, thumbnail) == 255
    blank = inside & (reduced(marked, thumbnail) == 0)
    weight = cv2.merge([blank.astype(np.float32)] * 3)
    white = np.maximum(_filled_in(small * weight, weight), 1)

    brightness = cv2.transform(white, np.full((1, 3), 1 / 3))
    unlit = cv2.morphologyEx(
        cv2.convertScaleAbs(np.where(inside, brightness, 255)), cv2.MORPH_OPEN, square(GLARE_SPAN_PX)
    )
    glare = np.maximum(brightness / np.maximum(unlit, 1), 1)
    veil = np.maximum((256 - unlit.astype(np.float32)) / (256 - brightness), 1)
    washed_out = np.any([(brightness >= level) & (glare > gain) for level, gain in WASHED_OUT], axis=0)
    washed_out |= (cv2.dilate(washed_out.view(np.uint8), square(HALO_PX)) > 0) & (glare > HALO_GLARE)

    whitened = cv2.divide(picture, _with_sharp_shadows(cv2.convertScaleAbs(white), picture), scale=WHITE)
    return Whitened(cv2.copyTo(whitened, board, np.full_like(whitened, WHITE)), white, glare, veil, washed_out)


def _with_sharp_shadows(white: Layer, picture: Layer) -> Layer:
    """The white at the picture's size. A closing takes strokes away and leaves a shadow's edge just where it is.

    It leaves a filled shape too, so it is believed only down to the darkest white nearby.
    """
    size, grey = picture.shape[1::-1], cv2.cvtColor(white, cv2.COLOR_BGR2GRAY)
    smooth, darkest = cv2.resize(grey, size), cv2.resize(cv2.erode(grey, square(SHADOW_PX)), size)
    stroke_px = round(STROKE_PX * size[0] / white.shape[1]) | 1
    closed = cv2.morphologyEx(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.MORPH_CLOSE, square(stroke_px))
    lit = cv2.divide(cv2.max(closed, darkest), smooth, scale=255)
    return cv2.multiply(cv2.resize(white, size), cv2.cvtColor(lit, cv2.COLOR_GRAY2BGR), scale=1 / 255)


def _filled_in(total: Layer, weight: Layer) -> Layer:
    """Pull-push interpolation: the mean of the nearest blank pixels, however far off those are."""
    if max(total.shape[:2]) == 1:
        return np.asarray(np.where(weight > 0, total, WHITE) / np.where(weight > 0, weight, 1), np.float32)
    wider = cv2.resize(_filled_in(cv2.pyrDown(total), cv2.pyrDown(weight)), total.shape[1::-1])
    total, weight = (cv2.GaussianBlur(layer, (0, 0), 1) for layer in (total, weight))
    return np.asarray((total + LEAST_WEIGHT * wider) / (weight + LEAST_WEIGHT))
