"""First guesses at small rectangles: two straight edges that meet, and what shows of the two opposite them.

A hand hides a corner or part of a side, so some corner always has both of its sides in full view.
"""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from calibration.arrays import Floats, Picture, Points, cross, lengths
from calibration.pictures import size_px

# Lengths here are in pixels of the copy that is searched.
SHORTEST_PIECE_PX = 6
SHORTEST_SIDE_PX = 18  # a smaller thing could not give the scale to a few per cent
IN_LINE_PX = 1.5
CORNER_GAP_PX = 5  # how far short of a corner, or past it, a piece may end, plus this share of its length:
CORNER_GAP_SHARE = 0.2
ROUNDED_PX = 2  # how far short of its corner a side usually seems to end
SHARPEST_CORNER_SINE = 0.6
MOST_OBLONG = 8
CONVERGING = 0.22  # as a slope: how far perspective may turn a side from the one opposite
LEAST_BORNE_OUT = 0.64  # of the outline: two whole sides, and over a quarter of the others
MOST_PIECES = 900
MOST_CORNERS = 2000
SAME_SHARE = 0.03  # of the diagonal; guesses this near each other lead to the same edges


def guess_rectangles(small: Picture) -> Iterator[Points]:
    """Distinct clockwise quadrilaterals, those best borne out by their edges first."""
    pieces = _pieces(small)
    joined = np.concatenate([pieces, _bridged(pieces)])
    joined = joined[lengths(joined[:, 1] - joined[:, 0]) > SHORTEST_SIDE_PX - CORNER_GAP_PX]
    # A piece keeps its lighter side on one hand, so those round one thing all run the same way round it.
    bends = np.concatenate([_bends(joined), _bends(joined[:, ::-1])])
    arms_px = lengths(np.diff(bends, axis=1))
    wanted = (arms_px.min(axis=1) > SHORTEST_SIDE_PX) & (arms_px.max(axis=1) < MOST_OBLONG * arms_px.min(axis=1))
    bends = bends[wanted][np.argsort(-arms_px[wanted].min(axis=1))[:MOST_CORNERS]]
    if not len(bends):
        return
    corners, scores = _closed(bends, pieces)
    possible = (scores > LEAST_BORNE_OUT) & (np.abs(corners / size_px(small) - 0.5) < 0.52).all(axis=(1, 2))
    corners = corners[possible][np.argsort(-scores[possible])]
    while len(corners):
        yield corners[0]
        apart_px = lengths(corners[:, :, None] - corners[0]).min(axis=2).max(axis=1)
        corners = corners[apart_px > max(SAME_SHARE * math.dist(corners[0, 0], corners[0, 2]), IN_LINE_PX)]


def _pieces(small: Picture) -> Floats:
    """(N, 2 ends, 2) straight pieces of edge. A yellow note differs from a white board mostly in colour."""
    blue, green, red = cv2.split(small)
    grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
    gain = 220 / max(float(np.percentile(grey[::8, ::8], 90)), 30)
    tint = cv2.subtract(cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red))
    found = []
    for layer, scale, least_step in ((grey, 0.8, 0.5), (cv2.bitwise_not(tint), 0.5, 1.5)):
        detector = cv2.createLineSegmentDetector(cv2.LSD_REFINE_STD, scale, 0.6, least_step / gain)
        found += [np.reshape(lines, (-1, 2, 2)) for lines in detector.detect(layer)[:1] if lines is not None]
    pieces = np.concatenate([np.zeros((0, 2, 2)), *found], dtype=np.float64)
    spans_px = lengths(pieces[:, 1] - pieces[:, 0])
    longest = np.argsort(-spans_px)[:MOST_PIECES]
    return np.asarray(pieces[longest[spans_px[longest] > SHORTEST_PIECE_PX]])


def _bridged(pieces: Floats) -> Floats:
    """Pieces in line, joined across what a finger or a pen stroke hides."""
    starts, ends = pieces[:, 0], pieces[:, 1]
    spans_px = lengths(ends - starts)
    ways = (ends - starts) / spans_px[:, None]
    one, other = np.nonzero(ways @ ways.T > 0.99)
    gaps_px = ((starts[other] - ends[one]) * ways[one]).sum(axis=1)
    whole = ends[other] - starts[one]
    off_px = np.maximum(*(np.abs(cross(whole, end - starts[one])) for end in (ends[one], starts[other])))
    joins = (gaps_px > -3) & (gaps_px < spans_px[one] + spans_px[other])
    joins &= off_px < (IN_LINE_PX + 0.004 * lengths(whole)) * lengths(whole)
    return np.stack([starts[one[joins]], ends[other[joins]]], axis=1)[:MOST_PIECES]


def _bends(pieces: Floats) -> Floats:
    """(N, 3, 2): the start of one piece, where it turns clockwise into another, and that one's end."""
    starts, ends = pieces[:, 0], pieces[:, 1]
    spans_px = lengths(ends - starts)
    ways, reach_px = (ends - starts) / spans_px[:, None], CORNER_GAP_PX + CORNER_GAP_SHARE * spans_px
    apart = np.abs((ends @ [1, 1j]).astype(np.complex64)[:, None] - (starts @ [1, 1j]).astype(np.complex64))
    one, other = np.nonzero(apart < reach_px[:, None] + reach_px)
    gap, sine = starts[other] - ends[one], np.maximum(cross(ways[one], ways[other]), 1e-6)
    past, before = cross(gap, ways[other]) / sine, cross(ways[one], gap) / sine
    turns = (sine > SHARPEST_CORNER_SINE) & (np.minimum(past, before) > -CORNER_GAP_PX)
    turns &= (past < reach_px[one]) & (before < reach_px[other])
    first, last = starts[one] - ROUNDED_PX * ways[one], ends[other] + ROUNDED_PX * ways[other]
    return np.stack([first, ends[one] + past[:, None] * ways[one], last], axis=1)[turns]


def _closed(bends: Floats, pieces: Floats) -> tuple[Floats, Floats]:
    """Each bend's four corners, and the share of its outline that pieces bear out."""
    origins, arms = bends[:, 1], bends[:, ::2] - bends[:, 1:2]
    # In a bend's own coordinates, its arms end at (1, 0) and (0, 1).
    to_own = np.linalg.inv(arms)
    own = (pieces.reshape(-1, 2).astype(np.float32) - origins[:, None].astype(np.float32)) @ to_own.astype(np.float32)
    own = own.reshape(len(bends), -1, 2, 2)
    gaps = CORNER_GAP_PX / lengths(arms)
    ends, slopes, shown = np.stack(
        [_far_side(own[..., axis], own[..., 1 - axis], gaps[:, axis, None]) for axis in (0, 1)], axis=2
    )
    last = (ends + slopes * ends[:, ::-1]) / (1 - slopes.prod(axis=1, keepdims=True))
    units = np.stack([ends * [1, 0], 0 * ends, ends * [0, 1], last], axis=1)
    return origins[:, None] + units @ arms, (2 + shown.sum(axis=1)) / 4


def _far_side(across: np.ndarray, along: np.ndarray, gap: Floats) -> Floats:
    """Where it leaves the arm, its slope, and the share that shows. The arguments are (bends, pieces, 2 ends)."""
    span, rise = along[..., 1] - along[..., 0], across[..., 1] - across[..., 0]
    at, out = (along[..., 0] + along[..., 1]) / 2, (across[..., 0] + across[..., 1]) / 2 - 1
    # The nearer a piece is to the arm, the less far perspective can have taken it from the arm's end.
    slack = gap + CONVERGING * at
    near = (np.abs(rise) < CONVERGING * np.abs(span) + gap / 5) & (out > -slack) & (out < slack + gap)
    near &= np.abs(at - 0.55) + np.abs(span) / 2 < 0.75
    each = np.arange(len(span))
    best = np.argmax(near * np.abs(span) * (2 - np.abs(out) / (np.abs(slack) + gap)), axis=1)
    found, length = near[each, best], np.abs(span[each, best])
    aims_well = found & (length > 0.3)
    slope = np.clip(aims_well * rise[each, best] / np.where(aims_well, span[each, best], 1), -CONVERGING, CONVERGING)
    end = found * (out[each, best] - slope * at[each, best])
    on_line = near & (np.abs(out - end[:, None] - slope[:, None] * at) < gap / 3)
    shown = np.minimum((on_line * np.abs(span)).sum(axis=1), 1)
    # Grey and tint may each give the same piece, so several count for less than one as long.
    return np.array([1 + end, slope, np.minimum((shown + found * length) / 2, 1)], np.float64)
