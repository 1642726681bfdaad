"""Tells what a pen or an eraser has done from what a shadow or a reflection seems to have done."""

import cv2
import numpy as np

from vision.arrays import Layer
from vision.background.masks import below, contrast, grown, mask_of, shrunk
from vision.ink import Ink
from vision.segmentation.white import WHITE

# Shares of the view's longer side.
ONE_CHANGE_SHARE = 0.015  # changes within twice this of each other are one
DRAWING_RIM_SHARE = 0.2  # an outline this long is a drawing's, wherever it lies

CRISP_SHARE = 0.35  # of its depth: the step across three pixels at a stroke's edge, even a soft one
CRISP_RIM_SHARE = 0.6  # of a change's outline; real ink has nearly all
EDGE_KEPT_SHARE = 0.6
FRINGE_SHARE = 0.65  # the false stroke along a step in the light has less than this share of the step's depth
CLEAR_RIM_SHARE = 0.25  # of a change's outline must be no such fringe
LIT_RIM_SHARE = 0.75  # of a small change's outline must lie clear of the edges of new light


def by_hand(change: Layer, inked: Layer, bare: Layer, shaded: Layer, ink: Ink) -> Layer:
    """The parts of the mask `change` that light cannot explain.

    `inked` and `bare` are the depths with and without the ink in question, and `shaded` is where the light is new.
    """
    if not np.any(change):
        return change
    steps, depth = contrast(inked), grown(inked, 2)
    crisp = ~below(steps, depth, CRISP_SHARE) & below(contrast(bare), steps, EDGE_KEPT_SHARE)
    fringe = below(depth, _light_steps(ink), FRINGE_SHARE)
    rim = change & ~shrunk(change, 1)
    count, numbers = cv2.connectedComponents(grown(change, ONE_CHANGE_SHARE * max(change.shape)))
    parts = np.asarray(numbers, np.int32)
    rims, crisp_rims, clear_rims, lit = (
        np.bincount(parts[it > 0], minlength=count) for it in (rim, rim & grown(crisp, 1), rim & ~fringe, rim & ~shaded)
    )
    real = (crisp_rims > CRISP_RIM_SHARE * rims) & (clear_rims > CLEAR_RIM_SHARE * rims)
    real &= (lit > LIT_RIM_SHARE * rims) | (clear_rims > DRAWING_RIM_SHARE * max(change.shape))
    return change & mask_of(real).take(parts)


def _light_steps(ink: Ink) -> Layer:
    """How much the bare board's brightness differs across each spot, on the scale of depths."""
    reach_px = ink.stroke_px + 2
    bare = shrunk(grown(cv2.cvtColor(ink.view.picture, cv2.COLOR_BGR2GRAY), reach_px), reach_px)
    brightest = grown(bare, reach_px)
    return cv2.divide(cv2.subtract(brightest, shrunk(bare, reach_px)), brightest, scale=WHITE)
