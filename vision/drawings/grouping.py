"""Groups one pen's marks into drawings, and says which marks might have gone another way.

Drawings may lie nearer to each other than the strokes of one drawing do, so gaps alone cannot decide. A grouping
has a cost, in log odds: for the gaps that it bridges, for drawings that sit badly under their labels, and for
drawings with no label. The cheapest one wins, and those that cost little more are the doubt.
"""

from functools import cache

import numpy as np
import shapely

from vision.arrays import Floats
from vision.drawings.drawing import Drawing
from vision.drawings.layout import FARTHEST_CM, Layout
from vision.drawings.proposals import Label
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
SIZE_COST_PER_CM = 0.8  # for a drawing that is smaller, and half of it for one that is larger,
MOST_SIZE_COST = 2.0  # up to this
PLACE_COST_PER_CM = 1.0  # for a drawing that is not centred under its label, or not this far beneath it:
OFF_MIDDLE_CM, BENEATH_CM = 0.8, (0.3, 2.0)
DOUBT_COST = 1.3
HOPELESS_COST = 3.0  # a gap that costs this much more than a drawing of its own is never bridged
MOST_PARTS_TRIED = 16  # of a drawing with more parts than this, only the loosest are tried elsewhere
LOOSEST_TRIED = 6
MOST_PARTS = 48  # more than this, as in a paragraph of writing, and near marks are joined unasked


class Grouper:
    """For one pen. Readings of its labels differ in few places, so each neighbourhood is searched only once."""

    def __init__(self, labelled_share: float) -> None:
        """`labelled_share` is how much of the board's ink lies under a label."""
        self._alone_cost = UNLABELLED_COST + FORGOTTEN_LABEL_COST * labelled_share
        self._found: dict[frozenset[tuple[Mark, Label | None]], list[Drawing]] = {}

    def drawings(self, layout: Layout, anchors: dict[Mark, Label]) -> list[Drawing]:
        """`layout` leaves out the labels' own marks."""
        linked = GAP_COST_PER_CM * layout.gaps_cm < self._alone_cost + HOPELESS_COST
        neighbourhood = connected(len(layout.marks), *np.nonzero(linked))
        drawings = []
        for name in np.unique(neighbourhood):
            near = np.flatnonzero(neighbourhood == name)
            marks = [layout.marks[place] for place in near]
            if (key := frozenset((mark, anchors.get(mark)) for mark in marks)) not in self._found:
                self._found[key] = _Search(
                    marks, layout.gaps_cm[np.ix_(near, near)], anchors, self._alone_cost
                ).groups()
            drawings += self._found[key]
        return drawings


class _Search:
    """A local search over one neighbourhood. A part is a set of marks that stay together."""

    def __init__(self, marks: list[Mark], gaps_cm: Floats, anchors: dict[Mark, Label], alone_cost: float) -> None:
        self.alone_cost = alone_cost
        members = _parts(gaps_cm, {place for place, mark in enumerate(marks) if mark in anchors})
        self.parts = [[marks[place] for place in part] for part in members]
        self.labels = {at: anchors[mark] for at, part in enumerate(self.parts) for mark in part if mark in anchors}
        self.hulls = [np.concatenate([mark.hull for mark in part]) for part in self.parts]
        to_parts = np.array([gaps_cm[part].min(axis=0) for part in members])
        gaps = np.array([to_parts[:, part].min(axis=1) for part in members])
        outlines = shapely.convex_hull([shapely.MultiPoint(hull) for hull in self.hulls])
        enclosed = shapely.contains(outlines[:, None], shapely.centroid(outlines))
        self.gaps_cm = np.minimum(np.where(enclosed | enclosed.T, ENCLOSED_SHARE * gaps, gaps), FARTHEST_CM)
        self.cost = cache(self._cost)

    def groups(self) -> list[Drawing]:
        drawings, clusters = self._first_guess()
        for _ in range(2 * len(self.parts)):
            moves = self._moves(drawings, clusters)
            if not moves or moves[0][0] > -1e-6:
                break
            _, moved, source, target = moves[0]
            changed = [source - moved, target | moved]
            drawings = [it for it in drawings if it not in (source, target)] + [it for it in changed if it]
        found = {drawing: Drawing.under(self._label(drawing), self._marks(drawing)) for drawing in drawings}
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
                near = GAP_COST_PER_CM * self.gaps_cm[list(moved)].min(axis=0) < self.alone_cost + HOPELESS_COST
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
        cost += min(
            MOST_SIZE_COST, SIZE_COST_PER_CM * max(0, SMALL_DRAWING_CM - size_cm, (size_cm - LARGE_DRAWING_CM) / 2)
        )
        label = self._label(drawing)
        if label is None:
            return cost + self.alone_cost
        seen = (spots - label.middle) / label.way
        off_middle_cm = abs(seen.real.min() + seen.real.max()) / 2
        top_cm = seen.imag.min()
        astray_cm = max(0, off_middle_cm - OFF_MIDDLE_CM) + abs(top_cm - np.clip(top_cm, *BENEATH_CM))
        return float(cost + PLACE_COST_PER_CM * astray_cm)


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
