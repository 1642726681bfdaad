"""Notes when each part of a thumbnail last moved."""

import cv2
import numpy as np

from calibration.arrays import ranked
from vision.arrays import Layer, Picture
from vision.background.masks import above, contrast, despeckled, dilated, log_grey, mask_of

LEAST_STEP = 4  # per cent: more than compression leaves, less than a pale sleeve makes
NOISE_STEPS = 7  # in a dim room the step is this many times the usual difference instead
SHIVER_SHARE = 0.4  # of the contrast that two pictures both have at a spot: a shift of under a pixel makes this much
LIGHT_PX = 15  # what changes evenly over this much of a row is light: exposure, a soft shadow, a lamp's rolling bands


class Motion:
    def __init__(self, thumbnail: Picture, zone: Layer) -> None:
        self._zone = zone
        self._rest = log_grey(thumbnail)  # each pixel as it was when it last moved, so that a creep adds up
        self._moved_at = np.full(zone.shape, -np.inf)
        self.last_t = -np.inf

    def moving(self, thumbnail: Picture) -> Layer:
        now = log_grey(thumbnail)
        change = cv2.addWeighted(now, 1, self._rest, -1, 128)
        step = cv2.absdiff(change, cv2.blur(change, (LIGHT_PX, 1)))
        least = max(LEAST_STEP, NOISE_STEPS * float(ranked(step[::8, ::8].ravel())))
        shiver = cv2.min(contrast(now), contrast(self._rest))
        return despeckled(above(cv2.addWeighted(step, 1, shiver, -SHIVER_SHARE, 0), least) & self._zone)

    def note(self, t: float, thumbnail: Picture, moving: Layer) -> None:
        if cv2.countNonZero(moving):
            self._moved_at[moving > 0] = self.last_t = t
            # Whole rows, so that a change of light since the last time leaves no seam along them.
            rows = dilated(moving, 1).any(axis=1)
            self._rest[rows] = log_grey(thumbnail[rows])

    def since(self, t: float) -> Layer:
        return mask_of(self._moved_at > t)
