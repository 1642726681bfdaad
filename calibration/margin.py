"""How wrong a length may be at each part of the board, cause by cause.

Each cause is a way in which points could be misplaced, at the largest size believed. The fit would take up part of it
and spread part of it over the board, so it is passed through the fit. What is left stretches test lengths laid in
eight directions. The causes are independent and add in quadrature, and each spot keeps its worst direction. The
typed size may well be off by its whole tolerance, so that adds in full.
"""

import numpy as np

from calibration.arrays import Floats, Points, lengths
from calibration.edge_fit import ACROSS, LEVEL
from calibration.mapping import TERMS
from calibration.size import BoardSize
from calibration.solve import Fit

BOUND_SIGMAS = 3.0
FRAME_DEPTH_CM = 0.8  # how far a frame's lip stands above the surface
UNSEEN_WALL_SHARE = 0.2  # of a frame's inner wall, which may pass for surface where it is lit alike
# How far the middle of a board stands out of true, as a share of its length: frame and all, and within a flat frame.
BOW_SHARE = 0.002
BULGE_SHARE = 0.0025
PROBE_SHARE = 0.3  # of the board. Shorter lengths stretch a little more, but their ink's edges outweigh that
NODES = 9  # each way across the board

_DIRECTIONS = np.array([[np.cos(turn), np.sin(turn)] for turn in np.arange(8) * np.pi / 4])


def edge_shifts_px(fit: Fit, size: BoardSize, camera_cm: Floats, doubts_px: Floats) -> Floats:
    """(causes, points): the ways in which whole edges may lie off the surface's true boundary."""
    units = fit.mapping.to_unit(fit.points_px)
    sides = np.argmin(np.abs(units[:, ACROSS] - LEVEL), axis=1)
    # A camera beyond a side looks over its lip, which hides a strip. From within, it sees the frame's inner wall.
    beyond_cm = (camera_cm[ACROSS] - LEVEL * size.sides_cm[ACROSS]) * (2 * LEVEL - 1)
    lips_cm = FRAME_DEPTH_CM * np.maximum(beyond_cm, -UNSEEN_WALL_SHARE * beyond_cm) / camera_cm[2]
    lips_px = (lips_cm / size.sides_cm[ACROSS])[sides] * lengths(fit.px_per_unit)
    along = 2 * units[np.arange(len(units)), 1 - ACROSS[sides]] - 1
    offsets_px, tilts_px = np.hypot(lips_px, doubts_px[sides]), along * doubts_px[sides] / 2
    return np.vstack([np.eye(4)[:, sides] * offsets_px, np.eye(4)[:, sides] * tilts_px])


def scale_errors(
    fit: Fit, size: BoardSize, camera_cm: Floats, shifts_px: Floats, size_error: float, taped: Points | None = None
) -> Floats:
    """(NODES, NODES) bounds, as shares. `taped` is two places on the unit square whose distance is known."""
    steps = np.linspace(0, 1, NODES)
    starts = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 1, 2)
    ends = starts + PROBE_SHARE * _DIRECTIONS
    back_on_board = np.clip(ends, 0, 1) - ends
    probes = np.stack([starts + back_on_board, ends + back_on_board], axis=2).reshape(-1, 2, 2)
    stretches = _stretches(fit, size, camera_cm, shifts_px, probes)
    if taped is not None:
        stretches -= _stretches(fit, size, camera_cm, shifts_px, taped[None])
    worst = np.sqrt((stretches**2).sum(axis=1)).reshape(NODES, NODES, -1).max(axis=2)
    return np.asarray(worst + size_error)


def _stretches(fit: Fit, size: BoardSize, camera_cm: Floats, shifts_px: Floats, probes: Floats) -> Floats:
    """(probes, causes): the share by which each cause lengthens each probe, given as its two ends."""
    ends = probes.reshape(-1, 2)
    variances, axes = np.linalg.eigh(fit.solution.covariance[:TERMS, :TERMS])
    noise = BOUND_SIGMAS * axes * np.sqrt(np.maximum(variances, 0))
    bows_px = (_bows(fit.mapping.to_unit(fit.points_px), size, camera_cm) * fit.px_per_unit[:, :, None]).sum(axis=1)
    term_errors = np.hstack([noise, fit.solution.pull[:TERMS] @ np.hstack([shifts_px.T, bows_px])])
    moves = fit.mapping.slopes(fit.mapping.to_px(ends)) @ term_errors
    moves[..., -3:] += _bows(ends, size, camera_cm)
    spans_cm = (probes[:, 1] - probes[:, 0]) * size.sides_cm
    along = spans_cm * size.sides_cm / lengths(spans_cm)[:, None] ** 2
    return np.asarray(((moves[1::2] - moves[::2]) * along[:, :, None]).sum(axis=1))


def _bows(units: Points, size: BoardSize, camera_cm: Floats) -> Floats:
    """(points, 2, 3): how points seem to move on the unit square if the board bows across, bows down, or bulges."""
    arches = 4 * units * (1 - units)
    bulge_cm = BULGE_SHARE * size.sides_cm.mean() * arches.prod(axis=1)
    heights_cm = np.column_stack([BOW_SHARE * size.sides_cm * arches, bulge_cm])
    lean = (units * size.sides_cm - camera_cm[:2]) / camera_cm[2] / size.sides_cm
    return np.asarray(lean[:, :, None] * heights_cm[:, None])
