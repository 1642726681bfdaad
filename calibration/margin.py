"""How wrong a length may be at each part of the board, cause by cause.

Each cause is a way in which the fit could be off, at the largest size believed. It stretches test lengths laid in
eight directions. The causes are independent and add in quadrature, and each spot keeps its worst direction. A given
size may well be off by its whole tolerance, so that adds in full.
"""

import numpy as np

from calibration.arrays import Floats, Points, lengths
from calibration.joint_fit import PlaneFit
from calibration.mapping import Mapping

# How far the middle of a board stands out of true, as a share of its length: frame and all, and within a flat frame.
BOW_SHARE = 0.002
BULGE_SHARE = 0.0025
PROBE_SHARE = 0.3  # of the board. Shorter lengths stretch a little more, but their ink's edges outweigh that
NODES = 9  # each way across the board
GRID = np.stack(np.meshgrid(*[np.linspace(0, 1, NODES)] * 2), axis=-1).reshape(-1, 2)

_DIRECTIONS = np.array([[np.cos(turn), np.sin(turn)] for turn in np.arange(8) * np.pi / 4])


def scale_errors(fit: PlaneFit, area: Mapping, sides_cm: Floats, camera_cm: Floats) -> Floats:
    """(NODES, NODES) bounds, as shares, over the play area, whose unit square is `area`'s."""
    ends = GRID[:, None] + PROBE_SHARE * _DIRECTIONS
    back_on_board = np.clip(ends, 0, 1) - ends
    probes = np.stack([GRID[:, None] + back_on_board, ends + back_on_board], axis=2)
    # Nothing is measured outside the picture, where the lens is anyone's guess.
    probes_px = area.to_px(probes).reshape(-1, 2, 2)
    in_view_px = np.clip(probes_px, 0, area.picture_size_px) - probes_px
    probes_px += np.take_along_axis(in_view_px, np.abs(in_view_px).argmax(axis=1)[:, None], axis=1)
    ends_px = probes_px.reshape(-1, 2)

    # The plane's axes may be turned against the area's.
    turn = fit.mapping.homography @ np.linalg.inv(area.homography)
    turn = turn[:2, :2] / turn[2, 2] / sides_cm
    bows_at_edges, bows_at_ends = (
        turn @ _bows(area.to_unit(points_px), sides_cm, camera_cm) for points_px in (fit.points_px, ends_px)
    )
    by_bows = np.tensordot(fit.pull, bows_at_edges, 2)
    moves = fit.mapping.slopes(ends_px) @ np.hstack([by_bows, fit.noise, fit.tolerances])
    moves[..., :3] += bows_at_ends
    spans = np.diff(fit.mapping.to_unit(probes_px), axis=1)[:, 0]
    stretches = np.einsum("pac,pa->pc", moves[1::2] - moves[::2], spans / lengths(spans)[:, None] ** 2)
    independent, given = np.split(stretches.reshape(NODES, NODES, len(_DIRECTIONS), -1), [3 + fit.noise.shape[1]], 3)
    return np.asarray(np.sqrt((independent**2).sum(axis=3)).max(axis=2) + np.abs(given).sum(axis=3).max(axis=2))


def _bows(units: Points, sides_cm: Floats, camera_cm: Floats) -> Floats:
    """(points, 2, 3): how far points seem to move, in cm, if the board bows across, bows down, or bulges."""
    arches = 4 * np.clip(units, 0, 1) * (1 - np.clip(units, 0, 1))
    heights_cm = np.column_stack([BOW_SHARE * sides_cm * arches, BULGE_SHARE * sides_cm.mean() * arches.prod(axis=1)])
    lean = (units * sides_cm - camera_cm[:2]) / camera_cm[2]
    return np.asarray(lean[:, :, None] * heights_cm[:, None])
