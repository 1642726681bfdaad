"""Fits perspective and lens together to points on the board's four edges."""

from collections.abc import Sequence

import numpy as np

from calibration.arrays import Floats, Points, lengths
from calibration.mapping import TERM_SPREAD, TERMS, Mapping
from calibration.solve import Fit, solve

# For top, right, bottom and left: the board coordinate that is constant along it, and its value there.
ACROSS = np.array([1, 0, 1, 0])
LEVEL = np.array([0.0, 1.0, 1.0, 0.0])
# Light and the frame's own faults change slowly, so a side gives about this many independent measurements.
INDEPENDENT_POINTS_A_SIDE = 10
# One standard deviation of a side's own sag, as a share of the board. Without room for it, a slightly bent frame
# would be explained by a strange lens, which would then bend the middle of the board.
SAG_SPREAD = 0.0003


def fit_edges(start: Mapping, edges_px: Sequence[Points], lens_share: float = 1.0) -> Fit:
    """`edges_px` holds points on the top, right, bottom and left edges, anywhere along them.

    `lens_share` narrows the range of lenses believed, for points that say nothing about the lens.
    """
    points_px = np.concatenate(edges_px)
    sides = np.repeat(np.arange(4), [len(edge) for edge in edges_px])
    points, across = np.arange(len(sides)), ACROSS[sides]
    px_per_unit = 1 / lengths(start.units_per_px(points_px)[points, across])
    along = start.to_unit(points_px)[points, 1 - across]
    sags = np.eye(4)[sides] * (4 * along * (1 - along))[:, None]

    def measure(terms: Floats) -> tuple[Floats, Floats]:
        mapping = start.with_terms(terms[:TERMS])
        misses = mapping.to_unit(points_px)[points, across] - LEVEL[sides] + sags @ terms[TERMS:]
        return misses * px_per_unit, np.hstack([mapping.slopes(points_px)[points, across], sags]) * px_per_unit[:, None]

    spread = np.concatenate([TERM_SPREAD * lens_share, np.full(4, SAG_SPREAD)])
    alike = max(1.0, len(sides) / (4 * INDEPENDENT_POINTS_A_SIDE))
    solution = solve(measure, np.concatenate([start.terms, np.zeros(4)]), spread, alike)
    return Fit(start.with_terms(solution.terms[:TERMS]), solution, points_px, np.eye(2)[across] * px_per_unit[:, None])
