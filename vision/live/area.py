"""The part of the picture that is watched, and the doorway round it through which everyone has to reach."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.errors import VisionError
from vision.live.masks import filled, grown, shrunk
from vision.pieces import Floats

SURROUND_SHARE = 0.035  # of the area's side: takes in a board's frame
PICTURE_EDGE_PX = 3


@dataclass(frozen=True, eq=False)
class Area:
    """Masks on the thumbnail."""

    inside: MatLike
    zone: MatLike  # the area and its surround
    rim: MatLike  # the innermost strip of the surround, where a board has its frame
    doorway: MatLike  # the surround, and the picture's own edge where the area runs up to it
    side_px: int

    @classmethod
    def of(cls, shape: tuple[int, ...], outline_px: Floats | None, scale: float) -> Area:
        """`outline_px` is in a picture that `scale` shrinks to `shape`. None is all of it."""
        inside = np.full(shape[:2], 255, np.uint8) if outline_px is None else filled(shape, [outline_px], scale)
        if not cv2.hasNonZero(shrunk(inside, 8)):
            raise VisionError("The board is out of the picture, or a speck in it. Point the camera at the board.")
        side_px = max(cv2.boundingRect(inside)[2:])
        zone, near = grown(inside, SURROUND_SHARE * side_px), grown(inside, 1)
        edge = np.full_like(inside, 255)
        edge[PICTURE_EDGE_PX:-PICTURE_EDGE_PX, PICTURE_EDGE_PX:-PICTURE_EDGE_PX] = 0
        return cls(inside, zone, grown(inside, 3) & ~inside, zone & (~near | edge), side_px)
