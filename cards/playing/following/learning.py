"""Learns the look and size of the backs that are in play, and takes nothing for one without two grounds."""

import math

import numpy as np

from calibration.arrays import Picture
from cards.playing.bodies import area, overlap
from cards.playing.crops import Floats, card_height_px
from cards.playing.following.pattern import CLOSE_MISFIT, MOST_MISFIT, Pattern
from cards.playing.following.search import guesses
from cards.playing.following.surface import Surface

MOST_PATTERNS = 4  # two decks, each also under a lamp's sheen
MOST_PLACES = 40
SAME_CARD = 0.4  # intersection over union
LOOSE_MISFIT = 0.7  # the same back, nearer to the camera or in another light
# A card's size may differ from another's by this log ratio, and by so much more for each card height between them.
SIZE_LEEWAY, PERSPECTIVE = 0.2, 0.09


class KnownBacks:
    def __init__(self) -> None:
        self.patterns: list[Pattern] = []  # the last to be matched comes first
        self.places: list[Floats] = []  # outlines of recent backs, which show a card's size and slant thereabouts
        self.learnt = 0  # how many patterns there have been
        self.seen_laid = False  # until then, what has been learnt may be a coaster
        self.start: Picture | None = None  # the first photo, or a video's first picture since a knock
        self.by_photos = False  # the first may show a game that has begun

    def learn_laid(self, picture: Picture, corners_px: Floats, by_reader: bool) -> None:
        """Takes something card-shaped that has just been put down. In a game, the first such thing is a back."""
        first, pattern = not self.seen_laid, _pattern_of(picture, corners_px)
        if pattern is None or not self.is_new(picture, corners_px):
            return
        surface = Surface.around(picture, corners_px)
        misfit = min((known.fit(surface, corners_px, corners_px).misfit for known in self.patterns), default=1)
        if misfit < CLOSE_MISFIT and not first:
            return
        if misfit > LOOSE_MISFIT:
            grounds = first + by_reader
            if grounds == 0 or (grounds == 1 and not _has_twin(pattern, picture, corners_px)):
                return
            if first:
                self.patterns, self.places = [], []
        self.seen_laid = True
        self._add(pattern, corners_px)

    def learn_read(self, picture: Picture, corners_px: Floats, due: bool) -> bool:
        """Takes a back of the reader's, whose outlines are rougher and so serve only until a card is seen laid."""
        if self.seen_laid or (pattern := _pattern_of(picture, corners_px)) is None:
            return False
        trusted = not self.patterns and (due or self.by_photos)
        if not trusted and not (
            self.is_new(picture, corners_px) and pattern.stands_out and _has_twin(pattern, picture, corners_px)
        ):
            return False
        self._add(pattern, corners_px)
        return True

    def note(self, pattern: Pattern, corners_px: Floats) -> None:
        others = [other for other in self.places if overlap(corners_px, other) < SAME_CARD]
        self.places = [corners_px, *others][:MOST_PLACES]
        self.patterns = [pattern, *(other for other in self.patterns if other is not pattern)][:MOST_PATTERNS]

    def is_new(self, picture: Picture, corners_px: Floats) -> bool:
        """Whether this was put on the table, and is not a part of it."""
        return self.start is None or not is_in_both(picture, self.start, corners_px)

    def is_in_scale(self, corners_px: Floats) -> bool:
        nearest = sorted(self.places, key=lambda place: heights_apart(place, corners_px))[:2]
        return not self.seen_laid or any(
            abs(math.log(area(corners_px) / area(it))) / 2 < SIZE_LEEWAY + PERSPECTIVE * heights_apart(it, corners_px)
            for it in nearest
        )

    def _add(self, pattern: Pattern, corners_px: Floats) -> None:
        self.note(pattern, corners_px)
        self.learnt += 1


def heights_apart(first_px: Floats, second_px: Floats) -> float:
    return math.dist(first_px.mean(axis=0), second_px.mean(axis=0)) / card_height_px(first_px)


def is_in_both(picture: Picture, other: Picture, corners_px: Floats) -> bool:
    pattern = Pattern(Surface.around(picture, corners_px), corners_px)
    return pattern.is_at(Surface.around(other, corners_px), corners_px)


def _pattern_of(picture: Picture, corners_px: Floats) -> Pattern | None:
    """None for what is too like the table to be found again."""
    surface = Surface.around(picture, corners_px)
    pattern = Pattern(surface, corners_px)
    return pattern if pattern.fit(surface, corners_px, corners_px).misfit < CLOSE_MISFIT else None


def _has_twin(pattern: Pattern, picture: Picture, corners_px: Floats) -> bool:
    """No two faces are alike, and the draw pile is often in view."""
    surface = Surface(picture, np.s_[0:, 0:], card_height_px(corners_px))
    surface.take(corners_px)
    return any(pattern.fit(surface, it, it).misfit < MOST_MISFIT for it in guesses(pattern, surface, corners_px))
