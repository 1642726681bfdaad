"""Masks (uint8, 255 inside) and the other small picture operations that the background's stages share."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import cv2
import numpy as np

from vision.arrays import Flags, Floats, Ints, Layer, Picture

DARK_LEVEL = 24  # of 255, added before taking a logarithm, because noise is a large share of black
_LOG_LEVELS = np.rint(100 * np.log1p(np.arange(256) / DARK_LEVEL)).astype(np.uint8)
GRID_PX = 16  # a view's mapping is so smooth that it may be interpolated between points this far apart


class Levels:
    """A picture, with what is measured on it whenever it is compared with another."""

    def __init__(self, picture: Picture) -> None:
        self.picture = picture

    @cached_property
    def logs(self) -> Layer:
        return log_levels(self.picture)

    @cached_property
    def contrast(self) -> Layer:
        return contrast(self.logs)

    @cached_property
    def bands(self) -> tuple[Layer, Layer]:
        """Fine detail and broad. Peaks are taken, so that a shift of under a pixel matters little."""
        grey = log_grey(self.picture)
        fine = cv2.convertScaleAbs(cv2.Laplacian(grey, cv2.CV_16S))
        return dilated(fine, 1), dilated(cv2.absdiff(cv2.blur(grey, (7, 7)), cv2.blur(grey, (21, 21))), 2)

    @cached_property
    def noise(self) -> Layer:
        """The usual fine detail round each pixel. Dark places have more."""
        fine = self.bands[0]
        return cv2.resize(cv2.medianBlur(fine[::8, ::8], 5), fine.shape[::-1])


def log_levels(picture: Layer) -> Layer:
    """Each step is 1% more light, so a change of light adds to these levels and leaves their contrast as it was."""
    return cv2.LUT(picture, _LOG_LEVELS)


def grey_of(picture: Layer) -> Layer:
    return picture if picture.ndim == 2 else cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


def log_grey(picture: Layer) -> Layer:
    return log_levels(grey_of(picture))


def contrast(levels: Layer) -> Layer:
    """The range of the levels round each pixel, in the colour where it is widest."""
    return strongest(cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, _square(1)))


def strongest(colours: Layer) -> Layer:
    if colours.ndim == 2:
        return colours
    blue, green, red = cv2.split(colours)
    return cv2.max(cv2.max(blue, green), red)


def mask_of(flags: Flags) -> Layer:
    return flags.astype(np.uint8) * 255


def above(levels: Layer, limit: float) -> Layer:
    return cv2.threshold(levels, limit, 255, cv2.THRESH_BINARY)[1]


def below(levels: Layer, others: Layer, share: float) -> Layer:
    return cv2.compare(levels, cv2.convertScaleAbs(others, alpha=share), cv2.CMP_LT)


def despeckled(mask: Layer) -> Layer:
    """Without the pixels that have fewer than two neighbours."""
    return mask & above(cv2.boxFilter(mask & 1, -1, (3, 3), normalize=False), 2)


def filled(shape: tuple[int, ...], polygons_px: Iterable[Floats]) -> Layer:
    mask = np.zeros(shape[:2], np.uint8)
    for polygon in polygons_px:
        cv2.fillPoly(mask, [np.rint(polygon).astype(np.int32)], (255,))
    return mask


def dilated(mask: Layer, by_px: float) -> Layer:
    return cv2.dilate(mask, _square(by_px))


def eroded(mask: Layer, by_px: float) -> Layer:
    return cv2.erode(mask, _square(by_px))


def components(mask: Layer, connectivity: int = 8) -> Ints:
    """Numbers the connected parts of a mask from 1."""
    return np.asarray(cv2.connectedComponents(mask, connectivity=connectivity)[1], np.int32)


def touching(mask: Layer, seeds: Layer) -> Layer:
    """All the connected parts of `mask` that hold a seed."""
    seeds = cv2.bitwise_and(seeds, mask)
    if not cv2.countNonZero(seeds):
        return seeds
    left, top, width, height = cv2.boundingRect(mask)
    window = np.s_[top : top + height, left : left + width]
    labels = components(mask[window])
    kept = np.zeros(labels.max() + 1, np.uint8)
    kept[labels[seeds[window] > 0]] = 255
    seeds[window] = kept.take(labels)
    return seeds


def outlines(mask: Layer) -> list[Layer]:
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def without_holes(mask: Layer) -> Layer:
    return cv2.drawContours(mask.copy(), outlines(mask), -1, (255,), cv2.FILLED)


def remapped(
    layers: Sequence[Layer], size_px: Iterable[int], source_of: Callable[[Floats], Floats], border: int
) -> list[Layer]:
    """Each layer at that width and height. `source_of` says where in the layer some pixels of the result lie."""
    width, height = size_px
    # A node beyond each end, since resizing repeats the outermost nodes instead of continuing past them.
    xs, ys = ((np.arange(-1, side // GRID_PX + 2) + 0.5) * GRID_PX - 0.5 for side in (width, height))
    nodes = source_of(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)).reshape(len(ys), len(xs), 2)
    inner = np.s_[GRID_PX : GRID_PX + height, GRID_PX : GRID_PX + width]
    x, y = (cv2.resize(it, None, fx=GRID_PX, fy=GRID_PX)[inner] for it in cv2.split(nodes.astype(np.float32)))
    return [cv2.remap(layer, x, y, cv2.INTER_LINEAR, None, border) for layer in layers]


def _square(radius_px: float) -> Layer:
    return np.ones((2 * max(1, round(radius_px)) + 1,) * 2, np.uint8)
