"""Finds the writing surface in a picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Picture, Points
from calibration.edge_fit import EdgeFit, fit_edges
from calibration.errors import CalibrationError
from calibration.mapping import UNIT_SQUARE, Mapping


@dataclass(frozen=True, eq=False)
class Surface:
    fit: EdgeFit

    @property
    def corners_px(self) -> Points:
        return self.fit.mapping.to_px(UNIT_SQUARE)

    @property
    def outline_px(self) -> Points:
        return self.fit.mapping.outline_px()


def find_surface(picture: Picture, rough_corners_px: Points | None = None) -> Surface:
    grey = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (0, 0), 1.2)
    walls = cv2.dilate(cv2.Canny(grey, 8, 20), np.ones((3, 3), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(255 - walls, connectivity=4)
    for label in np.argsort(-stats[:, 4])[:4]:
        x, y, w, h, area = stats[label]
        if label and x and y and x + w < grey.shape[1] and y + h < grey.shape[0] and area > 0.1 * grey.size:
            mask = cv2.dilate((labels == label).astype(np.uint8), np.ones((5, 5), np.uint8))
            rim = max(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)[::8, 0] * 1.0
            corners = rim[np.argmax(rim @ (UNIT_SQUARE - 0.5).T, axis=0)]
            start = Mapping.through((grey.shape[1], grey.shape[0]), corners)
            u, v = start.to_unit(rim).T
            sides = np.argmin([v, 1 - u, 1 - v, u], axis=0)
            return Surface(fit_edges(start, [rim[sides == side] for side in range(4)]))
    raise CalibrationError("No whole board is in view. Move the camera back until all four edges show.")
