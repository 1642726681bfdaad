"""The one fit: the perspective and lens under which every rectangle and length is what it is known to be.

Its mapping takes pixels to centimetres on the board's plane, from the middle of the first rectangle and along its
sides. Everything that could be a little off (a size, a whole edge, the focal length) is a term with a prior, so
that the covariance holds all that is not known, and a weak reference cannot overrule a strong one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Floats, Points, lengths
from calibration.constraints import Extent, KnownLength, Rectangle
from calibration.mapping import ACROSS, CROPPED_SPREAD, LENS_SPREAD, LENS_TERMS, TERMS, Mapping, is_cropped
from calibration.solve import OUTLIER_NOISES, Solution, cauchy_weights, noise_of, solve
from calibration.viewpoint import SHAPE_SPREAD, SQUARE_SPREAD, USUAL_FOCAL

BOUND_SIGMAS = 3.0
CROPPED_COST = 6.0  # how much better a centre elsewhere must fit, in squared standard deviations
SECOND_BEND = 0.6  # k2 is the next term of a series, so its spread grows as this share of k1 squared
CLICKED_NOISE_PX = 0.05  # for a side given by its ends alone, whose doubt says it all
ROOM_FOR_CHANCE = 8  # squared standard deviations
_FREE = 1e4
_FOCAL = TERMS  # the term after the mapping's
_OUTWARD = np.array([-1j, 1, 1j, -1])  # top, right, bottom, left


@dataclass(frozen=True)
class Focal:
    """What is believed of the focal length, in half diagonals of the picture."""

    likeliest: float
    spread: float  # of its logarithm


# Margins are linear in this spread, and a zoom stretches lengths faster than that, so it is wider than cameras vary.
ANY_FOCAL = Focal(USUAL_FOCAL, 0.65)


@dataclass(frozen=True, eq=False)
class PlaneFit:
    mapping: Mapping
    sides_cm: dict[Extent, Floats]  # as fitted
    cost: float  # how badly the references agree, in squared standard deviations beyond their points' own scatter
    consistent: bool  # that is no more than chance would give
    strains: Floats  # each rectangle's part of that
    noise: Floats  # (TERMS, causes): independent errors of the mapping's terms, each at its bound
    tolerances: Floats  # (TERMS, causes): the same for each given size, at its whole tolerance
    points_px: Points  # on the rectangles' edges
    pull: Floats  # (TERMS, points, 2): how the terms would move if each point seemed a centimetre along each axis


def fit_plane(
    start: Mapping,
    rectangles: Sequence[Rectangle],
    known_lengths: Sequence[KnownLength] = (),
    *,
    lens_share: float = 1.0,
    focal: Focal | None = ANY_FOCAL,
    rough: bool = False,
) -> PlaneFit:
    """Unless `focal` is None, the perspective must be one that a camera with square pixels could see.

    `lens_share` narrows the range of lenses believed. The lens's centre is the picture's unless the picture has no
    camera's shape, or the references speak clearly against it. A `rough` fit does not ask them.
    """
    spread = LENS_SPREAD * lens_share
    spread[1] = math.hypot(spread[1], SECOND_BEND * start.lens[0] ** 2)
    anywhere = np.array([*spread[:2], CROPPED_SPREAD, CROPPED_SPREAD])
    if is_cropped(start.picture_size_px):
        return _Problem(start, rectangles, known_lengths, anywhere, focal).fit()
    centred = _Problem(start, rectangles, known_lengths, spread, focal).fit()
    if rough or not CROPPED_COST < centred.cost < math.inf:
        return centred
    cropped = _Problem(centred.mapping, rectangles, known_lengths, anywhere, focal).fit()
    return cropped if cropped.cost + CROPPED_COST < centred.cost else centred


class _Problem:
    """Misses are in standard deviations: one for each edge point, then each length, then two for the camera."""

    def __init__(
        self,
        start: Mapping,
        rectangles: Sequence[Rectangle],
        known_lengths: Sequence[KnownLength],
        lens_spread: Floats,
        focal: Focal | None,
    ) -> None:
        self.rectangles, self.known_lengths, self.focal = rectangles, known_lengths, focal
        counts = [len(edge) for each in rectangles for edge in each.edges_px]
        self.points_px = np.concatenate([edge for each in rectangles for edge in each.edges_px])
        self.owner, self.side = np.divmod(np.repeat(np.arange(len(counts)), counts), 4)
        corners = np.array([start.to_unit(each.corners_px) @ [1, 1j] for each in rectangles])
        middles = (corners + np.roll(corners, -1, axis=1)) / 2
        self.centres, self.turns = corners.mean(axis=1), np.angle((middles / _OUTWARD).sum(axis=1))
        back = np.exp(-1j * self.turns[0])
        slide = np.array([back, back * 1j, -back * self.centres[0]])
        self.mapping = start = start.with_homography(np.array([slide.real, slide.imag, [0, 0, 1]]) @ start.homography)
        corners = (corners - self.centres[0]) * back
        self.centres, self.turns = corners.mean(axis=1), self.turns - self.turns[0]

        outward = _OUTWARD[self.side] * np.exp(1j * self.turns[self.owner])
        cm_per_px = lengths((start.units_per_px(self.points_px) * _xy(outward)[:, :, None]).sum(axis=1))
        self.noise_px = np.array([_scatter_px(each) for each in rectangles])[self.owner]
        self.per_cm = 1 / (cm_per_px * self.noise_px)
        independent = np.array([each.independent_points for each in rectangles])[self.owner]
        self.alike = np.maximum(np.repeat(counts, counts) / independent, 1)
        self.halves_cm = np.array([each.extent.sides_cm / 2 for each in rectangles])[self.owner, ACROSS[self.side]]

        # After the poses come terms that move misses in proportion, each with a fixed column and a bound.
        self.first_linear = _FOCAL + 1 + 3 * len(rectangles)
        self.columns: list[Floats] = []
        self.bounds: list[float] = []
        self.blamed: list[int] = []  # the rectangle that each belongs to, or -1
        self.given: list[int] = []  # the terms that are someone's tolerance
        self.size_terms: dict[Extent, list[int]] = {}
        self._add_sizes()
        self._add_faults(corners)
        self.first_slack = self.first_linear + len(self.bounds)
        for known in known_lengths:
            self.given.append(self._add(np.zeros(len(self.side)), known.tolerance_cm))
        self.linear = np.column_stack(self.columns)
        poses = np.repeat([1e-5] + [_FREE] * (len(rectangles) - 1), 3)  # the first holds the plane still
        self.spread = np.concatenate(
            [
                np.full(8, np.inf),
                lens_spread,
                [(focal or ANY_FOCAL).spread],
                poses,
                np.array(self.bounds) / BOUND_SIGMAS,
            ]
        )
        self.start = np.concatenate([start.terms, np.zeros(len(self.spread) - TERMS)])

    def _add(self, column: Floats, bound: float, rectangle: int = -1) -> int:
        self.columns.append(column)
        self.bounds.append(max(bound, 1e-5))
        self.blamed.append(rectangle)
        return self.first_linear + len(self.bounds) - 1

    def _add_sizes(self) -> None:
        for extent in dict.fromkeys(each.extent for each in self.rectangles):
            mine = np.array([each.extent is extent for each in self.rectangles])[self.owner]
            growth = -(mine * self.halves_cm * self.per_cm)
            shares = extent.tolerances_cm / extent.sides_cm
            if extent.keeps_shape:
                terms = [self._add(growth, shares.max())] * 2
            else:
                terms = [self._add(growth * (ACROSS[self.side] == axis), shares[axis]) for axis in (0, 1)]
            self.size_terms[extent] = terms
            self.given += {term for term, known in zip(terms, extent.known, strict=True) if known}
            self._add(mine / self.noise_px, extent.swell_px)
            self._add(mine * self.per_cm, extent.swell_cm)

    def _add_faults(self, corners: np.ndarray) -> None:
        """Each side may be misplaced, askew or bent, and each rectangle may stand off the board."""
        first, last = (corners[self.owner, (self.side + step) % 4] for step in (0, 1))
        along = 2 * ((self.mapping.to_unit(self.points_px) @ [1, 1j] - first) / (last - first)).real - 1
        sags = (1 - along**2) * 2 * self.halves_cm * self.per_cm
        for index, each in enumerate(self.rectangles):
            mine = self.owner == index
            self._add(mine * self.halves_cm * self.per_cm, each.lift, index)
            for side in np.unique(self.side[mine]).tolist():
                on_side = mine & (self.side == side)
                self._add(on_side / self.noise_px, each.doubts_px[side], index)
                askew = (2 * along - along[on_side].min() - along[on_side].max()) / max(np.ptp(along[on_side]), 0.01)
                self._add(on_side * askew / self.noise_px, each.doubts_px[side] / 2, index)
                if each.sag:
                    self._add(on_side * sags, each.sag, index)

    def measure(self, terms: Floats) -> tuple[Floats, Floats]:
        mapping = self.mapping.with_terms(terms[:TERMS])
        rows = [self._edges(mapping, terms), *(self._length(mapping, terms, n) for n in range(len(self.known_lengths)))]
        if self.focal:
            rows.append(_camera_rows(terms, self.focal))
        return np.concatenate([misses for misses, _ in rows]), np.vstack([slopes for _, slopes in rows])

    def weigh(self, misses: Floats) -> Floats:
        on_edges = misses[: len(self.side)]
        weights = cauchy_weights(on_edges, noise_of(on_edges, 1.0)) / self.alike
        return np.concatenate([weights, np.ones(len(misses) - len(weights))])

    def _outward(self, terms: Floats) -> np.ndarray:
        turns = self.turns + terms[_FOCAL + 3 : self.first_linear : 3]
        return np.asarray(_OUTWARD[self.side] * np.exp(1j * turns[self.owner]))

    def _edges(self, mapping: Mapping, terms: Floats) -> tuple[Floats, Floats]:
        moves = terms[_FOCAL + 1 : self.first_linear].reshape(-1, 3)[:, :2] @ [1, 1j]
        outward = self._outward(terms)
        from_centre = (mapping.to_unit(self.points_px) @ [1, 1j] - (self.centres + moves)[self.owner]) / outward
        slopes = np.zeros((len(outward), len(terms)))
        slopes[:, :TERMS] = (mapping.slopes(self.points_px) * _xy(outward)[:, :, None]).sum(axis=1)
        poses = _FOCAL + 1 + 3 * self.owner[:, None] + np.arange(3)
        np.put_along_axis(slopes, poses, np.column_stack([-_xy(outward), from_centre.imag]), axis=1)
        slopes *= self.per_cm[:, None]
        slopes[:, self.first_linear :] = self.linear
        return (from_centre.real - self.halves_cm) * self.per_cm + self.linear @ terms[self.first_linear :], slopes

    def _length(self, mapping: Mapping, terms: Floats, index: int) -> tuple[Floats, Floats]:
        known, slack = self.known_lengths[index], self.first_slack + index
        ends_px = np.array([known.from_px, known.to_px], np.float64)
        span = np.diff(mapping.to_unit(ends_px), axis=0)[0]
        noise_cm = math.sqrt(2) * max(known.pointer_px, 0.1) * known.cm / math.dist(*ends_px) / BOUND_SIGMAS
        slopes = np.zeros((1, len(terms)))
        slopes[0, :TERMS] = span / lengths(span) @ np.diff(mapping.slopes(ends_px), axis=0)[0]
        slopes[0, slack] = -1
        return np.array([lengths(span) - known.cm - terms[slack]]) / noise_cm, slopes / noise_cm

    def fit(self) -> PlaneFit:
        with np.errstate(all="ignore"):
            return self._result(solve(self.measure, self.weigh, self.start, self.spread))

    def _result(self, solution: Solution) -> PlaneFit:
        terms, points = solution.terms, len(self.side)
        on_edges = OUTLIER_NOISES**2 * np.log1p((solution.misses[:points] / OUTLIER_NOISES) ** 2) / self.alike
        priors = (terms / self.spread) ** 2
        count = len(self.rectangles)
        blame = np.bincount(np.add(self.blamed, 1), priors[self.first_linear :], count + 1)[1:]
        excess = np.bincount(self.owner, on_edges - 1 / self.alike, count)
        # What each prior alone does to the terms is taken out of the covariance, to be added to margins in full.
        by_given = solution.covariance[:TERMS, self.given] / self.spread[self.given]
        variances, axes = np.linalg.eigh(np.nan_to_num(solution.covariance[:TERMS, :TERMS] - by_given @ by_given.T))
        cost = excess.sum() + (solution.misses[points:] ** 2).sum() + priors.sum()
        # References that disagree by more than their doubts allow are all worse than they claim.
        redundancy = 5 * count + len(self.known_lengths) + ROOM_FOR_CHANCE
        return PlaneFit(
            self.mapping.with_terms(terms[:TERMS]),
            {extent: extent.sides_cm * (1 + terms[indices]) for extent, indices in self.size_terms.items()},
            float(cost) if np.isfinite(cost) and np.abs(terms[LENS_TERMS]).max() < 1 else math.inf,
            bool(cost < redundancy),
            np.add(blame, excess, dtype=np.float64),
            BOUND_SIGMAS * axes * np.sqrt(np.maximum(variances, 0) * max(cost / redundancy, 1)),
            BOUND_SIGMAS * by_given,
            self.points_px,
            solution.pull[:TERMS, :points, None] * (_xy(self._outward(terms)) * self.per_cm[:, None]),
        )


def _camera_rows(terms: Floats, focal: Focal) -> tuple[Floats, Floats]:
    """Seen from the camera, the plane's two axes are at right angles and equally long."""
    steps = np.vstack([np.zeros(9), np.eye(9) * 1e-6])
    homographies = np.column_stack([terms[:8] + steps[:, :8], np.ones(10)]).reshape(-1, 3, 3)
    axes = np.linalg.inv(homographies)[:, :, :2]
    axes[:, 2] *= focal.likeliest * np.exp(terms[_FOCAL] + steps[:, 8:])
    right, down = np.linalg.norm(axes, axis=1).T
    misses = np.array([axes.prod(axis=2).sum(axis=1) / (right * down * SQUARE_SPREAD), np.log(right / down)])
    misses[1] /= SHAPE_SPREAD
    slopes = np.zeros((2, len(terms)))
    slopes[:, [*range(8), _FOCAL]] = (misses[:, 1:] - misses[:, :1]) / 1e-6
    return misses[:, 0], slopes


def _scatter_px(rectangle: Rectangle) -> float:
    """How far its points lie from a gentle curve along each side."""
    misses = []
    for side, edge in enumerate(rectangle.edges_px):
        if len(edge) > 5:
            first, last = rectangle.corners_px[[side, (side + 1) % 4]] @ [1, 1j]
            along = (edge @ [1, 1j] - first) / (last - first)
            powers, across_px = np.vander(along.real, 3), along.imag * abs(last - first)
            misses.append(across_px - powers @ np.linalg.lstsq(powers, across_px)[0])
    return noise_of(np.concatenate(misses)) if misses else CLICKED_NOISE_PX


def _xy(points: np.ndarray) -> Points:
    return np.column_stack([points.real, points.imag])
