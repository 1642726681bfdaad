"""The ink layer: lays ink and pasted sheets on a picture, each only within its own box of pixels."""

import zlib

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from tools.render.camera import View
from tools.render.drawings import Ink
from tools.render.scene import Sheet
from tools.render.sketch import turning

Image = NDArray[np.uint8]
Box = tuple[slice, slice]
SUBPIXELS = 4
# A dry patch is about this long, and the streaks within it this wide.
DRY_PATCH_CM, STREAK_CM = 1.3, 0.2


def lay_ink(picture: Image, ink: Ink, view: View, surface: Image) -> None:
    """Darkens `picture` as a filter would, so that crossing colours mix. `surface` masks what the frame hides."""
    covered = ink_coverage(ink, view)
    if covered is None:
        return
    box, coverage = covered
    coverage *= _opacity(ink, view, box) * surface[box] / 255
    absorbed = cv2.merge([coverage * (1 - level / 255) for level in ink.pen.colour])
    picture[box] = cv2.multiply(picture[box], 1 - absorbed, dtype=cv2.CV_8U)


def ink_coverage(ink: Ink, view: View) -> tuple[Box, NDArray[np.float32]] | None:
    """The share of each pixel that the ink's true shape covers, or None when it is out of the picture."""
    rings = shapely.get_rings(shapely.get_parts(shapely.segmentize(ink.shape, 1.0)))
    points_cm, ring_of = shapely.get_coordinates(rings, return_index=True)
    points_px = view.to_px(points_cm)
    smear_px = ink.pen.smear_cm and ink.pen.smear_cm * view.px_per_cm(points_cm[0])
    box = _box_round(points_px, 2 + 3 * smear_px, view)
    if box is None:
        return None
    height, width = (span.stop - span.start for span in box)
    fine = np.zeros((height * SUBPIXELS, width * SUBPIXELS), np.uint8)
    fine_px = (points_px - (box[1].start, box[0].start) + 0.5) * SUBPIXELS - 0.5
    outlines = np.split(np.rint(fine_px * 16).astype(np.int32), np.flatnonzero(np.diff(ring_of)) + 1)
    cv2.fillPoly(fine, outlines, 255, shift=4)
    # fillPoly takes in every pixel that the outline crosses. On average, half of such a pixel is inside.
    cv2.polylines(fine, outlines, True, 128, shift=4)
    for _ in range(2):  # halving twice takes OpenCV's fast path
        fine = cv2.resize(fine, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    coverage = fine.astype(np.float32) / 255
    return box, cv2.GaussianBlur(coverage, (0, 0), smear_px) if smear_px else coverage


def lay_sheet(picture: Image, sheet: Sheet, view: View) -> None:
    rows, columns = sheet.picture.shape[:2]
    size_cm = np.array([1, rows / columns]) * sheet.width_cm
    grid = np.stack(np.meshgrid(*[np.linspace(-0.5, 0.5, 5)] * 2), axis=-1).reshape(-1, 2)
    box = _box_round(view.to_px((grid * size_cm) @ turning(sheet.turn_deg) + sheet.at_cm), 2, view)
    if box is None:
        return
    channels = np.atleast_3d(sheet.picture).shape[2]
    paper = sheet.picture
    if channels < 4:
        paper = cv2.cvtColor(paper, cv2.COLOR_GRAY2BGRA if channels == 1 else cv2.COLOR_BGR2BGRA)
    # Shrunk to twice the camera's resolution and sampled twice a pixel, so that fine print does not alias.
    shrink = min(1.0, 2 * view.px_per_cm(sheet.at_cm) * sheet.width_cm / columns)
    size_px = np.maximum(1, np.rint([columns * shrink, rows * shrink])).astype(int)
    paper = cv2.resize(cv2.cvtColor(paper, cv2.COLOR_RGBA2mRGBA), size_px, interpolation=cv2.INTER_AREA)
    on_sheet = (_board_points(view, box) - sheet.at_cm) @ turning(-sheet.turn_deg)
    coarse = ((on_sheet / size_cm + 0.5) * size_px - 0.5).astype(np.float32)
    height, width = picture[box].shape[:2]
    where = cv2.resize(coarse, None, fx=16, fy=16)[16 : 16 + 2 * height, 16 : 16 + 2 * width]
    seen = cv2.resize(cv2.remap(paper, where, None, cv2.INTER_LINEAR), (width, height), interpolation=cv2.INTER_AREA)
    behind = cv2.multiply(picture[box], cv2.merge([255 - seen[..., 3]] * 3), scale=1 / 255)
    picture[box] = cv2.addWeighted(behind, 1, seen[..., :3], 0.95, 0)


def _board_points(view: View, box: Box) -> NDArray[np.float64]:
    """The board under the centre of each 8 px cell of the box, with one more cell all round."""
    y, x = (np.arange(span.start - 8, span.stop + 16, 8) + 3.5 for span in box)
    return view.to_cm(np.stack(np.meshgrid(x, y), axis=-1))


def _box_round(points_px: NDArray[np.float64], border_px: float, view: View) -> Box | None:
    left, top = np.maximum(points_px.min(axis=0) - border_px, 0).astype(int)
    right, bottom = np.minimum(points_px.max(axis=0) + border_px + 1, view.camera.size_px).astype(int)
    return np.s_[top:bottom, left:right] if left < right and top < bottom else None


def _opacity(ink: Ink, view: View, box: Box) -> NDArray[np.float32]:
    """Uneven from stroke to stroke and along each. Seeded by the ink, so it is the same in every frame of a game."""
    rng = np.random.default_rng(zlib.crc32(ink.strokes[0].points.tobytes()))
    height, width = (span.stop - span.start for span in box)
    px_per_cm, pen = view.px_per_cm(ink.strokes[0].points[0]), ink.pen
    pressure = np.full((height, width), 240, np.uint8)
    points = view.to_px(np.concatenate([s.points for s in ink.strokes])) - (box[1].start, box[0].start)
    ends = np.cumsum([len(s.points) for s in ink.strokes])[:-1]
    for path in np.split(points.astype(np.int32), ends):
        level = 255 * (1 - rng.random() * (0.08 + 0.25 * pen.dryness))
        cv2.polylines(pressure, [path], False, level, int(pen.width_cm * px_per_cm) + 3)
    extent_cm = np.ptp(np.reshape(ink.shape.bounds, (2, 2)), axis=0)[::-1]
    patches, streaks = (
        cv2.resize(rng.random((extent_cm / cell_cm).astype(int) + 2, np.float32), (width, height))
        for cell_cm in (DRY_PATCH_CM, STREAK_CM)
    )
    return pressure * np.float32(pen.depth / 255) * np.maximum(0, 1 - pen.dryness * patches * (0.4 + streaks))
