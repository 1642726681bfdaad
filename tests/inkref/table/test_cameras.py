"""The table's cameras. No webcam is needed: photos in folders stand in for two of them."""

from itertools import islice

import cv2
import numpy as np

from inkref.table import cameras
from inkref.table.cameras import Borrowed, Cameras
from vision.sources.cameras import Camera
from vision.sources.opening import open_source


def folder_of(path, *levels):
    path.mkdir()
    for level in levels:
        cv2.imwrite(str(path / f"{level}.png"), np.full((90, 160, 3), level, np.uint8))
    return str(path)


def test_every_webcam_is_previewed_until_one_is_chosen(tmp_path, monkeypatch):
    plugged = [Camera(0, "Lid"), Camera(1, "Twin"), Camera(2, "Twin")]
    levels = {"Lid": 10, "1": 20, "2": 30}  # twins can be told apart only by number
    monkeypatch.setattr(cameras, "list_cameras", lambda: plugged)
    monkeypatch.setattr(cameras, "open_source", lambda text: open_source(folder_of(tmp_path / text, levels[text])))
    table = Cameras()
    table.preview_all()
    table.preview_all()
    assert {text: camera.picture()[0, 0, 0] for text, camera in table.open.items()} == levels
    table.choose(table.typed_as(table.open["2"].id))
    assert list(table.open.values()) == [table.chosen] and table.chosen.picture()[0, 0, 0] == 30
    table.close()


def test_a_folder_waits_through_set_up_and_then_loses_no_photo(tmp_path, monkeypatch):
    monkeypatch.setattr(cameras, "LONGEST_PAUSE_S", 0)
    table = Cameras()
    table.choose(folder_of(tmp_path / "game", 10, 20, 30))
    assert [table.chosen.picture()[0, 0, 0] for _ in range(3)] == [10, 10, 10]
    assert [frame.picture[0, 0, 0] for frame in islice(Borrowed(table.chosen, True), 3)] == [10, 20, 30]
    table.close()
