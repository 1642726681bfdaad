"""Thumbnails, and masks on them: uint8, 255 inside."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np
from cv2.typing import MatLike

from calibration.pictures import halved_to
from vision.photo import Picture
from vision.pieces import Flags, Floats

THUMBNAIL_PX = 500  # at most; the faintest stroke still shows at half of this


def thumbnail(picture: Picture) -> Picture:
    return halved_to(picture, THUMBNAIL_PX)


def rescaled(points_px: Floats, scale: float) -> Floats:
    """The same places in a picture `scale` times as large."""
    return (points_px + 0.5) * scale - 0.5


def mask_of(flags: Flags) -> MatLike:
    return flags.astype(np.uint8) * 255


def filled(shape: tuple[int, ...], polygons_px: Iterable[Floats], scale: float = 1) -> MatLike:
    mask = np.zeros(shape[:2], np.uint8)
    for polygon in polygons_px:
        cv2.fillPoly(mask, [np.rint(rescaled(np.asarray(polygon), scale)).astype(np.int32)], (255,))
    return mask


def grown(mask: MatLike, by_px: float) -> MatLike:
    return cv2.dilate(mask, _square(by_px))


def shrunk(mask: MatLike, by_px: float) -> MatLike:
    return cv2.erode(mask, _square(by_px))


def blobs(mask: MatLike, seeds: MatLike) -> Iterator[MatLike]:
    """Each connected part of `mask` that holds a seed."""
    _, labels = cv2.connectedComponents(mask)
    for label in np.unique(labels[(seeds & mask) > 0]):
        yield mask_of(labels == label)


def touching(mask: MatLike, seeds: MatLike) -> MatLike:
    """All the connected parts of `mask` that hold a seed."""
    count, labels = cv2.connectedComponents(mask)
    kept = np.zeros(count, np.uint8)
    kept[labels[(seeds & mask) > 0]] = 255
    return kept.take(labels)


def outlines(mask: MatLike) -> list[MatLike]:
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def without_holes(mask: MatLike) -> MatLike:
    return cv2.drawContours(mask.copy(), outlines(mask), -1, (255,), cv2.FILLED)


def _square(radius_px: float) -> MatLike:
    return np.ones((2 * max(1, round(radius_px)) + 1,) * 2, np.uint8)
