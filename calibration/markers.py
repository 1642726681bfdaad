"""Finds printed markers in a picture, mirrored or not, and their edges to a fraction of a pixel."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from calibration.arrays import Floats, Picture, Points, as_points, lengths
from calibration.mapping import UNIT_SQUARE, on_side, project
from calibration.marker_design import BORDER_CM, CAPTION_CM, CELLS, MARKERS, SIDE_CM, pattern
from calibration.pictures import full_size_px, halved_to

POINTS_A_SIDE = 10
PAPER_SLACK_CM = 0.5  # scissors, and the paper's shadow
_ALONG = np.linspace(0.12, 0.88, POINTS_A_SIDE)
_ACROSS = np.linspace(-1, 1, 41)


@dataclass(frozen=True, eq=False)
class Marker:
    number: int
    mirrored: bool
    corners_px: Points  # clockwise in the picture, from the top left of the pattern as it appears

    @property
    def paper_px(self) -> Points:
        spare = (BORDER_CM + PAPER_SLACK_CM) / SIDE_CM
        return self.to_px(UNIT_SQUARE * [1 + 2 * spare, 1 + 2 * spare + CAPTION_CM / SIDE_CM] - spare)

    def to_px(self, units: Points) -> Points:
        homography = cv2.getPerspectiveTransform(UNIT_SQUARE.astype(np.float32), self.corners_px.astype(np.float32))
        return project(np.asarray(homography, np.float64), units)


def find_markers(picture: Picture, longest_px: int) -> list[Marker]:
    """Searches a copy no longer than `longest_px`."""
    halved = halved_to(picture, longest_px)
    corners, codes, _ = _detector().detectMarkers(cv2.cvtColor(halved, cv2.COLOR_BGR2GRAY))
    return [
        Marker(int(code) % MARKERS + 1, bool(code >= MARKERS), full_size_px(as_points(quad), halved, picture))
        for quad, code in zip(corners, np.ravel(codes) if len(corners) else [], strict=True)
    ]


def marker_edges_px(picture: Picture, marker: Marker) -> Floats:
    """(4 sides, POINTS_A_SIDE, 2): where the black square meets the paper."""
    side_px = float(lengths(marker.corners_px - np.roll(marker.corners_px, 1, axis=0)).min())
    reach_px = max(0.6 * side_px / CELLS, 2.5)
    left, top = np.maximum(marker.corners_px.min(axis=0) - 3 * reach_px, 0).astype(int)
    right, bottom = (marker.corners_px.max(axis=0) + 3 * reach_px).astype(int)
    grey = cv2.cvtColor(picture[top:bottom, left:right], cv2.COLOR_BGR2GRAY).astype(np.float32)
    points_px = np.stack([marker.to_px(on_side(side, _ALONG)) for side in range(4)])
    forward = points_px[:, -1:] - points_px[:, :1]
    outward = forward[..., ::-1] * [1, -1] / lengths(forward)[..., None]
    for _ in range(3):
        at = points_px[:, :, None] + outward[:, :, None] * (_ACROSS * reach_px)[:, None] - [left, top]
        at = at.reshape(-1, len(_ACROSS), 2).astype(np.float32)
        levels = cv2.remap(grey, at[..., 0], at[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        # The edge is at the centre of the rise from black to white. Squaring keeps noise on the flats from pulling it.
        rise = np.maximum(np.diff(levels, axis=1), 0) ** 2 + 1e-9
        offsets_px = rise @ (_ACROSS[1:] + _ACROSS[:-1]) / 2 / rise.sum(axis=1) * reach_px
        points_px = points_px + outward * offsets_px.reshape(4, -1, 1)
    return points_px


@cache
def _detector() -> cv2.aruco.ArucoDetector:
    """Knows each code and its mirror image, so that one search tells which the camera shows."""
    codes = [pattern(number)[1:-1, 1:-1].astype(np.uint8) for number in range(1, MARKERS + 1)]
    codes += [np.ascontiguousarray(code[:, ::-1]) for code in codes]
    byte_lists = np.concatenate([cv2.aruco.Dictionary.getByteListFromBits(code) for code in codes])
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = 15
    settings.minMarkerPerimeterRate = 0.05
    settings.errorCorrectionRate = 1.0
    # The paper's own outline, close round the square, must not be merged with it.
    settings.minMarkerDistanceRate = 0.03
    return cv2.aruco.ArucoDetector(cv2.aruco.Dictionary(byte_lists, CELLS - 2, 1), settings)
