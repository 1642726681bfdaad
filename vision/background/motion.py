"""Notes when each part of the picture last moved. This runs on every frame, so it is kept very cheap."""

import cv2
import numpy as np

from calibration.arrays import ranked
from vision.arrays import Layer, Picture
from vision.background.comparison import SHIVER_SHARE
from vision.background.masks import above, contrast, crowded, grown, mask_of

LEAST_STEP = 9  # of 255: more than noise and compression leave in a cell, less than a pale sleeve makes
NOISE_STEPS = 5  # in a dim room the step is this many times the usual difference instead
SAMPLE_EVERY = 47  # cells, for the exposure and the noise


class Motion:
    """Works on cells of 2 x 2 thumbnail pixels."""

    def __init__(self, thumbnail_px: tuple[int, int], t: float) -> None:
        self._thumbnail_px = thumbnail_px
        self._cells = max(1, thumbnail_px[0] // 2), max(1, thumbnail_px[1] // 2)
        self._moved_at = np.full(self._cells[::-1], t)
        self.watch_only(np.full(self._cells[::-1], 255, np.uint8))
        self._rest: Layer | None = None  # each cell as it was when it last moved, so that a creep adds up
        self._allowance: Layer = self._zone
        self.last_t = t  # when anything in the zone last moved

    def watch_only(self, zone: Layer) -> None:
        self._zone: Layer = cv2.resize(zone, self._cells, interpolation=cv2.INTER_NEAREST)
        self._samples = np.flatnonzero(self._zone)[::SAMPLE_EVERY]

    def see(self, t: float, picture: Picture) -> None:
        # Sampling costs a fraction of what averaging does, and its errors are the same in every frame.
        sampled = cv2.resize(picture, (2 * self._cells[0], 2 * self._cells[1]), interpolation=cv2.INTER_NEAREST)
        cells = cv2.resize(sampled, self._cells, interpolation=cv2.INTER_AREA)
        if self._rest is None:
            self._come_to_rest(cells)
            return
        if not cv2.countNonZero(self._differing(cells, self._rest, LEAST_STEP)):
            return
        # A camera's exposure and white balance wander, and that is no movement.
        now, then = (it.reshape(-1, 3).take(self._samples, axis=0) + np.float32(1) for it in (cells, self._rest))
        gain = ranked(now / then)
        noise = float(ranked(np.abs(now - then * gain).ravel()))
        rest = cv2.transform(self._rest, np.diag(gain))
        moved = self._differing(cells, rest, max(LEAST_STEP, NOISE_STEPS * 1.5 * noise))
        if cv2.countNonZero(moved):
            self._moved_at[moved > 0] = self.last_t = t
        self._come_to_rest(cv2.copyTo(cells, grown(moved, 1), cv2.addWeighted(rest, 0.8, cells, 0.2, 0)))

    def since(self, t: float) -> Layer:
        """A mask, of the thumbnail's size, of what has moved after `t`."""
        return cv2.resize(self._cells_since(t), self._thumbnail_px, interpolation=cv2.INTER_NEAREST)

    def has_left(self, earlier_t: float, t: float, by_px: float) -> bool:
        """Whether something that moved after `earlier_t` is that many thumbnail pixels from all motion after `t`."""
        return bool(np.any(self._cells_since(earlier_t) & ~grown(self._cells_since(t), by_px / 2)))

    def _cells_since(self, t: float) -> Layer:
        return mask_of(self._moved_at > t) & self._zone

    def _come_to_rest(self, cells: Layer) -> None:
        self._rest = cells
        self._allowance = cv2.convertScaleAbs(contrast(cv2.extractChannel(cells, 1)), alpha=SHIVER_SHARE)

    def _differing(self, cells: Layer, rest: Layer, step: float) -> Layer:
        blue, green, red = cv2.split(cv2.absdiff(cells, rest))
        excess = cv2.subtract(cv2.max(cv2.max(blue, green), red), self._allowance)
        differing = above(excess, step) & self._zone
        return crowded(differing, 3, 2) if differing.any() else differing
