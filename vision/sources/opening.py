"""From what a user typed to a source."""

import os
from pathlib import Path

import cv2

from vision.errors import VisionError
from vision.sources.addresses import is_address, parse_address
from vision.sources.cameras import CameraFeed, choose_camera
from vision.sources.files import PHOTO_SUFFIXES, Photos, Video, photos_in
from vision.sources.frames import Source
from vision.sources.live import LiveSource
from vision.sources.streams import StreamFeed

KINDS_OF_SOURCE = "A camera's number or name, a stream's URL, a video, a photo or a folder of photos."


def open_source(text: str) -> Source:
    """Call it from the main thread, which is the only one from which macOS will ask to allow a camera."""
    if not text.strip():
        raise VisionError("Name a camera, a stream's URL, a video, a photo or a folder of photos.")
    _quieten_opencv()
    if is_address(text):
        return LiveSource(StreamFeed(parse_address(text)))
    path = Path(text)
    if not text.strip().isdecimal():  # a folder named 0 can be given as ./0
        if path.is_dir():
            return Photos(text, photos_in(path))
        if path.is_file():
            return Photos(text, [path]) if path.suffix.lower() in PHOTO_SUFFIXES else Video(path)
    return LiveSource(CameraFeed(choose_camera(text.strip())))


def _quieten_opencv() -> None:
    """Its own complaints repeat at every retry and name its source files. Setting either variable brings them back."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
