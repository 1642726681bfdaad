"""A browser whose camera is a film, which reaches the page through the real getUserMedia."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import cv2
from playwright.sync_api import Browser

from calibration.arrays import Picture
from tools.screenshots import CHROMIUM_FLAGS, find_chromium


class Film:
    """One frame, which Chromium loops and reads from the file each time. So writing over it changes the scene."""

    def __init__(self, path: Path, first: Picture, fps: int = 5) -> None:
        self.path = path
        self._head = b"YUV4MPEG2 W%d H%d F%d:1 Ip A1:1 C420jpeg\nFRAME\n" % (first.shape[1], first.shape[0], fps)
        path.write_bytes(self._head)
        self.show(first)

    def show(self, picture: Picture) -> None:
        with self.path.open("r+b") as file:
            file.seek(len(self._head))
            file.write(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).tobytes())


@contextmanager
def filming(beside: Browser, film: Film) -> Iterator[Browser]:
    """Another browser, since the film is named when Chromium starts. It allows the camera without asking."""
    flags = [
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={film.path}",
    ]
    with closing(beside.browser_type.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS + flags)) as browser:
        yield browser
