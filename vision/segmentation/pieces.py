"""Cuts what may be ink into short pieces of stroke, with edges at half their own depth.

A pixel is too noisy to judge, and a whole connected scribble may hold two pens and a ghost. A piece a few
stroke widths long has one pen and one strength, and its neighbours say where its stroke goes on.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.arrays import Flags, Floats, Ints, Layer, square
from vision.segmentation.white import WHITE

PIECE_STROKES = 3  # the side of a piece, in stroke widths
THINNEST_PX = 2.0  # a camera spreads any stroke this wide
WIDEST_SHARE = 0.03  # of the picture's side: a longer run lies along a stroke or in a fill, even in a close-up
ACROSS_SHARE = 0.7  # the shortest runs, which cross their strokes most squarely,
SLANT = 1.18  # are still this much longer than a stroke is wide
RUN_STEP_PX = 5


@dataclass(frozen=True)
class Pieces:
    """Depth is the share of the board's light that is missing: 0 for blank board, 1 for perfect black."""

    depth: Layer  # uint8 picture, WHITE for a depth of 1
    edge: Layer  # uint8 picture: the depth at which a stroke ends here
    stroke_px: float
    # One entry for each dark pixel:
    x: Ints
    y: Ints
    piece: Ints
    peak: Floats  # the depth along the middle of its stroke

    def __len__(self) -> int:
        return len(self.area_px)

    @cached_property
    def area_px(self) -> Ints:
        return np.bincount(self.piece)

    @cached_property
    def middles(self) -> Floats:
        return np.column_stack([self.mean(self.x), self.mean(self.y)])

    @cached_property
    def links(self) -> Ints:
        """(n, 2): pieces that touch."""
        owner = np.zeros(np.add(self.depth.shape, 2), np.int32)
        owner[self.y, self.x + 1] = self.piece + 1
        others = np.array(
            [owner[self.y + down, self.x + 1 + right] for right, down in ((1, 0), (-1, 1), (0, 1), (1, 1))]
        )
        way, pixel = np.nonzero((others > 0) & (others != self.piece + 1))
        return distinct_pairs(np.column_stack([self.piece[pixel], others[way, pixel] - 1]))[0]

    @cached_property
    def blur_px(self) -> Floats:
        """The width of each piece's edge: its depth over its steepest slope."""
        padded, x, y = np.pad(self.depth, 1, "edge"), self.x + 1, self.y + 1
        across, down = (
            padded[y, x + 1] - padded[y, x - 1].astype(float),
            padded[y + 1, x] - padded[y - 1, x].astype(float),
        )
        steepest = np.ones(len(self))
        np.maximum.at(steepest, self.piece, np.hypot(across, down))
        return self.mean(self.peak) * 2 * WHITE / steepest

    def mean(self, per_pixel: Layer) -> Floats:
        return np.bincount(self.piece, per_pixel) / self.area_px

    def sample(self, layer: Layer) -> Layer:
        """What a layer of any size holds at each dark pixel."""
        (rows, columns), (height, width) = layer.shape[:2], self.depth.shape
        down, across = (
            (2 * np.arange(ours) + 1) * its // (2 * ours) for ours, its in ((height, rows), (width, columns))
        )
        return np.asarray(layer[down[self.y], across[self.x]])

    def groups(self, among: Flags, alike: Ints | None = None) -> Ints:
        """Numbers each set of touching pieces, following only links within `among` and between `alike` values."""
        a, b = self.links.T
        follow = among[a] & among[b] & (True if alike is None else alike[a] == alike[b])
        return connected(len(among), a[follow], b[follow])

    def painted(self, numbers: Ints | Flags) -> Layer:
        """A uint8 picture with each piece's number on its pixels."""
        picture = np.zeros(self.depth.shape, np.uint8)
        picture[self.y, self.x] = numbers[self.piece]
        return picture


def connected(count: int, a: Ints, b: Ints) -> Ints:
    """The lowest node of each node's component. SciPy does this too, but takes longer to import than a ruling takes."""
    root = np.arange(count)
    while (apart := root[a] != root[b]).any():
        a, b = a[apart], b[apart]
        np.minimum.at(root, np.maximum(root[a], root[b]), np.minimum(root[a], root[b]))
        while ((above := root[root]) != root).any():
            root = above
    return root


def distinct_pairs(pairs: Ints) -> tuple[Ints, Ints]:
    """Each unordered pair once, and which of them each of `pairs` is."""
    base = int(pairs.max(initial=0)) + 1
    keys, which = np.unique(np.sort(pairs, axis=1).astype(np.int64) @ (base, 1), return_inverse=True)
    return np.column_stack(np.divmod(keys, base)), which


def piece_side_px(stroke_px: float) -> int:
    return round(PIECE_STROKES * max(THINNEST_PX + 1, stroke_px))


def cut_pieces(depth: Layer, floor: Layer, allowed: Layer) -> Pieces:
    """`floor` is the least depth that is not noise, and `allowed` is a uint8 mask of where ink may be."""
    stroke_px = _stroke_width_px(cv2.bitwise_and(depth, allowed), floor)
    near = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * max(2, round(ACROSS_SHARE * stroke_px)) + 1,) * 2)
    peak = cv2.dilate(depth, near)
    edge = cv2.max(np.right_shift(peak, 1), floor)
    y, x = np.divmod(np.flatnonzero((depth > edge) & (allowed > 0)), depth.shape[1])

    # Spreading the pixels out, with an empty row and column after each cell, makes each piece its own component.
    side = piece_side_px(stroke_px)
    spread = np.zeros([length + length // side + 1 for length in depth.shape], np.uint8)
    spread[places := (y + y // side, x + x // side)] = 1
    piece = cv2.connectedComponents(spread)[1][places].astype(np.int64) - 1
    return Pieces(depth, edge, stroke_px, x, y, piece, peak[y, x] / WHITE)


def _stroke_width_px(depth: Layer, floor: Layer) -> float:
    """The usual width of the strokes, from their runs along rows and columns."""
    runs = []
    for lines, floors in (depth, floor), (depth.T, floor.T):
        lines = np.ascontiguousarray(lines[::RUN_STEP_PX])
        peak = cv2.dilate(lines, square(3 * RUN_STEP_PX)[:1])
        clear = lines > np.maximum(np.right_shift(peak, 1), floors[::RUN_STEP_PX])
        runs.append(np.diff(np.flatnonzero(np.diff(clear.ravel(), prepend=False)))[::2])
    lengths = np.sort(np.concatenate(runs))
    lengths = lengths[lengths <= WIDEST_SHARE * max(depth.shape)]
    across = lengths[lengths <= np.quantile(lengths, ACROSS_SHARE)].mean() if len(lengths) else 0
    return max(THINNEST_PX, float(across) / SLANT)
