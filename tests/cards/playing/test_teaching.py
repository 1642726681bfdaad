import json

import cv2
import pytest

from cards.errors import CardsError
from cards.playing.reader import CardReader
from cards.playing.taught import load_lessons, save_lessons
from tools.cards.table import WOOD, Laid, Table

DUTCH = {"J": "B", "Q": "V", "K": "H"}


def photo(table, codes, signs, shot=0):
    laid = [Laid(code, 130 + 220 * i, 150, 25 * shot * i, signs.get(code[:-1])) for i, code in enumerate(codes)]
    return table.photograph(laid, 190 - 15 * shot, (40 + 220 * len(codes), 300), shot=shot)


def taught(table, codes, signs):
    reader, picture = CardReader(), photo(table, codes, signs)
    for card, code in zip(reader.read(picture), codes, strict=True):
        reader.teach(picture, card, code)
    return reader


def readings(reader, picture):
    return [card.code if card.sure else None for card in reader.read(picture)]


def test_german_letters_need_no_teaching(reader):
    assert readings(reader, photo(Table(3), ["JS", "QH", "KC"], {"J": "B", "Q": "D"})) == ["JS", "QH", "KC"]


def test_a_taught_letter_is_read_in_every_suit_after_saving(reader, tmp_path):
    table, codes = Table(3, WOOD), ["QH", "KD", "JC", "8S", "AH"]
    later = photo(table, codes, DUTCH, shot=1)
    assert readings(reader, later)[:2] == [None, None]
    save_lessons(taught(table, ["JS", "QS", "KS"], DUTCH).lessons, tmp_path / "deck.json")
    assert readings(CardReader(load_lessons(tmp_path / "deck.json")), later) == codes


def test_a_correction_overrules_a_sure_reading():
    table, signs = Table(4), {"J": "D"}
    assert readings(taught(table, ["JH"], signs), photo(table, ["JS", "10S", "KH"], signs, shot=1)) == [
        "JS",
        "10S",
        "KH",
    ]


def test_a_card_with_no_index_is_taught_by_its_face():
    table, bare = Table(3), dict.fromkeys(["5", "6", "7"], "")
    reader = taught(table, ["5H", "6S"], bare)
    assert readings(reader, photo(table, ["6S", "7S", "5H"], bare, shot=1)) == ["6S", None, "5H"]


def test_naming_a_blurred_card_does_not_change_how_another_blurred_one_is_read():
    table, reader = Table(3), CardReader()
    eight, seven = (cv2.GaussianBlur(photo(table, [code], {}), (0, 0), 5) for code in ("8S", "7S"))
    [card] = reader.read(eight, odd_faces=True)
    reader.teach(eight, card, "8S")
    assert [card.code for card in reader.read(seven, odd_faces=True)] == ["7S"]


def test_a_lesson_from_a_mirrored_picture_serves_a_plain_one():
    table, reader = Table(3), CardReader()
    picture = photo(table, ["KS", "5H", "2C"], DUTCH)[:, ::-1].copy()
    reader.teach(picture, reader.read(picture)[-1], "KS")
    assert readings(reader, photo(table, ["KD"], DUTCH, shot=1)) == ["KD"]


def test_a_newer_file_is_refused_by_name(tmp_path):
    path = tmp_path / "deck.json"
    path.write_text(json.dumps({"format": "inkref-taught-deck", "version": 2}))
    with pytest.raises(CardsError, match="version 2"):
        load_lessons(path)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "{}",
        "\x00\xff",
        '{"format": "inkref-taught-deck", "version": 1, "cards": [{"code": "KS", "face": "AAAA", "indices": []}]}',
    ],
)
def test_a_damaged_file_is_refused(tmp_path, text):
    path = tmp_path / "deck.json"
    path.write_text(text, "latin-1")
    with pytest.raises(CardsError, match="not a taught deck"):
        load_lessons(path)


def test_a_card_with_too_many_indices_is_refused(tmp_path):
    path = tmp_path / "deck.json"
    save_lessons(taught(Table(3), ["QS"], DUTCH).lessons, path)
    stored = json.loads(path.read_text())
    stored["cards"][0]["indices"] *= 1000
    path.write_text(json.dumps(stored))
    with pytest.raises(CardsError, match=r"cards\.0\.indices.* at most 2"):
        load_lessons(path)
