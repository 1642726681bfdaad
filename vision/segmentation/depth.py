"""How much of the board's light is missing at each pixel, and how much of that may be noise."""

import cv2
import numpy as np

from vision.arrays import Layer
from vision.segmentation.white import WHITE, Whitened

COLOUR_SHARE = 0.3  # depth is mostly brightness, which cameras keep sharp, with enough colour that orange counts
SMOOTHING_PX = 0.55
NOISY = 0.014  # the noise of a webcam in a dim room. Beyond it, the picture is smoothed in proportion,
MOST_SMOOTHING_PX = 1.5  # up to where thin strokes would fade
FAINTEST_DEPTH = 0.045  # less than this is texture and compression, however clean the picture
NOISE_SIGMAS = 4.5
MOST_GAIN = 4
NOISE_STEP_PX = 7  # smoothing leaves pixels this far apart independent


def depth_and_floor(light: Whitened, board: Layer) -> tuple[Layer, Layer]:
    """Two uint8 pictures in which WHITE is all the light: the depth, and the least depth that is not noise."""
    blue, green, red = cv2.split(light.picture)
    grey, deepest = cv2.cvtColor(light.picture, cv2.COLOR_BGR2GRAY), cv2.min(cv2.min(blue, green), red)
    level = cv2.GaussianBlur(cv2.addWeighted(grey, 1 - COLOUR_SHARE, deepest, COLOUR_SHARE, 0), (3, 3), SMOOTHING_PX)
    if (noise := _noise(level, board)) > NOISY:
        level = cv2.GaussianBlur(level, (0, 0), min(MOST_SMOOTHING_PX, noise / NOISY))
        noise = _noise(level, board)
    brightness = light.white[..., 1]
    gain = np.clip(np.median(brightness[::NOISE_STEP_PX]) / brightness, 1, MOST_GAIN)  # whitening a shadow adds noise
    floor = cv2.convertScaleAbs(np.maximum(FAINTEST_DEPTH, NOISE_SIGMAS * noise * gain), alpha=WHITE)
    return cv2.subtract(np.full_like(level, WHITE), level), cv2.resize(floor, level.shape[::-1])


def _noise(level: Layer, board: Layer) -> float:
    """The standard deviation of blank board, from the smaller steps between pixels, which are not ink."""
    sparse = np.s_[::NOISE_STEP_PX, ::NOISE_STEP_PX]
    steps = np.sort(np.abs(np.diff(level[sparse].astype(np.float32)))[board[sparse][:, 1:] > 0])
    # For Gaussian noise the smaller 70% of the steps average 0.67 sigma. A median would be a whole number.
    return float(steps[: int(0.7 * len(steps)) + 1].mean()) / 0.67 / WHITE if len(steps) else 0.0
