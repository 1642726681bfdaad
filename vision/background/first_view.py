"""Shows each photo of a flat scene as from the spot of the first, so that places marked on that one hold."""

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.mapping import project
from calibration.pictures import shrunk, size_px
from vision.arrays import Floats, Layer, Picture
from vision.background.area import zoom
from vision.background.masks import filled
from vision.background.registration import FEWEST_CORNERS, Reference

WORKING_PX = 640


class FirstView:
    """It needs no calibration. A photo that shares nothing with the one before is taken to be framed as the first."""

    def __init__(self) -> None:
        self.shown: BaseGeometry = shapely.box(0, 0, 1, 1)  # by the last photo, in shares of the view's sides
        self._last: tuple[tuple[int, int], Reference] | None = None

    def of(self, photo: Picture) -> Picture:
        view, outline_px = photo, _corners_px(photo)
        if self._last and (homography := _registered(photo, *self._last)) is not None:
            view = _warped(photo, homography, self._last[0])
            outline_px = project(np.linalg.inv(homography), outline_px)
        small = shrunk(view, WORKING_PX)
        outline = outline_px / size_px(view)
        self.shown = shapely.MultiPoint(outline).convex_hull
        self._last = size_px(view), Reference(small, filled(small.shape, [outline * size_px(small)]))
        return view


def _registered(photo: Picture, view_px: tuple[int, int], reference: Reference) -> Floats | None:
    """From the view's pixels to the photo's."""
    small = shrunk(photo, WORKING_PX)
    guesses = [it for it in (np.eye(3), reference.search(small)) if it is not None]
    tried = [(match, it) for it in guesses if (match := reference.track(_warped(small, it, reference.size_px)))]
    if not (sure := [(match, it) for match, it in tried if match.sure and match.corners >= FEWEST_CORNERS]):
        return None
    match, guess = max(sure, key=lambda it: it[0].share)
    return np.asarray(
        zoom(photo.shape[1] / small.shape[1]) @ guess @ match.homography @ zoom(reference.size_px[0] / view_px[0])
    )


def _warped(picture: Layer, homography: Floats, size: tuple[int, int]) -> Picture:
    flags, beyond = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP, cv2.mean(picture)
    return np.asarray(
        cv2.warpPerspective(picture, homography, size, None, flags, cv2.BORDER_CONSTANT, beyond), np.uint8
    )


def _corners_px(picture: Picture) -> Floats:
    return np.multiply([(0.0, 0), (1, 0), (1, 1), (0, 1)], size_px(picture))
