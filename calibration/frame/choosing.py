"""Which edges in a picture the references may be about, and what to ask for when there are none."""

import math

import numpy as np

from calibration.arrays import Picture, Points, lengths
from calibration.errors import CalibrationError
from calibration.frame.rectangle import as_given
from calibration.frame.surface import (
    CLICK_SLACK,
    NO_BOARD,
    Surface,
    check_corners,
    find_boxes,
    find_surfaces,
    refine_corners,
)
from calibration.pictures import find_fault, size_px, too_small_or_dark
from calibration.references.finder import same_spot
from calibration.references.given import References

# Shares of the board's diagonal.
NEAR_SHARE = 0.12
ZOOM_SLACK = 0.008
NO_BOX = "No box can be made out. Draw or tape it with straight sides, all in view. Or point to it with --corners."
NO_SCALE = (
    "Nothing gives the scale. Give the size of the surface inside the frame, or put a sheet, a card or sticky notes "
    "on the board. For example: --size 120x90, or --with a4."
)


def candidate_surfaces(picture: Picture, references: References) -> list[Surface]:
    """The likeliest first."""
    if references.corners_px is not None:
        return [_pointed_to(picture, check_corners(references.corners_px, picture), references.box)]
    if references.box:
        return find_boxes(picture)
    if references.has_side or references.things or references.lengths:
        return find_surfaces(picture)
    return []


def _pointed_to(picture: Picture, corners_px: Points, box: bool) -> Surface:
    if surface := refine_corners(picture, corners_px):
        return surface
    if fault := too_small_or_dark(picture):
        raise CalibrationError(fault)
    # Corners that are like a frame's but not on it were picked in another picture, before a zoom or a knock.
    if not box and any(_near_miss(surface, corners_px) for surface in find_surfaces(picture)):
        raise CalibrationError(
            "Those corners are near the board's frame but not on it, so the view may have changed. Pick them again. "
            "Or leave out --corners, or add --box if they mark a part of the board that has the size given.",
            "corners",
        )
    return as_given(size_px(picture), corners_px)


def _near_miss(surface: Surface, corners_px: Points) -> bool:
    if surface.missing is None:
        return same_spot(corners_px, surface.corners_px, NEAR_SHARE)
    # Someone may well mark part of a long board, so with only two corners to go by, they must be off as by a zoom.
    known = (surface.missing + np.array([2, 3])) % 4
    given_px, seen_px = (
        it[known] - np.divide(surface.mapping.picture_size_px, 2) for it in (corners_px, surface.corners_px)
    )
    zoom = math.dist(*seen_px) / math.dist(*given_px)
    as_zoomed = lengths(zoom * given_px - seen_px).max() < ZOOM_SLACK * surface.mapping.diagonal_px
    return bool(as_zoomed and CLICK_SLACK < abs(zoom - 1) < 2 * NEAR_SHARE)


def no_frame(picture: Picture, references: References) -> CalibrationError:
    if fault := find_fault(picture):
        return CalibrationError(fault)
    if references.box:
        return CalibrationError(NO_BOX, "corners")
    if references.has_side or references.lengths:
        return CalibrationError(NO_BOARD, "thing")
    return CalibrationError(NO_SCALE, "size")
