"""Keeps a calibration true when the camera or the board is knocked."""

from dataclasses import replace

import cv2
import numpy as np

from calibration.arrays import as_points
from calibration.errors import CalibrationError
from calibration.model import Calibration
from calibration.pictures import halved_to, size_px
from calibration.reuse import reuse
from vision.arrays import Floats, Picture
from vision.background.alignment import Match, carried, enlarged, match_views
from vision.background.area import Area
from vision.background.masks import rescaled, shrunk, thumbnail

STIRRED_PX = 0.1  # of the thumbnail: worth a closer look
MOVED_PX = 0.5
WORKING_PX = 2000
FEWEST_SPOTS = 10  # with fewer, finding the board afresh is more exact
SPREAD_SHARE = 0.4  # of the board, each way, that the spots must span for the rest of it to be foretold


class Follower:
    """Old ink keeps its centimetres, since the calibration is moved by what the two pictures have in common."""

    def __init__(self, calibration: Calibration) -> None:
        self.calibration = calibration
        self._anchor: Picture | None = None  # from when the calibration last changed, so that a creep adds up
        self._last: Picture | None = None

    def follow(self, picture: Picture) -> bool:
        """Whether the view has moved. Raises CalibrationError if it has and the board is not to be found."""
        moved = self._moved(picture)
        if moved is not None:
            self.calibration = moved
        if moved is not None or self._anchor is None:
            self._anchor = picture
        self._last = picture
        return moved is not None

    def _moved(self, picture: Picture) -> Calibration | None:
        board = self.calibration
        if size_px(picture) != board.picture_size_px:
            return reuse(board, picture)
        if self._anchor is None or self._last is None:
            return None
        now = thumbnail(picture)
        for earlier in [self._anchor] if self._last is self._anchor else [self._anchor, self._last]:
            if (match := _match(thumbnail(earlier), now, board)) is None:
                continue
            if match.shift_px < STIRRED_PX:
                return None
            before, after = halved_to(earlier, WORKING_PX), halved_to(picture, WORKING_PX)
            match = _match(before, after, board, enlarged(match.homography, round(before.shape[1] / now.shape[1])))
            if match is not None and match.shift_px < MOVED_PX:
                return None
            scale = round(picture.shape[1] / after.shape[1])
            if match is not None and (moved := _carried(board, match, scale)):
                return _checked(moved, picture)
        found = reuse(board, picture)
        return None if np.array_equal(found.corners_px, board.corners_px) else found


def _checked(moved: Calibration, picture: Picture) -> Calibration:
    """Spots that lie in a few clumps can mislead about the rest of the board, so its frame or markers have a say."""
    if moved.method == "corners":
        return moved
    try:
        return reuse(moved, picture)
    except CalibrationError:
        return moved  # someone hides them


def _match(before: Picture, after: Picture, board: Calibration, guess: Floats | None = None) -> Match | None:
    area = Area.of(before.shape, board.outline_px, 1 / round(board.picture_size_px[0] / before.shape[1]))
    # The wall stays behind when the board is what moves, and a stored picture is masked not far outside the frame.
    return match_views(before, after, shrunk(area.zone, 0.012 * area.side_px) | area.inside, guess)


def _carried(board: Calibration, match: Match, scale: float) -> Calibration | None:
    before_px, after_px = (as_points(rescaled(it, scale)) for it in (match.before_px, match.after_px))
    units = board.mapping.to_unit(before_px)
    if len(units) < FEWEST_SPOTS or np.ptp(units, axis=0).min() < SPREAD_SHARE:
        return None
    # The lens has not changed, so once it is undone the movement is exactly a homography.
    homography, _ = cv2.findHomography(board.mapping.undistort(after_px), units, cv2.LMEDS)
    if homography is None:
        return None
    mapping = board.mapping.with_homography(np.asarray(homography, np.float64))
    misfit = np.median(np.linalg.norm(carried(mapping.undistort(after_px), mapping.homography) - units, axis=1))
    return replace(
        board,
        mapping=mapping,
        scale_errors=np.hypot(board.scale_errors, 2 * misfit / np.ptp(units, axis=0).min()),
        covered_px=tuple(mapping.to_px(board.mapping.to_unit(polygon)) for polygon in board.covered_px),
    )
