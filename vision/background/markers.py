"""Finds a marker that has been put down on the board, even across ink, where its outline cannot be traced.

Its cap is a solid oblong. From there something new runs on in a straight band, which is longer than any object.
"""

from dataclasses import replace

import cv2
import numpy as np

from calibration.model import Calibration
from vision.arrays import Floats, Layer
from vision.background.masks import above, outlines
from vision.ink import Ink
from vision.segmentation.white import WHITE

CAP_DEPTH = 0.3
CAP_WIDTH_CM = (1.1, 3.2)  # with its shadow
CAP_LENGTH = 1.5  # widths, at least
CAP_FIT = 0.78  # of its rectangle; an ellipse has no more
SHORTEST_CM, LONGEST_CM = 11.0, 16.0
SHADOW_CM = 0.9  # to either side
BARREL_DEPTH = 0.08  # even a white barrel is this much darker along its sides
BARREL_SHARE = 0.3  # of a barrel's width is that dark, and less of a drawn outline's
BREAK_CM = 1.0  # where it crosses old ink, it may be no darker than that was
STEP_CM = 0.1
TURNS = np.exp(1j * np.radians(np.arange(-10, 11, 2)))  # a cap is too short to tell its direction exactly


def without_markers(ink: Ink, board: Calibration, depth_before: Layer) -> Ink:
    """The same ink, with markers among the things that hide it. `depth_before` is in the same pixels."""
    covered = np.zeros_like(ink.hidden)
    darker: Layer = above(cv2.subtract(ink.depth, depth_before), BARREL_DEPTH * WHITE) | above(ink.hidden, 0)
    for middle, along, width_cm, length_cm in _caps(ink, board):
        steps_cm = np.arange(-length_cm / 2, LONGEST_CM - length_cm / 2, STEP_CM)
        ends = steps_cm[[0, -1], None] + 1j * np.linspace(-width_cm / 2, width_cm / 2, 15)
        found = []
        for way in np.concatenate([TURNS, -TURNS]) * along:
            near_px, far_px = np.split(_in_view(middle + way * ends, ink, board).astype(np.float32), 2)
            x, y = cv2.split(np.linspace(near_px, far_px, len(steps_cm), dtype=np.float32))
            shares = cv2.remap(darker, x, y, cv2.INTER_NEAREST).mean(axis=1) / 255
            steps = _unbroken(shares > 0.1)
            barrel = shares[steps // 3 : steps]
            if steps * STEP_CM >= SHORTEST_CM and barrel.mean() > BARREL_SHARE:
                found.append((barrel.sum(), way, steps_cm[steps - 1]))
        if found:
            _, way, end_cm = max(found, key=lambda it: it[0])
            near, far, side = steps_cm[0] - SHADOW_CM, end_cm + SHADOW_CM, 1j * (width_cm / 2 + SHADOW_CM)
            corners = middle + way * np.array([near - side, far - side, far + side, near + side])
            cv2.fillConvexPoly(covered, np.rint(_in_view(corners, ink, board)).astype(np.int32), (255,))
    return replace(ink, pen_map=ink.pen_map & ~covered, faint_map=ink.faint_map & ~covered, hidden=ink.hidden | covered)


def _caps(ink: Ink, board: Calibration) -> list[tuple[complex, complex, float, float]]:
    """The middle, direction, width and length of each solid oblong of a cap's size."""
    cm_per_px = board.cm_per_px(board.size.sides_cm / 2)[0] * ink.view.photo_px_per_px.max()
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(CAP_WIDTH_CM[0] / cm_per_px) | 1,) * 2)
    dark: Layer = above(ink.depth, CAP_DEPTH * WHITE) | above(ink.hidden, 0)
    caps = []
    for outline in outlines(cv2.morphologyEx(dark, cv2.MORPH_OPEN, disc)):
        outline_cm = board.to_cm(ink.view.to_photo(outline[:, 0])).astype(np.float32)
        (x, y), (first, second), turn_deg = cv2.minAreaRect(outline_cm)
        width_cm, length_cm = sorted((first, second))
        oblong = length_cm > CAP_LENGTH * width_cm and cv2.contourArea(outline_cm) > CAP_FIT * first * second
        if oblong and width_cm < CAP_WIDTH_CM[1] and length_cm < LONGEST_CM:
            along = complex(np.exp(1j * np.radians(turn_deg + 90 * (second > first))))
            caps.append((complex(x, y), along, width_cm, length_cm))
    return caps


def _unbroken(flags: Layer) -> int:
    """How far the flags run from the start, passing over short breaks."""
    ends = np.concatenate([[0], np.flatnonzero(flags) + 1])
    breaks = np.flatnonzero(np.diff(ends) > BREAK_CM / STEP_CM)
    return int(ends[breaks[0]] if len(breaks) else ends[-1])


def _in_view(spots_cm: Layer, ink: Ink, board: Calibration) -> Floats:
    return ink.view.from_photo(board.to_px(np.column_stack([spots_cm.real.ravel(), spots_cm.imag.ravel()])))
