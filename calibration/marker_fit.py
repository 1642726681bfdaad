"""Calibrates from loose markers: finds the perspective and lens under which all of them are equal squares."""

import math
from dataclasses import replace

import numpy as np

from calibration.arrays import Floats, Picture, Points, lengths
from calibration.errors import CalibrationError
from calibration.mapping import TERM_SPREAD, TERMS, UNIT_SQUARE, Mapping
from calibration.margin import scale_errors
from calibration.marker_design import BAR_CM, SIDE_CM
from calibration.markers import POINTS_A_SIDE, Marker, marker_edges_px
from calibration.model import Calibration
from calibration.pictures import size_px
from calibration.size import BoardSize, PrintedSize
from calibration.solve import Fit, solve
from calibration.viewpoint import find_viewpoints

FEWEST_MARKERS = 4
UNCHECKED_PRINT_ERROR = 0.065  # "fit to page" shrinks Letter on A4, or A4 on Letter, by up to about this
MOST_PRINT_ERROR = 0.3  # further from the design than this, a length was mistyped
RULER_CM = 0.05
TAPE_CM = 0.2
SWELL_SPREAD_PX = 0.15  # blur and exposure move all black edges in or out alike
CURL_SHARE = 0.002  # of its side, by which a taped-on marker may seem larger or smaller than the others
MOST_NOISE_SHARE = 0.008  # of a marker's side; edges that miss by more are not flat, equal squares in one plane
SMALL_AREA_SHARE = 0.3  # of the picture
_OUTWARD = -np.pi / 2 + np.arange(4) * np.pi / 2  # top, right, bottom, left


def printed_size(bar_cm: float | None) -> PrintedSize:
    """From what the sheet's bar measures, if anyone measured it."""
    if bar_cm is None:
        return PrintedSize(SIDE_CM, UNCHECKED_PRINT_ERROR)
    if not abs(bar_cm / BAR_CM - 1) < MOST_PRINT_ERROR:
        raise CalibrationError(f"The sheet's bar should be about {BAR_CM:g} cm, not {bar_cm:g} cm. Check the unit.")
    return PrintedSize(SIDE_CM * bar_cm / BAR_CM, RULER_CM / bar_cm)


def calibrate_from_markers(
    picture: Picture, markers: list[Marker], printed: PrintedSize, taped_cm: float | None = None
) -> Calibration:
    """The play area is the rectangle round the markers. `taped_cm` runs between the arrows of markers 1 and 2."""
    if len(markers) < FEWEST_MARKERS:
        raise CalibrationError(
            f"Only {len(markers)} of the markers can be seen, and it takes {FEWEST_MARKERS}. "
            "Spread all eight round the play area, flat, uncovered and out of glare."
        )
    edges_px = np.stack([marker_edges_px(picture, marker) for marker in markers])
    fit = _fit_in_marker_sides(size_px(picture), markers, edges_px)
    side_px = np.median([lengths(marker.corners_px[0] - marker.corners_px[1]) for marker in markers])
    if not fit.solution.noise_px < MOST_NOISE_SHARE * side_px + 0.1:
        raise CalibrationError(
            "The markers do not lie flat in one plane, or differ in size. Tape them flat to the board."
        )
    arrows_px = None if taped_cm is None else _arrows_px(markers, edges_px)
    if taped_cm is not None and arrows_px is not None:
        printed = _taped_size(taped_cm, math.dist(*fit.mapping.to_unit(arrows_px)))
    mapping, sides = _frame_play_area(fit.mapping, markers)
    try:
        size = BoardSize(float(sides[0] * printed.side_cm), float(sides[1] * printed.side_cm), 0.0)
    except CalibrationError:
        raise CalibrationError("The markers do not go round an area. Spread them along its four sides.") from None
    fit = _fit(mapping, sides, edges_px)
    taped = None if arrows_px is None else fit.mapping.to_unit(arrows_px)
    curls_px = np.repeat(np.eye(len(markers)), 4 * POINTS_A_SIDE, axis=1) * CURL_SHARE * side_px / 2
    errors = scale_errors(fit, size, find_viewpoints(fit.mapping).camera_cm(size), curls_px, printed.error, taped)
    calibration = Calibration(size, fit.mapping, errors, method="markers", printed=printed)
    return replace(calibration, warnings=_warnings(calibration, printed))


def _fit_in_marker_sides(picture_size_px: tuple[int, int], markers: list[Marker], edges_px: Floats) -> Fit:
    """One marker's perspective is too rough to start from, so the start takes only its scale and squareness."""
    middle_px = np.mean([marker.corners_px for marker in markers], axis=(0, 1))
    nearest = min(markers, key=lambda marker: math.dist(marker.corners_px[0], middle_px))
    a, b, c, d = nearest.corners_px
    parallelogram_px = middle_px + (UNIT_SQUARE - 0.5) @ np.array([b - a + c - d, d - a + c - b]) / 2
    mapping = Mapping.through(picture_size_px, parallelogram_px)
    # Each round settles the markers' places and turns anew, from a better mapping.
    for _ in range(3):
        fit = _fit(mapping, np.ones(2), edges_px)
        mapping = fit.mapping
    return fit


def _fit(start: Mapping, sides: Floats, edges_px: Floats) -> Fit:
    """`sides` is the unit square's width and height in marker sides. Each marker adds its place and turn as terms."""
    count, points_px = len(edges_px), edges_px.reshape(-1, 2)
    owner, points = np.repeat(np.arange(count), 4 * POINTS_A_SIDE), np.arange(len(points_px))
    facing = np.tile(np.repeat(_OUTWARD, POINTS_A_SIDE), count)
    places = start.to_unit(edges_px) * sides
    centres = places.mean(axis=(1, 2))
    middles = (places.mean(axis=2) - centres[:, None]) @ [1, 1j]
    turns = np.angle((middles * np.exp(-1j * _OUTWARD)).sum(axis=1))

    def normals(turned: Floats) -> Points:
        angles = facing + (turns + turned)[owner]
        return np.column_stack([np.cos(angles), np.sin(angles)])

    across = normals(np.zeros(count)) * sides
    px_per_side = 1 / lengths((start.units_per_px(points_px) * across[:, :, None]).sum(axis=1))

    def measure(terms: Floats) -> tuple[Floats, Floats]:
        mapping, poses = start.with_terms(terms[:TERMS]), terms[TERMS + 1 :].reshape(count, 3)
        outward = normals(poses[:, 2])
        from_centre = mapping.to_unit(points_px) * sides - (centres + poses[:, :2])[owner]
        by_pose = np.zeros((len(points), count, 3))
        by_pose[points, owner, :2] = -outward
        by_pose[points, owner, 2] = from_centre[:, 1] * outward[:, 0] - from_centre[:, 0] * outward[:, 1]
        by_terms = (mapping.slopes(points_px) * (outward * sides)[:, :, None]).sum(axis=1)
        slopes = np.column_stack([by_terms, 1 / px_per_side, by_pose.reshape(len(points), -1)])
        misses_px = ((from_centre * outward).sum(axis=1) - 0.5) * px_per_side + terms[TERMS]
        return misses_px, slopes * px_per_side[:, None]

    # Holding the first marker still stops the whole plane from sliding and turning.
    spread = np.concatenate([TERM_SPREAD, [SWELL_SPREAD_PX], np.full(3, 1e-4), np.full(3 * count - 3, np.inf)])
    solution = solve(measure, np.concatenate([start.terms, np.zeros(1 + 3 * count)]), spread, POINTS_A_SIDE / 3)
    return Fit(start.with_terms(solution.terms[:TERMS]), solution, points_px, across * px_per_side[:, None])


def _arrows_px(markers: list[Marker], edges_px: Floats) -> Points:
    """Where the bottom edge of markers 1 and 2 meets the side that has the arrow."""
    arrows_px = []
    for number in (1, 2):
        matching = [index for index, marker in enumerate(markers) if marker.number == number]
        if len(matching) != 1:
            raise CalibrationError(
                f"The taped distance needs marker {number} to be seen once, and it is seen {len(matching)} times. "
                "Uncover it, and take away any copies."
            )
        bottom, side = edges_px[matching[0], [2, 1 if markers[matching[0]].mirrored else 3]]
        lines = [np.cross([*edge[:3].mean(axis=0), 1], [*edge[-3:].mean(axis=0), 1]) for edge in (bottom, side)]
        x, y, w = np.cross(lines[0], lines[1])
        arrows_px.append([x / w, y / w])
    return np.array(arrows_px)


def _taped_size(taped_cm: float, marker_sides: float) -> PrintedSize:
    if not abs(taped_cm / marker_sides / SIDE_CM - 1) < MOST_PRINT_ERROR:
        raise CalibrationError(
            f"Markers 1 and 2 look about {marker_sides * SIDE_CM:.0f} cm apart, not {taped_cm:g} cm. "
            "Measure between the corners that their arrows point to, and check the unit."
        )
    return PrintedSize(taped_cm / marker_sides, TAPE_CM / taped_cm)


def _frame_play_area(mapping: Mapping, markers: list[Marker]) -> tuple[Mapping, Floats]:
    """The mapping whose unit square is the tightest rectangle round the markers, and its sides in marker sides."""
    corners_px = np.concatenate([marker.corners_px for marker in markers])
    rightward = mapping.units_per_px(corners_px.mean(axis=0, keepdims=True))[0, :, 0]
    angles = math.atan2(rightward[1], rightward[0]) + np.radians(np.arange(-45, 45, 0.25))
    turns = np.array([[np.cos(angles), np.sin(angles)], [-np.sin(angles), np.cos(angles)]]).transpose(2, 0, 1)
    turned = turns @ mapping.to_unit(corners_px).T
    best = int(np.argmin(np.ptp(turned, axis=2).prod(axis=1)))
    sides = np.ptp(turned[best], axis=1)
    to_square = np.vstack([np.column_stack([turns[best], -turned[best].min(axis=1)]) / sides[:, None], [0, 0, 1]])
    return mapping.with_homography(to_square @ mapping.homography), sides


def _warnings(calibration: Calibration, printed: PrintedSize) -> tuple[str, ...]:
    warnings = []
    if printed.error >= UNCHECKED_PRINT_ERROR:
        warnings.append(
            "Printers often shrink a page, so margins are wide. Give the distance between markers 1 and 2 with "
            "--marker-distance, or the length of the sheet's bar with --marker-bar."
        )
    a, b, c, d = calibration.corners_px
    if math.dist(a, b) * math.dist(c, b) + math.dist(a, d) * math.dist(c, d) < 2 * SMALL_AREA_SHARE * math.prod(
        calibration.picture_size_px
    ):
        warnings.append(
            "Only the rectangle round the markers is measured. Move them apart to take in more of the board."
        )
    return tuple(warnings)
