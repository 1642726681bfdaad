"""The part of the picture that is watched, and the doorway round it through which everyone has to reach."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Ints, Layer
from vision.background.masks import filled, grown, shrunk
from vision.errors import VisionError

SURROUND_SHARE = 0.035  # of the area's side: takes in a board's frame
PICTURE_EDGE_PX = 3
GATE_PX = 3


@dataclass(frozen=True, eq=False)
class Area:
    """Masks on the thumbnail."""

    inside: Layer
    zone: Layer  # the area and its surround
    doorway: Layer  # the surround, and the picture's own edge where the area runs up to it
    side_px: int
    # The doorway is cut across into gates, numbered in order round the area.
    gate_pixels: Ints  # flat indices
    gates: Ints  # the gate of each

    @classmethod
    def of(cls, shape: tuple[int, ...], outline_px: Floats | None, scale: float) -> Area:
        """`outline_px` is in a picture that `scale` shrinks to `shape`. None is all of it."""
        inside = np.full(shape[:2], 255, np.uint8) if outline_px is None else filled(shape, [outline_px], scale)
        if not np.any(shrunk(inside, 8)):
            raise VisionError("The board is out of the picture, or a speck in it. Point the camera at the board.")
        side_px = max(cv2.boundingRect(inside)[2:])
        zone, near = grown(inside, SURROUND_SHARE * side_px), grown(inside, 1)
        edge = np.full_like(inside, 255)
        edge[PICTURE_EDGE_PX:-PICTURE_EDGE_PX, PICTURE_EDGE_PX:-PICTURE_EDGE_PX] = 0
        doorway = zone & (~near | edge)
        pixels = np.flatnonzero(doorway | (near & ~shrunk(inside, 1)))
        return cls(inside, zone, doorway, side_px, pixels, _along_the_edge(inside).take(pixels) // GATE_PX)


def _along_the_edge(inside: Layer) -> Ints:
    """For each pixel, how far round the area's edge the nearest point of that edge is."""
    x, y = max(cv2.findContours(inside, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)[:, 0].T
    off_edge = np.ones_like(inside)
    off_edge[y, x] = 0
    _, nearest = cv2.distanceTransformWithLabels(off_edge, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL)
    along = np.zeros(len(x) + 1, int)
    along[nearest[y, x]] = np.arange(len(x))
    return along.take(np.asarray(nearest, np.int32))
