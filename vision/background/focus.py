"""Whether a picture is softer than an earlier one of the same view."""

import cv2
import numpy as np

from calibration.arrays import ranked
from vision.background.masks import Levels, below

SOFT, BLURRED = 0.7, 0.15  # the share of its sharpness that old detail keeps: worth waiting out, and useless
DETAIL = 15  # per cent: the curvature of something sharp
STILL_THERE = 0.3  # blur leaves more than this of a detail's broad shape, and an eraser less
OUT_OF_FOCUS = "The picture is out of focus. Hold the camera still and let it focus, or turn its autofocus off."


def sharpness(before: Levels, now: Levels) -> float:
    """The share of its finest detail that `before` has kept: all, if there is too little to go by."""
    (fine, broad), (fine_now, broad_now) = before.bands, now.bands
    # Noise is as sharp as ever in a blurred picture, so only what stands well above it counts.
    clear = fine > DETAIL + 2 * before.noise.astype(np.int16)
    kept = clear & (below(broad_now, broad, STILL_THERE) == 0) & (broad_now > 0)
    shares = cv2.subtract(fine_now, now.noise)[kept] / cv2.subtract(fine, before.noise)[kept]
    # Lost focus softens all of it, where a person or an eraser takes some of it away and leaves the rest.
    return float(ranked(shares, 0.75)) if len(shares) > max(kept.shape) else 1.0
