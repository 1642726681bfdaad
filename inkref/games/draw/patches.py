"""New ink, grouped by pen and nearness."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from inkref.games.draw.notes import Call, SetAside
from inkref.games.draw.sight import Stroke, ink_of
from inkref.referee.calls import BoxCm, Choice
from vision.marks import gaps_cm, joined, span_cm
from vision.segmentation.pieces import connected

SAME_DRAWING_CM = 3.5  # a drawing's strokes and its label lie within this of one another
SPECK_CM = 0.7  # a patch of ink smaller than this is a slip of the pen or a crumb of the eraser
STRAY_PEN_SHARE = 0.3  # less of a patch than this in another colour is the camera's mistake, not a second pen


@dataclass(frozen=True, eq=False)
class Patch:
    """New ink of one pen that lies together."""

    pen: str
    strokes: tuple[Stroke, ...]

    @cached_property
    def shape(self) -> BaseGeometry:
        return joined(self.strokes)

    @cached_property
    def span_cm(self) -> float:
        return span_cm(self.strokes)

    @property
    def box_cm(self) -> BoxCm:
        left, top, right, bottom = (round(edge_cm, 1) for edge_cm in self.shape.bounds)
        return left, top, right, bottom

    @property
    def ignore(self) -> Choice[Call]:
        return Choice("ignore", "It is no part of the game", (SetAside(ink_of(self.strokes), doodle=True),))


def find_patches(strokes: Sequence[Stroke]) -> list[Patch]:
    """The largest first."""
    by_pen = [
        Patch(pen, tuple(group))
        for pen in sorted({stroke.pen for stroke in strokes})
        for group in _near_groups([stroke for stroke in strokes if stroke.pen == pen])
    ]
    patches: list[Patch] = []
    for patch in sorted(by_pen, key=lambda patch: -patch.shape.area):
        host = next((other for other in patches if _miscoloured(patch, other)), None)
        if host:
            patches[patches.index(host)] = Patch(host.pen, host.strokes + patch.strokes)
        else:
            patches.append(patch)
    return [patch for patch in patches if patch.span_cm >= SPECK_CM]


def _near_groups(strokes: list[Stroke]) -> list[list[Stroke]]:
    group = connected(len(strokes), *np.nonzero(np.isfinite(gaps_cm(strokes, SAME_DRAWING_CM))))
    return [[strokes[place] for place in np.flatnonzero(group == name)] for name in np.unique(group)]


def _miscoloured(patch: Patch, host: Patch) -> bool:
    if patch.pen == host.pen or patch.shape.area > STRAY_PEN_SHARE * host.shape.area:
        return False
    return bool(shapely.dwithin(host.shape.convex_hull, patch.shape.centroid, SPECK_CM))
