"""Notes when each part of the picture last moved. This runs on every frame, so it is kept very cheap."""

import cv2
import numpy as np

from vision.live.masks import Layer, above, crowded
from vision.photo import Picture

LEAST_STEP = 9  # of 255: more than noise and compression leave in a cell, less than a pale sleeve makes
NOISE_STEPS = 5  # in a dim room the step is this many times the usual difference instead
SHIVER_SHARE = 0.3  # of an edge's contrast: what a camera that trembles by a pixel does to the cells on it
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Motion:
    """Works on cells of 2 x 2 thumbnail pixels."""

    def __init__(self, thumbnail_px: tuple[int, int], t: float) -> None:
        self._thumbnail_px = thumbnail_px
        self._cells = max(1, thumbnail_px[0] // 2), max(1, thumbnail_px[1] // 2)
        self._moved_at = np.full(self._cells[::-1], t)
        self._zone: Layer = np.full(self._cells[::-1], 255, np.uint8)
        self._rest: Layer | None = None  # each cell as it was when it last moved, so that a creep adds up
        self._allowance: Layer = self._zone
        self.last_t = t  # when anything in the zone last moved

    def watch_only(self, zone: Layer) -> None:
        self._zone = cv2.resize(zone, self._cells, interpolation=cv2.INTER_NEAREST)

    def see(self, t: float, picture: Picture) -> None:
        # Sampling costs a fraction of what averaging does, and its errors are the same in every frame.
        sampled = cv2.resize(picture, (2 * self._cells[0], 2 * self._cells[1]), interpolation=cv2.INTER_LINEAR)
        cells = cv2.resize(sampled, self._cells, interpolation=cv2.INTER_AREA)
        if self._rest is None:
            self._come_to_rest(cells)
            return
        if not np.any(self._differing(cells, self._rest, LEAST_STEP)):
            return
        # A camera's exposure and white balance wander, and that is no movement.
        now, then = (it[::7, ::7][self._zone[::7, ::7] > 0] + np.float32(1) for it in (cells, self._rest))
        gain = np.median(now / then, axis=0)
        noise = float(np.median(np.abs(now - then * gain)))
        rest = cv2.transform(self._rest, np.diag(gain))
        moved = self._differing(cells, rest, max(LEAST_STEP, NOISE_STEPS * 1.5 * noise))
        moved = crowded(moved, 3, 2)
        if np.any(moved):
            self._moved_at[moved > 0] = self.last_t = t
        self._come_to_rest(cv2.copyTo(cells, cv2.dilate(moved, _NEIGHBOURS), cv2.addWeighted(rest, 0.8, cells, 0.2, 0)))

    def since(self, t: float) -> Layer:
        """A mask, of the thumbnail's size, of what has moved after `t`."""
        moved = (self._moved_at > t).astype(np.uint8) * 255 & self._zone
        return cv2.resize(moved, self._thumbnail_px, interpolation=cv2.INTER_NEAREST)

    def _come_to_rest(self, cells: Layer) -> None:
        self._rest = cells
        contrast = cv2.morphologyEx(cv2.extractChannel(cells, 1), cv2.MORPH_GRADIENT, _NEIGHBOURS)
        self._allowance = cv2.convertScaleAbs(contrast, alpha=SHIVER_SHARE)

    def _differing(self, cells: Layer, rest: Layer, step: float) -> Layer:
        blue, green, red = cv2.split(cv2.absdiff(cells, rest))
        excess = cv2.subtract(cv2.max(cv2.max(blue, green), red), self._allowance)
        return above(excess, step) & self._zone
