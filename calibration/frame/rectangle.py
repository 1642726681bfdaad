"""The board's own edges as a rectangle for the fit, and what to tell the user about them."""

import numpy as np

from calibration.arrays import Floats, Points, lengths
from calibration.constraints import Extent, Rectangle
from calibration.frame.edge_fit import INDEPENDENT_POINTS_A_SIDE, SAG_SPREAD
from calibration.frame.surface import Surface
from calibration.joint_fit import ANY_FOCAL, BOUND_SIGMAS, Focal
from calibration.mapping import ACROSS, LEVEL, UNIT_SQUARE, Mapping
from calibration.model import FrameSeen
from calibration.viewpoint import Viewpoints

FRAME_DEPTH_CM = 0.8  # how far a frame's lip stands above the surface
UNSEEN_WALL_SHARE = 0.2  # of a frame's inner wall, which may pass for surface where it is lit alike
DRAWN_SAG = 0.005  # of a box's size: how far a line that is drawn or taped with care may bend
CLICK_SHARE = 0.005  # of the diagonal: how well a person picks a corner when there is no edge to correct it by
DOUBTFUL_EDGE_SHARE = 0.006  # of the diagonal; an edge in more doubt than this is worth a word
# At its bounds, views of 113 and 37 degrees from corner to corner: webcams, and phones zoomed up to twice.
ORDINARY_FOCAL = Focal(1.4, 0.25)
WIDE_FOCAL = Focal(1.05, 0.18)
WIDE_BEND = -0.15  # k1
MOSTLY_IN_VIEW = 0.7  # of a side
JUST_IN_VIEW = 0.01  # a side may show by this share of the board, and still be missed
OUT_OF_VIEW_PX = 3
SIDE_NAMES = ("top", "right", "bottom", "left")


def as_given(picture_size_px: tuple[int, int], corners_px: Points) -> Surface:
    """With only its two ends on each side, the fit learns nothing of the lens, and its covariance says so."""
    mapping = Mapping.through(picture_size_px, corners_px)
    ends_px = tuple(corners_px[[side, (side + 1) % 4]] for side in range(4))
    return Surface(mapping, ends_px, np.full(4, CLICK_SHARE * mapping.diagonal_px), traced=False)


def frame_rectangle(surface: Surface, extent: Extent, seen: Viewpoints, sides_cm: Floats, drawn: bool) -> Rectangle:
    """`sides_cm` is the size of the surface's unit square, roughly."""
    # A camera beyond a side looks over its lip, which hides a strip. From within, it sees the frame's inner wall.
    camera_cm = seen.camera_cm(sides_cm)
    beyond_cm = (camera_cm[ACROSS] - LEVEL * sides_cm[ACROSS]) * (2 * LEVEL - 1)
    lips_cm = FRAME_DEPTH_CM * np.maximum(beyond_cm, -UNSEEN_WALL_SHARE * beyond_cm) / camera_cm[2]
    doubts_px = np.hypot(lips_cm / surface.cm_per_px(sides_cm), surface.doubts_px)
    sag = DRAWN_SAG if drawn else BOUND_SIGMAS * SAG_SPREAD
    return Rectangle(extent, surface.corners_px, surface.edges_px, doubts_px, 0.0, sag, INDEPENDENT_POINTS_A_SIDE)


def focal_for(surface: Surface, extent: Extent) -> Focal | None:
    """What has to be assumed of the camera. A whole frame of known size needs nothing.

    With a side missing, the focal length decides how far the board leans, and so how long its visible part is. That
    part cannot be longer than the board, which rules out the long lenses under which it would be most wrong.
    """
    if not extent.known.all() or (surface.is_whole and surface.spans.min() < MOSTLY_IN_VIEW):
        return ANY_FOCAL
    if surface.missing is None:
        return None
    usual = WIDE_FOCAL if surface.mapping.lens[0] < WIDE_BEND else ORDINARY_FOCAL
    steps = np.linspace(-BOUND_SIGMAS, BOUND_SIGMAS, 25) * usual.spread
    logs = np.log([_depth_in_view(surface.mapping, surface.missing, usual.likeliest * np.exp(it)) for it in steps])
    base, other = surface.missing % 2, 1 - surface.missing % 2
    room = np.log((extent.sides_cm + extent.tolerances_cm)[other] / extent.sides_cm[base]) + JUST_IN_VIEW
    possible = np.flatnonzero(logs <= max(room, logs.min()))
    likeliest = possible[np.abs(steps[possible]).argmin()]
    slope = max(abs(np.gradient(logs, steps)[likeliest]), 1e-6)
    spread = np.abs(logs[possible] - logs[likeliest]).max() / slope / BOUND_SIGMAS
    return Focal(
        usual.likeliest * float(np.exp(steps[likeliest])), float(np.clip(spread, 0.5 * usual.spread, 2 * usual.spread))
    )


def _depth_in_view(mapping: Mapping, missing: int, focal: float) -> float:
    """From the side opposite the missing one to the farther end of its neighbours, over that side's own length."""
    corners = np.roll(UNIT_SQUARE, -missing, axis=0)
    rays = (np.linalg.inv(mapping.homography) @ np.column_stack([corners, np.ones(4)]).T).T * [1, 1, focal]
    onward = np.cross(np.cross(rays[0], rays[3]), np.cross(rays[1], rays[2]))
    normal = np.cross(onward, np.cross(onward, np.cross(rays[2], rays[3])))
    first, second, third, fourth = rays / (rays @ normal)[:, None]
    return float(min(np.linalg.norm(first - fourth), np.linalg.norm(second - third)) / np.linalg.norm(third - fourth))


def shape_doubt(surface: Surface) -> float:
    """The share by which the shape seen may be off, through edges that are in doubt."""
    spans_px = lengths(surface.corners_px - np.roll(surface.corners_px, -1, axis=0))
    doubts_px = surface.doubts_px / np.maximum(surface.spans, 0.05)  # a short piece of a side aims badly at its far end
    return float(np.linalg.norm(doubts_px / np.roll(spans_px, 1))) * (1 if surface.traced else 3)


def frame_seen(surface: Surface, area: Mapping, sides_cm: Floats) -> FrameSeen:
    """Where its edges were seen on the fitted unit square, which other references may have drawn a little off them."""
    lines = np.column_stack([np.eye(2)[ACROSS], -LEVEL])
    for side, edge_px in enumerate(surface.edges_px):
        if len(edge_px):
            across, along = area.to_unit(edge_px)[:, [ACROSS[side], 1 - ACROSS[side]]].T
            lines[side, [1 - ACROSS[side], 2]] = -np.polyfit(along, across, 1)
    corners = np.cross(np.roll(lines, 1, axis=0), lines)
    width_cm = surface.frame_cm(np.ptp(area.to_unit(surface.corners_px), axis=0) * sides_cm)
    return FrameSeen(corners[:, :2] / corners[:, 2:], width_cm, surface.tone)


def view_warnings(surface: Surface, area: Mapping, box: bool, alone: bool) -> tuple[str, ...]:
    """`alone` says that there is no thing of known size on it to fix the perspective."""
    if not surface.traced:
        return (
            "There are not four straight edges near those corners, so they were used as given. They say nothing of "
            "the lens, so margins are very wide. A sheet or a card on the board would do better (--with a4).",
        )
    warnings = [
        f"The frame's inner edge is hard to make out at the {name}, so margins are wider. More light on it would help."
        for name, doubt_px in zip(SIDE_NAMES, surface.doubts_px, strict=True)
        if doubt_px > DOUBTFUL_EDGE_SHARE * area.diagonal_px and not box
    ]
    if not surface.frames_px.any() and not box:
        warnings.append("No frame shows round the board, so the size is taken to be that of the whole pale area.")
    outline_px = area.outline_px()
    if surface.missing is not None:
        warnings.append(
            f"The board's {SIDE_NAMES[surface.missing]} edge is out of view, so ink there is missed."
            + " The camera is taken to be zoomed in twice at most." * alone
        )
    elif (outline_px < -OUT_OF_VIEW_PX).any() or (outline_px > np.add(area.picture_size_px, OUT_OF_VIEW_PX)).any():
        warnings.append("Part of the board is outside the picture, and ink there is missed. Move the camera back.")
    return tuple(warnings)
