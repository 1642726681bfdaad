"""Before a camera: a bot whose drawings have no ink, and a card that has no numbers until its player chooses them."""

from dataclasses import replace

import numpy as np
import pytest
import shapely

from engine.draw import moves
from engine.draw.cards import Card, Kind, Wild
from engine.draw.options import Options, Victory
from engine.draw.ring import propose_ring
from engine.errors import Refusal
from engine.reach import Outline
from inkref.games.draw.plan import Plan
from inkref.games.draw.referee import REFEREE
from inkref.games.draw.taps import Begin, ChooseCard
from inkref.referee.course import Course, Undo
from tests.inkref.referee.tables import DECK, Table, sketch

CANNONS = (replace(DECK[0], copies=40),)


@pytest.fixture
def table():
    """Red has drawn, and the bot is to move."""
    table = Table(("red",), begin=False, victory=Victory.LAST_TERRITORY, territory_gap_cm="auto")
    table.rematch(deck=CANNONS, seed=1, players=2, bots=(1,))
    table.tap(Begin())
    table.tap(ChooseCard(0, "Cannon"))
    table.red = sketch("Cannon", "red", table.homes[0], (40, 30))
    table.write(table.red)
    table.tap(moves.EndTurn(0))
    return table


def bot_plays(table):
    while move := REFEREE.bot_tap(table.course.record):
        table.tap(move[1], move[0])


def bot_draws_beside_red(table, **numbers):
    beside = sketch("Cannon", "blue", table.red, (60, 30), gap_cm=3).shape.convex_hull
    table.tap(moves.AddObject(1, "Cannon", Outline(beside), "near"))
    table.tap(moves.Correct("near", **numbers))


def test_nobody_waits_for_a_bots_ink(table):
    bot_plays(table)
    table.look()
    assert (table.state.setup.names, table.state.to_move) == (("Red", "Bot"), 0)
    assert (table.objects, table.asked, table.hints) == ([(0, "Cannon"), (1, "Cannon")], [], ())


def test_a_bots_drawing_is_measured_against_ink_and_erased_by_a_tap(table):
    bot_plays(table)
    bot_draws_beside_red(table, power=1)
    (prospect,) = REFEREE.view(table.course.record, None)["prospects"]
    assert prospect["shots"][0]["gap"]["cm"] == pytest.approx(3, abs=0.3)
    table.tap(moves.Attack(0, "near", allow=("D2",)))
    assert ("near" in table.state.erased, table.course.record.to_wipe, table.asked) == (True, [], [])


def test_what_a_bot_erases_is_to_be_wiped_and_wiping_it_is_no_attack(table):
    bot_plays(table)
    bot_draws_beside_red(table, power=9)
    table.tap(moves.EndTurn(0, allow=("D2",)))
    bot_plays(table)
    assert [each.id for each in table.course.record.to_wipe] == ["object-1"]
    table.wipe(table.red)
    assert (table.course.record.to_wipe, table.state.to_move, table.asked) == ([], 0, [])


def test_an_undo_takes_back_the_bots_turn_with_the_tap_before_it(table):
    bot_plays(table)
    table.tap(Undo())
    assert (table.objects, table.state.to_move, table.questions) == ([(0, "Cannon")], 0, ())


@pytest.mark.parametrize("bots", [(0,), (1,), (0, 2), (0, 1, 3), (1, 2, 3)])
def test_bots_take_any_seats_and_play_goes_round_the_ring(bots):
    plan = Plan((120, 90), CANNONS, Options(territory_gap_cm="auto"), seed=1, players=4, bots=bots)
    course = Course(REFEREE, plan)
    course.enter(course.tapped(Begin(("Ana", "Ben", "Cy")[len(bots) - 1 :]), None, None, ()))
    assert REFEREE.bots(course.record) == bots
    ring = propose_ring(plan.board_cm, 4, plan.options)
    homes_cm = [seat.territory.shape.centroid.coords[0] for seat in course.record.seats]
    assert np.allclose(homes_cm, ring.centres_cm, atol=0.1)


def test_a_phone_cannot_undo_an_attack_once_a_bot_has_shown_its_defence():
    table = Table(("red",), begin=False, victory=Victory.LAST_TERRITORY, instants=True, attacks_per_turn=2)
    table.rematch(deck=(replace(DECK[0], copies=20), replace(DECK[-1], copies=20)), seed=1, players=2, bots=(1,))
    table.sight = None
    for tap in Begin(), moves.EndTurn(0, allow=("D2",)), moves.EndTurn(1, allow=("D2",)):
        table.tap(tap)
    table.tap(moves.AddObject(1, "Cannon", Outline(shapely.box(30, 28, 34, 32)), "near"))
    table.tap(moves.Correct("near", power=2))
    table.tap(moves.PlayObject(0, "Cannon", Outline(shapely.box(21, 28, 26, 32))), seat=0)
    table.tap(moves.Attack(0, "near"), seat=0)
    assert table.course.undoers == {None, 0}
    table.tap(REFEREE.bot_tap(table.course.record)[1], seat=1)
    assert ("Wall" in table.state.discards, table.state.to_move, table.course.undoers) == (True, 0, {None})


def test_a_bot_needs_the_app_to_deal():
    with pytest.raises(Refusal, match="real cards"):
        Table().rematch(players=2, bots=(1,))


def test_a_wild_card_that_the_camera_sees_waits_for_its_name_and_numbers():
    table = Table(begin=False)
    table.rematch(deck=(*DECK, Card("Anything", Kind.OBJECT, 6, 9, 9, 5, budget=24)))
    table.show("Anything")
    table.write(sketch("Ghost", "red", table.homes[0], (30, 30)))
    assert (table.objects, table.topics) == ([], ["wild"])
    with pytest.raises(Refusal, match="costs"):
        table.tap(ChooseCard(0, "Anything", Wild("Angry toaster", 6, 9, 9)))
    table.tap(ChooseCard(0, "Anything", Wild("Angry toaster", 4, 6, 6)))
    assert list(table.course.headlines.values())[-1] == "Red draws Angry toaster."
    assert (table.state.objects(0)[0].power, table.course.record.held, table.questions) == (4, (), ())
