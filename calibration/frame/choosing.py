"""Which edges in a picture the references may be about, and what to ask for when there are none."""

from calibration.arrays import Picture
from calibration.errors import CalibrationError
from calibration.frame.rectangle import as_given
from calibration.frame.surface import NO_BOARD, Surface, check_corners, find_surfaces, refine_corners
from calibration.pictures import find_fault, size_px
from calibration.references.given import References

NO_SCALE = (
    "Nothing gives the scale. Give the size of the surface inside the frame, or put a sheet, a card or sticky notes "
    "on the board. For example: --size 120x90, or --with a4."
)


def candidate_surfaces(picture: Picture, references: References) -> list[Surface]:
    """The likeliest first."""
    if references.corners_px is not None:
        corners_px = check_corners(references.corners_px, picture)
        if surface := refine_corners(picture, corners_px):
            return [surface]
        if fault := find_fault(picture):
            raise CalibrationError(fault)
        return [as_given(size_px(picture), corners_px)]
    if references.has_side or references.things or references.lengths:
        return find_surfaces(picture)
    return []


def no_frame(picture: Picture, references: References) -> CalibrationError:
    if fault := find_fault(picture):
        return CalibrationError(fault)
    if references.has_side or references.lengths:
        return CalibrationError(NO_BOARD, "thing")
    return CalibrationError(NO_SCALE, "size")
