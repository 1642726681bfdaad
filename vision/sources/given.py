"""Frames that a program has of its own."""

import math
from collections.abc import Iterable, Iterator, Sized

import numpy as np

from vision.arrays import Picture
from vision.errors import VisionError
from vision.sources.frames import Frame, Source

USUAL_FPS = 10.0  # a faster camera is still judged rightly at this pace, where a slower one's hands would blur past
SHORTEST_VIDEO_S = 2.0  # too short to draw anything in, so fewer pictures than this are photos
NOT_A_FRAME = "Frame {} is not an 8-bit array of height x width x blue, green and red, or a pair of seconds and one."

Given = Picture | tuple[float, Picture]


class GivenFrames(Source):
    name = "the frames"

    def __init__(self, frames: Iterable[Given], fps: float, photos: bool | None) -> None:
        if not 0 < fps < math.inf:
            raise VisionError("Give fps as a number above 0.")
        self._frames, self._fps, self._photos, self._closed = iter(frames), fps, photos, False
        self._few = isinstance(frames, Sized) and len(frames) < SHORTEST_VIDEO_S * fps

    def __iter__(self) -> Iterator[Frame]:
        for place, given in enumerate(self._frames):
            if self._closed:
                return
            timed = isinstance(given, tuple) and len(given) == 2
            still = self._few and not timed if self._photos is None else self._photos
            t, picture = given if timed else (place if still else place / self._fps, given)
            is_picture = isinstance(picture, np.ndarray) and picture.shape[2:] == (3,) and picture.dtype == np.uint8
            if not (
                is_picture and np.asarray(picture).size and isinstance(t, int | float | np.number) and math.isfinite(t)
            ):
                raise VisionError(NOT_A_FRAME.format(place + 1))
            # A copy, because frames are kept for a moment and a camera's driver may reuse its buffer.
            yield Frame(float(t), np.array(picture, order="C"), still)

    def close(self) -> None:
        self._closed = True
