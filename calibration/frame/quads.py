"""First guesses at the board: four lines that close round a large area, and stop at its corners."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Floats, Points, cross, lengths
from calibration.frame.lines import Lines
from calibration.mapping import Mapping

# Lengths here are in half diagonals of the picture.
SHORTEST_SIDE = 0.16
SMALLEST_AREA_SHARE = 0.04  # of the picture
LEAST_SIDE_SEEN = 0.3  # a person may hide the rest
LEAST_OUTLINE_SEEN = 0.6
SHARPEST_CORNER_SINE = 0.45
MOST_CONVERGING_SINE = 0.9
MOST_FORESHORTENING = 3.2  # one side over the side opposite
CORNER_OUTSIDE_SHARE = 0.04  # a corner may be just out of the picture, since the sides say where it is
OVERSHOOT = (0.04, 0.14)  # a line that still shows this far past a corner suggests that the corner is not one
MOST_QUADS = 400
SAME_GUESS_SHARE = 0.035  # of the diagonal: following the edges from either guess ends at the same place


@dataclass(frozen=True, eq=False)
class Guess:
    mapping: Mapping
    score: float
    cut_short: bool  # two facing sides both run on past a third, as a frame does past a shadow or a ruled line


def guess_boards(lines: Lines) -> Iterator[Guess]:
    """Distinct guesses, the likeliest first."""
    corners, scores, cut_short = _score_quads(lines)
    likeliest = np.argsort(-scores)[:MOST_QUADS]
    corners, scores, cut_short = corners[likeliest], scores[likeliest], cut_short[likeliest]
    while len(corners):
        best = int(np.argmax(scores))
        best_px = clockwise(lines.lens.distort(corners[best]))
        mapping = Mapping.through(lines.lens.picture_size_px, best_px, lens=lines.lens.lens)
        yield Guess(mapping, float(scores[best]), bool(cut_short[best]))
        apart = lengths(corners[:, :, None] - corners[best]).min(axis=2).max(axis=1)
        distinct = apart > SAME_GUESS_SHARE * lengths(corners[best, 0] - corners[best, 2])
        corners, scores, cut_short = corners[distinct], scores[distinct], cut_short[distinct]


def clockwise(corners: Points) -> Points:
    """Four corners in any order, put clockwise from the left end of the side that best passes for the top."""
    from_middle = corners - corners.mean(axis=0)
    corners = corners[np.argsort(np.arctan2(from_middle[:, 1], from_middle[:, 0]))]
    sides = np.roll(corners, -1, axis=0) - corners
    rightward = sides[:, 0] / np.maximum(lengths(sides), 1e-9)
    return np.roll(corners, -int(np.argmax(rightward - np.roll(rightward, 2))), axis=0)


def _score_quads(lines: Lines) -> tuple[Floats, Floats, np.ndarray]:
    origins, directions = lines.origins, lines.directions
    sines = cross(directions[:, None], directions[None])
    # at[i, j] is how far along line i it meets line j.
    at = cross(origins[None] - origins[:, None], directions[None]) / np.where(np.abs(sines) < 1e-6, 1e-6, sines)
    meetings = origins[:, None] + at[..., None] * directions[:, None]
    picture_px = np.array(lines.lens.picture_size_px)
    in_view = (np.abs(lines.lens.distort(meetings) / picture_px - 0.5) < 0.5 + CORNER_OUTSIDE_SHARE).all(axis=-1)
    meet = in_view & (np.abs(sines) > SHARPEST_CORNER_SINE)

    # can_join[i, p] says that line i could be the side between the pair p of facing lines.
    first, second = np.nonzero(np.triu(np.abs(sines) < MOST_CONVERGING_SINE, 1))
    spans = np.abs(at[:, first] - at[:, second])
    shown = lines.seen(np.arange(len(at))[:, None], at[:, first], at[:, second])
    can_join = meet[:, first] & meet[:, second] & (spans > SHORTEST_SIDE) & (shown > LEAST_SIDE_SEEN * spans)
    joins = can_join[first] & can_join[second]
    one, other = np.nonzero(np.triu(joins & joins.T))
    sides = np.column_stack([first[one], first[other], second[one], second[other]])

    before, after = np.roll(sides, 1, axis=1), np.roll(sides, -1, axis=1)
    corners, start, end = meetings[sides, before], at[sides, before], at[sides, after]
    seen, spans, onward = lines.seen(sides, start, end), np.abs(end - start), np.sign(end - start)
    near, far = OVERSHOOT
    past_start = lines.seen(sides, start - onward * near, start - onward * far)
    past_end = lines.seen(sides, end + onward * near, end + onward * far)
    both_past = np.minimum(np.roll(past_end, 1, axis=1), np.roll(past_start, -1, axis=1))
    cut_short = both_past.max(axis=1) > (far - near) / 2
    steps = np.roll(corners, -1, axis=1) - corners
    turns = cross(steps, np.roll(steps, -1, axis=1))
    area_px = np.abs(turns.sum(axis=1)) / 4 * lines.lens.half_diagonal_px**2
    possible = (
        (np.abs(np.sign(turns).sum(axis=1)) == 4)
        & (area_px > SMALLEST_AREA_SHARE * picture_px.prod())
        & (seen.sum(axis=1) > LEAST_OUTLINE_SEEN * spans.sum(axis=1))
        & (spans < MOST_FORESHORTENING * np.roll(spans, 2, axis=1)).all(axis=1)
    )
    scores = (seen - 2 * (spans - seen) - 2 * (past_start + past_end)).sum(axis=1)
    return corners[possible], scores[possible], cut_short[possible]
