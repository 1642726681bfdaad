"""Finds hand-drawn circles large enough to be territories, whole, broken or touched by a drawing."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from vision.arrays import Floats, Ints, Layer
from vision.marks import Mark, joined

SMALLEST_CM = 6.0  # across; a name does not fit in less
LARGEST_CM = 45.0
WOBBLE = 0.13  # how far a hand strays from a true circle, as a share of the radius
LOPSIDED = 0.2  # beyond this share of the radius, it is an oval or a box
SECTORS = 36
LEAST_COVER = 0.83  # the share of the way round that must have ink
LEAST_BROKEN_COVER = 0.35
MOST_TOUCHES = 3  # with more attached, it is a sun, a wheel or a face
SMALLEST_TOUCHER_CM = 2.5  # anything less is where the circle's two ends overshoot
BREAK_CM = 2.4  # a hand leaves a shorter gap than this when it closes a circle
TRIALS = 48
EMPTY_TERRITORY_CM = 9.0  # a circle with no mark in it, or with ink attached, must be this wide to be a territory
ALIKE_SHARE = 0.75  # of the largest territory's width


@dataclass(frozen=True, eq=False)
class Ring:
    disc: shapely.Polygon
    marks: tuple[Mark, ...]  # the circle alone
    cut_from: tuple[Mark, ...]  # the marks as they were traced
    touching: tuple[Mark, ...]  # what those held besides the circle

    @property
    def across_cm(self) -> float:
        return float(2 * np.sqrt(self.disc.area / np.pi))

    @cached_property
    def unseen(self) -> list[Mark]:
        """Where the circle would run through a long break, since glare may have hidden it or changed its colour."""
        seen = joined(self.marks).simplify(0.1, preserve_topology=False).buffer(BREAK_CM / 2, quad_segs=2)
        breaks = [arc for arc in shapely.get_parts(self.disc.exterior.difference(seen)) if arc.length > 0]
        return [Mark(self.marks[0].pen, arc.buffer(BREAK_CM / 6, quad_segs=2)) for arc in breaks]

    def holds(self, mark: Mark) -> bool:
        inside = np.count_nonzero(shapely.contains_xy(self.disc, *mark.hull.T))
        return mark not in self.marks and bool(inside > 0.7 * len(mark.hull))


def find_territories(marks: list[Mark], seen: BaseGeometry | None = None) -> tuple[list[Mark], list[Ring]]:
    """One pen's marks, with the circles cut free of what touches them, and those circles.

    A player has one territory, but players may share a pen, and then their circles are alike.
    """
    kept: list[Ring] = []
    for ring in find_rings(marks, seen):
        marked = any(ring.holds(mark) for mark in marks if mark not in ring.cut_from)
        wide = ring.across_cm > (ALIKE_SHARE * kept[0].across_cm if kept else EMPTY_TERRITORY_CM)
        if (marked and wide) if kept or ring.touching else (marked or wide):
            kept.append(ring)
    for ring in kept:
        marks = [mark for mark in marks if mark not in ring.cut_from] + [*ring.marks, *ring.touching]
    return marks, kept


def find_rings(marks: list[Mark], seen: BaseGeometry | None = None) -> list[Ring]:
    """Among the marks of one pen, the largest first. Outside `seen`, a circle needs no ink."""
    rings: list[Ring] = []
    free = sorted(marks, key=lambda mark: -mark.span_cm)
    for mark in [mark for mark in free if mark.span_cm >= SMALLEST_CM and not mark.is_stick]:
        if mark in free and (circle := _likeliest_circle(mark.points)) and (ring := _follow(*circle, free, seen=seen)):
            rings.append(ring)
            free = [other for other in free if other not in ring.cut_from]
    return sorted(rings, key=lambda ring: -ring.across_cm)


def broken_ring(marks: list[Mark]) -> Ring | None:
    """The territory that these marks would be, if glare or a dry pen had taken much of its circle."""
    longest = max(marks, key=lambda mark: mark.span_cm)
    circle = _likeliest_circle(longest.points) if longest.span_cm >= SMALLEST_CM else None
    ring = _follow(*circle, marks, LEAST_BROKEN_COVER) if circle else None
    return ring if ring and not ring.touching and longest in ring.cut_from else None


def _likeliest_circle(points: Floats) -> tuple[complex, float] | None:
    """Of circles through three of the points, the one with ink along most of its way round."""
    spots = (points[:: max(1, len(points) // 200)] @ (1, 1j)).astype(complex)
    a, b, c = spots[np.random.default_rng(0).integers(len(spots), size=(3, TRIALS * (1 + len(points) // 400)))]
    with np.errstate(all="ignore"):
        turn = (c - a) / (b - a)
        centres = a + (b - a) * (turn - np.abs(turn) ** 2) / (2j * turn.imag)
        radii = np.abs(centres - a)
        fits = (2 * radii > SMALLEST_CM) & (2 * radii < LARGEST_CM)
    if not fits.any():
        return None
    centres, radii = centres[fits], radii[fits]
    offsets = spots.astype(np.complex64) - centres.astype(np.complex64)[:, None]
    closeness = 1 - ((np.abs(offsets) / radii.astype(np.float32)[:, None] - 1) / WOBBLE) ** 2
    cover, near = np.zeros((len(radii), SECTORS), np.float32), np.flatnonzero(closeness > 0)
    np.maximum.at(cover.ravel(), near // len(spots) * SECTORS + _sector(offsets.take(near)), closeness.take(near))
    best = cover.mean(axis=1).argmax()
    return (complex(centres[best]), float(radii[best])) if cover[best].mean() > 0.3 else None


def _sector(offsets: Layer) -> Ints:
    return np.asarray((np.angle(offsets) * (SECTORS / (2 * np.pi)) + SECTORS).astype(int) % SECTORS)


def _waves(angles: Floats) -> Floats:
    turns = np.vander(np.exp(1j * angles), 5, increasing=True)
    return np.hstack([turns.real, turns.imag[:, 1:]])


def _follow(
    centre: complex,
    radius_cm: float,
    marks: list[Mark],
    least_cover: float = LEAST_COVER,
    seen: BaseGeometry | None = None,
) -> Ring | None:
    """Bends the circle to the ink near it, and takes the ink that it then runs through."""
    around = shapely.Point(centre.real, centre.imag)
    near = list(compress(marks, shapely.dwithin(shapely.envelope([it.shape for it in marks]), around, 1.3 * radius_cm)))
    offsets = np.concatenate([mark.points for mark in near]) @ (1, 1j) - centre
    waves, away_cm = _waves(np.angle(offsets)), np.abs(offsets)
    terms = np.append(radius_cm, np.zeros(8))
    band_cm = near[0].stroke_cm / 2 + 0.1 + 0.035 * radius_cm
    for width_cm in (1.3 * WOBBLE * radius_cm + band_cm / 2, WOBBLE * radius_cm, 1.5 * band_cm, band_cm):
        on = np.abs(away_cm - waves @ terms) < width_cm
        stiffness = np.diag([1e-6] + [0.5] * 8)  # keeps the circle round across a gap
        fitted = waves[on]
        terms = np.linalg.solve(fitted.T @ fitted + stiffness, fitted.T @ away_cm[on])
    lopsided = np.hypot(terms[2:5], terms[6:9]) @ (1, 2, 3) / max(terms[0], 1e-6)
    inked = np.bincount(_sector(offsets[on]), minlength=SECTORS) > 0
    if inked.mean() < LEAST_BROKEN_COVER or lopsided > LOPSIDED:
        return None
    angles = np.linspace(0, 2 * np.pi, 2 * SECTORS, endpoint=False)
    path = centre + _waves(angles) @ terms * np.exp(1j * angles)
    unseen = seen is not None and ~shapely.contains_xy(seen, path.real[1::2], path.imag[1::2])
    if (inked | unseen).mean() < least_cover:
        return None

    disc = shapely.Polygon(np.column_stack([path.real, path.imag]))
    circle, cut_from = [], []
    touching: list[Mark] = []
    for mark, own in zip(near, np.split(on, np.cumsum([len(mark.points) for mark in near])[:-1]), strict=True):
        if own.mean() > 0.97:
            circle.append(mark)
        elif own.sum() > 0.2 * on.sum():
            parts, rest = _cut(mark, disc.exterior.buffer(band_cm, quad_segs=2))
            circle.append(parts)
            touching += rest
        else:
            continue
        cut_from.append(mark)
    if not circle or len(touching) > MOST_TOUCHES:
        return None
    return Ring(disc, tuple(circle), tuple(cut_from), tuple(touching))


def _cut(mark: Mark, band: shapely.Polygon) -> tuple[Mark, list[Mark]]:
    outside = [Mark(mark.pen, part) for part in shapely.get_parts(mark.shape.difference(band)) if part.area > 0]
    # A sliver that runs along the band is the circle's own wobble, or its ends passing each other.
    far = band.buffer(0.6, quad_segs=2)
    touching = [part for part in outside if part.span_cm > SMALLEST_TOUCHER_CM and not far.contains(part.shape)]
    if not touching:
        return mark, []
    return Mark(mark.pen, mark.shape.difference(shapely.union_all([part.shape for part in touching]))), touching
