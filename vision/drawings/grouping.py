"""Groups one pen's marks into drawings, and says which marks might have gone another way.

Drawings may lie nearer to each other than the strokes of one drawing do, so gaps alone cannot decide. A grouping
has a cost, in log odds: for the gaps that it bridges, for drawings that sit badly under their labels, and for
drawings with no label. The cheapest one wins, and those that cost little more are the doubt.
"""

from dataclasses import dataclass, field
from functools import cache

import numpy as np
import shapely

from vision.arrays import Floats
from vision.drawings.label_places import Label
from vision.marks import Mark
from vision.segmentation.pieces import connected

Parts = frozenset[int]

TOUCHING_CM = 0.3  # marks this near are never parted, unless each has a label
GAP_COST_PER_CM = 2.0
ENCLOSED_SHARE = 0.25  # an eye or a window lies within its drawing, and its gap counts for this much
UNLABELLED_COST = 2.4  # for a drawing with no label, on a board where drawings have none,
FORGOTTEN_LABEL_COST = 3.0  # and this much more where they all have one
SMALL_DRAWING_CM = 3.5
LARGE_DRAWING_CM = 16.0
DOUBT_COST = 1.3
MOST_PARTS_TRIED = 16  # of a drawing with more parts than this, only the loosest are tried elsewhere
LOOSEST_TRIED = 6
MOST_PARTS = 48  # more than this, as in a paragraph of writing, and near marks are joined unasked


@dataclass
class Group:
    marks: list[Mark]
    label: Label | None
    maybe_not: set[Mark] = field(default_factory=set)
    maybe_too: set[Mark] = field(default_factory=set)


def group_marks(marks: list[Mark], gaps_cm: Floats, labels: list[Label], labelled_share: float) -> list[Group]:
    """`marks` leaves out the labels' own. `labelled_share` is how much of the board's ink lies under a label."""
    alone_cost = UNLABELLED_COST + FORGOTTEN_LABEL_COST * labelled_share
    neighbourhood = connected(len(marks), *np.nonzero(gaps_cm < (alone_cost + 3) / GAP_COST_PER_CM))
    groups = []
    for name in np.unique(neighbourhood):
        near = np.flatnonzero(neighbourhood == name)
        own = [marks[place] for place in near]
        search = _Search(own, gaps_cm[np.ix_(near, near)], [it for it in labels if it.anchor in own], alone_cost)
        groups += search.groups()
    return groups


class _Search:
    """A local search over one neighbourhood. A part is a set of marks that stay together."""

    def __init__(self, marks: list[Mark], gaps_cm: Floats, labels: list[Label], alone_cost: float) -> None:
        self.alone_cost = alone_cost
        members = _parts(gaps_cm, {marks.index(label.anchor) for label in labels})
        self.parts = [[marks[place] for place in part] for part in members]
        self.labels = {at: label for at, part in enumerate(self.parts) for label in labels if label.anchor in part}
        self.hulls = [np.concatenate([mark.hull for mark in part]) for part in self.parts]
        to_parts = np.array([gaps_cm[part].min(axis=0) for part in members])
        gaps = np.array([to_parts[:, part].min(axis=1) for part in members])
        outlines = shapely.convex_hull([shapely.MultiPoint(hull) for hull in self.hulls])
        enclosed = shapely.contains(outlines[:, None], shapely.centroid(outlines))
        self.gaps_cm = np.minimum(np.where(enclosed | enclosed.T, ENCLOSED_SHARE * gaps, gaps), 10)
        self.cost = cache(self._cost)

    def groups(self) -> list[Group]:
        drawings, clusters = self._first_guess()
        for _ in range(2 * len(self.parts)):
            moves = self._moves(drawings, clusters)
            if not moves or moves[0][0] > -1e-6:
                break
            _, moved, source, target = moves[0]
            changed = [source - moved, target | moved]
            drawings = [it for it in drawings if it not in (source, target)] + [it for it in changed if it]
        found = {drawing: Group(self._marks(drawing), self._label(drawing)) for drawing in drawings}
        for extra_cost, moved, source, target in self._moves(drawings, clusters):
            if extra_cost < DOUBT_COST:
                if moved == source:
                    found[source].maybe_too.update(self._marks(target))
                else:
                    found[source].maybe_not.update(self._marks(moved))
                if target:
                    found[target].maybe_too.update(self._marks(moved))
        return list(found.values())

    def _marks(self, drawing: Parts) -> list[Mark]:
        return [mark for at in sorted(drawing) for mark in self.parts[at]]

    def _label(self, drawing: Parts) -> Label | None:
        return next((self.labels[at] for at in drawing if at in self.labels), None)

    def _first_guess(self) -> tuple[list[Parts], list[Parts]]:
        """Joins the nearest parts first. Every set formed on the way may later be moved as a whole."""
        owner = [frozenset([at]) for at in range(len(self.parts))]
        clusters = list(owner)
        for place in np.argsort(self.gaps_cm, axis=None):
            a, b = (owner[at] for at in divmod(place, len(owner)))
            if GAP_COST_PER_CM * self.gaps_cm.flat[place] > self.alone_cost:
                break
            if a is not b and not (self._label(a) and self._label(b)):
                clusters.append(a | b)
                for at in clusters[-1]:
                    owner[at] = clusters[-1]
        return list(dict.fromkeys(owner)), clusters

    def _moves(self, drawings: list[Parts], clusters: list[Parts]) -> list[tuple[float, Parts, Parts, Parts]]:
        """Each way to move some parts from one drawing to another or to none, the cheapest first."""
        moves = []
        for source in drawings:
            # Clusters were formed across ever wider gaps, so the last are the likeliest to come apart.
            loosest = [cluster for cluster in clusters if cluster & source]
            loosest = loosest[-LOOSEST_TRIED:] if len(source) > MOST_PARTS_TRIED else loosest
            loose = {cluster & source for cluster in loosest} | {source - cluster for cluster in loosest} | {source}
            for moved in (it for it in loose if it and not self._label(it)):
                near = GAP_COST_PER_CM * self.gaps_cm[list(moved)].min(axis=0) < self.alone_cost + 3
                targets = [it for it in drawings if it is not source and near[list(it)].any()]
                for target in targets + ([] if moved == source else [frozenset()]):
                    after = self.cost(source - moved) + self.cost(target | moved)
                    moves.append((after - self.cost(source) - self.cost(target), moved, source, target))
        return sorted(moves, key=lambda move: move[0])

    def _cost(self, drawing: Parts) -> float:
        if not drawing:
            return 0
        members = list(drawing)
        spots = np.concatenate([self.hulls[at] for at in members]) @ (1, 1j)
        size_cm = float(np.abs(spots - spots[np.abs(spots - spots.mean()).argmax()]).max())
        cost = GAP_COST_PER_CM * _bridged_cm(self.gaps_cm[np.ix_(members, members)])
        cost += min(2, 0.4 * max(0, size_cm - LARGE_DRAWING_CM)) + 0.8 * max(0, SMALL_DRAWING_CM - size_cm)
        label = self._label(drawing)
        if label is None:
            return cost + self.alone_cost
        seen = (spots - label.middle) / label.reading
        off_middle_cm = abs(seen.real.min() + seen.real.max()) / 2
        top_cm = float(seen.imag.min())
        return float(cost + 0.9 * max(0, off_middle_cm - 0.8) + 1.5 * max(0, 0.3 - top_cm) + max(0, top_cm - 2))


def _parts(gaps_cm: Floats, anchors: set[int]) -> list[list[int]]:
    """Joins marks that touch, and further ones while there are too many, but never two labels' anchors."""
    owner = [[place] for place in range(len(gaps_cm))]
    count = len(owner)
    first, second = np.nonzero(np.triu(np.isfinite(gaps_cm), 1))
    for pair in np.argsort(gaps_cm[first, second]):
        if gaps_cm[first[pair], second[pair]] > TOUCHING_CM and count <= MOST_PARTS:
            break
        a, b = owner[first[pair]], owner[second[pair]]
        if a is not b and (anchors.isdisjoint(a) or anchors.isdisjoint(b)):
            a += b
            count -= 1
            for place in b:
                owner[place] = a
    return list({id(part): part for part in owner}.values())


def _bridged_cm(gaps_cm: Floats) -> float:
    """The least total gap that joins all the parts (Prim's spanning tree)."""
    rows = gaps_cm.tolist()
    nearest = dict(enumerate(rows[0]))
    total = 0.0
    while nearest:
        joined = min(nearest, key=nearest.__getitem__)
        total += nearest.pop(joined)
        nearest = {at: min(gap, rows[joined][at]) for at, gap in nearest.items()}
    return total
