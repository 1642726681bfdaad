"""What the table is shown is what is done, and all that it is offered is accepted."""

import pytest
import shapely

from engine.draw import moves
from engine.draw.options import Victory
from engine.errors import Refusal
from engine.reach import Outline, size
from engine.records import from_record
from inkref.games.draw.by_hand import Merge, MoveTo
from inkref.games.draw.notes import Measured
from inkref.games.draw.referee import REFEREE
from inkref.games.draw.taps import ChooseCard, PutBack, Unseat
from inkref.games.draw.view import dispute
from tests.inkref.referee.tables import Table, crown_on, face_off, line, sketch

CASTLE, CANNON = "object-2", "object-3"


def offered(table, kind, seat=None):
    actions = REFEREE.actions(table.course.record, table.sight, seat)
    return [action for action in actions if action["tap"]["kind"] == kind]


def prospect(table):
    return next(it for it in REFEREE.view(table.course.record, None)["prospects"] if it["target"] == CASTLE)


def headline(table):
    return list(table.course.headlines.values())[-1]


def test_a_corrected_card_keeps_its_wounds_frees_the_old_card_and_says_what_changed():
    table = face_off(hit_points=True)
    table.tap(moves.Correct(CANNON, hit_points=2))
    table.tap(moves.Correct(CANNON, card="Tower"))
    assert table.state.drawing(CANNON).hit_points == 9 - 4
    assert sorted(table.state.discards) == ["Castle", "Ghost", "Tower"]
    assert headline(table) == (
        "Red's cannon is corrected: it is the tower (was the cannon), power 6 (was 4), range 2 cm (was 6 cm), "
        "hit points 5 (was 2)."
    )


def test_a_ruler_puts_a_shot_out_of_range_until_the_camera_is_trusted_again():
    table = face_off(victory=Victory.LAST_TERRITORY)
    table.tap(Measured(CANNON, CASTLE, 6.25))
    assert headline(table) == "By ruler, the castle is 6.25 cm from the cannon: out of range."
    assert dispute(table.course.record, CANNON, CASTLE)["shot"]["call"] == "out_of_range"
    assert offered(table, "attack") == []
    table.wipe(table.blue)
    assert (len(table.objects), table.topics) == (3, ["missing"])
    table.tap(Measured(CANNON, CASTLE, None))
    assert headline(table) == "Red erases Blue's castle."


def test_a_phone_may_make_the_attack_that_a_ruler_has_opened():
    table = face_off(reds="Tower", victory=Victory.LAST_TERRITORY)
    table.tap(Measured(CANNON, CASTLE, 1.9))
    (attack,) = offered(table, "attack", seat=0)
    table.tap(from_record(REFEREE.tap_type, attack["tap"]), seat=0)
    assert len(table.objects) == 2 and any("1.9 cm" in sentence for sentence in table.said[-5:])


def test_an_object_added_round_ink_that_was_ignored_is_that_ink_and_can_be_wiped():
    table = face_off(victory=Victory.LAST_TERRITORY)
    ghost = sketch("Ghost", "black", table.red, (30, 50), gap_cm=3)
    table.write(ghost)
    table.answer("ignore")
    table.tap(moves.AddObject(1, "Ghost", Outline(ghost.shape.convex_hull.buffer(2), 0.5)))
    assert shapely.hausdorff_distance(table.state.objects(1)[-1].outline.shape, ghost.shape) < 0.2
    table.wipe(ghost)
    assert headline(table) == "Red erases Blue's ghost."


def test_an_object_that_is_moved_by_a_tap_keeps_its_shape():
    table = Table(movement=True)
    table.sight = None
    bar = Outline(shapely.box(21, 29, 27, 30), 0.5)
    for tap in moves.PlayObject(0, "Cannon", bar), moves.EndTurn(0), moves.EndTurn(1), MoveTo(0, "object-1", (26, 33)):
        table.tap(tap)
    assert table.state.drawing("object-1").outline.shape.bounds == (23, 32.5, 29, 33.5)


def test_a_merge_keeps_modifiers_and_takes_no_enemy():
    table = face_off(modifiers_per_turn=1)
    table.show("Crown")
    table.write(crown_on(table.red))
    with pytest.raises(Refusal, match="one player's"):
        table.tap(Merge("territory-0", CASTLE))
    table.tap(Merge("object-1", CANNON))
    whole = table.state.drawing("object-1")
    assert (whole.modifiers, whole.power, size(whole.outline).cm > 10) == (("Crown",), 4, True)


@pytest.mark.parametrize("tap", [moves.RemoveObject(CASTLE), moves.Correct(CASTLE, owner=0)])
def test_a_player_whose_last_object_is_corrected_away_is_out(tap):
    table = face_off()
    table.tap(tap)
    assert headline(table) == "Red wins!"


def test_a_first_object_that_never_was_puts_nobody_out():
    table = Table()
    table.play("Cannon", "red", table.homes[0], (30, 30))
    table.tap(moves.RemoveObject("object-1"))
    assert table.state.out == ()


def test_a_verdict_counts_the_chosen_instants_until_they_are_put_back():
    table = face_off(blues="Tower", instants=True)
    assert (prospect(table)["power"], prospect(table)["wins"]) == (4, False)
    table.tap(ChooseCard(0, "Meteor"))
    assert (prospect(table)["power"], prospect(table)["wins"]) == (7, True)
    assert table.said[-1] == "Red can beat Blue's tower."
    table.tap(PutBack(0, "Meteor"))
    assert prospect(table)["wins"] is False


def test_a_target_that_can_be_beaten_is_not_refused_for_a_doubtful_shot_besides():
    table = face_off(hit_points=True)
    rough = Outline(shapely.Point(table.blue.centre_cm[0], table.blue.shape.bounds[3] + 8).buffer(2), 0.8)
    table.tap(moves.AddObject(0, "Ghost", rough))
    assert (prospect(table)["wins"], {shot["reaches"] for shot in prospect(table)["shots"]}) == (True, {True, None})
    table.tap(moves.Attack(0, CASTLE))
    assert CASTLE in table.state.erased


def test_a_verdict_warns_of_an_attack_that_erases_the_attacker():
    table = face_off(hit_points=True)
    table.tap(moves.Correct(CANNON, hit_points=3))
    assert prospect(table)["lost"] == [CANNON]
    assert table.said[-1] == "Red can beat Blue's castle (losing the cannon)."


def test_on_a_grid_ranges_are_in_cells():
    table = face_off(grid=True)
    assert REFEREE.view(table.course.record, None)["drawings"][-1]["range"] == "2 cells"
    assert any("range 2 cells" in sentence for sentence in table.said)


def test_a_turn_that_is_not_settled_is_ended_only_by_the_table_with_the_reason():
    table = Table()
    table.show("Cannon")
    assert offered(table, "end_turn", seat=0) == []
    (anyway,) = offered(table, "end_turn")
    assert "not on the board yet" in anyway["objection"]
    table.tap(PutBack(0, "Cannon"), seat=0)
    assert [action.keys() for action in offered(table, "end_turn", seat=0)] == [{"tap"}]
    assert table.questions == ()


def test_a_circle_can_be_left_out_by_a_tap():
    table = Table(("red", "blue", "green"), begin=False)
    table.tap(Unseat(1))
    table.write(line("black", (80, 5), (84, 6)))
    assert [seat.name for seat in table.course.record.seats] == ["Red", "Green"]


def test_a_close_call_is_kept_for_its_replay():
    table = face_off(victory=Victory.LAST_TERRITORY)
    table.tap(moves.Correct(CANNON, range_cm=table.red.gap_cm(table.blue) + 0.05))
    table.wipe(table.blue)
    shown = REFEREE.view(table.course.record, None)
    call = shown["last_call"]
    assert (call["close"], call["won"], call["target"]["card"], call) == (True, True, "Castle", shown["closest_call"])
