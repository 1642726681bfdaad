"""From a picture to a calibration."""

from calibration.arrays import Picture, Points
from calibration.errors import CalibrationError
from calibration.model import Calibration
from calibration.size import BoardSize
from calibration.surface import find_surface


def calibrate(
    picture: Picture, size: BoardSize | None, *, corners_px: Points | None = None, mirror: bool = False
) -> Calibration:
    if size is None:
        raise CalibrationError("Give the writing surface's size, as in --size 120x90.")
    fit = find_surface(picture, corners_px).fit
    size_error = 0.002 + size.tolerance_cm / min(size.width_cm, size.height_cm)
    return Calibration(size, fit.mapping, fit.solution.covariance, size_error, mirror)
