"""Tells things from ink: magnets, erasers, printed tags, corner caps, markers on the tray, a sleeve."""

import cv2
import numpy as np

from vision.arrays import Flags, Layer
from vision.pens.tints import Tints
from vision.segmentation.pieces import Pieces
from vision.segmentation.view import View
from vision.segmentation.white import WHITE

SOLID_STROKES = 3.5  # wider than this many strokes, dark is a filled area or a thing
SMALLEST_THING_STROKES = 5.5
MACHINE_MADE_FIT = 0.92  # overlap with a perfect ellipse or rectangle that a hand does not reach
EVEN_SURFACE = 0.1  # a marker leaves streaks in a fill; plastic varies by less than this share of its depth
ROD_LENGTH = 4.5  # widths
CLINGING_STROKES = 2.5
COMPANY_STROKES = 8
GREY_SATURATION = 0.15
SAME_HUE_DEG = 35  # a thin stroke shows its hue only roughly
SMALLEST_TAG_STROKES = 10
PRINTED_COVER = 0.5  # a printed tag is at least this dark within its outline; a drawn box is not

# What touches the board's edge and keeps within this share of the board's side from it belongs to the frame.
# Where the edge is only guessed, the band must take in the tray too.
FRAME_BAND = 0.008
GUESSED_FRAME_BAND = 0.035
BAND_STEP_PX = 4


def find_things(pieces: Pieces, dark: Flags, tints: Tints, view: View) -> tuple[Flags, Layer]:
    """The pieces that belong to things, and a mask of the board that those things hide."""
    mask = pieces.mask(dark)
    hidden = np.zeros_like(mask)
    _mark_solids(hidden, mask, pieces, tints, view)
    _mark_tags(hidden, mask, pieces)
    covered = pieces.mean(hidden[pieces.y, pieces.x])
    group = pieces.groups(dark)

    def share_of_group(per_piece: Layer) -> Layer:
        shares = np.bincount(group, per_piece * pieces.area_px) / np.bincount(group, pieces.area_px).clip(1)
        return np.asarray(shares[group])

    step = BAND_STEP_PX
    inward = cv2.distanceTransform(view.board[::step, ::step], cv2.DIST_L2, 3)[pieces.y // step, pieces.x // step]
    inward_px = step * np.minimum(inward, max(mask.shape))  # with no edge in view, it is the largest float
    band_px = (FRAME_BAND if view.framed else GUESSED_FRAME_BAND) * max(mask.shape)
    at_edge = share_of_group(pieces.mean(inward_px <= (1 if view.framed else 2) * step)) > 0
    on_frame = at_edge & (share_of_group(pieces.mean(inward_px <= band_px)) > 0.75)
    things = covered > 0.5
    if hidden.any():
        # What clings close to a thing is its shadow, rim or lettering. A drawing that it lies on goes further.
        close = pieces.mean(_grown(hidden, round(CLINGING_STROKES * pieces.stroke_px))[pieces.y, pieces.x]) > 0.5
        things |= (share_of_group(covered) > 0.4) & (close | (share_of_group(close) > 0.93))
        hidden |= pieces.mask(things & dark)
    return things | on_frame, hidden


def _mark_tags(hidden: Layer, dark: Layer, pieces: Pieces) -> None:
    """Printed squares: deep black over much of a perfect outline."""
    for contour in cv2.findContours(dark, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        _, sides, _ = cv2.minAreaRect(contour)
        area = cv2.contourArea(contour)
        if min(sides) > SMALLEST_TAG_STROKES * pieces.stroke_px and area > MACHINE_MADE_FIT * sides[0] * sides[1]:
            x, y, width, height = cv2.boundingRect(contour)
            if (pieces.depth[y : y + height, x : x + width] > WHITE // 2).sum() > PRINTED_COVER * area:
                cv2.drawContours(hidden, [contour], -1, (1,), -1)


def _mark_solids(hidden: Layer, dark: Layer, pieces: Pieces, tints: Tints, view: View) -> None:
    side = int(SOLID_STROKES * pieces.stroke_px) | 1
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
    cores = cv2.findContours(cv2.erode(dark, disc), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not cores:
        return
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(dark)
    border = round(COMPANY_STROKES * pieces.stroke_px)
    for core in cores:
        label = labels[core[0, 0, 1], core[0, 0, 0]]
        x, y, width, height, _ = boxes[label]
        left, top = max(0, x - border), max(0, y - border)
        window = np.s_[top : y + height + border, left : x + width + border]
        solid = cv2.dilate(
            cv2.drawContours(np.zeros_like(dark[window]), [core], -1, (1,), -1, offset=(-left, -top)), disc
        )
        if max(cv2.minAreaRect(core)[1]) + side < SMALLEST_THING_STROKES * pieces.stroke_px:
            continue
        if (_grown(solid, 2) > view.board[window]).any():  # it reaches in from outside the board
            hidden[window] |= _grown(solid, 2)
            continue
        thing = _machine_made(solid, (labels[window] == label).astype(np.uint8), pieces.depth[window])
        if thing is not None and not _has_company(solid, thing, (left, top), dark[window], pieces, tints):
            hidden[window] |= _grown(thing, 2)


def _grown(mask: Layer, by_px: int) -> Layer:
    return cv2.dilate(mask, np.ones((2 * by_px + 1,) * 2, np.uint8))


def _machine_made(solid: Layer, whole: Layer, depth: Layer) -> Layer | None:
    """The outline of the thing that `solid` is part of, where `whole` is all the dark that it touches."""
    hull = cv2.convexHull(cv2.findNonZero(whole))
    length, width = sorted(cv2.minAreaRect(hull)[1], reverse=True)
    thickest = min(cv2.minAreaRect(cv2.findNonZero(solid))[1])
    rod = length > ROD_LENGTH * width and thickest > 0.55 * width  # a marker: a white barrel and a solid cap
    outline = cv2.fillConvexPoly(np.zeros_like(whole), hull, (1,))
    if rod and cv2.contourArea(hull) > 0.8 * length * width:
        return outline
    levels = depth[solid > 0]
    usual = float(np.median(levels))
    even = np.median(np.abs(levels - usual)) < EVEN_SURFACE * usual
    if solid.sum() > 0.8 * outline.sum() and _fit(outline) > MACHINE_MADE_FIT - 0.04 * (not even):
        return outline
    return solid if even and _fit(solid) > MACHINE_MADE_FIT else None


def _fit(shape: Layer) -> float:
    """The shape's overlap with the nearest perfect rectangle or ellipse."""
    contour = max(cv2.findContours(shape, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)
    length, width = cv2.minAreaRect(contour)[1]
    ellipse = cv2.ellipse(np.zeros_like(shape), cv2.fitEllipse(contour), (1,), -1)
    return float(
        max(cv2.contourArea(contour) / max(length * width, 1), (ellipse & shape).sum() / (ellipse | shape).sum())
    )


def _has_company(
    solid: Layer, thing: Layer, corner: tuple[int, int], dark: Layer, pieces: Pieces, tints: Tints
) -> bool:
    """A filled wheel, head or cannonball has strokes of its own colour beside it, and a magnet seldom does."""
    x, y = pieces.x - corner[0], pieces.y - corner[1]
    within = (x >= 0) & (y >= 0) & (x < solid.shape[1]) & (y < solid.shape[0])
    x, y, piece = x[within], y[within], pieces.piece[within]
    own = tints[piece[solid[y, x] > 0]]
    tint = complex(np.median(own.real), np.median(own.imag))
    away = cv2.distanceTransform(1 - thing, cv2.DIST_L2, 3)[y, x] / pieces.stroke_px
    # The thing's own shadow lies nearer than this.
    beside = piece[(away > 1.5) & (away < COMPANY_STROKES) & (dark[y, x] > 0)]
    strokes = beside[pieces.crisp[beside] > 0.6 * pieces.peak[beside]]
    if abs(tint) < GREY_SATURATION:
        alike = np.abs(tints[strokes]) < GREY_SATURATION
    else:
        alike = (np.abs(np.angle(tints[strokes] / tint, deg=True)) < SAME_HUE_DEG) & (
            np.abs(tints[strokes]) > 0.25 * abs(tint)
        )
    return bool(alike.sum() > 2 * pieces.stroke_px**2)
