"""Backs followed from picture to picture, in places where one photo is not enough."""

import cv2
import numpy as np
import pytest

from cards.playing.following.finding import find
from cards.playing.following.learning import KnownBacks
from tools.cards.faces import flat
from tools.cards.table import WHITEBOARD, WOOD, Laid, Table

pytestmark = pytest.mark.slow

CARD_PX, SIZE_PX = 115, (520, 300)
BORDERLESS, FIGURES_ON_WHITE, BORDERED = 3, 15, 7  # decks
PILE = Laid("back", 440, 220, 20)


def chequered():
    rows, columns = np.indices(SIZE_PX[::-1]) // 70
    return np.where((rows + columns)[..., None] % 2, 30, np.full(3, 230)).astype(np.uint8)


def plain(colour):
    return flat(*SIZE_PX[::-1], colour)


class Video:
    def __init__(self, reader, cloth):
        self.reader, self.cloth, self.known, self.found = reader, cloth, KnownBacks(), None
        self.rng = np.random.default_rng(0)

    def show(self, *layers, light=1.0):
        """Each layer is a deck and its cards."""
        picture = self.cloth.copy()
        for deck, *cards in layers:
            deck.lay(picture, cards, CARD_PX)
        picture = cv2.GaussianBlur(picture, (0, 0), 0.7) * light + self.rng.normal(0, 2, picture.shape)
        picture = picture.clip(0, 255).astype(np.uint8)
        if self.known.start is None:
            self.known.start = picture
        self.found = find(self.reader, self.known, picture, np.s_[0:300, 0:380], self.found, 0)
        return sorted(float(corners[:, 0].mean()) for corners in self.found.backs)


@pytest.mark.parametrize(
    ("seed", "cloth"), [(BORDERLESS, plain(WOOD)), (FIGURES_ON_WHITE, plain(WHITEBOARD)), (BORDERED, chequered())]
)
def test_backs_that_touch_end_to_end_are_each_found_even_if_they_come_together(reader, seed, cloth):
    deck, video = Table(seed), Video(reader, cloth)
    column = [Laid("back", x_px, 100, 90) for x_px in (70, 185, 297)]
    assert video.show((deck, PILE)) == []
    assert video.show((deck, PILE, column[1])) == pytest.approx([185], abs=8)
    assert video.show((deck, PILE, *column), light=0.7) == pytest.approx([70, 185, 297], abs=10)
    assert video.show((deck, PILE)) == []


def test_no_face_is_taken_for_a_pale_back(reader):
    deck, video = Table(FIGURES_ON_WHITE), Video(reader, plain(WOOD))
    video.show((deck, PILE))
    assert len(video.show((deck, PILE, Laid("back", 100, 100)))) == 1
    for code in ("KS", "10C", "AD"):
        assert video.show((deck, PILE, Laid(code, 100, 100, sign=""), Laid(code, 250, 100, sign=""))) == []


def test_a_card_shaped_thing_that_was_always_there_is_doubted_and_then_dropped(reader):
    deck, coaster, video = Table(BORDERED), (Table(0), Laid("back", 280, 150)), Video(reader, plain(WOOD))
    assert (video.show(coaster), len(video.found.strangers)) == ([], 1)
    assert video.show(coaster, (deck, Laid("back", 100, 100))) == pytest.approx([100], abs=5)
    assert video.found.strangers == []


def test_a_second_decks_back_is_learnt_from_two_of_it(reader):
    red, green, video = (Table(BORDERED), Laid("back", 60, 100)), Table(0), Video(reader, plain(WOOD))
    video.show()
    video.show(red)
    assert (len(video.show(red, (green, Laid("back", 180, 100)))), len(video.found.strangers)) == (1, 1)
    assert len(video.show(red, (green, Laid("back", 180, 100), Laid("back", 300, 100)))) == 3


def test_a_chessboards_squares_are_not_backs(reader):
    corners = np.float32([[0, 0], [520, 0], [520, 300], [0, 300]])
    slant = cv2.getPerspectiveTransform(corners, np.float32([[60, 40], [560, 10], [600, 400], [20, 420]]))
    assert reader.read(cv2.warpPerspective(chequered(), slant, (640, 440), borderValue=(110,) * 3)) == []


def test_the_first_back_is_learnt_even_if_it_is_laid_on_a_mat(reader):
    cloth = plain(WOOD)
    Table(2).lay(cloth, [Laid("back", 190, 150, 90)], 260)
    deck, video = Table(BORDERED), Video(reader, cloth)
    video.show((deck, PILE))
    assert len(video.found.strangers) == 1
    assert video.show((deck, PILE, Laid("back", 190, 150))) == pytest.approx([190], abs=5)
    assert video.found.strangers == []
