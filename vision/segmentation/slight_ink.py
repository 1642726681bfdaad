"""Finds where the line between ink and no ink is a guess. That leaves a drawing's shape, and widens its margin."""

import cv2
import numpy as np

from vision.arrays import Flags, Floats, Layer
from vision.segmentation.pieces import Pieces
from vision.segmentation.strength import WEAK_STRENGTH, nearby_mean
from vision.segmentation.white import WHITE, Whitened

TRACE_SHARE = 0.4  # of the strength of the ink round it
LEAST_TRACE_STROKES = 0.6  # of area, in squared stroke widths
LEAST_GLARE = 1.15
FADING_FLOORS = 2.6  # a stroke no deeper than this many noise floors vanishes if it pales a little more
BARELY_FLOORS = 2.1  # where all the ink is this faint, its paler parts leave no trace at all
RIDGE_FLOORS = 0.5
LEAST_RIDGE_STROKES = 6
FADE_RUN_PX = 14  # of the thumbnail: about 4 cm
SHADOW_STEP = 0.12  # the board's light changes by this share across a shadow's edge


def find_traces(pieces: Pieces, strength: Floats, ink: Flags, light: Whitened) -> Layer:
    """What may be more of the ink beside it: scraps too slight to judge alone, and where a stroke fades out."""
    nearby = nearby_mean(pieces, pieces.crisp, ink)
    maybe = ~ink & (nearby > 0) & (strength > 0) & ((strength > WEAK_STRENGTH) | (pieces.crisp > TRACE_SHARE * nearby))
    group = pieces.groups(maybe)
    scraps = maybe & (np.bincount(group, pieces.area_px * maybe)[group] > LEAST_TRACE_STROKES * pieces.stroke_px**2)
    fading = (ink | scraps) & (pieces.peak < FADING_FLOORS * pieces.floor)
    if not fading.any():
        return pieces.mask(scraps)
    barely_seen = ink & fading & (nearby_mean(pieces, np.minimum(pieces.peak / pieces.floor, 4), ink) < BARELY_FLOORS)
    unseen = _out_of_sight(pieces, fading, barely_seen, light.glare)
    return pieces.mask(scraps) | _faded_strokes(pieces, ink, fading) | unseen


def _faded_strokes(pieces: Pieces, ink: Flags, fading: Flags) -> Layer:
    """Where a fading stroke runs on below the noise floor, which smoothing lowers."""
    reach_px = round(2 * pieces.stroke_px)
    smooth = cv2.GaussianBlur(pieces.depth, (0, 0), 0.6 * pieces.stroke_px)
    ridges = cv2.morphologyEx(smooth, cv2.MORPH_TOPHAT, _square(3 * reach_px + 1))
    ridges = (ridges > RIDGE_FLOORS * WHITE * np.median(pieces.floor[fading])).view(np.uint8)
    ridges = cv2.subtract(ridges, cv2.dilate(pieces.mask(ink), _square(2 * reach_px + 1)))
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(ridges)
    labels = np.asarray(numbers, np.int32)
    joins = np.zeros(len(stats), np.uint8)
    joins[labels[cv2.dilate(pieces.mask(fading), _square(4 * reach_px + 1)) > 0]] = 1
    joins[stats[:, cv2.CC_STAT_AREA] < LEAST_RIDGE_STROKES * pieces.stroke_px**2] = joins[0] = 0
    return np.asarray(joins[labels])


def _out_of_sight(pieces: Pieces, fading: Flags, barely_seen: Flags, glare: Layer) -> Layer:
    """All round ink that is barely seen, and where glare is stronger than it is at a fading stroke nearby."""
    rows, columns = pieces.on_thumbnail(glare)
    glared = fading & (glare[rows, columns] > LEAST_GLARE)
    fades_at = np.full(glare.shape, 1e3, np.float32)
    fades_at[rows[glared], columns[glared]] = glare[rows[glared], columns[glared]]
    fades_at[rows[barely_seen], columns[barely_seen]] = 0
    brighter = glare > 1.03 * cv2.erode(fades_at, _square(2 * FADE_RUN_PX + 1))
    return cv2.resize(brighter.view(np.uint8), pieces.depth.shape[::-1], interpolation=cv2.INTER_NEAREST)


def find_frays(pieces: Pieces, ink: Flags, light: Whitened) -> Layer:
    """Ink that may be only a smudge, or the edge of a shadow, that a stroke runs through."""
    step = cv2.morphologyEx(np.log(light.white[..., 1]), cv2.MORPH_GRADIENT, _square(5))
    scale = step.shape[1] / pieces.depth.shape[1]
    steps = step[np.minimum(pieces.y * scale, step.shape[0] - 1).astype(int), (pieces.x * scale).astype(int)]
    vague = pieces.vague | (
        (steps > SHADOW_STEP) & (pieces.depth[pieces.y, pieces.x] < 0.5 * WHITE * np.minimum(steps, 0.5))
    )
    frays = pieces.mask(ink)
    firm = frays.copy()
    firm[pieces.y[vague], pieces.x[vague]] = 0
    return cv2.subtract(frays, cv2.dilate(firm, _square(3)))


def _square(side_px: int) -> Layer:
    return np.ones((side_px, side_px), np.uint8)
