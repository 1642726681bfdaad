"""What people put on a board with a marker: doodles, writing, diagrams and coloured-in shapes."""

import json
from pathlib import Path

import numpy as np

from tools.ink.canvas import SIDE, spread, stroked, turned
from tools.render.pictures import PICTURES
from tools.render.sketch import sketch


class Hand:
    def __init__(self, strokes_folder: Path):
        self.doodles, self.digits = (
            [[np.float32(stroke) for stroke in json.loads(line)["strokes"]] for line in path.read_text().splitlines()]
            for path in (strokes_folder / "doodles.jsonl", strokes_folder / "digits.jsonl")
        )

    def marks(self, rng, width, kinds=None):
        """How much of each pixel one pen covers."""
        kinds = kinds or [self.doodle, self.picture, *[self.writing] * 3, line, line, diagram, diagram, blob, patch]
        strokes, fills = [], []
        for _ in range(rng.integers(1, 5)):
            angle, at = rng.normal(0, 0.12), rng.uniform(0, SIDE, 2)
            for made, kept in zip(kinds[rng.integers(len(kinds))](rng, width), (strokes, fills), strict=True):
                kept += [turned(stroke, angle) + at for stroke in made]
        return stroked(rng, strokes, width, fills)

    def doodle(self, rng, width):
        strokes = _fitted(self.doodles[rng.integers(len(self.doodles))], width * spread(rng, 14, 70))
        closed = [it for it in strokes if np.linalg.norm(it[0] - it[-1]) < 0.4 * np.ptp(it, axis=0).min()]
        return strokes, [it for it in closed if rng.random() < 0.3]

    def picture(self, rng, width):
        strokes = sketch(PICTURES[rng.choice([*PICTURES, *["bomb", "spider"] * 3])], rng, 1.5)
        points = _fitted([it.points for it in strokes], width * spread(rng, 16, 60))
        return points, [it for it, stroke in zip(points, strokes, strict=True) if stroke.filled]

    def writing(self, rng, width):
        size, strokes, pitch = width * spread(rng, 2.6, 12), [], rng.uniform(0.55, 0.95)
        for row in range(rng.integers(1, 6)):
            for place in range(rng.integers(1, 12)):
                letter = _fitted(self.digits[rng.integers(len(self.digits))], size * rng.uniform(0.7, 1.1))
                spin = rng.integers(4) * np.pi / 2 * (rng.random() < 0.4)
                at = np.array([(place - 4) * pitch, (row - 1) * 1.5]) * size
                strokes += [turned(it, spin) + at for it in letter] if rng.random() < 0.9 else [at + np.eye(2) * width]
        return strokes, []


def line(rng, width):
    """Freehand or ruled, and now and then dashed."""
    along = np.linspace(-1, 1, 24) * spread(rng, 15, 250)
    waver = rng.normal(0, 0.001) * along**2 + np.cumsum(rng.normal(0, rng.uniform(0, 0.4), 24))
    points = turned(np.c_[along, waver], rng.uniform(0, np.pi) if rng.random() < 0.4 else rng.integers(2) * np.pi / 2)
    return ([points[at : at + 2] for at in range(0, 23, 2)] if rng.random() < 0.15 else [points]), []


def diagram(rng, width):
    """A ring, a box or a table: the ink that is most like a card, a note or a printed grid."""
    half = width * spread(rng, 4, 45) * np.array([1, rng.uniform(0.4, 1)])
    if rng.random() < 0.4:
        return [_ring(rng, half[[0, 0]] * rng.uniform(0.85, 1, 2), 0.02)], []
    strokes = []
    for axis in 0, 1:
        for at in np.linspace(-1, 1, rng.choice([2, 2, 2, 2, 3, 4])):
            points = np.c_[np.linspace(-1, 1, 6), np.full(6, at)][:, :: 1 - 2 * axis] * half
            strokes.append(points + np.cumsum(rng.normal(0, 0.1 * width + 0.006 * half[0], (6, 2)), axis=0))
    return strokes, []


def blob(rng, width):
    """A shape coloured in to and fro, with or without an outline and a stalk."""
    radii = width * spread(rng, 1.2, 13) * np.array([1, rng.uniform(0.6, 1)])
    y = np.arange(-1, 1, width / radii[1] * rng.uniform(0.2, 0.8))
    x = (np.sqrt(1 - y**2) if rng.random() < 0.7 else 1) * (-1) ** np.arange(len(y))
    strokes = [np.c_[x, y] * radii + rng.normal(0, width * 0.35, (len(y), 2))]
    outline = [_ring(rng, radii, rng.uniform(0.03, 0.1))] * (rng.random() < 0.6)
    stalk = [np.array([[0, 0], rng.normal(0, 2, 2) * radii])] * (rng.random() < 0.4)
    angle = rng.uniform(0, np.pi)
    fills = outline * (rng.random() < 0.6)
    return [turned(it, angle) for it in strokes + outline + stalk], [turned(it, angle) for it in fills]


def patch(rng, width):
    """A shape that is filled in solid, as round as a hand can make it or anything but."""
    radii = min(width * spread(rng, 2, 14), SIDE / 5) * np.array([1, rng.uniform(0.5, 1)])
    outline = _ring(rng, radii, spread(rng, 0.02, 0.25))
    if rng.random() < 0.3:
        outline = np.clip(outline, -0.7 * radii, 0.7 * radii)
    outline = turned(outline + rng.normal(0, width * rng.uniform(0, 0.4), outline.shape), rng.uniform(0, np.pi))
    return [outline] * (rng.random() < 0.4), [outline]


def coloured_in(rng, width):
    """The covers of two pens: one fills the shapes that the other has outlined."""
    shapes = [patch(rng, width)[1][0] + rng.uniform(0, SIDE, 2) for _ in range(rng.integers(1, 4))]
    tails = [line(rng, width)[0][0] for _ in shapes]
    tails = [tail - tail[0] + shape[0] for tail, shape in zip(tails, shapes, strict=True) if rng.random() < 0.5]
    return [stroked(rng, [], width, shapes), stroked(rng, shapes + tails, width)]


def _ring(rng, radii, waver):
    angles = np.linspace(0, 2 * np.pi + rng.uniform(0, 0.4), 40) + rng.uniform(0, 7)
    reach = 1 + np.sin(angles[:, None] * (0.6, 2, 3, 5) + rng.uniform(0, 7, 4)) @ rng.normal(0, waver / 1.5, 4)
    return np.c_[np.cos(angles), np.sin(angles)] * reach[:, None] * radii


def _fitted(strokes, size):
    every = np.concatenate(strokes)
    return [(stroke - every.mean(0)) * size / max(np.ptp(every, axis=0).max(), 1) for stroke in strokes]
