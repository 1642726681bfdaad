"""A board, a camera and a light in; a photo and its exact truth out.

red = draw("cannon", (25, 30), "red", power=4, range_cm=12)
blue = draw("castle", (60, 32), "blue", power=3, range_cm=8).at_gap(red, 11.4)
photo = photograph(Board((90, 60), [red, blue]), Camera(tilt_deg=15))
photo.image, photo.corners_px, photo.view.to_px(red.centre_cm), red.shape, red.gap_cm(blue)
"""

import json
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from tools.render.camera import Camera, View
from tools.render.drawings import Drawing, Ink
from tools.render.inking import Image, ink_coverage
from tools.render.light import Light, shine
from tools.render.room import paint
from tools.render.scene import Board
from tools.render.sensor import Sensor, capture

TRUTH_VERSION = 1


@dataclass(frozen=True, eq=False)
class Photo:
    jpeg: bytes
    board: Board
    view: View

    @cached_property
    def image(self) -> Image:
        """BGR, exactly as the saved file decodes."""
        return cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR)

    @property
    def corners_px(self) -> NDArray[np.float64]:
        """The surface's own top left, top right, bottom right and bottom left, even where the frame hides them."""
        return self.view.to_px(self.board.outline_cm())

    def ink_mask(self, inks: list[Ink] | None = None) -> NDArray[np.bool_]:
        """The pixels at least half covered by `inks`: by default every drawing and label, hidden or not."""
        mask = np.zeros(self.view.camera.size_px[::-1], bool)
        for ink in [ink for drawing in self.board.drawings for ink in drawing.inks] if inks is None else inks:
            if covered := ink_coverage(ink, self.view):
                mask[covered[0]] |= covered[1] >= 0.5
        return mask

    def truth(self) -> dict:
        """Distances join different colours. With no line `range_cm` is 0, and with no number `power` is null."""
        named = [(f"t{index}", drawing) for index, drawing in enumerate(self.board.drawings)]
        return {
            "version": TRUTH_VERSION,
            "source": "rendered by tools/render, not a real photo",
            "board_cm": [float(side) for side in self.board.size_cm],
            "corners_px": self.corners_px.round(2).tolist(),
            "tilt_deg": round(self.view.camera.tilt_deg, 1),
            "k1": round(self.view.camera.k1, 3),
            "mirror": self.view.camera.mirror,
            "frame_depth_cm": round(self.board.frame.depth_cm, 2),
            "bow_cm": round(self.board.bow_cm, 2),
            "objects": [_record(name, drawing) for name, drawing in named],
            "distances": [
                {"a": a, "b": b, "cm": round(first.gap_cm(second), 3)}
                for (a, first), (b, second) in combinations(named, 2)
                if first.colour != second.colour
            ],
        }

    def save(self, path: Path, truth: bool = False) -> Path:
        """Writes the JPEG and, if asked, the truth as JSON beside it."""
        path.write_bytes(self.jpeg)
        if truth:
            path.with_suffix(".json").write_text(json.dumps(self.truth(), indent=1) + "\n", encoding="utf-8")
        return path


def photograph(
    board: Board,
    camera: Camera | View | None = None,
    light: Light | None = None,
    sensor: Sensor | None = None,
    seed: int = 0,
) -> Photo:
    """By default 720p, straight on, in kind light. `seed` changes only the sensor's noise."""
    view = camera if isinstance(camera, View) else (camera or Camera()).facing(board)
    picture, surface = paint(board, view)
    return Photo(capture(shine(picture, surface, light or Light(), view), sensor or Sensor(), seed), board, view)


def _record(name: str, drawing: Drawing) -> dict:
    return {
        "id": name,
        "kind": drawing.kind,
        "colour": drawing.colour,
        "drawing_of": drawing.name,
        "box_cm": np.round(drawing.shape.bounds, 3).tolist(),
        "power": drawing.power,
        "range_cm": round(drawing.range_cm or 0.0, 3) if drawing.kind == "object" else None,
        "turn_deg": round(drawing.turn_deg, 1),
    }
