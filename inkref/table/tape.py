"""A length between two points that someone has pointed at on the screen."""

import math
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from calibration.model import Calibration

Coordinate = Annotated[float, Field(ge=-1e4, le=1e4)]


class Tape(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    from_cm: tuple[Coordinate, Coordinate]
    to_cm: tuple[Coordinate, Coordinate]
    pointer_cm: float = Field(default=0.0, ge=0, le=100)  # how exactly an end can be placed on that screen


class Taped(BaseModel):
    cm: float
    margin_cm: float


def measure(tape: Tape, calibration: Calibration | None) -> Taped:
    """With no calibration the board is only a diagram, whose scale is exact."""
    cm = math.dist(tape.from_cm, tape.to_cm)
    scale_error = float(calibration.scale_error([tape.from_cm, tape.to_cm]).mean()) if calibration else 0.0
    return Taped(cm=cm, margin_cm=math.hypot(cm * scale_error, tape.pointer_cm, tape.pointer_cm))
