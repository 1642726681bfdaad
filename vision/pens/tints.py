"""A tint is ink's colour with its strength taken out, so a drying pen keeps the tint it had when new.

Tints are complex numbers: the angle is the hue, the size is the saturation, and 0 is neutral grey.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.arrays import Flags, Floats
from vision.segmentation.strokes import Strokes
from vision.segmentation.white import WHITE

Tints = NDArray[np.complexfloating]

DARKEST_SHARE = 0.08  # below this share of the white, a channel holds noise and flare, not colour
LEAST_ABSORBANCE = 0.02
SMEAR_PX = 5  # cameras smear colour further than brightness, so both are smeared this far before they are compared
LEAST_NOISE = 0.03  # the light's colour varies over a board, and moves every tint this much
# Black ink is seen anywhere from neutral to a little brown. A camera's contrast curve also deepens the room's cast in
# dark tones, and adds up to the board's own tint. A blue cast is not followed: that would take thin blue for black.
BLACK_WARMTH = 0.1 * np.exp(1j * np.radians(30))
BLACK_REACH = 0.1


@dataclass(frozen=True)
class Colours:
    """One entry for each piece of stroke."""

    tint: Tints
    noise: Floats  # the standard deviation of that tint
    weight: Floats  # 1 for a whole piece of ink, less for a scrap, 0 for what is not ink
    grey: complex  # the tint that black ink should have in this light

    def may_be_black(self, tints: Tints | complex) -> Flags:
        """Near the line from neutral to twice `grey`."""
        nearest = np.clip((np.asarray(tints) / self.grey).real, 0, 2) * self.grey
        return np.asarray(np.abs(tints - nearest) < BLACK_REACH)


def piece_colours(strokes: Strokes) -> Colours:
    pieces, ink = strokes.pieces, strokes.ink
    smeared = cv2.GaussianBlur(strokes.light.picture, (SMEAR_PX, SMEAR_PX), 0)[pieces.y, pieces.x]
    absorbances = np.column_stack([pieces.mean(channel) for channel in _absorbance(smeared / WHITE).T])
    tint, strength = _tint(absorbances), np.maximum(absorbances.mean(axis=1), LEAST_ABSORBANCE)
    # Pieces that touch nearly always share a pen, so what differs between them is noise. It hurts faint ink most.
    a, b = pieces.links[ink[pieces.links].all(axis=1)].T
    steps = np.abs(tint[a] - tint[b]) * np.minimum(strength[a], strength[b])
    noise = np.hypot(LEAST_NOISE, (np.median(steps) if len(steps) else LEAST_ABSORBANCE) / strength)
    weight = np.minimum(1, pieces.area_px / np.median(pieces.area_px[ink])) * ink

    board = np.median(pieces.sample(strokes.light.white)[::SMEAR_PX], axis=0)
    cast = complex(_tint(1 + _absorbance(board / board.max())))
    grey = (BLACK_WARMTH + cast * bool(board[0] < board.max())) / 2
    return Colours(tint, noise, weight, complex(grey))


def tint_of(share_of_white: Floats) -> complex:
    """From the blue, green and red that ink lets through."""
    return complex(_tint(_absorbance(share_of_white)))


def _absorbance(share_of_white: Floats) -> Floats:
    return -np.log(np.maximum(share_of_white, DARKEST_SHARE))


def _tint(absorbances: Floats) -> Tints:
    towards = np.exp(1j * np.radians([240, 120, 0]))  # the hues of blue, green and red
    return np.asarray(-2 * (absorbances @ towards) / np.maximum(absorbances.sum(axis=-1), 3 * LEAST_ABSORBANCE))
