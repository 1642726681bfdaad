"""What the camera shows of a game of Draw!, and how it is compared with the ink that is already accounted for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from scipy.spatial import KDTree
from shapely.geometry.base import BaseGeometry

from engine.reach import Outline
from vision.arrays import Floats
from vision.marks import POINT_SPACING_CM, Mark, joined

# Ink seen twice lies within this of itself: half the spacing of an outline's points, and a recalibration's drift.
SAME_INK_CM = 0.3
NEW_INK_CM = 0.45  # a new stroke gets at least this far from old ink; a slip of the outline does not
CUT_CM = 0.15  # new ink is parted from old this far out, to leave no slivers, and then grown back
SCRAP_CM = 0.1  # from one look to the next, the edge of ink that has not changed stays within this
LOGGED_DECIMALS = 2  # a tenth of a millimetre, well under any edge's error


@dataclass(frozen=True, eq=False)
class Stroke(Mark):
    """Connected ink of one pen, with what is not known about it."""

    edge_error_cm: float = 0.0
    scale_error: float = 0.0
    doubt: BaseGeometry | None = None  # where it may go on unseen, under glare or too faint

    @cached_property
    def points(self) -> Floats:
        return _outline_points(self.shape)


@dataclass(frozen=True, eq=False)
class Trace:
    """Ink that is accounted for."""

    shape: BaseGeometry

    @cached_property
    def points(self) -> Floats:
        return _outline_points(self.shape)


@dataclass(frozen=True, eq=False)
class Sight:
    strokes: tuple[Stroke, ...] = ()  # all the ink on the board
    hidden: tuple[BaseGeometry, ...] = ()  # where ink may lie unseen: under glare, a card, a marker or a person
    cards: tuple[str, ...] = ()  # the printed cards that lie in the spot
    busy: bool = False  # someone is in the way of part of the board
    first: bool = False  # nothing was watched before this, so whatever is missing was not seen to go

    retrace: Callable[[], Sequence[Mark]] | None = None  # the picture's ink afresh, with changes too small to trust
    elsewhere: int = 0  # how many printed cards lie face up outside the spot

    @property
    def card(self) -> str | None:
        """Only a card that is shown alone is played."""
        return self.cards[0] if len(self.cards) == 1 else None

    @cached_property
    def _seen(self) -> KDTree:
        return _tree(self.strokes)

    def gone_share(self, trace: Trace) -> float:
        """How much of `trace` has surely been wiped."""
        if trace not in self._gone_shares:  # a sight is judged again after each call and each tap
            self._gone_shares[trace] = self._gone_share(trace)
        return self._gone_shares[trace]

    @cached_property
    def _gone_shares(self) -> dict[Trace, float]:
        return {}

    def _gone_share(self, trace: Trace) -> float:
        points = trace.points[self._seen.query(trace.points, distance_upper_bound=SAME_INK_CM)[0] == np.inf]
        for area in self.hidden if len(points) else ():
            points = points[~shapely.contains_xy(area, *points.T)]
        return len(points) / max(len(trace.points), 1)

    def besides(self, traces: Sequence[Trace]) -> list[Stroke]:
        """The ink that is none of `traces`, even where it touches them."""
        known = _tree(traces)
        shapes = shapely.STRtree([trace.shape for trace in traces])
        fresh = []
        for stroke in self.strokes:
            away_cm = known.query(stroke.points, distance_upper_bound=NEW_INK_CM)[0]
            if away_cm.min() > SAME_INK_CM:
                fresh.append(stroke)
            elif away_cm.max() == np.inf:
                old = shapes.geometries[shapes.query(stroke.shape, "dwithin", SAME_INK_CM)]
                fresh += _cut(stroke, list(old), stroke.points[away_cm == np.inf])
        return fresh

    def scraps(self, zone: BaseGeometry, traces: Sequence[Trace]) -> list[Stroke]:
        """All ink in `zone` that is none of `traces`, however little. It is more easily fooled than `besides`."""
        old = shapely.union_all([it.shape.buffer(SCRAP_CM, quad_segs=2) for it in traces if zone.intersects(it.shape)])
        blank = zone.difference(old)
        return [
            Stroke(mark.pen, part)
            for mark in (self.retrace() if self.retrace else self.strokes)
            if zone.intersects(mark.shape)
            for part in polygons(shapely.make_valid(mark.shape).intersection(blank))
            if part.area > SCRAP_CM**2 and not part.buffer(-SCRAP_CM / 3).is_empty
        ]

    def along(self, traces: Iterable[Trace]) -> BaseGeometry:
        """What is left of `traces`."""
        band = shapely.union_all([trace.shape.buffer(SAME_INK_CM, quad_segs=2) for trace in traces])
        near = [stroke.shape for stroke in self.strokes if stroke.shape.intersects(band)]
        return shapely.MultiPolygon(polygons(shapely.intersection(shapely.make_valid(near), band)) if near else [])


def outline_of(
    marks: Sequence[Mark], among: Sequence[Stroke], maybe_too: Sequence[Mark] = (), maybe_not: Sequence[Mark] = ()
) -> Outline:
    """`marks` are some of the strokes `among`, or pieces of them, and take their errors."""
    shape = rounded(joined(marks))
    sources = [stroke for stroke in among if stroke.shape.dwithin(shape, CUT_CM)] or among
    extra = [mark.shape for mark in maybe_too] + [stroke.doubt for stroke in sources if stroke.doubt]
    sure = [mark for mark in marks if mark not in maybe_not]
    return Outline(
        shape,
        round(max(stroke.edge_error_cm for stroke in sources), 4),
        round(max(stroke.scale_error for stroke in sources), 5),
        rounded(joined(sure)) if 0 < len(sure) < len(marks) else None,
        rounded(shapely.MultiPolygon(polygons([shape, *extra]))) if extra else None,
    )


def differ(first: BaseGeometry, second: BaseGeometry, share: float) -> bool:
    """Whether more than that share of either's ink is not the other's."""
    return any(Sight((Stroke("", a),)).gone_share(Trace(b)) > share for a, b in ((first, second), (second, first)))


def ink_of(strokes: Iterable[Mark]) -> Outline:
    """For ink that is only recognised later, and never measured."""
    return Outline(rounded(joined(strokes)))


def rounded(shape: BaseGeometry) -> BaseGeometry:
    """As the log keeps it, so that a resumed game is the very same game."""
    parts = shapely.make_valid(shapely.simplify(shapely.get_parts(shape), 10**-LOGGED_DECIMALS))
    whole = shapely.union_all(polygons(parts), grid_size=10**-LOGGED_DECIMALS) if len(parts) else shape
    return shapely.transform(whole, lambda points: points.round(LOGGED_DECIMALS))


def polygons(shapes: object) -> list[shapely.Polygon]:
    parts = shapely.get_parts(np.array(shapes, object))
    while (shapely.get_type_id(parts) > shapely.GeometryType.POLYGON).any():
        parts = shapely.get_parts(parts)
    return [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]


def _outline_points(shape: BaseGeometry) -> Floats:
    # Rings rather than polygons, which GEOS would try to mend, and may fail to.
    rings = shapely.get_rings(polygons(shape))
    rings = rings[shapely.length(rings) > 0]  # rounding can shrink a pinhole to a point
    return shapely.get_coordinates(shapely.segmentize(rings, POINT_SPACING_CM))


def _tree(inks: Sequence[Trace] | Sequence[Stroke]) -> KDTree:
    return KDTree(np.concatenate([ink.points for ink in inks] or [np.empty((0, 2))]), balanced_tree=False)


def _cut(stroke: Stroke, old: Sequence[BaseGeometry], new_points: Floats) -> list[Stroke]:
    whole = shapely.make_valid(stroke.shape)
    rest = whole.difference(shapely.union_all(shapely.buffer(old, CUT_CM, quad_segs=2)))
    new = shapely.multipoints(new_points)
    kept = [part.buffer(CUT_CM, quad_segs=2) for part in polygons(rest) if part.dwithin(new, CUT_CM / 2)]
    grown = whole.intersection(shapely.union_all(kept))
    return [replace(stroke, shape=part) for part in polygons(grown) if part.dwithin(new, CUT_CM / 2)]
