"""What the three networks are shown. Training cuts its samples with the same functions."""

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.arrays import Picture

Floats = NDArray[np.float32]
Window = tuple[slice, slice]  # the rows and columns of a part of a picture

CELL_PX = 8  # the finder answers once for each square of this side
FINDER_CARD_PX = 80.0  # the finder gives sizes as logarithms of their ratio to these two
FINDER_INDEX_PX = 18.0

# An index is a rank over a suit. Its frame is the 2 x 3 map to the picture from coordinates in which
# the rank's top is (0, -0.5) and the suit's bottom is (0, 0.5).
INDEX_CROP_PX = (32, 48)
INDEX_HEIGHT_PX = 38.0
# Signs that stand for a rank: the English ones, then those of German, French and Dutch decks, then any other.
SIGNS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "B", "D", "V", "R", "1", "?")

# A card's corners run clockwise from the left end of a short side.
BODY_CROP_PX = (56, 72)
BODY_CORNERS_PX = np.array([[7.5, 7.5], [47.5, 7.5], [47.5, 63.5], [7.5, 63.5]], np.float32)
BODY_SHIFT_PX = 8.0  # the unit in which the network moves a corner
KINDS = ("nothing", "face", "back", "other")  # "other" is a joker, or a card of another game
PATTERNS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "court", "A")

SMALLEST_LEVEL_PX = 48


class Pyramid:
    """A picture and its halvings, so that a crop of any size is cut without aliasing."""

    def __init__(self, picture: Picture) -> None:
        self.levels = [picture]
        while min(self.levels[-1].shape[:2]) >= 2 * SMALLEST_LEVEL_PX:
            last = self.levels[-1]
            even = last[: last.shape[0] & ~1, : last.shape[1] & ~1]
            self.levels.append(np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)))

    def cut(self, to_picture: NDArray[np.floating], size_px: tuple[int, int], step_px: float) -> Picture:
        """The crop whose pixels the 3 x 3 `to_picture` puts about `step_px` apart in the picture."""
        level = min(max(int(np.log2(max(step_px, 1e-3)) + 0.35), 0), len(self.levels) - 1)
        scale = 0.5**level
        shrink = np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2], [0, 0, 1]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        crop = cv2.warpPerspective(self.levels[level], shrink @ to_picture, size_px, None, flags, cv2.BORDER_REPLICATE)
        return np.asarray(crop, np.uint8)

    def index(self, frame: Floats) -> Picture:
        (width, height), unit = INDEX_CROP_PX, 1 / INDEX_HEIGHT_PX
        to_frame = np.array([[unit, 0, -unit * (width - 1) / 2], [0, unit, -unit * (height - 1) / 2], [0, 0, 1]])
        to_picture = np.eye(3)
        to_picture[:2] = frame @ to_frame
        return self.cut(to_picture, INDEX_CROP_PX, index_height_px(frame) * unit)

    def body(self, corners_px: Floats) -> Picture:
        step_px = card_height_px(corners_px) / float(BODY_CORNERS_PX[3, 1] - BODY_CORNERS_PX[0, 1])
        return self.cut(body_map(corners_px), BODY_CROP_PX, step_px)


def body_map(corners_px: Floats) -> NDArray[np.float64]:
    """The homography from a body crop to the picture."""
    return np.asarray(cv2.getPerspectiveTransform(BODY_CORNERS_PX, corners_px.astype(np.float32)), np.float64)


def mapped(points: NDArray[np.floating], homography: cv2.typing.MatLike) -> Floats:
    moved = cv2.perspectiveTransform(points.reshape(1, -1, 2).astype(np.float32), homography)
    return np.asarray(moved, np.float32).reshape(points.shape)


def card_height_px(corners_px: Floats) -> float:
    return float(np.hypot(*(corners_px[2] + corners_px[3] - corners_px[0] - corners_px[1]))) / 2


def window_around(points_px: NDArray[np.floating], room_px: float) -> Window:
    reach_px = points_px.min(axis=0) - room_px, points_px.max(axis=0) + room_px + 1
    (left, top), (right, bottom) = np.maximum(reach_px, 0).astype(int).tolist()
    return slice(top, bottom), slice(left, right)


def origin_of(window: Window) -> Floats:
    return np.array([window[1].start, window[0].start], np.float32)


def upright_frame(centre_px: NDArray[np.floating], down_px: NDArray[np.floating]) -> Floats:
    """The frame of an index seen square on."""
    return np.array([[down_px[1], down_px[0], centre_px[0]], [-down_px[0], down_px[1], centre_px[1]]], np.float32)


def index_height_px(frame: Floats) -> float:
    return float(np.hypot(frame[0, 1], frame[1, 1]))


def evenly_lit(picture: Picture) -> Picture:
    """The finder's input: each pixel over the brightness around it, with 100 for equal."""
    height, width = picture.shape[:2]
    coarse = cv2.resize(picture, (max(width // 4, 1), max(height // 4, 1)), interpolation=cv2.INTER_NEAREST)
    light = cv2.blur(cv2.cvtColor(coarse, cv2.COLOR_BGR2GRAY), (17, 17))
    light = cv2.resize(np.maximum(light, 24), (width, height))  # below this, dividing only brings out noise
    return np.asarray(cv2.divide(picture, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), scale=100), np.uint8)


def finder_input(tiles: NDArray[np.uint8]) -> Floats:
    """(n, height, width, 3) evenly lit tiles as (n, 3, height, width) numbers."""
    numbers = tiles.astype(np.float32)
    numbers -= 100
    numbers *= 0.02
    return numbers.transpose(0, 3, 1, 2)


def crop_input(crops: list[Picture]) -> Floats:
    """Crops as (n, 3, height, width) numbers, freed of the light's colour and of contrast, as seen in their middle."""
    numbers = np.empty((len(crops), *crops[0].shape), np.float32)
    for crop, out in zip(crops, numbers, strict=True):
        mean, spread = (value.ravel() for value in cv2.meanStdDev(crop[6:-6, 8:-8]))
        gain = 1 / (mean + 12)
        gain /= float(spread @ gain) / 3 + 0.04
        out[:] = cv2.transform(crop.astype(np.float32), np.column_stack([np.diag(gain), -gain * mean]))
    return np.clip(numbers, -4, 4, out=numbers).transpose(0, 3, 1, 2)
