"""Shapes, colours and textures for a square crop. Pictures are float32, with 1 for white."""

from functools import cache

import cv2
import numpy as np
import skimage.data

SIDE = 192
SUBPIXELS = 3
PHOTOS = ("astronaut", "chelsea", "coffee", "rocket", "camera", "brick", "grass", "gravel")  # all public domain or CC0
X, Y = np.meshgrid(*[np.arange(SIDE, dtype=np.float32)] * 2)


def spread(rng, low, high):
    """Log-uniform."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def hsv(hue_deg, saturation, value):
    return cv2.cvtColor(np.float32([[[hue_deg % 360, saturation, value]]]), cv2.COLOR_HSV2BGR)[0, 0]


def blurred(layer, sigma):
    if sigma < 3:
        return cv2.GaussianBlur(layer, (2 * int(2.5 * sigma + 1) + 1,) * 2, sigma)
    small = cv2.resize(layer, None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA)
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), sigma / 3), (SIDE, SIDE))


def noise(rng, cells, rows=None):
    field = rng.standard_normal((int(rows or cells), int(cells)), np.float32)
    return cv2.resize(field, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def shifted(layer, by):
    move = np.float32([[1, 0, by[0]], [0, 1, by[1]]])
    return cv2.warpAffine(layer, move, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)


def thrice(layer):
    return cv2.merge([np.asarray(layer, np.float32)] * 3)


def flat(colour):
    return cv2.merge([np.full((SIDE, SIDE), level, np.float32) for level in colour])


def paint(picture, mask, colours):
    picture += thrice(mask) * ((colours if np.ndim(colours) == 3 else flat(colours)) - picture)


def turned(points, angle):
    return points @ np.float32([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def axes(at, angle):
    """Each pixel's place along and across a thing that lies at `at`."""
    x, y, cos, sin = X - float(at[0]), Y - float(at[1]), float(np.cos(angle)), float(np.sin(angle))
    return x * cos + y * sin, y * cos - x * sin


def box(along, across, long, wide, radius=0.0):
    """How much of each pixel a rounded box covers."""
    u, v = (np.float32(np.abs(side) - size / 2 + radius) for side, size in ((along, long), (across, wide)))
    outside = cv2.magnitude(np.maximum(u, 0), np.maximum(v, 0)) + np.minimum(np.maximum(u, v), 0)
    return np.clip(float(radius) + 0.5 - outside, 0, 1)


def stroked(rng, strokes, width, filled=()):
    """How much of each pixel these lines cover, each with a pressure of its own."""
    fine = np.zeros((SUBPIXELS * SIDE,) * 2, np.uint8)
    for polygon in filled:
        cv2.fillPoly(fine, [np.int32(polygon * SUBPIXELS * 8)], 255, shift=3)
    for stroke in strokes:
        thickness = max(1, round(SUBPIXELS * width * rng.uniform(0.8, 1.15)) - 1)
        cv2.polylines(fine, [np.int32(stroke * SUBPIXELS * 8)], False, int(rng.uniform(190, 256)), thickness, shift=3)
    return np.float32(cv2.resize(fine, (SIDE, SIDE), interpolation=cv2.INTER_AREA)) / 255


@cache
def _photo(name):
    photo = np.atleast_3d(getattr(skimage.data, name)())[..., ::-1]
    return np.float32(np.broadcast_to(photo, (*photo.shape[:2], 3))).copy() / 255


def texture(rng):
    turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), spread(rng, 0.4, 3))
    turn[:, 2] = rng.uniform(-500, 500, 2)
    crop = cv2.warpAffine(_photo(rng.choice(PHOTOS)), turn, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)
    return cv2.transform(crop, np.eye(3)[rng.permutation(3)]) if rng.random() < 0.4 else crop
