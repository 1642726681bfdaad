"""What the host says about the board's scale, as they typed and pointed it. Places are shares of the picture."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict, Field

from calibration.arrays import Points
from calibration.errors import CalibrationError
from calibration.model import Calibration
from calibration.references.given import KnownLength, References, SizeIs
from calibration.references.things import parse_thing
from calibration.size import parse_length_cm, parse_size
from inkref.games.setup import Word

Share = Annotated[float, Field(ge=-1, le=2)]  # a frame's corner may be out of view
Place = tuple[Share, Share]
Corners = Annotated[list[Place], Field(min_length=4, max_length=4)]
SizePx = tuple[int, int]
Way = Literal["frame", "side", "box", "thing", "ruler", "markers"]

# The fields that each way reads, and how. The others keep what was typed in them, and cannot be at fault.
TYPED: dict[Way, dict[str, Callable[[str], Any]]] = {
    "frame": {"size": parse_size},
    "box": {"size": parse_size},
    "side": {"side_length": parse_length_cm},
    "thing": {"thing": parse_thing, "size": parse_size},
    "ruler": {},
    "markers": {"marker_bar": parse_length_cm},
}


class Ruled(BaseModel):
    """Two points, and what a ruler says of the length between them."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True)

    ends: tuple[Place, Place]
    pointer: float = Field(ge=0, le=0.1)  # how exactly an end can be placed on that screen, as a share of the width
    ruler: Word

    def known_length(self, picture_px: SizePx) -> KnownLength:
        start, end = map(tuple, to_px(self.ends, picture_px).tolist())
        return KnownLength(start, end, parse_length_cm(self.ruler), pointer_px=self.pointer * picture_px[0])


class Scale(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True)

    way: Way = "frame"
    size: Word = ""
    size_is: SizeIs | None = None
    side: Literal["width", "height"] = "width"
    side_length: Word = ""
    thing: Word = ""
    marker_bar: Word = ""
    mirror: bool = False
    # These three hold only while the camera stays where it is.
    corners: Corners | None = None
    area: tuple[Place, Place] | None = None  # opposite corners
    lengths: list[Ruled] = Field(default=[], max_length=8)

    def for_another_view(self) -> "Scale":
        return self.model_copy(update={"corners": None, "area": None, "lengths": []})

    def carried(self, before: Calibration, after: Calibration) -> "Scale":
        """For another view of the same framed board. The ruler's marks and the play area are places on the board."""

        def moved(places: tuple[Place, Place]) -> tuple[Place, Place]:
            points_cm = before.to_cm(to_px(places, before.picture_size_px))
            first, second = to_shares(after.to_px(points_cm), after.picture_size_px)
            return first, second

        lengths = [ruled.model_copy(update={"ends": moved(ruled.ends)}) for ruled in self.lengths]
        in_view = [ruled for ruled in lengths if np.abs(np.array(ruled.ends) - 0.5).max() <= 0.5]
        return self.model_copy(update={"corners": None, "area": self.area and moved(self.area), "lengths": in_view})

    def read(self) -> tuple[dict[str, Any], dict[str, str]]:
        """The values of the fields that are filled in, and the faults of those that cannot be read."""
        values, faults = {}, {}
        for name, parse in TYPED[self.way].items():
            try:
                if text := getattr(self, name).strip():
                    values[name] = parse(text)
            except CalibrationError as error:
                faults[name] = str(error)
        return values, faults

    def references(self, picture_px: SizePx) -> References | None:
        """None while there is nothing to take a scale from."""
        values, faults = self.read()
        if faults or not {"markers": True, "ruler": self.lengths, "thing": "thing" in values}.get(self.way, values):
            return None
        outlined = self.corners and self.way in ("frame", "side", "box", "ruler")
        return References(
            size=values.get("size"),
            size_is=self.size_is if self.way != "box" and values.keys() & {"size", "side_length"} else None,
            width_cm=values.get("side_length") if self.side == "width" else None,
            height_cm=values.get("side_length") if self.side == "height" else None,
            box=self.way == "box",
            corners_px=to_px(self.corners, picture_px) if self.corners and outlined else None,
            things=(values["thing"],) if "thing" in values else (),
            lengths=tuple(ruled.known_length(picture_px) for ruled in self.lengths),
            marker_bar_cm=values.get("marker_bar"),
            play_area_px=to_px(self.area, picture_px) if self.area else None,
            mirror=self.mirror,
        )


def to_px(places: ArrayLike, picture_px: SizePx) -> Points:
    """A pixel's centre is half a pixel in from its edge."""
    return np.asarray(places, np.float64) * picture_px - 0.5


def to_shares(points_px: ArrayLike, picture_px: SizePx) -> list[tuple[float, float]]:
    return [(x, y) for x, y in ((np.reshape(points_px, (-1, 2)) + 0.5) / picture_px).tolist()]
