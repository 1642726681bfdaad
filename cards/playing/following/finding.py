"""Finds the cards in a part of the table, with more to go on than one photo gives.

The reader misses backs that touch, or that lie on a busy cloth, and takes some other things for backs. So once the
deck's own back has been learnt, a back is whatever looks like that one. All outlines are in the whole picture's pixels.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Picture
from cards.playing.bodies import SMALLEST_CARD_PX, area, overlap, own_share, shared_area, unrepeated
from cards.playing.crops import Floats, Window, card_height_px, origin_of
from cards.playing.evidence import CLEAR
from cards.playing.following.arrivals import arrivals, turned, width_of
from cards.playing.following.learning import SAME_CARD, KnownBacks, heights_apart, is_in_both
from cards.playing.following.pattern import CLOSE_MISFIT, MOST_MISFIT, Match, Pattern
from cards.playing.following.search import guesses
from cards.playing.following.surface import Surface
from cards.playing.reader import CardReader, SeenCard

MOST_BACKS = 12  # in one window
SQUARISH = 0.88  # a width, in heights, at which a slant may have made the short sides the longer
ALONE = 0.85  # of an outline that lies on no other card
SAME_OUTLINE = 0.75  # intersection over union
BESIDE = 1.15  # card heights between the centres of neighbours


@dataclass(frozen=True, eq=False)
class Found:
    picture: Picture
    faces: list[SeenCard]
    backs: list[Floats]
    strangers: list[Floats]  # perhaps backs, but like none that was seen to be laid


def find(
    reader: CardReader, known: KnownBacks, picture: Picture, window: Window, last: Found | None, due: int
) -> Found:
    """Adds to what is `known`. `last` was found there before, by the same camera, and `due` backs should be there."""
    seen = [card.shifted(origin_of(window)) for card in reader.read(picture[window])]
    faces = [card for card in seen if card.face_up]
    read = [card.corners_px for card in seen if not card.face_up and known.is_in_scale(card.corners_px)]
    laid = _laid(known, picture, window, last, faces) if last else []
    # A card in the place of a back may be that card turned over, and must teach nothing.
    earlier = last.backs + last.strangers if last else []
    for corners in laid:
        on_face = known.seen_laid and any(_is_on(corners, card) for card in faces)
        in_place = any(overlap(corners, other) > SAME_CARD for other in earlier)
        if width_of(corners) < SQUARISH and not (in_place or on_face):
            known.learn_laid(picture, corners, any(overlap(corners, other) > SAME_OUTLINE for other in read))

    hints = laid + [turned(corners) for corners in laid if width_of(corners) > SQUARISH] + read
    backs = _matched(known, picture, window, faces, hints)
    for corners in read:
        if own_share(corners, backs) > ALONE and known.learn_read(picture, corners, len(read) <= due):
            backs = _matched(known, picture, window, faces, hints)
    faces = [card for card in faces if own_share(card.corners_px, backs) > SAME_CARD]

    # Beside a face, something card-shaped that nothing explains is more likely another face.
    stayed = [it for it in last.strangers if is_in_both(last.picture, picture, it)] if last else []
    cards = backs + [card.corners_px for card in faces]
    strangers: list[Floats] = []
    for corners in read if faces else [*laid, *filter(known.is_in_scale, stayed), *read]:
        if own_share(corners, cards + strangers) > ALONE and (not known.seen_laid or known.is_new(picture, corners)):
            strangers.append(corners)
    return Found(picture, faces, backs, strangers)


def _laid(known: KnownBacks, picture: Picture, window: Window, last: Found, faces: list[SeenCard]) -> list[Floats]:
    clear = [card for card in faces if card.indices and card.evidence and card.evidence.confidence > CLEAR]
    outlines = filter(known.is_in_scale, arrivals(last.picture, picture, window))
    return [corners for corners in outlines if not any(_is_on(corners, card) for card in clear)]


def _matched(
    known: KnownBacks, picture: Picture, window: Window, faces: list[SeenCard], hints: list[Floats]
) -> list[Floats]:
    """Searches again after every find, since a card is easier to find once its neighbours have been."""
    if not known.patterns:
        return []
    sure = [card.corners_px for card in faces if card.sure]
    half_px = np.array(picture[window].shape[1::-1]) / 2

    def off_middle(corners_px: Floats) -> float:
        return math.hypot(*((corners_px.mean(axis=0) - origin_of(window)) / half_px - 1))

    near = [corners for corners in known.places + sure if off_middle(corners) < 1]
    like_px = min(near or hints or known.places, key=off_middle)
    surface = Surface(picture, window, card_height_px(like_px))
    for corners in sure:
        surface.take(corners)
    hints = list(filter(surface.holds, [*hints, *known.places, *(it.corners_px for it in faces if not it.sure)]))
    hints = [hints[number] for number in unrepeated(hints, SAME_OUTLINE)]

    def is_back(match: Match) -> bool:
        """Some backs have a letter or a figure that passes for an index, and some cloths pass for a back."""
        if card_height_px(match.corners_px) < SMALLEST_CARD_PX:  # a plain pattern can shrink from fit to fit
            return False
        if not CLOSE_MISFIT < match.misfit < MOST_MISFIT:
            return match.misfit < MOST_MISFIT
        indexed = any(card.indices and _is_on(match.corners_px, card) for card in faces)
        return not indexed and known.is_new(picture, match.corners_px)

    backs: list[Floats] = []
    for pattern in known.patterns:
        found = _take(pattern, surface, hints, near, is_back)
        while len(found) < MOST_BACKS:
            outlines = guesses(pattern, surface, found[0] if found and not near else like_px)
            if not (more := _take(pattern, surface, outlines, near, is_back)):
                break
            found += more
        for corners in found:
            known.note(pattern, corners)
        backs += found
    return backs


def _take(
    pattern: Pattern, surface: Surface, outlines: list[Floats], near: list[Floats], is_back: Callable[[Match], bool]
) -> list[Floats]:
    """The backs near these outlines, best first. Each is marked on the surface, and its neighbours are fitted again."""

    def fit(corners_px: Floats) -> Match:
        like_px = min(near or [corners_px], key=lambda card: heights_apart(card, corners_px))
        return pattern.fit(surface, corners_px, like_px)

    backs, matches = [], list(map(fit, outlines))
    while best := next(filter(is_back, sorted(matches, key=lambda match: match.cost)), None):
        backs.append(best.corners_px)
        surface.take(best.corners_px)
        matches = [
            fit(match.corners_px) if heights_apart(match.corners_px, best.corners_px) < BESIDE else match
            for match in matches
            if overlap(match.corners_px, best.corners_px) < SAME_CARD
        ]
    return backs


def _is_on(corners_px: Floats, card: SeenCard) -> bool:
    return shared_area(corners_px, card.corners_px) > 0.5 * min(area(corners_px), area(card.corners_px))
