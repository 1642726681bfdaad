"""From a picture to a calibration: by the board's own edges where they show, or else by printed markers."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Picture, Points, lengths
from calibration.edge_fit import fit_edges
from calibration.errors import CalibrationError
from calibration.mapping import Mapping
from calibration.margin import edge_shifts_px, scale_errors
from calibration.marker_fit import calibrate_from_markers, printed_size
from calibration.markers import Marker, find_markers
from calibration.model import Calibration
from calibration.pictures import find_fault, size_px
from calibration.size import BoardSize
from calibration.size_check import check_size
from calibration.surface import NO_BOARD, WORKING_PX, Surface, check_corners, find_surfaces, refine_corners
from calibration.viewpoint import find_viewpoints

GLANCE_PX = 1300  # markers are looked for at this size when the edges do the measuring
CLICK_SHARE = 0.005  # of the diagonal: how well a person picks a corner when there is no edge to correct it by
ORDINARY_LENS_SHARE = 0.25  # of the range of all lenses: phones and webcams, but not action cameras
DOUBTFUL_EDGE_SHARE = 0.006  # of the diagonal; an edge in more doubt than this is worth a word
OUT_OF_VIEW_PX = 3
SIDE_NAMES = ("top", "right", "bottom", "left")


def calibrate(
    picture: Picture,
    size: BoardSize | None,
    *,
    corners_px: ArrayLike | None = None,
    mirror: bool = False,
    marker_bar_cm: float | None = None,
    marker_distance_cm: float | None = None,
) -> Calibration:
    """`size` may be None with markers. Where markers show whether the picture is mirrored, they overrule `mirror`."""
    printed = printed_size(marker_bar_cm)
    if size is not None:
        calibration = _by_frame(picture, size) if corners_px is None else _by_corners(picture, size, corners_px)
        if calibration is not None:
            return with_markers(replace(calibration, mirrored=mirror), find_markers(picture, GLANCE_PX))
    elif corners_px is not None:
        raise CalibrationError("Corners need the size of the surface between them. Give it as in --size 120x90.")
    markers = find_markers(picture, WORKING_PX)
    if not markers:
        no_size = (
            "Give the size of the surface inside the frame, as in --size 120x90, or use markers (inkref print markers)."
        )
        raise CalibrationError(find_fault(picture) or (no_size if size is None else NO_BOARD))
    calibration = calibrate_from_markers(picture, markers, printed, marker_distance_cm)
    if size is not None:
        calibration = calibration.warning("The frame is not all in view, so the markers were used and not the size.")
    return with_markers(replace(calibration, mirrored=mirror), markers)


def with_markers(calibration: Calibration, markers: list[Marker]) -> Calibration:
    """Notes where the markers' paper covers the board, and whether they are seen in a mirror."""
    calibration = replace(calibration, covered_px=tuple(marker.paper_px for marker in markers))
    if markers and all(marker.mirrored != calibration.mirrored for marker in markers):
        if calibration.mirrored:
            return calibration.flipped().warning(
                "The markers show that the picture is not mirrored, so it was left as it is."
            )
        return calibration.flipped().warning("The markers show that the picture is mirrored, so it was turned back.")
    return calibration


def _by_frame(picture: Picture, size: BoardSize) -> Calibration | None:
    surfaces = find_surfaces(picture)
    refusals = []
    for surface in surfaces:
        try:
            calibration = _by_surface(surface, size)
        except CalibrationError as refusal:
            refusals.append(refusal)
            continue
        if len(surfaces) == 1:
            return calibration
        x, y = surface.corners_px.mean(axis=0)
        return calibration.warning(
            f"More than one board is in view, and the one around pixel {x:.0f},{y:.0f} was used. "
            "Point to another with --corners."
        )
    if refusals:
        raise refusals[0]
    return None


def _by_corners(picture: Picture, size: BoardSize, rough_corners_px: ArrayLike) -> Calibration:
    corners_px = check_corners(rough_corners_px, picture)
    if surface := refine_corners(picture, corners_px):
        return _by_surface(surface, size)
    if fault := find_fault(picture):
        raise CalibrationError(fault)
    return replace(_by_surface(_as_given(picture, corners_px), size, False), method="corners").warning(
        "There are not four straight edges near those corners, so they were used as given. Margins are wide, and "
        "hold only for a lens that is not wide-angle. Markers would do better (inkref print markers)."
    )


def _as_given(picture: Picture, corners_px: Points) -> Surface:
    """With only its two ends on each side, the fit learns nothing of the lens, and its covariance says so."""
    mapping = Mapping.through(size_px(picture), corners_px)
    fit = fit_edges(mapping, [corners_px[[side, (side + 1) % 4]] for side in range(4)], ORDINARY_LENS_SHARE)
    return Surface(fit, np.full(4, CLICK_SHARE * mapping.diagonal_px), frameless=False)


def _by_surface(surface: Surface, typed: BoardSize, edges_seen: bool = True) -> Calibration:
    mapping = surface.fit.mapping
    viewpoints = find_viewpoints(mapping)
    spans_px = lengths(surface.corners_px - np.roll(surface.corners_px, -1, axis=0))
    shape_doubt = float(np.linalg.norm(surface.doubts_px / np.roll(spans_px, 1)))
    checked = check_size(typed, viewpoints, shape_doubt if edges_seen else 3 * shape_doubt)
    camera_cm = viewpoints.camera_cm(checked.size)
    shifts_px = edge_shifts_px(surface.fit, checked.size, camera_cm, surface.doubts_px)
    errors = scale_errors(surface.fit, checked.size, camera_cm, shifts_px, checked.error)
    return Calibration(checked.size, mapping, errors, warnings=checked.warnings + _view_warnings(surface))


def _view_warnings(surface: Surface) -> tuple[str, ...]:
    mapping = surface.fit.mapping
    warnings = [
        f"The frame's inner edge is hard to make out at the {name}, so margins are wider. More light on it would help."
        for name, doubt_px in zip(SIDE_NAMES, surface.doubts_px, strict=True)
        if doubt_px > DOUBTFUL_EDGE_SHARE * mapping.diagonal_px
    ]
    if surface.frameless:
        warnings.append("No frame shows round the board, so the size is taken to be that of the whole pale area.")
    outline_px = surface.outline_px
    if (outline_px < -OUT_OF_VIEW_PX).any() or (outline_px > np.add(mapping.picture_size_px, OUT_OF_VIEW_PX)).any():
        warnings.append("Part of the board is outside the picture, and ink there is missed. Move the camera back.")
    return tuple(warnings)
