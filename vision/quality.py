"""Refuses pictures that cannot be measured, and warns of those that can only partly be."""

import cv2
import numpy as np

from calibration.model import Calibration
from calibration.pictures import too_small_or_dark
from vision.arrays import Picture
from vision.errors import VisionError
from vision.ink import Ink

GREY_LEVELS = 2  # JPEG rounding leaves a grey picture's channels this far apart
COARSEST_CM_PER_PX = 0.4  # a marker's stroke is about this wide, and fades away on coarser pixels
SHARP_EDGE_PX = 4.0  # a camera in focus spreads an edge over less
SOFTEST_EDGE_CM = 0.55  # beyond this, neighbouring strokes run together and thin ones vanish
NOISIEST_SHARE = 0.34  # of the fainter strokes' depth; beyond it, some have probably drowned

NOISE_WARNING = "The picture is noisy for ink this faint, so some may have been missed. Add light, or move closer."
GREY_WARNING = "The picture is grey, so pens cannot be told apart and all ink counts as black. Use a colour photo."


def check_picture(picture: Picture) -> list[str]:
    """Raises for a picture in which no ink could be found, and otherwise gives its warnings."""
    if fault := too_small_or_dark(picture):
        raise VisionError(fault)
    step = max(picture.shape) // 400 + 1
    blue, green, red = cv2.split(np.ascontiguousarray(picture[::step, ::step]))
    grey = max(cv2.absdiff(blue, green).max(), cv2.absdiff(red, green).max()) <= GREY_LEVELS
    return [GREY_WARNING] if grey else []


def check_detail(ink: Ink, board: Calibration) -> list[str]:
    """Raises if the board is seen too coarsely or too softly to measure, and otherwise gives its warnings."""
    cm_per_px = float(board.cm_per_px([[board.size.width_cm / 2, board.size.height_cm / 2]])[0])
    if cm_per_px > COARSEST_CM_PER_PX:
        raise VisionError(
            f"The board is too small in this picture: a pixel covers {10 * cm_per_px:.0f} mm. "
            "Move closer or use a larger picture, and check the size that you typed."
        )
    blur_px = ink.blur_px * ink.view.photo_px_per_px.max()
    if blur_px > SHARP_EDGE_PX and blur_px * cm_per_px > SOFTEST_EDGE_CM:
        raise VisionError("The picture is too blurred to measure. Hold the camera still, let it focus, and try again.")
    return [NOISE_WARNING] if ink.noise_share > NOISIEST_SHARE else []
