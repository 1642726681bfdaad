import math
from dataclasses import replace

import pytest

from engine.draw.game import start
from engine.draw.moves import Attack, Correct, Defend, Erase, MoveObject, PlayModifier, PlayObject, Resign
from engine.draw.narrate import narrate
from engine.draw.options import PRESETS, Options, Placement, Side, Victory
from engine.draw.ring import propose_ring, suit_board
from engine.draw.state import Ending, Outcome, Setup
from engine.errors import RulesError
from tests.engine.draw_table import DECK, Table, setup, square


def test_instants_are_dealt_only_under_the_house_rule():
    assert "Duck" not in setup().cards and "Duck" in setup(instants=True).cards
    Table().put("a", 0, "Cannon", 30).put("b", 1, "Archer", 35).refuses("instants", Attack(0, "b", None, ("Charge",)))


@pytest.mark.parametrize(
    ("attack", "defence", "erased"), [((), (), 1), ((), ("Duck",), 0), (("Charge",), ("Duck",), 1)]
)
def test_instants_count_for_one_attack_and_the_defender_answers(attack, defence, erased):
    table = Table(instants=True).put("gun", 0, "Cannon", 30).put("foe", 1, "Archer", 35).put("keep", 1, "Castle", 60)
    table.refuses("instants", Erase(0, "foe"))
    table.play(Attack(0, "foe", instants=attack))
    assert table.state.to_move == 1
    table.refuses("instants", Defend(0))
    table.refuses("D2", Defend(1, ("Charge",)))
    table.play(Defend(1, defence))
    assert {each.id: each.power for each in table.state.objects(1)} == {"keep": 5} | ({} if erased else {"foe": 2})


def test_grid_counts_cells_and_a_diagonal_is_one_step():
    def table(left, top):
        return Table(grid=True, grid_cell_cm=5).put("gun", 0, "Cannon", 31, 11).put("foe", 1, "Archer", left, top)

    assert "foe" not in table(44, 24).play(Attack(0, "foe")).objects  # 15.6 cm away, but two cells
    assert "a range of 2 cells and the archer is 3 cells away" in str(table(45.5, 11).refuses("D7", Attack(0, "foe")))


@pytest.mark.parametrize(("spread", "sizes_cm"), [(1, [6, 10, 4]), (0.5, [6.5, 8.5, 5.5]), (0, [7, 7, 7])])
def test_size_spread_narrows_sizes_toward_their_middle(spread, sizes_cm):
    assert [card.size_cm for card in setup(size_spread=spread).cards.values()][:3] == sizes_cm


@pytest.mark.parametrize(
    ("board_cm", "most"), [((60, 45), 4), ((90, 60), 4), ((60, 90), 4), ((120, 90), 6), ((180, 120), 6)]
)
def test_territory_gap_cm_proposes_a_ring_that_passes_its_own_check(board_cm, most):
    for players in range(2, most + 1):
        ring = propose_ring(board_cm, players, PRESETS["revised"])
        sides_cm = [math.dist(ring.centres_cm[seat - 1], ring.centres_cm[seat]) for seat in range(players)]
        assert sides_cm == pytest.approx([ring.gap_cm + ring.across_cm] * players)
        start(Setup(tuple("abcdef"[:players]), board_cm, ring.outlines, DECK, PRESETS["revised"]))


def test_territory_gap_cm_refuses_a_tight_ring_or_a_small_board():
    with pytest.raises(RulesError, match=r"Red's and Green's territories are 31\.3 cm apart and should be 40 cm"):
        start(setup(3, territory_gap_cm=40))
    with pytest.raises(RulesError, match=r"cannot seat 3 players 35 cm apart.* 25 or less"):
        propose_ring((60, 45), 3, Options(territory_gap_cm=35))


def test_modifiers_per_turn_are_played_as_well_as_an_object():
    table = Table(modifiers_per_turn=2).put("gun", 0, "Cannon", 30).play(PlayModifier(0, "Spikes", "gun"))
    table.play(PlayObject(0, "Archer", square(16, 29), "bow"), PlayModifier(0, "Spikes", "bow"))
    table.refuses("D2", PlayModifier(0, "Spikes", "bow"))
    assert table.state.power(0) == 9


def test_refill_draws_back_to_five_and_reshuffles_the_discards():
    table = Table(seed=1, refill=True, hand=["Cannon"])
    table.state = replace(table.state, pile=("Castle",), discards=("Archer",) * 4, hands=(("Cannon",), ("Spikes",)))
    table.play(PlayObject(0, "Cannon", square(16, 29))).pass_turns(1)
    assert table.state.hands[1][:2] == ("Spikes", "Castle")
    assert (len(table.state.hands[1]), len(table.state.pile), table.state.discards) == (5, 2, ())


def test_refill_ends_at_the_round_limit_with_most_power_winning():
    table = Table(round=1, refill=True).put("keep", 1, "Castle", 60).pass_turns(39)
    assert table.state.outcome is None
    assert table.pass_turns(1).state.outcome == Outcome((1,), Ending.ROUND_LIMIT)


def hit_points(table):
    return {each.id: each.hit_points for each in table.state.drawings if not each.territory}


def test_hit_points_winners_lose_the_losers_power_strongest_first():
    table = Table(hit_points=True).put("bow", 0, "Archer", 34).put("a", 0, "Cannon", 30).put("b", 0, "Cannon", 44)
    table.put("keep", 1, "Castle", 40).play(Correct("keep", power=6)).put("far", 1, "Archer", 70).play(
        Attack(0, "keep")
    )
    assert hit_points(table) == {"bow": 2, "b": 4, "far": 2}


def test_hit_points_the_defender_wins_a_tie_and_is_worn_down():
    table = Table(hit_points=True).put("bow", 0, "Archer", 34).put("gun", 0, "Cannon", 30).put("home", 0, "Castle", 16)
    table.put("keep", 1, "Castle", 40).refuses("hit_points", Erase(0, "keep"))
    assert hit_points(table.play(Attack(0, "keep"))) == {"home": 8, "keep": 3}


def test_hit_points_the_last_two_can_fall_together():
    table = Table(hit_points=True).put("a", 0, "Archer", 30).put("b", 1, "Archer", 34).play(Attack(0, "b"))
    assert table.state.outcome == Outcome((0, 1), Ending.LAST_STANDING)


def test_movement_replaces_the_play_and_keeps_modifiers():
    Table().put("gun", 0, "Cannon", 30).refuses("movement", MoveObject(0, "gun", square(32, 29)))
    table = Table(movement=True).put("gun", 0, "Cannon", 30).put("keep", 0, "Castle", 50)
    table.play(PlayModifier(0, "Spikes", "gun")).pass_turns(2)
    assert "moves 4 cm and this is 4.5 cm" in str(table.refuses("movement", MoveObject(0, "gun", square(34.5, 29))))
    table.refuses("movement", MoveObject(0, "keep", square(51, 29)))
    table.refuses("D3", MoveObject(0, "gun", square(28, 27, 6)))
    gun = table.play(MoveObject(0, "gun", square(34, 29))).state.drawing("gun")
    assert (gun.box_cm[0], gun.power) == (34, 5)
    table.refuses("D2", PlayObject(0, "Archer", square(16, 29)))


def siege(players, victory, **options):
    """Red can take Blue's territory."""
    table = Table(players, victory=victory, territory_power=4, **options)
    return table.put("red", 0, "Castle", 71).put("spare", 1, "Archer", 60, 5)


def test_victory_last_territory_only_losing_it_puts_you_out():
    table = siege(3, Victory.LAST_TERRITORY).put("green", 2, "Archer", 68).play(Attack(0, "green"))
    assert table.state.out == ()
    table.pass_turns(2).play(Attack(0, "territory-1")).pass_turns(3)
    assert (table.state.out, table.objects, table.state.outcome) == ((1,), ["red"], None)
    assert table.play(Resign(2)).state.outcome.winners == (0,)


def test_victory_first_territory_finishes_the_round_and_the_taker_wins():
    table = siege(3, Victory.FIRST_TERRITORY).put("g1", 2, "Castle", 40, 5).put("g2", 2, "Castle", 45, 5)
    assert table.play(Attack(0, "territory-1")).state.to_move == 2
    assert table.pass_turns(1).state.outcome == Outcome((0,), Ending.TERRITORY_TAKEN)


def test_victory_first_territory_most_power_breaks_a_tie_between_takers():
    table = Table(4, victory=Victory.FIRST_TERRITORY, territory_power=4).put("red", 0, "Castle", 71)
    table.put("green", 2, "Castle", 44, 14).put("spare", 2, "Archer", 60, 5)
    table.play(Attack(0, "territory-1"), Attack(2, "territory-3"))
    assert table.state.outcome == Outcome((2,), Ending.TERRITORY_TAKEN)


@pytest.mark.parametrize(
    ("how", "reason"),
    [
        ({"instants": True, "deck": DECK[:5]}, "no instants"),
        ({"movement": True, "deck": DECK[1:2]}, "move distance"),
        ({"hit_points": True, "deck": (replace(DECK[0], hit_points=0),)}, "Cannon no hit points"),
        ({"grid": True, "grid_cell_cm": 10}, "every range is one cell"),
        ({"placement": Placement.ANYWHERE, "territory_gap_cm": 30}, "protects nobody"),
        ({"size_spread": float("nan")}, "from 0 to 1"),
    ],
)
def test_a_mix_that_makes_no_sense_is_refused_with_the_reason(how, reason):
    with pytest.raises(RulesError, match=reason):
        start(setup(**how))


def test_territory_gap_cm_may_fill_the_board_exactly():
    assert propose_ring((90, 60), 4, Options(territory_gap_cm=36)).gap_cm == 36


def test_hand_size_sets_the_deal_and_the_refill():
    table = Table(seed=1, hand_size=3, refill=True)
    assert list(map(len, table.state.hands)) == [3, 3]
    with pytest.raises(RulesError, match="at least 20 cards"):
        start(setup(deck=DECK[:1], hand_size=10))


def test_a_second_attack_may_follow_the_first_but_a_card_may_not():
    table = Table(attacks_per_turn=2, modifiers_per_turn=1).put("gun", 0, "Cannon", 30)
    table.put("a", 1, "Archer", 35).put("b", 1, "Archer", 40).put("c", 1, "Archer", 60)
    table.play(PlayModifier(0, "Spikes", "gun"), Erase(0, "a"))
    assert "before attacks" in str(table.refuses("D2", PlayObject(0, "Cannon", square(16, 29))))
    assert (table.play(Erase(0, "b")).objects, table.state.to_move) == (["gun", "c"], 1)


@pytest.mark.parametrize(("ties", "left"), [(Side.DEFENDER, ["gun", "foe"]), (Side.ATTACKER, ["gun"])])
def test_a_tie_goes_to_the_side_that_the_rules_name(ties, left):
    assert (
        Table(ties=ties).put("gun", 0, "Cannon", 30).put("foe", 1, "Cannon", 35).play(Attack(0, "foe")).objects == left
    )


def test_scale_multiplies_the_cards_the_link_and_the_ring():
    cannon = setup(scale=1.5).cards["Cannon"]
    assert (cannon.power, cannon.range_cm, cannon.size_cm, cannon.move_cm) == (3, 18, 9, 6)
    Table(scale=1.5).play(PlayObject(0, "Cannon", square(17.9, 29)))
    Table(scale=0.5).refuses("D5", PlayObject(0, "Cannon", square(16.2, 29)))
    ring = propose_ring((300, 120), 2, Options(scale=2))
    assert (ring.across_cm, ring.gap_cm) == (20, 66)


@pytest.mark.parametrize(
    ("board_cm", "players", "scale"),
    [
        ((60, 45), 2, 1),
        ((60, 45), 4, 0.7),
        ((90, 60), 4, 1),
        ((120, 90), 3, 1),
        ((180, 120), 4, 1.5),
        ((400, 120), 2, 2),
    ],
)
def test_the_proposed_lengths_suit_the_board(board_cm, players, scale):
    proposal = suit_board(board_cm, players, PRESETS["revised"])
    assert proposal.options.scale == scale and "close" not in proposal.text
    start(Setup(tuple("ABCD")[:players], board_cm, proposal.ring.outlines, DECK, proposal.options))


def test_printed_cards_keep_their_lengths_and_a_tight_board_is_pointed_out():
    proposal = suit_board((60, 45), 4, PRESETS["revised"], printed=True)
    assert proposal.options == PRESETS["revised"] and "21 cm apart. That is close" in proposal.text


def test_a_name_that_ends_a_sentence_keeps_its_own_mark():
    deck = (*DECK, replace(DECK[-1], name="Duck!"))
    table = Table(instants=True, deck=deck).put("gun", 0, "Cannon", 30).put("foe", 1, "Archer", 35)
    table.play(Attack(0, "foe", ruler_cm=(("gun", 11.8),)))
    assert narrate(table.state, table.events[-1]).endswith("with power 3. The ruler says 11.8 cm.")
    table.play(Defend(1, ("Duck!",)))
    assert narrate(table.state, table.events[0]) == "Blue's archer holds, 3 against 4, using Duck!"
