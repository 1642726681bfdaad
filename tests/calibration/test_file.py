from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.errors import CalibrationError
from calibration.file import load, save
from calibration.reuse import reuse
from tests.calibration.scenes import ANGLED, SIZE, calibrated, holds, marker_photo, plain_photo
from tools.render.photo import photograph
from tools.render.scene import Board, Person

POINTS_PX = [(300, 200), (900, 500)]


@pytest.fixture(scope="module")
def saved():
    return calibrated(plain_photo().image, SIZE)


@pytest.fixture(scope="module")
def by_markers():
    return calibrated(marker_photo(0.94).image, None, marker_bar_cm=14.1)


@pytest.fixture
def path(saved, tmp_path):
    save(saved, tmp_path / "t\u00e4fel.yaml")
    return tmp_path / "t\u00e4fel.yaml"


def test_everything_survives_saving(saved, by_markers, path):
    for calibration in (saved.flipped().warning("Careful: yes."), by_markers):
        save(calibration, path)
        loaded = load(path)
        assert loaded.to_cm(POINTS_PX) == pytest.approx(calibration.to_cm(POINTS_PX), abs=1e-3)
        assert loaded.scale_errors == pytest.approx(calibration.scale_errors, abs=1e-5)
        assert np.array(loaded.covered_px) == pytest.approx(np.array(calibration.covered_px), abs=0.1)
        assert (loaded.method, loaded.warnings) == (calibration.method, calibration.warnings)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_on_windows_loads(saved, path, encoding):
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert load(path).corners_px == pytest.approx(saved.corners_px, abs=0.01)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text.replace("version: 2", "version: 3"), "version 3"),
        (lambda text: text.replace("[90.0,", "[.nan,"), "size_cm"),
        (lambda text: text.replace("mirrored", "mirored"), "mirrored"),
        (lambda text: text[: text.index("lens")], "lens"),
        (lambda text: text + "#" * 40_000, "over 32 KB"),
        (lambda text: text + "a: &a [1]\nb: *a\n", "damaged"),
        (lambda text: "!!python/name:os.getcwd", "not a calibration"),
        (lambda text: "", "not a calibration"),
    ],
)
def test_a_damaged_file_is_refused(path, damage, message):
    path.write_text(damage(path.read_text()))
    with pytest.raises(CalibrationError, match=message):
        load(path)


def test_another_kind_of_file_is_never_replaced(saved, path):
    path.write_text("my notes")
    with pytest.raises(CalibrationError, match="left alone"):
        save(saved, path)
    assert path.read_text() == "my notes"


def test_it_is_kept_while_someone_stands_in_front(saved):
    photo = photograph(Board(people=[Person((0, 5))]), ANGLED, seed=1)
    reused = reuse(saved, photo.image)
    assert not reused.warnings
    assert reused.corners_px == pytest.approx(saved.corners_px)


def test_it_is_scaled_to_a_larger_copy_of_the_view(saved):
    reused = reuse(saved, cv2.resize(plain_photo().image, None, fx=1.5, fy=1.5))
    assert reused.corners_px == pytest.approx((saved.corners_px + 0.5) * 1.5 - 0.5)


@pytest.mark.parametrize(
    ("camera", "message"), [({"aim_cm": (0.5, 0)}, "has moved"), ({"size_px": (960, 720)}, "1280 x 720")]
)
def test_a_changed_view_is_found_afresh(saved, camera, message):
    photo = photograph(Board(), replace(ANGLED, **camera))
    reused = reuse(saved, photo.image)
    assert message in reused.warnings[-1]
    assert np.abs(reused.corners_px - photo.corners_px).max() < 1


def test_a_picture_without_the_board_is_refused(saved):
    with pytest.raises(CalibrationError, match="has moved"):
        reuse(saved, np.full_like(plain_photo().image, 180))


def test_markers_show_whether_the_camera_moved(by_markers):
    moved = marker_photo(0.94, tilt_deg=16)
    assert not reuse(by_markers, marker_photo(0.94).image).warnings
    assert "has moved" in reuse(by_markers, moved.image).warnings[-1]
    assert holds(reuse(by_markers, moved.image), moved, inset=0.2)
    assert "Nothing in this picture shows" in reuse(by_markers, marker_photo(count=0).image).warnings[-1]
