"""Finds where the line between ink and no ink is a guess. That leaves a drawing's shape, and widens its margin."""

import cv2
import numpy as np

from vision.photo import Layer
from vision.pieces import Flags, Floats, Pieces
from vision.strength import WEAK_STRENGTH, nearby_mean
from vision.white import WHITE, Whitened

TRACE_SHARE = 0.4  # of the strength of the ink round it
LEAST_TRACE_STROKES = 0.6  # of area, in squared stroke widths
LEAST_GLARE = 1.15
FADING_FLOORS = 2.6  # a stroke no deeper than this many noise floors vanishes if the glare grows a little
FADE_RUN_PX = 15  # of the thumbnail: about 5 cm
SHADOW_STEP = 0.12  # the board's light changes by this share across a shadow's edge


def find_traces(pieces: Pieces, strength: Floats, ink: Flags, light: Whitened) -> Layer:
    """What may be more of the ink beside it: scraps too slight to judge alone, and glare into which a stroke fades."""
    nearby = nearby_mean(pieces, pieces.crisp, ink)
    maybe = ~ink & (nearby > 0) & (strength > 0) & ((strength > WEAK_STRENGTH) | (pieces.crisp > TRACE_SHARE * nearby))
    group = pieces.groups(maybe)
    scraps = maybe & (np.bincount(group, pieces.area_px * maybe)[group] > LEAST_TRACE_STROKES * pieces.stroke_px**2)
    traces = pieces.mask(scraps)

    at = pieces.on_thumbnail(light.glare)
    fading = (ink | scraps) & (pieces.peak < FADING_FLOORS * pieces.floor) & (light.glare[at] > LEAST_GLARE)
    if fading.any():
        fades_at = np.full(light.glare.shape, 1e3, np.float32)
        fades_at[at[0][fading], at[1][fading]] = light.glare[at][fading]
        run = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * FADE_RUN_PX + 1,) * 2)
        brighter = light.glare > 1.03 * cv2.erode(fades_at, run)
        traces |= cv2.resize(brighter.astype(np.uint8), traces.shape[::-1], interpolation=cv2.INTER_NEAREST)
    return traces


def find_frays(pieces: Pieces, ink: Flags, light: Whitened) -> Layer:
    """Ink that may be only a smudge, or the edge of a shadow, that a stroke runs through."""
    step = cv2.morphologyEx(np.log(light.white[..., 1]), cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
    scale = step.shape[1] / pieces.depth.shape[1]
    steps = step[np.minimum(pieces.y * scale, step.shape[0] - 1).astype(int), (pieces.x * scale).astype(int)]
    vague = pieces.vague | (
        (steps > SHADOW_STEP) & (pieces.depth[pieces.y, pieces.x] < 0.5 * WHITE * np.minimum(steps, 0.5))
    )
    frays = pieces.mask(ink)
    firm = frays.copy()
    firm[pieces.y[vague], pieces.x[vague]] = 0
    return cv2.subtract(frays, cv2.dilate(firm, np.ones((3, 3), np.uint8)))
