"""Finds things of known size: chains of straight pieces that turn three corners, followed to their edges."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from calibration.arrays import Floats, Picture, Points, cross, lengths
from calibration.mapping import Mapping
from calibration.pictures import shrunk, size_px
from calibration.references.loose import Place, printed_cm
from calibration.references.outlines import Outline, border_share, trace_outline
from calibration.references.things import Thing
from calibration.viewpoint import find_viewpoints

LOOKED_AT_PX = 1280
# Lengths here are in pixels of that copy.
SHORTEST_PIECE_PX = 9
SHORTEST_SIDE_PX = 22  # a smaller thing could not give the scale to a few per cent
IN_LINE_PX = 1.5
CORNER_GAP_PX = 5  # how far short of a corner, or past it, a piece may end, plus this share of its length:
CORNER_GAP_SHARE = 0.3
SHARPEST_CORNER_SINE = 0.6
MOST_FORESHORTENING = 1.7  # one side over the side opposite
MOST_PIECES = 700
MOST_CHAINS = 20_000
MOST_TRACED = 50
SAME_SHARE = 0.04  # of the diagonal; guesses this near each other lead to the same edges
SHAPE_SHARE = 0.06  # how far a thing's shape may seem from its own, plus this many pixels' worth:
SHAPE_PX = 5.0


def find_things(picture: Picture, things: Sequence[Thing]) -> list[Place]:
    """All that could be one of `things`, by its shape alone."""
    if not things:
        return []
    small = shrunk(picture, LOOKED_AT_PX)
    larger = np.divide(size_px(picture), size_px(small))
    outlines: list[Outline] = []
    for count, guess in enumerate(_guesses(_pieces(small), size_px(small))):
        if count == MOST_TRACED:
            break
        outline = trace_outline(picture, (guess + 0.5) * larger - 0.5)
        if outline and not any(same_spot(outline.corners_px, other.corners_px, SAME_SHARE) for other in outlines):
            outlines.append(outline)
    places = [place for outline in outlines if (place := _as_thing(picture, outline, things))]
    # Of two that overlap, a card's print is the sharper, and otherwise the plainer is right.
    kept: list[Place] = []
    for place in sorted(places, key=lambda it: (it.border is None, -it.outline.clarity)):
        if not any(same_spot(place.corners_px, other.corners_px) for other in kept):
            kept.append(place)
    return kept


def same_spot(corners_px: Points, other_px: Points, share: float = 0.15) -> bool:
    """Whether each corner is within that share of the diagonal of one of the other's."""
    apart_px = lengths(corners_px[:, None] - other_px).min(axis=1).max()
    return bool(apart_px < share * math.dist(other_px[0], other_px[2]))


def _as_thing(picture: Picture, outline: Outline, things: Sequence[Thing]) -> Place | None:
    options = [Place(thing, outline) for thing in things]
    if any(thing.bordered for thing in things) and (border := border_share(picture, outline)):
        options = [Place(thing, outline, border) for thing in things if thing.bordered]
    best = min(options, key=lambda place: _misfit(place, size_px(picture)))
    allowed = SHAPE_SHARE + SHAPE_PX / math.dist(*best.corners_px[:2])
    return best if _misfit(best, size_px(picture)) < allowed else None


def _misfit(place: Place, picture_size_px: tuple[int, int]) -> float:
    """How far the shape seen is from the thing's, whichever way it lies, as a share."""
    seen = find_viewpoints(Mapping.through(picture_size_px, place.corners_px))
    return min(
        seen.misfit(printed_cm(size, place.border or 0)[::way]) for size in place.thing.sizes_cm for way in (1, -1)
    )


def _pieces(small: Picture) -> Floats:
    """(N, 2 ends, 2) straight pieces of edge. A yellow note differs from a white board mostly in colour."""
    blue, green, red = cv2.split(small)
    grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
    gain = 220 / max(float(np.percentile(grey[::8, ::8], 90)), 30)
    tint = cv2.subtract(cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red))
    found = []
    for layer, scale, least_step in ((grey, 0.8, 0.5), (tint, 0.5, 1.5)):
        detector = cv2.createLineSegmentDetector(cv2.LSD_REFINE_STD, scale, 0.6, least_step / gain)
        found += [np.reshape(lines, (-1, 2, 2)) for lines in detector.detect(layer)[:1] if lines is not None]
    pieces = np.concatenate([np.zeros((0, 2, 2)), *found], dtype=np.float64)
    spans_px = lengths(pieces[:, 1] - pieces[:, 0])
    longest = np.argsort(-spans_px)[:MOST_PIECES]
    pieces = pieces[longest[spans_px[longest] > SHORTEST_PIECE_PX]]
    return np.concatenate([pieces, _bridged(pieces)])


def _bridged(pieces: Floats) -> Floats:
    """Pieces in line, joined across what a finger or a pen stroke hides."""
    starts, ends = pieces[:, 0], pieces[:, 1]
    spans_px = lengths(ends - starts)
    ways = (ends - starts) / spans_px[:, None]
    one, other = np.nonzero(ways @ ways.T > 0.995)
    gaps_px = ((starts[other] - ends[one]) * ways[one]).sum(axis=1)
    whole = ends[other] - starts[one]
    off_px = np.maximum(*(np.abs(cross(whole, end - starts[one])) for end in (ends[one], starts[other])))
    joins = (gaps_px > -3) & (gaps_px < spans_px[one] + spans_px[other])
    joins &= off_px < (IN_LINE_PX + 0.004 * lengths(whole)) * lengths(whole)
    return np.stack([starts[one[joins]], ends[other[joins]]], axis=1)[:MOST_PIECES]


def _guesses(pieces: Floats, picture_size_px: tuple[int, int]) -> Iterator[Points]:
    """Distinct clockwise quadrilaterals, those best borne out by their pieces first. One corner may be hidden."""
    pieces = np.concatenate([pieces, pieces[:, ::-1]])
    starts, ends = pieces[:, 0], pieces[:, 1]
    spans_px = lengths(ends - starts)
    ways = (ends - starts) / spans_px[:, None]

    def meeting(one: np.ndarray, other: np.ndarray) -> tuple[Floats, Floats]:
        """How far past the one's end they meet, and how far before the other's start."""
        gap, sine = starts[other] - ends[one], np.maximum(cross(ways[one], ways[other]), 1e-6)
        return cross(gap, ways[other]) / sine, cross(ways[one], gap) / sine

    reach_px = CORNER_GAP_PX + CORNER_GAP_SHARE * spans_px
    apart = np.abs((ends @ [1, 1j]).astype(np.complex64)[:, None] - (starts @ [1, 1j]).astype(np.complex64))
    one, other = np.nonzero(apart < reach_px[:, None] + reach_px)
    past, before = meeting(one, other)
    turns = (cross(ways[one], ways[other]) > SHARPEST_CORNER_SINE) & (np.minimum(past, before) > -CORNER_GAP_PX)
    turns &= (past < reach_px[one]) & (before < reach_px[other])
    one, other = one[turns], other[turns]
    chains = np.column_stack([one, other])
    for _ in range(2):
        first, last = (np.searchsorted(one, chains[:, -1], side) for side in ("left", "right"))
        rows = np.repeat(np.arange(len(chains)), last - first)[:MOST_CHAINS]
        chains = np.column_stack(
            [chains[rows], other[first[rows] + np.arange(len(rows)) - np.searchsorted(rows, rows)]]
        )

    earlier = np.roll(chains, 1, axis=1)
    past, before = meeting(earlier, chains)
    corners = ends[earlier] + past[..., None] * ways[earlier]
    sides_px = lengths(np.roll(corners, -1, axis=1) - corners)
    possible = (
        (cross(ways[chains[:, 3]], ways[chains[:, 0]]) > SHARPEST_CORNER_SINE)
        & (np.minimum(past, before)[:, 0] > -CORNER_GAP_PX)
        & (sides_px.min(axis=1) > SHORTEST_SIDE_PX)
        & (sides_px < MOST_FORESHORTENING * np.roll(sides_px, 2, axis=1)).all(axis=1)
        & (np.abs(corners / picture_size_px - 0.5) < 0.52).all(axis=(1, 2))
    )
    scores = (np.minimum(spans_px[chains], sides_px).sum(axis=1) / np.maximum(sides_px.sum(axis=1), 1))[possible]
    corners = corners[possible][np.argsort(-scores)]
    while len(corners):
        yield corners[0]
        apart_px = lengths(corners[:, :, None] - corners[0]).min(axis=2).max(axis=1)
        corners = corners[apart_px > max(SAME_SHARE * math.dist(corners[0, 0], corners[0, 2]), SHORTEST_PIECE_PX / 3)]
