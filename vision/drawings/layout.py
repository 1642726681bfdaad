"""One pen's marks, and how they lie toward one another."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np
import shapely

from vision.arrays import Floats
from vision.drawings.rings import Ring
from vision.marks import Mark, gaps_cm

FARTHEST_CM = 6.5  # marks further apart than this have nothing to do with each other


class Layout:
    def __init__(self, marks: Sequence[Mark], rings: Sequence[Ring] = (), known: Layout | None = None) -> None:
        """`rings` are the circles that may be territories. `known` has measured most of the marks already."""
        self.marks, self.rings = list(marks), rings
        self.place = {mark: at for at, mark in enumerate(self.marks)}
        self.gaps_cm = known._gaps_among(self.marks) if known else gaps_cm(self.marks, FARTHEST_CM)
        self.circles = {mark for ring in rings for mark in ring.marks}
        self._known = known

    def changed(self, without: Collection[Mark], new: Sequence[Mark] = ()) -> Layout:
        return Layout([mark for mark in self.marks if mark not in without] + list(new), self.rings, self)

    @cached_property
    def held(self) -> set[Mark]:
        """The marks that lie within a ring."""
        old, held = (self._known.place, self._known.held) if self._known else ({}, set())
        return held | {mark for mark in self.marks if mark not in old and any(ring.holds(mark) for ring in self.rings)}

    @cached_property
    def middles(self) -> Floats:
        return np.asarray(shapely.bounds([mark.shape for mark in self.marks]) @ (0.5, 0.5j, 0.5, 0.5j))

    @cached_property
    def enclosed(self) -> dict[Mark, tuple[float, Mark]]:
        """For marks that reach into the outline of a larger one, as an eye does: by what share, and into which."""
        found: dict[Mark, tuple[float, Mark]] = {}
        hulls = shapely.convex_hull([mark.shape for mark in self.marks])
        for inner, outer in shapely.STRtree(hulls).query(hulls, "intersects").T:
            small, large = self.marks[inner], self.marks[outer]
            if large.span_cm > small.span_cm and large not in self.circles:
                share = float(shapely.contains_xy(hulls[outer], *small.points.T).mean())
                if share > found.get(small, (0,))[0]:
                    found[small] = share, large
        return found

    def enclosed_share(self, mark: Mark, but_by: Collection[Mark] = ()) -> float:
        share, by = self.enclosed.get(mark, (0.0, mark))
        return 0.0 if by in but_by else share

    def _gaps_among(self, marks: list[Mark]) -> Floats:
        places = [self.place.get(mark, 0) for mark in marks]
        gaps = self.gaps_cm[np.ix_(places, places)]
        shapes = np.array([mark.shape for mark in marks], object)
        for at, mark in enumerate(marks):
            if mark not in self.place:
                near = shapely.dwithin(mark.shape.envelope, shapely.envelope(shapes), FARTHEST_CM)
                shapely.prepare(mark.shape)
                gaps[at] = np.inf
                gaps[at, near] = shapely.distance(mark.shape, shapes[near])
                gaps[:, at] = gaps[at]
        return gaps
