"""From six cards as they lie to two creatures. Places are in card heights."""

import numpy as np
import pytest

from cards.errors import CardsError
from cards.playing.creatures import two_creatures
from cards.playing.evidence import Evidence
from cards.playing.reader import SeenCard
from engine.creatures.cards import PACK
from tools.cards.scenes import placed


def card(code, x, y, degrees=0, sure=True):
    evidence = Evidence(np.float32([0 if other == code else -20 for other in PACK]), sure) if code else None
    return SeenCard(np.float32(placed(np.array([x, y]) * 100, np.radians(degrees), 100, 0.7)), evidence)


def column(codes, x, y=0):
    return [card(code, x, y + 1.1 * i) for i, code in enumerate(codes.split())]


def names(cards):
    return [" ".join(creature) for creature in two_creatures(cards)]


@pytest.mark.parametrize("gap", [0.8, 3])
def test_columns_side_by_side_whichever_way_they_face(gap):
    cards = [*column("7C 10H 9D", gap), card(None, 6, 1), *column("KS 8H JD", 0)]
    assert names(cards) == ["KS 8H JD", "9D 10H 7C"]


def test_columns_end_to_end_lie_head_to_head():
    assert names(column("2D 8H KD", 0) + column("9D 10H 7D", 0, 3.4)) == ["KD 8H 2D", "9D 10H 7D"]


def test_angles_name_the_parts():
    first = [card("3D", 0, 0, 45), card("KS", 1.2, 0, 0), card("9D", 2.4, 0, 90)]
    second = [card("4D", 0, 3, 30), card("5H", 1.2, 3, 120), card("QD", 2.4, 3, 75)]
    assert names(first + second) == ["KS 9D 3D", "4D 5H QD"]


def test_loose_cards_are_placed_by_suit():
    first, second = [card("2C", 0, 0), card("AS", 0.8, 0), card("5D", 0.4, 1.1)], column("3S 4H 5C", 4)
    assert names(first + second) == ["AS 5D 2C", "3S 4H 5C"]


def test_diamonds_that_could_change_the_ruling_are_a_question():
    with pytest.raises(CardsError, match="which diamond"):
        two_creatures(column("KD 8H 2D", 0) + column("9S 10H 7C", 3))


def test_a_card_in_doubt_stops_the_ruling():
    with pytest.raises(CardsError, match="perhaps 7C"):
        two_creatures([*column("KS 8H 2C", 0), *column("9S 10H", 3), card("7C", 3, 2.2, sure=False)])


def test_five_cards_are_not_a_battle():
    with pytest.raises(CardsError, match="shows 5"):
        two_creatures(column("KS 8H 2C", 0) + column("9S 10H", 3))


def test_a_ring_of_cards_is_not_two_creatures():
    ring = [
        card(code, 2 * np.cos(i * np.pi / 3), 2 * np.sin(i * np.pi / 3))
        for i, code in enumerate(["KS", "8H", "2C", "9S", "10H", "7C"])
    ]
    with pytest.raises(CardsError, match="which cards make each creature"):
        two_creatures(ring)
