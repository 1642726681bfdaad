"""Fits perspective and lens together to points on the board's four edges."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Floats, Points, lengths
from calibration.mapping import LENS_SPREAD, Mapping
from calibration.solve import Solution, solve

# For top, right, bottom and left: the board coordinate that is constant along it, and its value there.
ACROSS = np.array([1, 0, 1, 0])
LEVEL = np.array([0.0, 1.0, 1.0, 0.0])
# Light and the frame's own faults change slowly, so a side gives about this many independent measurements.
INDEPENDENT_POINTS_A_SIDE = 10


@dataclass(frozen=True, eq=False)
class EdgeFit:
    mapping: Mapping
    solution: Solution
    points_px: Points
    sides: np.ndarray  # which side each point is on
    units_per_px: Floats  # across the edge, at each point


def fit_edges(start: Mapping, edges_px: Sequence[Points]) -> EdgeFit:
    """`edges_px` holds points on the top, right, bottom and left edges, anywhere along them."""
    points_px = np.concatenate(edges_px)
    sides = np.repeat(np.arange(4), [len(edge) for edge in edges_px])
    across = np.arange(len(sides)), ACROSS[sides]
    units_per_px = lengths(start.units_per_px(points_px)[across])

    def misses_px(terms: Floats) -> Floats:
        return np.asarray((start.with_terms(terms).to_unit(points_px)[across] - LEVEL[sides]) / units_per_px)

    spread = np.concatenate([np.full(8, np.inf), LENS_SPREAD])
    solution = solve(misses_px, start.terms, spread, max(1.0, len(sides) / (4 * INDEPENDENT_POINTS_A_SIDE)))
    return EdgeFit(start.with_terms(solution.terms), solution, points_px, sides, units_per_px)
