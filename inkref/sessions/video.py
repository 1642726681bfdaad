"""Moving pictures of a session: the camera's full video, which is kept only on request, and a time-lapse."""

import tempfile
from itertools import count
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from calibration.arrays import Picture
from calibration.writing import write_whole
from inkref.sessions.errors import SessionError
from inkref.sessions.folder import Stored

VIDEO_FPS = 10
LONGEST_PAUSE_S = 5.0  # of a camera's silence that is filled with its last frame
LAPSE_FPS = 2
LAPSE_LAST_S = 3  # the final board is held this long
LAPSE_WIDTH_PX = {".gif": 800, ".mp4": 1280, ".webm": 1280, ".avi": 1280}
MASKED_LEVEL = 24  # of 255: a frame is black beyond the play area, but for JPEG's ringing
CODECS = {".mp4": "mp4v", ".webm": "VP80", ".avi": "MJPG"}  # OpenCV's wheels cannot write H.264


class VideoRecorder:
    """Motion JPEG, which can still be read when a kill has cut it short."""

    def __init__(self, folder: Path) -> None:
        self._path = next(path for nth in count(1) if not (path := folder / f"video-{nth}.avi").exists())
        self._writer: cv2.VideoWriter | None = None
        self._size_px = 0, 0
        self._next_t = 0.0

    def add(self, picture: Picture, t: float) -> None:
        if self._writer is None:
            self._size_px, self._next_t = (picture.shape[1], picture.shape[0]), t
            self._writer = _open_video(self._path, VIDEO_FPS, self._size_px)
        self._next_t = max(self._next_t, t - LONGEST_PAUSE_S)
        while self._next_t <= t:
            self._writer.write(cv2.resize(picture, self._size_px))
            self._next_t += 1 / VIDEO_FPS

    def close(self) -> None:
        if self._writer is not None:
            self._writer.release()


def _check_path(path: Path) -> None:
    if path.suffix.lower() not in LAPSE_WIDTH_PX:
        raise SessionError(f"A time-lapse is a file that ends in {', '.join(LAPSE_WIDTH_PX)}. Rename {path.name}.")
    if path.exists():
        raise SessionError(f"{path} already exists, so it was left alone. Choose another name.")
    if not path.parent.is_dir():
        raise SessionError(f"There is no folder {path.parent}. Make it, or choose another name.")


def time_lapse(stored: Stored, path: Path) -> int:
    """One picture of the board for each stored frame. Returns how many."""
    _check_path(path)
    names = list(dict.fromkeys(entry.frame for entry in stored.entries if entry.frame))
    if not names:
        raise SessionError("This game was played without a camera, so there are no frames to make a time-lapse of.")
    suffix = path.suffix.lower()
    opening = stored.frame(names[0])
    left, top, width, height = cv2.boundingRect((opening[..., 1] > MASKED_LEVEL).astype(np.uint8))
    scale = min(1.0, LAPSE_WIDTH_PX[suffix] / max(width, 1))
    size_px = max(2, 2 * round(width * scale / 2)), max(2, 2 * round(height * scale / 2))
    first_size = opening.shape[1::-1]

    def cut(name: str) -> Picture:
        picture = cv2.resize(stored.frame(name), first_size)[top : top + max(height, 1), left : left + max(width, 1)]
        return np.asarray(cv2.resize(picture, size_px, interpolation=cv2.INTER_AREA), np.uint8)

    # OpenCV cannot write to every path that Python can, so the film is made elsewhere and moved in whole.
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch) / f"film{suffix}"
        if suffix == ".gif":
            first, *rest = (Image.fromarray(cut(name)[..., ::-1]).quantize(64) for name in names)
            durations_ms = [1000 // LAPSE_FPS] * len(rest) + [1000 * LAPSE_LAST_S]
            first.save(draft, save_all=True, append_images=rest, duration=durations_ms, loop=0)
        else:
            writer = _open_video(draft, LAPSE_FPS, size_px)
            for name in names + names[-1:] * (LAPSE_FPS * LAPSE_LAST_S - 1):
                writer.write(cut(name))
            writer.release()
        write_whole(path, draft.read_bytes())
    return len(names)


def _open_video(path: Path, fps: int, size_px: tuple[int, int]) -> cv2.VideoWriter:
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*CODECS[path.suffix]), fps, size_px)
    if not writer.isOpened():
        raise SessionError(f"Cannot write {path.suffix} video here. Check the folder, or choose another kind of file.")
    return writer
