"""Whether a picture is softer than an earlier one of the same view."""

import cv2
import numpy as np

from vision.arrays import Layer, Picture
from vision.background.masks import dilated, log_grey

SOFT, BLURRED = 0.7, 0.25  # the share of its sharpness that old detail keeps: worth waiting out, and useless
DETAIL = 15  # per cent: the curvature of something sharp
STILL_THERE = 0.3  # blur leaves more than this of a detail's broad shape, and an eraser less
OUT_OF_FOCUS = "The picture is out of focus. Hold the camera still and let it focus, or turn its autofocus off."


def sharpness(before: Picture, now: Picture) -> float:
    """The share of its finest detail that `before` has kept: all, if there is too little to go by."""
    (fine, broad), (fine_now, broad_now) = _bands(before), _bands(now)
    kept = (fine > DETAIL) & (broad_now > STILL_THERE * broad)
    # Lost focus softens all of it, where a person or an eraser takes some of it away and leaves the rest.
    return float(np.quantile(fine_now[kept] / fine[kept], 0.75)) if kept.sum() > max(kept.shape) else 1.0


def _bands(picture: Picture) -> tuple[Layer, Layer]:
    """Peaks are taken, so that a shift of under a pixel matters little."""
    grey = log_grey(picture)
    fine = cv2.convertScaleAbs(cv2.Laplacian(grey, cv2.CV_16S))
    return dilated(fine, 1), dilated(cv2.absdiff(cv2.blur(grey, (7, 7)), cv2.blur(grey, (21, 21))), 2)
