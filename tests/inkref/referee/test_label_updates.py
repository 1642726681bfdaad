"""D6: updating a label after a modifier raises no question and changes no outline."""

import numpy as np
import pytest

from tests.inkref.referee.tables import Table, crown_on, line
from tools.render.drawings import Ink
from tools.render.flourishes import adornment, strike
from tools.render.sketch import bounds, moved
from tools.render.writing import write


def after(strokes, text, rng):
    (_, top), (right, bottom) = bounds(strokes)
    written = write(text, rng, 2.2, 0.5)
    return moved(written, (right + 0.7 - bounds(written)[0][0], (top + bottom) / 2))


def update(drawing, way):
    """The ink that is wiped, and the ink that is written."""
    rng, old, pen = np.random.default_rng(0), drawing.number.strokes, drawing.number.pen
    if way == "longer":
        x, y = drawing.line.strokes[0].points[0]
        return [], [line(pen.name, (x, y), (x - 2, y)), line(pen.name, (x - 2, y - 0.5), (x - 2, y + 0.5))]
    if way == "wiped":
        return [drawing.number], [Ink.of(moved(write("6", rng, 2.2, 0.5), np.mean(bounds(old), axis=0)), pen)]
    if way == "added":
        return [], [Ink.of(after(old, "+2", rng), pen)]
    new = after(old, "6", rng)
    if way == "circled":
        new = moved(new + adornment(new, "circled", rng), (1, 0))
    return [], [Ink.of(strike(old, "slash" if way == "circled" else way, rng) + new, pen)]


def crowned(when, way):
    table = Table()
    cannon = table.play("Cannon", "red", table.homes[0], (15, 10), label=True)
    table.play("Castle", "blue", table.homes[1], (70, 30), label=True)
    outlines = [it.outline for it in table.state.drawings]
    wiped, written = update(cannon, way)
    table.show("Crown")
    if when == "after":
        table.write(crown_on(cannon))
    table.wipe(*wiped)
    table.write(*written, *[crown_on(cannon)] * (when == "together"))
    if when == "before":
        table.write(crown_on(cannon))
    return table, outlines


@pytest.mark.parametrize("when", ["before", "together", "after"])
@pytest.mark.parametrize("way", ["slash", "zigzag", "added", "circled", "longer", "wiped"])
def test_d6_a_label_is_updated_without_a_question(when, way):
    table, outlines = crowned(when, way)
    assert table.asked == []
    assert [it.outline for it in table.state.drawings] == outlines
    assert [it.power for it in table.state.objects(0)] == [6]


@pytest.mark.parametrize("way", ["cross", "added", "longer"])
def test_d6_a_label_is_updated_after_the_next_player_has_played(way):
    table = Table()
    cannon = table.play("Cannon", "red", table.homes[0], (15, 10), label=True)
    table.play("Castle", "blue", table.homes[1], (70, 30))
    table.show("Crown")
    table.write(crown_on(cannon))
    table.play("Ghost", "blue", table.homes[1], (47, 55))
    table.write(*update(cannon, way)[1])
    assert (table.asked, table.state.turn.seat, len(table.objects)) == ([], 1, 3)


def test_a_new_object_beside_an_updated_label_is_an_object():
    table, _ = crowned("after", "slash")
    table.play("Ghost", "blue", table.homes[1], (47, 55))
    table.play("Ghost", "red", table.homes[0], (28, 20))
    assert (table.objects[-1], table.asked) == ((0, "Ghost"), [])
