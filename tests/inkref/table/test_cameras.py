"""The table's cameras. No webcam is needed: photos in folders stand in for them."""

import threading
import time
from itertools import islice

import cv2
import numpy as np
import pytest

from inkref.table import cameras
from inkref.table.cameras import BROWSER, PHOTOS, Cameras
from inkref.table.finding import borrowing, viewfinder
from inkref.table.finding.viewfinder import Viewfinder
from vision.sources.cameras import Camera
from vision.sources.frames import Trouble
from vision.sources.opening import open_source


def grey(level):
    return np.full((90, 160, 3), level, np.uint8)


def folder_of(path, *levels):
    path.mkdir(exist_ok=True)
    for level in levels:
        cv2.imwrite(str(path / f"{level}.png"), grey(level))
    return str(path)


@pytest.fixture
def pool(tmp_path, monkeypatch):
    """With three webcams, of which the twins can be told apart only by number. It notes the threads that open them."""
    levels, pool = {"Lid": 10, "1": 20, "2": 30}, Cameras()
    pool.opened_on = []

    def opening(text):
        pool.opened_on.append(threading.current_thread())
        return open_source(folder_of(tmp_path / text, levels[text]) if text in levels else text)

    monkeypatch.setattr(cameras, "list_cameras", lambda: [Camera(0, "Lid"), Camera(1, "Twin"), Camera(2, "Twin")])
    monkeypatch.setattr(cameras, "open_source", opening)
    yield pool
    pool.close()


def test_every_webcam_is_previewed_until_one_is_chosen_and_a_game_keeps_its_own(pool):
    game, finder = pool.lend("Lid"), Viewfinder(pool)
    finder.preview_all()
    finder.preview_all()
    ids = [camera.id for camera in finder.view().cameras]
    assert [finder.previewed(id).picture()[0, 0, 0] for id in ids] == [10, 20, 30] and len(pool.opened_on) == 3
    finder.choose(finder.text_of(ids[2]))
    assert [pool.on(text) for text in ("Lid", "1", "2")] == [game.camera, None, finder.camera()]


def test_cameras_that_will_not_open_are_named_and_take_no_place_from_a_real_one(pool, monkeypatch):
    phantoms = [Camera(number, f"Virtual {number}") for number in range(viewfinder.MOST_PREVIEWS)]
    monkeypatch.setattr(cameras, "list_cameras", lambda: [*phantoms, Camera(9, "Lid")])
    finder = Viewfinder(pool)
    finder.preview_all()
    view = finder.view()
    assert [camera.name for camera in view.cameras] == ["Lid"]
    assert all(phantom.name in why for phantom, why in zip(phantoms, view.unusable, strict=True))


def test_a_camera_goes_off_once_no_page_asks_for_it_and_comes_back_when_one_does(pool, monkeypatch):
    monkeypatch.setattr(viewfinder, "CHOSEN_S", 0)
    monkeypatch.setattr(borrowing, "SWEEP_S", 0.01)
    finder = Viewfinder(pool)
    finder.choose("Lid")
    deadline = time.monotonic() + 30
    while pool.on("Lid"):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    monkeypatch.setattr(viewfinder, "CHOSEN_S", 60)
    assert finder.camera().picture()[0, 0, 0] == 10


@pytest.mark.slow
def test_a_camera_that_a_request_asks_for_is_opened_on_the_main_thread(pool):
    request = threading.Thread(target=pool.lend, args=("Lid",))
    pool.main_thread.work_while(lambda: request.is_alive() if request.ident else not request.start())
    assert pool.opened_on == [threading.main_thread()]


def test_a_folder_waits_through_set_up_and_then_loses_no_photo(pool, tmp_path, monkeypatch):
    monkeypatch.setattr(cameras, "LONGEST_PAUSE_S", 0)
    finder = Viewfinder(pool)
    finder.choose(folder := folder_of(tmp_path / "game", 10, 20, 30))
    assert [finder.camera().picture()[0, 0, 0] for _ in range(3)] == [10, 10, 10]
    assert str(tmp_path) not in finder.view().model_dump_json()
    assert [frame.picture[0, 0, 0] for frame in islice(pool.lend(folder), 3)] == [10, 20, 30]


def test_a_new_game_does_not_get_the_last_games_photo(pool):
    old = pool.lend(PHOTOS)
    old.camera.send(grey(10), still=True)
    new = iter(pool.lend(PHOTOS))
    threading.Timer(0.05, old.camera.send, (grey(20), True)).start()
    assert next(new).picture[0, 0, 0] == 20


def test_a_slow_borrower_gets_a_browsers_newest_frame_and_hears_when_it_stops(pool, monkeypatch):
    monkeypatch.setattr(cameras, "SILENT_S", 0.05)
    loan = pool.lend(BROWSER)
    frames = iter(loan)
    with loan.camera.news:  # so that no silence can be noticed in between
        for level in (10, 20, 30):
            loan.camera.send(grey(level), still=False)
        assert next(frames).picture[0, 0, 0] == 30
    assert isinstance(silence := next(frames), Trouble) and "stopped" in silence.message
