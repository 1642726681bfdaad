"""Thumbnails, and masks on them: uint8, 255 inside."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from calibration.pictures import halved_to
from vision.arrays import Flags, Floats, Layer, Picture

THUMBNAIL_PX = 500  # at most; the faintest stroke still shows at half of this


def thumbnail(picture: Picture) -> Picture:
    return halved_to(picture, THUMBNAIL_PX)


def rescaled(points_px: Floats, scale: float) -> Floats:
    """The same places in a picture `scale` times as large."""
    return (points_px + 0.5) * scale - 0.5


def mask_of(flags: Flags) -> Layer:
    return flags.astype(np.uint8) * 255


def above(levels: Layer, limit: float) -> Layer:
    return cv2.threshold(levels, limit, 255, cv2.THRESH_BINARY)[1]


def below(levels: Layer, others: Layer, share: float) -> Layer:
    return cv2.compare(levels, cv2.convertScaleAbs(others, alpha=share), cv2.CMP_LT)


def crowded(mask: Layer, span_px: int, fewest: int) -> Layer:
    """Leaves out specks: pixels with fewer than `fewest` of the mask, themselves included, in a square round them."""
    return mask & above(cv2.boxFilter(mask & 1, -1, (span_px, span_px), normalize=False), fewest - 1)


def filled(shape: tuple[int, ...], polygons_px: Iterable[Floats], scale: float = 1) -> Layer:
    mask = np.zeros(shape[:2], np.uint8)
    for polygon in polygons_px:
        cv2.fillPoly(mask, [np.rint(rescaled(np.asarray(polygon), scale)).astype(np.int32)], (255,))
    return mask


def grown(mask: Layer, by_px: float) -> Layer:
    return cv2.dilate(mask, _square(by_px))


def shrunk(mask: Layer, by_px: float) -> Layer:
    return cv2.erode(mask, _square(by_px))


def contrast(levels: Layer) -> Layer:
    """The range of the levels round each pixel."""
    return cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, _square(1))


def blobs(mask: Layer, seeds: Layer) -> Iterator[Layer]:
    """Each connected part of `mask` that holds a seed."""
    _, labels = cv2.connectedComponents(mask)
    for label in np.unique(labels[(seeds & mask) > 0]):
        yield mask_of(labels == label)


def touching(mask: Layer, seeds: Layer) -> Layer:
    """All the connected parts of `mask` that hold a seed."""
    count, numbers = cv2.connectedComponents(mask)
    labels = np.asarray(numbers, np.int32)
    kept = np.zeros(count, np.uint8)
    kept[labels[(seeds & mask) > 0]] = 255
    return kept.take(labels)


def outlines(mask: Layer) -> list[Layer]:
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def without_holes(mask: Layer) -> Layer:
    return cv2.drawContours(mask.copy(), outlines(mask), -1, (255,), cv2.FILLED)


def _square(radius_px: float) -> Layer:
    return np.ones((2 * max(1, round(radius_px)) + 1,) * 2, np.uint8)
