import json
import subprocess
import sys
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np
import pytest
import shapely

from tools.render import samples
from tools.render.camera import Camera
from tools.render.drawings import PENS, Ink, Label, draw, ghost_of, territory
from tools.render.inking import ink_coverage
from tools.render.layouts import Layout, lay_out
from tools.render.light import Glare, Light, Shadow
from tools.render.photo import photograph
from tools.render.pictures import PICTURES
from tools.render.room import paint, visible_surface_px
from tools.render.scene import FRAMES, Board, Frame, Person, Prop, Sheet
from tools.render.styles import STYLES, random_photo

ROOT = Path(__file__).parents[2]
AWKWARD = Camera(tilt_deg=32, from_deg=200, roll_deg=9, field_deg=85, k1=-0.22)


def grey_at(photo, point_cm):
    x, y = np.rint(photo.view.to_px(point_cm)).astype(int)
    return photo.image[y - 1 : y + 2, x - 1 : x + 2].mean()


def test_the_camera_agrees_with_opencvs_own_projection():
    view = replace(AWKWARD, k2=0.05).facing(Board())
    points = np.random.default_rng(0).uniform((0, 0), (90, 60), (50, 2))
    focal = 640 / np.tan(np.radians(85 / 2))
    expected = cv2.projectPoints(
        np.c_[points - view.target_cm, np.full(50, -2.0)],
        cv2.Rodrigues(view.rotation)[0],
        np.array([0, 0, view.distance_cm]),
        np.array([[focal, 0, 639.5], [0, focal, 359.5], [0, 0, 1]]),
        np.array([-0.22, 0.05, 0, 0]),
    )[0]
    assert view.to_px(points, height_cm=2) == pytest.approx(expected[:, 0], abs=1e-6)


@pytest.mark.parametrize("mirror", [False, True])
def test_pixels_lead_back_to_the_same_point_of_a_bowed_board(mirror):
    view = replace(AWKWARD, mirror=mirror).facing(Board(bow_cm=0.8))
    points = np.random.default_rng(0).uniform((0, 0), (90, 60), (50, 2))
    assert view.to_cm(view.to_px(points)) == pytest.approx(points, abs=1e-3)
    assert (view.to_px((0, 30))[0] > view.to_px((90, 30))[0]) == mirror


def test_fill_decides_whether_the_frame_is_in_view():
    def corners_in_view(fill):
        corners = replace(AWKWARD, fill=fill).facing(Board()).to_px(Board().outline_cm())
        return ((corners >= 0) & (corners < (1280, 720))).all(axis=1).sum()

    assert corners_in_view(0.97) == 4
    assert corners_in_view(2.2) == 0


@pytest.mark.parametrize("mirror", [False, True])
def test_painted_ink_and_surface_have_their_true_area_and_centre(mirror):
    board = Board(drawings=[draw("dragon", (20, 20), power=3)])
    view = replace(AWKWARD, mirror=mirror).facing(board)
    box, coverage = ink_coverage(board.drawings[0].body, view)
    true_ink = shapely.transform(board.drawings[0].shape, view.to_px)
    true_surface = shapely.Polygon(visible_surface_px(board, view))
    for painted, origin, truth, slack_px in [
        (coverage, (box[1].start, box[0].start), true_ink, 0.04),
        (paint(board, view)[1] / 255, (0, 0), true_surface, 0.02),
    ]:
        moments = cv2.moments(painted.astype(np.float32))
        assert abs(moments["m00"] - truth.area) / truth.length < slack_px
        centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"] + origin
        assert centre == pytest.approx(truth.centroid.coords[0], abs=0.2)


def test_a_deep_frame_hides_a_strip_on_the_cameras_side_only():
    board = Board(frame=Frame(depth_cm=1.0))
    view = Camera(tilt_deg=45, from_deg=0).facing(board)
    seen_cm = view.to_cm(visible_surface_px(board, view))
    eye = -view.distance_cm * view.rotation[2]
    strip_cm = (eye[0] + view.target_cm[0] - 90) / (-eye[2] - 1.0)
    assert strip_cm > 0.2
    assert (seen_cm[:, 0].min(), seen_cm[:, 0].max()) == pytest.approx((0, 90 - strip_cm), abs=0.01)


@pytest.mark.parametrize("name", PICTURES)
def test_a_drawing_has_the_place_size_and_range_asked_for(name):
    drawing = draw(name, (30, 20), "red", size_cm=9, power=17, range_cm=5)
    left, top, right, bottom = drawing.shape.bounds
    assert drawing.centre_cm == pytest.approx((30, 20), abs=0.02)
    assert max(right - left, bottom - top) == pytest.approx(9, abs=0.03)
    assert 2 * shapely.minimum_bounding_radius(drawing.line.shape) == pytest.approx(5, abs=0.02)
    assert drawing.line.shape.centroid.y < top
    assert not any(a.shape.intersects(b.shape) for a, b in combinations(drawing.inks, 2))


def test_a_label_turns_with_its_drawing_and_can_touch():
    drawing = draw("wall", (30, 20), power=7, range_cm=9, turn_deg=90, label=Label(line_gap_cm=0, number_gap_cm=0))
    assert drawing.line.shape.centroid.x > 31
    assert drawing.number.shape.centroid.y > 24
    assert drawing.line.shape.intersects(drawing.shape)
    assert drawing.line.shape.intersects(drawing.number.shape)


def test_a_drawing_can_be_set_at_an_exact_gap():
    home = territory((20, 20), "blue", mark="BEN")
    assert draw("archer", (50, 30)).at_gap(home, 11.4).shape.distance(home.shape) == pytest.approx(11.4, abs=1e-3)
    with pytest.raises(ValueError, match="share a centre"):
        home.at_gap(home, 3)


def test_a_crowded_position_is_legal():
    pens = [PENS["red"], PENS["blue"], PENS["black"]]
    drawings = lay_out((90, 60), pens, Layout(4, crowded=True, facing="seats"), np.random.default_rng(1))
    assert len(drawings) >= 13
    for index, new in enumerate(drawings[3:], 3):
        assert 0.5 <= min(new.gap_cm(old) for old in drawings[:index] if old.colour == new.colour) <= 2.001
        assert shapely.box(0, 0, 90, 60).contains(new.shape)
        assert not any(a.shape.intersects(b.shape) for old in drawings[:index] for a in old.inks for b in new.inks)


@pytest.mark.parametrize("camera", [Camera(), replace(AWKWARD, mirror=True)])
def test_a_pasted_marker_is_found_where_it_was_put(camera):
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    paper = np.pad(cv2.aruco.generateImageMarker(dictionary, 7, 600), 150, constant_values=255)
    photo = photograph(Board(sheets=[Sheet(paper, (30, 25), 15, turn_deg=90)], bow_cm=0.5), camera)
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    image = cv2.flip(photo.image, 1) if camera.mirror else photo.image
    corners, ids, _ = cv2.aruco.ArucoDetector(dictionary, settings).detectMarkers(image)
    found = corners[0].reshape(4, 2) * (-1, 1) + (1279, 0) if camera.mirror else corners[0].reshape(4, 2)
    assert ids.ravel().tolist() == [7]
    assert found == pytest.approx(photo.view.to_px([(35, 20), (35, 30), (25, 30), (25, 20)]), abs=0.5)


def test_glare_shadow_ghosts_props_and_people_show_where_they_were_put():
    bombs = [draw("bomb", (x, 15), size_cm=10) for x in (15, 45, 75)]
    board = Board(
        drawings=bombs[:2],
        frame=FRAMES["white"],
        stray_ink=ghost_of(bombs[2], 0.15),
        props=[Prop("magnet", (30, 30), (40, 40, 40))],
        people=[Person((85, 45))],
    )
    shadow = Shadow([(0, 40), (20, 40), (20, 60), (0, 60)], darkness=0.4)
    photo = photograph(board, light=Light(gradient=0, vignette=0, glares=[Glare((44, 16))], shadows=[shadow]))
    blank = grey_at(photo, (45, 50))
    assert grey_at(photo, (14, 16)) < 0.4 * blank
    assert grey_at(photo, (44, 16)) > 245
    assert 0.8 * blank < grey_at(photo, (74, 16)) < 0.99 * blank
    assert grey_at(photo, (10, 50)) == pytest.approx(0.6 * blank, abs=4)
    assert max(grey_at(photo, (30.5, 30.5)), grey_at(photo, (85, 45))) < 0.4 * blank
    assert len(photo.truth()["objects"]) == 2


def test_the_ink_mask_marks_the_dark_pixels():
    photo = photograph(Board(drawings=[draw("ship", (45, 30), size_cm=20, power=8, range_cm=9)]), AWKWARD)
    grey = cv2.cvtColor(photo.image, cv2.COLOR_BGR2GRAY)
    assert grey[photo.ink_mask()].mean() < 0.6 * grey_at(photo, (45, 50))
    outside = Ink.of(draw("ship", (400, 30)).body.strokes, PENS["red"])
    assert not photo.ink_mask([outside]).any()


@pytest.mark.parametrize("style", STYLES)
def test_every_style_keeps_the_whole_board_in_view(style):
    photo = random_photo(replace(STYLES[style], sizes_px=((640, 360),)), 5)
    assert photo.image.shape == (360, 640, 3)
    assert ((photo.corners_px > 0) & (photo.corners_px < (640, 360))).all()
    assert {record["kind"] for record in photo.truth()["objects"]} == {"object", "territory"}


def test_the_command_writes_the_photo_that_its_seed_names(tmp_path):
    command = [
        sys.executable,
        "-m",
        "tools.render",
        tmp_path / "new",
        "--style",
        "clean",
        "--count",
        "1",
        "--seed",
        "3",
    ]
    subprocess.run(command, cwd=ROOT, check=True)
    photo = random_photo("clean", [3, 0])
    assert (tmp_path / "new/00.jpg").read_bytes() == photo.jpeg
    assert json.loads((tmp_path / "new/00.json").read_text()) == photo.truth()


@pytest.mark.parametrize("sample", [samples.dispute, samples.crowded, samples.glare])
def test_a_stored_sample_is_what_its_script_renders(sample):
    photo, stored = sample(), ROOT / "sample_frames" / f"{sample.__name__}.jpg"
    truth = json.loads(stored.with_suffix(".json").read_text())
    assert "rendered" in truth["source"]
    gaps_cm = [[pair["cm"] for pair in record["distances"]] for record in (truth, photo.truth())]
    assert gaps_cm[0] == pytest.approx(gaps_cm[1], abs=0.01)
    assert cv2.absdiff(cv2.imdecode(np.fromfile(stored, np.uint8), cv2.IMREAD_COLOR), photo.image).mean() < 2
    assert not any(
        a.shape.intersects(b.shape) for a, b in combinations([i for d in photo.board.drawings for i in d.inks], 2)
    )
