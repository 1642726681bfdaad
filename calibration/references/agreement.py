"""Which of the outlines seen can all be what they are taken for, on one plane, and how flat they must lie.

Real notes curl and real cards bow. So places are first matched loosely, and then their edges are trusted as far as
they agree with each other.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

import numpy as np

from calibration.arrays import lengths
from calibration.constraints import Extent, Rectangle
from calibration.joint_fit import PlaneFit
from calibration.references.loose import MOST_STRAIN, first_fit, fit_from, squashes, turned
from calibration.references.things import Place, Thing, printed_cm

LIFT_SHARE = 0.004  # a held card stands a few millimetres off the board
BORDER_DOUBT_PX = 0.8  # a border's faint edge is lost in the card's own shadow
UNEVEN_BORDER_CM = 0.02
WIDEST_BORDER_CM = 0.7  # one that cannot be seen against the board may be anything up to this
# Bounds on how far each side is out of true, as a share of the thing's size, from flat to badly curled.
ROUGHNESSES = (0.0, 0.005, 0.01, 0.02, 0.04)
MATCHING_ROUGHNESS = 0.025
UNLIKELY_SQUASH = 1.7  # a way of lying that needs this much more foreshortening than the other is not tried
MOST_SIZE_RATIO = 3.0  # between two places of one thing, in the picture
FEWEST_TO_OUTVOTE = 4
MOST_SEEDS = 3
MOST_PLACES = 10  # more add time, and little else

Sizes = dict[Thing, tuple[float, float]]


@dataclass(frozen=True, eq=False)
class Agreement:
    places: tuple[Place, ...]
    sizes_cm: Sizes  # the kind of each thing that fits best
    first_turned: bool
    rectangles: tuple[Rectangle, ...]
    fit: PlaneFit

    @property
    def worth(self) -> float:
        """In places that are well seen."""
        return sum(place.merit for place in self.places) - self.fit.cost / (2 * MOST_STRAIN)

    def refitted(self, places: Sequence[Place], roughness: float) -> "Agreement":
        """The first place must stay the first."""
        first, *others = _rectangles(places, self.sizes_cm, roughness)
        rectangles, fit = fit_from(self.fit.mapping, [turned(first) if self.first_turned else first, *others])
        return Agreement(tuple(places), self.sizes_cm, self.first_turned, tuple(rectangles), fit)


def agreements(picture_size_px: tuple[int, int], places: Sequence[Place]) -> list[Agreement]:
    """Loosely matched sets of places. The best comes first."""
    left = sorted(places, key=lambda place: -place.merit)[:MOST_PLACES]
    alike = left and all(_alike(place, left[0]) for place in left)
    if alike and (whole := _matched(picture_size_px, left)) and whole.fit.strains.max() < MOST_STRAIN:
        return [whole]
    found: list[Agreement] = []
    for _ in range(MOST_SEEDS):
        if not left or (found and sum(it.merit for it in left) < found[0].worth / 2):
            break
        seed, *others = left
        grown = _matched(picture_size_px, [seed])
        for place in sorted(others, key=lambda it: math.dist(it.corners_px[0], seed.corners_px[0])):
            if grown and _alike(place, seed) and (more := _matched(picture_size_px, [*grown.places, place])):
                grown = more if more.fit.cost < grown.fit.cost + MOST_STRAIN else grown
        found += [grown] if grown else []
        left = [it for it in others if not (grown and it in grown.places)]
    return sorted(found, key=lambda each: -each.worth)


def tightened(loose: Agreement) -> Agreement:
    """With the least roughness that explains what is seen. Among several, one that is far the worst is left out."""
    for roughness in ROUGHNESSES:
        tight = loose.refitted(loose.places, roughness)
        worst = int(np.argmax(tight.fit.strains))
        stands_out = worst and tight.fit.strains[worst] > tight.fit.cost / 2 and len(loose.places) >= FEWEST_TO_OUTVOTE
        if not tight.fit.consistent and stands_out:
            tight = loose.refitted(loose.places[:worst] + loose.places[worst + 1 :], roughness)
        if tight.fit.consistent:
            return tight
    return loose.refitted(loose.places, ROUGHNESSES[-1])


def _alike(one: Place, other: Place) -> bool:
    return abs(math.log(one.cm_per_px / other.cm_per_px)) < math.log(MOST_SIZE_RATIO)


def _matched(picture_size_px: tuple[int, int], places: Sequence[Place]) -> Agreement | None:
    """Tries each kind of each thing, with the first place lying either way."""
    things = list(dict.fromkeys(place.thing for place in places))
    tried = []
    for kinds in product(*(thing.sizes_cm for thing in things)):
        sizes_cm = dict(zip(things, kinds, strict=True))
        first, *others = _rectangles(places, sizes_cm, MATCHING_ROUGHNESS)
        squash = squashes(first.corners_px, first.extent.sides_cm)
        for way in np.flatnonzero(squash < UNLIKELY_SQUASH * squash.min())[: len(set(first.extent.sides_cm))]:
            with suppress(np.linalg.LinAlgError):
                rectangles, fit = first_fit(picture_size_px, [turned(first) if way else first, *others])
                tried.append(Agreement(tuple(places), sizes_cm, bool(way), tuple(rectangles), fit))
    best = min(tried, key=lambda it: it.fit.cost, default=None)
    if best and best.fit.cost < math.inf and not best.fit.consistent:  # it may only have begun from a poor mapping
        best = best.refitted(places, MATCHING_ROUGHNESS)
    return best if best and best.fit.cost < MOST_STRAIN * len(places) else None


def _rectangles(places: Sequence[Place], sizes_cm: Sizes, roughness: float) -> list[Rectangle]:
    # An outline with no border round it may be the card's own edge, and few places cannot outvote it.
    kinds = {it: (it.thing, it.printed, len(places) < FEWEST_TO_OUTVOTE and not it.border) for it in places}
    extents = {
        kind: _extent([it for it in places if kinds[it] == kind], sizes_cm[kind[0]], roughness)
        for kind in set(kinds.values())
    }
    rectangles = []
    for place in places:
        # One or two places cannot show how rough they are, so they are taken to be as rough as such things can be.
        share = max(roughness, place.thing.curl_share / len(places) ** 2)
        size_px = float(lengths(place.corners_px - np.roll(place.corners_px, 1, axis=0)).mean())
        doubts_px = np.hypot(place.outline.doubts_px, share * size_px)
        extent = extents[kinds[place]]
        rectangles.append(Rectangle(extent, place.corners_px, place.outline.edges_px, doubts_px, LIFT_SHARE, share / 2))
    return rectangles


def _extent(alike: list[Place], size_cm: tuple[float, float], roughness: float) -> Extent:
    """A border is the same at every place, so it is measured wherever it shows, and used at all of them."""
    # Things that curl tend to curl alike, which no comparison between them can show.
    tolerances_cm = alike[0].thing.tolerance_cm + roughness / 2 * np.array(size_cm)
    swell_px = float(np.median([place.outline.doubts_px for place in alike]))
    if not alike[0].printed:
        return Extent(np.array(size_cm), tolerances_cm, swell_px=swell_px)
    borders = [place.border for place in alike if place.border]
    if 3 * len(borders) < len(alike):
        return Extent(np.subtract(size_cm, WIDEST_BORDER_CM), tolerances_cm, swell_cm=WIDEST_BORDER_CM / 2)
    sides_cm = printed_cm(size_cm, float(np.median(borders)))
    return Extent(sides_cm, tolerances_cm + UNEVEN_BORDER_CM, swell_px=math.hypot(swell_px, BORDER_DOUBT_PX))
