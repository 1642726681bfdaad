"""A strip of the picture along one side of the board, and the edges that cross it."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Floats, Picture, Points, lengths
from calibration.mapping import ACROSS, Mapping, on_side

STATIONS = 64  # places along a side at which its edge is looked for
SAMPLES_A_STATION = 6
LEAST_IN_VIEW = 0.08  # of a side; a shorter piece says nothing of its direction
CORNER_SHARE = 0.025  # of a side, left out at each end: corner caps and rounded corners
ALONG = np.linspace(-1, 1, STATIONS)
FAINTEST_SLOPE = 0.004  # of the board's brightness, for each pixel; about a 1.5% step
SHARP_DIAGONAL_PX = 1500  # a board larger than this in the picture has its edges smoothed in proportion
NOISE_MULTIPLE = 3.0
HALO_SHARE = 0.3  # sharpening and JPEG put a faint echo beside each strong edge
# Brightness, then two colour differences, which count for less because cameras record them coarsely.
_OPPONENTS = np.array([[0.114, 0.587, 0.299], [0.6, -0.3, -0.3], [0.0, -0.5, 0.5]], np.float32)


@dataclass(frozen=True, eq=False)
class Strip:
    """Along the part of a side that is in view. Offsets are outward from where the side was thought to be.

    They are in pixels at the strip's middle, and grow toward the camera as the frame does, so that lines which are
    parallel on the board are parallel here.
    """

    stations_px: Points
    outward: Points
    colours: np.ndarray  # (stations, offsets, 3), from the inside out
    in_view: np.ndarray  # (stations, offsets)
    # One entry for each edge found:
    station: np.ndarray
    offset_px: Floats
    strength: Floats  # the steepest slope, as a share of the board's brightness for each pixel
    width_px: Floats  # the standard deviation of its slope

    @property
    def reach_px(self) -> int:
        return int(self.colours.shape[1] // 2)

    def points_px(self, edges: np.ndarray) -> Points:
        stations = self.station[edges]
        return np.asarray(self.stations_px[stations] + self.outward[stations] * self.offset_px[edges, None])

    def logs_along(self, curve_px: Floats, inward_px: int, outward_px: int) -> np.ndarray:
        """The logarithms of `colours` on both sides of a curve, with each station slid to make the curve straight."""
        width = self.colours.shape[1]
        columns = np.arange(-inward_px, outward_px) + np.round(curve_px[:, None]).astype(int) + self.reach_px
        columns = np.clip(columns, 0, width - 1) + width * np.arange(STATIONS)[:, None]
        return np.asarray(np.log(self.colours.reshape(-1, 3).take(columns, axis=0) + 4))

    def nearest(self, curve_px: Floats, within_px: float) -> np.ndarray:
        """The edge nearest to a curve, which has an offset for each station, at the stations that have one."""
        apart_px = np.abs(self.offset_px - curve_px[self.station])
        close = np.flatnonzero(apart_px < within_px)
        close = close[np.argsort(apart_px[close])]
        return np.asarray(close[np.unique(self.station[close], return_index=True)[1]])


def blur_for(board_px: float) -> float:
    """How much to smooth the edges of a board with this diagonal, in pixels."""
    return max(0.8, board_px / SHARP_DIAGONAL_PX)


def spans_in_view(mapping: Mapping) -> list[tuple[float, float] | None]:
    """Where along each side, from 0 to 1, it enters the picture and leaves it. None for one that hardly shows."""
    along = np.linspace(CORNER_SHARE, 1 - CORNER_SHARE, 96)
    sides_px = mapping.to_px(np.stack([on_side(side, along) for side in range(4)]))
    inside = (sides_px > 2) & (sides_px < np.subtract(mapping.picture_size_px, 3))
    shown = [along[it.all(axis=1)] for it in inside]
    return [(it[0], it[-1]) if len(it) > LEAST_IN_VIEW * len(along) else None for it in shown]


def cut_strip(
    picture: Picture, mapping: Mapping, side: int, span: tuple[float, float], reach_px: float, blur_px: float
) -> Strip:
    along = np.linspace(*span, STATIONS * SAMPLES_A_STATION)
    line_px = mapping.to_px(on_side(side, along))
    forward = np.gradient(line_px, axis=0)
    outward = forward[:, ::-1] * [1, -1] / np.maximum(lengths(forward), 1e-9)[:, None]
    inward = np.eye(2)[ACROSS[side]] * (1e-3 if side in (0, 3) else -1e-3)
    grown = np.abs(((mapping.to_px(on_side(side, along) + inward) - line_px) * outward).sum(axis=1))
    outward *= np.clip(grown / max(grown[len(grown) // 2], 1e-9), 0.4, 2.5)[:, None]
    offsets_px = np.arange(-int(reach_px), int(reach_px) + 1, dtype=np.float32)
    xs, ys = (
        line_px[:, axis, None].astype(np.float32) + outward[:, axis, None].astype(np.float32) * offsets_px
        for axis in (0, 1)
    )
    samples = cv2.remap(picture, xs, ys, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE).astype(np.float32)
    colours = cv2.resize(samples, (len(offsets_px), STATIONS), interpolation=cv2.INTER_AREA)
    xs, ys = xs[SAMPLES_A_STATION // 2 :: SAMPLES_A_STATION], ys[SAMPLES_A_STATION // 2 :: SAMPLES_A_STATION]
    in_view = (xs > 1) & (ys > 1) & (xs < picture.shape[1] - 2) & (ys < picture.shape[0] - 2)
    stations_px, outward = (a.reshape(STATIONS, SAMPLES_A_STATION, 2).mean(axis=1) for a in (line_px, outward))
    station, column, strength, width_px = _edges(colours, in_view, blur_px)
    return Strip(stations_px, outward, colours, in_view, station, column - int(reach_px), strength, width_px)


def _edges(colours: np.ndarray, in_view: np.ndarray, blur_px: float) -> tuple[np.ndarray, Floats, Floats, Floats]:
    """The peaks of the slope across the strip: their stations, columns to a fraction, heights and widths."""
    radius = int(np.ceil(3 * blur_px))
    taps = np.arange(-radius, radius + 1, dtype=np.float32)
    kernel = taps * np.exp(-(taps**2) / (2 * blur_px**2))
    opponents = cv2.transform(colours, _OPPONENTS)
    slopes = cv2.filter2D(opponents, -1, kernel[None] / (kernel @ taps), borderType=cv2.BORDER_REPLICATE)
    inner = colours.shape[1] // 2
    white = np.maximum(opponents[:, :inner, 0].max(axis=1, keepdims=True), 8)
    slope = np.sqrt(np.einsum("ijk,ijk->ij", slopes, slopes)) / white
    noise = float(np.median(slope[:, : inner * 2 // 3]))
    window = np.ones((1, 2 * round(4 * blur_px) + 1), np.uint8)
    # A soft shadow is a slope too, but a broad one, which the top hat takes away.
    sharp = cv2.morphologyEx(slope, cv2.MORPH_TOPHAT, np.ones((1, 2 * round(5 * blur_px) + 1), np.uint8))
    clear = (sharp > max(FAINTEST_SLOPE / blur_px, NOISE_MULTIPLE * noise)) & in_view
    clear &= slope > HALO_SHARE * cv2.dilate(slope, window)
    left, middle, right = slope[:, :-2], slope[:, 1:-1], slope[:, 2:]
    peaks = np.nonzero(clear[:, 1:-1] & (middle > left) & (middle >= right))
    before, top, after = (np.log(a[peaks].astype(np.float64) + 1e-6) for a in (left, middle, right))
    fraction = (after - before) / (2 * (2 * top - before - after) + 1e-12)
    return peaks[0], peaks[1] + 1 + fraction, np.exp(top), (2 * top - before - after + 1e-3) ** -0.5
