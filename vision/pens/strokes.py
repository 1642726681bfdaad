"""Gives each stroke to one pen.

Cameras wash the colour out of stretches of a thin stroke, and compression shifts it block by block, so no piece
can be trusted alone. But a stroke changes pen only where it meets another, and neighbours tend to share a pen.
Costs are log odds, and the cheapest choice for the whole board is found by min-sum belief propagation.
"""

import cv2
import numpy as np

from vision.arrays import Flags, Floats, Ints
from vision.pens.clusters import SCATTER, Pen, misfits
from vision.pens.tints import Tints
from vision.segmentation.pieces import Pieces

# What it costs to say that the pen changes. One piece of a clearly wrong colour costs about 4.
CHANGE_AT_JUNCTION = 4.0
CHANGE_MID_STROKE = 22.0
CHANGE_OVER_GAP = 1.2
WASHED_OUT = 1.0  # to say that a coloured stroke looks black here
DEPTH_SCATTER = 0.35  # of the logarithm of one pen's depth
THIN_STROKE_PX = 3.5  # wider strokes keep their colour
PALE_COST = 0.4  # to say that a stroke much paler than the other black ones is black
VIVID = 1.3  # a tint this far from black cannot be put down to noise
LEAST_ADVANTAGE = 1.0  # a pen whose pieces suit it less than this much better than another pen is that pen

# In stroke widths:
JUNCTION_RADIUS = 3.5
RUN_LENGTH = 16
HOP_LENGTH = 10
ROUNDS = 12


class Strokes:
    """The pieces of `ink`, joined into runs that lie between junctions. `weights` say how much each piece counts."""

    def __init__(self, pieces: Pieces, ink: Flags, tints: Tints, weights: Floats) -> None:
        self._pieces, self._ink, self._tints, self._weights = pieces, ink, tints, weights * ink
        middles = np.column_stack([pieces.mean(pieces.x), pieces.mean(pieces.y)])
        junction = _junctions(pieces, ink, middles)
        cell = (middles / (RUN_LENGTH * pieces.stroke_px)).astype(np.int64) @ (1, 1 << 20)
        _, self._run = np.unique(pieces.groups(ink & ~junction, cell), return_inverse=True)
        self._tangle = pieces.groups(ink)
        self._links, self._change = _links(pieces, ink, junction, middles, self._run)

    def pens(self, pens: list[Pen], given: int = 0) -> Ints:
        """The pen of each piece, as an index into `pens`. The first `given` pens are known to be real."""
        per_piece = _costs(self._pieces, self._ink, self._tints, pens) * self._weights[:, None]
        costs = np.column_stack([np.bincount(self._run, column) for column in per_piece.T]).astype(float)
        doubted = [index for index in range(given, len(pens)) if pens[index].name != "black"]
        while True:
            chosen = _cheapest(costs, self._links, self._change)
            own = np.eye(len(pens), dtype=bool)[chosen]
            # Summed against each rival in turn, since one rival would have to take all of a false pen's ink.
            extra = own.T @ (costs - costs[own][:, None]) + np.diag([np.inf] * len(pens))
            amount = own.T @ np.bincount(self._run, self._weights)
            weak = extra.min(axis=1) < LEAST_ADVANTAGE * amount
            false = [pen for pen in doubted if amount[pen] > 0 and (weak[pen] or self._is_blend(pen, chosen, pens))]
            if not false:
                return chosen[self._run]
            costs[:, min(false, key=amount.__getitem__)] += 1e6

    def _is_blend(self, pen: int, chosen: Ints, pens: list[Pen]) -> bool:
        """Red crossing blue looks purple. A real pen has strokes of its own somewhere."""
        pen_of = chosen[self._run]
        own, whole = (np.bincount(self._tangle, self._weights * share) for share in (pen_of == pen, 1))
        if own[own > 0.3 * whole].sum() > 0.15 * own.sum():
            return False
        ends = pen_of[self._pieces.links[self._ink[self._pieces.links].all(axis=1)]]
        touched = np.unique(ends[(ends == pen).any(axis=1)])
        return sum(other != pen and pens[other].name != "black" for other in touched) >= 2


def _costs(pieces: Pieces, ink: Flags, tints: Tints, pens: list[Pen]) -> Floats:
    """(pieces, pens), from each piece's own tint and depth."""
    misfit, depth = misfits(tints, pens), np.log(pieces.peak + 0.01)
    nearest = np.where(ink, misfit.argmin(axis=1), -1)
    costs = np.empty(misfit.shape)
    for pen in range(len(pens)):
        own = nearest == pen
        # Black is usually far steadier than a colour, so a slight tint already speaks against it.
        spread = np.clip(np.median(np.append(misfit[own, pen], [SCATTER] * 5)), SCATTER / 2, 2 * SCATTER)
        costs[:, pen] = 1.5 * np.log1p((misfit[:, pen] / spread) ** 2 / 3) + np.log(spread)
    for black in (index for index, pen in enumerate(pens) if pen.name == "black" and (nearest == index).any()):
        # Washing out takes the colour and leaves the depth, so only a stroke paler than black's can have suffered it.
        paler = np.clip((np.quantile(depth[nearest == black], 0.7) - depth) / DEPTH_SCATTER, 0, 1) ** 2
        washed = costs[:, black] + WASHED_OUT + (1 - paler) * 3 + 2 * max(0, pieces.stroke_px - THIN_STROKE_PX)
        costs = np.minimum(costs, washed[:, None] + 0.15 * misfit)
        costs[:, black] += PALE_COST * paler + 5 * np.maximum(0, misfit[:, black] - VIVID)
    return costs


def _junctions(pieces: Pieces, ink: Flags, middles: Floats) -> Flags:
    """Pieces from which more than two strokes lead away, or that lie in a filled area."""
    mask = cv2.dilate(pieces.mask(ink), np.ones((2, 2), np.uint8))
    ring = JUNCTION_RADIUS * max(2.5, pieces.stroke_px) * np.exp(2j * np.pi * np.arange(32) / 32)
    x = np.clip(np.rint(middles[:, :1] + ring.real).astype(int), 0, mask.shape[1] - 1)
    y = np.clip(np.rint(middles[:, 1:] + ring.imag).astype(int), 0, mask.shape[0] - 1)
    inked = mask[y, x] > 0
    return np.asarray(((inked & ~np.roll(inked, 1, axis=1)).sum(axis=1) > 2) | (inked.mean(axis=1) > 0.35))


def _links(pieces: Pieces, ink: Flags, junction: Flags, middles: Floats, run: Ints) -> tuple[Ints, Floats]:
    """Pairs of runs, and what a change of pen between them costs."""
    touching = pieces.links[ink[pieces.links].all(axis=1)]
    # In a filled area or a knot each piece has many neighbours, which must not outvote its own colour.
    crowd = np.bincount(touching.ravel(), minlength=len(ink))[touching].max(axis=1, initial=2)
    change = np.where(junction[touching].any(axis=1), CHANGE_AT_JUNCTION * 2 / crowd, CHANGE_MID_STROKE)
    hops = _hops(pieces, ink, middles)
    pairs = np.sort(run[np.concatenate([touching, hops])], axis=1)
    change = np.append(change, [CHANGE_OVER_GAP] * len(hops))
    apart = pairs[:, 0] != pairs[:, 1]
    keys, pair = np.unique(pairs[apart] @ (len(ink), 1), return_inverse=True)
    return np.column_stack(np.divmod(keys, len(ink))), np.bincount(pair, change[apart]).clip(0, CHANGE_MID_STROKE)


def _hops(pieces: Pieces, ink: Flags, middles: Floats) -> Ints:
    """Pairs of pieces on separate strokes that lie near each other, as the parts of one drawing do."""
    chosen, stroke = np.flatnonzero(ink), pieces.groups(ink)
    hops = []
    for shift in 0, 0.5:
        cell = (middles[chosen] / (HOP_LENGTH * pieces.stroke_px) + shift).astype(np.int64) @ (1, 1 << 20)
        order = np.lexsort((stroke[chosen], cell))
        a, b = chosen[order[:-1]], chosen[order[1:]]
        hops.append(np.column_stack([a, b])[(np.diff(cell[order]) == 0) & (stroke[a] != stroke[b])])
    return np.concatenate(hops)


def _cheapest(costs: Floats, links: Ints, change: Floats) -> Ints:
    source, target = np.concatenate([links, links[:, ::-1]]).T
    most = np.tile(change, 2)[:, None]
    messages, belief = np.zeros((len(source), costs.shape[1])), costs
    for _ in range(ROUNDS):
        sent = belief[source] - np.roll(messages, len(links), axis=0)
        messages = np.minimum(sent - sent.min(axis=1, keepdims=True), most)
        belief = costs + np.column_stack([np.bincount(target, column, len(costs)) for column in messages.T])
    return np.asarray(belief.argmin(axis=1))
