from dataclasses import replace

import numpy as np
import pytest

from calibration.errors import CalibrationError
from calibration.size import BoardSize
from tests.calibration.scenes import ANGLED, SIZE, calibrated, holds, length_errors, plain_photo
from tools.render.camera import Camera
from tools.render.drawings import draw
from tools.render.photo import photograph
from tools.render.scene import FRAMES, Board, Frame
from tools.render.sensor import Sensor


@pytest.mark.parametrize("camera", [ANGLED, Camera(tilt_deg=35, from_deg=200, field_deg=88, k1=-0.25)])
def test_lengths_on_a_flat_board_are_good_to_half_a_millimetre(camera):
    photo = photograph(Board(frame=Frame(depth_cm=0)), camera)
    calibration = calibrated(photo.image, SIZE)
    assert np.percentile(length_errors(calibration, photo)[0], 95) < 0.05
    assert np.median(calibration.scale_errors) < 0.008
    assert not calibration.warnings


@pytest.mark.parametrize(("tilt_deg", "from_deg"), [(0, 0), (25, 130), (45, 0), (40, 270)])
def test_the_bound_holds_on_a_bowed_board_with_a_deep_frame(tilt_deg, from_deg):
    photo = photograph(Board(frame=Frame(depth_cm=0.6), bow_cm=0.2), Camera(tilt_deg=tilt_deg, from_deg=from_deg))
    assert holds(calibrated(photo.image, SIZE), photo)


def test_a_white_frame_lost_in_blur_is_refused():
    photo = photograph(Board(frame=FRAMES["white"], wall=(70, 68, 66)), ANGLED, sensor=Sensor(blur_px=6))
    with pytest.raises(CalibrationError, match="too blurred"):
        calibrated(photo.image, SIZE)


@pytest.mark.parametrize("blur_px", [2, 3])
def test_the_bound_holds_in_a_soft_picture(blur_px):
    photo = photograph(Board(wall=(70, 68, 66)), ANGLED, sensor=Sensor(blur_px=blur_px))
    assert holds(calibrated(photo.image, SIZE), photo)


def test_the_bound_covers_a_size_within_its_tolerance():
    calibration = calibrated(plain_photo().image, BoardSize(90.5, 59.5))
    assert holds(calibration, plain_photo())
    assert not calibration.warnings


def test_a_size_that_does_not_fit_is_named_and_widens_the_bound():
    calibration = calibrated(plain_photo().image, BoardSize(90, 64))
    assert "Measure the surface inside the frame" in calibration.warnings[0]
    assert holds(calibration, plain_photo())


def test_another_boards_size_is_refused():
    with pytest.raises(CalibrationError, match="not 200 x 100 cm"):
        calibrated(plain_photo().image, BoardSize(200, 100))


def test_swapped_sides_are_put_right():
    calibration = calibrated(plain_photo().image, SIZE.swapped())
    assert calibration.size == SIZE
    assert "swapped" in calibration.warnings[0]


def test_a_steep_view_that_looks_taller_than_wide_is_not_swapped():
    photo = photograph(Board(), Camera(tilt_deg=52, from_deg=0))
    assert calibrated(photo.image, SIZE).size == SIZE


def test_a_photo_on_its_side_gives_the_same_lengths():
    photo = photograph(Board(), replace(ANGLED, roll_deg=88, size_px=(720, 1280)))
    assert length_errors(calibrated(photo.image, SIZE), photo)[0].max() < 0.1


def test_a_mirrored_camera_gives_the_boards_own_coordinates():
    photo = photograph(Board(), replace(ANGLED, mirror=True))
    calibration = calibrated(photo.image, SIZE, mirror=True)
    assert calibration.to_cm(photo.view.to_px([(10, 20)]))[0] == pytest.approx((10, 20), abs=0.1)


def test_corners_with_no_edges_hold_for_a_wide_lens():
    photo = photograph(Board((150, 100)), replace(ANGLED, fill=1.5, field_deg=92, k1=-0.25))
    corners_px = photo.view.to_px([(25, 25), (125, 25), (125, 75), (25, 75)])
    assert holds(calibrated(photo.image, BoardSize(100, 50), corners_px=corners_px), photo, inset=0.25)


def test_corners_with_no_edges_are_used_as_given_with_a_bound_for_the_unknown_lens():
    photo = photograph(Board((150, 100)), replace(ANGLED, fill=1.6))
    corners_px = photo.view.to_px([(35, 25), (115, 25), (115, 75), (35, 75)]) + np.array(
        [(2, 0), (0, 2), (-1, 1), (0, 0)]
    )
    calibration = calibrated(photo.image, BoardSize(80, 50), corners_px=corners_px)
    assert calibration.method == "corners"
    assert "used as given" in calibration.warnings[-1]
    assert holds(calibration, photo, inset=0.25)


@pytest.mark.parametrize(
    ("camera", "references"),
    [
        (Camera(tilt_deg=25, field_deg=36), {"width_cm": 90}),
        (Camera(tilt_deg=20, field_deg=36, aim_cm=(0, -12)), {"size": SIZE}),
    ],
    ids=["one side's length", "an edge out of view"],
)
def test_the_bound_holds_for_a_phone_that_is_zoomed_in(camera, references):
    photo = photograph(Board(), camera)
    assert holds(calibrated(photo.image, size_is="inner", **references), photo, inset=0.25)


def test_two_boards_in_use_are_asked_about_and_a_blank_one_is_passed_over():
    army = [draw(name, (20 + 25 * at, 30), "red", size_cm=18) for at, name in enumerate(("cannon", "castle", "tank"))]
    large, small, blank = (
        photograph(Board(drawings=drawings), Camera((960, 800), fill=fill))
        for drawings, fill in ((army, 0.88), (army, 0.75), ((), 0.75))
    )
    both = np.hstack([large.image, small.image])
    with pytest.raises(CalibrationError, match="Two boards"):
        calibrated(both, SIZE)
    assert holds(calibrated(both, SIZE, corners_px=large.corners_px), large)
    assert holds(calibrated(np.hstack([large.image, blank.image]), SIZE), large)
