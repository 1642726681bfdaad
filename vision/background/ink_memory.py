"""How dark each spot of the board was when it could last be seen, and so which ink is new and which has gone.

Whether a faint stroke counts as ink can flicker with the light. Its depth does not double or halve unless a pen or
an eraser has been there, so changes are judged by depth.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.arrays import as_points
from calibration.model import Calibration
from vision.arrays import Floats, Layer
from vision.background.changes import Settled
from vision.background.masks import above, below, crowded, filled, grown, mask_of, touching
from vision.background.shade import by_hand
from vision.background.stirring import Stir
from vision.ink import Ink
from vision.segmentation.white import WHITE

SLIP_PX = 2  # how far an old stroke may seem to have moved or spread, after a knock or a change of focus
FRESH_SHARE = 0.55  # new ink lies where there was less than this share of its depth
FRESH_STEP = 0.06  # and at least this much less
WIPED_SHARE = 0.38  # what is left of a stroke's depth when it is a ghost, even if that is dark enough to be ink
FADED_SHARE = 0.6  # the same for what is no longer ink at all
NEW_GLARE = 1.04  # a reflection that has grown by this much veils the ink under it
MOSTLY_GONE_SHARE = 0.4  # of a figure's strokes
LEGIBLE_DEPTH = 0.09  # ink that it leaves fainter than this is out of sight
SOFTER = 1.2  # edges that are this many times wider have lost focus
EDGE_SIGMAS = 1.65  # the width of a blurred thin stroke's edge
GRID_PX = 16


@dataclass(frozen=True, eq=False)
class InkChange:
    """All in the pixels of the ink's view."""

    fresh: Layer  # a pen map of new ink only
    fresh_faint: Layer
    wiped: Layer  # a mask round known strokes that are there no longer
    uncovered: Layer  # a mask of the board that is seen for the first time, so that its ink may be old


class InkMemory:
    def __init__(self, ink: Ink, board: Calibration, unseen_px: Sequence[Floats]) -> None:
        self._view, self._board = ink.view, board
        self._never_seen = _unseen(ink, unseen_px)
        self._depth: Layer = ~self._never_seen & ink.depth
        self._glare, self._blur_px = _glare(ink), _blur_px(ink)

    def depth_for(self, ink: Ink, board: Calibration) -> Layer:
        """What is remembered, in the pixels of that ink's view."""
        self._follow(ink, board)
        return self._depth

    def update(
        self, ink: Ink, board: Calibration, settled: Settled, stir: Stir, known: Sequence[BaseGeometry]
    ) -> InkChange:
        """`known` is each figure's ink, in centimetres."""
        self._follow(ink, board)
        self._soften(ink)
        unseen, strokes, glare = _unseen(ink, settled.blocked_px), _painted(known, ink, board), _glare(ink)
        stirred, shaded = stir.on(ink.view)
        unseen |= ~stirred
        before, now = self._depth, ink.depth
        near_before, near_now = grown(before, SLIP_PX), grown(now, SLIP_PX)

        inked = above(ink.pen_map | ink.faint_map, 0) & ~unseen
        sure = inked & _deeper(now, near_before) & ~grown(strokes, 1)
        cores = crowded(sure, 5, 7)  # a change of focus leaves slivers along old strokes
        # Beside an old stroke, new ink is followed on up to that stroke's own edge.
        fresh = touching(grown(sure, SLIP_PX + 1) & inked & _deeper(now, before) & ~strokes | sure, cores)

        expected = _veiled(near_before, self._glare, glare, ink)
        unseen |= grown(strokes & below(expected, near_before, 1) & mask_of(expected < LEGIBLE_DEPTH * WHITE), SLIP_PX)
        faded = below(near_now, expected, FADED_SHARE) & ~grown(above(ink.pen_map, 0), 1)
        gone = strokes & ~unseen & (below(near_now, expected, WIPED_SHARE) | faded)
        gone &= below(_spread(now), _spread(before), FADED_SHARE)  # blur spreads ink out, but takes none away
        # Those tests spare all that lies near a stroke that stays, so look more closely there.
        gone |= grown(gone, SLIP_PX + 1) & strokes & ~unseen & below(now, before, WIPED_SHARE)
        fresh, gone = by_hand(fresh, now, before, shaded, ink), by_hand(gone, before, now, shaded, ink)

        missing = strokes & ~unseen & ~grown(inked, 1)  # gone earlier, in pieces too small to be noticed
        for figure in (_painted([shape], ink, board) for shape in known) if np.any(gone) else ():
            if np.count_nonzero(figure & gone) > MOSTLY_GONE_SHARE * np.count_nonzero(figure):
                gone |= figure & missing
                # If another was drawn there at once, its strokes cross the old ones' places and pass for remains.
                left = figure & ~gone
                overdrawn = touching(left, grown(fresh, SLIP_PX)) & touching(left, grown(gone, 1))
                gone |= overdrawn
                fresh |= grown(overdrawn, SLIP_PX + 1) & inked & ~(strokes & ~gone)
        wiped = grown(gone, SLIP_PX) & ~(strokes & ~gone)

        self._depth, self._glare = cv2.copyTo(before, unseen, now.copy()), cv2.copyTo(self._glare, unseen, glare)
        covered = self._never_seen | _filled(ink, settled.vacated_px)
        self._never_seen = covered & unseen
        return InkChange(ink.pen_map & fresh, ink.faint_map & fresh, wiped, covered & ~unseen)

    def _soften(self, ink: Ink) -> None:
        """When the focus has slipped and stayed so, the memory is blurred to match."""
        was_px, now_px = self._blur_px, _blur_px(ink)
        if was_px and now_px > SOFTER * was_px:
            sigma_px = np.sqrt(now_px**2 - was_px**2) / EDGE_SIGMAS / ink.view.photo_px_per_px.max()
            self._depth = cv2.GaussianBlur(self._depth, (0, 0), sigma_px)
        self._blur_px = now_px or was_px

    def _follow(self, ink: Ink, board: Calibration) -> None:
        if board is self._board and (ink.view.window, ink.depth.shape) == (self._view.window, self._depth.shape):
            return
        height, width = ink.depth.shape
        # A node beyond each end, since resizing repeats the outermost nodes instead of continuing past them.
        xs, ys = ((np.arange(-1, side // GRID_PX + 2) + 0.5) * GRID_PX - 0.5 for side in (width, height))
        nodes_cm = board.to_cm(ink.view.to_photo(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)))
        nodes_px = self._view.from_photo(self._board.to_px(nodes_cm)).reshape(len(ys), len(xs), 2)
        source = cv2.resize(nodes_px.astype(np.float32), None, fx=GRID_PX, fy=GRID_PX)[GRID_PX:, GRID_PX:]
        x, y = cv2.split(source[:height, :width])
        self._depth, self._glare, never_seen = (
            cv2.remap(it, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
            for it in (self._depth, self._glare, self._never_seen)
        )
        self._never_seen = above(never_seen, 127)
        self._view, self._board = ink.view, board


def areas_cm(mask: Layer, ink: Ink, board: Calibration) -> BaseGeometry:
    """What a mask on the ink's view covers."""
    contours, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    polygons = []
    for place, contour in enumerate(contours):
        if family[0, place, 3] < 0 and len(contour) > 2:
            holes = [contours[hole][:, 0] for hole in np.flatnonzero(family[0, :, 3] == place).tolist()]
            polygons.append(shapely.Polygon(contour[:, 0], [hole for hole in holes if len(hole) > 2]))
    # A contour runs through the middles of the outermost pixels.
    in_px = shapely.union_all(shapely.buffer(shapely.make_valid(polygons), 0.5, quad_segs=1)) if polygons else None
    if in_px is None:
        return shapely.Polygon()
    return shapely.make_valid(shapely.transform(in_px, lambda points: board.to_cm(ink.view.to_photo(points))))


def _blur_px(ink: Ink) -> float:
    """In the camera's own pixels, and 0 with no ink to tell."""
    return float(ink.blur_px * ink.view.photo_px_per_px.max())


def _painted(shapes: Iterable[BaseGeometry], ink: Ink, board: Calibration) -> Layer:
    mask = np.zeros_like(ink.depth)
    polygons = shapely.get_parts(list(shapes))
    if len(polygons):
        in_px = shapely.transform(polygons, lambda points: as_points(ink.view.from_photo(board.to_px(points))))
        for polygon in in_px:
            rings = [np.rint(16 * shapely.get_coordinates(it)).astype(np.int32) for it in shapely.get_rings(polygon)]
            cv2.fillPoly(mask, rings, (255,), shift=4)
    return mask


def _filled(ink: Ink, polygons_px: Sequence[Floats]) -> Layer:
    return filled(ink.depth.shape, [ink.view.from_photo(polygon) for polygon in polygons_px])


def _unseen(ink: Ink, unseen_px: Sequence[Floats]) -> Layer:
    return grown(_filled(ink, unseen_px) | above(ink.hidden, 0) | ~ink.view.board, SLIP_PX)


def _glare(ink: Ink) -> Layer:
    return cv2.resize(cv2.convertScaleAbs(ink.glare, alpha=100), ink.depth.shape[::-1])


def _veiled(depth: Layer, glare_before: Layer, glare_now: Layer, ink: Ink) -> Layer:
    """The least that is left of `depth` under a reflection that has grown. It falls to nothing at full white."""
    where = (below(glare_before, glare_now, 1 / NEW_GLARE) & depth) > 0
    if not where.any():
        return depth
    white = grown(cv2.cvtColor(ink.view.picture, cv2.COLOR_BGR2GRAY), 2 * ink.stroke_px)[where].astype(float)
    growth = glare_now[where] / np.maximum(glare_before[where], 1)
    left = depth.copy()
    left[where] = depth[where] * (255 - white) / (255 - white / growth) / growth
    return left


def _spread(depth: Layer) -> Layer:
    return cv2.blur(depth, (4 * SLIP_PX + 1,) * 2)


def _deeper(now: Layer, before: Layer) -> Layer:
    step = above(cv2.subtract(now, before), FRESH_STEP * WHITE)
    return below(before, now, FRESH_SHARE) & step
