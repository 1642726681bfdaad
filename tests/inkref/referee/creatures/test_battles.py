import pytest

from engine.creatures.layout import Layout
from engine.creatures.state import Options
from inkref.games.creatures.areas import ROUND_THE_TABLE, propose_areas, propose_spot
from tools.games.creatures import PlainTable, perform


@pytest.mark.parametrize(
    ("players", "layout", "spot"), [(2, Layout.ANGLE, True), (3, Layout.ANGLE, False), (4, Layout.COLUMN, False)]
)
def test_whole_games_with_peeks_and_piles_give_the_engines_result(begin, layout, players, spot):
    areas = propose_areas(ROUND_THE_TABLE[players])
    spot = propose_spot(areas) if spot else None
    game = begin(tuple("ABCD"[:players]), options=Options(layout=layout), spot=spot)
    played = perform(game.session, PlainTable(), seed=players)
    assert played.agrees
    assert game.session.snapshot.winners
    assert played.behind == played.astray == 0
    assert set(played.answered) <= ({"whose", "order"} if spot else set())


def test_a_battle_is_counted_once_however_long_it_lies_there(game):
    game.battle("KS 8H JD", "9D 10H 7C")
    for words in ("KS 8H JD", "KS - JD", "KS 8H JD"):
        game.lay(0, words, right=0.2)
    assert game.victories == (1, 0)
    assert not game.session.snapshot.questions


@pytest.mark.parametrize(
    "areas", [("KS 8H JD", "# # #"), ("KS 8H JD", "9D 10H #"), ("KS 8H -", "9D 10H -"), ("KS 8H JD", "9D - -")]
)
def test_peeks_are_no_battle_and_name_no_card(game, areas):
    game.battle(*areas)
    assert game.victories == (0, 0)
    assert not any(card.likeliest for card in game.sight.cards)
    assert "KS" not in (game.session.folder / "log.jsonl").read_text()


def test_a_third_players_peek_is_kept_out_of_a_battle_and_its_aftermath(begin):
    game = begin(("Ann", "Bo", "Cy"))
    game.lay(2, "AS # #")
    game.battle("KS 8H JD", "9D 10H 7C")
    assert game.victories == (1, 0, 0)
    assert ("AS",) not in [card.likeliest for card in game.sight.cards]
    game.lay(1, "")
    game.lay(2, "AS AH AC")
    assert game.victories == (1, 0, 0)
    assert not any(card.likeliest for card in game.sight.cards)


def test_three_creatures_face_up_are_not_ruled_on(begin):
    game = begin(("Ann", "Bo", "Cy"))
    game.lay(2, "AS AH AC")
    game.zones[1] = game.column(1, "9D 10H 7C")
    game.lay(0, "KS 8H JD")
    assert game.victories == (0, 0, 0)
    assert "More than two" in game.hints


def test_a_photo_of_each_battle_is_enough(game):
    game.zones[0] = game.column(0, "KS 8H JD")
    game.lay(1, "9D 10H 7C")
    game.answer("count")
    assert game.said[0].startswith("Ann") and len(game.said) == 2
    game.zones[0] = game.column(0, "2S 3H 4C")
    game.lay(1, "AS AH AC")
    assert game.victories == (1, 1)


def test_the_last_games_battle_is_not_counted_in_the_next(game):
    game.zones[0] = game.column(0, "KS 8H JD")
    game.lay(1, "9D 10H 7C")
    assert (game.victories, game.question.topic) == ((0, 0), "left-over")
    game.lay(0, "")
    game.lay(1, "# - -")
    assert (game.victories, game.parts(1), game.session.snapshot.questions) == ((0, 0), "head", ())


def test_a_doubtful_card_is_asked_about_with_the_fitting_suit_first(game):
    game.battle("KS 8S/8H JD", "9D 10H 7C")
    assert game.question.text == "Which card is Ann's body, with KS and JD?"
    assert [choice.id for choice in game.question.choices] == ["8H", "8S", "no-battle"]
    assert game.victories == (0, 0)
    game.answer("8H")
    assert game.victories == (1, 0)


def test_a_card_that_was_not_found_is_asked_about(game):
    game.battle("KS 8H JD", "9D 10H -")
    assert game.question.about == ("1:feet",)
    game.tap("name_card", seat=1, part="feet", card="AC")
    assert game.victories == (0, 1)


def test_an_answer_does_not_outlast_its_battle(game):
    game.battle("KS/QS 8H/9H JD", "9D 10H 7C")
    game.answer("KS")
    game.battle("2S/3S 8H JD", "9D 10H 7C")
    assert game.question.about == ("0:head",)


@pytest.mark.parametrize(("choice", "victories"), [("count", (1, 0)), ("forfeit", (0, 1))])
def test_a_heart_as_a_head_goes_to_the_table(game, choice, victories):
    game.battle("KH 8H JD", "9D 10H 7C")
    assert "KH is a heart, and the head must be a spade" in game.question.text
    game.answer(choice)
    assert game.victories == victories


def test_a_column_laid_backwards_can_be_put_in_order(game):
    game.battle("JC 8H KS", "9D 10H 7C")
    game.answer("0:KS-8H-JC")
    assert game.victories == (1, 0)


def test_a_card_seen_twice_is_a_question_with_one_deck_only(begin):
    one, two = begin(), begin(options=Options(decks=2))
    for game in (one, two):
        game.battle("KS 8H 9D", "9D 10H 7C")
    assert (one.question.about, two.victories) == (("0:feet", "1:head"), (1, 0))
    one.tap("name_card", seat=0, part="feet", card="6D")
    assert one.victories == (0, 1)


def test_a_card_among_the_victories_cannot_battle_again(game):
    game.battle("KS 8H JD", "9D 10H 7C")
    game.battle("KS 2H 2C", "3S 3H 3C")
    assert "KS is already among the victories" in game.question.text


def test_angles_lost_in_turning_over_are_asked_about_only_if_they_matter(begin):
    plain, diamonds = (begin(options=Options(layout=Layout.ANGLE)) for _ in range(2))
    plain.lay(0, "#")
    plain.battle("JD KS 8H", "7C 9D 10H")
    assert plain.victories == (1, 0)
    diamonds.battle("AD 8D 2C", "9S 10H 7C")
    assert [choice.text for choice in diamonds.question.choices][:2] == ["AD 8D 2C", "8D AD 2C"]
    diamonds.answer("0:8D-AD-2C")
    assert [part["winner"] for part in diamonds.view()["battle"]["parts"]] == [1, 0, 1]


def test_an_undone_battle_can_be_called_no_battle(game):
    game.battle("KS 8H JD", "9D 10H 7C")
    game.tap("undo")
    assert (game.victories, game.question.topic) == ((0, 0), "undone")
    game.answer("no-battle")
    for seat in (0, 1):
        game.lay(seat, "# # #")
    assert (game.victories, game.parts(0), game.session.snapshot.questions) == ((0, 0), "head body feet", ())
    game.lay(0, "KS 8H JD")
    game.lay(1, "AS AH AC")
    assert game.victories == (0, 1)


def test_a_battle_typed_in_is_not_counted_again_by_the_camera(game):
    game.battle("KS 8H/9H JD", "9D 10H 7C")
    game.tap("battle", seat=0, opponent=1, shown=[["QS", "9H", "QD"], ["8D", "JH", "6C"]])
    assert (game.victories, game.session.snapshot.questions) == ((1, 0), ())


def test_far_cards_get_the_offer_of_a_spot_where_the_table_says_whose_is_whose(game):
    game.card_px = 90
    for seat in (0, 1):
        game.lay(seat, "# # #")
    game.answer("spot")
    game.zones, game.card_px = {}, 140
    game.lay(2, "KS 8H JD", *game.column(2, "7C 10H 9D", right=0.7), right=-0.7)
    assert game.question.text == "Whose is the creature on the left of the spot, KS 8H JD?"
    game.answer("1")
    assert game.victories == (0, 1)
    game.lay(2, "KS 8H JD", *game.column(2, "7C 10H 9D", right=0.9), right=-0.7)
    assert not game.session.snapshot.questions
