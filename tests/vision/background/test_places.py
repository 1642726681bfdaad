"""New ink in one place has one pen, unless its colours really differ."""

import pytest

from tests.vision.background.scenes import BOARD, CAMERA, calibration
from tools.render.drawings import draw
from tools.render.photo import photograph
from tools.render.scene import Board
from vision.background.places import places
from vision.ink import find_ink
from vision.marks import Mark, trace_marks


@pytest.mark.parametrize(("second_pen", "groups"), [("blue", 1), ("black", 2), ("green", 2), ("red", 2)])
def test_neighbours_given_to_two_pens_are_parted_only_if_their_tints_differ(second_pen, groups):
    drawings = [draw("castle", (35, 25), "blue", size_cm=7), draw("castle", (43, 25), second_pen, size_cm=7)]
    board = calibration()
    ink = find_ink(photograph(Board(BOARD.size_cm, drawings), CAMERA).image, board.outline_px)
    marks = [
        Mark("blue" if it.shape.centroid.x < 39 else "other", it.shape) for it in trace_marks(ink, ink.pen_map, board)
    ]
    assert len(places(marks, ink, board)) == groups
