"""Finds printed markers in a picture, mirrored or not, and turns them into equal squares for the fit."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from calibration.arrays import Floats, Picture, Points, as_points, lengths
from calibration.constraints import Extent, KnownLength, Rectangle
from calibration.errors import CalibrationError
from calibration.mapping import UNIT_SQUARE, on_side, project
from calibration.marker_design import BAR_CM, BORDER_CM, CAPTION_CM, CELLS, MARKERS, SIDE_CM, pattern
from calibration.pictures import full_size_px, halved_to
from calibration.size import PrintedSize

POINTS_A_SIDE = 10
PAPER_SLACK_CM = 0.5  # scissors, and the paper's shadow
FEWEST_MARKERS = 4
# "Fit to page" shrinks Letter on A4, or A4 on Letter, by 6%, and by as much again to keep clear of the paper's edges.
UNCHECKED_PRINT_ERROR = 0.14
MOST_PRINT_ERROR = 0.3  # further from the design than this, a length was mistyped
BAR_READING_CM = 0.05
SWELL_PX = 0.45  # blur and exposure move all black edges in or out alike
CURL_SHARE = 0.002  # of its side, by which a taped-on marker may seem larger or smaller than the others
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


def printed_size(bar_cm: float | None) -> PrintedSize:
    """From what the sheet's bar measures, if anyone measured it."""
    if bar_cm is None:
        return PrintedSize(SIDE_CM, UNCHECKED_PRINT_ERROR)
    if not abs(bar_cm / BAR_CM - 1) < MOST_PRINT_ERROR:
        raise CalibrationError(f"The sheet's bar should be about {BAR_CM:g} cm, not {bar_cm:g} cm. Check the unit.")
    return PrintedSize(SIDE_CM * bar_cm / BAR_CM, BAR_READING_CM / bar_cm)


def marker_squares(picture: Picture, markers: list[Marker], printed: PrintedSize) -> list[Rectangle]:
    sides_cm = np.full(2, printed.side_cm)
    extent = Extent(sides_cm, printed.error * sides_cm, keeps_shape=True, swell_px=SWELL_PX)
    return [
        Rectangle(extent, marker.corners_px, tuple(marker_edges_px(picture, marker)), lift=CURL_SHARE)
        for marker in markers
    ]


def taped_length(markers: list[Marker], squares: list[Rectangle], taped_cm: float) -> KnownLength:
    """Between the arrows of markers 1 and 2, each where the bottom edge meets the side that has the arrow."""
    arrows_px = []
    for number in (1, 2):
        matching = [index for index, marker in enumerate(markers) if marker.number == number]
        if len(matching) != 1:
            raise CalibrationError(
                f"The taped distance needs marker {number} to be seen once, and it is seen {len(matching)} times. "
                "Uncover it, and take away any copies."
            )
        edges_px = [squares[matching[0]].edges_px[side] for side in (2, 1 if markers[matching[0]].mirrored else 3)]
        lines = [np.cross([*edge[:3].mean(axis=0), 1], [*edge[-3:].mean(axis=0), 1]) for edge in edges_px]
        x, y, w = np.cross(lines[0], lines[1])
        arrows_px.append((x / w, y / w))
    return KnownLength(arrows_px[0], arrows_px[1], taped_cm, pointer_px=SWELL_PX)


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
