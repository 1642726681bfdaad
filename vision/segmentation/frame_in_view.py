"""Finds where the board ends in a picture that shows only some of its frame, or none."""

import cv2
import numpy as np

from vision.arrays import Floats, Layer

THUMBNAIL_PX = 480
FRAME_SHARE = 0.45  # a frame's edge runs straight for at least this share of the picture
FRAME_CONTRAST = 0.09  # and what lies beyond it differs from the board by this much, unlike beyond a drawn line
NEAREST_MIDDLE = 0.45  # an edge nearer to the middle than this share of the way out is not the frame
MOST_LINES = 200


def board_in_view(picture: Layer) -> Layer:
    """A uint8 mask, 255 on this side of every edge that looks like the frame."""
    height, width = picture.shape[:2]
    scale = min(1, THUMBNAIL_PX / max(height, width))
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    levels = np.log(small.astype(np.float32) + 8)
    edges = cv2.Canny(cv2.convertScaleAbs(levels.mean(axis=2) - 2, alpha=70), 12, 30)
    shortest = int(FRAME_SHARE * min(edges.shape))
    lines = cv2.HoughLines(edges, 1.5, np.pi / 360, int(0.6 * shortest))
    middle = np.array(edges.shape[::-1]) / 2
    board = np.full((height, width), 255, np.uint8)
    for rho, theta in [] if lines is None else lines.reshape(-1, 2)[:MOST_LINES]:
        normal = np.array([np.cos(theta), np.sin(theta)])
        out = rho - normal @ middle
        normal, out = normal * np.sign(out), abs(out)
        along = np.array([-normal[1], normal[0]])
        points = middle + out * normal + np.arange(-THUMBNAIL_PX, THUMBNAIL_PX)[:, None] * along
        points = points[(np.abs(points - middle) < middle).all(axis=1)]
        far = out > NEAREST_MIDDLE * np.abs(normal) @ middle
        if far and len(points) >= shortest and _is_frame(levels, edges, points, normal):
            beyond = [middle + (out + step) * normal + run * along for step, run in _HALF_PLANE]
            cv2.fillConvexPoly(board, np.rint(np.array(beyond) / scale).astype(np.int32), (0,))
    return board


_HALF_PLANE = [(-1.5, -THUMBNAIL_PX), (-1.5, THUMBNAIL_PX), (THUMBNAIL_PX, THUMBNAIL_PX), (THUMBNAIL_PX, -THUMBNAIL_PX)]


def _is_frame(levels: Layer, edges: Layer, points: Floats, outward: Floats) -> bool:
    inward_steps = 8
    at = np.rint(points + np.arange(-inward_steps, 13)[:, None, None] * outward).astype(int)
    x, y = np.moveaxis(np.clip(at, 0, np.array(edges.shape[::-1]) - 1), -1, 0)
    across = levels[y, x]
    differs = np.abs(across[inward_steps + 1 :] - np.median(across[:5], axis=0)).max(axis=2) > FRAME_CONTRAST
    on_edge = edges[y[inward_steps - 1 : inward_steps + 2], x[inward_steps - 1 : inward_steps + 2]].any(axis=0)
    return bool((on_edge & (differs.sum(axis=0) >= 5)).mean() > 0.6)
