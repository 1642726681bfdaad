"""Ink and wipes that could pass for another move."""

from dataclasses import replace

import pytest
import shapely

from engine.draw import moves
from engine.draw.options import Victory
from inkref.referee.course import Entry
from tests.inkref.referee.tables import Table, crown_on, face_off, line, sketch


def test_ink_on_an_older_drawing_does_not_grow_the_one_being_drawn():
    table = face_off()
    before = table.state.drawing("object-3").outline
    table.write(crown_on(table.red_first))
    assert table.state.drawing("object-3").outline == before
    assert not any("across" in text for text in table.asked)


def test_what_falls_with_a_close_call_is_not_taken_for_the_attack():
    table = Table(victory=Victory.FIRST_TERRITORY)
    ghost = table.play("Ghost", "red", table.homes[0], (30, 30))
    blue = table.play("Ghost", "blue", table.homes[1], (38, 22))
    table.play("Cannon", "red", ghost, (40, 30))
    cannon = table.state.drawing("object-3").outline
    under_glare = replace(cannon, at_most=cannon.shape | shapely.box(32, 29, 38, 31))
    table.course.enter(Entry(len(table.course.entries) + 1, "camera", (moves.AddInk(0, under_glare),), ()))
    table.tap(moves.Correct("object-3", power=20))
    table.wipe(table.homes[1])
    table.wipe(blue)
    assert (table.topics, table.state.erased) == (["ruler"], ())
    table.answer("allow")
    assert table.state.outcome.winners == (0,)


def test_a_crumb_from_an_earlier_turn_does_not_join_the_next_object():
    table = Table()
    ghost = table.play("Ghost", "red", table.homes[0], (30, 30))
    table.play("Tower", "blue", table.homes[1], (70, 30))
    x, y = ghost.centre_cm[0], ghost.shape.bounds[1] - 0.8
    table.write(line("red", (x, y), (x + 0.3, y)))
    table.show("Cannon")
    table.write(cannon := sketch("Cannon", "red", ghost, (32, 26)))
    assert table.state.drawing("object-3").outline.shape.bounds == pytest.approx(cannon.shape.bounds, abs=0.15)
    assert table.asked == []


def test_a_wipe_that_needs_an_unseen_modifier_asks_for_that_first():
    table = face_off(blues="Tower", modifiers_per_turn=1)
    table.show("Crown")
    table.wipe(table.blue)
    assert table.topics == ["modifier"]


def test_an_unseen_modifier_is_not_given_to_the_next_player_who_plays_one():
    table = face_off(blues="Tower", modifiers_per_turn=1)
    table.show("Crown")
    table.show("Crown")
    table.write(crown_on(table.blue))
    assert table.topics == ["modifier"]
    table.answer("object-1")
    assert [each.id for each in table.state.drawings if each.modifiers] == ["object-1", "object-2"]


def test_a_second_modifiers_ink_is_not_taken_for_that_of_an_unseen_first():
    table = face_off(blues="Tower", modifiers_per_turn=2)
    table.write(line("blue", (70, 4), (71, 4)))  # a stray mark in another pen changes nothing
    table.show("Crown")
    table.show("Wings")
    table.write(crown_on(table.red_first))
    assert table.topics == ["modifier"]
    table.answer("object-3")
    assert [each.id for each in table.state.drawings if each.modifiers] == ["object-3"]
    assert table.state.drawing("object-3").modifiers == ("Crown",)
