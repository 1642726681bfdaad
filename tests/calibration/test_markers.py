import math

import cv2
import numpy as np
import pytest

from calibration.errors import CalibrationError
from calibration.marker_sheet import Paper
from calibration.references.markers import find_markers, marker_edges_px
from calibration.size import BoardSize
from tests.calibration.scenes import (
    ANGLED,
    MARKER_PLACES_CM,
    PDF_PX_PER_CM,
    SIZE,
    calibrated,
    cut_out,
    holds,
    length_errors,
    marker_photo,
    printed_pages,
)
from tools.render.photo import photograph
from tools.render.scene import Board, Sheet

TAPED_CM = math.dist(*MARKER_PLACES_CM[:2])
INSET = 0.2  # keeps the test lengths between the markers


@pytest.mark.parametrize("paper", Paper)
def test_the_pdf_has_eight_true_sized_markers_and_a_true_bar_inside_a_printers_margins(paper):
    numbers = []
    for page in printed_pages(paper):
        picture = cv2.cvtColor(page, cv2.COLOR_GRAY2BGR)
        for marker in find_markers(picture, 2000):
            top, right, bottom, left = marker_edges_px(picture, marker).mean(axis=1) / PDF_PX_PER_CM
            assert (right[0] - left[0], bottom[1] - top[1]) == pytest.approx((8, 8), abs=0.04)
            numbers.append(marker.number)
        assert (page[-4 * PDF_PX_PER_CM :] < 128).sum(axis=1).max() / PDF_PX_PER_CM == pytest.approx(15, abs=0.06)
        rows, columns = np.nonzero(page < 240)
        spare_px = rows.min(), columns.min(), page.shape[0] - rows.max(), page.shape[1] - columns.max()
        assert min(spare_px) > 0.9 * PDF_PX_PER_CM
    assert sorted(numbers) == list(range(1, 9))


def test_an_unchecked_print_gives_a_wide_bound_that_holds():
    photo = marker_photo(0.94)
    calibration = calibrated(photo.image, None)
    assert "--marker-distance" in calibration.warnings[0]
    assert holds(calibration, photo, INSET)


@pytest.mark.parametrize(
    ("check", "within_cm"), [({"marker_bar_cm": 14.1}, 0.25), ({"marker_distance_cm": TAPED_CM}, 0.1)]
)
def test_a_measured_length_corrects_a_shrunken_print(check, within_cm):
    photo = marker_photo(0.94)
    calibration = calibrated(photo.image, None, **check)
    assert length_errors(calibration, photo, INSET)[0].max() < within_cm
    assert holds(calibration, photo, INSET)
    assert calibration.scale_errors.max() < 0.02


def test_markers_stand_in_when_the_frame_is_out_of_view():
    calibration = calibrated(marker_photo(0.94).image[40:-40, 200:-140].copy(), BoardSize(120, 90))
    assert calibration.method == "markers"
    assert "the markers gave the scale, and not the size" in calibration.warnings[0]


def test_shrunken_markers_fix_the_perspective_of_a_frame_with_a_side_out_of_view():
    calibration = calibrated(marker_photo(0.94).image, BoardSize(120, 90))
    assert calibration.warnings == ("The board's top edge is out of view, so ink there is missed.",)
    assert calibration.margin_cm(1) < 0.01
    assert holds(calibration, marker_photo(0.94), INSET)


def test_markers_show_a_mirrored_steep_picture():
    photo = marker_photo(mirror=True, tilt_deg=35, k1=-0.2, field_deg=84)
    calibration = calibrated(photo.image, None, marker_distance_cm=TAPED_CM)
    start, end = calibration.to_cm(photo.view.to_px([(40, 35), (70, 55)]))
    assert calibration.mirrored
    assert end - start == pytest.approx((30, 20), abs=0.8)
    assert holds(calibration, photo, INSET)


def test_a_marker_on_a_framed_board_is_covered_and_overrules_a_wrong_mirror_flag():
    photo = photograph(Board(sheets=[Sheet(cut_out(3), (30, 30), 9.5)]), ANGLED)
    calibration = calibrated(photo.image, SIZE, mirror=True)
    (paper_px,) = calibration.covered_px
    assert (calibration.method, calibration.mirrored) == ("edges", False)
    for corner_px in photo.view.to_px([(25.25, 24.75), (34.75, 35.25)]):
        assert 0 < cv2.pointPolygonTest(paper_px.astype(np.float32), tuple(corner_px), True) < 12


def test_too_few_markers_are_counted():
    with pytest.raises(CalibrationError, match="Only 3 of the markers"):
        calibrated(marker_photo(count=3).image, None)


@pytest.mark.parametrize("check", [{"marker_bar_cm": 150}, {"marker_distance_cm": 36}])
def test_a_length_in_the_wrong_unit_is_refused(check):
    with pytest.raises(CalibrationError, match="heck the unit"):
        calibrated(marker_photo(0.94).image, None, **check)
