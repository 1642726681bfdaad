"""Reads a handwritten number, 0 to 99, from a patch of ink. docs/number-model.md describes the model."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

MODEL = Path(__file__).with_suffix(".onnx")
INPUT_HEIGHT_PX, INPUT_WIDTH_PX = 24, 32
INPUT_BORDER_PX = 1
# Below this coverage everywhere, a patch is board noise, and stretching its contrast would invent strokes.
FAINTEST_INK = 0.1
# The crop follows ink this strong, as a share of the darkest: low enough to keep a drying stroke's tail.
CROP_LEVEL = 0.3
# Chosen on validation patches, where 0.4% of sure readings are wrong. At 0.9 it is 0.6%.
SURE_CONFIDENCE = 0.95
SURE_LIKELIHOOD = 0.5
# Bounds the memory of the network's layers however many patches are given.
BATCH = 64

# A cv2.dnn network holds its input between two calls, so threads must take turns.
_network_lock = threading.Lock()


@dataclass(frozen=True)
class Reading:
    value: int
    """The best reading, 0 to 99. It means nothing unless `sure`."""
    confidence: float
    """The probability that the number is exactly `value`, given that the patch is an upright number."""
    number_likelihood: float
    """The probability that the patch is one whole number, upright and not mirrored, and nothing else."""

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE_CONFIDENCE and self.number_likelihood >= SURE_LIKELIHOOD


def read_numbers(patches: Sequence[NDArray[np.float32]]) -> list[Reading]:
    """One reading for each patch: a 2-D array of any size, 0 on the board and about 1 at stroke centres.

    The number may lean by about 20 degrees. A patch without ink has a likelihood of 0.
    """
    readings = [Reading(0, 0.0, 0.0)] * len(patches)
    inked = [(index, picture) for index, patch in enumerate(patches) if (picture := fit_to_input(patch)) is not None]
    for start in range(0, len(inked), BATCH):
        indices, pictures = zip(*inked[start : start + BATCH], strict=True)
        with _network_lock:
            network = _network()
            network.setInput(np.stack(pictures)[:, None])
            scores = np.array(network.forward(), np.float64)
        for index, reading in zip(indices, _readings(scores), strict=True):
            readings[index] = reading
    return readings


def fit_to_input(patch: NDArray[np.float32]) -> NDArray[np.float32] | None:
    """The patch's ink, centred and scaled to fill the model's input with its shape kept. None if it is blank."""
    patch = np.asarray(patch, np.float32)
    if patch.ndim != 2:
        raise ValueError(f"A patch must be a 2-D array of ink coverage, not one of shape {patch.shape}.")
    patch = np.where(np.isfinite(patch), patch, np.float32(0)).clip(0, None)
    darkest = float(patch.max(initial=0))
    if darkest < FAINTEST_INK:
        return None
    x, y, width, height = cv2.boundingRect((patch > CROP_LEVEL * darkest).astype(np.uint8))
    scale = min((INPUT_WIDTH_PX - 2 * INPUT_BORDER_PX) / width, (INPUT_HEIGHT_PX - 2 * INPUT_BORDER_PX) / height)
    if scale < 0.8:
        # Shrinking samples the patch, and would skip over thin strokes that were not spread first.
        patch = np.asarray(cv2.GaussianBlur(patch, (0, 0), 0.4 / scale, borderType=cv2.BORDER_CONSTANT), np.float32)
    shift_x = (INPUT_WIDTH_PX - 1) / 2 - scale * (x + (width - 1) / 2)
    shift_y = (INPUT_HEIGHT_PX - 1) / 2 - scale * (y + (height - 1) / 2)
    placing = np.array([[scale, 0, shift_x], [0, scale, shift_y]])
    picture = cv2.warpAffine(patch, placing, (INPUT_WIDTH_PX, INPUT_HEIGHT_PX))
    return np.asarray(picture / max(float(picture.max()), 1e-6), np.float32)


@cache
def _network() -> cv2.dnn.Net:
    # From bytes, because OpenCV cannot open a non-ASCII path on Windows.
    return cv2.dnn.readNetFromONNX(np.frombuffer(MODEL.read_bytes(), np.uint8))


def _readings(scores: NDArray[np.float64]) -> list[Reading]:
    """Each row holds ten logits for the tens (0 is no tens digit), ten for the units, and one for being a number."""
    digits = scores[:, :20].reshape(-1, 2, 10)
    odds = np.exp(digits - digits.max(axis=2, keepdims=True))
    values = digits.argmax(axis=2) @ (10, 1)
    confidences = (1 / odds.sum(axis=2)).prod(axis=1)
    likelihoods = (1 + np.tanh(scores[:, 20] / 2)) / 2
    return [Reading(int(v), float(c), float(n)) for v, c, n in zip(values, confidences, likelihoods, strict=True)]
