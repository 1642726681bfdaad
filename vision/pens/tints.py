"""A tint is ink's colour with its strength taken out, so a drying pen keeps the tint it had when new.

Tints are complex numbers: the angle is the hue, the size is the saturation, and 0 is neutral grey.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.arrays import Flags, Floats, Ints, Layer
from vision.segmentation.pieces import Pieces
from vision.segmentation.white import WHITE

Tints = NDArray[np.complexfloating]

# Near grey, small differences of tint are real. Among strong colours only large ones are.
FINE_SATURATION = 0.12
STEADYING_ROUNDS = 3
DARKEST_SHARE = 0.08  # below this share of the white, a channel holds noise and flare, not colour


def absorbance(share_of_white: Floats) -> Floats:
    return -np.log(np.clip(share_of_white, DARKEST_SHARE, 1.1))


def absorbances_at(whitened: Layer, x: Ints, y: Ints) -> Floats:
    """Cameras smear colour further than brightness, so both are smeared alike before they are compared."""
    return absorbance(cv2.GaussianBlur(whitened, (5, 5), 1.2)[y, x] / np.float32(WHITE))


def piece_absorbances(whitened: Layer, pieces: Pieces) -> Floats:
    """(pieces, 3)."""
    return np.column_stack([pieces.mean(channel) for channel in absorbances_at(whitened, pieces.x, pieces.y).T])


def tint_of(absorbances: Floats) -> Tints:
    """From (..., 3) blue, green and red absorbances."""
    blue, green, red = np.moveaxis(absorbances, -1, 0)
    chroma = (green + blue - 2 * red) / 3 + 1j * (blue - green) / np.sqrt(3)
    return np.asarray(chroma / np.maximum((blue + green + red) / 3, 0.02))


def along_strokes(absorbances: Floats, pieces: Pieces, ink: Flags) -> Tints:
    """Each piece's tint, steadied by its neighbours along the stroke."""
    a, b = pieces.links[ink[pieces.links].all(axis=1)].T
    area = pieces.area_px
    total: Floats = absorbances * area[:, None]
    for _ in range(STEADYING_ROUNDS):
        total, area = _with_neighbours(total, a, b), _with_neighbours(area, a, b)
    return tint_of(total / area[:, None])


def _with_neighbours(own: Floats, a: Ints, b: Ints) -> Floats:
    total = 1.5 * own
    np.add.at(total, a, own[b])
    np.add.at(total, b, own[a])
    return total


def evened(tints: Tints) -> Tints:
    """Tints moved so that equal distances are about equally easy to tell apart."""
    saturation = np.maximum(np.abs(tints), 1e-9)
    return np.asarray(tints / saturation * np.arcsinh(saturation / FINE_SATURATION))


def hue_deg(tint: complex) -> float:
    return float(np.degrees(np.angle(tint)) % 360)
