"""Finds what half-trained networks mistake for a card or an index in a scene, so that they can be shown it again."""

from pathlib import Path

import cv2
import numpy as np

from cards.playing import crops
from cards.playing.bodies import fit_bodies, overlap
from cards.playing.finder import guess
from cards.playing.indices import read_indices
from cards.playing.networks import Network

MOST_DECOYS = 5  # of each sort in a scene
MAGNIFIED_PX = 192


class DecoyFinder:
    def __init__(self, models: Path) -> None:
        self.finder, self.index, self.body = (Network(models / f"{name}.onnx") for name in ("finder", "index", "body"))

    def __call__(self, scene: dict, rng: np.random.Generator) -> dict[str, list[np.ndarray]]:
        """Searches the scene, and a magnified patch of it, where a pip is as large as a card."""
        pyramid = crops.Pyramid(cv2.imdecode(np.frombuffer(scene["jpeg"], np.uint8), cv2.IMREAD_COLOR))
        step = min(scene["card_px"] / rng.uniform(250, 800), 0.7)
        origin = np.float32(rng.uniform(0, len(pyramid.levels[0]) - MAGNIFIED_PX * step, 2))
        patch = pyramid.cut(
            np.array([[step, 0, origin[0]], [0, step, origin[1]], [0, 0, 1]]), (MAGNIFIED_PX,) * 2, step
        )
        whole, close = guess(pyramid, self.finder), guess(crops.Pyramid(patch), self.finder)
        outlines = whole.card_corners_px + [corners * step + origin for corners in close.card_corners_px]
        shift = np.column_stack([np.zeros((2, 2), np.float32), origin])
        frames = whole.index_frames + [frame * step + shift for frame in close.index_frames]

        def off_cards(corners):
            return all(overlap(corners, card["corners"]) < 0.45 for card in scene["cards"])

        def off_indices(frame):
            trues = (index["frame"] for card in scene["cards"] for index in card["indices"] if index["seen"] > 0.3)
            return not any(
                np.hypot(*(frame[:, 2] - true[:, 2])) < 0.4 * crops.index_height_px(true)
                and 0.55 < frame[:, 1] @ true[:, 1] / crops.index_height_px(true) ** 2 < 1.7
                for true in trues
            )

        bodies = fit_bodies(pyramid, list(filter(off_cards, outlines))[:12], self.body)
        indices = read_indices(pyramid, list(filter(off_indices, frames))[:24], self.index)
        return {
            "false_cards": [body.corners_px for body in bodies if off_cards(body.corners_px)][:MOST_DECOYS],
            "false_indices": [index.frame for index in indices if off_indices(index.frame)][:MOST_DECOYS],
        }
