"""Refuses pictures that cannot be measured, and warns of those that can only partly be."""

import cv2
import numpy as np

from calibration.model import Calibration
from calibration.pictures import is_grey, too_small_or_dark
from vision.arrays import Picture, reduced_to, square
from vision.errors import VisionError
from vision.ink import Ink

COARSEST_CM_PER_PX = 0.4  # a marker's stroke is about this wide, and fades away on coarser pixels
SHARP_EDGE_PX = 4.0  # a camera in focus spreads an edge over less
SOFTEST_EDGE_CM = 0.55  # beyond this, neighbouring strokes run together and thin ones vanish
NOISIEST_SHARE = 0.34  # of the fainter strokes' depth; beyond it, some have probably drowned
SMALLEST_DRAWING_CM = 3.0  # no drawing hides wholly behind less

# A dark board is known by the middle of the picture: dim, with many lighter strokes and few darker ones.
MIDDLE_PX = 480
STROKE_SPAN_PX = 9  # at that size, wider than any stroke
DARK_BOARD_LEVEL = 100  # of 255
CHALK_CONTRAST = 50
CHALK_SHARE = 0.002  # of the pixels: one small drawing

NOISE_WARNING = "The picture is noisy for ink this faint, so some may have been missed. Add light, or move closer."
GREY_WARNING = "The picture is grey, so pens cannot be told apart and all ink counts as black. Turn night mode off."


def check_picture(picture: Picture) -> list[str]:
    """Raises for a picture in which no ink could be found, and otherwise gives its warnings."""
    if fault := too_small_or_dark(picture):
        raise VisionError(fault)
    height, width = picture.shape[:2]
    if _is_dark_board(reduced_to(picture[height // 4 : -height // 4, width // 4 : -width // 4], MIDDLE_PX)):
        raise VisionError("This is a dark board with light ink, which inkref cannot read. Use a whiteboard or paper.")
    return [GREY_WARNING] if is_grey(picture) else []


def too_coarse(board: Calibration) -> str | None:
    """Says so, if a stroke may be too thin to show."""
    if board.cm_per_px(board.size.sides_cm / 2)[0] <= COARSEST_CM_PER_PX:
        return None
    return (
        f"The board is too small in this picture: a pixel covers over {10 * COARSEST_CM_PER_PX:.0f} mm. "
        "Move closer or use a larger picture, and check the size that you typed."
    )


def check_detail(ink: Ink, board: Calibration) -> list[str]:
    """Raises if the board is seen too coarsely or too softly to measure, and otherwise gives its warnings."""
    if fault := too_coarse(board):
        raise VisionError(fault)
    cm_per_px = float(board.cm_per_px(board.size.sides_cm / 2)[0])
    blur_px = ink.blur_px * ink.view.photo_px_per_px.max()
    if blur_px > SHARP_EDGE_PX and blur_px * cm_per_px > SOFTEST_EDGE_CM:
        raise VisionError("The picture is too blurred to measure. Hold the camera still, let it focus, and try again.")
    noise = [NOISE_WARNING] if ink.noise_share > NOISIEST_SHARE else []
    return noise + check_pens(ink) + _check_hidden(ink, board, cm_per_px)


def check_pens(ink: Ink, remedy: str = "name each with --pen") -> list[str]:
    """A warning for each two pens that cannot be told apart."""
    return [
        f"There may be two {one} pens, which count as one. If so, {remedy}."
        if one == other
        else f"The {one} and {other} pens look alike here, so strokes may go to the wrong one. Add light, or swap one."
        for one, other in ink.alike_pens
    ]


def _check_hidden(ink: Ink, board: Calibration, cm_per_px: float) -> list[str]:
    side_px = int(np.ceil(SMALLEST_DRAWING_CM / cm_per_px / ink.view.photo_px_per_px.max()))
    broad = cv2.erode(ink.hidden, square(side_px), borderValue=(0,))
    patches = cv2.findContours(broad, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not patches:
        return []
    middle_px = np.array([cv2.minAreaRect(max(patches, key=cv2.contourArea))[0]])
    x_cm, y_cm = board.to_cm(ink.view.to_photo(middle_px))[0]
    return [
        f"Part of the board could not be seen, about {x_cm:.0f} cm from the left and {y_cm:.0f} from the top"
        f"{' and elsewhere' if patches[1:] else ''}: glare, or something on it. "
        "A drawing there is missed, and the names after it shift."
    ]


def _is_dark_board(middle: Picture) -> bool:
    grey = cv2.cvtColor(middle, cv2.COLOR_BGR2GRAY)
    if np.median(grey) > DARK_BOARD_LEVEL:
        return False
    contrast = cv2.subtract(grey, cv2.medianBlur(grey, STROKE_SPAN_PX), dtype=cv2.CV_16S)
    lighter, darker = (contrast > CHALK_CONTRAST).mean(), (contrast < -CHALK_CONTRAST / 2).mean()
    return bool(lighter > CHALK_SHARE + 2 * darker)
