"""Matches the strokes in a picture to those on the board as it was last seen: which are new, and which have gone.

Whether a faint stroke counts as ink can flicker with the light. Its darkness does not double or halve unless a pen or
an eraser has been there, so that is what is remembered and compared.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.arrays import as_points
from calibration.model import Calibration
from vision.arrays import Floats, Layer
from vision.background.masks import above, below, components, dilated, filled, mask_of, remapped, touching
from vision.ink import Ink
from vision.marks import Mark, trace_areas, trace_marks
from vision.segmentation.view import View
from vision.segmentation.white import WHITE

SLIP_PX, SLIP_CM = 2, 0.2  # how far a stroke may seem to have moved: in one view, and between two calibrations
CHANGED_SHARE = 0.55  # a stroke that comes or goes has less than this share of its darkness in the other picture
GHOST_SHARE = 0.35  # with less than this left it has been wiped, even if what is left is dark enough to pass for ink
LEAST_STEP = 0.04  # of the board's light: a smaller change is noise, however faint the stroke
REWRITTEN_CM = 5.0  # a wipe that makes room for new ink is at least as wide as an eraser
REWRITTEN_SHARE = 0.4  # of the old strokes within that width have gone, though the new ones cover some by chance


@dataclass(frozen=True, eq=False)
class StrokeChange:
    """In centimetres."""

    fresh: list[Mark]  # new ink only, even where it touches older ink
    fresh_faint: list[Mark]
    wiped: BaseGeometry  # round the known strokes that are there no longer
    unseen: BaseGeometry  # round the known strokes that this picture does not show
    uncovered: BaseGeometry  # board that is seen for the first time, so that its ink may be old


class StrokeMemory:
    """Its layers are in the pixels of the last picture's view, and are carried to each new view through the board."""

    _darkness: Layer
    _veil: Layer  # over that darkness when it was seen, in tenths
    _never_seen: Layer

    def __init__(self) -> None:
        self._last: tuple[View, Calibration] | None = None
        self._slip_cm = 0.0

    def darkness_for(self, ink: Ink, board: Calibration) -> Layer:
        other = copy(self)
        other._follow(ink, board)
        return other._darkness

    def compare(self, ink: Ink, board: Calibration, known: Sequence[Mark], unseen_px: Sequence[Floats]) -> StrokeChange:
        """`known` is all the ink that is accounted for. Under the polygons `unseen_px`, nothing comes or goes."""
        same_view = self._last is None or board is self._last[1]
        self._follow(ink, board)
        px_per_cm = 1 / (board.cm_per_px(board.size.sides_cm / 2)[0] * ink.view.photo_px_per_px.max())
        slip_px = max(SLIP_PX, self._slip_cm * px_per_cm)
        reach_px = slip_px + ink.stroke_px
        unseen: Layer = (
            filled(ink.depth.shape, map(ink.view.from_photo, unseen_px)) | above(ink.hidden, 0) | ~ink.view.board
        )
        first = cv2.countNonZero(self._never_seen) == unseen.size
        unseen = unseen if first else dilated(unseen, SLIP_PX)
        strokes, inked = _painted(known, ink, board), above(ink.pen_map, 0)
        old, new = strokes & ~unseen, (inked | above(ink.faint_map, 0)) & ~unseen

        # A reflection adds light to ink and board alike, and so dilutes the ink. Blur spreads it, but takes none away.
        glare = cv2.resize(cv2.convertScaleAbs(ink.glare, alpha=100), unseen.shape[::-1])
        darkness = cv2.multiply(ink.depth, glare, scale=1 / 100)
        spread_px = ink.stroke_px * (1 / 2 if same_view else 1)  # a hand that shakes smears a photo one way
        before, now = (dilated(cv2.GaussianBlur(it, (0, 0), spread_px), 1) for it in (self._darkness, darkness))
        near_before, near_now = dilated(before, slip_px - 1), dilated(now, slip_px - 1)
        # Under a new reflection a stroke may be this much darker than it looks.
        veil = cv2.resize(cv2.convertScaleAbs(ink.veil, alpha=10), unseen.shape[::-1])
        veiled = cv2.divide(cv2.max(veil, self._veil), self._veil, scale=10)
        near_now = cv2.multiply(near_now, veiled, scale=1 / 10)
        gone = old & _paler(near_now, before, GHOST_SHARE)
        if same_view:  # from another spot, the sheen of a window may take half of a stroke's darkness
            gone |= old & _paler(near_now, before, CHANGED_SHARE) & ~dilated(inked, slip_px)
        fresh = new & (_paler(near_before, now, CHANGED_SHARE) | self._never_seen) & ~dilated(strokes & ~gone, slip_px)
        # Those tests spare all that is near another stroke, so each change is followed on up to that stroke's own edge.
        gone |= old & dilated(gone, reach_px) & _paler(darkness, dilated(self._darkness, 1), GHOST_SHARE)
        chance = _overdrawn(old, gone, dilated(fresh & inked, reach_px), REWRITTEN_CM * px_per_cm)
        gone |= chance
        kept = strokes & ~gone
        fresh = touching(new & dilated(fresh | chance, reach_px) & ~dilated(kept, 1), fresh)

        uncovered, self._never_seen = self._never_seen & ~unseen, self._never_seen & unseen
        # The clearer view of a stroke is the one to remember.
        stays: Layer = unseen | (dilated(kept, reach_px) & above(veiled, 10 / CHANGED_SHARE))
        self._darkness, self._veil = cv2.copyTo(self._darkness, stays, darkness), cv2.copyTo(self._veil, stays, veil)
        return StrokeChange(
            trace_marks(ink, ink.pen_map & fresh, board),
            trace_marks(ink, ink.faint_map & fresh, board),
            _areas_cm(dilated(gone, SLIP_PX) & ~kept, ink, board),
            _areas_cm(dilated(strokes & unseen, SLIP_PX), ink, board),
            _areas_cm(uncovered, ink, board),
        )

    def _follow(self, ink: Ink, board: Calibration) -> None:
        last, self._last = self._last, (ink.view, board)
        if last is None:
            self._darkness, self._veil, self._never_seen = (np.full_like(ink.depth, it) for it in (0, 255, 255))
            return
        view, was = last
        if board is was and (ink.view.window, ink.depth.shape) == (view.window, self._darkness.shape):
            return
        self._darkness, self._veil, seen = remapped(
            [self._darkness, self._veil, ~self._never_seen],
            ink.depth.shape[::-1],
            lambda points_px: view.from_photo(was.to_px(board.to_cm(ink.view.to_photo(points_px)))),
            cv2.BORDER_CONSTANT,
        )
        self._never_seen = ~above(seen, WHITE / 2)
        self._slip_cm = self._slip_cm if board is was else SLIP_CM


def _paler(darkness: Layer, other: Layer, share: float) -> Layer:
    return below(darkness, other, share) & above(cv2.subtract(other, darkness), LEAST_STEP * WHITE)


def _overdrawn(old: Layer, gone: Layer, fresh: Layer, window_px: float) -> Layer:
    """The stretches of old stroke that only seem to be there still, because new ink has been drawn across their place.

    Such a stretch runs on into new ink, and the old ink round it has gone.
    """
    doubted = touching(old & ~gone, fresh)
    if not (cv2.countNonZero(gone) and cv2.countNonZero(doubted)):
        return np.zeros_like(old)
    window, where = (round(window_px) | 1,) * 2, doubted > 0
    near_gone, near_old = (cv2.boxFilter(it, cv2.CV_32F, window)[where] for it in (gone, old))
    stretches = components(doubted)
    votes = np.bincount(stretches[where], near_gone / near_old - REWRITTEN_SHARE)
    return mask_of(votes > 0).take(stretches)


def _painted(marks: Sequence[Mark], ink: Ink, board: Calibration) -> Layer:
    mask = np.zeros_like(ink.depth)
    polygons = shapely.get_parts([mark.shape for mark in marks])
    for polygon in shapely.transform(polygons, lambda points: as_points(ink.view.from_photo(board.to_px(points)))):
        rings = [np.rint(16 * shapely.get_coordinates(it)).astype(np.int32) for it in shapely.get_rings(polygon)]
        cv2.fillPoly(mask, rings, (255,), shift=4)
    return mask


def _areas_cm(mask: Layer, ink: Ink, board: Calibration) -> BaseGeometry:
    return shapely.union_all(trace_areas(mask, ink, board))
