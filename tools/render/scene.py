"""What stands in front of the camera, in board centimetres. Nothing here knows of pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tools.render.drawings import Colour, Drawing, Ink, PointCm


@dataclass(frozen=True)
class Frame:
    colour: Colour = (178, 176, 174)
    width_cm: float = 1.8
    depth_cm: float = 0.4  # how far it stands proud of the surface, which hides a strip when seen from the side
    caps: Colour | None = (120, 118, 116)
    cap_overlap_cm: float = 0.0  # how far a cap reaches over the surface's corner
    tray: bool = False


FRAMES = {
    "aluminium": Frame(),
    "black": Frame((46, 44, 44), 1.5, 0.5, None),
    "white": Frame((236, 237, 237), 1.4, 0.4, (214, 215, 215)),
    "wood": Frame((104, 156, 200), 2.4, 0.7, None),
}


@dataclass(frozen=True)
class Prop:
    """A thing lying on the board that is not ink."""

    kind: str  # magnet, eraser or marker
    at_cm: PointCm
    colour: Colour = (50, 50, 200)
    turn_deg: float = 0.0


@dataclass(frozen=True, eq=False)
class Sheet:
    """Any picture (grey, BGR or BGRA) lying flat on the board, its centre at `at_cm`."""

    picture: NDArray[np.uint8]
    at_cm: PointCm
    width_cm: float
    turn_deg: float = 0.0


@dataclass(frozen=True)
class Person:
    """Somebody between the camera and the board, whose head hides the point `head_cm`."""

    head_cm: PointCm
    hand_cm: PointCm | None = None  # the point that an outstretched hand hides
    turn_deg: float = 0.0  # 0 has the body below the head
    shirt: Colour = (110, 70, 50)
    skin: Colour = (128, 156, 204)


@dataclass(frozen=True, eq=False)
class Board:
    size_cm: tuple[float, float] = (90.0, 60.0)  # of the writing surface, inside the frame
    drawings: Sequence[Drawing] = ()
    frame: Frame = FRAMES["aluminium"]
    surface: Colour = (244, 245, 245)
    wall: Colour = (176, 188, 196)
    bow_cm: float = 0.0  # how far the middle bulges toward the camera
    wear: float = 0.0  # grey eraser smears: 0 is a new board, 1 a grubby one
    stray_ink: Sequence[Ink] = ()  # painted but in no truth: ghosts, specks
    props: Sequence[Prop] = ()
    sheets: Sequence[Sheet] = ()
    people: Sequence[Person] = ()
    seed: int = 0  # of the wall's texture, the smears and the markers in the tray

    def outline_cm(self, outset_cm: float = 0.0, steps: int = 1) -> NDArray[np.float64]:
        """The surface's edge grown by `outset_cm`, clockwise from the top left, in `steps` points a side."""
        low, right, bottom = -outset_cm, self.size_cm[0] + outset_cm, self.size_cm[1] + outset_cm
        corners = np.array([(low, low), (right, low), (right, bottom), (low, bottom)], float)
        return np.linspace(corners, np.roll(corners, -1, axis=0), steps, endpoint=False, axis=1).reshape(-1, 2)
