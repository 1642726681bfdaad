"""Things and markers that lie anywhere on the board: which of them agree, and a first mapping from them alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from calibration.arrays import Floats, Points, lengths
from calibration.constraints import Extent, Rectangle
from calibration.joint_fit import PlaneFit, fit_plane
from calibration.mapping import UNIT_SQUARE, Mapping
from calibration.references.outlines import Outline
from calibration.references.things import Thing

# Small things say little about the lens, so they are believed only among lenses from a phone's to a wide webcam's.
LENS_SHARE = 0.55
LIFT_SHARE = 0.004  # a held card stands a few millimetres off the board, and paper curls
BORDER_DOUBT_PX = 0.8  # a border's faint edge is lost in the card's own shadow
UNEVEN_BORDER_CM = 0.02
LARGE_SHARE = 0.15  # of the picture's diagonal; a smaller thing's own perspective is too rough to start from
MOST_STRAIN = 40.0  # squared standard deviations that one more thing may add, and still be the same kind of thing
USUAL_VIEW_CM = 120  # from corner to corner of the picture
VIEW_SPREAD = 0.7  # of its logarithm: from a sheet on a desk to a wall, at two standard deviations
ODD_VIEW_WORTH = 0.05  # for each squared standard deviation
MOST_SEEDS = 3
MOST_PLACES = 12  # more add time, and little else


@dataclass(frozen=True, eq=False)
class Place:
    """A thing, seen at one spot."""

    thing: Thing
    outline: Outline
    border: float | None = None  # if the outline is its print's: the plain border's width over the print's mean side

    @property
    def corners_px(self) -> Points:
        return self.outline.corners_px


@dataclass(frozen=True, eq=False)
class Agreement:
    places: tuple[Place, ...]
    rectangles: tuple[Rectangle, ...]
    fit: PlaneFit

    @property
    def worth(self) -> float:
        """In places that are well seen. A table may have a card's shape, but the view would then be a few cm wide."""
        mapping = self.fit.mapping
        cm_per_px = math.sqrt(abs(np.linalg.det(mapping.units_per_px(self.places[0].corners_px.mean(axis=0)[None])[0])))
        odd_view = (math.log(2 * mapping.half_diagonal_px * cm_per_px / USUAL_VIEW_CM) / VIEW_SPREAD) ** 2
        seen = sum(place.outline.clarity for place in self.places)
        return seen - self.fit.cost / (4 * MOST_STRAIN) - ODD_VIEW_WORTH * odd_view


def printed_cm(size_cm: tuple[float, float], border: float) -> Floats:
    """The sides of the print on a thing of this size."""
    return np.asarray(size_cm - np.sum(size_cm) * border / (1 + 2 * border))


def fit_loose(picture_size_px: tuple[int, int], rectangles: Sequence[Rectangle]) -> tuple[list[Rectangle], PlaneFit]:
    """The first rectangle's width is as given. The others are turned to suit the mapping that it leads to."""
    corners_px = rectangles[0].corners_px
    if math.dist(corners_px[0], corners_px[2]) < LARGE_SHARE * math.hypot(*picture_size_px):
        a, b, c, d = corners_px
        corners_px = corners_px.mean(axis=0) + (UNIT_SQUARE - 0.5) @ np.array([b - a + c - d, d - a + c - b]) / 2
    mapping = Mapping.through(picture_size_px, corners_px, UNIT_SQUARE * rectangles[0].extent.sides_cm)
    # Each round settles their places and turns anew, from a better mapping.
    for _ in range(2):
        rectangles = [rectangles[0], *(laid(each, mapping) for each in rectangles[1:])]
        fit = fit_plane(mapping, rectangles, lens_share=LENS_SHARE)
        if fit.cost == math.inf:
            break
        mapping = fit.mapping
    return list(rectangles), fit


def laid(rectangle: Rectangle, mapping: Mapping) -> Rectangle:
    """Turned, if need be, so that its first side is the longer on the board."""
    corners = mapping.to_unit(rectangle.corners_px)
    top, right, bottom, left = lengths(np.roll(corners, -1, axis=0) - corners)
    return rectangle if top + bottom >= right + left else _turned(rectangle)


def agreements(picture_size_px: tuple[int, int], places: Sequence[Place]) -> list[Agreement]:
    """Sets of places that can all be what they are taken for, on one plane. The best comes first."""
    places = sorted(places, key=lambda place: -place.outline.clarity)[:MOST_PLACES]
    if places and (whole := _agreement(picture_size_px, places)) and whole.fit.strains.max() < MOST_STRAIN:
        return [whole]
    found: list[Agreement] = []
    for seed in places:
        if len(found) == MOST_SEEDS or any(seed in each.places for each in found):
            continue
        grown = _agreement(picture_size_px, [seed])
        for place in sorted(places, key=lambda it: math.dist(it.corners_px[0], seed.corners_px[0])):
            if grown and place is not seed and (more := _agreement(picture_size_px, [*grown.places, place])):
                grown = more if more.fit.cost < grown.fit.cost + MOST_STRAIN else grown
        found += [grown] if grown else []
    return sorted(found, key=lambda each: -each.worth)


def _agreement(picture_size_px: tuple[int, int], places: Sequence[Place]) -> Agreement | None:
    """Tries each kind of each thing, with the first place lying either way."""
    things = list(dict.fromkeys(place.thing for place in places))
    tried = []
    for sizes_cm in product(*(thing.sizes_cm for thing in things)):
        first, *others = _rectangles(places, dict(zip(things, sizes_cm, strict=True)))
        for lying in [first, _turned(first)][: 1 if np.ptp(first.extent.sides_cm) == 0 else 2]:
            try:
                tried.append(fit_loose(picture_size_px, [lying, *others]))
            except np.linalg.LinAlgError:
                continue
    rectangles, fit = min(tried, key=lambda pair: pair[1].cost, default=((), None))
    return Agreement(tuple(places), tuple(rectangles), fit) if fit and fit.cost < MOST_STRAIN * len(places) else None


def _rectangles(places: Sequence[Place], sizes_cm: dict[Thing, tuple[float, float]]) -> list[Rectangle]:
    """A border is the same at every place, so it is measured wherever it shows, and used at all of them."""
    extents = {}
    for thing, size_cm in sizes_cm.items():
        own = [place for place in places if place.thing is thing]
        swell_px = float(np.mean([place.outline.doubts_px for place in own]))
        borders = [place.border for place in own if place.border]
        if 3 * len(borders) > len(own):
            sides_cm, tolerance_cm = printed_cm(size_cm, float(np.mean(borders))), thing.tolerance_cm + UNEVEN_BORDER_CM
            swell_px = math.hypot(swell_px, BORDER_DOUBT_PX)
        else:
            sides_cm, tolerance_cm = np.array(size_cm), thing.tolerance_cm
        extents[thing] = Extent(sides_cm, np.full(2, tolerance_cm), swell_px=swell_px)
    return [
        Rectangle(extents[it.thing], it.corners_px, it.outline.edges_px, it.outline.doubts_px, LIFT_SHARE)
        for it in places
    ]


def _turned(rectangle: Rectangle) -> Rectangle:
    return replace(
        rectangle,
        corners_px=np.roll(rectangle.corners_px, -1, axis=0),
        edges_px=(*rectangle.edges_px[1:], rectangle.edges_px[0]),
        doubts_px=np.roll(rectangle.doubts_px, -1),
    )
