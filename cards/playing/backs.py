"""Counts face-down cards. Borderless backs show no edge where they overlap, so their silhouette is tiled."""

from bisect import bisect_left
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import cv2
import numpy as np
from numpy.typing import NDArray

from cards.playing.bodies import WELL_FITTED, Body, area, own_share, shared_area
from cards.playing.crops import Floats, Pyramid, card_height_px, mapped
from cards.playing.pairing import CARD_WIDTH, UNIT_CARD

Mask = NDArray[np.uint8]

PLAIN_BACK = 0.9  # phones, coasters and boxes are rectangles too
LIKELY_BACK = 0.6  # enough for a fan, or for something of the same size as the other cards:
SAME_AREA = 0.25  # log ratio
LEAST_OWN_SHARE = 0.15  # of a fitted card that must stick out from the others; a squared pile counts as one
MOSTLY_COVERED = 0.4  # with less of its own than this, a doubtful outline is part of other cards
SAME_COLOURS = 15.0  # 8-bit levels
VIEW_PX = 150  # the silhouette is drawn in a square of this side, in which a card is this tall:
CARD_PX = 60
# Blur, and the share of the way from the back's colour to the table's that still counts as back.
# The second try is for a bold pattern, or a neighbour of nearly the same colour.
SILHOUETTES = ((1.3, 0.5), (2.2, 0.3))
LEAST_CONTRAST = 14.0  # between back and table, in 8-bit Lab
ONE_CARD_FILL = 0.95  # a silhouette that fills this much of the four-sided figure around it is one card
LEAST_SOLIDITY = 0.85  # of its hull that a fan fills; an ornament is more ragged
LEAST_FAN_AREA = 0.9  # in cards; less is the pattern inside one card's border
INSIDE = 0.975  # of a tile that must lie within the silhouette
LEAST_NEW_SHARE = 0.07  # of a tile that must be silhouette not yet covered
EXPLAINED = 0.93  # of the silhouette that tiles must cover, or it is not made of cards
RIM_PX = 3
MOST_TILES = 6
TURN_STEP_DEGREES = 3


def face_down(pyramid: Pyramid, bodies: list[Body], faces_px: list[Floats]) -> list[Floats]:
    """The outlines of the backs among `bodies`, which come best fit first. `faces_px` show how a card looks here."""
    likely = [body for body in bodies if body.chance_of("back") > LIKELY_BACK]
    likely = [body for body in likely if not _is_part(body, likely) and not _is_square(pyramid, body.corners_px)]
    plain = [body.corners_px for body in likely if body.chance_of("back") > PLAIN_BACK]
    backs: list[Floats] = []
    fanned: list[Floats] = []
    likely.sort(key=lambda body: body.chance_of("back") <= PLAIN_BACK)
    # Tiling is slow and mostly inside OpenCV, so it gains from as many threads as OpenCV is allowed.
    with ThreadPoolExecutor(max(1, cv2.getNumThreads())) as pool:
        fans = list(pool.map(lambda body: _fan(pyramid, body.corners_px, faces_px), likely))
    for body, tiles in zip(likely, fans, strict=True):
        corners = body.corners_px
        if own_share(corners, backs) < LEAST_OWN_SHARE or own_share(corners, fanned) < MOSTLY_COVERED:
            continue
        if len(tiles) > 1:
            backs = [other for other in backs if own_share(other, tiles) > MOSTLY_COVERED]
            fanned += tiles
        elif body.chance_of("back") > PLAIN_BACK or (
            body.slack < WELL_FITTED and _borne_out(pyramid, corners, faces_px + plain, likely)
        ):
            backs.append(corners)
    return [corners for corners in backs if not _is_bridge(corners, backs)] + fanned


def _is_part(body: Body, backs: list[Body]) -> bool:
    """Half of a back, seen sideways, has a card's shape too."""
    rivals = [other.corners_px for other in backs if other.chance_of("back") > body.chance_of("back") - 0.1]
    return (
        own_share(body.corners_px, [other for other in rivals if area(body.corners_px) < 0.65 * area(other)])
        < MOSTLY_COVERED
    )


def _is_square(pyramid: Pyramid, corners_px: Floats) -> bool:
    """Whether this is one square of a chessboard or a chequered cloth, whose corners meet others of its colour."""
    to_picture = cv2.getPerspectiveTransform(UNIT_CARD * 8 + 3.5, corners_px)
    view = pyramid.cut(np.asarray(to_picture, np.float64), (16, 16), card_height_px(corners_px) / 8).astype(np.float32)
    corners = (np.rot90(view, turn)[[5, 2, 2, 5], [5, 2, 5, 2]] for turn in range(4))
    unlike = np.array([np.abs(others - own).max(axis=1) for own, *others in corners])  # diagonal, above, beside
    return bool(np.sum(unlike[:, 1:].min(axis=1) > 3 * unlike[:, 0] + SAME_COLOURS) >= 2)


def _is_bridge(corners_px: Floats, backs: list[Floats]) -> bool:
    """Whether this is only the neighbouring halves of two cards that do not overlap."""
    touching = [other for other in backs if other is not corners_px and shared_area(corners_px, other) > 0]
    pairs = (two for two in combinations(touching, 2) if shared_area(*two) < 0.05 * area(corners_px))
    return any(own_share(corners_px, list(two)) < 0.25 for two in pairs)


def _borne_out(pyramid: Pyramid, corners_px: Floats, cards_px: list[Floats], likely: list[Body]) -> bool:
    """Whether a doubtful back is of the size of the other cards, or, if there are none, has a double."""

    def same_size(other: Floats) -> bool:
        return bool(abs(np.log(area(corners_px) / area(other))) < SAME_AREA)

    def colours(corners: Floats) -> Floats:
        return np.asarray(
            np.percentile(pyramid.body(corners)[14:-14, 14:-14].reshape(-1, 3), (10, 50, 90), axis=0), np.float32
        )

    if cards_px:
        return any(map(same_size, cards_px)) and own_share(corners_px, cards_px) > MOSTLY_COVERED
    apart = (body.corners_px for body in likely if shared_area(corners_px, body.corners_px) < 0.1 * area(corners_px))
    return any(
        same_size(other) and np.abs(colours(other) - colours(corners_px)).mean() < SAME_COLOURS for other in apart
    )


def _fan(pyramid: Pyramid, corners_px: Floats, faces_px: list[Floats]) -> list[Floats]:
    """The cards that make up the patch of this back's colour, or none if it is not made of cards."""
    centre, step_px = corners_px.mean(axis=0), card_height_px(corners_px) / CARD_PX
    to_picture = np.diag([step_px, step_px, 1])
    if faces_px:  # seen as the nearest face is, cards are rectangles again
        a, b, c, d = min(faces_px, key=lambda face: float(np.hypot(*(face.mean(axis=0) - centre))))
        to_picture[:2, :2] = np.column_stack([(b + c - a - d) / CARD_WIDTH, c + d - a - b]) / (2 * CARD_PX)
    to_picture[:2, 2] = centre - to_picture[:2, :2] @ np.full(2, VIEW_PX / 2)
    view = pyramid.cut(to_picture, (VIEW_PX, VIEW_PX), step_px)
    for blur_px, tolerance in SILHOUETTES:
        silhouette = _silhouette(view, blur_px, tolerance)
        if silhouette is not None and (tiles := _tiles(silhouette, bool(faces_px))):
            return [mapped(tile, to_picture) for tile in tiles]
    return []


def _silhouette(view: Mask, blur_px: float, tolerance: float) -> Mask | None:
    """The patch coloured like the view's middle, unless it is faint or plainly not a fan."""
    colours = cv2.cvtColor(cv2.GaussianBlur(view, (0, 0), blur_px), cv2.COLOR_BGR2Lab) * np.array(
        [0.5, 1, 1], np.float32
    )
    middle = slice(VIEW_PX // 2 - CARD_PX // 4, VIEW_PX // 2 + CARD_PX // 4)
    apart = colours - np.median(colours[middle, middle].reshape(-1, 3), axis=0)
    unlike = np.sqrt(np.einsum("yxc,yxc->yx", apart, apart))
    table = float(np.median(unlike))
    patches, _ = cv2.findContours(
        (unlike < table * tolerance).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    patch = next((p for p in patches if cv2.pointPolygonTest(p, (VIEW_PX / 2, VIEW_PX / 2), False) > 0), None)
    if table < LEAST_CONTRAST or patch is None or len(hull := cv2.convexHull(patch)) <= 4:
        return None
    ragged = cv2.contourArea(patch) < LEAST_SOLIDITY * cv2.contourArea(hull)
    small = cv2.contourArea(patch) < LEAST_FAN_AREA * CARD_WIDTH * CARD_PX**2
    if ragged or small or cv2.contourArea(patch) > ONE_CARD_FILL * cv2.contourArea(cv2.approxPolyN(hull, 4)):
        return None
    return np.asarray(cv2.fillPoly(np.zeros((VIEW_PX, VIEW_PX), np.uint8), [patch], 255), np.uint8)


def _tiles(silhouette: Mask, size_known: bool) -> list[Floats]:
    """Cards of the largest size that fits in the silhouette, each laid where it explains most of the rim."""
    turns = [
        cv2.getRotationMatrix2D((VIEW_PX / 2, VIEW_PX / 2), angle, 1) for angle in range(0, 180, TURN_STEP_DEGREES)
    ]

    def turned(mask: Mask, which: Iterable[int] = range(len(turns))) -> Mask:
        return np.asarray(np.vstack([cv2.warpAffine(mask, turns[at], (VIEW_PX, VIEW_PX)) for at in which]), np.uint8)

    def filled(masks: Mask, height_px: int) -> Mask:
        return np.asarray(cv2.blur(masks, (round(height_px * CARD_WIDTH), height_px)), np.uint8)

    whole, heights = turned(silhouette), range(int(0.7 * CARD_PX), int((1.05 if size_known else 1.2) * CARD_PX))
    fitting = bisect_left(heights, True, key=lambda height: bool(filled(whole, height).max() < 255 * INSIDE))
    if fitting == 0 or (fitting == len(heights) and not size_known):
        return []
    rim = cv2.subtract(silhouette, cv2.erode(silhouette, np.ones((2 * RIM_PX + 1,) * 2, np.uint8)))

    def cover(height: int) -> list[Floats]:
        rooms = filled(whole, height).reshape(len(turns), -1) >= 255 * INSIDE
        roomy = np.flatnonzero(rooms.any(axis=1))  # a card fits at few of the turns
        room, left = rooms[roomy].reshape(-1, VIEW_PX), silhouette
        tiles: list[Floats] = []
        while len(roomy) and len(tiles) < MOST_TILES:
            gain = filled(turned(np.asarray(cv2.bitwise_and(left, rim), np.uint8), roomy), height) * room
            row, x = np.unravel_index(gain.argmax(), gain.shape)
            turn, y = divmod(int(row), VIEW_PX)
            upright = (UNIT_CARD - 0.5) * (CARD_WIDTH, 1) * (height + 1) + (x, y)
            tile = mapped(upright, np.linalg.inv(np.vstack([turns[roomy[turn]], [0, 0, 1]])))
            rest = np.asarray(cv2.fillPoly(left.copy(), [tile.round().astype(np.int32)], 0), np.uint8)
            if gain[row, x] == 0 or np.count_nonzero(left) - np.count_nonzero(rest) < LEAST_NEW_SHARE * area(tile):
                break
            tiles.append(tile)
            left = rest
        return tiles if np.count_nonzero(left) < (1 - EXPLAINED) * np.count_nonzero(silhouette) else []

    # Overlapping cards leave room for a larger one than they are, which then needs more tiles than there are cards.
    tiles = cover(heights[fitting - 1] - 1)
    if len(tiles) in (1, 2):
        return tiles
    return min(filter(None, (tiles, cover(heights[fitting - 1] - 4))), key=len, default=[])
