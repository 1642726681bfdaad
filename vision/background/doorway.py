"""Where something opaque lies across the doorway, which is the strip round the watched area.

A shadow, or a marker taken from the tray, changes that strip and leaves some of the frame showing. An arm hides all
of it, from the inside to the outside, even if it has the very colour of the board.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Layer
from vision.background.area import GATE_PX, Area
from vision.background.comparison import DETAIL, Comparison
from vision.background.masks import grown

WRIST_SHARE = 0.025  # of the area's side
FAINT_DETAIL = DETAIL / 2  # the edge of a white frame
KEPT_SHARE = 0.6
SHOWING_SHARE = 0.45  # detail still shows where the difference has less than this share of its contrast


@dataclass(frozen=True, eq=False)
class Doorway:
    """Masks on the thumbnail."""

    crossed: Layer  # stretches, a wrist wide at least, in which none of the old detail shows
    plain: Layer  # stretches that had no detail to go by
    crossed_share: float  # of the stretches that had some


def inspect_doorway(seen: Comparison, area: Area) -> Doorway:
    before, edges = seen.contrast_before.take(area.gate_pixels), seen.edges.take(area.gate_pixels)

    def gates_with(flags: Layer) -> Layer:
        return np.bincount(area.gates, flags) >= GATE_PX

    detailed = gates_with(before > FAINT_DETAIL)
    # An edge that a knock has shifted by a part of a pixel differs, but is as strong as it was and no spot has changed.
    kept = seen.contrast_now.take(area.gate_pixels) > KEPT_SHARE * before
    beside = grown(seen.changed, 1).take(area.gate_pixels) > 0
    hidden = detailed & ~gates_with((before > FAINT_DETAIL) & ((edges < SHOWING_SHARE * before) | (kept & ~beside)))
    run = np.ones((1, max(2, round(WRIST_SHARE * area.side_px / GATE_PX)) | 1), np.uint8)
    laps = np.tile(hidden.astype(np.uint8), (1, 3))  # the last gate is next to the first
    crossed = cv2.morphologyEx(laps, cv2.MORPH_OPEN, run)[0, len(hidden) : 2 * len(hidden)] > 0

    def painted(gates: Layer) -> Layer:
        mask = np.zeros_like(area.inside)
        mask.put(area.gate_pixels[gates[area.gates]], 255)
        return mask

    share = crossed.sum() / detailed.sum() if detailed.mean() > 0.25 else 0.0
    return Doorway(painted(crossed), painted(~detailed), float(share))
