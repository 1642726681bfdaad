"""The first card and drawing begin a game, and nothing that was there before does."""

import pytest

from engine.draw.options import Placement
from inkref.games.draw.taps import Begin
from inkref.referee.course import Undo
from tests.inkref.referee.tables import Table, face_off, line, sketch
from tools.render.drawings import draw


@pytest.fixture
def again():
    table = face_off()
    table.rematch(pen_names=(("red", "Ana"), ("blue", "Ben")))
    return table


def test_a_rematch_waits_while_the_last_game_is_on_the_board(again):
    again.look()
    assert (again.course.record.game, again.topics[:1]) == (None, ["old"])
    again.wipe(again.red, again.red_first, again.blue)
    assert (again.course.record.game, again.questions) == (None, ())
    again.play("Castle", "blue", again.homes[1], (35, 30))  # where the last one stood
    assert (again.state.setup.names, again.objects, again.questions) == (("Ben", "Ana"), [(0, "Castle")], ())


def test_the_last_games_card_and_ink_are_not_played_by_tapping_begin(again):
    again.tap(Begin())
    assert (again.objects, again.course.record.held, again.questions) == ([], (), ())


def test_old_ink_that_is_left_does_not_say_who_goes_first(again):
    again.show("Castle")
    assert again.course.record.game is None
    again.write(sketch("Castle", "blue", again.homes[1], (70, 30)))
    assert (again.state.setup.names, again.objects) == (("Ben", "Ana"), [(0, "Castle")])


def test_a_first_move_that_was_made_before_the_camera_started_can_be_counted():
    table = Table()
    table.play("Cannon", "blue", table.homes[1], (70, 30))
    table.rematch()
    table.answer("count")
    assert (table.state.setup.names, table.objects, table.questions) == (("Blue", "Red"), [(0, "Cannon")], ())


def test_a_first_card_that_is_only_held_up_is_announced_and_remembered():
    table = Table(begin=False)
    table.show("Ghost")
    table.show("Cannon")
    table.show()
    assert table.said[-1] == "The card is the cannon, up to 7 cm across."
    table.write(sketch("Cannon", "red", table.homes[0], (15, 10)))
    assert (table.objects, table.course.record.held, table.asked) == ([(0, "Cannon")], (), [])


def test_where_objects_go_anywhere_so_may_the_first():
    table = Table(begin=False, placement=Placement.ANYWHERE)
    table.show("Cannon")
    table.write(draw("cannon", (75, 10), "blue", size_cm=5.5))
    assert (table.state.setup.names, table.objects) == (("Blue", "Red"), [(0, "Cannon")])


def test_a_player_too_many_is_told_why_they_have_no_seat():
    table = Table(("red", "blue", "green"), begin=False)
    table.rematch(players=2)
    assert len(table.course.record.seats) == 2 and "seats 2" in table.hints[0]


def test_tapping_begin_does_not_lose_a_first_object_that_has_no_card_yet():
    table = Table(begin=False)
    table.write(sketch("Cannon", "red", table.homes[0], (15, 10)), line("red", (70, 5), (80, 5), (80, 8)))
    table.tap(Begin())
    assert table.topics == ["card"]
    table.show("Cannon")
    assert (table.objects, table.questions) == ([(0, "Cannon")], ())


def test_a_beginning_that_is_undone_can_be_counted_after_all():
    table = Table(begin=False)
    table.play("Cannon", "red", table.homes[0], (15, 10))
    table.tap(Undo())
    assert (table.course.record.game, table.topics) == (None, ["undone"])
    table.answer("count")
    assert table.state.setup.names == ("Red", "Blue")
