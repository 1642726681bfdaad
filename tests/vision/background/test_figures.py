"""From one whole picture to the next."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
import shapely

from calibration.errors import CalibrationError
from engine.reach import gap
from tests.vision.background.scenes import BOARD, CAMERA, CANNON, CASTLE, HOME, calibration, told
from tools.render.drawings import draw, ghost_of
from tools.render.light import Glare, Light
from tools.render.photo import photograph
from tools.render.scene import Prop, Sheet
from vision.pipeline import Watcher

pytestmark = pytest.mark.slow


def picture(*drawings, camera=CAMERA, light=None, **others):
    return photograph(replace(BOARD, drawings=[HOME, *drawings], **others), camera, light).image


class Reader:
    def __init__(self, *drawings):
        self.cards_px = []
        self.watcher = Watcher(lambda _: calibration(), lambda *_: self.cards_px)
        self.first = self(picture(*drawings))

    def __call__(self, picture):
        return self.watcher.read(picture, 0)


@pytest.fixture
def read():
    read = Reader(CANNON)
    assert told(read.first) == [("present", "blue-1"), ("present", "red-1")]
    assert [(it.kind, it.power) for it in read.first.figures] == [("object", 4), ("territory", None)]
    return read


def test_a_drawing_comes_with_its_label_apart_and_margins_that_hold(read):
    state = read(picture(CANNON, CASTLE))
    cannon, _, castle = state.figures
    assert (told(state), castle.power) == ([("drawn", "red-2")], 7)
    assert castle.range.cm == pytest.approx(CASTLE.range_cm, abs=0.3)
    for seen, true in (castle.outline.shape, CASTLE.body), (castle.line, CASTLE.line), (castle.number, CASTLE.number):
        assert seen.bounds == pytest.approx(true.shape.bounds, abs=0.2)
    distance = gap(castle.outline, cannon.outline)
    assert abs(distance.cm - CASTLE.gap_cm(CANNON)) < distance.margin_cm < 0.3


def test_new_ink_that_touches_old_ink_of_the_same_pen_is_its_own_figure(read):
    ship = draw("ship", (40, 42), "blue").at_gap(CANNON, 0.001).moved((0, -0.1))
    (added,) = read(picture(CANNON, ship)).changes
    assert added.figure.outline.shape.bounds == pytest.approx(ship.shape.bounds, abs=0.35)
    state = read(picture(ship))
    assert (told(state), [it.id for it in state.figures]) == ([("erased", "blue-1")], ["red-1", "blue-2"])


def test_a_label_a_half_and_a_whole_erasure_are_told_apart(read):
    assert told(read(picture(stray_ink=[CANNON.body]))) == [("label_erased", "blue-1")]
    remains = replace(CANNON.body, shape=CANNON.shape.intersection(shapely.box(0, 0, CANNON.centre_cm[0], 50)))
    (half,) = read(picture(stray_ink=[remains])).changes
    assert half.kind == "partly_erased"
    assert half.share_erased == pytest.approx(1 - remains.shape.area / CANNON.shape.area, abs=0.12)
    assert told(read(picture(stray_ink=ghost_of(CANNON, 0.15)))) == [("erased", "blue-1")]


@pytest.mark.parametrize(("name", "pen"), [("tank", "green"), ("tank", "blue"), ("castle", "blue"), ("ship", "blue")])
def test_a_drawing_in_the_place_of_one_just_erased_is_new(read, name, pen):
    new = draw(name, tuple(CANNON.centre_cm), pen)
    erased, drawn = read(picture(new)).changes
    assert (erased.kind, erased.figure.id, drawn.kind, drawn.figure.colour) == ("erased", "blue-1", "drawn", pen)
    assert drawn.figure.outline.shape.bounds == pytest.approx(new.shape.bounds, abs=0.5)


def test_one_of_two_doodles_that_came_together_is_erased_by_itself(read):
    ship = draw("ship", (60, 12), "green")
    tank = draw("tank", (70, 12), "green").at_gap(ship, 2)
    assert told(read(picture(CANNON, ship, tank))) == [("drawn", "green-1")]
    (erased,) = read(picture(CANNON, ship)).changes
    assert (erased.kind, erased.part_of) == ("erased", "green-1")
    assert erased.figure.outline.shape.bounds == pytest.approx(tank.shape.bounds, abs=0.3)
    (last,) = read(picture(CANNON)).changes
    assert last.figure.outline.shape.bounds == pytest.approx(ship.shape.bounds, abs=0.3)


def test_a_label_that_comes_later_belongs_to_its_drawing(read):
    assert told(read(picture(CANNON, stray_ink=[CASTLE.body]))) == [("drawn", "red-2")]
    state = read(picture(CANNON, CASTLE))
    assert (told(state), state.figures[-1].power) == ([("labelled", "red-2")], 7)


def test_a_dab_beside_a_drawing_joins_it_and_one_in_the_open_is_dirt(read):
    x, y = max(shapely.get_coordinates(CANNON.shape).tolist(), key=lambda point: point[1])
    dabs = [replace(CANNON.body, shape=shapely.Point(at).buffer(0.4)) for at in ((x, y + 0.8), (65, 10))]
    state = read(picture(CANNON, stray_ink=dabs))
    assert (told(state), len(state.marks)) == ([], len(read.first.marks) + 1)
    assert state.figures[0].outline.shape.bounds[3] == pytest.approx(y + 1.2, abs=0.2)


def test_ink_under_a_card_neither_comes_nor_goes_until_it_is_lifted(read):
    face = cv2.putText(np.full((140, 100, 3), 250, np.uint8), "K", (10, 100), 0, 3, (30, 30, 200), 5)
    read.cards_px = [calibration().to_px([(33, 20), (47, 20), (47, 40), (33, 40)])]
    for drawings in [CANNON], []:
        assert set(told(read(picture(*drawings, sheets=[Sheet(face, (40, 30), 13)])))) <= {("label_erased", "blue-1")}
    read.cards_px = []
    assert told(read(picture())) == [("erased", "blue-1")]


@pytest.mark.parametrize(
    ("camera", "quarters"),
    [
        (replace(CAMERA, roll_deg=3, aim_cm=(2, 1)), 0),
        (replace(CAMERA, size_px=(1280, 720), tilt_deg=35), 0),
        (CAMERA, 1),
        (CAMERA, 2),
        (replace(CAMERA, tilt_deg=25), 3),
    ],
)
def test_a_photo_from_any_spot_and_any_way_up_shows_only_what_is_new(read, camera, quarters):
    state = read(np.ascontiguousarray(np.rot90(picture(CANNON, CASTLE, camera=camera), quarters)))
    assert (state.moved, told(state)) == (True, [("drawn", "red-2")])
    assert state.figures[-1].outline.shape.bounds == pytest.approx(CASTLE.shape.bounds, abs=0.3)


def test_a_soft_picture_is_read_and_a_blurred_one_refused_and_neither_erases(read):
    sharp = picture(CANNON, CASTLE)
    assert told(read(cv2.GaussianBlur(sharp, (0, 0), 1.5))) == [("drawn", "red-2")]
    assert told(read(sharp)) == []
    with pytest.raises(CalibrationError, match=r"focus|cannot be found"):
        read(cv2.GaussianBlur(sharp, (0, 0), 6))
    assert told(read(sharp)) == []


@pytest.mark.parametrize("strength", [0.6, 0.8])
def test_a_reflection_that_pales_a_drawing_wipes_nothing_and_a_wipe_after_it_is_seen(read, strength):
    lamp = Light(glares=[Glare(tuple(CANNON.centre_cm), (7, 7), strength)])
    assert told(read(picture(CANNON, light=lamp)), read(picture(CANNON, light=lamp))) == []
    assert told(read(picture())) == [("erased", "blue-1")]


def test_a_range_line_that_runs_under_a_thing_is_unread(read):
    left, _, right, bottom = CASTLE.line.shape.bounds
    end_cm = right + 1 if CASTLE.number.shape.centroid.x < left else left - 1
    (castle,) = read(picture(CANNON, CASTLE, props=[Prop("magnet", (end_cm, bottom), (40, 150, 40))])).changes
    assert (castle.figure.power, castle.figure.range) == (7, None)


def test_a_label_that_outlives_its_drawing_is_ink_until_it_is_wiped(read):
    state = read(picture(stray_ink=[CANNON.line, CANNON.number]))
    left = shapely.union_all([mark.shape for mark in state.marks if mark.pen == "blue"])
    assert told(state) == [("erased", "blue-1")]
    assert left.bounds == pytest.approx((CANNON.line.shape | CANNON.number.shape).bounds, abs=0.2)
    state = read(picture())
    assert (told(state), {mark.pen for mark in state.marks}) == ([], {"red"})
