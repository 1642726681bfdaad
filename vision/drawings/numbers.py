"""The number model: reads up to three handwritten symbols from a patch of ink."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.arrays import Floats
from vision.networks import run_network

MODEL = Path(__file__).with_suffix(".onnx")
INPUT_HEIGHT_PX, INPUT_WIDTH_PX = 24, 32
INPUT_BORDER_PX = 1
STRUCK = "x"  # a number that is struck out or scribbled over
SYMBOLS = f"0123456789+={STRUCK} "  # an arrow counts as "="; slots that a short text leaves free hold a space
SLOTS = 3
FAINTEST_CHANCE = 1e-4  # a text less likely than this changes no reading

Texts = dict[str, float]
"""Each text that a patch may show, with its probability. What is missing from 1 is the chance that it shows none."""


def read_patches(patches: Sequence[NDArray[np.float32]]) -> list[Texts]:
    """A patch is a 2-D array of any size, 1 on ink and 0 elsewhere. Its writing may lean by about 20 degrees."""
    if not patches:
        return []
    scores = run_network(MODEL, np.stack([fit_to_input(patch) for patch in patches])[:, None])
    slots = scores[:, :-1].reshape(-1, SLOTS, len(SYMBOLS))
    slots = np.exp(slots - slots.max(axis=2, keepdims=True))
    is_text = (1 + np.tanh(scores[:, -1] / 2)) / 2
    return [_texts(*each) for each in zip(slots / slots.sum(axis=2, keepdims=True), is_text.tolist(), strict=True)]


def fit_to_input(patch: NDArray[np.float32]) -> NDArray[np.float32]:
    """The patch's ink, centred and scaled to fill the model's input with its shape kept."""
    x, y, width, height = cv2.boundingRect((patch > 0).view(np.uint8))
    room_x, room_y = INPUT_WIDTH_PX - 2 * INPUT_BORDER_PX, INPUT_HEIGHT_PX - 2 * INPUT_BORDER_PX
    scale = min(room_x / max(width, 1), room_y / max(height, 1))
    if scale < 0.8:
        # Shrinking samples the patch, and would skip over thin strokes that were not spread first.
        patch = np.asarray(cv2.GaussianBlur(patch, (0, 0), 0.4 / scale, borderType=cv2.BORDER_CONSTANT), np.float32)
    shift_x = (INPUT_WIDTH_PX - 1) / 2 - scale * (x + (width - 1) / 2)
    shift_y = (INPUT_HEIGHT_PX - 1) / 2 - scale * (y + (height - 1) / 2)
    placing = np.array([[scale, 0, shift_x], [0, scale, shift_y]])
    picture = cv2.warpAffine(patch, placing, (INPUT_WIDTH_PX, INPUT_HEIGHT_PX))
    return np.asarray(picture / max(float(picture.max()), 1e-6), np.float32)


def _texts(slots: Floats, is_text: float) -> Texts:
    texts = {"": is_text}
    for slot in slots.tolist():
        texts = {
            text + symbol: chance * share
            for text, chance in texts.items()
            for symbol, share in zip(SYMBOLS, slot, strict=True)
            if chance * share > FAINTEST_CHANCE
        }
    return {text.lstrip(): chance for text, chance in texts.items() if text.strip() and " " not in text.lstrip()}
