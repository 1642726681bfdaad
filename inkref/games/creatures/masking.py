"""The only picture of a game that is stored or shown: the public cards, on a plain ground.

It starts blank and has cards put in, so whatever the reader did not find, such as a hand of cards, stays out.
"""

from collections.abc import Sequence

import cv2
import numpy as np
import shapely

from cards.playing.crops import Floats, card_height_px
from vision.arrays import Picture

# In card heights. A card's edge has to show, and the index of one that lies under it must not.
RIM = 0.045
SECRET_RIM = 0.03  # for an outline that is fitted a little too tightly
CELL_PX = 16  # the ground takes the colour of the nearest rims on this grid, so that a rim makes no edge of its own
SPREAD_CELLS = 2.0


def masked(picture: Picture, cards: Sequence[tuple[Picture, Floats]], secrets_px: Sequence[Floats]) -> Picture:
    """Each card is the picture in which it was found, which may be older than `picture`, and its corners."""
    kept, covered = np.zeros_like(picture), np.zeros(picture.shape[:2], np.uint8)
    allowed = ~_cover(secrets_px, picture, SECRET_RIM)
    for source, corners in cards:
        cover = _cover([corners], picture, RIM) & allowed
        cv2.copyTo(source, cover, kept)
        covered |= cover
    rims = covered & ~_cover([corners for _, corners in cards], picture, RIM / 2)
    ground = _ground(kept, rims, np.median(picture[::50, ::50], axis=(0, 1)))
    return np.asarray(cv2.copyTo(kept, covered, ground), np.uint8)


def _ground(kept: Picture, rims: Picture, usual: Floats) -> Picture:
    rows, columns = np.nonzero(rims)
    cells = np.zeros((rims.shape[0] // CELL_PX + 1, rims.shape[1] // CELL_PX + 1, 4), np.float32)
    np.add.at(cells, (rows // CELL_PX, columns // CELL_PX), np.column_stack([kept[rows, columns], np.ones(len(rows))]))
    spread = cv2.GaussianBlur(cells, (0, 0), SPREAD_CELLS) + np.append(usual, 1)
    colours = np.rint(spread[..., :3] / spread[..., 3:]).astype(np.uint8)
    return np.asarray(cv2.resize(colours, (rims.shape[1], rims.shape[0])), np.uint8)


def _cover(cards_px: Sequence[Floats], picture: Picture, rim: float) -> Picture:
    cover = np.zeros(picture.shape[:2], np.uint8)
    for corners in cards_px:
        outline = shapely.MultiPoint(corners).convex_hull.buffer(rim * card_height_px(corners), quad_segs=3)
        cv2.fillConvexPoly(cover, np.rint(shapely.get_coordinates(outline)).astype(np.int32), (255,))
    return cover
