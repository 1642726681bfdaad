"""Moving pictures of a session: the camera's full video, which is kept only on request, and a time-lapse."""

import io
import shutil
import tempfile
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from calibration.arrays import Picture
from calibration.writing import check_output, write_output
from inkref.sessions.errors import SessionError
from inkref.sessions.folder import OWNERS_FILE, Stored

VIDEO_FPS = 10
LONGEST_PAUSE_S = 5.0  # of a camera's silence that is filled with its last frame
ROOM_FOR_THE_LOG_BYTES = 200 * 2**20  # the video stops short of filling the disk, which would stop the game
CHECKED_EVERY = 300  # frames, which is more than the encoder ever holds back
LAPSE_FPS = 2
LAPSE_LAST_S = 3  # the final board is held this long
LAPSE_WIDTH_PX = {".gif": 800, ".mp4": 1280, ".webm": 1280, ".avi": 1280}
MASKED_LEVEL = 24  # of 255: a frame is black beyond the play area, but for JPEG's ringing
CODECS = {".mp4": "mp4v", ".webm": "VP80", ".avi": "MJPG"}  # OpenCV's wheels cannot write H.264


class VideoRecorder:
    """Motion JPEG, which can still be read when a kill has cut it short. After it has raised, it is closed."""

    def __init__(self, folder: Path) -> None:
        self._path = next(path for nth in count(1) if not (path := folder / f"video-{nth}.avi").exists())
        self._writer: cv2.VideoWriter | None = None
        self._size_px = 0, 0
        self._next_t = 0.0
        self._frames = self._bytes = 0

    def add(self, picture: Picture, t: float) -> None:
        try:
            if shutil.disk_usage(self._path.parent).free < ROOM_FOR_THE_LOG_BYTES:
                raise self._stopped("the disk is nearly full")
            if self._writer is None:
                self._size_px, self._next_t = (picture.shape[1], picture.shape[0]), t
                self._path.touch(OWNERS_FILE)
                self._writer = _open_video(self._path, VIDEO_FPS, self._size_px)
            self._next_t = max(self._next_t, t - LONGEST_PAUSE_S)
            while self._next_t <= t:
                self._writer.write(cv2.resize(picture, self._size_px))
                self._next_t += 1 / VIDEO_FPS
                self._frames += 1
                if self._frames % CHECKED_EVERY == 0:
                    self._check_growth()
        except (OSError, cv2.error):
            raise self._stopped("its file cannot be written") from None

    def close(self) -> None:
        if self._writer is not None:
            self._bytes = self._size()
            self._writer.release()  # which adds an index
            self._check_growth()

    def _size(self) -> int:
        return self._path.stat().st_size if self._path.is_file() else 0

    def _check_growth(self) -> None:
        """OpenCV's writer does not say when it fails."""
        before, self._bytes = self._bytes, self._size()
        if self._bytes <= before:
            raise self._stopped("its file cannot grow")

    def _stopped(self, why: str) -> SessionError:
        if self._writer is not None:
            self._writer.release()
        return SessionError(f"The video {self._path.name} is cut short, because {why}. The game itself is saved.")


def time_lapse(stored: Stored, path: Path, force: bool = False) -> int:
    """One picture for each stored frame. Returns how many."""
    if (suffix := path.suffix.lower()) not in LAPSE_WIDTH_PX:
        raise SessionError(f"A time-lapse is a file that ends in {', '.join(LAPSE_WIDTH_PX)}. Rename {path.name}.")
    check_output(path, force=force)
    names = list(dict.fromkeys(entry.frame for entry in stored.entries if entry.frame))
    if not names:
        raise SessionError("This game was played without a camera, so there are no frames to make a time-lapse of.")
    opening = _play_area(stored, names[0])
    scale = min(1.0, LAPSE_WIDTH_PX[suffix] / opening.width)
    size_px = max(2, 2 * round(opening.width * scale / 2)), max(2, 2 * round(opening.height * scale / 2))
    pictures = (ImageOps.pad(_play_area(stored, name), size_px) for name in names)
    write_output(path, _gif(pictures) if suffix == ".gif" else _film(pictures, size_px, suffix), force=force)
    return len(names)


def _play_area(stored: Stored, name: str) -> Image.Image:
    """A board is cut out of each frame afresh, since no two photos have it in the same place."""
    frame = stored.frame(name)
    picture = Image.fromarray(frame[..., ::-1])
    if not stored.spec.board_cm(stored.plan):
        return picture
    left, top, width, height = cv2.boundingRect((frame[..., 1] > MASKED_LEVEL).astype(np.uint8))
    return picture.crop((left, top, left + width, top + height)) if width else picture


def _gif(pictures: Iterable[Image.Image]) -> bytes:
    first, *rest = (picture.quantize(64) for picture in pictures)
    durations_ms = [1000 // LAPSE_FPS] * len(rest) + [1000 * LAPSE_LAST_S]
    first.save(file := io.BytesIO(), "GIF", save_all=True, append_images=rest, duration=durations_ms, loop=0)
    return file.getvalue()


def _film(pictures: Iterable[Image.Image], size_px: tuple[int, int], suffix: str) -> bytes:
    # OpenCV writes only to a file, and not to every path that Python can.
    with tempfile.TemporaryDirectory() as scratch:
        writer, frames = _open_video(draft := Path(scratch) / f"film{suffix}", LAPSE_FPS, size_px), 0
        for picture in pictures:
            writer.write(frame := cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR))
            frames += 1
        for _ in range(held := LAPSE_FPS * LAPSE_LAST_S - 1):
            writer.write(frame)
        writer.release()
        reader = cv2.VideoCapture(str(draft))
        kept = sum(1 for _ in iter(reader.grab, False))
        reader.release()
        if kept < frames + held:
            raise SessionError(f"The time-lapse could not be made in {Path(scratch).parent}. Make room there.")
        return draft.read_bytes()


def _open_video(path: Path, fps: int, size_px: tuple[int, int]) -> cv2.VideoWriter:
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*CODECS[path.suffix]), fps, size_px)
    if not writer.isOpened():
        raise SessionError(f"Cannot write {path.suffix} video here. Check the folder, or choose another kind of file.")
    return writer
