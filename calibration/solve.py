"""Robust least squares for a few dozen terms.

Importing scipy.optimize takes several times as long as a whole calibration, so Gauss-Newton is written out here.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Floats, Points
from calibration.mapping import Mapping

MOST_ROUNDS = 12
SETTLED_PX = 0.02
LEAST_NOISE_PX = 0.05  # no edge in a compressed picture is known better
OUTLIER_NOISES = 3.0  # a miss of this many standard deviations counts half


@dataclass(frozen=True, eq=False)
class Solution:
    terms: Floats
    misses_px: Floats
    noise_px: float  # a robust standard deviation of the misses
    covariance: Floats
    pull: Floats  # (terms, misses): how the terms would move if each miss grew by a pixel


@dataclass(frozen=True, eq=False)
class Fit:
    """A mapping, and the points on edges that it was fitted to. The solution's first terms are the mapping's."""

    mapping: Mapping
    solution: Solution
    points_px: Points
    px_per_unit: Floats  # (points, 2): how a point's miss grows as it moves along each board coordinate


def solve(measure: Callable[[Floats], tuple[Floats, Floats]], start: Floats, spread: Floats, alike: float) -> Solution:
    """The terms that make the misses smallest. `measure` gives the misses in pixels, and their slopes by each term.

    Each term is drawn toward 0 with the standard deviation `spread`, which is infinite for a free one.
    `alike` is how many neighbouring measurements err together, and so count as one.
    """
    terms, stiffness = start.astype(np.float64), spread**-2.0
    for _ in range(MOST_ROUNDS):
        misses, slopes = measure(terms)
        noise_px = max(1.48 * float(np.median(np.abs(misses))), LEAST_NOISE_PX)
        weights = 1 / (1 + (misses / (OUTLIER_NOISES * noise_px)) ** 2) / (noise_px**2 * alike)
        weighted = slopes.T * weights
        covariance = np.linalg.inv(weighted @ slopes + np.diag(stiffness + 1e-9)).astype(np.float64)
        move = -covariance @ (weighted @ misses + stiffness * terms)
        terms = terms + move
        if np.abs(slopes @ move).max() < SETTLED_PX:
            break
    return Solution(terms, misses + slopes @ move, noise_px, covariance, -covariance @ weighted)
