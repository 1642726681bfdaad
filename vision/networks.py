"""Runs the small ONNX networks that docs/ink.md and docs/labels.md describe."""

import threading
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Floats, Layer

BATCH = 256  # bounds the memory of a network's layers however many inputs are given

# A cv2.dnn network holds its input between two calls, so threads must take turns.
_lock = threading.Lock()


def run_network(model: Path, inputs: Layer) -> Floats:
    """One row of scores for each of `inputs`, of which there is at least one."""
    scores = []
    with _lock:
        network = _loaded(model)
        for start in range(0, len(inputs), BATCH):
            network.setInput(np.asarray(inputs[start : start + BATCH], np.float32))
            scores.append(np.array(network.forward()))
    return np.concatenate(scores)


@cache
def _loaded(model: Path) -> cv2.dnn.Net:
    # From bytes, because OpenCV cannot open a non-ASCII path on Windows.
    return cv2.dnn.readNetFromONNX(np.frombuffer(model.read_bytes(), np.uint8))
