"""Cuts a number's ink out of the picture, straightened and turned upright, for the number model."""

from collections.abc import Sequence

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from calibration.model import Calibration
from vision.drawings.numbers import Reading, read_numbers
from vision.ink import Ink
from vision.marks import Mark

PATCH_PX = 40  # the longer side; a little more than the model takes


def read_on_board(ink: Ink, board: Calibration, numbers: Sequence[tuple[tuple[Mark, ...], complex]]) -> list[Reading]:
    """Each number is its marks, and the direction in which it is read."""
    return read_numbers([cut_patch(ink, board, marks, reading) for marks, reading in numbers])


def cut_patch(ink: Ink, board: Calibration, marks: Sequence[Mark], reading: complex) -> NDArray[np.float32]:
    """`reading` is the unit direction, on the board, in which the number is read."""
    turned = np.concatenate([mark.hull for mark in marks]) @ (1, 1j) / reading
    corner = complex(turned.real.min(), turned.imag.min())
    size = complex(turned.real.max(), turned.imag.max()) - corner
    cm_per_px = max(size.real, size.imag) / PATCH_PX
    border_px = 4
    corner -= border_px * cm_per_px * (1 + 1j)
    width, height = (round(side / cm_per_px) + 2 * border_px for side in (size.real, size.imag))

    # Across one number, perspective and lens are as good as affine.
    spots = (corner + cm_per_px * PATCH_PX * np.array([0, 1, 1j])) * reading
    origin, across, down = ink.view.from_photo(board.to_px(np.column_stack([spots.real, spots.imag])))
    to_view = np.column_stack([(across - origin) / PATCH_PX, (down - origin) / PATCH_PX, origin])
    depth = cv2.warpAffine(ink.depth, to_view, (width, height), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    own = np.zeros((height, width), np.uint8)
    for part in shapely.get_parts([mark.shape for mark in marks]):
        outline = (shapely.get_coordinates(part.exterior) @ (1, 1j) / reading - corner) / cm_per_px
        cv2.fillPoly(own, [np.rint(np.column_stack([outline.real, outline.imag])).astype(np.int32)], (1,))
    patch = (depth * cv2.dilate(own, np.ones((5, 5), np.uint8))).astype(np.float32)
    return np.asarray(patch / max(float(patch.max()), 1), np.float32)
