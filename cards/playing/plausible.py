"""Throws out what cannot be a card, given the other cards in the picture."""

from collections.abc import Callable

import numpy as np

from cards.playing.backs import face_down
from cards.playing.bodies import WELL_FITTED, Body, area, shared_area
from cards.playing.crops import Floats, Pyramid
from cards.playing.evidence import index_chances
from cards.playing.indices import Index
from cards.playing.pairing import Face, pair

# Cards on one table are of one size but for perspective. These bound the square root of a card's area,
# against the smallest and the largest card that is beyond doubt.
SMALLEST_SHARE = 0.7
LARGEST_SHARE = 1.5
DETAIL_AREA = 0.5  # something inside a card and under this share of its area is part of its print
PLAIN = 0.97  # how much a body or an index must look like one to count with nothing to bear it out


def fronts(bodies: list[Body]) -> list[Body]:
    return [body for body in bodies if body.kind != "back"]


def cards_among(
    pyramid: Pyramid, bodies: list[Body], indices: list[Index], is_taught: Callable[[Floats], bool]
) -> tuple[list[Face], list[Floats]]:
    """The faces and the backs. Cards whose body and corners bear each other out set the scale for the rest."""
    certain = [
        face.corners_px
        for face in pair(fronts(bodies), indices)
        if face.body and face.has_both_ends and (_has_plain_index(face) or face.body.chance_of("face") > 0.9)
    ]
    bodies = [body for body in bodies if in_scale(body.corners_px, certain)]
    plain = [body.corners_px for body in bodies if _is_plain(body)]
    bodies = [body for body in bodies if not is_detail(body.corners_px, plain)]

    def is_card(face: Face) -> bool:
        body, corners = face.body, face.corners_px
        if body is None:
            return face.is_clear or (
                _has_plain_index(face) and in_scale(corners, certain) and not is_detail(corners, plain)
            )
        # Handwriting on a white board passes for a pale card, but not for one whose pips can be counted.
        countable = body.pattern.max() > 0.8 or bool(certain)
        if _has_plain_index(face) or (body.kind == "face" and (face.has_both_ends or (_is_plain(body) and countable))):
            return True
        return body.slack < WELL_FITTED and body.chance_of("nothing") < 0.2 and is_taught(corners)

    return list(filter(is_card, pair(fronts(bodies), indices))), face_down(pyramid, bodies, certain)


def _is_plain(body: Body) -> bool:
    return body.chance_of(body.kind) > PLAIN and body.slack < WELL_FITTED


def _has_plain_index(face: Face) -> bool:
    """A fairly legible index that is plainly one, or a plainly legible one that probably is."""
    readings = [(index.real, index_chances(index).max()) for index in face.indices]
    return any((real > PLAIN and legible > 0.6) or (real > 0.9 and legible > PLAIN) for real, legible in readings)


def in_scale(corners_px: Floats, certain: list[Floats]) -> bool:
    sizes = np.sqrt([area(corners) for corners in certain])
    return not certain or bool(SMALLEST_SHARE * sizes.min() < np.sqrt(area(corners_px)) < LARGEST_SHARE * sizes.max())


def is_detail(corners_px: Floats, cards: list[Floats]) -> bool:
    own = area(corners_px)
    return any(own < DETAIL_AREA * area(card) and shared_area(corners_px, card) > 0.7 * own for card in cards)
