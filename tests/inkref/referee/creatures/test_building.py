from dataclasses import replace

import pytest

from engine.creatures.layout import Layout
from engine.creatures.state import Options
from inkref.games.creatures.areas import FACING, propose_areas

BY_ANGLE = Options(layout=Layout.ANGLE)


@pytest.mark.parametrize("side", FACING)
def test_a_column_is_read_from_its_owners_side(begin, side):
    game = begin(areas=propose_areas([side, side]))
    for words, parts in [("- - #", "feet"), ("# - #", "head feet"), ("# # #", "head body feet")]:
        game.lay(1, words)
        assert game.parts(1) == parts
    assert game.said[-1] == "Bo's creature is complete."


@pytest.mark.parametrize("side", FACING)
def test_angles_are_read_from_their_owners_side(begin, side):
    game = begin(areas=propose_areas([side, side]), options=BY_ANGLE)
    for words, parts in [("# - -", "feet"), ("# - #", "body feet"), ("# # #", "head body feet")]:
        game.lay(0, words, degrees=(-40, 186, 97))
        assert game.parts(0) == parts


def test_a_card_between_two_parts_is_not_guessed(begin):
    column, angled = begin(), begin(options=BY_ANGLE)
    column.lay(0, "- # -", away=0.55)
    angled.lay(0, "#", degrees=(22,))
    assert column.parts(0) == angled.parts(0) == ""
    assert "body in the middle" in column.hints
    assert "body sideways" in angled.hints
    column.lay(0, "# # #", away=0.55)
    assert column.parts(0) == "head body feet"


def test_a_card_that_is_picked_up_is_still_a_part(game):
    for words in ("# # #", "- # #", ""):
        game.lay(0, words)
    assert game.parts(0) == "head body feet"


def test_a_card_that_is_slid_along_is_not_a_second_part(game):
    for words in ("# - -", "- # -", "- - #"):
        game.lay(0, words)
    assert game.parts(0) == "head"
    game.lay(0, "- # #")
    assert game.parts(0) == "body feet"


def test_a_pile_beside_a_whole_creature_is_left_out(game):
    game.lay(0, "# # #", *game.column(0, "- #", right=1.2))
    assert game.parts(0) == "head body feet"


def test_cards_side_by_side_are_not_a_column(game):
    game.lay(0, "- # -", *game.column(0, "- #", right=0.8))
    assert game.parts(0) == ""
    assert "not clear which parts Ann has" in game.hints


@pytest.mark.parametrize("by_undo", [False, True])
def test_the_table_can_say_that_a_card_is_a_pile(game, by_undo):
    pile = game.column(0, "- - #", right=1.1)
    game.lay(0, "", *pile)
    if by_undo:
        game.tap("undo")
        game.answer("pile")
    else:
        game.tap("correct_part", owner=0, part="feet", present=False)
    game.lay(0, "# - -", *pile)
    assert game.parts(0) == "head"


def test_a_wrong_suit_that_is_shown_makes_room_for_the_next_card(game):
    game.lay(0, "# # -")
    game.tap("show_wrong_suit", seat=0, part="head", card="4H")
    game.lay(0, "- # -")
    assert game.parts(0) == "body"
    game.lay(0, "# # -")
    assert game.parts(0) == "head body"


def test_the_old_creature_turned_down_again_is_not_a_new_one(game):
    game.battle("KS 8H JD", "9D 10H 7C")
    game.lay(0, "# # JD")
    assert game.parts(0) == ""
    game.lay(0, "# # #")
    assert (game.parts(0), game.question.topic) == ("", "cleared")
    game.lay(0, "")
    game.lay(0, "- # -")
    assert game.parts(0) == "body"
    assert game.hints == "Take the last battle's cards out of Bo's area."


@pytest.mark.parametrize(("choice", "parts"), [("count", "head"), ("pile", "")])
def test_a_back_that_is_like_no_other_is_asked_about(game, choice, parts):
    game.lay(0, "", *(replace(card, strange=True) for card in game.column(0, "# - -")))
    assert game.parts(0) == ""
    game.answer(choice)
    assert (game.parts(0), game.session.snapshot.questions) == (parts, ())
