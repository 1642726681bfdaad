"""Ink on the board, in centimetres: pens, objects with their labels, territories, and the true shape of each."""

from __future__ import annotations

import zlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tools.render.labels import PLAIN, Label, write_label
from tools.render.pictures import PICTURES, SIGNS
from tools.render.sketch import Stroke, bounds, centred, moved, sketch, wobble
from tools.render.writing import write

Colour = tuple[int, int, int]
"""Blue, green, red, as OpenCV has them."""
PointCm = tuple[float, float]


@dataclass(frozen=True)
class Pen:
    name: str
    colour: Colour  # of fresh ink on a pure white board
    width_cm: float = 0.25
    depth: float = 0.92  # 1 is solid, 0.5 is faint, a ghost is about 0.1
    dryness: float = 0.15  # 0 is even, 1 fades to nothing in places
    smear_cm: float = 0.0


PENS = {
    pen.name: pen
    for pen in [
        Pen("black", (44, 40, 40)),
        Pen("blue", (178, 84, 38)),
        Pen("red", (66, 50, 216)),
        Pen("green", (104, 146, 30)),
        Pen("orange", (46, 134, 244)),
        Pen("purple", (158, 56, 122)),
        Pen("brown", (48, 76, 128)),
        Pen("pink", (172, 88, 240)),
    ]
}


@dataclass(frozen=True, eq=False)
class Ink:
    strokes: list[Stroke]
    pen: Pen
    shape: BaseGeometry  # exactly what is painted, so it is the truth

    @classmethod
    def of(cls, strokes: list[Stroke], pen: Pen) -> Ink:
        lines = [shapely.simplify(shapely.LineString(s.points), 0.004, preserve_topology=False) for s in strokes]
        parts = list(shapely.buffer(lines, pen.width_cm / 2, quad_segs=4))
        parts += [shapely.Polygon(p.exterior) for p, s in zip(parts, strokes, strict=True) if s.filled]
        return cls(strokes, pen, shapely.union_all(parts))

    def moved(self, by_cm: PointCm) -> Ink:
        return Ink(moved(self.strokes, by_cm), self.pen, shapely.transform(self.shape, lambda points: points + by_cm))


@dataclass(frozen=True, eq=False)
class Drawing:
    kind: str  # object or territory
    name: str
    body: Ink
    line: Ink | None = None
    number: Ink | None = None
    power: int | None = None
    range_cm: float | None = None  # from tip to tip of the line's ink
    turn_deg: float = 0.0

    @property
    def shape(self) -> BaseGeometry:
        """The drawing's ink without its label."""
        return self.body.shape

    @property
    def colour(self) -> str:
        return self.body.pen.name

    @property
    def inks(self) -> list[Ink]:
        return [ink for ink in (self.body, self.line, self.number) if ink]

    @cached_property
    def centre_cm(self) -> np.ndarray:
        return np.reshape(self.shape.bounds, (2, 2)).mean(axis=0)

    def gap_cm(self, other: Drawing) -> float:
        """Nearest ink to nearest ink, labels left out."""
        # A prepared shape finds its nearest points through an index, where `distance` tries every pair of edges.
        shapely.prepare(self.shape)
        return float(shapely.shortest_line(self.shape, other.shape).length)

    def moved(self, by_cm: PointCm) -> Drawing:
        body, line, number = (ink and ink.moved(by_cm) for ink in (self.body, self.line, self.number))
        return replace(self, body=body, line=line, number=number)

    def at_gap(self, other: Drawing, gap_cm: float) -> Drawing:
        """Slid along the line between the two centres, from outside, until it is exactly `gap_cm` from `other`."""
        away = self.centre_cm - other.centre_cm
        if not away.any():
            raise ValueError("The two drawings share a centre. Draw this one on the side where it should end up.")
        away /= np.hypot(*away)
        across_cm = sum(np.hypot(*np.ptp(np.reshape(d.shape.bounds, (2, 2)), axis=0)) for d in (self, other)) / 2
        shift = other.centre_cm + away * (across_cm + gap_cm) - self.centre_cm
        shapely.prepare(other.shape)
        # A step as long as the gap's excess can never overshoot.
        for _ in range(200):
            slid = shapely.transform(self.shape, lambda points, by=shift: points + by)
            excess_cm = shapely.shortest_line(other.shape, slid).length - gap_cm
            if excess_cm < 1e-4:
                return self.moved(shift)
            shift = shift - away * excess_cm
        raise ValueError(f"The {self.name} slides past the {other.name} without coming within {gap_cm} cm.")


def draw(
    name: str,
    at_cm: PointCm,
    pen: Pen | str = "black",
    *,
    size_cm: float = 8.0,
    power: int | None = None,
    range_cm: float | None = None,
    turn_deg: float = 0.0,
    label: Label = PLAIN,
    flip: bool = False,
    seed: int = 0,
    doodle: list[Stroke] | None = None,
) -> Drawing:
    """`doodle` or one of `PICTURES`, centred on `at_cm`, `size_cm` long, and turned clockwise with its label.

    Without `range_cm` no line is drawn, and without `power` no number.
    """
    pen = PENS[pen] if isinstance(pen, str) else pen
    rng = np.random.default_rng([seed, zlib.crc32(name.encode())])
    strokes = doodle or wobble(wobble(sketch(PICTURES[name], rng, 0.9), rng, 1.6, 110), rng, 0.35, 22)
    strokes = _sized(moved(strokes, scale=rng.uniform(0.9, 1.1, 2) * (-1 if flip else 1, 1)), size_cm - pen.width_cm)
    line, number = write_label(strokes, power, range_cm, label, pen.width_cm, rng)
    body, line, number = (Ink.of(moved(s, at_cm, 1, turn_deg), pen) if s else None for s in (strokes, line, number))
    return Drawing("object", name, body, line, number, power, range_cm, turn_deg)


def territory(
    at_cm: PointCm,
    pen: Pen | str = "black",
    *,
    mark: str = "star",
    size_cm: float = 12.0,
    turn_deg: float = 0.0,
    seed: int = 0,
) -> Drawing:
    """A circle `size_cm` across. Its `mark` is one of `SIGNS`, a word in `LETTERS`, or "" for none."""
    pen = PENS[pen] if isinstance(pen, str) else pen
    rng = np.random.default_rng([seed, zlib.crc32((pen.name + mark).encode())])
    angles = rng.uniform(0, 2 * np.pi) + np.linspace(0, 2 * np.pi + rng.uniform(-0.03, 0.3), 90)
    radii = np.linspace(1, rng.uniform(0.96, 1.04), 90)[:, None]
    ring = wobble([Stroke(np.c_[np.cos(angles), np.sin(angles)] * radii)], rng, 0.025, 3)
    strokes = _sized(ring, size_cm - pen.width_cm)
    if mark:
        sign = sketch(SIGNS[mark], rng, 3) if mark in SIGNS else write(mark, rng, 1, 0.28)
        strokes += _sized(sign, size_cm * (0.58 if mark not in SIGNS and len(mark) > 1 else 0.4))
    return Drawing("territory", "territory", Ink.of(moved(strokes, at_cm, 1, turn_deg), pen), turn_deg=turn_deg)


def ghost_of(drawing: Drawing, depth: float = 0.08) -> list[Ink]:
    """What an eraser leaves of a drawing and its label."""
    return [replace(ink, pen=replace(ink.pen, depth=depth, dryness=0.7, smear_cm=0.1)) for ink in drawing.inks]


def _sized(strokes: list[Stroke], size_cm: float) -> list[Stroke]:
    low, high = bounds(strokes)
    return moved(centred(strokes), scale=size_cm / (high - low).max())
