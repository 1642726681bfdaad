from numpy.typing import ArrayLike

from calibration import calibrating
from calibration.arrays import Picture
from calibration.model import Calibration
from calibration.references.given import References
from calibration.size import BoardSize


def calibrate(
    picture: Picture, size: BoardSize | None, *, corners_px: ArrayLike | None = None, mirror: bool = False
) -> Calibration:
    return calibrating.calibrate([picture], References(size, "inner", corners_px=corners_px, mirror=mirror))
