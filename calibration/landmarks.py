"""Corners in a picture that a later one can be matched with, to tell whether the camera has moved.

They are ORB features. A board with a frame in view is checked by its edges, and needs none.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Picture, Points, as_points
from calibration.mapping import Mapping
from calibration.pictures import full_size_px, halved_to

MOST_LANDMARKS = 120
DESCRIPTOR_BYTES = 32
FEWEST_MATCHES = 12
LOOKED_AT_PX = 1000
CELLS = 8  # each way; the best few of each cell are kept, so that one busy spot cannot take them all
RATIO = 0.75  # Lowe's test: the best match must be this much nearer than the next
SPREAD_SHARE = 0.2  # of the picture, each way; matches in a smaller patch may be one thing that was moved


@dataclass(frozen=True, eq=False)
class Landmarks:
    places: Points  # on the play area's unit square, so that they move with it
    descriptors: np.ndarray  # (N, DESCRIPTOR_BYTES) of uint8


def find_landmarks(picture: Picture, mapping: Mapping) -> Landmarks | None:
    points_px, descriptors = _features(picture)
    units = mapping.to_unit(points_px)
    cells = (points_px * CELLS / mapping.picture_size_px).astype(int) @ [1, CELLS]
    rank_in_cell = np.tril(cells[:, None] == cells).sum(axis=1)
    near = np.flatnonzero((np.abs(units - 0.5) < 0.7).all(axis=1))
    kept = near[np.argsort(rank_in_cell[near], kind="stable")[:MOST_LANDMARKS]]
    return Landmarks(units[kept], descriptors[kept]) if len(kept) >= FEWEST_MATCHES else None


def match_landmarks(landmarks: Landmarks, mapping: Mapping, picture: Picture) -> tuple[Points, Points] | None:
    """Where those that are found again were, and where they are now. None if too few move as one flat thing would."""
    points_px, descriptors = _features(picture)
    if len(points_px) < FEWEST_MATCHES:
        return None
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(landmarks.descriptors, descriptors, 2)
    clear = [(best.queryIdx, best.trainIdx) for best, next_ in pairs if best.distance < RATIO * next_.distance]
    if len(clear) < FEWEST_MATCHES:
        return None
    old, new = np.transpose(clear)
    before_px, after_px = mapping.to_px(landmarks.places[old]), points_px[new]
    _, inliers = cv2.findHomography(before_px, after_px, cv2.RANSAC, 0.005 * mapping.half_diagonal_px)
    agree = np.zeros(len(old), bool) if inliers is None else inliers.ravel() > 0
    if (
        agree.sum() < FEWEST_MATCHES
        or (np.ptp(before_px[agree], axis=0) / mapping.picture_size_px).min() < SPREAD_SHARE
    ):
        return None
    return before_px[agree], after_px[agree]


def _features(picture: Picture) -> tuple[Points, np.ndarray]:
    """The strongest first."""
    small = halved_to(picture, LOOKED_AT_PX)
    orb = cv2.ORB.create(1000, nlevels=3, edgeThreshold=16, fastThreshold=12)
    found, descriptors = orb.detectAndCompute(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), None)
    if not found:
        return np.zeros((0, 2)), np.zeros((0, DESCRIPTOR_BYTES), np.uint8)
    order = np.argsort([-each.response for each in found])
    return full_size_px(as_points([each.pt for each in found]), small, picture)[order], np.asarray(descriptors)[order]
