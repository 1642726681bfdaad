"""Keeps the calibration true from picture to picture, so that old ink keeps its centimetres wherever the camera goes.

Each calibration that a picture may have is tried by straightening the picture with it, and registering the result to
the board as it was last seen. That takes out perspective and the lens, so photos from far apart can be compared.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from calibration.arrays import as_points
from calibration.errors import CalibrationError
from calibration.mapping import project
from calibration.model import Calibration
from calibration.pictures import full_size_px, halved_to, size_px
from calibration.reuse import of_any_frame, reuse
from vision.arrays import Floats, Layer, Picture
from vision.background.focus import BLURRED, OUT_OF_FOCUS, sharpness
from vision.background.masks import Levels, above, grey_of, remapped
from vision.background.registration import FEWEST_CORNERS, Match, Reference

STRAIGHT_PX = 800  # the board's longer side, at most
RIM_SHARE = 0.025  # of that side: takes in the frame, but little of the wall, which stays behind when a board is moved
MOVED_PX = 0.4  # of the straightened board
STILL_SHARE = 0.8  # with this many of its edges in place, no other view of the board can fit better
AGREED_CM = 0.1  # ink that a photo's own calibration puts this near to its old place needs no correction
SAME_SHAPE = 0.15  # of width over height, between two calibrations of one board
TURN_SUPPORT = 1.2  # a frame looks alike either way up, so a turn needs this much more support, which only ink gives
LOST = "The board cannot be found in the picture. Clear the view, or point the camera back at it."


class Pose:
    def __init__(self, calibration: Calibration, picture: Picture) -> None:
        self.calibration = self._exact = calibration  # the second also follows a creep that is too slight to matter yet
        sides_cm = calibration.size.sides_cm
        self._px_per_cm = min(STRAIGHT_PX / sides_cm.max(), 1 / calibration.cm_per_px(sides_cm / 2)[0])
        self._rim_cm = RIM_SHARE * sides_cm.max()
        self._size_px = np.rint((sides_cm + 2 * self._rim_cm) * self._px_per_cm).astype(int)
        self._grey = grey_of(picture)  # the last picture
        self._anchor = calibration, self._reference  # a recent one, for as long as the view stays as it was then
        self._focus = _for_focus(self._straightened(self._grey, calibration))

    def follow(self, picture: Picture) -> bool:
        """Whether the view has moved. Raises CalibrationError if it has, and the board is not to be found."""
        same_size = size_px(picture) == self._exact.picture_size_px
        grey = grey_of(picture)
        board, anchor = self._anchor
        straight = self._straightened(grey, board)
        match = anchor.track(straight, by_corners=False) if same_size else None
        if still := match is not None and match.shift_px < MOVED_PX and match.share > STILL_SHARE:
            exact = self._corrected(board, match)
        else:
            match = self._track(grey, self._exact) if same_size else None
            in_place = match and match.shift_px < MOVED_PX and match.sure
            exact = self._corrected(self._exact, match) if match and in_place else self._find(picture, grey, match)
            straight = self._straightened(grey, exact)
        if sharpness(self._focus, focus := _for_focus(straight)) < BLURRED:
            raise CalibrationError(OUT_OF_FOCUS)
        self._exact, self._grey, self._focus = exact, grey, focus
        vars(self).pop("_reference", None)
        if not still:
            self._anchor = exact, self._reference
        grid_cm = self._to_cm(self._grid_px())
        off_cm = np.abs(self.calibration.to_cm(self._exact.to_px(grid_cm)) - grid_cm).max()
        moved = not same_size or bool(off_cm * self._px_per_cm > MOVED_PX)
        if moved:
            self.calibration = self._exact
        return moved

    def _find(self, picture: Picture, grey: Layer, near: Match | None) -> Calibration:
        """By the board's frame and then its ink, or by the ink alone."""
        last = self._exact
        try:
            own = reuse(of_any_frame(last), picture)
        except CalibrationError:
            own = None
        found: tuple[Calibration, Match] | None = None
        afresh = own is not None and not np.array_equal(own.corners_px, last.corners_px)
        for turned in _turns(own, last) if own and afresh else ():
            match = self._track(grey, turned)
            if match and (found is None or match.corners > TURN_SUPPORT * found[1].corners + FEWEST_CORNERS):
                found = turned, match
        if found and (near is None or TURN_SUPPORT * found[1].share >= near.share):
            return self._corrected(*found) if found[1].shift_px > AGREED_CM * self._px_per_cm else found[0]
        if near and near.sure:
            return self._corrected(last, near)
        guesses = ([self._corrected(last, near)] if near else []) + self._search(grey)
        tried = [
            (guess, match)
            for guess in guesses
            if (match := self._track(grey, guess)) and match.corners >= FEWEST_CORNERS
        ]
        if tried:
            return self._corrected(*max(tried, key=lambda it: it[1].share))
        if own is None or (last.frame is None and self._has_surround()):
            raise CalibrationError(LOST)
        if not afresh:
            return last
        own = reuse(last, picture)  # all the ink has been wiped, so only the frame can say that it is the same board
        return next(_turns(own, last), own)

    def _search(self, picture: Picture) -> list[Calibration]:
        small = halved_to(picture, 2 * STRAIGHT_PX)
        if (homography := self._reference.search(small)) is None:
            return []
        resized = replace(self._exact, mapping=self._exact.mapping.resized(size_px(picture)))
        return [self._through(resized, full_size_px(project(homography, self._grid_px()), small, picture))]

    def _track(self, picture: Picture, board: Calibration) -> Match | None:
        return self._reference.track(self._straightened(picture, board))

    def _corrected(self, board: Calibration, match: Match) -> Calibration:
        """`match` is to the picture as `board` straightens it."""
        return self._through(board, board.to_px(self._to_cm(project(match.homography, self._grid_px()))))

    def _through(self, board: Calibration, spots_px: Floats) -> Calibration:
        """The same lens, with the grid seen at these pixels."""
        if (moved := board.carried(board.to_px(self._to_cm(self._grid_px())), as_points(spots_px))) is None:
            raise CalibrationError(LOST)
        return moved

    def _has_surround(self) -> bool:
        """Whether there were edges all round the surface, which no eraser can have taken away."""
        corners_cm, sides_cm = self._to_cm(self._reference.edges_px), self._exact.size.sides_cm
        outside = corners_cm[((corners_cm < 0) | (corners_cm > sides_cm)).any(axis=1)]
        return len(outside) > 0 and bool((np.ptp(outside, axis=0) > sides_cm / 2).all())

    @cached_property
    def _reference(self) -> Reference:
        whole = np.full(self._exact.picture_size_px[::-1], 255, np.uint8)
        in_view = above(self._straightened(whole, self._exact, cv2.BORDER_CONSTANT), 254)
        return Reference(self._straightened(self._grey, self._exact), in_view)

    def _straightened(self, picture: Layer, board: Calibration, border: int = cv2.BORDER_REPLICATE) -> Layer:
        shrink = 1 / (self._px_per_cm * board.cm_per_px(board.size.sides_cm / 2)[0])
        small = halved_to(picture, round(1.5 * max(picture.shape) / shrink))  # thin strokes would fall between samples
        scale = small.shape[1] / (picture.shape[1] - picture.shape[1] % round(picture.shape[1] / small.shape[1]))
        return remapped([small], self._size_px, lambda at: (board.to_px(self._to_cm(at)) + 0.5) * scale - 0.5, border)[
            0
        ]

    def _grid_px(self) -> Floats:
        return np.asarray((np.indices((4, 4)).reshape(2, -1).T + 1) / 5 * self._size_px)

    def _to_cm(self, straight_px: Floats) -> Floats:
        return np.asarray(straight_px / self._px_per_cm - self._rim_cm)


def _for_focus(straight: Layer) -> Levels:
    return Levels(halved_to(straight, STRAIGHT_PX // 2 + 50))


def _turns(own: Calibration, last: Calibration) -> Iterator[Calibration]:
    """`own` turned each way that gives it the shape of `last`, beginning with the way that is most like that view."""
    quarter = np.array([[0.0, 1, 0], [-1, 0, 1], [0, 0, 1]])  # anticlockwise, as np.rot90 turns
    turned = []
    for quarters in range(4):
        shape = own.size.sides_cm[:: -1 if quarters % 2 else 1] / last.size.sides_cm
        if abs(np.log(shape[0] / shape[1])) < SAME_SHAPE:
            mapping = own.mapping.with_homography(np.linalg.matrix_power(quarter, quarters) @ own.mapping.homography)
            errors = np.rot90(own.scale_errors, quarters)
            turned.append(replace(last, mapping=mapping, scale_errors=errors, covered_px=own.covered_px))
    was = last.corners_px - last.corners_px.mean(axis=0)
    yield from sorted(turned, key=lambda it: -float((it.corners_px * was).sum()))
