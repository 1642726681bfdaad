"""Finds things of known size: guesses are followed to their edges, and kept if a camera could see the thing so."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from calibration.arrays import Picture, Points, apart, lengths
from calibration.mapping import Mapping
from calibration.pictures import shrunk, size_px
from calibration.references.guesses import guess_rectangles
from calibration.references.loose import is_large, squashes
from calibration.references.outlines import Outline, border_share, trace_outline
from calibration.references.things import Place, Thing, printed_cm
from calibration.viewpoint import find_viewpoints

LOOKED_AT_PX = 1280
MOST_TRACED = 60
SAME_EDGES_SHARE = 0.02  # of the diagonal
MOST_SQUASH = 2.3  # as a thing is foreshortened when seen from 65 degrees off square
USUAL_SQUASH = 0.25  # one standard deviation of its logarithm
USUAL_VIEW_CM = 120  # from corner to corner of the picture
VIEW_SPREAD = 0.7  # of its logarithm: from a sheet on a desk to a wall, at two standard deviations
ODD_MERIT = 0.06  # the share lost for each squared standard deviation of those two
BORDERED_MERIT = 0.92  # a card's own edge is better than its print's, unless it is faint
BORDERLESS_MERIT = 0.7
LEAST_MERIT = 0.25
OVERLAP_SHARE = 0.3  # notes may overlap a little; of two outlines that share more, one is a part or a shadow
SHAPE_SHARE = 0.08  # how far a large thing's shape may seem from its own, through a lens that is not yet known
# A side's brightness inside over that outside. Print is darker than its border, and a border is much like the board.
PRINT_SHADE = 0.8
PLAIN_SHADE = 0.92


def find_things(picture: Picture, things: Sequence[Thing]) -> list[Place]:
    """All that could be one of `things`, by its shape alone."""
    if not things:
        return []
    small = shrunk(picture, LOOKED_AT_PX)
    larger = np.divide(size_px(picture), size_px(small))
    sizes_cm = [size_cm for thing in things for size_cm in thing.sizes_cm]
    guesses = (it for it in guess_rectangles(small) if min(squashes(it, each).min() for each in sizes_cm) < MOST_SQUASH)
    outlines: list[Outline] = []
    for guess in islice(guesses, MOST_TRACED):
        outline = trace_outline(picture, (guess + 0.5) * larger - 0.5)
        if outline and not any(same_spot(outline.corners_px, it.corners_px, SAME_EDGES_SHARE) for it in outlines):
            outlines.append(outline)
    places = [place for outline in outlines if (place := _as_thing(picture, outline, things))]
    kept: list[Place] = []
    for place in sorted(places, key=lambda it: -it.merit):
        if all(apart(place.corners_px, other.corners_px, OVERLAP_SHARE) for other in kept):
            kept.append(place)
    return kept


def same_spot(corners_px: Points, other_px: Points, share: float = 0.15) -> bool:
    """Whether each corner is within that share of the diagonal of one of the other's."""
    apart_px = lengths(corners_px[:, None] - other_px).min(axis=1).max()
    return bool(apart_px < share * math.dist(other_px[0], other_px[2]))


def _as_thing(picture: Picture, outline: Outline, things: Sequence[Thing]) -> Place | None:
    options = [Place(thing, outline) for thing in things if not thing.bordered or outline.shades.min() > PRINT_SHADE]
    # An outline with both kinds of side has strayed from a card's print to its edge.
    if outline.shades.max() < PLAIN_SHADE and any(thing.bordered for thing in things):
        border = border_share(picture, outline)
        prints = [Place(thing, outline, True, border) for thing in things if thing.bordered]
        options = prints + [it for it in options if not it.thing.bordered and not border]
    judged = [replace(place, merit=_merit(place, size_px(picture))) for place in options]
    return max((place for place in judged if place.merit > LEAST_MERIT), key=lambda it: it.merit, default=None)


def _merit(place: Place, picture_size_px: tuple[int, int]) -> float:
    sizes_cm = [printed_cm(size_cm, place.border or 0) for size_cm in place.thing.sizes_cm]
    # Only a large thing shows enough perspective to give its shape away.
    if is_large(place.corners_px, picture_size_px):
        seen = find_viewpoints(Mapping.through(picture_size_px, place.corners_px))
        if min(seen.misfit(size_cm[::way]) for size_cm in sizes_cm for way in (1, -1)) > SHAPE_SHARE:
            return 0.0
    squash = min(squashes(place.corners_px, size_cm).min() for size_cm in sizes_cm)
    # A table may have a card's shape, but the whole view would then be a few centimetres wide.
    view = math.hypot(*picture_size_px) * place.cm_per_px / USUAL_VIEW_CM
    oddness = (math.log(squash) / USUAL_SQUASH) ** 2 + (math.log(view) / VIEW_SPREAD) ** 2
    merit = place.outline.clarity * math.exp(-ODD_MERIT * oddness)
    return merit * (1 if not place.printed else BORDERED_MERIT if place.border else BORDERLESS_MERIT)
