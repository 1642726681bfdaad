"""A game that goes by the rules needs no taps."""

import json
from dataclasses import replace

import pytest
import shapely

from engine.draw import moves
from engine.draw.options import Victory
from engine.errors import Refusal
from engine.reach import Outline, size
from inkref.errors import RequestError
from inkref.games.draw.by_hand import Merge, Split
from inkref.games.draw.referee import REFEREE
from inkref.games.draw.taps import Begin, ChooseCard
from inkref.games.draw.view import dispute
from inkref.referee.course import Undo
from inkref.referee.names import Renamed
from tests.inkref.referee.tables import Table, crown_on, face_off, line, sketch
from tools.render.drawings import Ink, draw, territory
from vision.marks import Mark


def test_territories_give_seats_and_whoever_draws_first_begins():
    table = Table(("red", "blue", "green"), begin=False)
    assert [seat.name for seat in table.course.record.seats] == ["Red", "Blue", "Green"]
    table.play("Cannon", "blue", table.homes[1], (70, 30))
    assert table.state.setup.names == ("Blue", "Green", "Red")
    assert (table.objects, table.asked) == ([(0, "Cannon")], [])


def test_a_territory_that_is_wiped_or_redrawn_during_set_up_is_followed():
    table = Table(begin=False)
    table.tap(Renamed(0, " Ana  B "))
    table.wipe(table.homes[1])
    table.write(territory((70, 30), "green", size_cm=10))
    assert [(seat.name, seat.pens) for seat in table.course.record.seats] == [
        ("Ana B", ("red",)),
        ("Green", ("green",)),
    ]


def test_territories_that_are_too_near_can_be_allowed():
    table = Table(begin=False, territory_gap_cm=50)
    table.play("Cannon", "red", table.homes[0], (15, 10))
    assert "should be 50 cm" in table.questions[0].text
    table.answer("allow")
    assert table.objects == [(0, "Cannon")]


def test_ink_that_was_there_before_the_game_is_left_alone():
    table = Table(begin=False)
    table.write(line("red", (70, 5), (80, 5), (80, 8)))
    table.tap(Begin(names=("Ana", "Bo"), order=(1, 0)))
    assert (table.state.setup.names, table.asked) == (("Bo", "Ana"), [])


@pytest.mark.parametrize("label", [True, False])
def test_d4_the_card_gives_the_numbers_and_the_label_is_no_part_of_the_object(label):
    table = Table()
    cannon = table.play("Cannon", "red", table.homes[0], (30, 30), label=label)
    logged = table.state.objects(0)[0]
    assert (logged.power, logged.range_cm, table.asked) == (4, 6, [])
    assert shapely.hausdorff_distance(logged.outline.possibly, cannon.shape) < 0.2


def test_a_drawing_made_in_sittings_is_one_object_even_if_it_starts_too_far_from_home():
    table = Table()
    table.show("Cannon")
    far, near = line("red", (24.5, 28), (27, 28), (27, 32), (24.5, 32)), line("red", (24.5, 28), (21, 30), (24.5, 32))
    table.write(far)
    assert (table.objects, len(table.hints)) == ([], 1)
    table.write(near)
    table.write(line("red", (27, 28), (27, 26.5)))
    assert (table.objects, table.asked) == ([(0, "Cannon")], [])
    assert table.state.objects(0)[0].outline.shape.bounds == pytest.approx((20.9, 26.4, 27.1, 32.1), abs=0.15)


def test_new_ink_that_touches_old_is_a_new_object():
    table = Table()
    table.show("Cannon")
    cannon = sketch("Cannon", "red", table.homes[0], (30, 30), gap_cm=0)
    table.write(cannon)
    assert shapely.hausdorff_distance(table.state.objects(0)[0].outline.shape, cannon.shape) < 0.35
    assert table.asked == []


def test_d3_an_oversized_drawing_is_asked_about_and_can_be_drawn_again():
    table = Table()
    table.show("Cannon")
    large = sketch("Cannon", "red", table.homes[0], (30, 30), size_cm=10)
    table.write(large)
    assert "Draw it smaller" in table.questions[0].text
    with pytest.raises(Refusal, match="not settled"):
        table.tap(moves.EndTurn(0))
    table.wipe(large)
    table.write(sketch("Cannon", "red", table.homes[0], (30, 30)))
    assert (table.objects, table.questions) == ([(0, "Cannon")], ())


def test_a_player_may_wipe_their_new_drawing_and_do_it_better():
    table = Table()
    table.wipe(table.play("Cannon", "red", table.homes[0], (30, 30)))
    table.write(better := sketch("Cannon", "red", table.homes[0], (30, 22), seed=2))
    assert (table.objects, table.asked) == ([(0, "Cannon")], [])
    assert shapely.hausdorff_distance(table.state.objects(0)[0].outline.shape, better.shape) < 0.2


def test_targets_are_announced_and_erasing_one_is_the_attack():
    table = face_off()
    assert table.said[-1] == "Red can erase Blue's castle."
    assert dispute(table.course.record, "object-3", "object-2")["prospect"]["wins"]
    table.wipe(table.blue)
    assert (REFEREE.winners(table.course.record), table.asked) == (("Red",), [])


def test_d9_a_wide_margin_asks_for_a_ruler():
    table = face_off()
    doubtful = Outline(table.red.shape.buffer(-0.05), at_least=table.red_first.shape)
    table.course.record = REFEREE.enter(table.course.record, moves.Correct("object-3", outline=doubtful))[0]
    table.course.record = REFEREE.enter(table.course.record, moves.Correct("object-1", power=0))[0]
    table.wipe(table.blue)
    assert table.topics == ["ruler"]
    table.answer("allow")
    assert REFEREE.winners(table.course.record) == ("Red",)


def test_d6_a_modifier_adds_to_its_object_and_leaves_its_border():
    table = face_off(blues="Tower")
    before = table.state.drawing("object-2").outline
    table.show("Crown")
    table.write(crown_on(table.blue))
    tower = table.state.drawing("object-2")
    assert (tower.power, tower.outline, table.state.turn.seat, table.asked) == (8, before, 1, [])


@pytest.mark.parametrize(("wearer", "seat"), [("red", 0), ("blue", 1)])
def test_the_ink_says_whose_an_extra_modifier_is(wearer, seat):
    table = face_off(blues="Tower", modifiers_per_turn=1)
    table.show("Crown")
    table.write(crown_on(getattr(table, wearer)))
    assert [each.owner for each in table.state.drawings if each.modifiers] == [seat] == [table.state.turn.seat]


def test_a_modifier_whose_ink_is_never_seen_is_not_lost():
    table = face_off(blues="Tower", modifiers_per_turn=1)
    table.show("Crown")
    table.show("Ghost")
    assert table.topics == ["modifier"]
    table.answer("object-1")
    assert (table.state.drawing("object-1").power, table.state.turn.seat) == (4, 1)


def test_a_modifier_shown_before_an_object_is_not_given_to_it_unasked():
    table = face_off(blues="Tower", modifiers_per_turn=1)
    table.show("Crown")
    table.show("Ghost")
    table.answer("next")
    ghost = sketch("Ghost", "blue", table.homes[1], (70, 12))
    table.write(ghost)
    table.write(crown_on(ghost))
    assert not any(each.modifiers for each in table.state.drawings)
    assert table.topics == ["modifier"]


@pytest.mark.parametrize(("answer", "wearer"), [("object-1", "Ghost"), ("new", "Castle")])
def test_an_unseen_modifier_is_placed_before_the_object_that_follows_it(answer, wearer):
    table = Table(modifiers_per_turn=1)
    ghost = table.play("Ghost", "red", table.homes[0], (30, 30))
    table.play("Tower", "blue", table.homes[1], (70, 30))
    table.tap(moves.EndTurn(1))
    table.show("Crown")
    table.play("Castle", "red", ghost, (30, 15))
    assert (table.topics, len(table.objects)) == (["modifier"], 2)
    table.answer(answer)
    assert [each.card for each in table.state.drawings if each.modifiers] == [wearer]
    assert (table.objects[-1], table.questions) == ((0, "Castle"), ())


def test_with_no_card_the_label_is_offered_as_a_guess():
    table = Table()
    table.write(sketch("Cannon", "red", table.homes[0], (30, 30), label=True))
    assert [choice.id for choice in table.questions[0].choices] == ["label", "card:Cannon", "ignore"]
    table.answer("label")
    assert (table.state.objects(0)[0].power, table.state.objects(0)[0].range_cm) == (4, pytest.approx(6, abs=0.2))


def test_the_next_pen_ends_a_turn_and_the_card_may_come_after_the_ink():
    table = Table()
    table.play("Cannon", "red", table.homes[0], (30, 30))
    table.write(sketch("Castle", "blue", table.homes[1], (70, 30)))
    assert (table.state.turn.seat, table.topics) == (1, ["card"])
    table.show("Castle")
    assert (table.objects, table.questions) == ([(0, "Cannon"), (1, "Castle")], ())


def test_a_card_laid_while_someone_is_at_the_board_waits_for_their_attack():
    table = face_off(victory=Victory.LAST_TERRITORY)
    table.show("Ghost", busy=True)
    table.wipe(table.blue)
    assert (table.objects, table.state.turn.seat, table.asked) == ([(0, "Ghost"), (0, "Cannon")], 1, [])


def test_a_shared_pen_takes_turns_by_card_or_by_tap():
    table = Table(("black", "black"))
    first = table.play("Cannon", "black", table.homes[0], (30, 30))
    table.play("Castle", "black", table.homes[1], (70, 30))
    table.tap(moves.EndTurn(1))
    table.write(sketch("Ghost", "black", first, (24, 10)))
    table.tap(ChooseCard(0, "Ghost"))
    assert table.objects == [(0, "Cannon"), (1, "Castle"), (0, "Ghost")]


def test_movement_is_wiping_your_own_object_and_drawing_it_nearby():
    table = face_off(reds="Ghost", blues="Cannon", movement=True)
    table.wipe(table.blue)
    table.write(table.blue.moved((0, 4)))
    assert (
        table.state.drawing("object-2").outline.shape.centroid.distance(table.blue.moved((0, 4)).shape.centroid) < 0.2
    )
    assert (table.state.turn.seat, table.state.turn.played, table.questions) == (1, True, ())


def test_instants_are_shown_as_cards_and_the_attack_is_declared():
    table = face_off(blues="Tower", instants=True)
    table.show("Meteor")
    table.tap(moves.Attack(0, "object-2", ("object-3",)))
    assert table.state.fight.power == 7
    table.show("Wall")
    assert ("Blue's tower holds, 7 against 9, using Wall." in table.said, table.state.turn.seat) == (True, 1)


def test_under_instants_a_wipe_is_no_attack_until_it_is_declared():
    table = face_off(instants=True)
    table.wipe(table.blue)
    assert "Declare an attack" in table.questions[0].text
    table.tap(moves.Attack(0, "object-2"))
    assert REFEREE.winners(table.course.record) == ("Red",)


def test_a_dealt_hand_is_secret_and_a_seat_acts_only_for_itself():
    table = Table(seed=5)
    hand = table.state.hands[0]
    views = [REFEREE.view(table.course.record, seat) for seat in (0, 1, None)]
    assert [tuple(view["hands"][0]) for view in views] == [hand, (None,) * 6, (None,) * 6]
    offers = [REFEREE.actions(table.course.record, table.sight, seat) for seat in (0, 1, None)]
    assert ['"card"' in json.dumps(each) for each in offers] == [True, False, False]
    assert "seed" not in json.dumps(views)
    card = next(name for name in hand if name != "Crown")
    for tap in ChooseCard(0, card), moves.EndTurn(0), moves.Correct("territory-0", power=9), Undo():
        with pytest.raises(RequestError):
            table.tap(tap, seat=1)
    with pytest.raises(RequestError):
        table.tap(moves.Attack(0, "territory-1", ruler_cm=(("object-1", 0),)), seat=0)
    table.tap(ChooseCard(0, card), seat=0)
    table.write(sketch(card, "red", table.homes[0], (30, 30)))
    assert table.objects == [(0, card)]


def test_an_undone_call_is_asked_about_and_not_made_again():
    table = face_off(victory=Victory.LAST_TERRITORY)
    table.wipe(table.blue)
    table.tap(Undo())
    assert (len(table.objects), table.state.turn.seat, table.topics) == (3, 0, ["undone"])
    table.write(replace(table.blue, body=draw("castle", table.blue.centre_cm, "blue", size_cm=5.5, seed=9).body))
    assert (len(table.objects), table.questions) == (3, ())


def test_undo_lets_the_card_be_chosen_again():
    table = Table()
    table.play("Cannon", "red", table.homes[0], (30, 30))
    table.tap(Undo())
    table.tap(ChooseCard(0, "Ghost"))
    assert (table.objects, table.questions) == ([(0, "Ghost")], ())


def test_merged_and_split_objects_are_still_known_by_their_ink():
    table = face_off(victory=Victory.LAST_TERRITORY)
    table.tap(Merge("object-1", "object-3"))
    assert size(table.state.drawing("object-1").outline).cm > 10
    table.tap(Split("object-1", Outline(table.red.shape.convex_hull.buffer(0.3)), "Cannon"))
    table.wipe(table.blue)
    assert (table.objects, table.asked) == ([(0, "Ghost"), (0, "Cannon")], [])


def test_an_outline_drawn_on_the_screen_takes_the_ink_inside_it():
    table = Table()
    castle = sketch("Castle", "blue", table.homes[1], (70, 30))
    table.write(Ink.of(castle.body.strokes, castle.body.pen))
    table.tap(moves.AddObject(1, "Castle", Outline(shapely.Point(castle.centre_cm).buffer(4))))
    assert shapely.hausdorff_distance(table.state.objects(1)[0].outline.shape, castle.shape) < 0.2
    assert table.questions == ()


def test_an_object_placed_by_hand_is_not_missed_by_the_camera():
    table = Table()
    table.tap(moves.PlayObject(0, "Cannon", Outline(shapely.Point(24, 30).buffer(3))))
    table.look()
    assert (table.objects, table.asked) == ([(0, "Cannon")], [])


def test_a_stroke_that_only_the_whole_picture_shows_is_a_modifiers_only_if_it_came_after_the_card():
    table = face_off(blues="Ghost", modifiers_per_turn=1)
    unnoticed = [crown_on(table.blue).moved((0, 0.8))]

    def retrace():
        return [Mark(ink.pen.name, ink.shape) for ink in table.board.inks + unnoticed]

    table.show("Crown", retrace=retrace)
    table.look(retrace=retrace)
    assert not any(each.modifiers for each in table.state.drawings)
    unnoticed.append(crown_on(table.red_first).moved((0, 0.8)))
    table.look(retrace=retrace)
    assert [each.id for each in table.state.drawings if each.modifiers] == ["object-1"]


def test_a_finishing_touch_that_only_the_whole_picture_shows_moves_the_border():
    table = Table()
    table.show("Cannon")
    table.write(box := line("red", (21, 28), (24, 28), (24, 32), (21, 32), (21, 28)))
    for _ in range(2):
        table.look(retrace=lambda: [Mark("red", ink.shape) for ink in (box, line("red", (24, 30), (24.9, 30)))])
    assert table.state.objects(0)[0].outline.shape.bounds[2] == pytest.approx(25, abs=0.1)
    assert (table.said.count("Red's cannon has changed."), table.asked) == (1, [])
