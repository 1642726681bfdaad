"""Pictures as the page gets them."""

from contextlib import suppress
from typing import Any

import cv2
import numpy as np

from calibration.arrays import Picture
from calibration.model import Calibration
from calibration.reuse import reuse
from inkref.errors import USER_ERRORS

PREVIEW_PX = 960
LONGEST_BOARD_PX = 2400  # a dispute magnifies this picture, so it keeps the camera's detail up to here
WHITE_LEVEL, MOST_GAIN = 238, 2.0  # a camera makes a white board grey, which is dull on a screen


def jpeg(picture: Any, quality: int) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def refound(calibration: Calibration, picture: Picture) -> Calibration:
    """For showing a stored frame. The camera may have been moved since it was calibrated."""
    with suppress(*USER_ERRORS):
        return reuse(calibration, picture)
    return calibration


def straightened(picture: Picture, calibration: Calibration) -> bytes:
    sides_cm = calibration.size.sides_cm
    px_per_cm = min(1.3 / calibration.cm_per_px(sides_cm / 2)[0], LONGEST_BOARD_PX / sides_cm.max())
    board = calibration.straighten(picture, px_per_cm)
    white = np.percentile(board[::16, ::16].reshape(-1, 3), 60, axis=0)
    gains = np.minimum(WHITE_LEVEL / np.maximum(white, 1), MOST_GAIN)
    return jpeg(cv2.transform(board, np.diag(gains)), 85)
