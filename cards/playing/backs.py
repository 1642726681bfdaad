"""Counts face-down cards. Borderless backs show no edge where they overlap, so their silhouette is tiled."""

from bisect import bisect_left

import cv2
import numpy as np
from numpy.typing import NDArray
from shapely import Polygon, union_all

from cards.playing.bodies import Body, area, shared_area
from cards.playing.crops import Floats, Pyramid, card_height_px, mapped
from cards.playing.pairing import CARD_WIDTH, UNIT_CARD

Mask = NDArray[np.uint8]

PLAIN_BACK = 0.9  # phones, coasters and boxes are rectangles too
LEAST_OWN_SHARE = 0.15  # of a fitted card that must stick out from the others; a squared pile counts as one
VIEW_PX = 150  # the silhouette is drawn in a square of this side, in which a card is this tall:
CARD_PX = 60
LEAST_CONTRAST = 14.0  # between back and table, in 8-bit Lab
ONE_CARD_FILL = 0.95  # a silhouette that fills this much of the four-sided figure around it is one card
LEAST_SOLIDITY = 0.85  # of its hull that a fan fills; an ornament is more ragged
LEAST_FAN_AREA = 0.9  # in cards; less is the pattern inside one card's border
INSIDE = 0.975  # of a tile that must lie within the silhouette
LEAST_NEW_SHARE = 0.07  # of a tile that must be silhouette not yet covered
EXPLAINED = 0.93  # of the silhouette that tiles must cover, or it is not made of cards
MOST_TILES = 6
TURN_STEP_DEGREES = 3


def face_down(pyramid: Pyramid, bodies: list[Body], faces_px: list[Floats]) -> list[Floats]:
    """The outlines of the backs among `bodies`, which come best fit first. `faces_px` show how a card looks here."""
    fitted: list[Floats] = []
    for body in bodies:
        if body.chance_of("back") > PLAIN_BACK and _own_share(body.corners_px, fitted) > LEAST_OWN_SHARE:
            fitted.append(body.corners_px)
    backs: list[Floats] = []
    while fitted:
        corners = fitted.pop(0)
        tiles = _fan(pyramid, corners, faces_px)
        if len(tiles) < 2:
            backs.append(corners)
            continue
        fitted, backs = ([other for other in group if _own_share(other, tiles) > 0.4] for group in (fitted, backs))
        backs += tiles
    return backs


def _own_share(corners_px: Floats, others: list[Floats]) -> float:
    touching = [Polygon(other) for other in others if shared_area(corners_px, other) > 0]
    return float(Polygon(corners_px).difference(union_all(touching)).area) / area(corners_px)


def _fan(pyramid: Pyramid, corners_px: Floats, faces_px: list[Floats]) -> list[Floats]:
    """The cards that make up the patch of this back's colour, or none if it is not made of cards."""
    centre, step_px = corners_px.mean(axis=0), card_height_px(corners_px) / CARD_PX
    to_picture = np.diag([step_px, step_px, 1])
    if faces_px:  # seen as the nearest face is, cards are rectangles again
        a, b, c, d = min(faces_px, key=lambda face: float(np.hypot(*(face.mean(axis=0) - centre))))
        to_picture[:2, :2] = np.column_stack([(b + c - a - d) / CARD_WIDTH, c + d - a - b]) / (2 * CARD_PX)
    to_picture[:2, 2] = centre - to_picture[:2, :2] @ np.full(2, VIEW_PX / 2)
    silhouette = _silhouette(pyramid.cut(to_picture, (VIEW_PX, VIEW_PX), step_px))
    return [] if silhouette is None else [mapped(tile, to_picture) for tile in _tiles(silhouette)]


def _silhouette(view: Mask) -> Mask | None:
    """The patch coloured like the view's middle, unless it is faint or plainly not a fan."""
    colours = cv2.cvtColor(cv2.GaussianBlur(view, (0, 0), 1.3), cv2.COLOR_BGR2Lab) * np.array([0.5, 1, 1], np.float32)
    middle = slice(VIEW_PX // 2 - CARD_PX // 4, VIEW_PX // 2 + CARD_PX // 4)
    unlike = np.linalg.norm(colours - np.median(colours[middle, middle].reshape(-1, 3), axis=0), axis=2)
    table = float(np.median(unlike))
    patches, _ = cv2.findContours((unlike < table / 2).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    patch = next((p for p in patches if cv2.pointPolygonTest(p, (VIEW_PX / 2, VIEW_PX / 2), False) > 0), None)
    if table < LEAST_CONTRAST or patch is None or len(hull := cv2.convexHull(patch)) <= 4:
        return None
    ragged = cv2.contourArea(patch) < LEAST_SOLIDITY * cv2.contourArea(hull)
    small = cv2.contourArea(patch) < LEAST_FAN_AREA * CARD_WIDTH * CARD_PX**2
    if ragged or small or cv2.contourArea(patch) > ONE_CARD_FILL * cv2.contourArea(cv2.approxPolyN(hull, 4)):
        return None
    return np.asarray(cv2.fillPoly(np.zeros((VIEW_PX, VIEW_PX), np.uint8), [patch], 255), np.uint8)


def _tiles(silhouette: Mask) -> list[Floats]:
    """The largest card that fits in the silhouette, then others of its size wherever they cover most."""
    turns = [
        cv2.getRotationMatrix2D((VIEW_PX / 2, VIEW_PX / 2), angle, 1) for angle in range(0, 180, TURN_STEP_DEGREES)
    ]

    def turned(mask: Mask) -> Mask:
        return np.vstack([cv2.warpAffine(mask, turn, (VIEW_PX, VIEW_PX)) for turn in turns]).astype(np.uint8)

    def filled(masks: Mask, height_px: int) -> Mask:
        return np.asarray(cv2.blur(masks, (round(height_px * CARD_WIDTH), height_px)), np.uint8)

    whole, heights = turned(silhouette), range(int(0.7 * CARD_PX), int(1.2 * CARD_PX))
    fitting = bisect_left(heights, True, key=lambda height: bool(filled(whole, height).max() < 255 * INSIDE))
    if fitting in (0, len(heights)):
        return []
    height = heights[fitting - 1] - 1  # a pixel's grace, since the second card is never quite as square as the first
    room, left = filled(whole, height) >= 255 * INSIDE, silhouette.copy()
    tiles: list[Floats] = []
    while len(tiles) < MOST_TILES:
        gain = filled(turned(left), height) * room
        row, x = np.unravel_index(gain.argmax(), gain.shape)
        if gain[row, x] < 255 * LEAST_NEW_SHARE:
            break
        turn, y = divmod(int(row), VIEW_PX)
        upright = (UNIT_CARD - 0.5) * (CARD_WIDTH, 1) * (height + 1) + (x, y)
        tiles.append(mapped(upright, np.linalg.inv(np.vstack([turns[turn], [0, 0, 1]]))))
        cv2.fillPoly(left, [tiles[-1].round().astype(np.int32)], 0)
    return tiles if np.count_nonzero(left) < (1 - EXPLAINED) * np.count_nonzero(silhouette) else []
