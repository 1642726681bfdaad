"""Applies an earlier calibration to a new picture, and refuses where the picture speaks against it."""

import math
from dataclasses import replace

import numpy as np

from calibration.arrays import Picture, lengths
from calibration.calibrating import GLANCE_PX, calibrate, frameless, with_markers
from calibration.errors import CalibrationError
from calibration.frame.edges import sides_in_place
from calibration.frame.surface import WORKING_PX
from calibration.frame.typed_size import allowed_misfit
from calibration.landmarks import match_landmarks
from calibration.mapping import UNIT_SQUARE, Mapping
from calibration.model import Calibration, FrameSeen
from calibration.pictures import find_fault, halved_to, size_px
from calibration.references.evidence import from_markers
from calibration.references.given import References
from calibration.references.markers import Marker, find_markers
from calibration.references.outlines import still_there
from calibration.size import BoardSize
from calibration.viewpoint import find_viewpoints

SAME_SHAPE = 0.003  # of a picture's width over its height; resizing rounds by less
MOVED_SHARE = 0.002  # of the picture's diagonal
# How much one frame may differ between two views, as logarithms: its depth and shadow show more from some sides.
FRAME_WIDTH_CHANGE = 0.25
FRAME_TONE_CHANGE = 0.45
CHANGED = "The camera or the board has moved since the calibration was saved"
UNCHECKED = (
    "Nothing in this picture shows whether the camera has moved since the calibration was saved. "
    "If it has, calibrate again."
)
AGAIN = "Run inkref calibrate again."


def reuse(saved: Calibration, picture: Picture) -> Calibration:
    """The saved calibration if the picture bears it out, or else a fresh one of the same board, with a warning."""
    ratios = [now / then for now, then in zip(size_px(picture), saved.picture_size_px, strict=True)]
    resized = _resized(saved, picture, ratios[0]) if abs(ratios[0] / ratios[1] - 1) < SAME_SHAPE else None
    markers = find_markers(picture, WORKING_PX if saved.method == "markers" else GLANCE_PX)
    change = CHANGED
    if size_px(picture) != saved.picture_size_px:
        change = "The calibration is for pictures of {} x {} pixels".format(*saved.picture_size_px)
    if resized is not None:
        staying = tuple(it for it in resized.covered_px if saved.method != "markers" and still_there(picture, it))
        in_place = _in_place(resized, picture, markers, len(staying))
        if in_place:
            return with_markers(replace(resized, covered_px=() if markers else staying), markers)
        if in_place is None and size_px(picture) == saved.picture_size_px:
            unchecked = with_markers(replace(resized, covered_px=staying), markers)
            return unchecked if UNCHECKED in saved.warnings else unchecked.warning(UNCHECKED)
    try:
        fresh = _afresh(resized or saved, picture, markers)
    except CalibrationError:
        raise CalibrationError(
            find_fault(picture)
            or f"{change}, and its board cannot be found here. Clear the view. If that is no help: {AGAIN}"
        ) from None
    if difference := _difference(saved, fresh):
        raise CalibrationError(f"This is not the board that was calibrated: {difference}. {AGAIN}")
    if saved.frame and saved.bounds == "chosen":
        fresh = fresh.within(fresh.mapping.to_px(_frame_mapping(saved).to_unit(saved.corners_px)))
    return fresh.warning(f"{change}, so the board was found afresh.")


def of_any_frame(saved: Calibration) -> Calibration:
    """Without its frame's width and colour, for where something surer says that the board is the same."""
    return replace(saved, frame=saved.frame and FrameSeen(saved.frame.corners))


def check_shape(saved: Calibration) -> None:
    """Refuses one whose size is not the shape that its own corners show, as after someone has edited it."""
    # A size that was in doubt when it was saved has that doubt in its margins.
    if _misfit(saved) > allowed_misfit(saved.size, 2 * float(saved.scale_errors.max())):
        raise CalibrationError(f"The calibration's size, {saved.size}, is not the shape that its corners show. {AGAIN}")


def _misfit(board: Calibration) -> float:
    return find_viewpoints(board.mapping).misfit(board.size.sides_cm)


def _afresh(saved: Calibration, picture: Picture, markers: list[Marker]) -> Calibration:
    if saved.printed is not None:
        fresh = frameless(from_markers(picture, markers, References(), saved.printed), References())
        return with_markers(replace(fresh, mirrored=saved.mirrored), markers)
    if saved.frame is None:
        raise CalibrationError(CHANGED)
    frame, size = _frame_mapping(saved), saved.size
    if saved.bounds == "chosen":
        top, right, bottom, left = lengths(np.diff(saved.frame.corners[[0, 1, 2, 3, 0]], axis=0) * size.sides_cm)
        size = BoardSize(float(top + bottom) / 2, float(left + right) / 2, size.tolerance_cm)
    references = References(size, "inner", mirror=saved.mirrored)
    try:
        fresh = calibrate([picture], references)
    except CalibrationError:
        # A board that had to be pointed out is probably still near its old corners.
        fresh = calibrate([picture], replace(references, corners_px=frame.corners_px))
    if fresh.method != "edges":
        raise CalibrationError(CHANGED)
    return replace(fresh, source=saved.source, if_outer=saved.if_outer)


def _difference(saved: Calibration, fresh: Calibration) -> str | None:
    """What tells the board that was found from the one that was saved."""
    then, now = saved.frame or FrameSeen(UNIT_SQUARE), fresh.frame
    if now is None:
        return None
    if _misfit(fresh) > allowed_misfit(saved.size, 2 * float(saved.scale_errors.max())):
        return "it has another shape"
    if then.width_cm and now.width_cm and abs(math.log(now.width_cm / then.width_cm)) > FRAME_WIDTH_CHANGE:
        return f"its frame is {'wider' if now.width_cm > then.width_cm else 'narrower'} for its size"
    if then.tone is not None and now.tone is not None and np.abs(now.tone - then.tone).max() > FRAME_TONE_CHANGE:
        return "its frame is another colour"
    return None


def _frame_mapping(board: Calibration) -> Mapping:
    """The one whose unit square is the frame's inside."""
    corners_px = board.mapping.to_px(board.frame.corners if board.frame else UNIT_SQUARE)
    return Mapping.through(board.picture_size_px, corners_px, lens=board.mapping.lens)


def _resized(saved: Calibration, picture: Picture, ratio: float) -> Calibration:
    covered_px = tuple((polygon + 0.5) * ratio - 0.5 for polygon in saved.covered_px)
    return replace(saved, mapping=saved.mapping.resized(size_px(picture)), covered_px=covered_px)


def _in_place(saved: Calibration, picture: Picture, markers: list[Marker], things_in_place: int) -> bool | None:
    """None when there is nothing to tell by."""
    if saved.frame:
        working = halved_to(picture, WORKING_PX)
        sides = sides_in_place(working, _frame_mapping(saved).resized(size_px(working)))
        # Someone may hide one side, but those that show must fix the view both ways.
        return sides.count(False) <= 1 and any(sides[::2]) and any(sides[1::2])
    limit_px = MOVED_SHARE * math.hypot(*size_px(picture))
    if len(markers) > 1 and saved.method == "markers" and saved.covered_px:
        still = sum(
            any(lengths((marker.paper_px - paper_px).mean(axis=0)) < limit_px for paper_px in saved.covered_px)
            for marker in markers
        )
        return still >= max(2, 0.75 * len(markers))
    if things_in_place > 1:
        return True
    matched = saved.landmarks and match_landmarks(saved.landmarks, saved.mapping, picture)
    return bool(np.percentile(lengths(matched[1] - matched[0]), 70) < 2 * limit_px) if matched else None
