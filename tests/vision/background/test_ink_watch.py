from dataclasses import replace

import cv2
import numpy as np
import pytest
import shapely

from engine.reach import gap
from tests.vision.background.scenes import BOARD, CAMERA, CANNON, CASTLE, HOME, NOTHING, Watched, calibration
from tools.render.drawings import draw, ghost_of
from tools.render.photo import photograph
from tools.render.scene import Prop, Sheet
from vision.background.changes import Settled
from vision.background.ink_watch import InkWatch


def picture(*drawings, **others):
    return Settled(0, photograph(replace(BOARD, drawings=[HOME, *drawings], **others), CAMERA).image)


@pytest.fixture
def watch():
    watch = InkWatch(calibration())
    first = watch.see(picture(CANNON))
    assert first.first
    assert [(it.id, it.kind, it.power) for it in first.added] == [("blue-1", "object", 4), ("red-1", "territory", None)]
    return watch


def test_a_drawing_comes_with_its_label_apart_and_margins_that_hold(watch):
    (castle,) = watch.see(picture(CANNON, CASTLE)).added
    assert (castle.id, castle.power) == ("red-2", 7)
    assert castle.range.cm == pytest.approx(CASTLE.range_cm, abs=0.3)
    for seen, true in (castle.outline.shape, CASTLE.body), (castle.line, CASTLE.line), (castle.number, CASTLE.number):
        assert seen.bounds == pytest.approx(true.shape.bounds, abs=0.2)
    distance = gap(castle.outline, watch.figures[0].outline)
    assert abs(distance.cm - CASTLE.gap_cm(CANNON)) < distance.margin_cm < 0.3


def test_new_ink_that_touches_old_ink_of_the_same_pen_is_its_own_figure(watch):
    ship = draw("ship", (40, 42), "blue").at_gap(CANNON, 0.001).moved((0, -0.1))
    (added,) = watch.see(picture(CANNON, ship)).added
    assert added.outline.shape.bounds == pytest.approx(ship.shape.bounds, abs=0.35)
    (removal,) = watch.see(picture(ship)).removed
    assert (removal.figure.id, removal.whole) == ("blue-1", True)
    assert [it.id for it in watch.figures] == ["red-1", added.id]


def test_a_label_a_half_and_a_whole_erasure_are_told_apart(watch):
    (label,) = watch.see(picture(stray_ink=[CANNON.body])).removed
    assert (label.drawing_share, label.whole) == (0, False)

    left_side = shapely.box(0, 0, CANNON.centre_cm[0], 50)
    remains = replace(CANNON.body, shape=CANNON.shape.intersection(left_side))
    (half,) = watch.see(picture(stray_ink=[remains])).removed
    assert half.drawing_share == pytest.approx(1 - remains.shape.area / CANNON.shape.area, abs=0.12)
    assert half.left.bounds == pytest.approx(remains.shape.bounds, abs=0.4)
    assert not half.whole

    changes = watch.see(picture(stray_ink=ghost_of(CANNON, 0.15)))
    assert ([(it.figure.id, it.whole) for it in changes.removed], changes.added) == ([("blue-1", True)], ())


def test_a_drawing_in_the_place_of_one_just_erased_is_new(watch):
    tank = draw("tank", tuple(CANNON.centre_cm), "green")
    changes = watch.see(picture(tank))
    assert [(it.figure.id, it.whole) for it in changes.removed] == [("blue-1", True)]
    (added,) = changes.added
    assert added.colour == "green"
    assert added.outline.shape.bounds == pytest.approx(tank.shape.bounds, abs=0.4)


def test_a_label_that_comes_later_belongs_to_its_drawing(watch):
    (body,) = watch.see(picture(CANNON, stray_ink=[CASTLE.body])).added
    changes = watch.see(picture(CANNON, CASTLE))
    assert (changes.added, [(it.id, it.power) for it in changes.labelled]) == ((), [(body.id, 7)])


def test_a_dab_beside_a_drawing_joins_it_and_one_in_the_open_is_dirt(watch):
    x, y = max(shapely.get_coordinates(CANNON.shape).tolist(), key=lambda point: point[1])
    dabs = [replace(CANNON.body, shape=shapely.Point(at).buffer(0.4)) for at in ((x, y + 0.8), (65, 10))]
    count = len(watch.marks)
    assert watch.see(picture(CANNON, stray_ink=dabs)).added == ()
    assert len(watch.marks) == count + 1
    assert watch.figures[0].outline.shape.bounds[3] == pytest.approx(y + 1.2, abs=0.2)


def test_ink_under_an_ignored_card_neither_comes_nor_goes_until_it_is_lifted(watch):
    face = cv2.putText(np.full((140, 100, 3), 250, np.uint8), "K", (10, 100), 0, 3, (30, 30, 200), 5)
    card_px = calibration().to_px([(33, 20), (47, 20), (47, 40), (33, 40)])
    for drawings in [CANNON], []:
        changes = watch.see(picture(*drawings, sheets=[Sheet(face, (40, 30), 13)]), [card_px])
        assert changes.added == ()
        assert not any(it.drawing_share for it in changes.removed)
    assert [it.whole for it in watch.see(picture()).removed] == [True]


def test_stored_pictures_alone_show_a_knock_and_another_size_of_picture(watch):
    for camera in replace(CAMERA, roll_deg=3, aim_cm=(2, 1)), replace(CAMERA, size_px=(1280, 720)):
        changes = watch.see(Settled(0, photograph(BOARD, camera).image))
        assert (changes.moved, changes.added, changes.removed) == (True, (), ())


def test_a_pause_with_the_pen_on_the_board_does_not_split_a_drawing():
    watched = Watched()
    seen = watched.see(watched.film.draw(CASTLE, pause_s=4))
    ((t, castle),) = [(changes.t, it) for changes in seen for it in changes.added]
    assert castle.power == 7
    assert t < watched.film.t - 0.2
    assert watched.news(watched.film.wait(1)) == NOTHING


def test_a_focus_that_slips_and_comes_back_neither_erases_nor_draws(watch):
    soft = cv2.GaussianBlur(picture(CANNON, CASTLE).picture, (0, 0), 2.2)
    seen = [watch.see(it) for it in (Settled(0, soft), picture(CANNON, CASTLE))]
    assert [([it.colour for it in changes.added], changes.removed) for changes in seen] == [(["red"], ()), ([], ())]


def test_a_range_line_that_runs_under_a_thing_is_unread(watch):
    left, _, right, bottom = CASTLE.line.shape.bounds
    end_cm = right + 1 if CASTLE.number.shape.centroid.x < left else left - 1
    (castle,) = watch.see(picture(CANNON, CASTLE, props=[Prop("magnet", (end_cm, bottom), (40, 150, 40))])).added
    assert (castle.power, castle.range) == (7, None)


def test_a_label_that_outlives_its_drawing_is_ink_until_it_is_wiped(watch):
    (removal,) = watch.see(picture(stray_ink=[CANNON.line, CANNON.number])).removed
    left = shapely.union_all([mark.shape for mark in watch.marks if mark.pen == "blue"])
    assert removal.whole
    assert left.bounds == pytest.approx((CANNON.line.shape | CANNON.number.shape).bounds, abs=0.2)
    assert not watch.see(picture()).removed
    assert {mark.pen for mark in watch.marks} == {"red"}
