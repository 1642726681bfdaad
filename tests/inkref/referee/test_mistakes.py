"""The mistakes that people make. None may change the game silently, and each has a way on."""

import numpy as np
import pytest

from engine.draw import moves
from engine.draw.options import Victory
from engine.errors import Refusal
from tests.inkref.referee.tables import Table, crown_on, face_off, half_of, line, sketch
from tools.render.drawings import Ink, draw, territory
from vision.marks import Mark

THREE = [(0, "Ghost"), (1, "Castle"), (0, "Cannon")]


@pytest.fixture
def duel():
    return face_off(victory=Victory.LAST_TERRITORY)


def again(drawing, pen=None):
    """As someone redraws it from memory."""
    return draw(drawing.name, np.add(drawing.centre_cm, (0.4, -0.3)), pen or drawing.colour, size_cm=5.8, seed=7)


def test_drawing_out_of_turn_waits_for_that_turn():
    table = Table(("red", "blue", "green"))
    table.play("Cannon", "red", table.homes[0], (15, 10))
    table.write(sketch("Ghost", "green", table.homes[2], (10, 52)))
    assert (table.objects, table.state.turn.seat, table.topics) == ([(0, "Cannon")], 0, ["ink"])
    table.play("Castle", "blue", table.homes[1], (70, 30))
    table.show("Ghost")
    assert (table.objects, table.questions) == ([(0, "Cannon"), (1, "Castle"), (2, "Ghost")], ())


def test_a_player_who_is_skipped_is_skipped_only_if_the_table_says_so():
    table = Table()
    table.play("Castle", "blue", table.homes[1], (70, 30))
    assert (table.objects, table.topics) == ([], ["ink"])
    table.answer("next")
    assert table.objects == [(1, "Castle")]


def test_a_forgotten_label_may_be_written_turns_later(duel):
    labelled = draw("castle", (0, 0), "blue", size_cm=5.5, power=3, range_cm=3)
    labelled = labelled.moved(duel.blue.centre_cm - labelled.centre_cm)
    duel.write(labelled.line, labelled.number)
    assert (duel.objects, duel.state.turn.seat, duel.asked) == (THREE, 0, [])


def test_a_label_written_after_the_attack_is_no_new_turn(duel):
    duel.wipe(duel.blue)
    labelled = draw("cannon", (0, 0), "red", size_cm=5.5, power=4, range_cm=6)
    labelled = labelled.moved(duel.red.centre_cm - labelled.centre_cm)
    duel.write(labelled.line, labelled.number)
    assert (duel.state.turn.seat, duel.asked) == (1, [])


def test_wiping_a_label_is_no_attack():
    table = Table()
    cannon = table.play("Cannon", "red", table.homes[0], (30, 30), label=True)
    table.play("Castle", "blue", table.homes[1], (70, 30))
    table.wipe(cannon.line, cannon.number)
    assert (len(table.objects), table.asked) == (2, [])


@pytest.mark.parametrize("pen", ["blue", "red"])
def test_d13_a_target_that_was_too_strong_is_redrawn_and_keeps_its_shape(pen):
    table = face_off(blues="Tower")
    logged = table.state.drawing("object-2")
    table.wipe(table.blue)
    assert (table.questions[0].about, table.questions[0].text[-17:]) == (("object-2",), "Redraw the tower.")
    table.write(again(table.blue, pen))
    assert (table.state.drawing("object-2"), table.state.turn.seat, table.questions) == (logged, 0, ())


def test_the_table_may_allow_an_illegal_attack():
    table = face_off(blues="Tower")
    table.wipe(table.blue)
    table.answer("allow")
    assert table.state.outcome.winners == (0,)


def test_what_was_wiped_illegally_is_not_counted_when_a_later_turn_makes_it_legal():
    table = face_off(blues="Tower")
    table.wipe(table.blue)
    table.play("Ghost", "blue", table.homes[1], (70, 30))
    table.tap(moves.Correct("object-2", power=1))
    table.play("Ghost", "red", table.homes[0], (15, 10))
    assert ((1, "Tower") in table.objects, table.topics) == (True, ["missing"])


def test_wiping_your_own_object_is_no_attack(duel):
    duel.wipe(duel.red_first)
    assert (duel.objects, "your own ink" in duel.questions[0].text) == (THREE, True)
    duel.answer("excuse")
    assert (duel.objects, duel.questions) == (THREE, ())


def test_a_neighbour_wiped_along_with_the_target_is_asked_for(duel):
    duel.wipe(duel.blue, duel.red_first)
    assert (duel.objects, duel.topics) == ([(0, "Ghost"), (0, "Cannon")], ["missing"])
    duel.write(again(duel.red_first))
    assert (duel.state.turn.seat, duel.questions) == (1, ())


def test_half_a_wipe_may_be_finished(duel):
    duel.board.inks.append(half := half_of(duel.blue))
    duel.wipe(duel.blue)
    assert (duel.objects, "half wiped" in duel.hints[0]) == (THREE, True)
    duel.wipe(half)
    assert (len(duel.objects), duel.asked) == (2, [])


@pytest.mark.parametrize(("choice", "blues"), [("attack", ["Ghost"]), ("excuse", ["Castle", "Ghost"])])
def test_half_a_wipe_is_asked_about_when_play_goes_on(duel, choice, blues):
    duel.board.inks.append(half_of(duel.blue))
    duel.wipe(duel.blue)
    duel.play("Ghost", "blue", duel.homes[1], (70, 30))
    assert duel.topics == ["half"]
    duel.answer(choice)
    assert ([each.card for each in duel.state.objects(1)], duel.questions) == (blues, ())


def test_a_sleeve_over_the_new_drawing_does_not_shrink_it_once_the_turn_is_over(duel):
    logged = duel.state.drawing("object-3")
    duel.board.inks.append(half_of(duel.red))
    duel.wipe(duel.blue, duel.red)
    assert (duel.state.drawing("object-3"), duel.topics) == (logged, ["half"])


@pytest.mark.parametrize("pen", ["red", "blue", "purple"])
def test_a_doodle_in_the_corner_changes_nothing_and_holds_nothing_up(duel, pen):
    logged = duel.state.drawings
    duel.write(draw("skull", (84, 6), pen, size_cm=5))
    assert (duel.state.drawings, duel.state.turn.seat, duel.topics) == (logged, 0, ["ink"])
    duel.play("Ghost", "blue", duel.homes[1], (52, 50))
    assert duel.objects == [*THREE, (1, "Ghost")]
    duel.answer("ignore")
    assert duel.questions == ()


def test_a_marker_lying_over_a_target_is_no_attack(duel):
    duel.wipe(duel.blue, hidden=(duel.blue.shape.convex_hull.buffer(1),))
    assert (duel.objects, duel.asked) == (THREE, [])


def test_what_is_missing_when_the_camera_starts_is_asked_about(duel):
    duel.wipe(duel.blue, first=True)
    assert (duel.objects, duel.topics) == (THREE, ["missing"])
    duel.write(duel.blue)
    assert (duel.objects, duel.questions) == (THREE, ())


def test_a_new_pen_half_way_is_one_question(duel):
    duel.show("Ghost")
    duel.write(first := sketch("Ghost", "purple", duel.homes[1], (70, 30)))
    duel.answer("mine")
    duel.play("Tower", "red", duel.homes[0], (15, 10))
    duel.play("Tower", "purple", first, (80, 30))
    assert (duel.objects, len(set(duel.asked))) == ([*THREE, (1, "Ghost"), (0, "Tower"), (1, "Tower")], 1)


def test_a_pen_that_dies_in_mid_drawing_is_one_question():
    table = Table()
    table.show("Cannon")
    table.write(line("red", (21, 28), (24, 28), (24, 32), (21, 32)))
    table.write(line("orange", (24.6, 28), (27, 28), (27, 32), (24.6, 32)))
    table.answer("mine")
    assert table.state.objects(0)[0].outline.shape.bounds[2] == pytest.approx(27.1, abs=0.15)


def test_an_opponents_pen_is_borrowed_for_one_turn():
    table = Table()
    table.play("Cannon", "blue", table.homes[0], (30, 30))
    table.answer("mine")
    table.play("Castle", "blue", table.homes[1], (70, 30))
    assert (table.objects, table.questions) == ([(0, "Cannon"), (1, "Castle")], ())


@pytest.mark.parametrize(("drawn", "held"), [("Cannon", ["Castle"]), ("Castle", [])])
def test_two_cards_and_one_drawing_is_a_change_of_mind_or_an_impatient_neighbour(drawn, held):
    table = Table()
    table.show("Cannon")
    table.play("Castle", "red", table.homes[0], (30, 30))
    assert (table.objects, table.topics) == ([], ["card"])
    table.answer(f"card:{drawn}")
    assert (table.objects, [each.card for each in table.course.record.held]) == ([(0, drawn)], held)


def test_the_next_card_may_be_laid_while_this_player_is_still_drawing():
    table = Table()
    table.show("Cannon")
    table.show("Castle", busy=True)
    table.write(sketch("Cannon", "red", table.homes[0], (30, 30)))
    assert (table.objects, table.state.turn.seat, table.asked) == ([(0, "Cannon")], 1, [])


def test_a_hand_laid_face_up_plays_nothing():
    table = Table()
    table.show("Tower", "Ghost", "Crown")
    assert (table.course.record.held, "Several cards" in table.hints[0]) == ((), True)


def test_attacking_before_drawing_is_put_in_order(duel):
    duel.tap(moves.EndTurn(0))
    duel.tap(moves.EndTurn(1))
    duel.show("Ghost")
    duel.wipe(duel.blue)
    assert (duel.objects, "Draw the ghost first" in duel.hints[0]) == (THREE, True)
    duel.write(sketch("Ghost", "red", duel.homes[0], (15, 10)))
    assert (duel.objects, duel.state.turn.seat, duel.asked) == ([(0, "Ghost"), (0, "Cannon"), (0, "Ghost")], 1, [])


def test_an_attack_after_the_turn_was_ended_too_soon_can_be_counted(duel):
    duel.tap(moves.EndTurn(0))
    duel.wipe(duel.blue)
    duel.answer("last")
    assert (duel.objects, duel.state.turn.seat, duel.questions) == ([(0, "Ghost"), (0, "Cannon")], 1, ())


def test_a_drawing_after_the_turn_was_ended_too_soon_can_be_counted():
    table = Table()
    table.tap(moves.EndTurn(0))
    table.play("Cannon", "red", table.homes[0], (30, 30))
    table.answer("last")
    assert (table.objects, table.questions) == ([(0, "Cannon")], ())


def test_a_turn_does_not_end_over_a_card_that_is_not_drawn():
    table = Table()
    table.show("Cannon")
    with pytest.raises(Refusal, match="not on the board yet"):
        table.tap(moves.EndTurn(0))
    table.tap(moves.EndTurn(0, allow=("D2",)))
    assert (table.state.turn.seat, table.course.record.held) == (1, ())


def test_a_modifier_drawn_before_its_card_is_shown():
    table = face_off(blues="Ghost")
    table.write(crown_on(table.blue).moved((0, 0.8)))
    assert table.state.turn.seat == 0  # it may only be a touching up
    table.show("Crown")
    assert (table.state.drawing("object-2").power, table.questions) == (4, ())


def test_a_new_object_where_the_last_target_stood(duel):
    duel.wipe(duel.blue)
    duel.show("Castle")
    duel.write(duel.blue)
    assert (duel.objects[-1], duel.state.drawings[-1].id, duel.asked) == ((1, "Castle"), "object-4", [])


def test_a_wiped_board_is_one_question(duel):
    duel.wipe(*duel.board.inks)
    assert (duel.objects, len(duel.questions)) == (THREE, 1)


def test_a_card_laid_down_early_does_not_keep_a_late_player_out():
    table = Table(begin=False)
    table.show("Cannon")
    circle, signed = (territory((31, 52), "green", size_cm=10, mark=mark) for mark in ("", "star"))
    table.write(circle)
    table.write(Ink.of(signed.body.strokes[1:], signed.body.pen).moved(circle.centre_cm - signed.centre_cm))
    assert table.course.record.game is None
    table.write(sketch("Cannon", "red", table.homes[0], (30, 30)))
    assert (table.state.setup.names, table.objects) == (("Red", "Blue", "Green"), [(0, "Cannon")])


def test_a_drawing_is_not_half_wiped_while_the_picture_shows_all_of_it(duel):
    whole = [Mark(ink.pen.name, ink.shape) for ink in duel.board.inks]
    duel.board.inks.append(half_of(duel.red_first))
    duel.wipe(duel.red_first, retrace=lambda: whole)
    assert (duel.questions, duel.hints) == ((), ())
