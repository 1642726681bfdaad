"""How far apart two drawings are, how sure that is, and whether a range covers it.

Every length here is in centimetres on the board. A margin is a bound that the truth should lie inside,
not a standard deviation.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import StrEnum

import shapely
from shapely.geometry.base import BaseGeometry

PointCm = tuple[float, float]

# D9: a close call with a wider margin than this is not given to the attacker; it needs a better look.
WIDEST_USEFUL_MARGIN_CM = 0.5


@dataclass(frozen=True)
class Outline:
    """A drawing's ink, and what is not known about it."""

    shape: BaseGeometry
    edge_error_cm: float = 0.0  # how far an edge of `shape` may be from the ink's true edge
    scale_error: float = 0.0  # the share by which a length measured from here may be off
    at_least: BaseGeometry | None = None  # the part that surely belongs, when some of `shape` may not
    at_most: BaseGeometry | None = None  # `shape` and all that may belong too: stray strokes, glare over it

    @property
    def surely(self) -> BaseGeometry:
        return self.shape if self.at_least is None else self.at_least

    @property
    def possibly(self) -> BaseGeometry:
        return self.shape if self.at_most is None else self.at_most

    @property
    def in_doubt(self) -> bool:
        return self.at_least is not None or self.at_most is not None


@dataclass(frozen=True)
class Length:
    cm: float
    margin_cm: float


@dataclass(frozen=True)
class Gap(Length):
    """The distance from nearest ink to nearest ink (D8), and the two points that it joins."""

    from_cm: PointCm
    to_cm: PointCm


class Call(StrEnum):
    IN_RANGE = "in_range"
    OUT_OF_RANGE = "out_of_range"
    TOO_CLOSE = "too_close"


def gap(a: Outline, b: Outline) -> Gap:
    start, end = shapely.shortest_line(a.shape, b.shape).coords
    cm = math.dist(start, end)
    # The two edges and the scale err independently. Doubt over what belongs is no noise, so it adds in full.
    margin_cm = math.hypot(a.edge_error_cm, b.edge_error_cm, cm * (a.scale_error + b.scale_error) / 2)
    if a.in_doubt or b.in_doubt:
        margin_cm += max(cm - a.possibly.distance(b.possibly), a.surely.distance(b.surely) - cm, 0.0)
    return Gap(cm, margin_cm, (start[0], start[1]), (end[0], end[1]))


def size(outline: Outline) -> Length:
    """The distance between a drawing's two farthest points (D3)."""
    cm = _span_cm(outline.shape)
    margin_cm = math.hypot(outline.edge_error_cm, outline.edge_error_cm, cm * outline.scale_error)
    if outline.in_doubt:
        margin_cm += max(_span_cm(outline.possibly) - cm, cm - _span_cm(outline.surely), 0.0)
    return Length(cm, margin_cm)


def call(distance: Length, range_cm: float, range_margin_cm: float = 0.0) -> Call:
    """Equal reaches (D7). `range_margin_cm` is for a range measured from its drawn line, not known from a card."""
    if abs(distance.cm - range_cm) < math.hypot(distance.margin_cm, range_margin_cm):
        return Call.TOO_CLOSE
    return Call.IN_RANGE if distance.cm <= range_cm else Call.OUT_OF_RANGE


def reaches(distance: Length, range_cm: float, range_margin_cm: float = 0.0) -> bool | None:
    """Whether the attacker joins in. A close call is the attacker's (D9); None asks for a better look or a ruler."""
    verdict = call(distance, range_cm, range_margin_cm)
    if verdict is Call.TOO_CLOSE:
        return True if math.hypot(distance.margin_cm, range_margin_cm) <= WIDEST_USEFUL_MARGIN_CM else None
    return verdict is Call.IN_RANGE


def _span_cm(shape: BaseGeometry) -> float:
    corners = shapely.get_coordinates(shape.convex_hull)
    return float(((corners[:, None] - corners[None]) ** 2).sum(axis=2).max() ** 0.5)
