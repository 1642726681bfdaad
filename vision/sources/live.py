"""A camera or a stream. A thread keeps only its newest frame, and connects again whenever it fails."""

import threading
import time
from collections.abc import Iterator
from typing import Protocol

import cv2
import numpy as np

from vision.arrays import Picture
from vision.errors import VisionError
from vision.sources.frames import Frame, Source, Trouble

RETRY_S = 1.0
SILENT_S = 3.0  # with no frame for this long, the user is told
FROZEN_S = 15.0  # a sensor's noise never repeats, and a compressed stream sends a whole picture sooner than this
QUICKEST_GRAB_S = 0.002  # a driver that answers at once with no new frame must not take a whole core
MISSED_READS = 5  # one damaged frame is no reason to hang up


class Capture(Protocol):
    """The part of OpenCV's `VideoCapture` that is used."""

    def grab(self) -> bool: ...

    def retrieve(self) -> tuple[bool, cv2.typing.MatLike | None]: ...

    def release(self) -> None: ...


class Feed(Protocol):
    name: str
    opens_at_once: bool  # in the calling thread, the first time

    def connect(self) -> Capture:
        """Raises VisionError, saying why and what to do."""

    def is_gone(self) -> bool:
        """Asked when the picture stands still: DirectShow goes on giving the last one of a camera that is unplugged."""

    def why_silent(self) -> str:
        """For a connection that gives no frames."""


class LiveSource(Source):
    live = True

    def __init__(self, feed: Feed) -> None:
        self.name, self._feed = feed.name, feed
        self._began = time.monotonic()
        self._news = threading.Condition()
        self._newest: Frame | Trouble | None = None
        self._closed = threading.Event()
        self._last: Picture | None = None
        self._changed_t = 0.0
        capture = self._connect() if feed.opens_at_once else None
        self._thread = threading.Thread(target=self._run, args=(capture,), name="frames", daemon=True)
        self._thread.start()

    def __iter__(self) -> Iterator[Frame | Trouble]:
        """Each trouble is told once, however long it lasts."""
        told, any_yet = None, False
        while True:
            with self._news:
                self._news.wait_for(lambda: self._newest is not None or self._closed.is_set(), SILENT_S)
                item, self._newest = self._newest, None
            if self._closed.is_set():
                return
            if item is None and any_yet and told is None:  # a driver may block for far longer than this
                item = Trouble(self._now(), self._feed.why_silent())
            if isinstance(item, Frame):
                told, any_yet = None, True
                yield item
            elif item is not None and item.message != told:
                told = item.message
                yield item

    def close(self) -> None:
        self._closed.set()
        self._offer(None)
        self._thread.join(SILENT_S + RETRY_S)  # so that the camera is free, and its light off

    def _now(self) -> float:
        return time.monotonic() - self._began

    def _offer(self, item: Frame | Trouble | None) -> None:
        with self._news:
            self._newest = item
            self._news.notify_all()

    def _connect(self) -> Capture | None:
        try:
            return self._feed.connect()
        except VisionError as error:
            self._offer(Trouble(self._now(), str(error)))
        except cv2.error:
            self._offer(Trouble(self._now(), self._feed.why_silent()))
        return None

    def _run(self, capture: Capture | None) -> None:
        while True:
            if (capture := capture or self._connect()) is not None:
                try:
                    why = self._read(capture)
                except cv2.error:
                    why = self._feed.why_silent()
                finally:
                    capture.release()
                capture = None
                self._offer(Trouble(self._now(), why))
            if self._closed.wait(RETRY_S):
                return

    def _read(self, capture: Capture) -> str:
        """Until it fails, and says how. Every frame is taken, or they would queue up and go stale."""
        missed, given_t = 0, -np.inf
        opened_t = good_t = asked_t = self._now()
        while not self._closed.is_set() and missed < MISSED_READS and self._now() - good_t < FROZEN_S:
            began_t, grabbed, t = self._now(), capture.grab(), self._now()
            if grabbed and t - given_t < self.frame_gap_s:
                self._closed.wait(began_t + QUICKEST_GRAB_S - t)
                continue
            got, picture = capture.retrieve() if grabbed else (False, None)
            if not got or picture is None or not picture.size:
                missed += 1
                if t - good_t > SILENT_S:
                    break
                continue
            missed, given_t, good_t = 0, t, t
            picture = cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR) if picture.ndim == 2 else picture
            frame = Frame(t, np.asarray(picture, np.uint8))
            if self._last is None or not np.array_equal(frame.picture[::16], self._last[::16]):
                self._last, self._changed_t = frame.picture, t
            if t - max(self._changed_t, asked_t) > SILENT_S:
                asked_t = t
                if self._feed.is_gone():
                    break
            if t - self._changed_t < FROZEN_S:
                self._offer(frame)
                continue
            frozen = (
                f"The picture from {self.name} is frozen. Wake the phone, or unplug the camera and plug it in again."
            )
            if t - opened_t > FROZEN_S:
                return frozen
            self._offer(Trouble(t, frozen))
        return self._feed.why_silent()
