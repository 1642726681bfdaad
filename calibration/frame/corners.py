"""Whether a traced surface's corners are real: a frame's inner edge stops at one, and runs on past anything else."""

import math

import cv2
import numpy as np

from calibration.arrays import lengths
from calibration.frame.strips import STATIONS, spans_in_view
from calibration.frame.traced import Copies, Surface
from calibration.mapping import on_side
from calibration.pictures import size_px

# Shares of the board's diagonal. Each row is a stretch along a side, from its corner: one before it, and two past it.
STRETCHES = np.linspace([-0.07, 0.004, 0.015], [-0.03, 0.015, 0.028], 8).T
ACROSS_SHARE = 0.011
SLIDE = 8  # steps of a profile, each way: past a false corner, the fitted side is a little off the true one
LAST_SHARE = 0.12  # of what is in view of a side; most of this last part must show
UNLIKE = 0.3  # of a profile's variance; one that differs by less is the same edge
FAINTEST = 0.012  # the standard deviation of a profile's logarithms; a flatter one is like any other


def runs_on(copies: Copies, surface: Surface) -> bool:
    """Whether an edge looks the same past one of its corners as before it, as past a shadow or a ruled line."""
    picture = copies.for_board(surface.mapping)
    mapping = surface.mapping.resized(size_px(picture))
    spans = lengths(np.roll(mapping.corners_px, -1, axis=0) - mapping.corners_px) / mapping.diagonal_px
    across_px = np.linspace(-1, 1, 41)[:, None] * max(ACROSS_SHARE * mapping.diagonal_px, 7)
    for side, end in np.ndindex(4, 2):
        crossed = (side + 2 * end - 1) % 4
        if surface.missing in (side, crossed):
            continue
        # The frame's outer edge does run on, as far as the frame is wide.
        frame = max(surface.frames_px[crossed], np.median(surface.frames_px)) / surface.mapping.diagonal_px
        stretches = STRETCHES + np.array([[0], [0], [max(frame - 0.008, 0)]])
        line_px = mapping.to_px(on_side(side, end + (2 * end - 1) * stretches.ravel() / spans[side]))
        forward = line_px[-1] - line_px[0]
        at = (line_px[:, None] + across_px * forward[::-1] * [1, -1] / lengths(forward)).astype(np.float32)
        if (at < 0).any() or (at > size_px(picture)).any():
            continue
        colours = cv2.remap(picture, at[..., 0], at[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        profiles = np.log(colours.reshape(3, -1, len(across_px), 3).mean(axis=1) + 4)
        slid = np.lib.stride_tricks.sliding_window_view(profiles, len(across_px) - 2 * SLIDE, axis=1)
        slid = slid - slid.mean(axis=3, keepdims=True)
        before = slid[0, SLIDE]
        if before.std() > FAINTEST and (slid[1:] - before).var(axis=(2, 3)).min(axis=1).max() < UNLIKE * before.var():
            return True
    return False


def stops_short(surface: Surface) -> bool:
    """Whether a side that should leave the picture, on its way to the missing one, ends before it does."""
    if surface.missing is None:
        return False
    spans = spans_in_view(surface.mapping)
    for side, end in ((surface.missing + 1) % 4, 0), ((surface.missing - 1) % 4, -1):
        span = spans[side]
        if span is None:
            return True
        ends_px = surface.mapping.to_px(on_side(side, np.array(span)))
        near = lengths(ends_px[end] - surface.edges_px[side]) < LAST_SHARE * math.dist(*ends_px)
        if near.sum() < 0.6 * LAST_SHARE * STATIONS:
            return True
    return False
