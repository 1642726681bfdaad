"""Finds what has been put on a table between two pictures from one camera, if it has the shape of a card."""

import cv2
import numpy as np

from calibration.arrays import Picture
from cards.playing.bodies import SMALLEST_CARD_PX
from cards.playing.crops import Floats, Window, card_height_px, origin_of, window_around

LEAST_CHANGE = 0.06  # of the level,
DARK_LEVEL = 30  # plus this, because noise is a large share of black
NOISE_MEDIANS = 5
SHIVER_SHARE = 0.2  # of the contrast that both pictures have at a spot: compression and a slight shake make this much
FRINGE_SHARE = 0.25  # of the change within a card; less is its shadow or blur
LEAST_CHANGED = 0.6  # of a card, since some of its print may have the colour of what it covers
LEAST_FILL = 0.88  # of the four-sided figure around a change
NARROWEST = 0.5  # in heights: a card seen at a slant, but not a phone
_GAP = np.ones((7, 7), np.uint8)
_NEAR = np.ones((3, 3), np.uint8)


def arrivals(before: Picture, now: Picture, within: Window) -> list[Floats]:
    """Outlines, clockwise from the left end of a short side."""
    then, seen = (cv2.log(cv2.blur(it[within], (3, 3)).astype(np.float32) + DARK_LEVEL) for it in (before, now))
    edges_then, edges_now = (_largest(cv2.morphologyEx(it, cv2.MORPH_GRADIENT, _NEAR)) for it in (then, seen))
    light = np.median((seen - then)[::8, ::8], axis=(0, 1))
    change = _largest(cv2.absdiff(seen - then, np.append(light, 0).astype(np.float64)))
    least = max(LEAST_CHANGE, NOISE_MEDIANS * float(np.median(change[::8, ::8])))
    change -= SHIVER_SHARE * cv2.min(edges_then, edges_now)
    outlines = []
    for rough in _patches(change, least):
        window = window_around(rough[:, 0].astype(np.float32), _GAP.shape[0])
        inside = cv2.fillPoly(np.zeros(change.shape, np.uint8), [rough], (1,))[window]
        own = change[window] * inside
        for patch in _patches(own, max(least, FRINGE_SHARE * float(np.quantile(own[inside > 0], 0.85)))):
            corners = _card_around(patch)
            # The place that a card was taken from has the same shape, but has lost its edges.
            if corners is not None and _along(corners, edges_now[window]) > _along(corners, edges_then[window]):
                outlines.append(corners + origin_of(window) + origin_of(within))
    return outlines


def turned(corners_px: Floats) -> Floats:
    """The same outline, with its other sides taken for the long ones."""
    return np.roll(corners_px, 1, axis=0)


def width_of(corners_px: Floats) -> float:
    return card_height_px(turned(corners_px)) / card_height_px(corners_px)


def _largest(colours: cv2.typing.MatLike) -> Floats:
    blue, green, red = cv2.split(colours)
    return np.asarray(cv2.max(cv2.max(blue, green), red), np.float32)


def _patches(change: Floats, least: float) -> list[cv2.typing.MatLike]:
    closed = cv2.morphologyEx((change > least).astype(np.uint8), cv2.MORPH_CLOSE, _GAP)
    patches = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [patch for patch in patches if cv2.contourArea(patch) > SMALLEST_CARD_PX**2]


def _card_around(patch: cv2.typing.MatLike) -> Floats | None:
    hull = cv2.convexHull(patch).astype(np.float32)
    if len(hull) < 4:
        return None
    corners = np.asarray(cv2.approxPolyN(hull, 4), np.float32).reshape(4, 2)
    corners = corners if cv2.contourArea(corners, oriented=True) > 0 else corners[::-1].copy()
    upright = max(corners, turned(corners), key=card_height_px)
    changed, convex, whole = map(cv2.contourArea, (patch, hull, corners))
    is_card = changed > LEAST_CHANGED * convex and convex > LEAST_FILL * whole and width_of(upright) > NARROWEST
    return upright if is_card else None


def _along(corners_px: Floats, edges: Floats) -> float:
    line = cv2.polylines(np.zeros(edges.shape, np.uint8), [np.rint(corners_px).astype(np.int32)], True, (1,))
    return float(np.quantile(cv2.dilate(edges, _GAP)[line > 0], 0.3))
