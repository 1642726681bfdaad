"""A length between two points that someone has pointed at on the screen."""

import math
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from calibration.model import Calibration
from calibration.size import parse_length_cm

RULER_READING_CM = 0.1
Coordinate = Annotated[float, Field(ge=-1e4, le=1e4)]


class Tape(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    from_cm: tuple[Coordinate, Coordinate]
    to_cm: tuple[Coordinate, Coordinate]
    pointer_cm: float = Field(default=0.0, ge=0, le=100)  # how exactly an end can be placed on that screen
    ruler: str = Field(default="", max_length=40)  # what a real ruler says, to check against


def measure(tape: Tape, calibration: Calibration | None) -> dict[str, Any]:
    """With no calibration the board is only a diagram, whose scale is exact."""
    cm = math.dist(tape.from_cm, tape.to_cm)
    scale_error = float(calibration.scale_error([tape.from_cm, tape.to_cm]).mean()) if calibration else 0.0
    margin_cm = math.hypot(cm * scale_error, tape.pointer_cm, tape.pointer_cm)
    answer: dict[str, Any] = {"cm": cm, "margin_cm": margin_cm}
    if tape.ruler.strip():
        ruler_cm = parse_length_cm(tape.ruler)
        answer |= {"ruler_cm": ruler_cm, "agrees": abs(cm - ruler_cm) <= margin_cm + RULER_READING_CM}
    return answer
