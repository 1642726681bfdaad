"""First guesses at the board: four lines that close round a large area, and stop at its corners."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from calibration.arrays import Floats, Points, cross, is_quadrilateral, lengths
from calibration.frame.lines import Lines
from calibration.mapping import UNIT_SQUARE, Mapping
from calibration.viewpoint import USUAL_FOCAL

# Lengths here are in half diagonals of the picture.
SHORTEST_SIDE = 0.16
SMALLEST_AREA_SHARE = 0.04  # of the picture
LEAST_SIDE_SEEN = 0.3  # a person may hide the rest
LEAST_OUTLINE_SEEN = 0.6
SHARPEST_CORNER_SINE = 0.45
MOST_CONVERGING_SINE = 0.9
MOST_FORESHORTENING = 3.2  # one side over the side opposite
CORNER_OUTSIDE_SHARE = 0.35  # a corner may be out of the picture, since the sides say where it is
JUST_OUTSIDE_SHARE = 0.04
SHORTEST_IN_VIEW = 0.1
LEAST_CUT_SEEN = 0.75  # more is asked of lines that close round an area only outside the picture
OVERSHOOT = (0.04, 0.14)  # a line that still shows this far past a corner suggests that the corner is not one
MOST_QUADS = 400
SAME_GUESS_SHARE = 0.035  # of the diagonal: following the edges from either guess ends at the same place


@dataclass(frozen=True, eq=False)
class Guess:
    mapping: Mapping
    score: float
    cut_short: bool  # two facing sides both run on past a third, as a frame does past a shadow or a ruled line
    missing: int | None  # the side that is out of view
    least_seen: float  # the share of its worst side that shows


def guess_boards(lines: Lines) -> Iterator[Guess]:
    """Distinct guesses, the likeliest first."""
    quads = _score_quads(lines)
    left = np.argsort(-quads.scores)[:MOST_QUADS]
    while len(left):
        best, corners = left[0], quads.corners[left[0]]
        corners_px = lines.lens.distort(corners)
        order = _clockwise_order(corners_px)
        mapping = Mapping.through(lines.lens.picture_size_px, corners_px[order], lens=lines.lens.lens)
        on_border = (quads.border[best] | np.roll(quads.border[best], 1))[order]
        missing = int(np.argmax(on_border & np.roll(on_border, -1))) if on_border.any() else None
        if squared := (mapping if missing is None else squared_off(mapping, missing)):
            yield Guess(
                squared, float(quads.scores[best]), bool(quads.cut_short[best]), missing, float(quads.least_seen[best])
            )
        apart = lengths(quads.corners[left][:, :, None] - corners).min(axis=2).max(axis=1)
        unlike = quads.border[left].any(axis=1) != on_border.any()
        left = left[(apart > SAME_GUESS_SHARE * lengths(corners[0] - corners[2])) | unlike]


def squared_off(mapping: Mapping, missing: int) -> Mapping | None:
    """With the missing side parallel to the one opposite, for a usual camera, where a neighbour leaves the picture."""
    order = np.roll(np.arange(4), -missing)
    rays = np.linalg.inv(mapping.homography) @ np.column_stack([UNIT_SQUARE[order], np.ones(4)]).T
    rays[2] *= USUAL_FOCAL
    first, second, third, fourth = rays.T
    sides = np.array([np.cross(first, fourth), np.cross(second, third)])
    across = np.cross(np.cross(sides[0], sides[1]), np.cross(third, fourth))  # where the opposite side vanishes
    shares = np.linspace(0, 1.6, 161)[:, None]
    ends = []
    for near, far in ((fourth, first), (third, second)):
        along = near / near[2] + shares * (far / far[2] - near / near[2])
        along_px = mapping.distort(along[:, :2] * USUAL_FOCAL)
        in_view = np.flatnonzero((np.abs(along_px / mapping.picture_size_px - 0.5) < 0.5).all(axis=1))
        if not len(in_view):
            return None
        crossings = np.cross(np.cross(along[in_view[-1]], across), sides)
        ends.append(mapping.distort(crossings[:, :2] / crossings[:, 2:] * USUAL_FOCAL))
    corners_px = mapping.corners_px.copy()
    corners_px[order[:2]] = max(ends, key=lambda it: lengths(it - corners_px[order[:1:-1]]).sum())
    return (
        Mapping.through(mapping.picture_size_px, corners_px, lens=mapping.lens)
        if is_quadrilateral(corners_px)
        else None
    )


def clockwise(corners: Points) -> Points:
    """Four corners in any order, put clockwise from the left end of the side that best passes for the top."""
    return np.asarray(corners[_clockwise_order(corners)])


def _clockwise_order(corners: Points) -> np.ndarray:
    from_middle = corners - corners.mean(axis=0)
    order = np.argsort(np.arctan2(from_middle[:, 1], from_middle[:, 0]))
    sides = np.roll(corners[order], -1, axis=0) - corners[order]
    rightward = sides[:, 0] / np.maximum(lengths(sides), 1e-9)
    return np.roll(order, -int(np.argmax(rightward - np.roll(rightward, 2))))


class _Quads(NamedTuple):
    corners: Floats  # (N, 4, 2); side i runs from corner i
    scores: Floats
    cut_short: np.ndarray
    border: np.ndarray  # (N, 4): whether the side is the picture's own
    least_seen: Floats


def _score_quads(lines: Lines) -> _Quads:
    origins, directions = lines.origins, lines.directions
    sines = cross(directions[:, None], directions[None])
    # at[i, j] is how far along line i it meets line j.
    at = cross(origins[None] - origins[:, None], directions[None]) / np.where(np.abs(sines) < 1e-6, 1e-6, sines)
    meetings = origins[:, None] + at[..., None] * directions[:, None]
    picture_px = np.array(lines.lens.picture_size_px)
    outside = np.abs(lines.lens.distort(meetings) / picture_px - 0.5).max(axis=-1) - 0.5
    meet = (outside < CORNER_OUTSIDE_SHARE) & (np.abs(sines) > SHARPEST_CORNER_SINE)
    meet &= ~(lines.border[:, None] & lines.border)

    # can_join[i, p] says that line i could be the side between the pair p of facing lines.
    first, second = np.nonzero(np.triu(np.abs(sines) < MOST_CONVERGING_SINE, 1) & ~lines.border[:, None])
    each = np.arange(len(at))[:, None]
    in_view, shown = (measure(each, at[:, first], at[:, second]) for measure in (lines.in_view, lines.seen))
    borne_out = (in_view > SHORTEST_IN_VIEW) & (shown > LEAST_SIDE_SEEN * in_view) | lines.border[:, None]
    can_join = meet[:, first] & meet[:, second] & (np.abs(at[:, first] - at[:, second]) > SHORTEST_SIDE) & borne_out
    first, second, can_join = (it[..., can_join.sum(axis=0) > 1] for it in (first, second, can_join))
    joins = can_join[first] & can_join[second]
    one, other = np.nonzero(np.triu(joins & joins.T))
    sides = np.column_stack([first[one], first[other], second[one], second[other]])

    before, after = np.roll(sides, 1, axis=1), np.roll(sides, -1, axis=1)
    start, end = at[sides, before], at[sides, after]
    in_view = lines.in_view(sides, start, end)
    seen = np.minimum(lines.seen(sides, start, end), in_view)
    cut = (outside[sides, before] > JUST_OUTSIDE_SHARE).any(axis=1) | lines.border[sides].any(axis=1)
    enough = seen.sum(axis=1) > np.where(cut, LEAST_CUT_SEEN, LEAST_OUTLINE_SEEN) * in_view.sum(axis=1)
    sides, before, start, end, in_view, seen = (it[enough] for it in (sides, before, start, end, in_view, seen))

    corners, spans, onward = meetings[sides, before], np.abs(end - start), np.sign(end - start)
    near, far = OVERSHOOT
    past_start = lines.seen(sides, start - onward * near, start - onward * far)
    past_end = lines.seen(sides, end + onward * near, end + onward * far)
    both_past = np.minimum(np.roll(past_end, 1, axis=1), np.roll(past_start, -1, axis=1))
    steps = np.roll(corners, -1, axis=1) - corners
    turns = cross(steps, np.roll(steps, -1, axis=1))
    area_px = np.abs(turns.sum(axis=1)) / 4 * lines.lens.half_diagonal_px**2
    possible = (
        (np.abs(np.sign(turns).sum(axis=1)) == 4)
        & (area_px > SMALLEST_AREA_SHARE * picture_px.prod())
        & (spans < MOST_FORESHORTENING * np.roll(spans, 2, axis=1)).all(axis=1)
    )
    scores = (seen - 2 * (in_view - seen) - 2 * (past_start + past_end)).sum(axis=1)
    cut_short = both_past.max(axis=1) > (far - near) / 2
    least_seen = ((seen + 1e-6) / (in_view + 1e-6)).min(axis=1)
    return _Quads(*(it[possible] for it in (corners, scores, cut_short, lines.border[sides], least_seen)))
