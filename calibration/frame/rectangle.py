"""The board's own edges as a rectangle for the fit, and what to tell the user about them."""

import numpy as np

from calibration.arrays import Floats, Points, lengths
from calibration.constraints import Extent, Rectangle
from calibration.frame.edge_fit import INDEPENDENT_POINTS_A_SIDE
from calibration.frame.surface import Surface
from calibration.mapping import ACROSS, LEVEL, Mapping
from calibration.model import FrameSeen
from calibration.viewpoint import Viewpoints

FRAME_DEPTH_CM = 0.8  # how far a frame's lip stands above the surface
UNSEEN_WALL_SHARE = 0.2  # of a frame's inner wall, which may pass for surface where it is lit alike
CLICK_SHARE = 0.005  # of the diagonal: how well a person picks a corner when there is no edge to correct it by
DOUBTFUL_EDGE_SHARE = 0.006  # of the diagonal; an edge in more doubt than this is worth a word
OUT_OF_VIEW_PX = 3
SIDE_NAMES = ("top", "right", "bottom", "left")


def as_given(picture_size_px: tuple[int, int], corners_px: Points) -> Surface:
    """With only its two ends on each side, the fit learns nothing of the lens, and its covariance says so."""
    mapping = Mapping.through(picture_size_px, corners_px)
    ends_px = tuple(corners_px[[side, (side + 1) % 4]] for side in range(4))
    return Surface(mapping, ends_px, np.full(4, CLICK_SHARE * mapping.diagonal_px), np.zeros(4), traced=False)


def frame_rectangle(surface: Surface, extent: Extent, seen: Viewpoints, sides_cm: Floats) -> Rectangle:
    """`sides_cm` is the size of the surface's unit square, roughly."""
    # A camera beyond a side looks over its lip, which hides a strip. From within, it sees the frame's inner wall.
    camera_cm = seen.camera_cm(sides_cm)
    beyond_cm = (camera_cm[ACROSS] - LEVEL * sides_cm[ACROSS]) * (2 * LEVEL - 1)
    lips_cm = FRAME_DEPTH_CM * np.maximum(beyond_cm, -UNSEEN_WALL_SHARE * beyond_cm) / camera_cm[2]
    doubts_px = np.hypot(lips_cm / surface.cm_per_px(sides_cm), surface.doubts_px)
    return Rectangle(extent, surface.corners_px, surface.edges_px, doubts_px, 0.0, INDEPENDENT_POINTS_A_SIDE)


def shape_doubt(surface: Surface) -> float:
    """The share by which the shape seen may be off, through edges that are in doubt."""
    spans_px = lengths(surface.corners_px - np.roll(surface.corners_px, -1, axis=0))
    return float(np.linalg.norm(surface.doubts_px / np.roll(spans_px, 1))) * (1 if surface.traced else 3)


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


def view_warnings(surface: Surface, area: Mapping, box: bool) -> tuple[str, ...]:
    if not surface.traced:
        return (
            "There are not four straight edges near those corners, so they were used as given. Margins are wide, and "
            "hold only for a lens that is not wide-angle. A sheet or a card on the board would do better (--with a4).",
        )
    warnings = [
        f"The frame's inner edge is hard to make out at the {name}, so margins are wider. More light on it would help."
        for name, doubt_px in zip(SIDE_NAMES, surface.doubts_px, strict=True)
        if doubt_px > DOUBTFUL_EDGE_SHARE * area.diagonal_px and not box
    ]
    if not surface.frames_px.any() and not box:
        warnings.append("No frame shows round the board, so the size is taken to be that of the whole pale area.")
    outline_px = area.outline_px()
    if (outline_px < -OUT_OF_VIEW_PX).any() or (outline_px > np.add(area.picture_size_px, OUT_OF_VIEW_PX)).any():
        warnings.append("Part of the board is outside the picture, and ink there is missed. Move the camera back.")
    return tuple(warnings)
