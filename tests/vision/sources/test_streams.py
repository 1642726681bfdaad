import threading
import time

import numpy as np
import pytest

from tools.phone import Phone
from vision.errors import VisionError
from vision.sources import live, streams
from vision.sources.frames import Frame, Trouble
from vision.sources.opening import open_source

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(live, "RETRY_S", 0.05)
    monkeypatch.setattr(streams, "READ_WITHIN_MS", 1000)


def counting(count):
    return np.full((48, 64, 3), count % 250, np.uint8)


def next_of(kind, items):
    return next(item for item in items if isinstance(item, kind))


@pytest.mark.parametrize("failure", ["off", "stalled"])
def test_a_stream_that_fails_is_reported_and_connected_again(failure):
    with Phone(counting) as phone, open_source(phone.url) as source:
        items = iter(source)
        before = next_of(Frame, items)
        phone.state = failure
        assert "has stopped" in next_of(Trouble, items).message
        phone.state = "on"
        after = next_of(Frame, items)
    assert after.t > before.t
    assert after.picture.shape == (48, 64, 3)


def test_a_stream_that_is_not_there_yet_is_waited_for_and_its_password_is_never_shown():
    with Phone(counting) as phone:
        phone.state = "off"
        with open_source(f"HTTP://ann:secret@{phone.address}/video?key=secret") as source:
            items = iter(source)
            message = next(items).message
            assert phone.address in message
            assert "secret" not in message + source.name
            phone.state = "on"
            next_of(Frame, items)


def test_a_slow_reader_gets_the_newest_frame_and_not_a_queue():
    with Phone(counting) as phone, open_source(phone.url) as source:
        items = iter(source)
        first = int(next_of(Frame, items).picture[0, 0, 0])
        while phone.count < first + 40:
            time.sleep(0.05)
        assert next_of(Frame, items).picture[0, 0, 0] > first + 15


def test_a_frozen_picture_is_a_trouble_until_it_moves(monkeypatch):
    monkeypatch.setattr(live, "FROZEN_S", 0.8)
    thawed = threading.Event()
    with Phone(lambda count: counting(count * thawed.is_set())) as phone, open_source(phone.url) as source:
        items = iter(source)
        assert "frozen" in next_of(Trouble, items).message
        thawed.set()
        assert next_of(Frame, items).picture.any()


def test_closing_from_another_thread_ends_the_frames():
    with Phone(counting) as phone, open_source(phone.url) as source:
        items = iter(source)
        next_of(Frame, items)
        threading.Thread(target=source.close).start()
        assert all(item.t > 0 for item in items)
    assert not any(thread.name == "frames" for thread in threading.enumerate())


@pytest.mark.parametrize("url", ["gopher://127.0.0.1/video", "http://", "http://127.0.0.1:port/", "rtsp://[/"])
def test_what_is_no_stream_is_refused_before_connecting(url):
    with pytest.raises(VisionError, match="URL"):
        open_source(url)
