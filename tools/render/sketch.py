"""A short notation for pen strokes, and the unsteady hand that draws them.

Strokes are separated by ";". Each is a letter and then numbers, with y down:

    L x y x y ...   straight lines          C x y x y ...   a smooth curve through the points
    P x y x y ...   a closed polygon        F x y x y ...   a polygon, coloured in
    O x y rx ry     an ellipse              D x y rx ry     an ellipse, coloured in
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.float64]
STEPS_A_SEGMENT = 6


@dataclass(frozen=True, eq=False)
class Stroke:
    points: Points
    filled: bool = False


def sketch(notation: str, rng: np.random.Generator, jitter: float) -> list[Stroke]:
    """The strokes, with each named point moved by about `jitter`. Strokes that share a point still meet there."""
    shapes, points = _parse(notation)
    points = points + rng.normal(0, jitter, points.shape)
    strokes = []
    for kind, named, radii in shapes:
        path = points[named]
        if kind in "OD":
            angles = rng.uniform(0, 2 * np.pi) + np.linspace(0, 2 * np.pi + rng.uniform(0, 0.4), 28)
            spiral = np.linspace(1, rng.uniform(0.92, 1.08), 28)[:, None]
            path = path + np.c_[np.cos(angles), np.sin(angles)] * radii * spiral
        elif kind == "C":
            path = _spline_weights(len(path)) @ path
        else:
            path = np.vstack([path, path[:1]]) if kind in "PF" else path
            path = _line_weights(len(path)) @ path
        strokes.append(Stroke(path, kind in "FD"))
    return strokes


def wobble(strokes: list[Stroke], rng: np.random.Generator, amount: float, wavelength: float) -> list[Stroke]:
    """Bends the strokes through one smooth random field, so that lines waver but joints stay joined."""
    waves = rng.normal(0, 2 * np.pi / wavelength / np.sqrt(2), (2, 4))
    phases, pushes = rng.uniform(0, 2 * np.pi, 4), rng.normal(0, amount / np.sqrt(2), (4, 2))
    return [replace(s, points=s.points + np.sin(s.points @ waves + phases) @ pushes) for s in strokes]


def moved(strokes: list[Stroke], by: ArrayLike = (0, 0), scale: ArrayLike = 1, turn_deg: float = 0) -> list[Stroke]:
    """Scales about the origin, turns clockwise about it, then shifts."""
    matrix = np.reshape(scale, (-1, 1)) * turning(turn_deg)
    return [Stroke(s.points @ matrix + by, s.filled) for s in strokes]


def turning(turn_deg: float) -> Points:
    """`points @ turning(a)` turns points clockwise as seen with y down."""
    cos, sin = np.cos(np.radians(turn_deg)), np.sin(np.radians(turn_deg))
    return np.array([[cos, sin], [-sin, cos]])


def bounds(strokes: list[Stroke]) -> tuple[Points, Points]:
    points = np.concatenate([s.points for s in strokes])
    return points.min(axis=0), points.max(axis=0)


def centred(strokes: list[Stroke]) -> list[Stroke]:
    low, high = bounds(strokes)
    return [Stroke(s.points - (low + high) / 2, s.filled) for s in strokes]


@cache
def _parse(notation: str) -> tuple[list[tuple[str, list[int], list[float]]], Points]:
    shapes, index_of = [], {}
    for part in notation.split(";"):
        kind, *words = part.split()
        numbers, radii = [float(word) for word in words], []
        if kind in "OD":
            numbers, radii = numbers[:2], numbers[2:]
        named = [index_of.setdefault(point, len(index_of)) for point in zip(numbers[::2], numbers[1::2], strict=True)]
        shapes.append((kind, named, radii))
    return shapes, np.array(list(index_of))


@cache
def _line_weights(count: int) -> Points:
    along = np.linspace(0, count - 1, (count - 1) * STEPS_A_SEGMENT + 1)
    return np.maximum(0, 1 - np.abs(along[:, None] - np.arange(count)))


@cache
def _spline_weights(count: int) -> Points:
    """The matrix that takes `count` points to the Catmull-Rom curve through them."""
    along = np.linspace(0, count - 1, (count - 1) * STEPS_A_SEGMENT + 1)
    d = np.abs(along[:, None] - np.arange(-1, count + 1))
    weights = np.where(d < 1, 1.5 * d**3 - 2.5 * d**2 + 1, np.where(d < 2, -0.5 * d**3 + 2.5 * d**2 - 4 * d + 2, 0))
    return weights @ np.eye(count)[[0, *range(count), count - 1]]
