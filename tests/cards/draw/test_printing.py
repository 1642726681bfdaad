from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pypdfium2
import pytest

from calibration.marker_design import MARKERS, pattern
from calibration.marker_sheet import Paper
from calibration.references.markers import find_markers
from cards.draw.deck import Deck, load_deck
from cards.draw.face import MARGIN, RANGE_RULER_Y, SIZE_RULER_Y
from cards.draw.forms import plain
from cards.draw.lettering import Lettering, features
from cards.draw.printing import CHECK_BAR_FROM_BLOCK_MM, print_deck
from cards.draw.tags import TagReader, check_tags, tag_bits
from cards.errors import CardsError
from engine.draw.cards import Card, Kind
from engine.draw.options import PRESETS, Options, Victory
from tools.printed import faces, page, photographed

DECK = load_deck()
PX_PER_MM = 10


@cache
def standard_faces():
    pdf = print_deck(DECK, PRESETS["revised"]).pdf
    return [face for number in range(1, 10) for face in faces(pdf, number)]


def deck_of(*cards):
    words = {card.name: plain(card.name) for card in cards}
    return Deck("Mine", cards, words, words)


def thing(name, range_cm=5, size_cm=6, text=""):
    return Card(name, Kind.OBJECT, 3, range_cm, size_cm, text=text)


def run_mm(row, start_mm):
    """The length of the stretch of ink that starts about there."""
    dark = np.flatnonzero(row < 160)
    stretches = np.split(dark, np.flatnonzero(np.diff(dark) > 1) + 1)
    return len(min(stretches, key=lambda each: abs(each[0] - start_mm * PX_PER_MM))) / PX_PER_MM


def rulers_mm(face, zoom=1):
    return [
        run_mm(face[-round((y + 0.2) * zoom * PX_PER_MM) - 1], MARGIN * zoom) for y in (RANGE_RULER_Y, SIZE_RULER_Y)
    ]


@pytest.mark.parametrize("paper", Paper)
def test_rulers_and_the_check_bar_are_true_to_scale_on_the_page(paper):
    cards = DECK.cards[:48:6]
    pdf = print_deck(deck_of(*cards), Options(), paper).pdf
    for card, face in zip(cards, faces(pdf, 1, PX_PER_MM), strict=True):
        assert rulers_mm(face) == pytest.approx([10 * card.range_cm, 10 * card.size_cm], abs=0.25)
    picture, (left, _) = page(pdf, 1, PX_PER_MM)
    assert run_mm(picture[::-1, round(left - (CHECK_BAR_FROM_BLOCK_MM + 0.2) * PX_PER_MM)], 20) == pytest.approx(
        100, abs=0.25
    )
    assert np.array(picture.shape) / PX_PER_MM == pytest.approx(
        (297, 210) if paper == "a4" else (279.4, 215.9), abs=0.2
    )
    border = 6 * PX_PER_MM  # which many printers cannot reach
    assert (picture < 200).sum() == (picture[border:-border, border:-border] < 200).sum()


@pytest.mark.parametrize(("range_cm", "size_cm", "grid", "turns"), [(9, 11, (2, 2), -1), (12, 15.5, (1, 2), 0)])
def test_longer_rulers_get_bigger_cards_at_the_same_scale(range_cm, size_cm, grid, turns):
    printed = print_deck(deck_of(thing("Giant", range_cm, size_cm), thing("Ant")), Options())
    assert printed.oversize == ("Giant",)
    face = np.rot90(faces(printed.pdf, 1, PX_PER_MM, *grid)[0], turns)
    assert rulers_mm(face, printed.card_size.zoom) == pytest.approx([10 * range_cm, 10 * size_cm], abs=0.25)


def test_a_ruler_too_long_for_any_card_is_refused():
    with pytest.raises(CardsError, match=r"'Giant' do not fit.*13 cm"):
        print_deck(deck_of(thing("Ant"), thing("Giant", 14)), Options())


def test_a_misspelt_doodle_is_refused():
    with pytest.raises(CardsError, match=r"'Gun'.*no doodle called 'canon'"):
        print_deck(replace(deck_of(thing("Gun")), doodles={"Gun": "canon"}), Options())


def test_size_spread_changes_the_printed_rulers():
    pdf = print_deck(deck_of(thing("A", size_cm=4), thing("B", size_cm=8)), Options(size_spread=0.5)).pdf
    assert [rulers_mm(face)[1] for face in faces(pdf, 1, PX_PER_MM)[:2]] == pytest.approx([50, 70], abs=0.25)


def test_the_rules_sheet_is_one_page_that_follows_the_house_rules():
    options = Options(instants=True, grid=True, hit_points=True, movement=True, victory=Victory.LAST_TERRITORY)
    printed = print_deck(deck_of(thing("<b>&Ant")), replace(options, territory_power=9), Paper.LETTER)
    text = " ".join(pypdfium2.PdfDocument(printed.pdf)[0].get_textpage().get_text_range().split())
    assert printed.pages == 2
    assert all(words in text for words in ("power 9", "Instants:", "Hit points:", "Moving:", "cells", "<b>&Ant"))


def test_black_and_white_uses_no_colour_and_backs_line_up_with_faces():
    printed = print_deck(deck_of(DECK.cards[-1], thing("Ant"), thing("Bee")), Options(), colour=False, backs=True)
    pictures = [each.render().to_numpy().astype(int) for each in pypdfium2.PdfDocument(printed.pdf)]
    assert len(pictures) == 4 and all(np.ptp(picture[..., :3], axis=2).max() < 3 for picture in pictures)
    inked = [[face[20:-20, 20:-20].min() < 128 for face in faces(printed.pdf, number)[:4]] for number in (2, 3)]
    assert inked == [[True, True, True, False], [True, True, False, True]]


def test_a_name_in_another_script_prints_from_a_font_on_this_computer():
    try:
        pdf = print_deck(deck_of(thing("Пушка"), thing("Пушкарь")), Options()).pdf
    except CardsError:
        pytest.skip("this computer has no font with Cyrillic")
    widths = [np.ptp(np.flatnonzero(face[58:76, 14:270].min(axis=0) < 128)) for face in faces(pdf, 1)[:2]]
    assert 50 < widths[0] < widths[1]


@pytest.mark.parametrize(
    ("name", "font"), [("大砲", "Noto Sans CJK"), ("Пушка", "Noto Sans,"), ("ძაღლი", "Noto Sans Georgian")]
)
def test_a_script_with_no_font_names_the_one_to_install(name, font):
    with pytest.raises(CardsError, match=f"{name}.*Install {font}"):
        print_deck(deck_of(thing(name)), Options(), lettering=Lettering(fonts=[]))


@pytest.mark.parametrize(("tag_px", "blur_px"), [(24, 0.8), (48, 1.8)])
def test_every_tag_is_read_under_perspective_blur_and_noise(tag_px, blur_px):
    reader, dice = TagReader(DECK), np.random.default_rng(tag_px)
    for card, face in zip(DECK.cards, standard_faces(), strict=True):
        picture, corners_px = photographed(face, tag_px, dice, blur_px)
        (seen,) = reader.find(picture)
        assert seen.name == card.name
        assert np.abs(seen.card_px - corners_px).max() < 0.8 * tag_px


def test_a_mirrored_card_is_read_and_placed():
    face = np.pad(standard_faces()[5], 20, constant_values=255)
    (upright,), (mirrored,) = (TagReader(DECK).find(picture) for picture in (face, face[:, ::-1].copy()))
    assert upright.name == mirrored.name == DECK.cards[5].name
    assert mirrored.card_px * [-1, 1] + [face.shape[1] - 1, 0] == pytest.approx(upright.card_px, abs=3)


def test_printed_cards_stay_themselves_when_the_deck_is_edited(tmp_path):
    path = tmp_path / "edited.yaml"
    cards = ["name: New", "name: DRAGON", "name: Big gun, tag: Cannon"]
    path.write_text("objects:" + "".join(f"\n- {{{card}, power: 9, range: 1, size: 2}}" for card in cards))
    reader = TagReader(load_deck(path))
    assert [[seen.name for seen in reader.find(face)] for face in standard_faces()[:3]] == [["Big gun"], [], ["DRAGON"]]
    assert np.packbits(tag_bits("cannon")).tobytes().hex() == "e25578e8f0"


def test_the_second_deck_prints_at_poker_size_with_tags_of_its_own():
    second = load_deck("kitchen-sink")
    assert not set(second.tags) & set(DECK.tags)
    check_tags(replace(DECK, tags=DECK.tags | second.tags))
    some = [replace(card, copies=1) for card in second.cards if card.name in ("Popcorn", "Leftovers", "Muscles")]
    assert print_deck(second, Options()).oversize == ()
    pdf, dice = print_deck(replace(second, cards=tuple(some)), Options()).pdf, np.random.default_rng(0)
    text = pypdfium2.PdfDocument(pdf)[1].get_textpage().get_text_range()
    assert all(words in text for words in ("no nearer than 3 cm", "Wild: share", "SIZE up to", "RANGE \u2212"))
    for card, face in zip(some, faces(pdf, 1), strict=False):
        picture = photographed(face, 24, dice, 0.8)[0]
        assert [seen.name for seen in TagReader(second).find(picture)] == [card.name]
        assert TagReader(DECK).find(picture) == []


def test_only_scripts_that_are_reordered_or_joined_need_fribidi(monkeypatch):
    monkeypatch.setattr(features, "check", lambda _: False)
    for text, message in (
        ("ปืนใหญ่", "No font here"),
        ("\u2764\ufe0f", "No font here"),
        ("مدفع", "FriBiDi"),
        ("किला", "FriBiDi"),
    ):
        with pytest.raises(CardsError, match=message):
            Lettering(fonts=[]).width(text, 10)


def test_two_cards_with_one_tag_are_refused():
    with pytest.raises(CardsError, match="'A' and 'B' are too alike"):
        TagReader(replace(deck_of(thing("A"), thing("B")), tags={"A": "same", "B": "same"}))


def test_tags_and_calibration_markers_are_not_taken_for_each_other():
    assert find_markers(cv2.cvtColor(np.vstack(standard_faces()), cv2.COLOR_GRAY2BGR), 20_000) == []
    markers = [
        np.pad(np.kron(pattern(number + 1), np.full((8, 8), 255)), 20, constant_values=255) for number in range(MARKERS)
    ]
    assert TagReader(DECK).find(np.hstack(markers).astype(np.uint8)) == []


def test_nothing_is_found_in_noise_or_on_the_rules_sheet():
    reader, noise = TagReader(DECK), np.random.default_rng(0).integers(0, 2, (80, 80), dtype=np.uint8) * 255
    rules = page(print_deck(deck_of(DECK.cards[0]), Options()).pdf, 0, 2)[0]
    assert not any(map(reader.find, (noise.repeat(4, 0).repeat(4, 1), noise[:0], rules)))
