"""The table's cameras. Games and set-up borrow them, and each stays on for as long as anyone has it on loan.

A camera is known by its text: what `--source` takes, or PHOTOS or BROWSER. That may hold a password or a path, so a
page gets only a camera's `id` and `name`.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import PurePath

from calibration.arrays import Picture
from inkref.errors import USER_ERRORS, RequestError
from inkref.table.main_thread import MainThread
from vision.sources.cameras import list_cameras
from vision.sources.frames import FRAME_GAP_S, Frame, Source, Trouble
from vision.sources.opening import open_source

PHOTOS = "photos"  # someone sends a photo after each move
BROWSER = "browser"  # a browser sends what its camera sees, or else photos
SENT_NAMES = {PHOTOS: "Photos", BROWSER: "Phone or browser"}
PREVIEW_GAP_S = 0.03  # while someone aims the camera, they see every frame of a usual one
LEAST_SENT_GAP_S = 1 / 15  # between a browser's frames, which cost it and the network more
HURRY_S = 2.0
FIRST_FRAME_S = 10.0
LONGEST_PAUSE_S = 2.0  # between a file's frames
SILENT_S = 3.0  # a browser that sends nothing for this long has gone
NO_SENDER = "No phone is sending pictures yet. Scan the camera's code, which is under Phones."
SILENT = "The phone has stopped sending pictures. Wake it, and keep its camera page in front."

_ids = count(1)
_log = logging.getLogger(__name__)


class Camera:
    """Keeps the newest frame, or the trouble that came after it."""

    def __init__(self, name: str) -> None:
        self.name, self.id = name, next(_ids)
        self.frame: Frame | None = None
        self.trouble: Trouble | None = None
        self.count = 0  # of frames and troubles so far
        self.news = threading.Condition()
        self._taken, self._closed = 0, False
        self._hurry_until = 0.0
        self._sender: str | None = None  # of a browser's frames

    @property
    def frame_gap_s(self) -> float:
        return PREVIEW_GAP_S if time.monotonic() < self._hurry_until else FRAME_GAP_S

    def hurry(self) -> None:
        self._hurry_until = time.monotonic() + HURRY_S

    def offer(self, item: Frame | Trouble) -> None:
        with self.news:
            self.frame, self.trouble = (item, None) if isinstance(item, Frame) else (self.frame, item)
            self.count += 1
            self.news.notify_all()

    def wait(self, seen: int, seconds: float) -> None:
        with self.news:
            self.news.wait_for(lambda: self.count != seen or self._closed, seconds)

    def take(self) -> tuple[int, Frame | Trouble | None]:
        with self.news:
            self._taken = self.count
            self.news.notify_all()
            return self.count, self.trouble or self.frame

    def picture(self) -> Picture:
        if self.trouble:
            raise RequestError(self.trouble.message)
        if self.frame is None:
            raise RequestError("No picture has arrived yet.")
        return self.frame.picture

    def viewpoint(self) -> tuple[Frame | None, object]:
        """The newest frame, and a value that changes whenever the picture may be taken from another place.

        That is at each photo, and when the camera has been off, is turned on its side, or is another phone.
        """
        frame = self.frame
        return frame, frame and (frame if frame.still else (self.id, frame.picture.shape, self._sender))

    def close(self) -> None:
        with self.news:
            self._closed = True
            self.news.notify_all()


class SourceCamera(Camera):
    """Reads a source. A video or a folder waits at its first frame, and then plays at its own pace."""

    def __init__(self, source: Source) -> None:
        super().__init__(source.name if source.live else PurePath(source.name).name)
        self._source = source
        threading.Thread(target=self._run, name="table camera", daemon=True).start()

    def picture(self) -> Picture:
        self.wait(0, FIRST_FRAME_S)
        return super().picture()

    def close(self) -> None:
        super().close()
        self._source.close()

    def _run(self) -> None:
        try:
            for item in self._source:
                if self._source.live:
                    self._source.frame_gap_s = self.frame_gap_s
                elif self.frame:
                    with self.news:
                        self.news.wait_for(lambda: self._taken == self.count or self._closed)
                    time.sleep(min(max(item.t - self.frame.t, 0), LONGEST_PAUSE_S))
                self.offer(item)
        except (*USER_ERRORS, OSError) as error:
            self.offer(Trouble(0.0, str(error)))
        except Exception:  # or the game would wait for ever on the last picture, and say nothing
            _log.exception("The camera could not be read.")
            self.offer(Trouble(0.0, f"{self.name} has failed. Start inkref again with --resume last."))


class SentCamera(Camera):
    """Its pictures are sent to the table: photos, or the frames of one browser's camera."""

    def __init__(self, text: str) -> None:
        super().__init__(SENT_NAMES[text])
        self._began = time.monotonic()
        self._due_t = 0.0
        self.receiving = threading.Lock()  # held from a frame's arrival until the next is due
        if text == BROWSER:
            self.offer(Trouble(0.0, NO_SENDER))
            threading.Thread(target=self._notice_silence, name="sent camera", daemon=True).start()

    @property
    def streaming(self) -> bool:
        return self.frame is not None and not self.frame.still and self.trouble is None

    def admits(self, sender: str, take_over: bool) -> bool:
        """Frames of two cameras in turn would be no picture at all, so one has it until it stops or is replaced."""
        with self.news:
            if take_over or not self.streaming:
                self._sender = sender
            return self._sender == sender

    def send(self, picture: Picture, still: bool) -> None:
        self.offer(Frame(time.monotonic() - self._began, picture, still))

    def next_frame_in_s(self) -> float:
        """The time that the sender takes counts towards the gap, so a slow one is not kept waiting at all."""
        now = time.monotonic()
        self._due_t = max(self._due_t + max(self.frame_gap_s, LEAST_SENT_GAP_S), now)
        return self._due_t - now

    def _notice_silence(self) -> None:
        with self.news:
            while not self._closed:
                seen = self.count
                self.wait(seen, SILENT_S)
                if self.count == seen and self.streaming:
                    self.offer(Trouble(time.monotonic() - self._began, SILENT))


class Loan(Source):
    """A camera's frames for one borrower, who misses those that come while it is busy."""

    live = True

    def __init__(self, camera: Camera, give_back: Callable[["Loan"], None]) -> None:
        self.name, self.camera, self._give_back, self._closed = camera.name, camera, give_back, False
        old_photo = isinstance(camera, SentCamera) and camera.frame is not None and camera.frame.still
        self._skipped = camera.count if old_photo else 0  # it was sent for an earlier game

    def __iter__(self) -> Iterator[Frame | Trouble]:
        camera, seen = self.camera, self._skipped
        while True:
            with camera.news:
                while camera.count == seen and not self._closed:
                    camera.news.wait()
            if self._closed:
                return
            seen, item = camera.take()
            if item:
                yield item

    def close(self) -> None:
        with self.camera.news:
            self._closed = True
            self.camera.news.notify_all()
        self._give_back(self)


class Cameras:
    """Opening a camera takes seconds, so `lend` and `plugged_in` are not for an event loop."""

    def __init__(self) -> None:
        self.main_thread = MainThread()
        self._loans: dict[Loan, str] = {}
        self._closing: dict[str, threading.Thread] = {}
        self._opening, self._counting = threading.Lock(), threading.Lock()

    def lend(self, text: str) -> Loan:
        with self._opening:
            with self._counting:
                if camera := self.on(text):
                    return self._noted(Loan(camera, self._give_back), text)
                closing = self._closing.pop(text, None)
            if closing:
                closing.join()  # a webcam opens only once
            if text in SENT_NAMES:
                camera = SentCamera(text)
            else:
                camera = SourceCamera(self.main_thread.call(lambda: open_source(text)))
            with self._counting:
                return self._noted(Loan(camera, self._give_back), text)

    def on(self, text: str) -> Camera | None:
        return next((loan.camera for loan, lent in self._loans.copy().items() if lent == text), None)

    def sent(self, text: str) -> SentCamera | None:
        return camera if isinstance(camera := self.on(text), SentCamera) else None

    def plugged_in(self) -> list[str]:
        """The text for each webcam. One that is on has the text that opened it, so it is not opened twice."""
        plugged = self.main_thread.call(list_cameras)
        names = [camera.name for camera in plugged]
        on = {loan.name: text for loan, text in self._loans.copy().items()}
        # A name outlasts a restart, and a number does not; but twins have only their numbers.
        return [on.get(str(it)) or (it.name if names.count(it.name) == 1 else str(it.number)) for it in plugged]

    def close(self) -> None:
        for loan in self._loans.copy():
            loan.close()
        for closing in self._closing.copy().values():
            closing.join()

    def _noted(self, loan: Loan, text: str) -> Loan:
        self._loans[loan] = text
        return loan

    def _give_back(self, loan: Loan) -> None:
        with self._counting:
            text = self._loans.pop(loan, None)
            if text is not None and self.on(text) is None:
                # A stalled camera takes seconds to close.
                self._closing[text] = threading.Thread(target=loan.camera.close, name="closing", daemon=True)
                self._closing[text].start()
