"""The part of the picture that is watched, as a thumbnail that stays on it when the camera moves."""

import cv2
import numpy as np
import shapely

from calibration.mapping import project
from calibration.pictures import halved_to, size_px
from vision.arrays import Floats, Layer, Picture
from vision.background.masks import dilated, filled, outlines
from vision.errors import VisionError

THUMBNAIL_PX = 560  # at most; the faintest stroke still shows at half of this
RIM_SHARE = 0.03  # of the area's side: takes in a board's frame
SMALLEST_PX = 32


class Area:
    """Masks are on the thumbnail. A `pose` is a homography from the thumbnail to where its pixels have gone since."""

    def __init__(self, picture: Picture, outline_px: Floats | None) -> None:
        """With no outline, it is all of the picture."""
        whole = shapely.box(-1, -1, *size_px(picture))
        shape = whole if outline_px is None else shapely.MultiPoint(outline_px).convex_hull & whole
        if shape.area < SMALLEST_PX**2:
            raise VisionError("The board is out of the picture, or a speck in it. Point the camera at the board.")
        self.outline_px = outline_px
        start, end = np.reshape(shape.bounds, (2, 2))
        side_px = (end - start).max()
        start, end = np.maximum(start - RIM_SHARE * side_px, 0), np.minimum(end + RIM_SHARE * side_px, size_px(picture))
        self._scale = scale = 2 ** int(np.ceil(np.log2(max(1, (end - start).max() / THUMBNAIL_PX))))
        left, top, right, bottom = (int(it // scale * scale) for it in (*start, *end))
        self._window = np.s_[top:bottom, left:right]
        self._size_px = (right - left) // scale, (bottom - top) // scale
        self._to_picture = np.array([[1, 0, left], [0, 1, top], [0, 0, 1]]) @ zoom(scale)
        self.side_px = side_px / scale

        # A lens bends the board's edges, which a hull would cut across.
        edge_px = shapely.get_coordinates(shape) if outline_px is None else outline_px
        edge_px = project(np.linalg.inv(self._to_picture), edge_px)
        self.inside = filled(self._size_px[::-1], [edge_px])
        self.zone = dilated(self.inside, RIM_SHARE * self.side_px)
        ring = shapely.orient_polygons(shapely.Polygon(edge_px)).exterior
        self.edge_px: Floats = shapely.get_coordinates(ring.interpolate(np.arange(0, ring.length, 2)))
        along = np.roll(self.edge_px, -1, axis=0) - np.roll(self.edge_px, 1, axis=0)
        outward = along[:, ::-1] * (1, -1) / np.maximum(np.hypot(*along.T), 1)[:, None]
        steps = np.arange(-2, max(4, RIM_SHARE * self.side_px))
        self._rim_px = (self.edge_px[:, None] + outward[:, None] * steps[:, None]).astype(np.float32)

    def glance(self, picture: Picture) -> Picture:
        """Samples, which cost a fraction of what a thumbnail's averages do."""
        samples = cv2.resize(picture[self._window], self._size_px, interpolation=cv2.INTER_NEAREST)
        return halved_to(np.asarray(samples, np.uint8), max(self._size_px) - 1)

    def thumbnail(self, picture: Picture) -> Picture:
        return halved_to(picture[self._window], max(self._size_px))

    def registered(self, picture: Picture, pose: Floats | None, behind: Picture) -> Picture:
        """The thumbnail from where the camera is now. What has left the picture is taken from `behind`."""
        if pose is None:
            return self.thumbnail(picture)
        # Warped at twice the size, so that a thin stroke looks the same wherever it falls between pixels.
        finer = min(2, self._scale)
        source = halved_to(picture, max(size_px(picture)) * finer // self._scale)
        warp = zoom(finer / self._scale) @ self._to_picture @ pose @ zoom(1 / finer)
        warped = cv2.resize(behind, None, fx=finer, fy=finer, interpolation=cv2.INTER_NEAREST)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        cv2.warpPerspective(source, warp, warped.shape[1::-1], warped, flags, cv2.BORDER_TRANSPARENT)
        return halved_to(np.asarray(warped, np.uint8), max(self._size_px))

    def rim(self, layer: Layer) -> Layer:
        """A row for each of `edge_px`, running out across the frame."""
        return cv2.remap(
            layer, self._rim_px[..., 0], self._rim_px[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
        )

    def to_picture(self, pose: Floats | None) -> Floats:
        return np.asarray(self._to_picture if pose is None else self._to_picture @ pose)

    def polygons(self, mask: Layer, pose: Floats | None) -> tuple[Floats, ...]:
        """In the picture's pixels."""
        corners = (cv2.approxPolyDP(outline, 1, True)[:, 0] for outline in outlines(mask))
        return tuple(project(self.to_picture(pose), it.astype(np.float64)) for it in corners if len(it) > 2)


def zoom(scale: float) -> Floats:
    """The homography from a picture to a copy that is this many times as large."""
    return np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2], [0, 0, 1]])
