"""Follows a rough guess to the writing surface's own edges: the innermost that run the length of each side."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from calibration.arrays import Floats, Picture
from calibration.frame.edge_fit import fit_edges
from calibration.frame.edge_traits import LEAST_SUPPORT, USUAL_FRAME_SHARE, Edge, describe_edge
from calibration.frame.strips import ALONG, STATIONS, Strip, blur_for, cut_strip
from calibration.mapping import Mapping

# Shares of the board's diagonal.
SEARCH_SHARE = 0.045  # wide enough to get from the underside of a pen tray to the surface
SAG_SHARE = 0.035  # how far a wide lens may bend a side from its guess
CROOKED_SHARE = 0.004  # how far from parallel the inner edge may be to the frame's strongest line

LEAST_VOTES = 0.2  # of a side's stations, after weighting
RIVAL_SUPPORT = 0.55  # of the best line's votes; an inner line with fewer is writing, or things on the tray
MOSTLY_SEEN = 0.75  # a line seen along less of its side must show more signs of being a frame's
MOST_OPEN = 0.3  # of a side that may have plain surface where its edge should be
STRONG_SLOPE = 0.02  # edges fainter than this count for less in a first alignment
_ENDS = 0.5 + 1.5 * ALONG**2  # the ends of a side count most, since a tray and its pens may hide the middle
_SAG = 1 / 3 - ALONG**2  # averages 0, so that a curve's offset is its mean


def align_with_frame(small: Picture, guess: Mapping, slack_share: float) -> Mapping | None:
    """Lays each side along the strongest line near it, whichever part of the frame that is."""
    slack_px, sag_px = slack_share * guess.diagonal_px, SAG_SHARE * guess.diagonal_px
    edges_px = []
    for side in range(4):
        strip = cut_strip(small, guess, side, slack_px + sag_px + 4, 0.8)
        shapes, votes = _vote(strip, slack_px, sag_px, 1.5, np.minimum(strip.strength / STRONG_SLOPE, 1))
        shape = int(np.argmax((votes * votes * votes).sum(axis=1)))
        nearness = 1 - 0.3 * np.abs(np.linspace(-1, 1, votes.shape[1]))
        edges, _ = _follow(strip, shapes[shape] + np.argmax(votes[shape] * nearness) - strip.reach_px, 1.5)
        if len(edges) < LEAST_SUPPORT * STATIONS:
            return None
        edges_px.append(strip.points_px(edges))
    return fit_edges(guess, edges_px).mapping


def find_inner_edges(picture: Picture, aligned: Mapping, *, strokes_too: bool = False) -> list[Edge] | None:
    """Top, right, bottom and left. With `strokes_too`, a drawn or taped line will do for a side with no frame."""
    board_px = aligned.diagonal_px
    edges = []
    for side in range(4):
        strip = cut_strip(picture, aligned, side, SEARCH_SHARE * board_px + 6, blur_for(board_px))
        edge = _inner_edge(strip, board_px, False) or (_inner_edge(strip, board_px, True) if strokes_too else None)
        if edge is None:
            return None
        edges.append(edge)
    return edges


def sides_in_place(picture: Picture, mapping: Mapping) -> list[bool | None]:
    """Whether each side has an edge just where the mapping expects it, along half of it. None for one out of view."""
    blur_px = blur_for(mapping.diagonal_px)
    strips = (cut_strip(picture, mapping, side, 30 * blur_px, blur_px) for side in range(4))
    counts = [(len(it.nearest(np.zeros(STATIONS), 1.25 * blur_px)), it.in_view[:, it.reach_px].sum()) for it in strips]
    return [bool(seen >= in_view / 2) if in_view >= LEAST_SUPPORT * STATIONS else None for seen, in_view in counts]


def _inner_edge(strip: Strip, board_px: float, strokes_too: bool) -> Edge | None:
    """The innermost line that is a frame's, or failing that, the innermost that ends the surface at all."""
    weak: list[tuple[Edge, Floats]] = []
    for edges, curve_px in _long_lines(strip, board_px):
        edge = describe_edge(strip, edges, curve_px, board_px)
        if edge.stroke and not strokes_too:
            continue
        if edge.seen_share < MOSTLY_SEEN and (edge.faint or not edge.frame_px or edge.open_share > MOST_OPEN):
            weak.append((edge, curve_px))
            continue
        # A faint, straight line a little further in is probably a reflection, but it could be a white frame's edge.
        gaps_px = [(curve_px - inner_px).mean() for inner, inner_px in weak if not inner.wobbly]
        return replace(
            edge, doubt_px=max([edge.doubt_px, *(gap for gap in gaps_px if gap < USUAL_FRAME_SHARE * board_px)])
        )
    return max((edge for edge, _ in weak), key=lambda edge: edge.seen_share, default=None)


def _long_lines(strip: Strip, board_px: float) -> Iterator[tuple[np.ndarray, Floats]]:
    """The edges on each line that runs along the strip, and its curve, from the inside out."""
    blur_px, crooked_px = blur_for(board_px), CROOKED_SHARE * board_px
    # Edges with clear board just inside them count most, or a curve could cross from one ridge of a frame to the next.
    first = (np.diff(strip.station, prepend=-1) > 0) | (np.diff(strip.offset_px, prepend=0) > 5 * blur_px)
    shapes, votes = _vote(strip, crooked_px, crooked_px * 0.7, blur_px, np.where(first, 1, 0.6) * _ENDS[strip.station])
    support = votes.max(axis=0)
    long_enough = support >= max(LEAST_VOTES * STATIONS, RIVAL_SUPPORT * support.max())
    while long_enough.any():
        innermost = int(np.argmax(long_enough))
        rivals = votes[:, innermost : innermost + round(4 * blur_px) + 1]
        shape, column = np.unravel_index(np.argmax(rivals), rivals.shape)
        long_enough[: innermost + column + 2] = False
        edges, curve_px = _follow(strip, shapes[shape] + innermost + column - strip.reach_px, 1.5 * blur_px)
        if len(edges) >= LEAST_SUPPORT * STATIONS:
            yield edges, curve_px


def _vote(strip: Strip, tilt_px: float, sag_px: float, step_px: float, weights: Floats) -> tuple[Floats, Floats]:
    """Gentle curves, (shapes, stations), and the number of edges on each at each offset, (shapes, offsets)."""
    tilts, sags = (np.arange(-(n := np.ceil(most / step_px)), n + 1) * step_px for most in (tilt_px, sag_px))
    shapes = (tilts[:, None, None] * ALONG + sags[:, None] * _SAG).reshape(-1, STATIONS)
    width = 2 * strip.reach_px + 1
    columns = (strip.offset_px + strip.reach_px + 1.5).astype(np.float32) - shapes.astype(np.float32)[:, strip.station]
    cells = np.clip(columns, 0, width + 1).astype(np.int32) + np.arange(len(shapes))[:, None] * (width + 2)
    counts = np.bincount(cells.ravel(), np.tile(weights, len(shapes)), len(shapes) * (width + 2)).reshape(
        len(shapes), -1
    )
    counts[:, [0, -1]] = 0
    return shapes, np.asarray(counts[:, 1:-1] + 0.5 * (counts[:, :-2] + counts[:, 2:]), np.float64)


def _follow(strip: Strip, curve_px: Floats, within_px: float) -> tuple[np.ndarray, Floats]:
    """The edges along a curve, and the curve drawn toward them."""
    powers = np.vander(ALONG, 3)
    for _ in range(2):
        edges = strip.nearest(curve_px, within_px)
        if len(edges) < LEAST_SUPPORT * STATIONS:
            return edges, curve_px
        stations = strip.station[edges]
        weights = _ENDS[stations] / (1 + (3 * (strip.offset_px[edges] - curve_px[stations]) / within_px) ** 2)
        weighted = powers[stations].T * weights
        curve_px = powers @ np.linalg.solve(weighted @ powers[stations], weighted @ strip.offset_px[edges])
    return strip.nearest(curve_px, within_px), curve_px
