"""A small U-Net that says what each pixel shows. docs/ink.md describes it."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Layer, reduced, square
from vision.networks import run_network

MODEL = Path(__file__).with_suffix(".onnx")
BOARD, INK, THING = range(3)
STRIDE_PX = 32  # the picture's sides must be multiples of this
# A picture is halved, within these limits. The least keeps a thin stroke a pixel wide; the most bounds the time.
LONGEST_SIDE_PX = (640, 960)

MOST_LOG_ODDS = 80  # more overflows a float32
BARE_CONTRAST = 0.6  # in the features' units: a fifth of the light

# The model was trained on exactly these features, so none of them can be tuned without training it again.
CELL_PX = 8
FLARE = 8
USUAL_WHITE = 0.7
CONTRASTS = np.array([[3, 3, 3], [16, -8, -8], [-8, -8, 16]], np.float32) / 3  # brightness, blueness, redness


def features(picture: Layer, exposure: Layer | float = 1) -> Layer:
    """(6, height, width): brightness and two colour contrasts against a rough local white, and how that white differs
    from the usual one. In training, `exposure` stands for the rest of a picture of which a crop is only a part."""
    cells = cv2.resize(picture, None, fx=1 / CELL_PX, fy=1 / CELL_PX, interpolation=cv2.INTER_AREA)
    cells = cv2.blur(cv2.morphologyEx(cells, cv2.MORPH_CLOSE, square(CELL_PX - 1)), (3, 3)) + np.float32(FLARE)
    usual = np.quantile(cells.reshape(-1, 3), USUAL_WHITE, axis=0) * exposure
    light = np.log(cells / usual, dtype=np.float32) @ CONTRASTS.T / 2
    size, planes = picture.shape[1::-1], np.empty((2, 3, *picture.shape[:2]), np.float32)
    for channel, levels in enumerate(cv2.split(picture)):
        planes[1, channel] = (levels + np.float32(FLARE)) / cv2.resize(cells[..., channel], size) - 1
    np.matmul(CONTRASTS, planes[1].reshape(3, -1), out=planes[0].reshape(3, -1))
    for channel, plane in enumerate(planes[1]):
        cv2.resize(light[..., channel], size, plane)
    return planes.reshape(-1, *picture.shape[:2])


@dataclass(frozen=True)
class Classes:
    """Probabilities, on a reduced picture."""

    ink: Layer
    thing: Layer
    bare: Layer  # no probability: True where the picture is nearly the board's own colour


def classify(picture: Layer) -> Classes:
    longest_px = max(picture.shape)
    scale = min(1, np.clip(longest_px / 2, *LONGEST_SIDE_PX) / longest_px)
    size = [STRIDE_PX * max(1, round(side * scale / STRIDE_PX)) for side in picture.shape[1::-1]]
    inputs = features(reduced(picture, size))[None]
    [logits] = run_network(MODEL, inputs)
    ink, thing = np.exp(np.minimum(logits[INK:] - logits[BOARD], MOST_LOG_ODDS))
    total = 1 + ink + thing
    return Classes(ink / total, thing / total, np.abs(inputs[0, :3]).max(axis=0) < BARE_CONTRAST)
