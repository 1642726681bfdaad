"""Fits perspective and lens together to points on the board's four edges, before anything is known of its size."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Floats, Points, lengths
from calibration.mapping import ACROSS, CROPPED_SPREAD, LEVEL, TERM_SPREAD, TERMS, Mapping, is_cropped
from calibration.solve import cauchy_weights, noise_of, solve

# Light and the frame's own faults change slowly, so a side gives about this many independent measurements.
INDEPENDENT_POINTS_A_SIDE = 10
# One standard deviation of a side's own sag, as a share of the rectangle. Without room for it, a slightly bent frame
# would be explained by a strange lens, which would then bend the middle of the board.
SAG_SPREAD = 0.0003


@dataclass(frozen=True, eq=False)
class EdgeFit:
    mapping: Mapping  # to the unit square
    noise_px: float  # a robust standard deviation of the points' misses


def fit_edges(start: Mapping, edges_px: Sequence[Points]) -> EdgeFit:
    """`edges_px` holds points on the top, right, bottom and left edges. A side with none stays where `start` has it."""
    edges_px = [edge if len(edge) else start.corners_px[[side, (side + 1) % 4]] for side, edge in enumerate(edges_px)]
    points_px = np.concatenate(edges_px)
    sides = np.repeat(np.arange(4), [len(edge) for edge in edges_px])
    points, across = np.arange(len(sides)), ACROSS[sides]
    px_per_unit = 1 / lengths(start.units_per_px(points_px)[points, across])
    along = start.to_unit(points_px)[points, 1 - across]
    sags = np.eye(4)[sides] * (4 * along * (1 - along))[:, None]
    alike = max(1.0, len(sides) / (4 * INDEPENDENT_POINTS_A_SIDE))

    def measure(terms: Floats) -> tuple[Floats, Floats]:
        mapping = start.with_terms(terms[:TERMS])
        misses = mapping.to_unit(points_px)[points, across] - LEVEL[sides] + sags @ terms[TERMS:]
        return misses * px_per_unit, np.hstack([mapping.slopes(points_px)[points, across], sags]) * px_per_unit[:, None]

    def weigh(misses_px: Floats) -> Floats:
        return cauchy_weights(misses_px, noise_of(misses_px)) / alike

    spread = np.concatenate([TERM_SPREAD, np.full(4, SAG_SPREAD)])
    if is_cropped(start.picture_size_px):
        spread[TERMS - 2 : TERMS] = CROPPED_SPREAD
    solution = solve(measure, weigh, np.concatenate([start.terms, np.zeros(4)]), spread)
    return EdgeFit(start.with_terms(solution.terms[:TERMS]), noise_of(solution.misses))
