"""Centres guessed frames on corner indices, and reads them at the picture's full resolution."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Picture
from cards.playing.crops import SIGNS, Floats, Pyramid, crop_input, index_height_px
from cards.playing.networks import Network, chance, chances

# A frame is moved once for each of these, and dropped when less likely than that to be on an index.
LEAST_CHANCES = (0.03, 0.2)
# Shift, turn and log scale of the last looks. A reading that rests on one lucky crop does not survive their mean.
LAST_LOOKS = np.array([[0, 0, 0, 0], [0.02, 0.015, 0.05, 0.07], [-0.02, -0.015, -0.05, -0.06]], np.float32)
FRAME_UNIT = np.float32(0.2)  # in which the network gives shift, turn and log scale
SAME_PLACE = 0.3  # index heights
MIRROR_WITNESSES = 6
MIRROR_LEAD = 0.7  # in legibility: an A or an 8 reads about as well either way


@dataclass(frozen=True, eq=False)
class Index:
    frame: Floats
    real: float  # the chance that this is a rank over a suit
    suit: Floats  # chances of S, H, C, D
    sign: Floats  # chances of SIGNS

    @property
    def centre_px(self) -> Floats:
        return self.frame[:, 2]

    @property
    def height_px(self) -> float:
        return index_height_px(self.frame)


def read_indices(pyramid: Pyramid, frames: list[Floats], reader: Network) -> list[Index]:
    for least in LEAST_CHANCES:
        said = _look(pyramid, frames, reader)
        kept = [row for row in np.argsort(-said[:, 0]) if chance(said[row, 0]) > least]
        frames = _distinct([_moved(frames[row], said[row, 1:5] * FRAME_UNIT) for row in kept])
    said = _look(pyramid, [_moved(frame, look) for frame in frames for look in LAST_LOOKS], reader)
    means = said.reshape(len(frames), len(LAST_LOOKS), said.shape[1]).mean(axis=1)
    found = [
        Index(frame, chance(row[0]), chances(row[5:9]), chances(row[9 : 9 + len(SIGNS)]))
        for frame, row in zip(frames, means, strict=True)
    ]
    return [index for index in found if index.real > 0.5]


def legibility(indices: Iterable[Index]) -> float:
    """Grows with their number, and with each tenfold fall in doubt. A sign that is no known rank counts for nothing."""
    return -sum(float(np.log10(1.001 - index.real * index.sign[:-1].max())) for index in indices)


def read_better_backwards(pyramid: Pyramid, found: list[Index], guessed: list[Floats], reader: Network) -> bool:
    """Whether the picture may be mirrored, as a front camera's is. A backward 6 passes for a sure 8, so always ask."""
    witnesses = sorted(found, key=lambda index: legibility([index]))[:MIRROR_WITNESSES]
    frames = [index.frame for index in witnesses] or guessed[:MIRROR_WITNESSES]
    backwards = read_indices(pyramid, [frame * np.array([-1, 1, 1], np.float32) for frame in frames], reader)
    return legibility(backwards) > legibility(witnesses) + MIRROR_LEAD


def signs_of(crops: list[Picture], reader: Network) -> list[Floats]:
    """The chances of SIGNS in crops that are already centred."""
    return list(chances(reader(crop_input(crops))[:, 9 : 9 + len(SIGNS)])) if crops else []


def same_place(first: Floats, second: Floats) -> bool:
    return float(np.hypot(*(first[:, 2] - second[:, 2]))) < SAME_PLACE * index_height_px(first)


def _look(pyramid: Pyramid, frames: list[Floats], reader: Network) -> Floats:
    if not frames:
        return np.zeros((0, 1), np.float32)
    return reader(crop_input([pyramid.index(frame) for frame in frames]))


def _moved(frame: Floats, change: Floats) -> Floats:
    x, y, angle, scale = change.clip(-0.7, 0.7)
    cos, sin = np.exp(scale) * np.cos(angle), np.exp(scale) * np.sin(angle)
    return frame @ np.array([[cos, -sin, x], [sin, cos, y], [0, 0, 1]], np.float32)


def _distinct(frames: list[Floats]) -> list[Floats]:
    """The first frame in each place."""
    centres = np.reshape([frame[:, 2] for frame in frames], (-1, 2))
    free, kept = np.ones(len(frames), bool), []
    for number, frame in enumerate(frames):
        if free[number]:
            kept.append(frame)
            free &= np.hypot(*(centres - frame[:, 2]).T) >= SAME_PLACE * index_height_px(frame)
    return kept
