import json
import subprocess
import sys

import numpy as np
import pypdfium2
import pytest
import typer

from inkref.cli.board_options import BoardOptions
from tests.calibration.scenes import plain_photo


def inkref(*words):
    return subprocess.run([sys.executable, "-m", "inkref", *map(str, words)], capture_output=True, text=True)


def test_a_saved_calibration_measures_like_the_size(tmp_path):
    photo, out = plain_photo(), tmp_path / "board.yaml"
    done = inkref("calibrate", photo.save(tmp_path / "a.jpg"), "--size", "0,9 x 0,6 m", "-o", out, "--json")
    assert done.returncode == 0, done.stderr
    assert np.abs(json.loads(done.stdout)["corners_px"] - photo.corners_px).max() < 1
    calibration = BoardOptions(calibration=out).finder()(photo.image)
    assert calibration.to_cm(photo.view.to_px([(20, 30)]))[0] == pytest.approx((20, 30), abs=0.1)


def test_the_photo_is_not_overwritten_by_its_calibration(tmp_path):
    path = plain_photo().save(tmp_path / "a.jpg")
    done = inkref("calibrate", path, "--size", "90x60", "-o", path)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert path.read_bytes() == plain_photo().jpeg


def test_a_silly_size_is_wrong_usage(tmp_path):
    done = inkref("calibrate", tmp_path / "missing.jpg", "--size", "1200x900")
    assert done.returncode == 2
    assert "Check the unit" in done.stderr


@pytest.mark.parametrize(
    "options",
    [
        {"size": "90x60", "size_tolerance": "lots"},
        {"size": "90x60", "corners": "1,2 3,4"},
        {"size": None, "corners": "1,2 3,4 5,6 7,8"},
        {"size": "90x60", "calibration": "board.yaml"},
        {"size": None, "marker_bar": "150"},
    ],
)
def test_options_are_checked_before_any_photo(options):
    with pytest.raises(typer.BadParameter):
        BoardOptions(**options).finder()


def test_corners_can_be_pasted_from_json_and_the_tolerance_is_in_millimetres():
    photo = plain_photo()
    calibration = BoardOptions(
        "90x60", size_tolerance="2", corners=json.dumps((photo.corners_px + 9).round(1).tolist())
    ).finder()(photo.image)
    assert calibration.size.tolerance_cm == 0.2
    assert np.abs(calibration.corners_px - photo.corners_px).max() < 1


def test_markers_are_printed_on_the_paper_asked_for(tmp_path):
    assert inkref("print", "markers", "-o", tmp_path / "m.pdf", "--paper", "Letter").returncode == 0
    assert [page.get_size() for page in pypdfium2.PdfDocument((tmp_path / "m.pdf").read_bytes())] == [(612, 792)] * 2
