"""Refuses pictures that cannot be measured, and warns of those that can only partly be."""

import cv2
import numpy as np

from calibration.model import Calibration
from vision.errors import VisionError
from vision.ink import Ink
from vision.photo import Picture

SHORTEST_SIDE_PX = 200
DARKEST_LEVEL = 30  # of 255, for the picture's bright parts; below it a stroke is a step or two of noise
GREY_LEVELS = 2  # JPEG rounding leaves a grey picture's channels this far apart
COARSEST_CM_PER_PX = 0.4  # a marker's stroke is about this wide, and fades away on coarser pixels
SHARP_EDGE_PX = 4.0  # a camera in focus spreads an edge over less
SOFTEST_EDGE_CM = 0.55  # beyond this, neighbouring strokes run together and thin ones vanish
NOISIEST_SHARE = 0.34  # of the fainter strokes' depth; beyond it, some have probably drowned

NOISE_WARNING = "The picture is noisy for ink this faint, so some may have been missed. Add light, or move closer."
GREY_WARNING = "The picture is grey, so pens cannot be told apart and all ink counts as black. Use a colour photo."


def check_picture(picture: Picture) -> list[str]:
    """Raises for a picture in which no ink could be found, and otherwise gives its warnings."""
    height, width = picture.shape[:2]
    if min(height, width) < SHORTEST_SIDE_PX:
        raise VisionError(f"The picture is too small ({width} x {height} pixels). Use the photo at its full size.")
    step = max(height, width) // 400 + 1
    blue, green, red = cv2.split(np.ascontiguousarray(picture[::step, ::step]))
    if np.quantile(green, 0.95) < DARKEST_LEVEL:
        raise VisionError("The picture is too dark. Turn on more light and take it again.")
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
