from dataclasses import replace

import cv2
import numpy as np
import pytest

from tools.render.camera import Camera
from tools.render.drawings import PENS, draw, ghost_of, territory
from tools.render.light import Light, Reflection, Shadow
from tools.render.photo import photograph
from tools.render.scene import Board, Person, Prop
from vision.ink import find_ink


def ink_of(photo, **options):
    return find_ink(photo.image, photo.corners_px, **options)


def share_in(photo, ink, drawing, pen):
    """How much of the drawing's true ink was found, and given to `pen`."""
    return (ink.view.on_photo(ink.pen_map)[photo.ink_mask(drawing.inks)] == ink.pens.index(pen) + 1).mean()


def test_ghosts_things_people_and_reflections_are_not_ink():
    props = [Prop("magnet", (40, 10)), Prop("eraser", (70, 48), turn_deg=20), Prop("marker", (40, 48), turn_deg=15)]
    ghost = ghost_of(draw("dragon", (62, 22), "black", size_cm=14))
    board = Board(stray_ink=ghost, props=props, people=[Person((-6, 25))], wear=0.6)
    windows = [Reflection([(x, 5), (x + 2, 5), (x + 4, 35), (x + 2, 35)], 0.3, 0.3) for x in (76, 79)]
    ink = ink_of(photograph(board, light=Light(level=0.6, reflections=windows)))
    assert not ink.pen_map.any()
    assert ink.pens == ()


def test_a_filled_shape_is_ink_and_a_magnet_of_its_colour_is_not():
    bomb = draw("bomb", (30, 30), "red", size_cm=10)
    photo = photograph(Board(drawings=[bomb], props=[Prop("magnet", (60, 30), PENS["red"].colour)]))
    ink = ink_of(photo)
    assert share_in(photo, ink, bomb, "red") > 0.95
    assert not ink.view.on_photo(ink.pen_map)[:, int(photo.view.to_px([(50, 30)])[0, 0]) :].any()


@pytest.mark.parametrize("x_cm", [27, 30, 33])
def test_the_edge_of_a_shadow_adds_no_ink_to_a_drawing_that_it_crosses(x_cm):
    home = territory((30, 30), "red")
    shadow = Shadow([(0, 0), (x_cm - 8, 0), (x_cm + 8, 60), (0, 60)], darkness=0.5, soft_cm=0.2)
    photo = photograph(Board(drawings=[home]), light=Light(shadows=[shadow]))
    ink, true = ink_of(photo), photo.ink_mask()
    beyond = cv2.dilate(true.astype(np.uint8), np.ones((3, 3))) == 0
    assert np.count_nonzero(ink.view.on_photo(ink.pen_map)[beyond]) < 0.005 * true.sum()
    assert share_in(photo, ink, home, "red") > 0.9


def test_a_drying_pen_is_followed():
    tank = draw("tank", (45, 30), replace(PENS["green"], depth=0.6, dryness=0.5, width_cm=0.2), size_cm=14)
    photo = photograph(Board(drawings=[tank, draw("ship", (15, 30), "black")]))
    assert share_in(photo, ink_of(photo), tank, "green") > 0.85


def test_ink_is_found_in_a_close_up_with_no_frame():
    ship = draw("ship", (45, 30), "blue", size_cm=9)
    photo = photograph(Board(drawings=[ship]), Camera(fill=5))
    ink = find_ink(photo.image)
    found, true = ink.view.on_photo(ink.pen_map) > 0, photo.ink_mask()
    assert ink.pens == ("blue",)
    assert (found & true).sum() / (found | true).sum() > 0.8


def test_part_of_a_frame_in_view_is_not_ink():
    photo = photograph(Board(drawings=[draw("ship", (45, 22), "red")]), Camera(fill=1.5, aim_cm=(0, -16)))
    ink = find_ink(photo.image)
    assert ink.pens == ("red",)
    assert (ink.pen_map > 0).sum() < 1.6 * photo.ink_mask().sum()
