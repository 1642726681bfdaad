"""Gives each stroke to one pen, as a Markov random field over the runs of ink that lie between junctions.

Cameras wash the colour out of stretches of a thin stroke, and compression shifts it block by block, so no piece
can be trusted alone. But a stroke changes pen only where it meets another, and neighbours tend to share a pen.
Costs are log odds, and the cheapest choice for the whole board is found by min-sum belief propagation.
"""

import cv2
import numpy as np

from vision.arrays import Flags, Floats, Ints, square
from vision.pens.tints import Tints
from vision.segmentation.pieces import Pieces, connected, distinct_pairs

# What it costs to say that the pen changes. One piece of a clearly wrong colour costs about 4.
CHANGE_AT_JUNCTION = 4.0
CHANGE_MID_STROKE = 22.0
CHANGE_OVER_GAP = 1.2
ROUNDS = 12

# In stroke widths:
JUNCTION_RADIUS = 4
RUN_LENGTH = 16
HOP_LENGTH = 10

RING_POINTS = 32
FILLED_RING = 0.35  # a lone stroke covers far less of the ring round it


class Runs:
    def __init__(self, pieces: Pieces, ink: Flags) -> None:
        junction = _junctions(pieces, ink)
        _, self.of_piece = np.unique(pieces.groups(ink & ~junction, _cells(pieces, RUN_LENGTH)), return_inverse=True)
        self.stroke_of_piece = pieces.groups(ink)
        self._touching = touching = pieces.links[ink[pieces.links].all(axis=1)]
        hops = _hops(pieces, ink, self.stroke_of_piece)
        # In a filled area or a knot each piece has many neighbours, which must not outvote its own colour.
        crowd = np.bincount(touching.ravel(), minlength=len(ink))[touching].max(axis=1, initial=2)
        change = np.where(junction[touching].any(axis=1), CHANGE_AT_JUNCTION * 2 / crowd, CHANGE_MID_STROKE)
        pairs = self.of_piece[np.concatenate([touching, hops])]
        apart = pairs[:, 0] != pairs[:, 1]
        self._links, link = distinct_pairs(pairs[apart])
        change = np.append(change, [CHANGE_OVER_GAP] * len(hops))[apart]
        self._change = np.minimum(np.bincount(link, change), CHANGE_MID_STROKE)

    def total(self, per_piece: Floats) -> Floats:
        return np.asarray(np.bincount(self.of_piece, per_piece), float)

    def mean(self, tints: Tints, weights: Floats) -> Tints:
        """For each piece, the mean tint of its run."""
        total = self.total(tints.real * weights) + 1j * self.total(tints.imag * weights)
        return np.asarray((total / np.maximum(self.total(weights), np.finfo(float).tiny))[self.of_piece])

    def touching(self, chosen: Flags) -> Ints:
        """The pieces that touch those chosen."""
        return self._touching[chosen[self._touching].any(axis=1)].ravel()

    def usual_length(self, chosen: Flags, weights: Floats) -> float:
        """In pieces: how far the chosen ink goes on unbroken, averaged over that ink."""
        stretch = connected(len(chosen), *self._touching[chosen[self._touching].all(axis=1)].T)
        lengths = np.bincount(stretch, weights * chosen)
        return float(lengths @ lengths / lengths.sum())

    def cheapest(self, per_piece: Floats) -> Ints:
        """The pen of each piece, from (pens, pieces) costs."""
        belief = costs = np.array([self.total(row) for row in per_piece])
        source, target = np.concatenate([self._links, self._links[:, ::-1]]).T
        most, messages = np.tile(self._change, 2), np.zeros((len(costs), len(source)))
        for _ in range(ROUNDS):
            sent = belief.take(source, axis=1) - np.roll(messages, len(self._links), axis=1)
            messages = np.minimum(sent - sent.min(axis=0), most)
            belief = costs + np.array([np.bincount(target, row, costs.shape[1]) for row in messages])
        return np.asarray(belief.argmin(axis=0)[self.of_piece])


def _cells(pieces: Pieces, side_strokes: float, shift: float = 0) -> Ints:
    """Which square of a grid each piece lies in."""
    cells = (pieces.middles / (side_strokes * pieces.stroke_px) + shift).astype(np.int64)
    return np.asarray(cells @ (1, pieces.depth.shape[1]))


def _junctions(pieces: Pieces, ink: Flags) -> Flags:
    """Pieces from which more than two strokes lead away, or that lie in a filled area."""
    mask = cv2.dilate(pieces.painted(ink), square(2))
    ring = JUNCTION_RADIUS * pieces.stroke_px * np.exp(2j * np.pi * np.arange(RING_POINTS) / RING_POINTS)
    x = np.clip(np.rint(pieces.middles[:, :1] + ring.real).astype(int), 0, mask.shape[1] - 1)
    y = np.clip(np.rint(pieces.middles[:, 1:] + ring.imag).astype(int), 0, mask.shape[0] - 1)
    inked = mask[y, x] > 0
    return np.asarray(((inked & ~np.roll(inked, 1, axis=1)).sum(axis=1) > 2) | (inked.mean(axis=1) > FILLED_RING))


def _hops(pieces: Pieces, ink: Flags, stroke: Ints) -> Ints:
    """Pairs of pieces on separate strokes that lie near each other, as the parts of one drawing do."""
    chosen, hops = np.flatnonzero(ink), []
    for shift in 0, 1 / 2:
        cell = _cells(pieces, HOP_LENGTH, shift)[chosen]
        order = np.lexsort((stroke[chosen], cell))
        a, b = chosen[order[:-1]], chosen[order[1:]]
        hops.append(np.column_stack([a, b])[(np.diff(cell[order]) == 0) & (stroke[a] != stroke[b])])
    return np.concatenate(hops)
