"""Cuts everything darker than the board into short pieces of stroke.

A pixel is too noisy to judge, and a whole connected scribble may hold two pens and a ghost. A piece a few
stroke widths long has one pen and one strength, and its neighbours say where its stroke goes on.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Flags, Floats, Ints, Layer
from vision.segmentation.white import WHITE

FAINTEST_DEPTH = 0.045  # less than this is paper texture and compression, however clean the picture
DEEPEST_SMUDGE = 0.2
NOISE_SIGMAS = 4.5
NOISY = 0.014  # a webcam in a dim room
# Stroke widths as a share of the longer side in view:
USUAL_STROKE_SHARE = 0.0025
WIDEST_STROKE_SHARE = 0.009
WIDEST_CLOSE_UP_SHARE = 0.03
FEWEST_RUNS = 25
PIECE_STROKES = 3  # the side of a piece, in stroke widths


@dataclass(frozen=True)
class Pieces:
    """Depth is the share of the board's light that is missing: 0 for blank board, 1 for perfect black."""

    depth: Layer  # uint8 picture, WHITE for a depth of 1
    edge: Layer  # uint8 picture: the depth at which a stroke ends here, half of its own
    stroke_px: float
    # One entry for each dark pixel:
    x: Ints
    y: Ints
    piece: Ints
    vague: Flags  # it clears the noise only because the board round it is dark too
    # One entry for each piece:
    area_px: Floats
    peak: Floats  # depth along the middle of the stroke
    crisp: Floats  # the part of that depth that is as narrow as a stroke; smudges and reflections have little
    blur_px: Floats  # its depth over its steepest slope
    floor: Floats  # the least depth that is not noise there
    links: Ints  # (n, 2): pieces that touch

    def mean(self, per_pixel: Layer) -> Floats:
        return np.bincount(self.piece, per_pixel, len(self.area_px)) / self.area_px

    def on_thumbnail(self, thumbnail: Layer) -> tuple[Ints, Ints]:
        """The row and column of each piece."""
        scale = thumbnail.shape[1] / self.depth.shape[1]
        rows = np.minimum(self.mean(self.y) * scale, thumbnail.shape[0] - 1)
        return rows.astype(int), (self.mean(self.x) * scale).astype(int)

    def groups(self, among: Flags, alike: Ints | None = None) -> Ints:
        """Numbers each set of touching pieces, following only links within `among` and between `alike` values."""
        a, b = self.links.T
        follow = among[a] & among[b] & (True if alike is None else alike[a] == alike[b])
        return connected(len(among), a[follow], b[follow])

    def mask(self, chosen: Flags) -> Layer:
        mask = np.zeros(self.depth.shape, np.uint8)
        mask[self.y, self.x] = chosen[self.piece]
        return mask


def connected(count: int, a: Ints, b: Ints) -> Ints:
    """The lowest node of each node's component. SciPy does this too, but takes longer to import than a ruling takes."""
    root = np.arange(count)
    while (apart := root[a] != root[b]).any():
        a, b = a[apart], b[apart]
        np.minimum.at(root, np.maximum(root[a], root[b]), np.minimum(root[a], root[b]))
        while ((above := root[root]) != root).any():
            root = above
    return root


def weighted_quantile(values: Floats, weights: Floats, share: float) -> float:
    order = np.argsort(values)
    total = np.cumsum(weights[order])
    return float(values[order][np.searchsorted(total, share * total[-1])])


def ink_depth(whitened: Layer) -> Layer:
    """Mostly brightness, which cameras keep sharp, with enough of the deepest channel that orange counts."""
    blue, green, red = cv2.split(whitened)
    level = cv2.addWeighted(cv2.cvtColor(whitened, cv2.COLOR_BGR2GRAY), 0.7, cv2.min(cv2.min(blue, green), red), 0.3, 0)
    level = cv2.GaussianBlur(level, (3, 3), 0.55)
    return cv2.subtract(np.full_like(level, WHITE), level)


def stroke_width_px(depth: Layer, framed: bool) -> float:
    """The usual width of the clearer strokes, from their runs along rows and columns."""
    clear = depth > np.maximum(cv2.dilate(depth, np.ones((15, 15), np.uint8)) // 2, WHITE // 8)
    ends = [np.flatnonzero(np.diff(lines.ravel(), prepend=False)) for lines in (clear[::5], clear[:, ::5].T)]
    runs = np.concatenate([np.diff(at)[::2] for at in ends])
    # On a board with little ink, an eraser or a magnet must not pass for a very wide stroke.
    side_px = max(depth.shape)
    runs = runs[runs <= max(8, side_px * (WIDEST_STROKE_SHARE if framed else WIDEST_CLOSE_UP_SHARE))]
    if len(runs) < FEWEST_RUNS:
        return max(2.5, USUAL_STROKE_SHARE * side_px)
    return float(max(2, 0.85 * runs[runs <= np.quantile(runs, 0.7)].mean()))


def noise_depth(whitened: Layer, board: Layer, apart_px: int = 3) -> float:
    """The standard deviation of blank board's depth, from the small steps between pixels, which are not ink."""
    level = cv2.cvtColor(whitened[::7], cv2.COLOR_BGR2GRAY).astype(np.float32)
    steps = np.sort(np.abs(level[:, apart_px:] - level[:, :-apart_px])[board[::7, apart_px:] > 0])
    # For Gaussian noise the smaller 70% of the steps average 0.67 sigma, and ink_depth's blur leaves 0.75 of it.
    return float(steps[: int(0.7 * len(steps)) + 1].mean()) / 0.67 * 0.75 / WHITE if len(steps) else 0.0


def quietened(whitened: Layer, board: Layer) -> tuple[Layer, float]:
    """The picture, smoothed if it is so noisy that thin strokes would drown, and the noise that is left."""
    noise = noise_depth(whitened, board)
    if noise < NOISY:
        return whitened, noise
    smooth = cv2.GaussianBlur(whitened, (0, 0), min(1.5, 0.8 * noise / NOISY))
    return smooth, noise_depth(smooth, board, apart_px=6) / 0.75  # what is left is too coarse for that blur to lessen


def faintest_depth(noise: float, white: Layer, size_px: tuple[int, ...]) -> Layer:
    """A uint8 picture of the least depth that is not noise. Whitening a shadow magnifies its noise too."""
    brightness = white.mean(axis=2)
    lit = brightness[brightness > 1]
    gain = np.clip((np.median(lit) if len(lit) else 1) / brightness, 1, 4)
    faintest = cv2.convertScaleAbs(np.maximum(FAINTEST_DEPTH, NOISE_SIGMAS * noise * gain), alpha=WHITE)
    return np.asarray(cv2.resize(faintest, size_px))


def piece_side_px(stroke_px: float) -> int:
    return round(PIECE_STROKES * max(3, stroke_px))


def cut_pieces(depth: Layer, stroke_px: float, faintest: Layer) -> Pieces:
    near = _disc(max(2, round(0.7 * stroke_px)))
    peak = cv2.dilate(depth, near)
    edge = cv2.max(peak // 2, faintest)
    found = cv2.findNonZero(cv2.compare(depth, edge, cv2.CMP_GT))
    x, y = (np.zeros((0, 2), np.int32) if found is None else np.asarray(found, np.int32).reshape(-1, 2)).T

    # Spreading the pixels out, with an empty row and column after each cell, makes each piece its own component.
    side = piece_side_px(stroke_px)
    height, width = depth.shape
    spread = np.zeros((height + height // side + 1, width + width // side + 1), np.uint8)
    spread[y + y // side, x + x // side] = 1
    count, labels = cv2.connectedComponents(spread)
    piece: Layer = labels[y + y // side, x + x // side] - 1
    area = np.bincount(piece, minlength=count - 1).astype(float)

    span = 2 * round(stroke_px) + 5
    narrow = cv2.morphologyEx(depth, cv2.MORPH_TOPHAT, np.ones((span, span), np.uint8))
    crisp = cv2.dilate(narrow, near)
    peaks, crisps = (np.bincount(piece, picture[y, x], count - 1) / area / WHITE for picture in (peak, crisp))
    # Noise that only just clears the floor is not a stroke, however high a shadow has raised that floor.
    floors = np.bincount(piece, faintest[y, x], count - 1) / area / WHITE
    crisps *= peaks > 1.25 * floors
    blur_px = peaks / _steepest(depth, x, y, piece, count - 1)
    vague = (narrow[y, x] < 1.25 * faintest[y, x]) & (depth[y, x] < DEEPEST_SMUDGE * WHITE)
    links = _links(x, y, piece, depth.shape)
    return Pieces(depth, edge, stroke_px, x, y, piece, vague, area, peaks, crisps, blur_px, floors, links)


def _steepest(depth: Layer, x: Ints, y: Ints, piece: Ints, count: int) -> Floats:
    padded = cv2.copyMakeBorder(depth, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    across = padded[y + 1, x + 2].astype(float) - padded[y + 1, x]
    down = padded[y + 2, x + 1].astype(float) - padded[y, x + 1]
    steepest = np.full(count, 1e-3)
    np.maximum.at(steepest, piece, np.hypot(across, down) / 2 / WHITE)
    return steepest


def _disc(radius_px: int) -> Layer:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius_px + 1, 2 * radius_px + 1))


def _links(x: Ints, y: Ints, piece: Ints, shape: tuple[int, ...]) -> Ints:
    owner = np.zeros((shape[0] + 1, shape[1] + 2), np.int32)
    owner[y, x + 1] = piece + 1
    pairs = []
    for right, down in (1, 0), (-1, 1), (0, 1), (1, 1):
        other = owner[y + down, x + 1 + right].astype(np.int64) - 1
        touch = (other >= 0) & (other != piece)
        pairs.append(np.minimum(piece[touch], other[touch]) << 32 | np.maximum(piece[touch], other[touch]))
    both = np.unique(np.concatenate(pairs))
    return np.column_stack([both >> 32, both & 0xFFFFFFFF])
