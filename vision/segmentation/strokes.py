"""A picture to the pieces of stroke in it: which are ink, which may be, and what hides the board."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Flags, Floats, Layer, square
from vision.segmentation.depth import depth_and_floor
from vision.segmentation.network import classify
from vision.segmentation.pieces import Pieces, cut_pieces
from vision.segmentation.things import SUREST, settled, silhouettes
from vision.segmentation.view import View
from vision.segmentation.white import WHITE, Whitened, whiten

# Hysteresis on the network's probability of ink: a stroke is followed while it is likely, if some of it is sure.
POSSIBLE, LIKELY, SURE = 0.1, 0.3, 0.75
SPECK_STROKES = 1.0  # a lone spot with less area than this many squared stroke widths is dirt
SLIVER_PX = 5  # the frame's own rim reaches this far onto the board, and hides nothing
GHOST_SHARE = 0.3  # of the usual stroke's depth. A paler stroke's odds fall as the cube of its depth


@dataclass(frozen=True)
class Strokes:
    light: Whitened
    pieces: Pieces
    # One entry for each piece:
    ink: Flags
    faint: Flags  # may be a drying pen or a ghost
    noise_share: Floats  # how far up it the noise reaches
    # Masks:
    traces: Layer
    frays: Layer
    hidden: Layer


def find_strokes(view: View) -> Strokes:
    def enlarged(mask: Layer) -> Layer:
        return cv2.resize(mask.astype(np.uint8), view.board.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)

    classes = classify(view.picture)
    chance, things = settled(classes)
    things |= silhouettes(view.picture, chance)
    chance[things > 0] = 0
    possible = (chance > POSSIBLE) * np.uint8(255)
    light = whiten(view.picture, view.board, possible | things | (classes.thing > LIKELY) * np.uint8(255))
    depth, floor = depth_and_floor(light, view.board)
    pieces = cut_pieces(depth, floor, enlarged(possible))
    chance = _against_ghosts(chance, pieces, light.glare)

    belief, speck_px = pieces.mean(pieces.sample(chance)), SPECK_STROKES * pieces.stroke_px**2
    stroke = pieces.groups(belief > LIKELY)
    ink = (belief > LIKELY) & (np.bincount(stroke, pieces.area_px * (belief > SURE))[stroke] > speck_px)
    stroke = pieces.groups(faint := ~ink & (belief > POSSIBLE))
    faint &= np.bincount(stroke, pieces.area_px)[stroke] > speck_px

    hidden: Layer = (enlarged(things > 0) | enlarged(light.washed_out)) & view.board
    beside_ink = cv2.dilate(pieces.painted(ink), square(2 * round(pieces.stroke_px) + 3))
    return Strokes(
        light=light,
        pieces=pieces,
        ink=ink,
        faint=faint,
        noise_share=pieces.mean(pieces.sample(floor) / WHITE / pieces.peak),
        traces=cv2.subtract(enlarged(chance > LIKELY), beside_ink) & view.board,
        frays=pieces.painted(ink & (belief < SURE)),
        hidden=cv2.morphologyEx(hidden, cv2.MORPH_OPEN, square(SLIVER_PX)),
    )


def _against_ghosts(chance: Layer, pieces: Pieces, glare: Layer) -> Layer:
    """The network sees only a neighbourhood, so it cannot know how dark this board's ink is or how pale its ghosts."""
    if not (likely := pieces.sample(chance) > LIKELY).any():
        return chance
    size = chance.shape[::-1]
    depth = cv2.resize(pieces.edge, size, interpolation=cv2.INTER_NEAREST) * cv2.resize(glare, size)
    prior = np.minimum(1, depth / (GHOST_SHARE * np.median(pieces.sample(depth)[likely])))
    favour = chance * prior * prior * prior
    return np.asarray(favour / (favour + np.maximum(1 - chance, SUREST)))
