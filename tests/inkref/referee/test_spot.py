"""The card spot's box, and whatever lies in it, is never a territory or an object."""

import pytest
import shapely

from engine.draw.options import Options, Placement
from engine.draw.ring import propose_ring
from inkref.games.draw.spot import propose_spot
from tests.inkref.referee.tables import Table, line
from tools.render.drawings import draw, territory

SPOT_CM = (60, 40, 74, 51)
CORNERS = [(61, 38), (76, 38.5), (75.5, 50), (61.5, 50), (61, 38)]  # by eye
MARKS = {
    "a box": lambda pen: [line(pen, *CORNERS)],
    "four strokes": lambda pen: [
        line(pen, (60, 39), (74, 39)),
        line(pen, (75, 40), (75, 51)),
        line(pen, (74, 52), (60, 52)),
        line(pen, (59, 51), (59, 40)),
    ],
    "two sides": lambda pen: [line(pen, (60, 52), (60, 40), (76, 40))],
    "a circle with a sign": lambda pen: [territory((67, 45), pen, size_cm=13)],
}


@pytest.fixture
def table():
    """Where an object may go anywhere, so that only the spot keeps ink from being one."""
    return Table(spot_cm=SPOT_CM, placement=Placement.ANYWHERE)


@pytest.mark.parametrize("pen", ["red", "black"])
@pytest.mark.parametrize("mark", MARKS)
def test_a_spot_that_is_marked_in_set_up_seats_nobody_and_plays_nothing(mark, pen):
    table = Table(begin=False, spot_cm=SPOT_CM, placement=Placement.ANYWHERE)
    table.write(*MARKS[mark](pen))
    assert len(table.course.record.seats) == 2
    table.play("Cannon", "red", table.homes[0], (15, 10))
    assert (table.objects, table.asked) == ([(0, "Cannon")], [])
    assert table.state.drawings[-1].outline.shape.bounds[2] < 30


@pytest.mark.parametrize("mark", MARKS)
def test_a_spot_that_is_marked_while_a_card_waits_is_not_its_object(table, mark):
    table.show("Cannon")
    table.write(*MARKS[mark]("red"))
    assert (table.objects, table.asked) == ([], [])


def test_a_box_that_is_drawn_with_the_object_beside_it_is_no_part_of_it(table):
    table.show("Cannon")
    table.write(line("red", *CORNERS), draw("cannon", (56, 44), "red", size_cm=5.5))
    assert (table.objects, table.asked) == ([(0, "Cannon")], [])
    assert table.state.drawings[-1].outline.shape.bounds[2] < 60


def test_a_box_may_be_touched_up(table):
    table.write(line("red", *CORNERS[:4]))
    table.show("Cannon")
    table.write(line("red", (76.3, 39), (76.1, 44)))
    assert (table.objects, table.asked) == ([], [])


def test_ink_in_the_spot_is_no_object_and_the_player_is_told(table):
    table.show("Cannon")
    table.write(draw("cannon", (65, 45), "red", size_cm=5.5))
    assert (table.objects, table.hints) == ([], ("Ink in the card spot does not count. Draw outside it.",))
    table.write(draw("cannon", (30, 15), "red", size_cm=5.5))
    assert (table.objects, table.hints) == ([(0, "Cannon")], ())


@pytest.mark.parametrize("begin", [True, False])
def test_a_card_outside_the_spot_is_pointed_out(begin):
    table = Table(begin=begin, spot_cm=SPOT_CM)
    table.look(elsewhere=1)
    assert "outside the card spot" in table.hints[0]


@pytest.mark.parametrize(("board_cm", "players"), [((60, 45), 2), ((60, 90), 3), ((120, 90), 4), ((180, 120), 6)])
def test_the_proposed_spot_is_on_the_board_and_clear_of_the_territories(board_cm, players):
    ring = propose_ring(board_cm, players, Options())
    spot = shapely.box(*propose_spot(board_cm, ring))
    assert shapely.box(0, 0, *board_cm).contains(spot)
    assert not any(home.shape.intersects(spot) for home in ring.outlines)
