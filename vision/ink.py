"""Finds the ink in a picture and says which pen left it. It needs no calibration."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.clutter import find_things
from vision.frame_in_view import board_in_view
from vision.pens import Pen, assign_pens, find_pens, with_new_pens
from vision.photo import Picture
from vision.pieces import (
    Flags,
    Floats,
    Ints,
    Pieces,
    cut_pieces,
    faintest_depth,
    ink_depth,
    noise_depth,
    stroke_width_px,
    weighted_quantile,
)
from vision.samples import PenSample, sampled_pens
from vision.tints import absorbance, along_strokes, piece_absorbances, tint_of
from vision.view import View, cut_view
from vision.white import Whitened, whiten

WIDEST_STROKE_PX = 6.5  # a close-up is shrunk until its strokes are no wider, so that one set of sizes serves all

# Strength is a stroke's depth in its deepest channel, as it would be without glare.
SURE_STRENGTH = 0.2  # ghosts of erased ink stay below this
SURE_SHARE = 0.55  # where all the ink is faint, this share of its usual strength is enough
LEAST_SURE_STRENGTH = 0.13
WEAK_STRENGTH = 0.085  # a stroke may fade to this and still be followed
NEARBY_STROKES = 12
NEARBY_SHARE = 0.55  # a stroke with this share of the strength of the ink round it is ink too
GHOST_SHARE = 0.22  # one with less than this share is a ghost, even where it touches ink,
GHOST_SPECKS = 12  # unless it is as short as the tail of a stroke
FILL_DEPTH = 0.3
SOFTEST_INK = 1.35  # a mark with edges this many times softer than the strokes' is a smudge or a reflection
SPECK_STROKES = 1.5  # a lone spot with less area than this many squared stroke widths is dirt


@dataclass(frozen=True)
class Ink:
    """All pictures here are in the pixels of `view`."""

    view: View
    pens: tuple[str, ...]
    palette: tuple[Pen, ...]  # those pens' tints, and the known pens'
    pen_map: MatLike  # uint8: 0 for no ink, otherwise 1 + an index into `pens`
    faint_map: MatLike  # the same for marks that may be a drying pen or a ghost
    hidden: MatLike  # non-zero where glare or a thing may hide ink
    depth: MatLike  # uint8: how much light is missing, WHITE for all of it
    edge: MatLike  # the depth at which a stroke ends
    glare: MatLike  # a thumbnail: brightness as a multiple of what it would be with no reflection
    stroke_px: float
    blur_px: float  # the width of an ink edge


def find_ink(
    picture: Picture,
    outline_px: Floats | None = None,
    ignore_px: Sequence[Floats] = (),
    samples: Sequence[PenSample] = (),
    known_pens: Sequence[Pen] = (),
) -> Ink:
    """`outline_px` is the writing surface's polygon, when known; `ignore_px` are polygons that lie on it.

    `known_pens` is the palette of an earlier picture of the same board, so that its pens keep their names.
    """
    view = cut_view(picture, outline_px, ignore_px)
    if outline_px is None:
        view = view.within(board_in_view(view.picture))
    view, light, pieces = _dark_pieces(view)
    absorbances = piece_absorbances(light.picture, pieces)
    strength = _strength(pieces, absorbances, light)
    things, hidden = find_things(pieces, strength > WEAK_STRENGTH, tint_of(absorbances), view)
    ink, faint = _follow_strokes(pieces, np.where(things, 0, strength))

    pens = list(known_pens)
    pen_of = np.zeros(len(ink), int)
    if ink.any():
        tints = along_strokes(absorbances, pieces, ink | faint)
        weights = np.minimum(1, pieces.area_px / np.median(pieces.area_px[ink])) * np.minimum(1, strength / 0.3)
        if samples:
            pens = sampled_pens(samples, view, pieces, ink, tints)
        else:
            pens = with_new_pens(pens, find_pens(tints[ink], weights[ink], pieces.peak[ink], _cast(light)))
        pen_of = assign_pens(pieces, ink | faint, tint_of(absorbances), weights, pens)
    names = tuple(sorted({pens[index].name for index in np.unique(pen_of[ink])}))
    number = np.array([names.index(pen.name) + 1 if pen.name in names else 0 for pen in pens] or [0])[pen_of]

    size = view.board.shape[::-1]
    hidden |= cv2.resize(light.washed_out | light.covered, size, interpolation=cv2.INTER_NEAREST)
    return Ink(
        view=view,
        pens=names,
        palette=tuple(pen for pen in pens if pen.name in names or pen in known_pens),
        pen_map=_paint(pieces, number * ink),
        faint_map=_paint(pieces, number * faint),
        hidden=hidden,
        depth=pieces.depth,
        edge=pieces.edge,
        glare=light.glare,
        stroke_px=pieces.stroke_px,
        blur_px=float(np.median(pieces.blur_px[ink])) if ink.any() else 0.0,
    )


def _dark_pieces(view: View) -> tuple[View, Whitened, Pieces]:
    light = whiten(view.picture, view.board)
    depth = ink_depth(light.picture)
    stroke_px = stroke_width_px(depth)
    if stroke_px > WIDEST_STROKE_PX:
        scale = 0.8 * WIDEST_STROKE_PX / stroke_px
        view, stroke_px = view.shrunk(scale), stroke_px * scale
        light = whiten(view.picture, view.board)
        depth = ink_depth(light.picture)
    faintest = faintest_depth(noise_depth(light.picture, light.board), light.white, depth.shape[::-1])
    return view.within(light.board), light, cut_pieces(depth, stroke_px, faintest)


def _strength(pieces: Pieces, absorbances: Floats, light: Whitened) -> Floats:
    scale = light.glare.shape[1] / pieces.depth.shape[1]
    rows = np.minimum(pieces.mean(pieces.y) * scale, light.glare.shape[0] - 1).astype(int)
    glare = light.glare[rows, (pieces.mean(pieces.x) * scale).astype(int)]
    colourful = np.clip(absorbances.max(axis=1) / np.maximum(absorbances.mean(axis=1), 0.02), 1, 1.6)
    # Between two reflections the board looks dark, but it is no darker than the board elsewhere.
    filled = 1 - (1 - pieces.peak) * glare > FILL_DEPTH
    clear = pieces.crisp > SURE_STRENGTH
    usual_blur_px = np.median(pieces.blur_px[clear]) if clear.any() else np.inf
    sharp = np.minimum(1, SOFTEST_INK * usual_blur_px / pieces.blur_px) ** 2
    fill = pieces.groups(filled)
    sharpest = np.zeros(len(fill))
    np.maximum.at(sharpest, fill, sharp)
    filled &= sharpest[fill] > 0.7
    return np.asarray(np.where(filled, pieces.peak, pieces.crisp * sharp) * colourful * np.minimum(glare, 1.4))


def _follow_strokes(pieces: Pieces, strength: Floats) -> tuple[Flags, Flags]:
    """Which pieces are ink, and which others might be."""
    weak = strength > WEAK_STRENGTH
    likely = strength > LEAST_SURE_STRENGTH
    if not likely.any():
        return likely, weak
    usual = weighted_quantile(strength[likely], pieces.area_px[likely], 0.5)
    sure = strength > np.clip(SURE_SHARE * usual, LEAST_SURE_STRENGTH, SURE_STRENGTH)
    # Where glare or a dry pen makes all the ink faint, faint is enough. Beside strong ink, it is a ghost.
    nearby = _nearby_mean(pieces, strength, sure)
    sure |= (nearby > 0) & (strength > np.maximum(NEARBY_SHARE * nearby, 1.25 * WEAK_STRENGTH))
    pale = weak & ~sure & (strength < GHOST_SHARE * nearby)
    stretch = pieces.groups(pale)
    speck_px = SPECK_STROKES * pieces.stroke_px**2
    stroke = weak & ~(pale & (np.bincount(stretch, pieces.area_px)[stretch] > GHOST_SPECKS * speck_px))
    group = pieces.groups(stroke)
    sure_area, area = (np.bincount(group, pieces.area_px * chosen)[group] for chosen in (sure, weak))
    ink = stroke & (sure_area > speck_px) & (sure_area > 0.08 * area)
    group = pieces.groups(weak & ~ink)
    return ink, weak & ~ink & (np.bincount(group, pieces.area_px)[group] > 4 * speck_px)


def _nearby_mean(pieces: Pieces, values: Floats, among: Flags) -> Floats:
    """For each piece, the mean of `values` over the pieces `among` round it, or 0 where there are few."""
    cell_px = NEARBY_STROKES * pieces.stroke_px
    row, column = ((pieces.mean(at) / cell_px).astype(int) for at in (pieces.y, pieces.x))
    sums = np.zeros((row.max() + 1, column.max() + 1, 2))
    np.add.at(sums, (row, column), np.column_stack([values, np.ones(len(values))]) * (pieces.area_px * among)[:, None])
    total, area = cv2.boxFilter(sums, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)[row, column].T
    return np.where(area > 8 * pieces.stroke_px**2, total / np.maximum(area, 1), 0)


def _cast(light: Whitened) -> complex:
    """The blank board's own colour, on the scale of tints."""
    levels = light.white.reshape(-1, 3)[::7]
    colour = np.median(levels[levels.min(axis=1) > 1], axis=0)
    return complex(tint_of(absorbance(colour / colour.max()) + 1))


def _paint(pieces: Pieces, number: Ints) -> MatLike:
    painted = np.zeros(pieces.depth.shape, np.uint8)
    painted[pieces.y, pieces.x] = number[pieces.piece]
    return painted
