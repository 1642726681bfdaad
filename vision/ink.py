"""Finds the ink in a picture and says which pen left it. It needs no calibration."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Ints, Layer, Picture
from vision.pens.clusters import Pen, find_pens, refitted, with_new_pens
from vision.pens.samples import PenSample, sampled_pens
from vision.pens.strokes import Strokes
from vision.pens.tints import absorbance, along_strokes, piece_absorbances, tint_of
from vision.segmentation.clutter import find_things
from vision.segmentation.frame_in_view import board_in_view
from vision.segmentation.pieces import Pieces, cut_pieces, faintest_depth, ink_depth, quietened, stroke_width_px
from vision.segmentation.slight_ink import find_frays, find_traces
from vision.segmentation.strength import WEAK_STRENGTH, follow_strokes, piece_strengths
from vision.segmentation.view import View, cut_view
from vision.segmentation.white import Whitened, whiten

WIDEST_STROKE_PX = 6.5  # a close-up is shrunk until its strokes are no wider, so that one set of sizes serves all


@dataclass(frozen=True)
class Ink:
    """All pictures here are in the pixels of `view`."""

    view: View
    pens: tuple[str, ...]
    palette: tuple[Pen, ...]  # those pens' tints, and the known pens'
    pen_map: Layer  # uint8: 0 for no ink, otherwise 1 + an index into `pens`
    faint_map: Layer  # the same for marks that may be a drying pen or a ghost
    traces: Layer  # non-zero for what may be more of the ink beside it, and is too slight to have a colour
    frays: Layer  # non-zero for ink that may be only a smudge or a shadow that a stroke runs through
    hidden: Layer  # non-zero where glare or a thing may hide ink
    whitened: Layer  # the picture, divided by its local white
    depth: Layer  # uint8: how much light is missing, WHITE for all of it
    edge: Layer  # the depth at which a stroke ends
    glare: Layer  # a thumbnail: brightness as a multiple of what it would be with no reflection
    stroke_px: float
    blur_px: float  # the width of an ink edge
    noise_share: float  # how far up the fainter strokes the noise reaches; from a half, it decides their edges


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
    strength = piece_strengths(pieces, absorbances, light)
    things, hidden = find_things(pieces, strength > WEAK_STRENGTH, tint_of(absorbances), view)
    strength = np.where(things, 0, strength)
    ink, faint = follow_strokes(pieces, strength)

    pens, pen_of = list(known_pens), np.zeros(len(ink), int)
    if ink.any():
        tints, steadied = tint_of(absorbances), along_strokes(absorbances, pieces, ink | faint)
        weights = np.minimum(1, pieces.area_px / np.median(pieces.area_px[ink])) * np.minimum(1, strength / 0.3)
        strokes = Strokes(pieces, ink | faint, tints, weights)
        if samples:
            pens = sampled_pens(samples, view, pieces, ink, steadied)
        else:
            found = find_pens(tints[ink], steadied[ink], weights[ink], pieces.peak[ink], _cast(light))
            found = refitted(found, strokes.pens(found)[ink], tints[ink], weights[ink], pieces.peak[ink])
            pens = with_new_pens(pens, found)
        pen_of = strokes.pens(pens, given=len(samples or known_pens))
    names = tuple(sorted({pens[index].name for index in np.unique(pen_of[ink])}))
    number = np.array([names.index(pen.name) + 1 if pen.name in names else 0 for pen in pens] or [0])[pen_of]

    size = view.board.shape[::-1]
    hidden[cv2.resize(np.maximum(light.washed_out, light.covered), size, interpolation=cv2.INTER_NEAREST) > 0] = 1
    return Ink(
        view=view,
        pens=names,
        palette=tuple(pen for pen in pens if pen.name in names or pen in known_pens),
        pen_map=_paint(pieces, number * ink),
        faint_map=_paint(pieces, number * faint),
        traces=find_traces(pieces, strength, ink, light),
        frays=find_frays(pieces, ink, light),
        hidden=hidden,
        whitened=light.picture,
        depth=pieces.depth,
        edge=pieces.edge,
        glare=light.glare,
        stroke_px=pieces.stroke_px,
        noise_share=float(np.quantile((pieces.floor / pieces.peak)[ink], 0.85)) if ink.any() else 0.0,
        blur_px=float(np.median(pieces.blur_px[ink])) if ink.any() else 0.0,
    )


def _dark_pieces(view: View) -> tuple[View, Whitened, Pieces]:
    light, depth, noise = _depth(view)
    stroke_px = stroke_width_px(depth, view.framed)
    if stroke_px > WIDEST_STROKE_PX:
        scale = 0.8 * WIDEST_STROKE_PX / stroke_px
        view, stroke_px = view.shrunk(scale), stroke_px * scale
        light, depth, noise = _depth(view)
    faintest = faintest_depth(noise, light.white, depth.shape[::-1])
    return view.within(light.board), light, cut_pieces(depth, stroke_px, faintest)


def _depth(view: View) -> tuple[Whitened, Layer, float]:
    light = whiten(view.picture, view.board)
    quiet, noise = quietened(light.picture, light.board)
    return light, ink_depth(quiet), noise


def _cast(light: Whitened) -> complex:
    """The blank board's own colour, on the scale of tints."""
    levels = light.white.reshape(-1, 3)[::7]
    colour = np.median(levels[levels.min(axis=1) > 1], axis=0)
    return complex(tint_of(absorbance(colour / colour.max()) + 1))


def _paint(pieces: Pieces, number: Ints) -> Layer:
    painted = np.zeros(pieces.depth.shape, np.uint8)
    painted[pieces.y, pieces.x] = number[pieces.piece]
    return painted
