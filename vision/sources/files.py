"""Videos and photos. They are read in order, as fast as they are asked for."""

import re
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from vision.errors import VisionError
from vision.photo import open_photo
from vision.sources.frames import Frame, Source, Trouble

PHOTO_SUFFIXES = {".avif", ".bmp", ".gif", ".heic", ".heif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
MOST_VIDEO_PIXELS = 7680 * 4320
USUAL_FPS = 30  # for a video that does not say
CUT_SHORT_S = 2.0  # a video's stated length is an estimate, but not this far out
NOT_A_VIDEO = "{} is not a video or a photo that inkref can open, or it is damaged. Use an MP4, AVI, MOV or WebM video."


class Video(Source):
    def __init__(self, path: Path) -> None:
        self.name, self._closed = str(path), False
        path.open("rb").close()  # so that a lack of permission is reported as that
        # Made absolute, a name with a colon in it cannot be taken for one of FFmpeg's protocols.
        self._capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
        # FFmpeg will show any text file as a film of a terminal.
        if not self._capture.isOpened() or self._capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"ansi"):
            raise VisionError(NOT_A_VIDEO.format(path))
        if (
            self._capture.get(cv2.CAP_PROP_FRAME_WIDTH) * self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
            > MOST_VIDEO_PIXELS
        ):
            raise VisionError(f"{path} is larger than 8K. Save a smaller copy.")
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # phones store their videos sideways

    def __iter__(self) -> Iterator[Frame | Trouble]:
        capture = self._capture
        fps = capture.get(cv2.CAP_PROP_FPS)
        step_s = 1 / (fps if 0 < fps < 1000 else USUAL_FPS)
        length_s = capture.get(cv2.CAP_PROP_FRAME_COUNT) * step_s
        t, given_t = -step_s, -np.inf
        try:
            while not self._closed and capture.grab():
                # Phones vary their frame rate, so the frame's own stamp counts, where it has one.
                stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                t = stamp if stamp > t else t + step_s
                if t - given_t >= self.frame_gap_s and (got := capture.retrieve())[0]:
                    given_t = t
                    yield Frame(t, np.asarray(got[1], np.uint8))
        finally:
            capture.release()
        if self._closed:
            return
        if given_t < 0:
            raise VisionError(NOT_A_VIDEO.format(self.name))
        if length_s - t > max(CUT_SHORT_S, 0.1 * length_s):
            yield Trouble(t, f"The video stops at {t:.0f} s of its {length_s:.0f} s. It may be cut short or damaged.")

    def close(self) -> None:
        self._closed = True


class Photos(Source):
    def __init__(self, name: str, paths: list[Path]) -> None:
        self.name, self._paths, self._closed = name, paths, False

    def __iter__(self) -> Iterator[Frame | Trouble]:
        """A photo that cannot be opened is passed over, with a word."""
        for t, path in enumerate(self._paths):
            if self._closed:
                return
            try:
                yield Frame(float(t), open_photo(path), still=True)
            except (VisionError, OSError) as error:
                yield Trouble(float(t), f"{path}: {getattr(error, 'strerror', None) or error}")

    def close(self) -> None:
        self._closed = True


def photos_in(folder: Path) -> list[Path]:
    """In the order of their names, with 9 before 10."""
    paths = [it for it in folder.iterdir() if it.suffix.lower() in PHOTO_SUFFIXES and not it.name.startswith(".")]
    if not paths:
        raise VisionError(f"There are no photos in {folder}. Name a folder of JPEG, PNG or WebP photos.")
    return sorted(paths, key=lambda path: (re.sub(r"\d+", lambda it: it[0].zfill(20), path.stem.casefold()), path.name))
