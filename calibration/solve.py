"""Robust least squares for up to a few hundred terms.

Importing scipy.optimize takes several times as long as a whole calibration, so Gauss-Newton is written out here.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Floats

MOST_ROUNDS = 12
SETTLED = 0.02  # in the misses' own unit
LEAST_NOISE_PX = 0.05  # no edge in a compressed picture is known better
OUTLIER_NOISES = 3.0  # a miss of this many standard deviations counts half


@dataclass(frozen=True, eq=False)
class Solution:
    terms: Floats
    misses: Floats
    covariance: Floats
    pull: Floats  # (terms, misses): how the terms would move if each miss grew by one


def solve(
    measure: Callable[[Floats], tuple[Floats, Floats]], weigh: Callable[[Floats], Floats], start: Floats, spread: Floats
) -> Solution:
    """The terms that make the misses smallest.

    `measure` gives the misses and their slopes by each term, and `weigh` gives each miss's inverse variance.
    Each term is drawn toward 0 with the standard deviation `spread`, which is infinite for a free one.
    """
    terms, stiffness = start.astype(np.float64), spread**-2.0
    for _ in range(MOST_ROUNDS):
        misses, slopes = measure(terms)
        weighted = slopes.T * weigh(misses)
        covariance = np.linalg.inv(weighted @ slopes + np.diag(stiffness + 1e-9)).astype(np.float64)
        move = -covariance @ (weighted @ misses + stiffness * terms)
        terms = terms + move
        if np.abs(slopes @ move).max() < SETTLED:
            break
    return Solution(terms, misses + slopes @ move, covariance, -covariance @ weighted)


def noise_of(misses: Floats, least: float = LEAST_NOISE_PX) -> float:
    """A robust standard deviation."""
    return max(1.48 * float(np.median(np.abs(misses))), least)


def cauchy_weights(misses: Floats, noise: float) -> Floats:
    return np.asarray(1 / (1 + (misses / (OUTLIER_NOISES * noise)) ** 2) / noise**2)
