"""Clusters a board's strokes into pens: proposes pens from the hues, fits them, and drops those that are not needed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.arrays import Flags, Floats, Ints
from vision.pens.names import is_brown, name_tints
from vision.pens.runs import Runs
from vision.pens.tints import Colours, Tints

# One pen's strokes vary this much, as standard deviations:
HUE_SCATTER = np.radians(6)
SATURATION_SCATTER = 0.35  # as a share. A thin stroke loses saturation to the camera, and a thick one gains it
FREEDOM = 3  # of Student's t: a crossing or a washed-out stretch may be far from its pen
SAME_HUE = np.radians(15)  # another lamp moves a pen's hue by less

HUE_BANDWIDTH = np.radians(3.5)  # whole runs scatter less than pieces do
VALLEY = 0.6  # two peaks of hue are two pens when the count between them falls below this share of the lower
FEWEST_PIECES = 2  # a pen needs about a filled dot's worth of ink
CROSSING_PIECES = 8  # where two strokes cross, however obliquely, they overlap for less
# How much better a pen suits its own ink than another pen does, in log odds a piece:
LEAST_ADVANTAGE = 0.5  # with less, the two are one pen
CHANCE_ADVANTAGE = 3.0  # what one piece may show by chance. It falls as the root of their number
CLEAR_ADVANTAGE = 2.0  # with less, a short stroke may go to the wrong one
OWN_SHARE = 0.7  # a stroke is a pen's own when this much of it is that pen's


@dataclass(frozen=True)
class Pen:
    name: str
    tint: complex


@dataclass(frozen=True)
class Clusters:
    tints: Tints  # black's, then the given pens', then those of the pens that were found
    of_piece: Ints
    amounts: Floats  # of each pen's ink, in pieces
    advantages: Floats  # [a, b]: how much better pen a suits its own ink than pen b does


def find_clusters(colours: Colours, runs: Runs, given: Sequence[complex]) -> Clusters:
    """`given` are the tints of coloured pens that are known to exist."""
    steady = runs.mean(colours.tint, colours.weight)
    greyish, brown = colours.may_be_black(steady), is_brown(steady)
    black = _median(steady, colours.weight * greyish, colours.grey, FEWEST_PIECES)
    peaks = [it for kind in (brown, ~brown) for it in _hue_peaks(steady, black, colours.weight * (kind & ~greyish))]
    proposed = np.array([black, *_with_given(peaks, given)])

    def pruned(first: int) -> Clusters:
        """Only the pens from `first` on are given any ink."""
        tints = proposed
        while True:
            costs = _misfits(colours, tints) * colours.weight
            found = _fitted(first + runs.cheapest(costs[first:]), costs, tints, steady, colours)
            found.advantages[:, :first] = np.inf
            needless = [pen for pen in range(1 + len(given), len(tints)) if _is_needless(pen, found, colours, runs)]
            if not needless or len(tints) == first + 1:
                return found
            tints = np.delete(tints, min(needless, key=found.amounts.__getitem__))

    found = pruned(0)
    return pruned(1) if len(found.tints) > 1 and _is_washed_out(found, colours, runs) else found


def _hue_peaks(tints: Tints, black: complex, weights: Floats) -> list[complex]:
    """The usual tint at each hue where ink gathers."""
    hue = np.angle(tints - black, deg=True).astype(int) % 360
    kernel = np.exp((np.cos(np.radians(np.arange(360))) - 1) / HUE_BANDWIDTH**2)
    density = np.fft.irfft(np.fft.rfft(np.bincount(hue, weights, 360)) * np.fft.rfft(kernel))
    peaks = []
    for peak in np.flatnonzero(
        (density > np.roll(density, 1)) & (density >= np.roll(density, -1)) & (density > FEWEST_PIECES / 2)
    ):
        onward = np.roll(density, -peak)[1:]
        higher = np.flatnonzero(onward > density[peak])
        if not len(higher) or max(onward[: higher[0] + 1].min(), onward[higher[-1] :].min()) < VALLEY * density[peak]:
            peaks.append(_median(tints, weights * kernel[hue - peak].round(2), 0, 0))
    return peaks


def _with_given(peaks: list[complex], given: Sequence[complex]) -> list[complex]:
    """The given pens as they look in this light, and then the peaks that are none of them."""
    matches = []
    for tint in given:
        gaps = {peak: _hue_gap(peak, tint) + SAME_HUE * (is_brown(peak) != is_brown(tint)) / 2 for peak in peaks}
        alike = [peak for peak in peaks if gaps[peak] < SAME_HUE or name_tints([peak]) == name_tints([tint])]
        matches.append(min(alike, key=gaps.__getitem__, default=tint))
    # Pens that share a peak are told apart only by what was given.
    seen = [match if matches.count(match) == 1 else tint for match, tint in zip(matches, given, strict=True)]
    return seen + [peak for peak in peaks if peak not in matches]


def _misfits(colours: Colours, pens: Tints) -> Floats:
    """(pens, pieces): negative log likelihoods. A pen is a stretch of a ray that leaves black, the first pen."""
    rays = (pens - pens[0])[:, None]
    saturation = np.abs(rays)
    seen = (colours.tint - pens[0]) * np.exp(-1j * np.angle(rays))
    along = colours.noise**2 + (SATURATION_SCATTER * saturation) ** 2
    across = colours.noise**2 + (HUE_SCATTER * saturation) ** 2
    squared = (seen.real - saturation) ** 2 / along + seen.imag**2 / across
    return np.asarray((FREEDOM + 2) * np.log1p(squared / FREEDOM) / 2 + np.log(along * across) / 2)


def _fitted(pen_of: Ints, costs: Floats, tints: Tints, steady: Tints, colours: Colours) -> Clusters:
    own = pen_of == np.arange(len(tints))[:, None]
    amounts, totals = own @ colours.weight, own @ costs.T
    fitted = [_median(steady, colours.weight * mine, tint, 1) for mine, tint in zip(own, tints, strict=True)]
    advantages = (totals - totals.diagonal()[:, None]) / np.maximum(amounts, 1)[:, None]
    np.fill_diagonal(advantages, np.inf)
    return Clusters(np.array(fitted), pen_of, amounts, advantages)


def _is_needless(pen: int, found: Clusters, colours: Colours, runs: Runs) -> bool:
    tint, amount, own = found.tints[pen], found.amounts[pen], found.of_piece == pen
    # Dull brown is what black may look like, unless there is black beside it that looks otherwise.
    beside_black = found.amounts[0] > OWN_SHARE * amount and (found.tints[0] / tint).real < 1 / 2
    unlike_black = beside_black and found.advantages[pen, 0] > CLEAR_ADVANTAGE
    if amount < FEWEST_PIECES or (colours.may_be_black(tint) and not unlike_black):
        return True
    if found.advantages[pen].min() < LEAST_ADVANTAGE + CHANCE_ADVANTAGE / np.sqrt(amount):
        return True
    others = np.delete(found.tints, [0, pen]).tolist()
    if any(_hue_gap(tint, other) < 2 * HUE_SCATTER and is_brown(tint) == is_brown(other) for other in others):
        return True  # thin and thick strokes of one pen
    # Red crossing blue looks purple, and a dull stretch of orange looks brown. A real pen has strokes of its own.
    touched = found.tints[list(set(found.of_piece[runs.touching(own)]) - {0, pen})]
    crossings = len(touched) > 1 and runs.usual_length(own, colours.weight) < CROSSING_PIECES
    explained = crossings or any(_hue_gap(tint, other) < SAME_HUE for other in touched)
    return explained and not _stands_alone(own, colours, runs)


def _is_washed_out(found: Clusters, colours: Colours, runs: Runs) -> bool:
    """Whether what looks black is only the dullest of a coloured pen's ink."""
    if not colours.may_be_black(found.tints[0]):
        return True
    nearest = int(found.advantages[0].argmin())
    # Black that has much of a pen's own tint, and far less ink, is the tail of that pen's scatter.
    shares_tint = (found.tints[0] / found.tints[nearest]).real > 1 - 2 * SATURATION_SCATTER
    tail = shares_tint and found.amounts[0] < (1 - OWN_SHARE) * found.amounts[nearest]
    unclear = found.advantages[0, nearest] < CLEAR_ADVANTAGE
    return bool(unclear and (tail or not _stands_alone(found.of_piece == 0, colours, runs)))


def _stands_alone(own: Flags, colours: Colours, runs: Runs) -> bool:
    mine, whole = (np.bincount(runs.stroke_of_piece, colours.weight * share) for share in (own, 1))
    return bool(mine[mine > OWN_SHARE * whole].sum() > (1 - OWN_SHARE) * mine.sum())


def _hue_gap(a: complex, b: complex) -> float:
    return float(abs(np.angle(a * np.conj(b))))


def _median(tints: Tints, weights: Floats, prior: complex, prior_weight: float) -> complex:
    """The weighted median of each coordinate, with `prior` counted in."""
    points, weights = np.append(tints[weights > 0], prior), np.append(weights[weights > 0], prior_weight)
    middle = []
    for values in points.real, points.imag:
        total = np.cumsum(weights[order := values.argsort()])
        middle.append(values[order[total.searchsorted(total[-1] / 2)]])
    return complex(*middle)
