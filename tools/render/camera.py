"""A pinhole camera with a radial lens, and the exact map it gives between the board and the picture."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from tools.render.scene import Board

Points = NDArray[np.float64]
HD, FULL_HD, UHD = (1280, 720), (1920, 1080), (3840, 2160)


@dataclass(frozen=True)
class Camera:
    size_px: tuple[int, int] = HD
    tilt_deg: float = 0.0  # between the line of sight and the board's normal
    from_deg: float = 90.0  # the side that a tilted camera stands on: 0 right, 90 bottom, 180 left
    roll_deg: float = 0.0  # turns the board clockwise in the picture
    field_deg: float = 66.0  # across the picture's longer side, before the lens bends it
    k1: float = 0.0  # OpenCV's radial terms: -0.05 is an ordinary webcam, -0.25 a wide one
    k2: float | None = None  # by default, the value that keeps a barrel lens from folding over at the corners
    fill: float = 0.86  # how much of the picture the board spans; above 1 it zooms in, and the frame leaves the view
    aim_cm: tuple[float, float] = (0.0, 0.0)  # how far its aim is from the point that would centre the board
    mirror: bool = False

    def facing(self, board: Board) -> View:
        """Centres the board, stands as far back as `fill` asks, and then shifts the aim."""
        tilt, side = np.radians([self.tilt_deg, self.from_deg])
        tilting = cv2.Rodrigues(tilt * np.array([np.sin(side), -np.cos(side), 0.0]))[0]
        rotation = cv2.Rodrigues(np.array([0.0, 0.0, np.radians(self.roll_deg)]))[0] @ tilting.T
        view = View(self, board.size_cm, board.bow_cm, rotation, 2.0 * max(board.size_cm), np.divide(board.size_cm, 2))
        edge_cm = board.outline_cm(board.frame.width_cm, steps=4)
        for _ in range(14):
            edge_px = view.to_px(edge_cm)
            spanned = (np.ptp(edge_px, axis=0) / self.size_px).max()
            middle_cm = view.to_cm((edge_px.min(axis=0) + edge_px.max(axis=0)) / 2)
            view = replace(
                view,
                distance_cm=view.distance_cm * (spanned / self.fill) ** 0.6,
                target_cm=(view.target_cm + middle_cm) / 2,
            )
        return replace(view, target_cm=view.target_cm + self.aim_cm)


@dataclass(frozen=True, eq=False)
class View:
    """A camera in its place. Pixel centres are whole numbers, as in OpenCV."""

    camera: Camera
    board_cm: tuple[float, float]
    bow_cm: float
    rotation: Points
    distance_cm: float
    target_cm: Points

    def to_px(self, points_cm: ArrayLike, height_cm: float = 0.0) -> Points:
        """Where points on the surface, or `height_cm` in front of it, appear. Takes and gives shape (..., 2)."""
        points = np.asarray(points_cm, float)
        into_wall = -(height_cm + self._bulge_cm(points))[..., None]
        seen = np.concatenate([points - self.target_cm, into_wall], axis=-1) @ self.rotation.T
        rays = seen[..., :2] / np.maximum(seen[..., 2:] + self.distance_cm, 1.0)
        return rays * self._stretch((rays**2).sum(axis=-1, keepdims=True)) * self._focal_px + self._centre_px

    def to_cm(self, points_px: ArrayLike) -> Points:
        """The points of the surface's plane that these pixels look at."""
        bent = (np.asarray(points_px, float) - self._centre_px) / self._focal_px
        radii = np.linspace(0, 3, 1500)
        stretches = self._stretch(radii**2)
        rays = bent / np.interp(np.linalg.norm(bent, axis=-1, keepdims=True), radii * stretches, stretches)
        rays = np.concatenate([rays, np.ones_like(rays[..., :1])], axis=-1) @ self.rotation
        eye, bulge_cm = -self.distance_cm * self.rotation[2], 0.0
        for _ in range(4 if self.bow_cm else 1):
            reach = (-bulge_cm - eye[2]) / np.maximum(rays[..., 2], 1e-3)
            points = eye[:2] + rays[..., :2] * reach[..., None] + self.target_cm
            bulge_cm = self._bulge_cm(points)
        return points

    def px_per_cm(self, at_cm: ArrayLike) -> float:
        steps = self.to_px(np.add(at_cm, np.eye(2))) - self.to_px(at_cm)
        return float(np.sqrt(abs(np.linalg.det(steps))))

    @property
    def _centre_px(self) -> Points:
        return (np.array(self.camera.size_px) - 1) / 2

    @property
    def _focal_px(self) -> Points:
        focal = max(self.camera.fill, 1) * max(self.camera.size_px) / 2 / np.tan(np.radians(self.camera.field_deg) / 2)
        return np.array([-focal if self.camera.mirror else focal, focal])

    def _stretch(self, radii_squared: Points) -> Points:
        k1, k2 = self.camera.k1, self.camera.k2
        return 1 + radii_squared * (k1 + radii_squared * (0.9 * k1**2 if k2 is None else k2))

    def _bulge_cm(self, points_cm: Points) -> Points:
        """The frame holds the edges flat."""
        across = np.maximum(0, 1 - (2 * points_cm / self.board_cm - 1) ** 2)
        return self.bow_cm * across[..., 0] * across[..., 1]
