import pytest


@pytest.mark.parametrize("areas", [("KS 8H -", "9D 10H -"), ("KS 8H JD", "9D - -"), ("KS - -", ""), ("", "")])
def test_a_battle_with_cards_not_found_is_asked_about_and_names_none(game, areas):
    game.battle(*areas)
    assert game.question.text.startswith("Did Ann and Bo battle?")
    assert not any(card.likeliest for card in game.sight.cards)
    game.answer("1")
    assert (game.victories, game.parts(0), game.parts(1)) == ((0, 1), "", "")
    assert game.said[-1] == "Bo wins the battle. Bo has 1 victory."


def test_the_question_gives_way_to_the_battle_once_its_cards_show(game):
    game.battle("KS 8H -", "9D - -")
    game.lay(0, "KS 8H JD")
    game.lay(1, "9D 10H 7C")
    assert (game.victories, game.session.snapshot.questions) == ((1, 0), ())


def test_cards_that_show_after_the_table_has_answered_are_not_a_second_battle(game):
    game.battle("KS 8H -", "9D 10H -")
    game.answer("tie")
    game.lay(0, "KS 8H JD")
    game.lay(1, "9D 10H 7C")
    assert game.victories == (0, 0)


def test_a_missed_battle_is_still_asked_about_when_both_have_built_again(game):
    game.battle("", "")
    for seat in (0, 1):
        game.lay(seat, "# # #")
    game.answer("0")
    for _ in range(2):
        game.tap("answer", question=game.session.snapshot.questions[0].id, choice="new")
    assert (game.victories, game.parts(0), game.parts(1)) == ((1, 0), "head body feet", "head body feet")


def test_a_missed_battle_can_be_typed_in_or_denied(begin):
    typed, denied = begin(), begin()
    for game in (typed, denied):
        game.battle("", "")
    typed.tap("battle", seat=0, opponent=1, shown=[["KS", "8H", "JD"], ["9D", "10H", "7C"]])
    denied.answer("no-battle")
    assert (typed.victories, denied.victories, denied.parts(0)) == ((1, 0), (0, 0), "head body feet")
    assert typed.session.snapshot.questions == denied.session.snapshot.questions == ()
    denied.lay(0, "# # #")
    denied.lay(0, "")
    assert denied.question.topic == "unseen"


def test_reported_battles_can_win_the_game_and_be_undone(game):
    for _ in range(3):
        game.battle("", "")
        game.answer("0")
    assert game.session.snapshot.winners == ("Ann",)
    game.tap("undo")
    assert (game.victories, game.question.topic) == ((2, 0), "unseen")


@pytest.mark.parametrize(
    ("down", "up", "hint"),
    [
        (("# # #", "# # -"), ("KS 8H JD", "9D 10H -"), "Bo's creature is not complete"),
        (("# # #", "# # #"), ("KS 8H #", "9D 10H #"), "all three of Bo's cards must be face up"),
        (("# # #", "# # #"), ("KS 8H JD", "# # #"), "It battles when a second one is"),
        (("# - -", ""), ("# 8H -", ""), "Turn it down if it is a part"),
        (("# # -", ""), ("", ""), "Some of Ann's parts are out of view"),
    ],
)
def test_cards_turned_over_early_get_a_hint_until_they_are_put_back(game, down, up, hint):
    for areas in (down, up):
        for seat, words in enumerate(areas):
            game.lay(seat, words)
    assert hint in game.hints
    for seat, words in enumerate(down):
        game.lay(seat, words)
    assert (game.victories, game.hints, game.session.snapshot.questions) == ((0, 0), "", ())


@pytest.mark.parametrize("peek", ["# 8H #", "# - #"])
def test_a_peek_at_one_card_gets_no_hint(game, peek):
    game.battle(peek, "# # #")
    assert (game.hints, game.session.snapshot.questions) == ("", ())
