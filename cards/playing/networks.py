"""Runs the trained networks in cv2.dnn."""

from pathlib import Path

import cv2
import numpy as np

from cards.errors import CardsError
from cards.playing.crops import Floats

MODELS = Path(__file__).parent / "models"


class Network:
    def __init__(self, path: Path) -> None:
        try:
            # From bytes, because OpenCV cannot open a path that is not ASCII on Windows.
            self._net = cv2.dnn.readNetFromONNX(np.frombuffer(path.read_bytes(), np.uint8))
        except (OSError, cv2.error):
            raise CardsError(f"The card model {path.name} is missing or damaged. Install inkref again.") from None

    def __call__(self, numbers: Floats) -> Floats:
        self._net.setInput(np.ascontiguousarray(numbers))
        return np.array(self._net.forward(), np.float32)


def chances(scores: Floats) -> Floats:
    """Softmax over the last axis."""
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True), np.float32)


def chance(score: float) -> float:
    return float(0.5 + 0.5 * np.tanh(score / 2))
