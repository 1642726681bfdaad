"""A strip of the picture along one side of the board, and the edges that cross it."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Floats, Picture, Points, lengths
from calibration.mapping import Mapping, on_side

STATIONS = 64  # places along a side at which its edge is looked for
SAMPLES_A_STATION = 4
CORNER_SHARE = 0.025  # of a side, left out at each end: corner caps and rounded corners
ALONG = np.linspace(-1, 1, STATIONS)
FAINTEST_SLOPE = 0.004  # of the board's brightness, for each pixel; about a 1.5% step
SHARP_DIAGONAL_PX = 1500  # a board larger than this in the picture has its edges smoothed in proportion
NOISE_MULTIPLE = 3.0
HALO_SHARE = 0.3  # sharpening and JPEG put a faint echo beside each strong edge
# Brightness, then two colour differences, which count for less because cameras record them coarsely.
_OPPONENTS = np.array([[0.114, 0.587, 0.299], [0.3, -0.15, -0.15], [0.0, -0.25, 0.25]], np.float32)


@dataclass(frozen=True, eq=False)
class Strip:
    """Offsets are in pixels outward from where the side was thought to be."""

    stations_px: Points
    outward: Points
    colours: np.ndarray  # (stations, offsets, 3), from the inside out
    in_view: np.ndarray  # (stations, offsets)
    # One entry for each edge found:
    station: np.ndarray
    offset_px: Floats
    strength: Floats  # the steepest slope, as a share of the board's brightness for each pixel

    @property
    def reach_px(self) -> int:
        return int(self.colours.shape[1] // 2)

    def points_px(self, edges: np.ndarray) -> Points:
        stations = self.station[edges]
        return np.asarray(self.stations_px[stations] + self.outward[stations] * self.offset_px[edges, None])

    def logs_along(self, curve_px: Floats) -> np.ndarray:
        """The logarithms of `colours`, with each station slid so that the curve runs down the middle."""
        width = self.colours.shape[1]
        columns = np.clip(np.arange(width) + np.round(curve_px[:, None]).astype(int), 0, width - 1)
        return np.asarray(
            np.log(self.colours.reshape(-1, 3).take(columns + width * np.arange(STATIONS)[:, None], axis=0) + 4)
        )

    def nearest(self, curve_px: Floats, within_px: float) -> np.ndarray:
        """The edge nearest to a curve, which has an offset for each station, at the stations that have one."""
        apart_px = np.abs(self.offset_px - curve_px[self.station])
        close = np.flatnonzero(apart_px < within_px)
        close = close[np.argsort(apart_px[close])]
        return np.asarray(close[np.unique(self.station[close], return_index=True)[1]])


def blur_for(board_px: float) -> float:
    """How much to smooth the edges of a board with this diagonal, in pixels."""
    return max(0.8, board_px / SHARP_DIAGONAL_PX)


def cut_strip(picture: Picture, mapping: Mapping, side: int, reach_px: float, blur_px: float) -> Strip:
    along = np.linspace(CORNER_SHARE, 1 - CORNER_SHARE, STATIONS * SAMPLES_A_STATION)
    line_px = mapping.to_px(on_side(side, along))
    forward = np.gradient(line_px, axis=0)
    outward = forward[:, ::-1] * [1, -1] / np.maximum(lengths(forward), 1e-9)[:, None]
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
    station, column, strength = _edges(colours, in_view, blur_px)
    return Strip(stations_px, outward, colours, in_view, station, column - int(reach_px), strength)


def _edges(colours: np.ndarray, in_view: np.ndarray, blur_px: float) -> tuple[np.ndarray, Floats, Floats]:
    """The peaks of the slope across the strip: their stations, their columns to a fraction, and their heights."""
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
    return peaks[0], peaks[1] + 1 + fraction, np.exp(top)
