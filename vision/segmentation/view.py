"""The part of a photo that is searched for ink: cropped to the board, and no larger than is useful."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Layer, Picture, reduced_to
from vision.segmentation.bands import without_bands

LONGEST_SIDE_PX = 2400  # half a millimetre a pixel on a 120 cm board; more only costs time
FRAME_BLUR_SHARE = 0.003  # the strip along the frame that its blur and shadow darken, as a share of the board's side


@dataclass(frozen=True)
class View:
    picture: Layer
    board: Layer  # uint8: 255 on the writing surface
    window: tuple[int, int, int, int]  # left, top, width and height in the photo
    photo_size_px: tuple[int, int]

    @property
    def photo_px_per_px(self) -> Floats:
        return np.array([self.window[2] / self.board.shape[1], self.window[3] / self.board.shape[0]])

    def to_photo(self, points_px: Layer) -> Floats:
        return (points_px + 0.5) * self.photo_px_per_px - 0.5 + self.window[:2]

    def from_photo(self, points_px: Floats) -> Floats:
        return np.asarray((points_px - self.window[:2] + 0.5) / self.photo_px_per_px - 0.5)

    def on_photo(self, numbers: Layer) -> Layer:
        """A map of whole numbers, such as pens, laid out in the photo's own pixels."""
        left, top, width, height = self.window
        whole = np.zeros(self.photo_size_px[::-1], np.uint8)
        whole[top : top + height, left : left + width] = cv2.resize(
            numbers, (width, height), interpolation=cv2.INTER_NEAREST_EXACT
        )
        return whole


def cut_view(photo: Picture, outline_px: Floats | None, ignore_px: Sequence[Floats]) -> View:
    height, width = photo.shape[:2]
    left, top, right, bottom = 0, 0, width, height
    if outline_px is not None:
        left, top = np.clip(np.floor(outline_px.min(axis=0)) - 2, 0, (width - 1, height - 1)).astype(int)
        right, bottom = np.clip(np.ceil(outline_px.max(axis=0)) + 3, (left + 1, top + 1), (width, height)).astype(int)
    picture = without_bands(reduced_to(photo[top:bottom, left:right], LONGEST_SIDE_PX))
    board = np.full(picture.shape[:2], 255 if outline_px is None else 0, np.uint8)
    window = (int(left), int(top), int(right - left), int(bottom - top))
    view = View(picture, board, window, (width, height))

    strip_px = 2 * max(2, round(FRAME_BLUR_SHARE * max(board.shape))) + 1
    for polygon, level in [(outline_px, 255), *((polygon, 0) for polygon in ignore_px)]:
        if polygon is not None:
            points = [np.rint(view.from_photo(polygon)).astype(np.int32)]
            cv2.fillPoly(board, points, (level,))
            cv2.polylines(board, points, True, (0,), strip_px)
    return view
