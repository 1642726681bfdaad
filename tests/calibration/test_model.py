import cv2
import numpy as np
import pytest

from calibration.calibrating import calibrate
from calibration.mapping import TERMS
from calibration.references.given import References
from tests.calibration.scenes import SIZE, plain_photo

POINTS_CM = np.array([(0.0, 0.0), (20.0, 41.0), (88.0, 7.5), (93.0, 62.0)])


@pytest.fixture(scope="module")
def calibration():
    return calibrate([plain_photo().image], References(SIZE, "inner"))


def test_pixels_and_centimetres_are_inverses(calibration):
    for view in (calibration, calibration.flipped()):
        assert view.to_cm(view.to_px(POINTS_CM)) == pytest.approx(POINTS_CM, abs=1e-3)


def test_flipping_swaps_left_and_right_only(calibration):
    points_px, flipped = calibration.to_px(POINTS_CM), calibration.flipped()
    assert flipped.to_cm(points_px) == pytest.approx(POINTS_CM * (-1, 1) + (90, 0), abs=1e-3)
    assert flipped.scale_error(flipped.to_cm(points_px)) == pytest.approx(calibration.scale_error(POINTS_CM), rel=1e-3)


def test_no_points_give_no_answers(calibration):
    none = np.zeros((0, 2))
    assert calibration.to_px(none).shape == (0, 2)
    assert calibration.scale_error(none).shape == calibration.cm_per_px(none).shape == (0,)


def test_a_pixel_is_measured_in_its_coarsest_direction(calibration):
    turns = np.linspace(0, np.pi, 90)
    ring_px = calibration.to_px([(20, 41)]) + np.column_stack([np.cos(turns), np.sin(turns)])
    widest_cm = np.linalg.norm(calibration.to_cm(ring_px) - (20, 41), axis=1).max()
    assert calibration.cm_per_px([(20, 41)])[0] == pytest.approx(widest_cm, rel=0.01)


@pytest.mark.parametrize("px_per_cm", [3, 12.5])
@pytest.mark.parametrize("flip", [False, True])
def test_straightening_puts_a_dot_where_its_centimetres_say(calibration, px_per_cm, flip):
    view = calibration.flipped() if flip else calibration
    picture = np.zeros_like(plain_photo().image)
    cv2.circle(picture, (500, 300), 8, (255, 255, 255), -1)
    flat = view.straighten(picture, px_per_cm)
    moments = cv2.moments(flat[..., 0])
    assert flat.shape == (60 * px_per_cm, 90 * px_per_cm, 3)
    centre_cm = (np.array([moments["m10"], moments["m01"]]) / moments["m00"] + 0.5) / px_per_cm
    assert centre_cm == pytest.approx(view.to_cm([(500, 300)])[0], abs=0.02)


def test_the_fits_slopes_match_small_steps(calibration):
    mapping, points_px = calibration.mapping, calibration.to_px(POINTS_CM)
    moved = [mapping.with_terms(mapping.terms + step).to_unit(points_px) for step in np.eye(TERMS) * 1e-7]
    stepped = (np.stack(moved, axis=-1) - mapping.to_unit(points_px)[..., None]) / 1e-7
    assert mapping.slopes(points_px) == pytest.approx(stepped, abs=1e-5)
