"""The shipped networks, on rendered decks."""

import cv2
import numpy as np
import pytest

from cards.errors import CardsError
from cards.playing.bodies import overlap
from cards.playing.evidence import combine
from cards.playing.reader import CardReader
from engine.creatures.cards import PACK
from tools.cards.surfaces import add_clutter
from tools.cards.table import FELT, WHITEBOARD, WOOD, Laid, Table, own_art


def grid(codes, card_px=170, turn=0):
    return [
        Laid(code, (i % 4 + 0.65) * 1.3 * card_px, (i // 4 + 0.6) * 1.3 * card_px, turn * i)
        for i, code in enumerate(codes)
    ]


def sure(cards):
    return [card.code for card in cards if card.sure]


def test_a_whole_pack_is_read_at_any_angle_on_any_table(reader):
    right = 0
    for seed in range(5):
        codes = PACK[seed::5]
        picture = Table(seed, (FELT, WOOD, WHITEBOARD)[seed % 3]).photograph(grid(codes, turn=37), 170)
        read = sure(reader.read(picture))
        assert len(set(read)) == len(read) and set(read) <= set(codes)
        right += len(read)
    assert right >= 49


def test_a_four_colour_pack_is_read(reader):
    right = 0
    for seed in range(5):
        codes = PACK[seed::5]
        read = sure(reader.read(Table(seed, WOOD, four_colour_share=1).photograph(grid(codes, turn=37), 170)))
        assert set(read) <= set(codes)
        right += len(read)
    assert right >= 49


def test_cards_come_in_reading_order_with_their_outlines(reader):
    table, laid = Table(1), grid(["KS", "back", "10H", "2C", "AD", "back"], turn=20)
    cards = reader.read(table.photograph(laid, 170))
    assert [card.code for card in cards] == ["KS", None, "10H", "2C", "AD", None]
    assert all(
        overlap(card.corners_px, table.corners_px(true, 170)) > 0.85 for card, true in zip(cards, laid, strict=True)
    )


def test_a_tilted_view_is_read(reader):
    codes = ["6H", "9H", "QC", "4S", "7D", "JS", "3C", "8D"]
    flat = Table(4, WOOD).photograph(grid(codes, turn=50), 170, (960, 520))
    tilt = cv2.getPerspectiveTransform(
        np.float32([[0, 0], [960, 0], [960, 520], [0, 520]]), np.float32([[110, 60], [850, 40], [960, 450], [0, 480]])
    )
    assert sorted(sure(reader.read(cv2.warpPerspective(flat, tilt, (960, 520), borderValue=WOOD)))) == sorted(codes)


def test_a_fan_is_read_from_one_corner_of_each_card(reader):
    codes = ["5C", "KH", "9S", "3D"]
    fan = [Laid(code, 220 + 55 * i, 240 + 8 * i, 12 * i - 15) for i, code in enumerate(codes)]
    assert sorted(sure(reader.read(Table(3).photograph(fan, 240, (640, 480))))) == sorted(codes)


def test_a_card_that_fills_the_picture_is_one_card(reader):
    cards = reader.read(Table(6, WOOD).photograph([Laid("8D", 400, 500, 4)], 850, (800, 1000)))
    assert [(card.code, card.sure) for card in cards] == [("8D", True)]


def test_the_same_card_from_two_decks_is_two_cards(reader):
    assert (
        sure(reader.read(Table(3).photograph([Laid("7S", 150, 150), Laid("7S", 310, 150)], 200, (480, 320))))
        == ["7S"] * 2
    )


@pytest.mark.parametrize("seed", [1, 3])
def test_overlapping_borderless_backs_are_counted(reader, seed):
    laid = [Laid("back", 200, 220, -10), Laid("back", 240, 225, 18), Laid("5H", 500, 220)]
    cards = reader.read(Table(seed, WHITEBOARD).photograph(laid, 180, (640, 480)))
    assert [card.code for card in cards] == [None, None, "5H"]


def test_jokers_and_other_games_cards_are_not_read(reader):
    for seed in range(6):
        cards = reader.read(Table(seed).photograph(grid(["joker", "4H", "stranger"]), 170, (720, 280)))
        assert sure(cards) == ["4H"]


def test_chips_drawings_and_writing_are_not_cards(reader):
    rng, found = np.random.default_rng(0), []
    for _ in range(4):
        board = np.full((480, 640, 3), WHITEBOARD, np.uint8)
        for _ in range(12):
            add_clutter(board, own_art(), rng, 150)
        found += reader.read(cv2.GaussianBlur(board, (0, 0), 0.8))
    assert not sure(found) and len(found) <= 1


def test_corners_that_disagree_leave_the_card_in_doubt(reader):
    table = Table(3)
    queen, king = table.side("QH"), table.side("KH")
    queen[len(queen) // 2 :] = king[len(king) // 2 :]
    (card,) = reader.read(table.photograph([Laid("QH", 160, 160)], 220, (320, 320)))
    assert not card.sure and set(card.evidence.likeliest(2)) == {"QH", "KH"}


def test_far_cards_are_doubted_rather_than_misread(reader):
    for seed in range(6):
        codes = PACK[seed::7][:8]
        cards = reader.read(Table(seed).photograph(grid(codes, 55, turn=25), 55, (320, 180), harshness=0.7))
        assert set(sure(cards)) <= set(codes)


def test_frames_combine_unless_they_show_different_cards(reader):
    def evidence(code, shot):
        (card,) = reader.read(Table(3).photograph([Laid(code, 120, 120)], 150, (240, 240), shot=shot))
        return card.evidence

    frames = [evidence("9C", shot) for shot in range(4)]
    assert (combine(frames).code, combine(frames).sure) == ("9C", True)
    assert not combine([*frames, evidence("2H", 0)]).sure


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (40, 40), (301, 403)])
@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_picture_has_no_cards(reader, shape, level):
    assert reader.read(np.full((*shape, 3), level, np.uint8)) == []


def test_a_grey_array_is_refused(reader):
    with pytest.raises(CardsError, match="channels"):
        reader.read(np.zeros((100, 100), np.uint8))


def test_missing_models_are_named(tmp_path):
    with pytest.raises(CardsError, match=r"finder\.onnx"):
        CardReader(models=tmp_path)


def test_a_mirrored_picture_is_read_and_its_cards_lie_where_they_are_shown(reader):
    codes = ["5C", "KH", "9S", "2D"]
    picture = Table(3).photograph(grid(codes, turn=20), 170, (960, 260))
    plain, mirrored = reader.read(picture), reader.read(np.ascontiguousarray(picture[:, ::-1]))
    assert sure(mirrored) == codes[::-1]
    assert all(
        overlap(a.corners_px, b.flipped(960).corners_px) > 0.95 for a, b in zip(plain, mirrored[::-1], strict=True)
    )


def test_in_a_grey_picture_no_red_card_is_surely_black(reader):
    codes = ["6D", "KD", "10H", "JD"]
    grey = cv2.cvtColor(Table(3).photograph(grid(codes), 170, (960, 260)), cv2.COLOR_BGR2GRAY)
    cards = reader.read(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR))
    assert len(cards) == 4
    assert set(sure(cards)) <= set(codes)
