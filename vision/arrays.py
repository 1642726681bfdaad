"""The kinds of array that this package passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from calibration.arrays import Picture as Picture

Layer = NDArray[Any]  # any array laid out like a picture: a mask, a map of depths, a thumbnail
Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]
