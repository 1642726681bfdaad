"""What the printed markers look like. Sheets already printed must keep working, so none of this may change."""

import cv2
import numpy as np

MARKERS = 8  # numbered from 1 on the sheet
SIDE_CM = 8.0  # the black square
CELLS = 7  # five of code and a black border
BORDER_CM = 0.75  # of white paper round the square
CAPTION_CM = 1.0  # more paper under it, for its number
BAR_CM = 15.0


def pattern(number: int) -> np.ndarray:
    """(CELLS, CELLS), true where white. They are the first of ArUco's 5x5 codes."""
    return np.asarray(
        cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_5X5_50).generateImageMarker(number - 1, CELLS) > 0
    )
