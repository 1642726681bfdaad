"""Catches one thing as it is held at place after place, and says where to hold it next."""

import numpy as np

from calibration.arrays import Picture, Points, as_points, lengths
from calibration.calibrating import calibrate_from
from calibration.errors import CalibrationError
from calibration.model import Calibration
from calibration.pictures import size_px
from calibration.references.agreement import MOST_PLACES
from calibration.references.finder import find_things, same_spot
from calibration.references.given import References
from calibration.references.things import Place

HELD_STILL_SHARE = 0.015  # of its diagonal, between two looks
NEW_PLACE_SHARE = 0.08  # of the picture's diagonal, from every place caught so far
GOOD_SHARE = 0.012  # margins of 3 mm in 25 cm, which settle most calls
FEWEST_PLACES = 3
LITTLE_GAIN = 0.9  # once a place leaves this much of the margin, the thing's own tolerance is most of what is left
# Where to hold it, as shares of the picture or the play area: the corners tell most about the lens.
SPOTS = {
    "the top left": (0.2, 0.22),
    "the bottom right": (0.8, 0.78),
    "the top right": (0.8, 0.22),
    "the bottom left": (0.2, 0.78),
    "the middle": (0.5, 0.5),
    "the middle of the left": (0.15, 0.5),
    "the middle of the right": (0.85, 0.5),
    "the middle of the top": (0.5, 0.18),
    "the middle of the bottom": (0.5, 0.82),
}


class Places:
    """Shown pictures from a camera that stays put. `calibration` is the best so far."""

    def __init__(self, references: References) -> None:
        self.references = references
        self.calibration: Calibration | None = None
        self.problem: CalibrationError | None = None  # why there is none
        self._caught: list[list[Place]] = []
        self._last_look: list[Place] = []
        self._margins: list[float] = []
        self._size_px: tuple[int, int] | None = None

    def see(self, picture: Picture, still: bool = False) -> bool:
        """Whether a new place was caught. Unless the picture is a `still` photo, two in a row must show it there."""
        if self._size_px not in (None, size_px(picture)):
            raise CalibrationError("The pictures are not all of one size. Use one camera, and leave it where it is.")
        self._size_px = size_px(picture)
        seen, before = find_things(picture, self.references.things), self._last_look
        self._last_look = seen
        if not still:
            seen = [it for it in seen if any(same_spot(it.corners_px, o.corners_px, HELD_STILL_SHARE) for o in before)]
        if not any(self._is_new(place) for place in seen) or len(self._caught) >= MOST_PLACES:
            return False
        self._caught.append(seen)
        try:
            self.calibration, self.problem = calibrate_from(picture, self._caught, self.references), None
            self._margins.append(self.calibration.margin_cm(1))
        except CalibrationError as problem:
            self.calibration, self.problem = None, problem
        return True

    @property
    def outlines_px(self) -> list[Points]:
        """Each place caught, once."""
        outlines: list[Points] = []
        for place in (place for seen in self._caught for place in seen):
            if not any(same_spot(place.corners_px, other) for other in outlines):
                outlines.append(place.corners_px)
        return outlines

    @property
    def enough(self) -> bool:
        """Whether the margin is good, or more places would do little for it."""
        if self.calibration is None or (len(self.outlines_px) < FEWEST_PLACES and self.calibration.frame is None):
            return False
        *earlier, margin = self._margins
        settled = len(earlier) >= 4 and margin > LITTLE_GAIN * earlier[-1]
        return margin < GOOD_SHARE or settled or len(self._caught) >= len(SPOTS)

    @property
    def next_px(self) -> tuple[float, float] | None:
        """Where to hold it next. None before any picture, and once there are enough."""
        if self._size_px is None or self.enough:
            return None
        x, y = self._spots_px()[self._next_spot()]
        return float(x), float(y)

    @property
    def advice(self) -> str:
        if self.enough:
            return "That is enough."
        where = list(SPOTS)[self._next_spot()]
        return (
            f"Hold the {self.references.things[0].words} flat on the board, at {where} of the picture, and keep still."
        )

    def _spots_px(self) -> Points:
        shares = np.array(list(SPOTS.values()))
        if self.references.play_area_px is not None:
            area_px = as_points(self.references.play_area_px)
            return np.asarray(area_px.min(axis=0) + shares * np.ptp(area_px, axis=0))
        if self.calibration and self.calibration.frame:
            return self.calibration.mapping.to_px(shares)
        return np.asarray(shares * (self._size_px or 1))

    def _next_spot(self) -> int:
        """The first that is not the nearest to any place caught."""
        taken = {int(lengths(self._spots_px() - it.mean(axis=0)).argmin()) for it in self.outlines_px}
        return next((spot for spot in range(len(SPOTS)) if spot not in taken), 0)

    def _is_new(self, place: Place) -> bool:
        apart_px = [lengths((place.corners_px - other).mean(axis=0)) for other in self.outlines_px]
        return bool(min(apart_px, default=np.inf) > NEW_PLACE_SHARE * np.hypot(*(self._size_px or (0, 0))))
