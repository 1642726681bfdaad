"""Finds the ink in a picture and says which pen left it. It needs no calibration."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.arrays import Floats, Layer, Picture
from vision.pens.clusters import Pen
from vision.pens.palette import find_palette
from vision.pens.samples import PenSample
from vision.segmentation.strokes import find_strokes
from vision.segmentation.view import View, cut_view

FAINTER_STROKES = 0.85  # the quantile of the strokes by which noise is judged


@dataclass(frozen=True)
class Ink:
    """All pictures here are in the pixels of `view`."""

    view: View
    pens: tuple[str, ...]
    palette: tuple[Pen, ...]  # those pens' tints, and the known pens'
    alike_pens: tuple[tuple[str, str], ...]  # pairs that cannot be told apart; a name twice is two shades under one
    pen_map: Layer  # uint8: 0 for no ink, otherwise 1 + an index into `pens`
    faint_map: Layer  # the same for marks that may be a drying pen or a ghost
    traces: Layer  # non-zero for what may be more of the ink beside it, and is too slight to have a colour
    frays: Layer  # non-zero for ink that may be only a smudge or a shadow that a stroke runs through
    hidden: Layer  # non-zero where glare or a thing may hide ink
    whitened: Layer  # the picture, divided by its local white
    depth: Layer  # uint8: how much light is missing, WHITE for all of it
    edge: Layer  # the depth at which a stroke ends
    glare: Layer  # a thumbnail: brightness as a multiple of what it would be with no reflection
    veil: Layer  # a thumbnail: how many times more than that a reflection may weaken ink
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
    strokes = find_strokes(view)
    palette = find_palette(strokes, view, samples, known_pens)
    pieces, ink = strokes.pieces, strokes.ink
    return Ink(
        view=view,
        pens=palette.names,
        palette=palette.pens,
        alike_pens=palette.alike,
        pen_map=pieces.painted(palette.numbers * ink),
        faint_map=pieces.painted(palette.numbers * strokes.faint),
        traces=strokes.traces,
        frays=strokes.frays,
        hidden=strokes.hidden,
        whitened=strokes.light.picture,
        depth=pieces.depth,
        edge=pieces.edge,
        glare=strokes.light.glare,
        veil=strokes.light.veil,
        stroke_px=pieces.stroke_px,
        blur_px=float(np.median(pieces.blur_px[ink])) if ink.any() else 0.0,
        noise_share=float(np.quantile(strokes.noise_share[ink], FAINTER_STROKES)) if ink.any() else 0.0,
    )
