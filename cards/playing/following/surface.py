"""A picture as backs are compared in it: three colours and the grain, which is how busy the print is.

It is coarse, since a fine print never falls on the same pixels twice. A *pose* is the 2 x 3 map to the picture from
card heights about a card's centre.
"""

from typing import Self

import cv2
import numpy as np

from calibration.arrays import Picture
from cards.playing.crops import Floats, Window, card_height_px, origin_of, window_around
from cards.playing.pairing import CARD_WIDTH, UNIT_CARD

ROWS, COLUMNS = 26, 18  # a card is sampled on this grid
INSET = 0.012  # card heights from its edge, where its colour runs into the table's
MARGIN = 0.075  # card heights from a card's edge to where the table is sampled
SIDE_SAMPLES = 12
GRAIN = 1.5  # the weight of a print's busyness against one colour


def _samples() -> Floats:
    """Points of a card, and then of the table on each of its sides, in card heights from its centre."""
    across, down = ((np.arange(count) + 0.5) / count - 0.5 for count in (COLUMNS, ROWS))
    card = np.stack(np.meshgrid(across * (CARD_WIDTH - 2 * INSET), down * (1 - 2 * INSET)), axis=-1).reshape(-1, 2)
    along, out = np.linspace(-0.4, 0.4, SIDE_SAMPLES), np.ones(SIDE_SAMPLES)
    side = np.column_stack([out * (CARD_WIDTH / 2 + MARGIN), along])
    end = np.column_stack([along * CARD_WIDTH, out * (0.5 + MARGIN)])
    return np.vstack([card, side, -side, end, -end]).astype(np.float32)


SAMPLES = np.column_stack([_samples(), np.ones(len(_samples()), np.float32)])
ON_CARD = ROWS * COLUMNS
_CORNERS = np.column_stack([(UNIT_CARD - 0.5) * (CARD_WIDTH, 1), np.ones(4)]).astype(np.float32)
_FROM_CORNERS = np.linalg.pinv(_CORNERS)
# A card's edge is as busy as the table differs from it, so the rim's grain is taken from further in.
_INWARD = np.pad(np.arange(ON_CARD).reshape(ROWS, COLUMNS)[2:-2, 2:-2], 2, "edge").ravel()


class Surface:
    def __init__(self, picture: Picture, window: Window, card_px: float) -> None:
        """For cards that are about `card_px` tall."""
        picture, self.origin_px = picture[window], origin_of(window)
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        grain = cv2.absdiff(grey, cv2.GaussianBlur(grey, (0, 0), card_px / 50))
        self.scale = min(1.0, 1.5 * ROWS / card_px)
        colours, grain = (shrunk(layer, self.scale) for layer in (picture, grain.astype(np.float32)))
        layers = np.dstack([colours, GRAIN * cv2.GaussianBlur(grain, (0, 0), 1)])
        self.layers = np.asarray(cv2.GaussianBlur(layers, (0, 0), 0.7), np.float32)
        self.table = np.median(self.layers[::3, ::3].reshape(-1, 4), axis=0)  # its usual look
        self._taken = np.zeros(self.layers.shape[:2], np.uint8)

    @classmethod
    def around(cls, picture: Picture, corners_px: Floats) -> Self:
        """With room for the table on every side of a card, which may be partly out of the picture."""
        card_px = card_height_px(corners_px)
        inside_px = corners_px.clip(0, picture.shape[1::-1])
        return cls(picture, window_around(inside_px, card_px / 2), card_px)

    def holds(self, corners_px: Floats) -> bool:
        centre = self._own(corners_px.mean(axis=0))
        return bool(np.all((centre > 0) & (centre < self._taken.shape[::-1])))

    def take(self, corners_px: Floats) -> None:
        """Says that a card lies here, so that no other is found in its place and it is not taken for the table."""
        cv2.fillConvexPoly(self._taken, np.rint(self._own(corners_px) * 16).astype(np.int32), (1,), shift=4)

    def sample(self, poses: Floats) -> tuple[Floats, Picture]:
        """For each pose and each of its samples, the layers and whether a card has been found there."""
        points = self._own(SAMPLES @ poses.transpose(0, 2, 1))
        layers = cv2.remap(self.layers, points, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        layers[:, :ON_CARD, 3] = layers[:, _INWARD, 3]
        return np.asarray(layers, np.float32), np.asarray(cv2.remap(self._taken, points, None, cv2.INTER_NEAREST))

    def cleared(self) -> Floats:
        """The layers less the table's look, and nothing where cards have been found."""
        free = 1 - cv2.dilate(self._taken, np.ones((3, 3), np.uint8))
        return np.asarray((self.layers - self.table) * free[..., None], np.float32)

    def _own(self, points_px: Floats) -> Floats:
        return np.asarray((points_px - self.origin_px + 0.5) * self.scale - 0.5, np.float32)


def pose_of(corners_px: Floats) -> Floats:
    return np.asarray((_FROM_CORNERS @ corners_px).T, np.float32)


def outline_of(pose: Floats) -> Floats:
    return np.asarray(_CORNERS @ pose.T, np.float32)


def shrunk(layers: cv2.typing.MatLike, scale: float) -> Floats:
    return np.asarray(cv2.resize(layers, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.float32)
