"""Follows a rough guess to the writing surface's own edges: the innermost that run the length of each side."""

from dataclasses import replace

import numpy as np

from calibration.arrays import Floats, Picture, ranked
from calibration.frame.edge_fit import fit_edges
from calibration.frame.edge_traits import USUAL_FRAME_SHARE, Edge, Line, describe_edge
from calibration.frame.strips import ALONG, STATIONS, Strip, blur_for, cut_strip, spans_in_view
from calibration.mapping import Mapping

# Shares of the board's diagonal.
SEARCH_SHARE = 0.045  # wide enough to get from the underside of a pen tray to the surface
SAG_SHARE = 0.035  # how far a wide lens may bend a side from its guess
CROOKED_SHARE = 0.004  # how far from parallel the inner edge may be to the frame's strongest line
WOBBLE_SHARE = 0.00025  # no hand draws straighter than this
HAND_SHARE = 0.003  # how far a drawn line strays from a gentle curve
LIP_SHARE = 0.007  # a frame's inner wall, its shadow and its reflection all lie about this near the true edge

MOST_LINES = 14
LEAST_SUPPORT = 0.28  # of a side's stations, for a line to count at all
FAINT_SHARE = 0.4  # of a neighbouring edge's strength
# A shadow's edge is this much wider than a much stronger one beside it, or than a slightly stronger one.
SOFTER = 1.25
SOFTEST = 1.7
PATCHY = 0.87
LEAST_VOTES = 0.2  # of a side's stations, after weighting
RIVAL_SUPPORT = 0.45  # of the best line's votes; an inner line with fewer is writing, or things on the tray
MOSTLY_SEEN = 0.75  # a line seen along less of its side must show more signs of being a frame's
MOST_OPEN = 0.15  # of a side that may have plain surface where its edge should be
STRONG_SLOPE = 0.02  # edges fainter than this count for less in a first alignment
_ENDS = 0.5 + 1.5 * ALONG**2  # the ends of a side count most, since a tray and its pens may hide the middle
_SAG = 1 / 3 - ALONG**2  # averages 0, so that a curve's offset is its mean


def align_with_frame(small: Picture, guess: Mapping, slack_share: float, missing: int | None = None) -> Mapping | None:
    """Lays each side along the strongest line near it, whichever part of the frame that is."""
    slack_px, sag_px = slack_share * guess.diagonal_px, SAG_SHARE * guess.diagonal_px
    edges_px = []
    for side, span in enumerate(spans_in_view(guess)):
        if side == missing:
            edges_px.append(np.zeros((0, 2)))
            continue
        if span is None:
            return None
        strip = cut_strip(small, guess, side, span, slack_px + sag_px + 4, 0.8)
        bend_px = sag_px * (span[1] - span[0]) ** 2
        shapes, votes = _vote(strip, slack_px, bend_px, 1.5, np.minimum(strip.strength / STRONG_SLOPE, 1))
        shape = int(np.argmax((votes * votes * votes).sum(axis=1)))
        nearness = 1 - 0.3 * np.abs(np.linspace(-1, 1, votes.shape[1]))
        edges, _ = _follow(strip, shapes[shape] + np.argmax(votes[shape] * nearness) - strip.reach_px, 1.5)
        if len(edges) < LEAST_SUPPORT * STATIONS:
            return None
        edges_px.append(strip.points_px(edges))
    return fit_edges(guess, edges_px).mapping


def find_inner_edges(
    picture: Picture, aligned: Mapping, missing: int | None = None, *, drawn: bool = False
) -> dict[int, Edge] | None:
    """For each side but the missing one. With `drawn`, a line of ink will do."""
    board_px = aligned.diagonal_px
    edges = {}
    for side, span in enumerate(spans_in_view(aligned)):
        if side == missing:
            continue
        if span is None:
            return None
        strip = cut_strip(picture, aligned, side, span, SEARCH_SHARE * board_px + 6, blur_for(board_px))
        edge = _inner_edge(strip, board_px, drawn)
        if edge is None:
            return None
        edges[side] = edge
    return edges


def sides_in_place(picture: Picture, mapping: Mapping) -> list[bool | None]:
    """Whether each side has an edge just where the mapping expects it, along half of it. None for one out of view."""
    blur_px = blur_for(mapping.diagonal_px)
    strips = (
        span and cut_strip(picture, mapping, side, span, 30 * blur_px, blur_px)
        for side, span in enumerate(spans_in_view(mapping))
    )
    return [len(it.nearest(np.zeros(STATIONS), 1.25 * blur_px)) >= STATIONS / 2 if it else None for it in strips]


def _inner_edge(strip: Strip, board_px: float, drawn: bool) -> Edge | None:
    """The innermost line that is not writing, a reflection or the frame's shadow."""
    lines = _long_lines(strip, board_px, drawn)
    passed: list[tuple[Line, Edge]] = []
    for index, line in enumerate(lines):
        beside = [it for it in lines[index + 1 :] if it.offset_px - line.offset_px < LIP_SHARE * board_px]
        stronger = [it for it in beside if FAINT_SHARE * it.strength > line.strength and it.seen_share > MOSTLY_SEEN]
        edge = describe_edge(strip, line, lines[index + 1 :], board_px)
        shading = any(_is_shading(line, it) for it in beside)
        broken = edge.seen_share < MOSTLY_SEEN and (not edge.frame_px or edge.open_share > MOST_OPEN)
        broken |= edge.seen_share < 0.5 and any(PATCHY * it.seen_share > line.seen_share for it in lines[index + 1 :])
        writing = edge.stroke and not drawn
        if shading or broken or writing:
            passed += [(line, edge)] * (not writing)
            continue
        # A straight line a little further in could be a white frame's edge, and a much stronger one the true edge.
        gaps_px = [line.offset_px - it.offset_px for it, other in passed if not other.wobbly]
        gaps_px += [it.offset_px - line.offset_px for it in stronger]
        return replace(
            edge, doubt_px=max([edge.doubt_px, *(it for it in gaps_px if it < USUAL_FRAME_SHARE * board_px)])
        )
    return max((edge for _, edge in passed), key=lambda edge: edge.seen_share, default=None)


def _is_shading(line: Line, outer: Line) -> bool:
    """Whether it ends the shadow or the reflection of an edge just outside it: it is weaker, and softer or patchy."""
    if outer.strength < line.strength or outer.seen_share < PATCHY or outer.wobbly:
        return False
    softer = SOFTER if line.strength < FAINT_SHARE * outer.strength else SOFTEST
    return line.width_px > softer * outer.width_px or line.seen_share < PATCHY * outer.seen_share


def _long_lines(strip: Strip, board_px: float, drawn: bool) -> list[Line]:
    """The lines that run along the strip, from the inside out. No edge belongs to two."""
    blur_px, crooked_px = blur_for(board_px), CROOKED_SHARE * board_px
    within_px = max(1.5 * blur_px, HAND_SHARE * board_px * drawn)
    # Edges with clear board just inside them count most, or a curve could cross from one ridge of a frame to the next.
    first = (np.diff(strip.station, prepend=-1) > 0) | (np.diff(strip.offset_px, prepend=0) > 5 * blur_px)
    shapes, votes = _vote(strip, crooked_px, crooked_px * 0.7, blur_px, np.where(first, 1, 0.6) * _ENDS[strip.station])
    support = np.pad(votes.max(axis=0), 1)
    peaks = np.flatnonzero((support[1:-1] >= support[:-2]) & (support[1:-1] > support[2:]))
    peaks = peaks[support[peaks + 1] >= max(LEAST_VOTES * STATIONS * (1 - drawn / 2), RIVAL_SUPPORT * support.max())]
    lines, taken = [], np.zeros(len(strip.station), bool)
    for column in peaks[np.argsort(-support[peaks + 1])][:MOST_LINES]:
        curve_px = shapes[np.argmax(votes[:, column])] + column - strip.reach_px
        if taken[strip.nearest(curve_px, within_px)].sum() > LEAST_SUPPORT * STATIONS:
            continue
        edges, curve_px = _follow(strip, curve_px, within_px)
        edges = edges[~taken[edges]]
        if len(edges) >= LEAST_SUPPORT * STATIONS:
            taken[edges] = True
            # Noise scatters each point by itself, and a hand moves neighbours together.
            drift_px = np.convolve(strip.offset_px[edges] - curve_px[strip.station[edges]], np.ones(4) / 4, "valid")
            strength, width_px = (float(ranked(it[edges])) for it in (strip.strength, strip.width_px))
            wobbly = bool(ranked(np.abs(drift_px)) > max(WOBBLE_SHARE * board_px, width_px / 4))
            lines.append(Line(edges, curve_px, strength, width_px, wobbly))
    return sorted(lines, key=lambda line: line.offset_px)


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
