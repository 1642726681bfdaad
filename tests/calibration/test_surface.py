from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.errors import CalibrationError
from calibration.frame.surface import find_boxes, find_surface, find_surfaces
from calibration.mapping import UNIT_SQUARE
from tests.calibration.scenes import ANGLED, plain_photo
from tools.render.camera import Camera
from tools.render.drawings import draw
from tools.render.light import Light, Shadow
from tools.render.photo import photograph
from tools.render.scales import WALL_CM, stage
from tools.render.scene import FRAMES, Board, Frame, Person, Sheet
from tools.render.styles import random_photo

pytestmark = pytest.mark.slow

BOARDS = {
    "white frame on a white wall": Board(frame=FRAMES["white"], wall=(232, 234, 235)),
    "black frame on a white wall": Board(frame=FRAMES["black"], wall=(244, 245, 245)),
    "wood": Board(frame=FRAMES["wood"]),
    "caps and a tray": Board(frame=Frame(caps=(50, 50, 50), cap_overlap_cm=1.5, tray=True)),
    "person over an edge": Board(people=[Person((55, 25), (30, 15))]),
    "person over a corner": Board(people=[Person((-2, 42))]),
    "paper on the board": Board(sheets=[Sheet(np.full((30, 42), 205, np.uint8), (45, 30), 59)]),
}


def worst_px(surface, corners_px):
    return np.linalg.norm(surface.corners_px - corners_px, axis=1).max()


def blank_picture(level=200):
    return np.random.default_rng(0).normal(level, 1.5, (720, 1280, 1)).astype(np.uint8).repeat(3, axis=2)


@pytest.mark.parametrize("name", BOARDS)
def test_the_inner_corners_are_found(name):
    photo = photograph(BOARDS[name], ANGLED)
    assert worst_px(find_surface(photo.image), photo.corners_px) < 1.5


def test_the_outline_follows_a_wide_lens_through_a_hard_shadow():
    light = Light(shadows=[Shadow([(30, -40), (55, 100), (-60, 100), (-60, -40)], 0.45, 0.2)])
    photo = photograph(Board(), Camera(tilt_deg=30, field_deg=88, k1=-0.25), light)
    outline_cm = photo.view.to_cm(find_surface(photo.image).outline_px)
    assert np.minimum(np.abs(outline_cm), np.abs(outline_cm - (90, 60))).min(axis=1).max() < 0.15


def test_a_large_photo_gives_the_same_corners():
    large = cv2.resize(plain_photo().image, (3841, 2161), interpolation=cv2.INTER_CUBIC)
    assert worst_px(find_surface(large), (plain_photo().corners_px + 0.5) * 3.001 - 0.5) < 3.5


def test_rough_corners_in_any_order_are_refined():
    photo = plain_photo()
    rough_px = photo.corners_px + np.array([(-18, 12), (15, 16), (-10, -20), (14, 9)])
    assert worst_px(find_surface(photo.image, rough_px[[2, 0, 1, 3]]), photo.corners_px) < 1


@pytest.mark.parametrize("corners_px", [[(5, 5)] * 4, [(0, 0), (300, 300), (600, 600), (900, 10)], [(9e3, 0)] * 4, []])
def test_impossible_corners_are_refused(corners_px):
    with pytest.raises(CalibrationError, match="corners"):
        find_surface(plain_photo().image, corners_px)


@pytest.mark.parametrize(("width_px", "wobble_px"), [(3, 0), (4, 2), (14, 2)])
def test_a_drawn_rectangle_is_not_a_board(width_px, wobble_px):
    points = np.array([(200, 90), (1050, 90), (1050, 620), (200, 620)])
    line = np.linspace(points, np.roll(points, -1, axis=0), 8, endpoint=False, axis=1).reshape(-1, 2)
    line += np.random.default_rng(1).uniform(-wobble_px, wobble_px, line.shape)
    picture = cv2.polylines(blank_picture(), [line.astype(np.int32)], True, (50, 45, 45), width_px, cv2.LINE_AA)
    with pytest.raises(CalibrationError, match="No whole board"):
        find_surface(picture)


@pytest.mark.parametrize("showing", ["painting", "dark screen"])
def test_a_frame_round_something_else_is_not_a_board(showing):
    picture = cv2.rectangle(blank_picture(170), (280, 100), (1000, 620), (30, 30, 30), -1)
    patches = np.random.default_rng(2).integers(40, 255, (6, 8, 3), np.uint8)
    picture[120:600, 300:980] = cv2.resize(patches, (680, 480)) if showing == "painting" else 60
    with pytest.raises(CalibrationError, match="No whole board"):
        find_surface(picture)


def test_the_written_board_is_chosen_over_a_larger_blank_screen():
    drawings = [draw("castle", (x_cm, y_cm), "black") for x_cm in (20, 45, 70) for y_cm in (18, 42)]
    photo = photograph(Board(drawings=drawings), Camera(fill=0.6, aim_cm=(45, 0)))
    picture = cv2.rectangle(photo.image.copy(), (700, 40), (1260, 680), (30, 30, 30), -1)
    picture[55:665, 715:1245] = 235
    assert worst_px(find_surface(picture), photo.corners_px) < 1


def test_the_wall_beside_a_board_is_no_part_of_it():
    photo = photograph(Board(frame=FRAMES["black"], wall=(225, 228, 230)), Camera(fill=0.7))
    (_, top), (right, bottom) = photo.corners_px[[0, 2]].astype(int)
    rails = np.array([(right, top - 6), (1272, top - 6), (1272, bottom + 6), (right, bottom + 6)])
    picture = cv2.polylines(photo.image.copy(), [rails], False, (40, 40, 40), 12)
    assert worst_px(find_surface(picture), photo.corners_px) < 2


def test_a_shadow_does_not_stand_in_for_an_edge_that_is_out_of_view():
    light = Light(shadows=[Shadow([(30, -40), (30, 100), (-60, 100), (-60, -40)], 0.4, 0.1)])
    photo = photograph(Board(), replace(ANGLED, tilt_deg=5, aim_cm=(35, 0)), light)
    assert photo.corners_px[[0, 3], 0].max() < 0
    with pytest.raises(CalibrationError, match="No whole board"):
        find_surface(photo.image)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda picture: picture // 60, "too dark"),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 9), "too blurred"),
        (lambda picture: picture[::8, ::8].copy(), "too small"),
        (lambda picture: picture[:1, :1].copy(), "too small"),
        (lambda picture: np.full_like(picture, 255), "No whole board"),
        (lambda picture: blank_picture(), "No whole board"),
    ],
)
def test_each_kind_of_bad_picture_has_its_own_message(spoil, message):
    with pytest.raises(CalibrationError, match=message):
        find_surface(spoil(plain_photo().image))


@pytest.mark.parametrize(
    ("style", "seed"),
    [("cluttered", [2000, 3, 5]), ("cluttered", [2000, 3, 19]), ("rough", [2000, 5, 24]), ("rough", [2000, 5, 36])],
    ids=["a shirt along the left", "a shirt along the right", "a shadow across", "a shadow along the left"],
)
def test_a_straight_outline_near_a_side_is_not_taken_for_it(style, seed):
    photo = random_photo(style, seed)
    assert worst_px(find_surface(photo.image), photo.corners_px) < 2


@pytest.mark.parametrize("seed", [2, 4, 8, 11, 12, 16])
def test_the_part_of_a_board_beside_a_deep_shadow_is_never_taken_for_the_whole(seed):
    photo = random_photo("rough", [2000, 5, 24])
    noise = np.random.default_rng(seed).normal(0, 0.6, photo.image.shape)
    picture = np.clip(photo.image + noise + 0.5, 0, 255).astype(np.uint8)
    areas = [cv2.contourArea(surface.corners_px.astype(np.float32)) for surface in find_surfaces(picture)]
    whole = pytest.approx(cv2.contourArea(photo.corners_px.astype(np.float32)), rel=0.03)
    assert areas in ([], [whole])


def test_a_side_behind_a_tray_is_in_doubt_by_what_the_tray_hides():
    photo = random_photo("rough", [2000, 5, 11])
    surface = find_surface(photo.image)
    assert worst_px(surface, photo.corners_px) < 1.5 + 1.3 * surface.doubts_px[2]
    assert surface.doubts_px[[0, 1, 3]].max() < 1


@pytest.mark.parametrize(("style", "seed"), [("crowded", [7000, 1, 10]), ("glare", [7000, 4, 10])])
def test_a_taped_box_is_found_where_the_light_falls_off_beyond_it(style, seed):
    [box] = find_boxes(stage("taped box", style, seed).photo.image)
    assert box.is_whole


def test_a_frame_beside_a_drawn_box_is_no_side_of_it():
    staged = stage("drawn box", "glare", [9000, 4, 9])
    assert worst_px(*find_boxes(staged.photo.image), staged.photo.view.to_px(WALL_CM + UNIT_SQUARE * (120, 90))) < 5
