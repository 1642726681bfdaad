"""First guesses at where indices and cards lie, at every size.

The finder gives each cell sixteen numbers: 0, whether an index is centred here; 1-2, the way to that centre;
3-5, the index's downward direction and size; 6-8, whether the cell shows no card, a face or a back; 9-10, the way
to that card's centre; 11-15, its doubled angle, height, width and lean.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np

from calibration.arrays import Picture
from cards.playing.bodies import unrepeated
from cards.playing.crops import (
    CELL_PX,
    FINDER_CARD_PX,
    FINDER_INDEX_PX,
    Floats,
    Pyramid,
    evenly_lit,
    finder_input,
    upright_frame,
)
from cards.playing.networks import Network, chances

FULL_SIZE_PIXELS = 900_000  # a larger picture is searched at two thirds of its size, which finds cards 66 px tall
MOST_SEARCHED_PIXELS = 2_500_000
SMALLEST_SEARCH_PX = 80  # a card that fills a picture this small is in the finder's range
PADDED_TO_PX = 32  # the finder's coarsest step
LEAST_INDEX_SCORE = -0.9  # generous: the index reader throws out what is not one
LEAST_CARD_SHARE = 0.12  # of a card's cells that must vote for one centre
SAME_GUESS = 0.65  # intersection over union
MOST_INDICES = 240  # a whole deck of four-corner cards
MOST_CARDS = 90


@dataclass
class Guesses:
    index_frames: list[Floats] = field(default_factory=list)
    card_corners_px: list[Floats] = field(default_factory=list)


def guess(pyramid: Pyramid, finder: Network) -> Guesses:
    indices: list[tuple[float, Floats]] = []
    cards: list[tuple[float, Floats]] = []
    for level, scale in _levels(pyramid.levels[0]):
        height, width = level.shape[:2]
        padded = cv2.copyMakeBorder(
            evenly_lit(level), 0, -height % PADDED_TO_PX, 0, -width % PADDED_TO_PX, cv2.BORDER_REPLICATE
        )
        said = finder(finder_input(np.asarray(padded, np.uint8)[None]))[0].transpose(1, 2, 0)
        said = said[: -(-height // CELL_PX), : -(-width // CELL_PX)]
        indices += _indices(said, scale)
        cards += _cards(said, scale)
    indices.sort(key=lambda scored: -scored[0])
    cards.sort(key=lambda scored: -scored[0])
    outlines = [corners for _, corners in cards]
    outlines = [outlines[number] for number in unrepeated(outlines, SAME_GUESS)]
    return Guesses([frame for _, frame in indices[:MOST_INDICES]], outlines[:MOST_CARDS])


def _levels(picture: Picture) -> Iterator[tuple[Picture, float]]:
    pixels = picture.shape[0] * picture.shape[1]
    scale = min(1.0, max(2 / 3, (FULL_SIZE_PIXELS / pixels) ** 0.5), (MOST_SEARCHED_PIXELS / pixels) ** 0.5)
    if min(picture.shape[:2]) * scale < PADDED_TO_PX:
        return
    smoothing = cv2.INTER_LINEAR if scale > 0.6 else cv2.INTER_AREA
    level = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=smoothing)
    while True:
        yield np.asarray(level, np.uint8), scale
        if min(level.shape[:2]) < 2 * SMALLEST_SEARCH_PX:
            return
        level, scale = cv2.resize(level, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), scale / 2


def _indices(said: Floats, scale: float) -> Iterator[tuple[float, Floats]]:
    rows, columns = np.nonzero(said[..., 0] > LEAST_INDEX_SCORE)
    cells = said[rows, columns]
    centres = (np.column_stack([columns, rows]) + 0.5 + cells[:, 1:3]) * CELL_PX
    free = np.ones(len(cells), bool)
    for best in np.argsort(-cells[:, 0])[: 4 * MOST_INDICES]:
        if free[best]:
            free &= np.hypot(*(centres - centres[best]).T) > 0.75 * CELL_PX
            down = (
                cells[best, 3:5] / (np.hypot(*cells[best, 3:5]) + 1e-6) * FINDER_INDEX_PX * np.exp(cells[best, 5] / 2)
            )
            yield float(cells[best, 0]), upright_frame(centres[best] / scale - 0.5, down / scale)


def _cards(said: Floats, scale: float) -> Iterator[tuple[float, Floats]]:
    """Each cell on a card votes for the card's centre and shape; a heap of votes is a card."""
    on_card = 1 - chances(said[..., 6:9])[..., 0]
    rows, columns = np.nonzero(on_card > 0.5)
    cells, weights = said[rows, columns], on_card[rows, columns]
    votes = (np.column_stack([columns, rows]) + 0.5) * CELL_PX + cells[:, 9:11] * FINDER_CARD_PX / 4
    bins = np.clip(votes // CELL_PX, 0, np.array(on_card.shape[::-1]) - 1).astype(int)
    heap = np.zeros(on_card.shape, np.float32)
    np.add.at(heap, (bins[:, 1], bins[:, 0]), weights)
    crowding = cv2.GaussianBlur(heap, (3, 3), 0)[bins[:, 1], bins[:, 0]]
    for _ in range(2 * MOST_CARDS):
        if not crowding.any():
            return
        best = int(crowding.argmax())
        height_px = FINDER_CARD_PX * np.exp(cells[best, 13] / 3)
        apart = np.hypot(*(votes - votes[best]).T) / height_px
        near = (apart < 0.15) & (crowding > 0)
        crowding[apart < 0.2] = 0
        share = float(weights[near].sum() * CELL_PX**2 / (0.68 * height_px**2))
        if share > LEAST_CARD_SHARE:
            yield share, _corners(votes[near].mean(axis=0), cells[near, 11:].mean(axis=0)) / scale - 0.5


def _corners(centre: Floats, shape: Floats) -> Floats:
    angle = np.arctan2(shape[1], shape[0]) / 2
    along = np.array([np.cos(angle), np.sin(angle)])
    height, width = FINDER_CARD_PX * np.exp(shape[2:4] / 3) * (1, 0.68)
    across = width * (np.array([along[1], -along[0]]) + along * shape[4] / 2)
    signs = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
    return np.asarray(centre + signs @ np.array([across, along * height]), np.float32)
