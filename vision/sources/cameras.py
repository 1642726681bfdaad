"""Webcams, by number or by name, on Linux, macOS and Windows."""

import os
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import cv2

from vision.errors import VisionError
from vision.sources.live import RETRY_S

WANTED_PX = (1920, 1080)  # a driver gives the nearest that it has

# On Windows, DirectShow opens at once where Media Foundation can take 20 s.
BACK_ENDS = {"linux": cv2.CAP_V4L2, "darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}
# A Raspberry Pi lists its video codecs and picture processors beside its cameras.
NOT_CAMERAS = ("bcm2835-codec", "bcm2835-isp", "pispbe", "rpivid", "rpi-hevc")
# macOS asks the user on the first try, and fails that try without waiting for the answer.
PERMISSION_WAIT_S = {"darwin": 20.0}
PERMISSIONS = {
    "darwin": ", and allow this terminal under System Settings > Privacy & Security > Camera",
    "win32": ", and allow desktop apps under Settings > Privacy & security > Camera",
}


@dataclass(frozen=True)
class Camera:
    number: int
    name: str
    path: str | None = None  # a device file on Linux, and the system's own id elsewhere

    def __str__(self) -> str:
        return f"camera {self.number} ({self.name})"


def list_cameras() -> list[Camera]:
    """Those plugged in now. None of them is switched on."""
    from cv2_enumerate_cameras import enumerate_cameras  # on macOS it loads AVFoundation, which is slow

    found = enumerate_cameras(BACK_ENDS.get(sys.platform, cv2.CAP_ANY))
    cameras = [Camera(it.index, str(it.name), it.path) for it in found if not str(it.name).startswith(NOT_CAMERAS)]
    return sorted(cameras, key=lambda camera: camera.number)


def choose_camera(text: str) -> Camera:
    """By its number, its device file, its name, or a part of its name that no other camera has."""
    cameras = list_cameras()
    if text.isdecimal():
        chosen = [it for it in cameras if str(it.number) == (text.lstrip("0") or "0")]
    else:
        chosen = (
            [it for it in cameras if it.path == os.path.realpath(text)]
            or [it for it in cameras if it.name.casefold() == text.casefold()]
            or [it for it in cameras if text.casefold() in it.name.casefold()]
        )
    if len(chosen) == 1:
        return chosen[0]
    if chosen:
        raise VisionError(f"{text!r} could be {' or '.join(map(str, chosen))}. Give its number.")
    missing = f"There is no camera {text[:20]}." if text.isdecimal() else f"There is no file or camera named {text!r}."
    if cameras:
        raise VisionError(f"{missing} Plugged in: {', '.join(map(str, cameras))}.")
    raise VisionError(f"{missing} No camera is plugged in; plug one in, or give a video or a stream's whole URL.")


class CameraFeed:
    opens_at_once = True

    def __init__(self, camera: Camera) -> None:
        self.name, self._camera = str(camera), camera
        self._others = [it for it in list_cameras() if it != camera]
        self._answer_by = time.monotonic() + PERMISSION_WAIT_S.get(sys.platform, 0.0)

    def connect(self) -> cv2.VideoCapture:
        camera = self._find()
        if camera is None:
            raise VisionError(self.why_silent())
        if sys.platform == "linux" and camera.path and Path(camera.path).exists():
            if not os.access(camera.path, os.R_OK | os.W_OK):
                raise VisionError(f"You may not use {camera.path}. Add yourself to the group video, and log in again.")
        back_end = BACK_ENDS.get(sys.platform, cv2.CAP_ANY)
        while not (capture := cv2.VideoCapture(camera.number, back_end)).isOpened():
            if time.monotonic() >= self._answer_by:
                raise VisionError(self.why_silent())
            time.sleep(RETRY_S / 4)
        # Uncompressed, USB 2 carries 1080p at 5 frames a second or not at all. V4L2 needs the format before the
        # size, while DirectShow forgets it when the size is set, so it is asked for twice. Any request may be ignored.
        compressed = cv2.VideoWriter.fourcc(*"MJPG")
        capture.set(cv2.CAP_PROP_FOURCC, compressed)
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_PX[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_PX[1])
        if capture.get(cv2.CAP_PROP_FOURCC) != compressed:
            capture.set(cv2.CAP_PROP_FOURCC, compressed)
        return capture

    def is_gone(self) -> bool:
        return self._find() is None

    def why_silent(self) -> str:
        if self.is_gone():
            # macOS tells only the main thread of a camera that has come, and that thread may be busy with the page.
            again = ", and start inkref again if it is not found" if sys.platform == "darwin" else ""
            return f"{self._camera.name} is unplugged. Plug it in again{again}."
        return (
            f"{self._camera.name} gives no picture. Close any other program that is using it"
            f"{PERMISSIONS.get(sys.platform, '')}."
        )

    def _find(self) -> Camera | None:
        """Numbers shift as cameras come and go, and another camera must never be switched on in this one's place."""
        alike = [it for it in list_cameras() if it.name == self._camera.name]
        twins = {it.path for it in self._others if it.name == self._camera.name}
        same = [it for it in alike if it.path == self._camera.path] or [it for it in alike if it.path not in twins]
        return same[0] if same else None
