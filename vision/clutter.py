"""Tells things from ink: magnets, erasers, printed tags, corner caps, markers on the tray, a sleeve."""

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.pieces import Flags, Pieces
from vision.view import View
from vision.white import WHITE

SOLID_STROKES = 3.5  # wider than this many strokes, dark is a filled area or a thing
SMALLEST_THING_STROKES = 5.5
MACHINE_MADE_FIT = 0.92  # overlap with a perfect ellipse or rectangle that a hand does not reach
EVEN_SURFACE = 0.1  # a marker leaves streaks in a fill; plastic varies by less than this share of its depth
SMALLEST_TAG_STROKES = 10
PRINTED_COVER = 0.5  # a printed tag is at least this dark within its outline; a drawn box is not

# What touches the board's edge and keeps within this share of the board's side from it belongs to the frame.
# Where the edge is only guessed, the band must take in the tray too.
FRAME_BAND = 0.008
GUESSED_FRAME_BAND = 0.035
BAND_STEP_PX = 4


def find_things(pieces: Pieces, dark: Flags, view: View) -> tuple[Flags, MatLike]:
    """The pieces that belong to things, and a mask of the board that those things hide."""
    mask = pieces.mask(dark)
    hidden = np.zeros_like(mask)
    _mark_solids(hidden, mask, pieces, view)
    _mark_tags(hidden, mask, pieces)
    covered = pieces.mean(hidden[pieces.y, pieces.x])
    group = pieces.groups(dark)

    def share_of_group(per_piece: MatLike | Flags) -> MatLike:
        return (np.bincount(group, per_piece * pieces.area_px) / np.bincount(group, pieces.area_px).clip(1))[group]

    step = BAND_STEP_PX
    inward_px = (
        step * cv2.distanceTransform(view.board[::step, ::step], cv2.DIST_L2, 3)[pieces.y // step, pieces.x // step]
    )
    band_px = (FRAME_BAND if view.framed else GUESSED_FRAME_BAND) * max(mask.shape)
    at_edge = share_of_group(pieces.mean(inward_px <= (1 if view.framed else 2) * step)) > 0
    on_frame = at_edge & (share_of_group(pieces.mean(inward_px <= band_px)) > 0.75)
    # What clings to a thing and is smaller than it is its shadow, rim or lettering.
    return (covered > 0.5) | (share_of_group(covered) > 0.4) | on_frame, hidden


def _mark_tags(hidden: MatLike, dark: MatLike, pieces: Pieces) -> None:
    """Printed squares: deep black over much of a perfect outline."""
    for contour in cv2.findContours(dark, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        _, sides, _ = cv2.minAreaRect(contour)
        area = cv2.contourArea(contour)
        if min(sides) > SMALLEST_TAG_STROKES * pieces.stroke_px and area > MACHINE_MADE_FIT * sides[0] * sides[1]:
            x, y, width, height = cv2.boundingRect(contour)
            if (pieces.depth[y : y + height, x : x + width] > WHITE // 2).sum() > PRINTED_COVER * area:
                cv2.drawContours(hidden, [contour], -1, (1,), -1)


def _mark_solids(hidden: MatLike, dark: MatLike, pieces: Pieces, view: View) -> None:
    side = int(SOLID_STROKES * pieces.stroke_px) | 1
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
    for contour in cv2.findContours(cv2.erode(dark, disc), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(contour)
        left, top = max(0, x - side - 2), max(0, y - side - 2)
        window = np.s_[top : y + height + side + 2, left : x + width + side + 2]
        core = cv2.drawContours(np.zeros_like(dark[window]), [contour], -1, (1,), -1, offset=(-left, -top))
        solid = cv2.dilate(core, disc)
        levels = pieces.depth[window][(core & dark[window]) > 0]
        if len(levels) and _is_thing(solid, levels, dark[window], view.board[window], pieces.stroke_px):
            hidden[window] |= cv2.dilate(solid, np.ones((5, 5), np.uint8))


def _is_thing(solid: MatLike, levels: MatLike, dark: MatLike, board: MatLike, stroke_px: float) -> bool:
    contour = max(cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)
    _, sides, _ = cv2.minAreaRect(contour)
    if max(sides) < SMALLEST_THING_STROKES * stroke_px:
        return False
    around = cv2.dilate(solid, np.ones((5, 5), np.uint8))
    if (around > board).any():
        return True  # it reaches in from outside the board
    ellipse = cv2.ellipse(np.zeros_like(solid), cv2.fitEllipse(contour), (1,), -1)
    fit = max(cv2.contourArea(contour) / max(sides[0] * sides[1], 1), (ellipse & solid).sum() / (ellipse | solid).sum())
    usual = float(np.median(levels))
    even = np.median(np.abs(levels - usual)) < EVEN_SURFACE * usual
    # A filled wheel or head has the rest of its drawing attached to it.
    rim = cv2.dilate(around, np.ones((3, 3), np.uint8)) > around
    attached = (dark[rim] > 0).sum() > 0.8 * stroke_px
    large = min(sides) > 2 * SMALLEST_THING_STROKES * stroke_px
    return bool(fit > MACHINE_MADE_FIT and even and (large or not attached))
