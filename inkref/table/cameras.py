"""The table's cameras. One stays open from set-up through every rematch, and each game borrows its frames."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from calibration.arrays import Picture
from inkref.errors import USER_ERRORS, RequestError
from vision.sources.cameras import list_cameras
from vision.sources.frames import FRAME_GAP_S, Frame, Source, Trouble
from vision.sources.opening import open_source

PHOTOS = "photos"  # in place of a camera's name: pictures are sent to the page
MOST_PREVIEWS = 4
PREVIEW_GAP_S = 0.03  # while someone aims the camera, they see every frame of a usual one
HURRY_S = 2.0
FIRST_FRAME_S = 10.0
LONGEST_PAUSE_S = 2.0  # between a file's frames

_ids = count(1)
_log = logging.getLogger(__name__)


class Camera:
    """Keeps a source's newest frame. A video or a folder waits at its first, and then plays at its own pace."""

    def __init__(self, name: str, source: Source | None) -> None:
        self.name, self.source = name, source
        self.id = next(_ids)  # for the page, which is not told a stream's password or a file's path
        self.frame: Frame | None = None
        self.trouble: Trouble | None = None
        self.count = 0  # of frames and troubles so far
        self.news = threading.Condition()
        self._taken, self._closed = 0, False
        self._hurry_until = 0.0
        if source:
            threading.Thread(target=self._run, args=(source,), name="table camera", daemon=True).start()

    def offer(self, item: Frame | Trouble) -> None:
        with self.news:
            self.frame, self.trouble = (item, None) if isinstance(item, Frame) else (self.frame, item)
            self.count += 1
            self.news.notify_all()

    def add_photo(self, picture: Picture) -> None:
        self.offer(Frame(float(self.count), picture, still=True))

    def wait(self, seen: int, seconds: float) -> None:
        with self.news:
            self.news.wait_for(lambda: self.count != seen or self._closed, seconds)

    def take(self) -> tuple[int, Frame | Trouble | None]:
        with self.news:
            self._taken = self.count
            self.news.notify_all()
            return self.count, self.trouble or self.frame

    def picture(self) -> Picture:
        self.wait(0, FIRST_FRAME_S if self.source else 0)
        if self.trouble:
            raise RequestError(self.trouble.message)
        if self.frame is None:
            raise RequestError(f"{self.name} gives no picture yet." if self.source else "Send a photo first.")
        return self.frame.picture

    def hurry(self) -> None:
        self._hurry_until = time.monotonic() + HURRY_S

    def close(self) -> None:
        with self.news:
            self._closed = True
            self.news.notify_all()
        if self.source:
            self.source.close()

    def _run(self, source: Source) -> None:
        try:
            for item in source:
                if source.live:
                    source.frame_gap_s = PREVIEW_GAP_S if time.monotonic() < self._hurry_until else FRAME_GAP_S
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


class Borrowed(Source):
    """A camera's frames for one game. Closing it leaves the camera on."""

    live = True

    def __init__(self, camera: Camera, with_last_photo: bool) -> None:
        self.name, self._camera, self._closed = camera.name, camera, False
        self._skipped = 0 if with_last_photo or camera.source else camera.count

    def __iter__(self) -> Iterator[Frame | Trouble]:
        camera, seen = self._camera, self._skipped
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
        with self._camera.news:
            self._closed = True
            self._camera.news.notify_all()


class Cameras:
    """macOS asks for permission only on the main thread, so whatever may open a camera is called there."""

    def __init__(self) -> None:
        self.open: dict[str, Camera] = {}  # by what was typed or chosen
        self.chosen_as: str | None = None

    @property
    def chosen(self) -> Camera | None:
        return self.open.get(self.chosen_as or "")

    def typed_as(self, id: int) -> str:
        for text, camera in self.open.items():
            if camera.id == id:
                return text
        raise RequestError("That camera is no longer on. Look for cameras again.")

    def preview_all(self) -> None:
        plugged = list_cameras()[:MOST_PREVIEWS]
        names = [camera.name for camera in plugged]
        for camera in plugged:
            # A name outlasts a restart, and a number does not; but twins have only their numbers.
            text = camera.name if names.count(camera.name) == 1 else str(camera.number)
            if all(each.name != str(camera) for each in self.open.values()):
                with suppress(*USER_ERRORS):  # unplugged since it was listed
                    self._open(text)

    def choose(self, text: str | None) -> None:
        """Switches every other camera off. None is no camera at all."""
        if text is not None:
            self._open(text)
        self.chosen_as, others = text, [self.open.pop(each) for each in list(self.open) if each != text]
        for camera in others:
            threading.Thread(target=camera.close, name="closing", daemon=True).start()  # a stalled one takes seconds

    def close(self) -> None:
        for camera in self.open.values():
            camera.close()

    def _open(self, text: str) -> None:
        if text not in self.open:
            source = None if text == PHOTOS else open_source(text)
            self.open[text] = Camera(source.name if source else "Photos", source)
