"""Holds the typed size against the shape that the camera sees."""

import math
from dataclasses import dataclass, replace

from calibration.errors import CalibrationError
from calibration.size import SHORTEST_SIDE_CM, BoardSize
from calibration.viewpoint import SHAPE_SPREAD, Viewpoints

MOST_MISFIT = 0.12  # beyond this it is another board's size, and no margin would make the lengths useful
LIKELIER_COST = 3.5  # another reading of the typed size must fit this much better, in squared standard deviations
USUAL_FRAME_CM = 2.0
FRAME_SLACK = 1.35  # a frame's width is only guessed
WIDEST_FRAME_CM = 4.0


@dataclass(frozen=True)
class CheckedSize:
    size: BoardSize
    error: float  # a bound, as a share, on what the size does to every length
    warnings: tuple[str, ...]


def check_size(typed: BoardSize, seen: Viewpoints, shape_doubt: float = 0.0) -> CheckedSize:
    """`shape_doubt` is the share by which the shape seen may be off, through edges that are in doubt."""
    size, warnings = typed, []
    allowed = math.hypot(2 * SHAPE_SPREAD, shape_doubt, *(typed.tolerance_cm / typed.sides_cm))
    swapped = typed.swapped()
    if seen.cost(swapped) + LIKELIER_COST < seen.cost(typed) and seen.misfit(swapped) < allowed + MOST_MISFIT:
        size = swapped
        warnings.append(f"In this picture the board is {size}, not {typed}, so width and height were swapped.")
    error = size.tolerance_cm / min(size.width_cm, size.height_cm)
    misfit = seen.misfit(size)
    width_cm, height_cm = size.sides_cm
    looks = f"{width_cm:.0f} x {width_cm / seen.shape:.0f} or {height_cm * seen.shape:.0f} x {height_cm:.0f} cm"
    if misfit > allowed + MOST_MISFIT:
        raise CalibrationError(
            f"The board in view is not {typed}: its shape is more like {looks}. Measure the surface inside the frame. "
            "If the size is right, use an uncropped photo, or point to the board with --corners."
        )
    if misfit > allowed:
        error = math.hypot(error, _misfit_error(size, seen.shape))
        warnings.append(
            f"The board's shape is more like {looks} than {size}, so margins are {error:.0%} of each length. "
            "Measure the surface inside the frame."
        )
    if misfit <= allowed and _includes_frame(size, seen, shape_doubt):
        error = math.hypot(error, 2 * USUAL_FRAME_CM * FRAME_SLACK / (min(width_cm, height_cm) - 2 * USUAL_FRAME_CM))
        warnings.append(
            f"By the board's shape, {size} may include the frame, so margins are {error:.0%} of each length. "
            "Measure the surface inside the frame."
        )
    return CheckedSize(size, error, tuple(warnings))


def _includes_frame(size: BoardSize, seen: Viewpoints, shape_doubt: float) -> bool:
    """The size on the box is the commonest mistake, so it is suspected on less evidence than any other."""
    if size.sides_cm.min() - 2 * USUAL_FRAME_CM < 2 * SHORTEST_SIDE_CM or size.sides_cm.max() > 4 * size.sides_cm.min():
        return False
    inside = replace(
        size,
        width_cm=size.width_cm - 2 * USUAL_FRAME_CM,
        height_cm=size.height_cm - 2 * USUAL_FRAME_CM,
        tolerance_cm=min(size.tolerance_cm, USUAL_FRAME_CM),
    )
    return seen.cost(inside, shape_doubt) + LIKELIER_COST < seen.cost(size, shape_doubt)


def _misfit_error(size: BoardSize, shape: float) -> float:
    """Either one side is wrong, or both include the frame, which changes lengths far more than it changes the shape."""
    one_side = math.expm1(abs(math.log(shape * size.height_cm / size.width_cm))) + 2 * SHAPE_SPREAD
    frames_cm = (shape * size.height_cm - size.width_cm) / (shape - 1) if shape != 1 else 0.0
    shorter_cm = min(size.width_cm, size.height_cm)
    if 0 < frames_cm < min(2 * WIDEST_FRAME_CM, shorter_cm / 4):
        return max(one_side, FRAME_SLACK * frames_cm / (shorter_cm - frames_cm))
    return one_side
