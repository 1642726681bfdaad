"""Applies an earlier calibration to a new picture, noticing when it no longer holds."""

import math
from dataclasses import replace

from calibration.arrays import Picture, lengths
from calibration.edges import sides_in_place
from calibration.errors import CalibrationError
from calibration.fit import GLANCE_PX, calibrate, with_markers
from calibration.marker_fit import calibrate_from_markers
from calibration.markers import Marker, find_markers
from calibration.model import Calibration
from calibration.pictures import find_fault, halved_to, size_px
from calibration.surface import WORKING_PX

SAME_SHAPE = 0.003  # of a picture's width over its height; resizing rounds by less
MARKER_MOVED_SHARE = 0.002  # of the picture's diagonal
CHANGED = "The camera or the board has moved since the calibration was saved"


def reuse(saved: Calibration, picture: Picture) -> Calibration:
    """The saved calibration if the picture bears it out, or else a fresh one of the same board, with a warning."""
    ratios = [now / then for now, then in zip(size_px(picture), saved.picture_size_px, strict=True)]
    resized = _resized(saved, picture, ratios[0]) if abs(ratios[0] / ratios[1] - 1) < SAME_SHAPE else None
    markers = find_markers(picture, WORKING_PX if saved.method == "markers" else GLANCE_PX)
    if resized is not None:
        in_place = _in_place(resized, picture, markers)
        if in_place:
            return with_markers(resized, markers)
        if in_place is None and size_px(picture) == saved.picture_size_px:
            return with_markers(resized, markers).warning(
                "Nothing in this picture shows whether the camera has moved since the calibration was saved. "
                "If it has, calibrate again."
            )
    change = CHANGED
    if size_px(picture) != saved.picture_size_px:
        change = "The calibration is for pictures of {} x {} pixels".format(*saved.picture_size_px)
    try:
        fresh = _afresh(resized or saved, picture, markers)
    except CalibrationError:
        raise CalibrationError(
            find_fault(picture)
            or f"{change}, and its board cannot be found here. Clear the view, or run inkref calibrate again."
        ) from None
    return fresh.warning(f"{change}, so the board was found afresh.")


def _afresh(saved: Calibration, picture: Picture, markers: list[Marker]) -> Calibration:
    if saved.printed is not None:
        fresh = calibrate_from_markers(picture, markers, saved.printed)
        return with_markers(replace(fresh, mirrored=saved.mirrored), markers)
    try:
        return calibrate(picture, saved.size, mirror=saved.mirrored)
    except CalibrationError:
        # A board that had to be pointed out is probably still near its old corners.
        fresh = calibrate(picture, saved.size, corners_px=saved.corners_px, mirror=saved.mirrored)
        if fresh.method != "edges":
            raise
        return fresh


def _resized(saved: Calibration, picture: Picture, ratio: float) -> Calibration:
    covered_px = tuple((polygon + 0.5) * ratio - 0.5 for polygon in saved.covered_px)
    return replace(saved, mapping=saved.mapping.resized(size_px(picture)), covered_px=covered_px)


def _in_place(saved: Calibration, picture: Picture, markers: list[Marker]) -> bool | None:
    """None when there is nothing to tell by."""
    if saved.method == "edges":
        working = halved_to(picture, WORKING_PX)
        return sides_in_place(working, saved.mapping.resized(size_px(working))) >= 3  # someone may hide the fourth
    if len(markers) < 2 or not saved.covered_px:
        return None
    limit_px = MARKER_MOVED_SHARE * math.hypot(*size_px(picture))
    still = sum(
        any(lengths((marker.paper_px - paper_px).mean(axis=0)) < limit_px for paper_px in saved.covered_px)
        for marker in markers
    )
    return still >= max(2, 0.75 * len(markers))
