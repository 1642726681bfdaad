"""All that a person can say about the scale. Any mix will do."""

import math
from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike

from calibration.constraints import KnownLength as KnownLength
from calibration.errors import CalibrationError
from calibration.references.markers import printed_size
from calibration.references.things import Thing
from calibration.size import LONGEST_SIDE_CM, SHORTEST_SIDE_CM, SIZE_TOLERANCE_CM, BoardSize

SizeIs = Literal["inner", "outer"]
SHORTEST_LENGTH_PX = 20
MOST_LENGTHS = 20


@dataclass(frozen=True, eq=False)
class References:
    size: BoardSize | None = None
    size_is: SizeIs | None = None  # whether the size, width or height includes the frame; None if nobody said
    width_cm: float | None = None  # when only one side is known
    height_cm: float | None = None
    side_tolerance_cm: float = SIZE_TOLERANCE_CM  # of that one side
    box: bool = False  # the size is that of a box drawn or taped on the board
    corners_px: ArrayLike | None = None  # roughly, of the frame or the box
    things: tuple[Thing, ...] = ()
    lengths: tuple[KnownLength, ...] = ()
    marker_bar_cm: float | None = None
    marker_distance_cm: float | None = None
    play_area_px: ArrayLike | None = None  # two opposite corners, or four
    mirror: bool = False  # markers in view overrule it

    def __post_init__(self) -> None:
        sides_cm = [side_cm for side_cm in (self.width_cm, self.height_cm) if side_cm is not None]
        if len(sides_cm) + (self.size is not None) > 1:
            raise CalibrationError("Give the whole size, or else one side: the width or the height.")
        if not all(SHORTEST_SIDE_CM <= side_cm <= LONGEST_SIDE_CM for side_cm in sides_cm):
            raise CalibrationError(
                f"A board's side must be {SHORTEST_SIDE_CM} to {LONGEST_SIDE_CM} cm. Check the unit."
            )
        if not all(0 <= self.side_tolerance_cm < side_cm / 4 for side_cm in sides_cm):
            raise CalibrationError("That size tolerance is not believable. Give how far off your tape may be.")
        if self.size_is not in (None, "inner", "outer"):
            raise CalibrationError("A size is either inner or outer.")
        if (self.corners_px is not None or self.box) and not (self.has_side or self.things or self.lengths):
            raise CalibrationError(
                "Corners need the size of the surface between them. Give it as in --size 120x90.", "size"
            )
        if len(self.lengths) > MOST_LENGTHS:
            raise CalibrationError(f"Give at most {MOST_LENGTHS} known lengths.")
        for known in self.lengths:
            if not (1 <= known.cm <= LONGEST_SIDE_CM and math.dist(known.from_px, known.to_px) >= SHORTEST_LENGTH_PX):
                raise CalibrationError(
                    f"A known length must be 1 to {LONGEST_SIDE_CM} cm, between points at least {SHORTEST_LENGTH_PX} "
                    "pixels apart. The longer it is, the better."
                )
        printed_size(self.marker_bar_cm)

    @property
    def has_side(self) -> bool:
        """Whether anything is known of the frame's own size."""
        return any(it is not None for it in (self.size, self.width_cm, self.height_cm))
