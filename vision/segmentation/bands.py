"""Takes out the stripes that a flickering lamp leaves on a rolling shutter: a gain that repeats from row to row."""

import cv2
import numpy as np

from calibration.arrays import ranked
from vision.arrays import Layer

SAMPLES = 15  # along each row
FEWEST_BANDS = 3  # wider ones go with the flat field
HARMONICS = 3  # a lamp's ripple is not a pure sine
SPECTRUM_BINS = 2**15  # enough to keep the phase of a hundred bands across a picture
LEAST_RIPPLE = 0.012  # the usual row's share of light gained or lost. Shallower bands are not taken for ink
DEEPEST = 3  # times that. A deeper row is a frame or a drawn line
MOST_LEFT = 0.5  # of the usual row's ripple, once what repeats is taken out. Frames and writing repeat far less


def without_bands(picture: Layer) -> Layer:
    """The picture itself, if it has none. A phone held upright has its rows running down, so both ways are tried."""
    for axis in 0, 1:
        green = np.moveaxis(picture[..., 1], axis, 1)
        ripple = _ripple(np.log1p(green[:: max(1, len(green) // SAMPLES)], dtype=np.float32, order="C"))
        if ripple is not None:
            return np.asarray(cv2.convertScaleAbs(picture * np.expand_dims(np.exp(-ripple), (1 - axis, 2))))
    return picture


def _ripple(levels: Layer) -> Layer | None:
    """The logarithm of each row's gain, from (samples, rows) logarithms of brightness."""
    rows = levels.shape[1]
    profile = ranked(levels - cv2.blur(levels, (rows // FEWEST_BANDS | 1, 1)))
    if (usual := ranked(np.abs(profile))) < LEAST_RIPPLE:
        return None
    profile = profile.clip(-DEEPEST * usual, DEEPEST * usual)
    cycles_per_row = np.abs(np.fft.rfft(profile, SPECTRUM_BINS)).argmax() / SPECTRUM_BINS
    phases = 2 * np.pi * cycles_per_row * np.outer(np.arange(rows), 1 + np.arange(HARMONICS))
    waves = np.hstack([np.sin(phases), np.cos(phases)])
    ripple = waves @ np.linalg.lstsq(waves, profile)[0]
    repeats = cycles_per_row * rows >= FEWEST_BANDS and np.median(np.abs(profile - ripple)) < MOST_LEFT * usual
    return ripple.astype(np.float32) if repeats else None
