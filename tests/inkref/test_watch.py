import json
import signal
import subprocess
import sys
import threading
from dataclasses import replace
from itertools import chain

import cv2
import numpy as np
import pytest

import inkref as api
from tests.vision.background.scenes import BOARD, CAMERA, CANNON, CASTLE, FPS, HOME
from tools.footage.film import Film, save_video
from tools.phone import Phone
from tools.render.drawings import PENS, draw
from tools.render.photo import photograph
from tools.render.scene import Person
from vision.sources.frames import Frame

pytestmark = pytest.mark.slow

INKREF = [sys.executable, "-m", "inkref"]


def inkref(*words):
    return subprocess.run([*INKREF, *map(str, words)], capture_output=True, text=True)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    film = Film(BOARD, CAMERA, fps=FPS)
    frames = chain(film.wait(1), film.draw(CASTLE), film.wait(1), film.erase(CANNON), film.wait(1))
    return save_video(frames, tmp_path_factory.mktemp("film") / "game.avi", FPS)


def test_a_video_gives_each_change_once_under_a_lasting_id(video):
    done = inkref("watch", video, "--size", "80x50", "--json")
    assert done.returncode == 0, done.stderr
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(it["change"], it["id"], it["colour"]) for it in lines] == [
        ("present", "blue-1", "blue"),
        ("present", "red-1", "red"),
        ("drawn", "red-2", "red"),
        ("erased", "blue-1", "blue"),
    ]
    assert lines[2]["box_cm"] == pytest.approx(CASTLE.shape.bounds, abs=0.3)
    assert lines[3]["box_cm"] == lines[0]["box_cm"]
    assert lines[0]["t"] < lines[2]["t"] < lines[3]["t"]


def test_a_calibration_from_a_video_serves_a_folder_of_photos(video, tmp_path):
    assert inkref("calibrate", video, "--size", "80x50", "-o", tmp_path / "board.yaml").returncode == 0
    photograph(BOARD, CAMERA).save(tmp_path / "1.jpg")
    photograph(replace(BOARD, people=[Person((40, 25))]), CAMERA).save(tmp_path / "2.jpg")
    (tmp_path / "3.jpg").write_text("no picture")
    photograph(replace(BOARD, drawings=[HOME, CANNON, CASTLE]), replace(CAMERA, tilt_deg=22)).save(tmp_path / "4.jpg")
    done = inkref("watch", tmp_path, "--calibration", tmp_path / "board.yaml", "--json")
    *lines, error = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, "3.jpg" in error["error"]) == (1, True)
    changes = [line["change"] for line in lines if "hides" not in line.get("why", "")]
    assert changes == ["present", "present", "waiting", "resumed", "moved", "drawn"]


def test_a_video_with_no_board_in_it_fails_with_one_message(tmp_path):
    frames = [Frame(0, np.full((240, 320, 3), 120, np.uint8))] * 30
    done = inkref("watch", save_video(frames, tmp_path / "wall.avi"), "--size", "80x50")
    (why,) = done.stderr.splitlines()
    assert (done.returncode, [line.split(" s  ")[1] for line in done.stdout.splitlines()]) == (1, [why])


def test_a_video_that_is_cut_short_gives_what_it_holds_and_then_fails(video, tmp_path):
    (cut := tmp_path / "cut.avi").write_bytes(video.read_bytes()[: video.stat().st_size * 2 // 3])
    seen = []
    with pytest.raises(api.USER_ERRORS, match=r"cut\.avi is cut short"):
        seen.extend(it.change for it in api.watch(cut, "80x50"))
    assert seen == ["present", "present", "drawn", "waiting"]


def test_a_program_gets_the_same_changes_from_frames_of_its_own(video):
    def frames():
        capture, buffer = cv2.VideoCapture(str(video)), None
        while (read := capture.read(buffer))[0]:
            yield (buffer := read[1])

    from_file = list(api.watch(video, size="80x50"))
    assert [(it.change, it.id) for it in from_file[2:]] == [("drawn", "red-2"), ("erased", "blue-1")]
    assert list(api.watch(frames(), size=(80, 50), fps=FPS)) == from_file


def test_a_short_list_of_pictures_is_photos_and_anything_else_is_named():
    photos = [photograph(replace(BOARD, drawings=it), CAMERA).image for it in ([HOME], [HOME, CASTLE])]
    assert [(it.t, it.change) for it in api.watch(photos, "80x50")] == [(0, "present"), (1, "drawn")]
    for source, fps in ([photos[0], "b.jpg"], 10), ([photos[0][..., 0]], 10), (None, 10), (photos, 0):
        with pytest.raises(api.USER_ERRORS, match=r"[Ff]rame|fps"):
            list(api.watch(source, "80x50", fps=fps))


def test_closing_a_watch_releases_the_camera():
    picture, threads = photograph(BOARD, CAMERA).image, threading.enumerate()
    with Phone(lambda count: picture | count % 2, fps=8) as phone:
        with api.watch(phone.url, "80x50") as changes:
            assert any(it.change == "present" for it in changes)
        assert list(changes) == []
    for thread in set(threading.enumerate()) - set(threads):
        thread.join(30)
        assert not thread.is_alive()


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one process there")
def test_a_stream_is_watched_through_a_break_until_ctrl_c():
    showing = [photograph(BOARD, CAMERA).image]
    with Phone(lambda count: showing[-1] | count % 2, fps=8) as phone:
        words = [*INKREF, "watch", phone.url, "--size", "80x50"]
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job would pass on ignoring
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as watch:
            try:
                assert any("present red-1" in line for line in watch.stdout)
                phone.state = "off"
                assert any("has stopped" in line for line in watch.stdout)
                showing.append(photograph(replace(BOARD, drawings=[HOME]), CAMERA).image)
                phone.state = "on"
                assert any("erased blue-1" in line for line in watch.stdout)
                watch.send_signal(signal.SIGINT)
                assert watch.wait(30) == 0
                assert "Traceback" not in watch.stderr.read()
            finally:
                watch.kill()


@pytest.mark.parametrize("why", ["picture is grey", "two green pens", "too small"])
def test_it_says_what_a_single_photo_would_be_warned_of(why):
    greens = [replace(PENS["green"], colour=colour) for colour in [(40, 160, 70), (104, 146, 30)]]
    castles = [draw("castle", (25 + 30 * at, 25), pen, size_cm=20) for at, pen in enumerate(greens)]
    picture = photograph(replace(BOARD, drawings=castles) if "pens" in why else BOARD, CAMERA).image
    if "grey" in why:
        picture = np.dstack([picture[..., 1]] * 3)
    changes = api.watch([picture], "480x300cm" if "small" in why else "80x50", size_is="inner")
    first = next(changes)
    assert first.change == "waiting" and why in first.why
