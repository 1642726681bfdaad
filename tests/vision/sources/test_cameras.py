"""No camera is plugged in where these run, so OpenCV's capture and the system's list are stood in for."""

import sys
import threading
import time
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from vision.errors import VisionError
from vision.sources import cameras, live
from vision.sources.cameras import Camera, choose_camera, list_cameras
from vision.sources.frames import Frame, Trouble
from vision.sources.opening import open_source

LAPTOP, USB, OTHER_USB = Camera(0, "Built-in Camera", "a"), Camera(1, "USB Camera", "b"), Camera(2, "USB Camera", "c")


class Desk:
    def __init__(self):
        self.plugged, self.busy, self.opened = [LAPTOP, USB], False, []
        self.settings, self.direct_show, self.grabs = {}, False, 0

    def capture(self, number, _back_end):
        desk, camera = self, next(it for it in self.plugged if it.number == number)
        self.opened.append(camera.name)

        class Capture:
            get, set = desk.settings.get, desk.settings.__setitem__

            def isOpened(self):
                return not desk.busy

            def grab(self):
                desk.grabs += 1
                if desk.direct_show and camera not in desk.plugged:
                    return True
                time.sleep(0.01)
                return camera in desk.plugged

            def retrieve(self):
                return True, np.full((48, 64), len(desk.opened), np.uint8)

            def release(self):
                pass

        return Capture()


@pytest.fixture
def desk(monkeypatch):
    desk = Desk()
    monkeypatch.setattr(cameras, "list_cameras", lambda: list(desk.plugged))
    monkeypatch.setattr(cv2, "VideoCapture", desk.capture)
    monkeypatch.setattr(live, "RETRY_S", 0.02)
    return desk


def next_of(kind, items):
    return next(item for item in items if isinstance(item, kind))


@pytest.mark.parametrize("text", ["1", "01", "usb", "USB Camera"])
def test_a_camera_is_chosen_by_number_or_name(desk, text):
    assert choose_camera(text) == USB


@pytest.mark.parametrize(
    ("text", "says"), [("camera", "could be camera 0"), ("7", "no camera 7. Plugged in"), ("gmae.mp4", "no file or")]
)
def test_a_missing_or_ambiguous_camera_is_refused_with_the_choices(desk, text, says):
    with pytest.raises(VisionError, match=says):
        open_source(text)


def test_a_busy_camera_is_waited_for_and_asked_for_compressed_1080p(desk):
    desk.busy = True
    with open_source("usb") as source:
        items = iter(source)
        assert "other program" in next(items).message
        desk.busy = False
        assert next_of(Frame, items).picture.shape == (48, 64, 3)
    assert desk.settings[cv2.CAP_PROP_FOURCC] == cv2.VideoWriter.fourcc(*"MJPG")
    assert desk.settings[cv2.CAP_PROP_FRAME_HEIGHT] == 1080


def test_an_unplugged_camera_is_found_under_its_new_number_and_no_other_is_opened(desk):
    desk.plugged.append(OTHER_USB)
    with open_source("1") as source:
        items = iter(source)
        next_of(Frame, items)
        desk.plugged = [Camera(1, LAPTOP.name, "a"), OTHER_USB]
        assert "unplugged" in next_of(Trouble, items).message
        desk.plugged.append(Camera(5, USB.name, "d"))
        next_of(Frame, items)
    assert desk.opened == [USB.name, USB.name]


def test_a_driver_that_goes_on_answering_for_an_unplugged_camera_is_seen_through(desk, monkeypatch):
    monkeypatch.setattr(live, "SILENT_S", 0.2)
    desk.direct_show = True
    with open_source("usb") as source:
        items = iter(source)
        next_of(Frame, items)
        desk.plugged = [LAPTOP]
        assert "unplugged" in next_of(Trouble, items).message
    assert desk.grabs < 5000


def test_on_a_mac_the_first_picture_waits_for_the_user_to_allow_the_camera(desk, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    desk.busy = True
    threading.Timer(0.1, setattr, (desk, "busy", False)).start()
    with open_source("usb") as source:
        assert isinstance(next(iter(source)), Frame)


def test_a_raspberry_pi_s_codecs_are_no_cameras(monkeypatch):
    names = ["USB Camera", "bcm2835-codec-decode", "bcm2835-isp-capture0", "pispbe-output0"]
    found = [SimpleNamespace(index=number, name=name, path=None) for number, name in enumerate(names)]
    monkeypatch.setattr("cv2_enumerate_cameras.enumerate_cameras", lambda _: found)
    assert list_cameras() == [Camera(0, "USB Camera")]
