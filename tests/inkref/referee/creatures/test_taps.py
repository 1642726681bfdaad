import json
import random
import re

import pytest

from engine.creatures.state import Options
from engine.errors import Refusal
from inkref.errors import USER_ERRORS, RequestError
from inkref.sessions import folder
from inkref.sessions.session import Session

EXAMPLE = [["KS", "8H", "JD"], ["9D", "10H", "7C"]]


def build(game):
    for owner in (0, 1):
        for part in ("head", "body", "feet"):
            game.tap("play_part", seat=None, owner=owner, part=part)


@pytest.mark.parametrize("players", [2, 5])
def test_a_dealt_game_is_played_from_each_seats_own_view_and_keeps_its_secrets(begin, players):
    game, dice = begin(tuple("ABCDE"[:players]), seed=918273645, options=Options(regrow=True)), random.Random(1)
    while not game.session.snapshot.winners:
        table, seat = game.view(), game.view()["to_move"]
        assert not re.search(r'"(10|[2-9JQKA])[SHCD]"|918273645', json.dumps(table | {"battle": None}))
        assert not game.offers((seat + 1) % players)
        assert [all(each["hand"]) for each in game.view(seat)["seats"]] == [each == seat for each in range(players)]
        legal = game.offers(seat)
        game.session.tap(dice.choice([move for move in legal if move["kind"] == "battle"] or legal), seat)
    assert max(game.victories) == 3
    game.session.close()
    with Session(game.session.folder) as resumed:
        assert resumed.course.record == game.record


def test_real_cards_are_typed_in_at_the_battle_and_ruled_part_by_part(game):
    build(game)
    game.tap("battle", seat=0, opponent=1, shown=[["ks", "8♥", "JD"], ["9d", "th", "7C"]])
    assert game.said[-1] == "The head to Ann, body to Bo, feet to Ann. Ann has 1 victory."
    assert game.view()["battle"]["parts"][1] == {"part": "body", "cards": ["8H", "10H"], "winner": 1}


def test_real_cards_can_be_followed_turn_by_turn_and_a_typed_card_is_not_logged(begin):
    game = begin(follow_turns=True)
    game.tap("play_part", seat=0, owner=1, part="head", card="KS")
    assert game.view()["to_move"] == 1
    assert "KS" not in (game.session.folder / "log.jsonl").read_text()
    with pytest.raises(Refusal, match="Bo's turn"):
        game.tap("play_part", seat=0, owner=0, part="head")


def test_the_camera_does_not_move_in_a_game_that_follows_turns(begin):
    game = begin(seed=1)
    game.lay(0, "# # #")
    assert game.parts(0) == ""


def test_a_phone_may_tap_the_moves_that_are_anybodys(game):
    game.session.tap(game.offers(1)[0], 1)
    assert game.said == ["Bo plays Ann's head."]
    build(game)
    game.session.tap(game.view(1)["battles_to_type"][0] | {"shown": EXAMPLE}, 1)
    assert game.victories == (1, 0)


@pytest.mark.parametrize(
    "tap",
    [
        {"kind": "play_part", "seat": 0, "owner": 0, "part": "head"},
        {"kind": "battle", "seat": 1, "opponent": 0, "shown": EXAMPLE, "allow": ["C6"]},
        {"kind": "correct_victories", "owner": 1, "victories": 3},
        {"kind": "name_card", "seat": 1, "part": "head", "card": "AS"},
        {"kind": "renamed", "seat": 0, "name": "Loser"},
        {"kind": "set_areas", "areas": []},
    ],
)
def test_a_seat_cannot_act_for_another_or_overrule(game, tap):
    with pytest.raises(RequestError, match="only its own moves"):
        game.session.tap(tap, 1)


@pytest.mark.parametrize(
    ("tap", "message"),
    [
        ({"kind": "battle", "seat": 0, "opponent": 1, "shown": [["KS", "8H", "X"], EXAMPLE[1]]}, "not a card"),
        ({"kind": "name_card", "seat": 0, "part": "head", "card": "AS"}, "no battle"),
        ({"kind": "correct_part", "owner": 7, "part": "head", "present": False}, "no seat 7"),
        ({"kind": "renamed", "seat": 0, "name": " bo "}, "same name"),
        ({"kind": "renamed", "seat": 0, "name": "A" * 25}, "1 to 24"),
        ({"kind": "set_areas", "areas": []}, "one area for each"),
        ({"kind": "cleared", "zone": 0}, "Cannot read"),
    ],
)
def test_a_bad_tap_is_refused_and_changes_nothing(game, tap, message):
    with pytest.raises(USER_ERRORS, match=message):
        game.session.tap(tap)
    assert not game.session.course.entries


def test_naming_a_card_settles_the_last_battle_again_even_after_the_win(game):
    game.tap("correct_victories", owner=0, victories=2)
    build(game)
    game.tap("battle", seat=0, opponent=1, shown=EXAMPLE)
    assert game.session.snapshot.winners == ("Ann",)
    game.tap("name_card", seat=1, part="head", card="AD")
    assert (game.victories, game.session.snapshot.winners) == ((2, 1), None)
    assert game.record.state.set_aside == ("AD", "10H", "7C")


def test_settling_again_keeps_what_was_built_since(game):
    build(game)
    game.tap("battle", seat=0, opponent=1, shown=EXAMPLE)
    game.tap("play_part", seat=None, owner=0, part="feet")
    game.tap("name_card", seat=0, part="head", card="2S")
    assert (game.victories, game.parts(0)) == ((0, 1), "feet")


def test_a_seat_cannot_undo_a_play_that_drew_a_card_and_the_table_shuffles_it_away(begin):
    game = begin(seed=3)
    pile = game.record.state.pile
    game.session.tap(game.offers(0)[0], 0)
    with pytest.raises(RequestError, match="table's screen"):
        game.tap("undo", by=0)
    game.tap("undo")
    assert game.record.state.pile != pile and sorted(game.record.state.pile) == sorted(pile)
    assert folder.read(game.session.folder).course().record.state == game.record.state


def test_a_seat_cannot_undo_its_own_battle_once_it_has_seen_the_six_cards(begin):
    game = begin(seed=3)
    while not game.view()["battle"]:
        offers = game.offers(seat := game.view()["to_move"])
        game.session.tap(
            max(offers, key=lambda it: "part" not in it or it["part"] not in game.parts(it["owner"])), seat
        )
    with pytest.raises(RequestError, match="table's screen"):
        game.tap("undo", by=seat)
    game.tap("undo")
    assert game.view()["battle"] is None


def test_a_card_correction_can_be_allowed_and_says_what_changed(game):
    game.battle("KS 8H JD", "9D 10H 7C")
    named = {"seat": 0, "part": "head", "card": "2H", "battle": 1}
    with pytest.raises(Refusal):
        game.tap("name_card", **named)
    game.tap("name_card", **named, allow=["C11"])
    assert game.victories == (0, 1) and "Ann's head was 2H, not KS." in game.said
    assert list(game.session.course.headlines.values())[-1] == "Bo beats Ann, 2-1."


def test_a_correction_to_the_last_battle_stays_there_while_the_next_is_in_question(game):
    game.battle("KS 8H JD", "9D 10H 7C")
    game.battle("QS/JS 2H 3C", "4S 5H 6C")
    game.tap("name_card", seat=0, part="head", card="2S", battle=1)
    assert (game.victories, game.question.about) == ((0, 1), ("0:head",))


def test_all_the_victories_are_corrected_at_once(game):
    with pytest.raises(RequestError, match="Only one"):
        game.tap("set_victories", victories=[3, 3])
    game.tap("set_victories", victories=[3, 2])
    assert game.victories == (3, 2) and "Bo's victories go from 0 to 2." in game.said
