from dataclasses import replace

import pytest
import shapely

from engine.draw import moves
from engine.draw.cards import Card, Kind, Label
from engine.draw.game import start
from engine.draw.legal import legal_moves
from engine.draw.moves import AddInk, Attack, Discard, EndTurn, Erase, PlayModifier, PlayObject
from engine.draw.narrate import narrate
from engine.draw.options import Placement
from engine.draw.shots import prospects, ruling, shot
from engine.draw.state import Ending, Outcome
from engine.errors import Refusal, RulesError
from engine.events import Overruled
from engine.reach import Call, Outline
from tests.engine.draw_table import DECK, Table, ring, setup, square


def stroke(*points):
    return Outline(shapely.LineString(points).buffer(0.15))


def test_d1_each_player_has_a_territory_and_five_cards():
    state, events = start(setup(3, seed=1))
    assert [(each.owner, each.territory) for each in state.drawings] == [(0, True), (1, True), (2, True)]
    assert [len(event.cards) for event in events[:3]] == [5, 5, 5]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"names": ("Red",)}, "2 to 6 players"),
        ({"territories": (ring(10, 30),)}, "one territory"),
        ({"territories": (ring(10, 30), ring(15, 30))}, "overlap"),
        ({"territories": (ring(10, 30), ring(88, 30))}, "Blue's territory runs off"),
        ({"deck": (replace(DECK[0], copies=9),)}, "too small"),
        ({"deck": DECK + DECK[:1]}, "same name"),
        ({"rules_version": 99}, "version 99"),
    ],
)
def test_d1_a_bad_set_up_is_refused(change, words):
    with pytest.raises(RulesError, match=words):
        start(replace(setup(), **change))


def test_d2_take_a_card_play_one_and_attack_once_with_it():
    table = Table(seed=1, hand=["Cannon", "Archer"]).put("foe", 1, "Archer", 24).put("other", 1, "Archer", 24, 33)
    table.refuses("D2", EndTurn(0))
    table.refuses("D2", PlayObject(0, "Castle", square(16, 29)))
    assert str(table.refuses("D2", EndTurn(1))) == "It is Red's turn."
    table.play(PlayObject(0, "Cannon", square(16, 29)))
    table.refuses("D2", PlayObject(0, "Archer", square(16, 32)))
    table.play(Attack(0, "foe"))
    assert "foe" not in table.objects
    assert (table.state.to_move, len(table.state.hands[1])) == (1, 6)
    table.refuses("D2", Attack(0, "other"))


def test_d2_no_attacks_in_the_first_round():
    table = Table(round=1).put("gun", 0, "Cannon", 30).put("foe", 1, "Archer", 35)
    table.refuses("D2", Attack(0, "foe"))
    assert "foe" not in table.pass_turns(2).play(Attack(0, "foe")).objects


def test_d3_size_has_fifteen_per_cent_of_grace():
    def line(length_cm, **errors):
        return PlayObject(0, "Cannon", Outline(shapely.LineString([(16, 30), (16 + length_cm, 30)]), **errors))

    assert Table().play(line(6.9)).objects
    assert "7 cm across and its card allows 6 cm" in str(Table().refuses("D3", line(7)))
    assert Table().play(line(7, edge_error_cm=0.1)).objects
    Table().refuses("D3", PlayObject(0, "Cannon", square(16, 28, 5)))  # the diagonal counts
    Table().refuses("D3", PlayObject(0, "Cannon", None))


def test_d3_a_drawing_made_in_sittings_is_checked_whole():
    table = Table().play(PlayObject(0, "Cannon", square(16, 29), "gun"), AddInk(0, square(16, 29, 4)))
    assert table.state.drawing("gun").box_cm == (16, 29, 20, 33)
    table.refuses("D3", AddInk(0, square(16, 29, 6)))


def test_d4_the_card_counts_and_a_label_stands_in_for_an_unseen_one():
    known = Table().play(PlayObject(0, "Cannon", square(16, 29), "a")).state.drawing("a")
    read = Table().play(PlayObject(0, Label(4, 7.5, 0.2), square(16, 20, 15), "a")).state.drawing("a")
    assert (known.power, known.range_cm, read.power, read.range_cm, read.card) == (3, 12, 4, 7.5, None)
    Table(seed=1).refuses("D4", PlayObject(0, Label(4, 7.5), square(16, 29)))


def test_d5_a_new_object_is_connected_or_inside_home():
    assert Table().play(PlayObject(0, "Cannon", square(17, 29))).objects
    assert Table().play(PlayObject(0, "Archer", square(9.8, 29.8, 0.4))).objects
    assert "2.1 cm from Red's territory" in str(Table().refuses("D5", PlayObject(0, "Cannon", square(17.1, 29))))
    assert Table().play(PlayObject(0, "Cannon", square(17.1, 29, edge_error_cm=0.15))).objects


def test_d5_an_object_cut_off_from_home_fights_on_and_can_be_built_from():
    table = Table().put("far", 0, "Cannon", 50).put("foe", 1, "Archer", 40)
    assert table.play(PlayObject(0, "Archer", square(53, 29), "new"), Attack(0, "foe")).objects == ["far", "new"]


@pytest.mark.parametrize(
    ("outline", "words"),
    [(square(-1, 10), "off the board"), (square(79, 29), "in Blue's territory"), (square(42, 29), "Blue's archer")],
)
def test_d5_even_anywhere_keeps_to_clear_board(outline, words):
    table = Table(placement=Placement.ANYWHERE).put("foe", 1, "Archer", 40)
    assert words in str(table.refuses("D5", PlayObject(0, "Cannon", outline)))
    assert len(table.play(PlayObject(0, "Cannon", square(60, 5))).objects) == 2


CUT_BY_THE_OLD_INK = Outline(stroke((42, 28), (42, 32)).shape.difference(stroke((39, 30), (45, 30)).shape))


@pytest.mark.parametrize(
    ("old", "new", "crosses"),
    [
        (square(40, 29), square(42, 29), False),
        (square(40, 29), square(41, 29.5), True),
        (ring(40, 30, 2), ring(43.8, 30, 2), False),
        (ring(40, 30, 2), ring(42, 30, 2), True),
        (ring(40, 30, 2), stroke((40, 30), (45, 30)), True),
        (stroke((39, 30), (45, 30)), stroke((42, 29.9), (42, 34)), False),
        (stroke((39, 30), (45, 30)), stroke((39, 30.3), (45, 30.3)), False),
        (stroke((39, 30), (45, 30)), stroke((42, 28), (42, 32)), True),
        (stroke((39, 30), (45, 30)), CUT_BY_THE_OLD_INK, True),
    ],
)
def test_d5_you_may_touch_your_own_ink_but_not_cross_it(old, new, crosses):
    table, move = Table().play(moves.AddObject(0, "Castle", old)), PlayObject(0, "Castle", new)
    assert "crosses" in str(table.refuses("D5", move)) if crosses else len(table.play(move).objects) == 2


def test_d6_modifiers_add_up_on_your_own_object_and_leave_its_border():
    table = Table().put("gun", 0, "Cannon", 30).put("foe", 1, "Archer", 60)
    table.refuses("D6", PlayModifier(0, "Spikes", "foe"))
    table.refuses("D6", PlayModifier(0, "Spikes", "territory-0"))
    for card in ("Spikes", "Telescope", Label(power=1)):
        table.play(PlayModifier(0, card, "gun")).pass_turns(2)
    gun = table.state.drawing("gun")
    assert (gun.power, gun.range_cm, gun.outline) == (6, 15, square(30, 29))


def test_d7_equal_range_reaches_and_more_is_refused_in_a_players_words():
    assert "foe" not in Table().put("gun", 0, "Cannon", 30).put("foe", 1, "Archer", 44).play(Attack(0, "foe")).objects
    refusal = Table().put("gun", 0, "Cannon", 30).put("keep", 1, "Castle", 46.3).refuses("D7", Attack(0, "keep"))
    assert str(refusal) == "The cannon has a range of 12 cm and the castle is 14.3 cm away."
    assert refusal.about == ("gun", "keep")


def test_d7_any_of_them_may_join_in_and_all_do_by_default():
    def table():
        return Table().put("a", 0, "Cannon", 30).put("b", 0, "Cannon", 34).put("keep", 1, "Castle", 40)

    assert "keep" not in table().play(Attack(0, "keep")).objects
    assert "keep" in table().play(Attack(0, "keep", ("a", "a"))).objects
    table().refuses("D7", Attack(0, "keep", ("keep",)))
    table().refuses("D7", Attack(0, "a"))


def test_d8_distance_is_nearest_ink_to_nearest_ink_and_nothing_blocks():
    state = Table().put("gun", 0, "Cannon", 30).put("wall", 1, "Castle", 33, 32).put("foe", 1, "Archer", 38, 39).state
    aimed = shot(state, state.drawing("gun"), state.drawing("foe"))
    assert (aimed.gap.cm, aimed.gap.from_cm, aimed.gap.to_cm, aimed.reaches) == (10, (32, 31), (38, 39), True)


def test_d9_too_close_to_call_goes_to_the_attacker_unless_the_table_measures():
    table = Table().put("gun", 0, "Cannon", 30, edge_error_cm=0.3).put("foe", 1, "Archer", 44.2)
    (aimed,) = prospects(table.state, 0)[0].shots
    assert aimed.call is Call.TOO_CLOSE and "goes to the attacker" in ruling(table.state, aimed)
    table.refuses("D7", Attack(0, "foe", ruler_cm=(("gun", 12.2),)))
    assert "foe" not in table.play(Attack(0, "foe")).objects


def test_d9_a_margin_over_five_mm_asks_for_a_ruler_only_when_it_matters():
    table = Table().put("gun", 0, "Cannon", 30, edge_error_cm=0.6).put("foe", 1, "Archer", 44.2)
    assert prospects(table.state, 0)[0].wins is None
    assert "ruler" in str(table.refuses("D9", Attack(0, "foe")))
    before = table.state
    assert "foe" not in table.play(Attack(0, "foe", ruler_cm=(("gun", 11.9),))).objects
    table.state = before
    assert "foe" not in table.put("near", 0, "Cannon", 40).play(Attack(0, "foe")).objects


def test_d10_it_takes_strictly_more_power():
    table = Table().put("gun", 0, "Cannon", 30).put("bow", 0, "Archer", 34).put("keep", 1, "Castle", 40)
    assert "needs more than 5" in str(table.refuses("D10", Erase(0, "keep")))
    before = table.state.drawings
    assert table.play(Attack(0, "keep")).state.drawings == before
    assert "Blue's castle holds, 5 against 5." in [narrate(table.state, event) for event in table.events]


def test_d11_losing_your_last_object_puts_you_out_and_the_last_one_left_wins():
    table = Table(3).put("gun", 0, "Cannon", 30).put("blue", 1, "Archer", 35).put("green", 2, "Archer", 30, 35)
    table.refuses("D11", Attack(0, "territory-1"))
    table.play(Erase(0, "blue"))
    assert (table.state.out, table.state.to_move) == ((1,), 2)
    assert "territory-1" in table.state.erased
    table.pass_turns(1).play(Attack(0, "green"))
    assert table.state.outcome == Outcome((0,), Ending.LAST_STANDING)
    table.refuses("D11", EndTurn(0))
    assert legal_moves(table.state) == ()


def test_d12_an_opening_hand_with_no_object_is_redealt():
    deck = (replace(DECK[0], copies=3), Card("Spikes", Kind.MODIFIER, 2, copies=30))
    for seed in range(20):
        assert all("Cannon" in hand[:5] for hand in start(setup(3, seed, deck)).state.hands)


def test_d12_with_no_playable_card_discard_one():
    Table(seed=1, hand=["Spikes", "Cannon"]).refuses("D2", Discard(0, "Spikes"))
    table = Table(seed=1, hand=["Spikes", "Telescope"])
    assert legal_moves(table.state) == (Discard(0, "Spikes"), Discard(0, "Telescope"))
    assert table.play(Discard(0, "Spikes"), EndTurn(0)).state.hands[0] == ("Telescope",)


@pytest.mark.parametrize(("blues", "winners"), [("Castle", (1,)), ("Cannon", (0, 1))])
def test_d12_a_quiet_round_on_an_empty_deck_ends_it_and_ties_are_shared(blues, winners):
    table = Table().put("foe", 1, blues, 60).pass_turns(4)
    table.state = replace(table.state, pile=())
    table.play(PlayObject(0, "Cannon", square(16, 29))).pass_turns(2)
    assert table.state.outcome is None and table.state.pile == ()
    assert table.pass_turns(1).state.outcome == Outcome(winners, Ending.QUIET_ROUND)


def test_d13_erasing_your_own_ink_or_a_dead_object_is_never_an_attack():
    table = Table().put("gun", 0, "Cannon", 30).put("foe", 1, "Archer", 35).put("keep", 1, "Castle", 60)
    assert "Redraw the cannon" in str(table.refuses("D13", Erase(0, "gun")))
    table.play(Erase(0, "foe")).pass_turns(1).refuses("D13", Erase(0, "foe"))
    table.refuses("D13", AddInk(0, square(30, 29, 3)))  # a redrawn object keeps its logged shape


def test_d13_the_table_may_allow_an_accident_and_only_that_one():
    too_big_and_far = PlayObject(0, "Archer", square(30, 29, 5))
    assert Table().refuses("D3", too_big_and_far).can_allow
    Table().refuses("D5", replace(too_big_and_far, allow=("D3",)))
    table = Table().play(replace(too_big_and_far, allow=("D3", "D5")))
    assert [event.rule for event in table.events if isinstance(event, Overruled)] == ["D3", "D5"]
    with pytest.raises(Refusal, match="not in your hand"):
        Table(seed=1, hand=["Archer"]).play(PlayObject(0, "Castle", square(16, 29), allow=("D2",)))


def test_real_cards_are_unknown_until_shown_and_are_counted():
    table = Table(deck=(replace(DECK[0], copies=1), DECK[1]))
    assert set(table.state.hands[0]) == {None}
    table.play(PlayObject(0, "Cannon", square(16, 29)), EndTurn(0))
    assert "played already" in str(table.refuses("D2", PlayObject(1, "Cannon", square(72, 29))))
    assert table.play(EndTurn(1)).state.discards == ("Cannon", None)


def test_corrections_take_no_turn_and_put_nobody_out():
    table = Table().put("a", 0, "Cannon", 30).put("b", 1, "Archer", 60).play(PlayModifier(0, "Spikes", "a"))
    turn = table.state.turn
    fixed = table.play(moves.Correct("a", owner=1, card="Castle", range_cm=4.5), moves.RemoveObject("b")).state
    assert [(each.id, each.power, each.range_cm) for each in fixed.objects(1)] == [("a", 7, 4.5)]
    assert (fixed.turn, fixed.out) == (turn, ())
    table.refuses("D1", moves.RemoveObject("territory-0"))
    table.refuses("D3", moves.AddObject(0, "Cannon", square(5, 5), "b"))


def test_a_player_may_resign_out_of_turn():
    table = Table(3).play(moves.Resign(1))
    assert table.state.to_move == 0
    assert table.play(moves.Resign(0)).state.outcome.winners == (2,)
