"""Arms and people, painted over a finished picture, with their shadows."""

from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from tools.render.camera import View
from tools.render.drawings import Colour, PointCm
from tools.render.inking import Image
from tools.render.sketch import turning

WHITE_SHIRT = (244, 245, 245)  # the very colour of the rendered board
FAR_CM = 300  # an arm or a body goes on out of any picture

Part = tuple[shapely.Geometry, Colour]


@dataclass(frozen=True)
class Player:
    sleeve: Colour = (150, 80, 45)
    skin: Colour = (128, 156, 204)
    from_deg: float = 80.0  # the side that they reach in from: 0 right, 90 bottom, 180 left
    shadow: float = 0.25  # the share of the light that they keep off the board

    @property
    def outward(self) -> np.ndarray:
        return turning(self.from_deg)[0]

    def arm(self, tip_cm: PointCm, holding: Colour, eraser: bool = False) -> list[Part]:
        def limb(start_cm: float, end_cm: float, radius_cm: float) -> shapely.Geometry:
            ends = [np.add(tip_cm, self.outward * along) for along in (start_cm, end_cm)]
            return shapely.LineString(ends).buffer(radius_cm, quad_segs=4)

        tool = limb(0, 2, 2.6) if eraser else limb(0.6, 7, 0.7)
        return [(tool, holding), (limb(7.5, 12, 3.8), self.skin), (limb(19, FAR_CM, 4.4), self.sleeve)]

    def standing(self, head_cm: PointCm) -> list[Part]:
        spine = shapely.LineString([np.add(head_cm, self.outward * along) for along in (25, FAR_CM)])
        return [
            (spine.buffer(18, quad_segs=6), self.sleeve),
            (shapely.Point(head_cm).buffer(8, quad_segs=6), self.skin),
        ]


def paint_body(picture: Image, parts: list[Part], shadow: float, view: View, white: np.ndarray) -> None:
    """`white` is a small picture of the light, as a pure white surface would show it."""
    height, width = picture.shape[:2]
    px_per_cm = view.px_per_cm(np.divide(view.board_cm, 2))
    seen = shapely.Polygon(view.to_cm(_border_px(width, height))).buffer(0)
    parts = [(part, colour) for shape, colour in parts if (part := shape.intersection(seen).convex_hull).area > 0]
    if not parts:
        return
    outlines = [view.to_px(shapely.get_coordinates(shape.segmentize(6))) for shape, _ in parts]
    spots = np.concatenate(outlines)
    left, top = np.maximum(spots.min(axis=0) - 5 * px_per_cm, 0).astype(int)
    right, bottom = np.clip(spots.max(axis=0) + 5 * px_per_cm, 0, (width, height)).astype(int)
    if right - left < 8 or bottom - top < 8:
        return
    window = picture[top:bottom, left:right]
    size = window.shape[1::-1]
    if shadow:
        shade = np.full((size[1] // 4, size[0] // 4, 3), 255, np.uint8)
        for outline in outlines:
            fallen = (outline - (left, top) + np.array([-1.6, 1.0]) * px_per_cm) / 4
            cv2.fillPoly(shade, [fallen.astype(np.int32)], (255 * (1 - shadow),) * 3)
        shade = cv2.resize(cv2.GaussianBlur(shade, (0, 0), px_per_cm / 5), size)
        window[:] = cv2.multiply(window, shade, scale=1 / 255)
    cloth, covered = window.copy(), np.zeros(size[::-1], np.uint8)
    for outline, (_, colour) in zip(outlines, parts, strict=True):
        corners = [np.rint(outline - (left, top)).astype(np.int32)]
        cv2.fillPoly(cloth, corners, colour)
        cv2.fillPoly(covered, corners, 255)
    scale = white.shape[1] / width
    light = cv2.warpAffine(
        white,
        np.array([[scale, 0, left * scale], [0, scale, top * scale]]),
        size,
        flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    cv2.copyTo(cv2.multiply(cloth, light, scale=1 / 255), covered, window)
    cv2.copyTo(cv2.blur(window, (5, 5)), cv2.dilate(covered, np.ones((5, 5), np.uint8)), window)


def _border_px(width: int, height: int) -> np.ndarray:
    corners = np.array([(-20, -20), (width + 20, -20), (width + 20, height + 20), (-20, height + 20)], float)
    return np.linspace(corners, np.roll(corners, -1, axis=0), 6, endpoint=False, axis=1).reshape(-1, 2)
