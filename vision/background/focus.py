"""Whether the camera has lost its focus, and whether that is worth waiting out."""

import cv2
import numpy as np

from vision.arrays import Layer, Picture
from vision.background.comparison import DETAIL, Comparison, log_grey
from vision.background.masks import grown, thumbnail

FOCUS_WAIT_S = 3.0  # autofocus has found its mark by now, or never will
SOFTER, BLURRED = 0.78, 0.35  # the share of its sharpness that old detail keeps
SHAPES_KEPT = 0.15  # and of its contrast, however blurred


class Focus:
    def __init__(self) -> None:
        self.blurred = False  # too much so ever to be used
        self._soft_since: float | None = None

    @property
    def soft(self) -> bool:
        return self._soft_since is not None

    def see(self, t: float, seen: Comparison, earliest: Picture, within: Layer, framed: bool) -> None:
        """`earliest` is the first of the frames that would be averaged with this one."""
        kept = _sharpness(seen.before, seen.now, within)
        if self.soft and kept >= SOFTER:
            kept = max(BLURRED, _sharpness(seen.before, thumbnail(earliest), within))
        # With no frame to go by, a table whose cards have all been gathered up has no detail left either.
        soft = kept < SOFTER and (framed or keeps_shapes(seen))
        self._soft_since = (t if self._soft_since is None else self._soft_since) if soft else None
        self.blurred = soft and kept < BLURRED

    def may_return(self, t: float) -> bool:
        return self._soft_since is not None and t - self._soft_since < FOCUS_WAIT_S

    def accept(self) -> None:
        self._soft_since = None


def keeps_shapes(seen: Comparison) -> bool:
    """Whether most of the old edges are still there, however soft."""
    edges = seen.contrast_before > 2 * DETAIL
    return bool(edges.any() and np.median(seen.contrast_now[edges] / seen.contrast_before[edges]) > SHAPES_KEPT)


def _sharpness(earlier: Picture, later: Picture, within: Layer) -> float:
    """The share of its finest detail that the earlier picture has kept: all, if it had too little to go by.

    Lost focus softens all of it, where a person or an eraser takes some of it away and leaves the rest.
    """
    before, now = (np.abs(cv2.Laplacian(log_grey(it.astype(np.float32)), cv2.CV_32F)) for it in (earlier, later))
    detail = (before > 1.5 * DETAIL) & (within > 0)
    if detail.sum() < max(detail.shape) / 2:
        return 1.0
    # Peaks are compared, so that a shift of under a pixel matters little.
    return float(np.quantile(grown(now, 1)[detail] / grown(before, 1)[detail], 0.75))
