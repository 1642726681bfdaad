"""Holds a typed size against what the camera sees: the board's shape, and the width of its frame."""

import math
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Floats
from calibration.constraints import UNKNOWN_SHARE, Extent
from calibration.errors import CalibrationError
from calibration.frame.common_sizes import sold_in_inches
from calibration.frame.surface import Surface
from calibration.model import IfOuter
from calibration.references.given import References
from calibration.size import BoardSize
from calibration.viewpoint import SHAPE_SPREAD, Viewpoints

MOST_MISFIT = 0.12  # beyond this it is another board's size, and no margin would make the lengths useful
# How much better one reading of the typed size must fit than another, in squared standard deviations.
SWAPPED_COST = 3.5
OUTER_COST = 5.0
INNER_COST = 9.0  # more is asked here, since a size on a box is rounded, and can have the shape of the inside
SQUEEZE = 3 / 4
FRAME_DOUBT = 0.15  # of its width, through its depth and its shadow
USUAL_FRAME_CM = 2.0
WIDEST_FRAME_CM = 4.0
THINNEST_FRAME_CM = 1.1  # thinner ones are made, but are rarer than a size typed in inches


@dataclass(frozen=True, eq=False)
class Reading:
    """What a typed size is taken to say of the writing surface."""

    extent: Extent
    source: str
    if_outer: IfOuter | None = None
    warnings: tuple[str, ...] = ()


def readings(references: References, surface: Surface, seen: Viewpoints) -> list[Reading]:
    """Inner, outer or both, whichever may have been meant. The shape seen stands in for a side that was not given."""
    size = references.size
    if size is not None:
        typed_cm, given, tolerance_cm = size.sides_cm, np.ones(2, bool), size.tolerance_cm
    else:
        given, tolerance_cm = (
            np.array([references.height_cm is None, references.width_cm is None]),
            references.side_tolerance_cm,
        )
        typed_cm = np.array([seen.shape, 1]) * (references.height_cm or (references.width_cm or 0) / seen.shape)

    def extent(sides_cm: Floats, within_cm: float) -> Extent:
        return Extent(sides_cm, np.where(given, within_cm, UNKNOWN_SHARE * sides_cm))

    typed = "as typed" if given.all() else f"from its {'width' if given[0] else 'height'} and the shape seen"
    frame_cm = surface.frame_cm(surface.seen_sides_cm(typed_cm, seen.shape))
    framed = surface.frames_px.any() or not surface.traced
    if references.size_is == "inner" or references.box or not (references.size_is or surface.frames_px.any()):
        return [Reading(extent(typed_cm, tolerance_cm), typed)]
    if frame_cm is None:
        frame_cm, doubt_cm = USUAL_FRAME_CM * framed, USUAL_FRAME_CM
    else:
        # If the size includes the frame, all that was measured by it is a little too long, and so is the frame.
        frame_cm /= 1 + 2 * frame_cm / typed_cm[given].mean()
        doubt_cm = max(2 * FRAME_DOUBT * frame_cm, USUAL_FRAME_CM - frame_cm)  # a thin one may be only a ridge
    inside = f"which is what was typed less a {frame_cm:.1f} cm frame" if frame_cm else f"{typed}, since no frame shows"
    outer = Reading(extent(typed_cm - 2 * frame_cm, min(tolerance_cm + doubt_cm, typed_cm.min() / 5)), inside)
    if references.size_is == "outer":
        return [outer]
    if_outer = IfOuter(float(1 - 2 * frame_cm / typed_cm[given].mean()), float(doubt_cm / typed_cm[given].min()))
    return [Reading(extent(typed_cm, tolerance_cm), typed, if_outer), outer]


def upright(typed: BoardSize, seen: Viewpoints, shape_doubt: float) -> BoardSize:
    """With width and height as the picture has them."""
    swapped = typed.swapped()
    likelier = seen.cost(swapped) + SWAPPED_COST < seen.cost(typed)
    return (
        swapped
        if likelier and seen.misfit(swapped.sides_cm) < allowed_misfit(typed, shape_doubt) + MOST_MISFIT
        else typed
    )


def check_room(typed: BoardSize, surface: Surface, seen: Viewpoints) -> None:
    """With one side out of view, what shows must fit within the size. That is too little to swap its sides on."""
    axis = 1 - (surface.missing or 0) % 2
    in_view_cm = surface.seen_sides_cm(typed.sides_cm, seen.shape)[axis]
    if in_view_cm < typed.sides_cm[axis] or seen.misfit(typed.sides_cm) < 2 * allowed_misfit(typed, 0):
        return
    raise CalibrationError(
        f"More of the board shows than {typed} allows, and an edge is out of view. Get all four edges into the "
        "picture, or check the size, with its width in the picture first.",
        "size",
    )


def allowed_misfit(size: BoardSize, shape_doubt: float) -> float:
    """`shape_doubt` is the share by which the shape seen may be off, through edges that are in doubt."""
    return math.hypot(2 * SHAPE_SPREAD, shape_doubt, *(size.tolerance_cm / size.sides_cm))


def by_shape(options: list[Reading], typed: BoardSize, seen: Viewpoints, shape_doubt: float) -> Reading:
    """The reading that a whole frame's shape favours, with its tolerance widened if the shape is not the one seen."""
    costs = [seen.cost(BoardSize.of(each.extent.sides_cm, typed.tolerance_cm), shape_doubt) for each in options]
    reading = options[0]
    if len(options) == 2 and costs[1] + OUTER_COST < costs[0] and costs[1] < INNER_COST:
        note = f"By the board's shape, {typed} includes the frame. If it does not, add --size-is inner."
        reading = Reading(options[1].extent, options[1].source, warnings=(note,))
    elif len(options) == 2 and costs[0] + INNER_COST < costs[1] and costs[0] < INNER_COST:
        reading = Reading(reading.extent, reading.source)
    size = BoardSize.of(reading.extent.sides_cm, reading.extent.tolerances_cm[0])
    misfit, allowed = seen.misfit(size.sides_cm), allowed_misfit(size, shape_doubt)
    if misfit <= allowed:
        return reading
    width_cm, height_cm = size.sides_cm
    looks = f"{width_cm:.0f} x {width_cm / seen.shape:.0f} or {height_cm * seen.shape:.0f} x {height_cm:.0f} cm"
    if (
        math.isclose(np.divide(*seen.mapping.picture_size_px), 4 / 3)
        and seen.misfit(size.sides_cm * [SQUEEZE, 1]) <= allowed
    ):
        raise CalibrationError(
            f"The board looks a quarter too narrow for {typed}. If that size is right, a camera app may be squeezing "
            "16:9 into 4:3: change its resolution setting.",
            "size",
        )
    if misfit > allowed + MOST_MISFIT:
        raise CalibrationError(
            f"The board in view is not {typed}: its shape is more like {looks}. Measure the surface inside the frame. "
            "If the size is right, use an uncropped photo, or point to the board with --corners.",
            "size",
        )
    error = math.hypot(size.tolerance_cm / size.sides_cm.min(), _misfit_error(size, seen.shape))
    note = (
        f"The board's shape is more like {looks} than {size}, so margins are {error:.0%} of each length. "
        "Measure the surface inside the frame."
    )
    return Reading(Extent(size.sides_cm, error * size.sides_cm), reading.source, reading.if_outer, (note,))


def check_unit(typed: BoardSize, surface: Surface, seen: Viewpoints) -> None:
    """Questions two bare numbers that are a size sold in inches, unless the frame is as wide as centimetres make it."""
    frame_cm = surface.frame_cm(surface.seen_sides_cm(typed.sides_cm, seen.shape))
    if typed.unit_assumed and sold_in_inches(typed) and (frame_cm is None or frame_cm < THINNEST_FRAME_CM):
        numbers = f"{typed.width_cm:g}x{typed.height_cm:g}"
        why = (
            f"In centimetres, its frame would be only {10 * frame_cm:.0f} mm wide" if frame_cm else "Boards are sold so"
        )
        raise CalibrationError(f"Is {numbers} in inches? {why}. Give the unit: {numbers}in or {numbers}cm.", "unit")


def _misfit_error(size: BoardSize, shape: float) -> float:
    """Either one side is wrong, or both include a frame, which changes lengths far more than it changes the shape."""
    one_side = math.expm1(abs(math.log(shape * size.height_cm / size.width_cm))) + 2 * SHAPE_SPREAD
    frames_cm = (shape * size.height_cm - size.width_cm) / (shape - 1) if shape != 1 else 0.0
    shorter_cm = min(size.width_cm, size.height_cm)
    if 0 < frames_cm < min(2 * WIDEST_FRAME_CM, shorter_cm / 4):
        return max(one_side, (1 + 2 * FRAME_DOUBT) * frames_cm / (shorter_cm - frames_cm))
    return one_side
