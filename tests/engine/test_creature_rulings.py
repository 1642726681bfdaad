from dataclasses import replace

import pytest

from engine.creatures.cards import PACK, PARTS, Part, parse_creature, settle
from engine.creatures.game import play, start
from engine.creatures.layout import part_at_angle
from engine.creatures.legal import legal_moves
from engine.creatures.moves import Battle, CorrectPart, CorrectVictories, Pass, PlayPart, ShowWrongSuit
from engine.creatures.narrate import narrate
from engine.creatures.state import NO_CREATURE, FaceDown, Options, Setup
from engine.creatures.view import view
from engine.errors import Refusal

STRONG, WEAK = ("KS", "8H", "JD"), ("9D", "10H", "7C")
NAMES = tuple("ABCDEFGHI")


def dealt(first=(None,) * 3, second=(None,) * 3, hand=("3D", "4S", "5H"), **options):
    state = start(Setup(NAMES[:3], Options(**options), seed=1)).state
    laid = [tuple(card and FaceDown(card, seat) for card in cards) for seat, cards in enumerate((first, second))]
    return replace(state, creatures=(*laid, NO_CREATURE), hands=(hand, *state.hands[1:]))


def built(state=None):
    """Real cards, with turns not followed and both creatures complete."""
    state = state or start(Setup(NAMES[:2], follow_turns=False)).state
    for owner in (1, 0):
        for part in PARTS:
            state = play(state, PlayPart(None, owner, part)).state
    return state


def refuses(rule, state, move):
    with pytest.raises(Refusal) as caught:
        play(state, move)
    assert caught.value.rule == rule
    return caught.value


@pytest.mark.parametrize(("players", "decks"), [(2, 1), (4, 1), (5, 2), (8, 2)])
def test_c1_three_cards_each_from_one_deck_or_two(players, decks):
    state = start(Setup(NAMES[:players], seed=3)).state
    assert {len(hand) for hand in state.hands} == {3}
    assert sorted(sum(state.hands, state.pile)) == sorted(PACK * decks)


@pytest.mark.parametrize(("players", "decks"), [(1, None), (5, 1), (9, 2)])
def test_c1_too_few_or_too_many_players(players, decks):
    with pytest.raises(Refusal, match="seats"):
        start(Setup(NAMES[:players], Options(decks)))


def test_c1_a_card_cannot_be_seen_more_often_than_the_decks_hold():
    assert "KS" in str(refuses("C1", built(), Battle(0, 1, (STRONG, ("KS", "2H", "2C")))))
    won = built(play(built(), Battle(0, 1, (STRONG, WEAK))).state)
    assert "among the victories" in str(refuses("C1", won, Battle(0, 1, (STRONG, WEAK))))


def test_c2_a_creature_is_face_down_to_all_but_its_owner():
    state = dealt(STRONG)
    assert [tuple(laid.card for laid in view(state, seat).state.creatures[0]) for seat in (0, 1, None)] == [
        STRONG,
        (None,) * 3,
        (None,) * 3,
    ]


def test_c2_a_cards_angle_shows_its_part():
    assert [part_at_angle(angle) for angle in (3, 184, -88, 45, 130, 23)] == [
        "head",
        "head",
        "body",
        "feet",
        "feet",
        None,
    ]


def test_c3_suits_are_parts_and_a_diamond_is_whichever_is_declared():
    assert "4S is a spade" in str(refuses("C3", dealt(), PlayPart(0, 0, Part.FEET, "4S")))
    own = {(move.card, move.part) for move in legal_moves(dealt()) if move.owner == 0}
    assert own == {("4S", Part.HEAD), ("5H", Part.BODY), *(("3D", part) for part in PARTS)}


def test_c4_one_thing_a_turn_and_no_passing_unless_nothing_is_legal():
    refuses("C4", dealt(), Pass(0))
    refuses("C4", dealt(), PlayPart(0, 0, Part.HEAD, "AS"))
    state = play(dealt(), PlayPart(0, 2, Part.HEAD, "4S")).state
    assert state.hands[0] == ("3D", "5H", dealt().pile[0])
    refuses("C4", state, PlayPart(0, 0, Part.BODY, "5H"))
    assert play(dealt(hand=()), Pass(0)).state.turn == 1


def test_c5_the_designers_three_of_diamonds_replaces_the_five_of_clubs():
    state, events = play(dealt(second=(None, None, "5C")), PlayPart(0, 1, Part.FEET, "3D"))
    assert state.discards == ("5C",)
    assert [view(state, seat).state.creatures[1][2].card for seat in (0, 1, 2)] == ["3D", "3D", None]
    assert view(state, 0).state.discards == (None,)
    assert narrate(state, events[0]) == "A replaces B's feet."


def test_c6_a_battle_needs_two_complete_creatures_and_nobody_draws():
    assert "B's has no body" in str(refuses("C6", dealt(STRONG, ("9D", None, "7C")), Battle(0, 1)))
    refuses("C6", dealt(STRONG, WEAK), Battle(0, 0))
    before = dealt(STRONG, WEAK)
    after, events = play(before, Battle(0, 1))
    assert (after.hands, after.pile) == (before.hands, before.pile)
    assert view(after, 2, events).events[0].shown == (STRONG, WEAK)


@pytest.mark.parametrize(
    ("first", "second", "two_parts", "winner", "parts_won"),
    [
        ("K♠ 8♥ J♦", "9♦ 10♥ 7♣", False, 0, (2, 1)),  # the designer's example
        ("KS,KH,2C", "AS,AH,KC", False, 1, (0, 3)),
        ("5S,5H,9C", "5D,5D,2C", False, 0, (1, 0)),
        ("5S,5H,9C", "5D,5D,2C", True, None, (1, 0)),
        ("5S,2H,9C", "5D,3H,2C", False, None, (1, 1)),
    ],
)
def test_c7_part_against_part(first, second, two_parts, winner, parts_won):
    verdict = settle(parse_creature(first), parse_creature(second), two_parts)
    assert (verdict.winner, verdict.parts_won) == (winner, parts_won)


def test_c8_the_winner_sets_theirs_aside_and_a_tie_discards_both():
    won = play(dealt(WEAK, STRONG), Battle(0, 1)).state
    assert (won.victories, won.set_aside, won.discards) == ((0, 1, 0), STRONG, WEAK)
    tied = play(dealt(("5S", "2H", "9C"), ("5D", "3H", "2C")), Battle(0, 1)).state
    assert (tied.victories, len(tied.discards)) == ((0, 0, 0), 6)
    assert won.creatures == tied.creatures == (NO_CREATURE,) * 3


def test_c9_three_victories_win():
    assert play(replace(dealt(STRONG, WEAK), victories=(1, 2, 0)), Battle(0, 1)).state.winner is None
    state = play(replace(dealt(STRONG, WEAK), victories=(2, 2, 0)), Battle(0, 1)).state
    assert state.winner == 0
    refuses("C9", state, Pass(1))


def test_c10_an_empty_pile_is_refilled_from_discards_never_from_victories():
    before = replace(dealt(), pile=(), discards=WEAK, set_aside=STRONG)
    state = play(before, PlayPart(0, 0, Part.HEAD, "4S")).state
    assert (sorted(state.pile + state.hands[0][2:]), state.discards, state.set_aside) == (sorted(WEAK), (), STRONG)


def test_c11_a_real_card_is_unknown_until_shown_and_a_wrong_suit_may_be_discarded():
    state = play(start(Setup(NAMES[:2])).state, PlayPart(0, 1, Part.HEAD, "2H")).state
    assert state.creatures[1][0] == FaceDown(None, 0)
    refuses("C11", state, ShowWrongSuit(1, Part.HEAD, "2S"))
    state = play(state, ShowWrongSuit(1, Part.HEAD, "2H")).state
    assert (state.creatures[1], state.turn) == (NO_CREATURE, 1)


def test_c11_a_wrong_suit_in_a_battle_goes_to_the_table():
    battle = Battle(0, 1, (("KH", "8H", "JD"), WEAK))
    assert refuses("C11", built(), battle).can_allow
    assert play(built(), replace(battle, allow=("C11",))).state.victories == (1, 0)
    assert play(built(), replace(battle, allow=("C11",), forfeit=True)).state.victories == (0, 1)


def test_real_cards_work_knowing_only_parts_battles_and_victories():
    state = None
    for strong in (("AS", "AH", "AC"), ("KS", "KH", "KC"), ("QS", "QH", "QC")):
        state = built(state)
        assert Battle(0, 1) in legal_moves(state)
        state = play(state, Battle(1, 0, (strong, WEAK))).state
    assert (state.winner, state.victories, state.turn) == (1, (0, 3), None)


def test_the_table_can_correct_parts_and_victories():
    state = play(built(), CorrectPart(1, Part.BODY, False)).state
    assert refuses("C6", state, Battle(0, 1, (STRONG, WEAK))).can_allow
    assert play(state, CorrectPart(1, Part.BODY, True)).state.complete(1)
    assert play(state, CorrectVictories(0, 3)).state.winner == 0
    refuses("C11", dealt(), CorrectPart(0, Part.HEAD, True))


def test_regrow_each_fighter_at_once_plays_on_their_new_creature():
    state = play(dealt(STRONG, WEAK, regrow=True), Battle(0, 1)).state
    refuses("regrow", state, PlayPart(0, 1, Part.HEAD, "4S"))
    state = play(state, PlayPart(0, 0, Part.HEAD, "4S")).state
    state = play(state, legal_moves(state)[0]).state
    assert [sum(map(bool, creature)) for creature in state.creatures] == [1, 1, 0]
    assert (state.to_move, state.regrowing) == (1, ())


def test_the_victories_to_win_and_the_hand_are_house_rules():
    assert list(map(len, start(Setup(NAMES[:2], Options(hand_size=5), seed=1)).state.hands)) == [5, 5]
    assert play(dealt(STRONG, WEAK, victories=1), Battle(0, 1)).state.winner == 0
    assert play(dealt(victories=4), CorrectVictories(0, 3)).state.winner is None


def test_a_long_game_takes_a_second_deck_or_is_refused():
    assert Setup(NAMES[:4], Options(victories=5)).decks == 2
    with pytest.raises(Refusal, match="could need 72 cards, and there are 52"):
        start(Setup(NAMES[:4], Options(decks=1, victories=5)))
