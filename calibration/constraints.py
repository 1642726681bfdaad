"""What any reference comes down to: rectangles whose size is more or less known, and lengths."""

from dataclasses import dataclass, field

import numpy as np

from calibration.arrays import Floats, Points

UNKNOWN_SHARE = 1.5  # the tolerance of a side that nobody gave, as a share of a first guess at it
RULER_CM = 0.2  # a tape or a ruler, held to two marks


@dataclass(frozen=True, eq=False)
class Extent:
    """A width and a height. Rectangles that share one are the same size, whatever that turns out to be."""

    sides_cm: Floats
    tolerances_cm: Floats  # bounds
    keeps_shape: bool = False  # both sides are off by the same share, as on a page that a printer shrank
    swell_px: float = 0.0  # a bound on how far blur and exposure move all its edges in or out alike
    swell_cm: float = 0.0  # the same for a border of unknown width

    @classmethod
    def guessed(cls, sides_cm: Floats) -> "Extent":
        return cls(sides_cm, UNKNOWN_SHARE * sides_cm)

    @property
    def known(self) -> np.ndarray:
        return np.asarray(self.tolerances_cm < self.sides_cm)


@dataclass(frozen=True, eq=False)
class Rectangle:
    """A rectangle that lies anywhere on the board, turned any way. Sides run top, right, bottom, left."""

    extent: Extent
    corners_px: Points  # roughly; the first two are a width apart
    edges_px: tuple[Points, ...]  # points anywhere along each side, and none for a side that is not seen
    doubts_px: Floats = field(default_factory=lambda: np.zeros(4))  # bounds on each whole side's misplacement
    lift: float = 0.0  # a bound on the share by which it looks too large or small, through not lying flat
    sag: float = 0.0  # a bound on how far the middle of a side strays from its ends' line, as a share of the size
    independent_points: int = 3  # a side's; light and an edge's own faults change slowly along it


@dataclass(frozen=True)
class KnownLength:
    """Two pixels, and what a ruler says lies between them."""

    from_px: tuple[float, float]
    to_px: tuple[float, float]
    cm: float
    tolerance_cm: float = RULER_CM
    pointer_px: float = 1.5  # how exactly each end was picked
