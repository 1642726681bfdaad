"""Videos and photos. They are read in order, as fast as they are asked for."""

import re
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from vision.errors import VisionError
from vision.sources.containers import is_cut_short
from vision.sources.frames import Frame, Source, Trouble
from vision.sources.photos import open_photo, taken_at

PHOTO_SUFFIXES = {".avif", ".bmp", ".gif", ".heic", ".heif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
MOST_VIDEO_PIXELS = 7680 * 4320
MOST_STRETCH = 3  # no camera stores a pixel more oblong than this
USUAL_FPS = 30  # for a video that does not say
MOST_BAD_FRAMES = 600  # in a row: the decoder fails alike at a damaged frame and at the end, where it fails at once
NOT_A_VIDEO = "{} is not a video or a photo that inkref can open, or it is damaged. Use an MP4, AVI, MOV or WebM video."


class Video(Source):
    def __init__(self, path: Path) -> None:
        self.name, self._path, self._closed = str(path), path.resolve(), False
        check_ffmpeg()
        path.open("rb").close()  # so that a lack of permission is reported as that
        # Made absolute, a name with a colon in it cannot be taken for one of FFmpeg's protocols.
        self._capture = cv2.VideoCapture(str(self._path), cv2.CAP_FFMPEG)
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
        stretch = _stretch(capture)
        t, given_t = -step_s, -np.inf
        try:
            while not self._closed:
                bad = next((count for count in range(MOST_BAD_FRAMES) if capture.grab()), None)
                if bad is None:
                    break
                if bad:
                    yield Trouble(
                        max(t, 0), f"{self.name} is damaged at {max(t, 0):.1f} s, and frames were lost.", lost=True
                    )
                # Phones vary their frame rate, so the frame's own stamp counts, where it has one.
                stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                t = stamp if stamp > t else t + step_s
                if t - given_t >= self.frame_gap_s and (got := capture.retrieve())[0]:
                    given_t = t
                    picture = got[1] if stretch == (1, 1) else cv2.resize(got[1], None, None, *stretch, cv2.INTER_CUBIC)
                    yield Frame(t, np.asarray(picture, np.uint8))
        finally:
            capture.release()
        if self._closed:
            return
        if given_t < 0:
            raise VisionError(NOT_A_VIDEO.format(self.name))
        # The count of frames cannot tell: it includes those that a trim hides, and follows a longer sound track.
        if is_cut_short(self._path):
            message = f"{self.name} is cut short, and only its first {t:.1f} s were read. Copy it again."
            yield Trouble(t, message, lost=True)

    def close(self) -> None:
        self._closed = True


def check_ffmpeg() -> None:
    if not cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG):
        raise VisionError("This build of OpenCV has no FFmpeg, so it opens no video or stream. Use photos or a camera.")


def _stretch(capture: cv2.VideoCapture) -> tuple[float, float]:
    """Across and down: what makes the pixels square. Camcorders store 1920 x 1080 as 1440 x 1080."""
    wide, tall = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
    if not 0 < wide <= MOST_STRETCH * tall or tall > MOST_STRETCH * wide:
        return 1, 1
    across, down = max(1.0, wide / tall), max(1.0, tall / wide)
    return (down, across) if capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180 else (across, down)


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
                yield Trouble(float(t), f"{path}: {getattr(error, 'strerror', None) or error}", lost=True)

    def close(self) -> None:
        self._closed = True


def photos_in(folder: Path) -> list[Path]:
    """As they were taken, if each says when: a camera's counter wraps. Otherwise by name, with 9 before 10."""
    paths = [it for it in folder.iterdir() if it.suffix.lower() in PHOTO_SUFFIXES and not it.name.startswith(".")]
    if not paths:
        raise VisionError(f"There are no photos in {folder}. Name a folder of JPEG, PNG or WebP photos.")
    paths.sort(key=lambda path: (re.sub(r"\d+", lambda it: it[0].zfill(20), path.stem.casefold()), path.name))
    times = [taken for taken in map(taken_at, paths) if taken]
    if len(times) < len(paths):
        return paths
    if not all(taken.tzinfo for taken in times):
        times = [taken.replace(tzinfo=None) for taken in times]
    return sorted(paths, key=dict(zip(paths, times, strict=True)).__getitem__)
