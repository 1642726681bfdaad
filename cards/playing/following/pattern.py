"""Fits the look of a back to a surface. A place has that back if it is far more like it than like the table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from cards.playing.crops import Floats
from cards.playing.following.likeness import compare, squares
from cards.playing.following.surface import COLUMNS, ON_CARD, ROWS, SIDE_SAMPLES, Surface, outline_of, pose_of

MOST_MISFIT = 0.3
CLOSE_MISFIT = 0.15  # is asked of a match where something speaks against it
LEAST_OWN_SHARE = 0.6  # of a back, that no card found before it covers
SHADE = 0.4  # of the table's brightness, over all the layers
STIFFNESS = 0.8  # the cost for the square of a stretch or shear
RIM_LEFT_OUT = 0.05  # of a card: the worst of its rim, since a pattern's outline may have taken in some of the table
# Card heights by which a pose is moved, round by round. A repeating print would hold it a repeat away from the
# card's edges, so the first rounds see it blurred.
BLURRED_STEPS, SHARP_STEPS = (0.09, 0.06, 0.04, 0.025), (0.03, 0.02, 0.01)
BLURRED_CELLS = (8, 6)
HOPELESS = 0.9  # a cost after two rounds
IN_PLACE = 0.08  # a cost that needs no rounds


def _blur(samples: int, cells: int) -> Floats:
    apart = (np.arange(samples) + 0.5) / samples * cells - np.arange(cells)[:, None] - 0.5
    weights = np.exp(-2 * apart**2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


_RIM = np.pad(np.zeros((ROWS - 4, COLUMNS - 4), bool), 2, constant_values=True).ravel()
_BLUR = np.kron(_blur(ROWS, BLURRED_CELLS[0]), _blur(COLUMNS, BLURRED_CELLS[1]))
# Shift across and down, turn, stretch across and down, and shear.
_MOVES = np.array(
    [
        [[0, 0, 1], [0, 0, 0]],
        [[0, 0, 0], [0, 0, 1]],
        [[0, -2, 0], [2, 0, 0]],
        [[2, 0, 0], [0, 0, 0]],
        [[0, 0, 0], [0, 1.5, 0]],
        [[0, 1, 0], [1, 0, 0]],
    ],
    np.float32,
)


@dataclass(frozen=True, eq=False)
class Match:
    corners_px: Floats
    misfit: float  # 0 is the pattern exactly, and 1 is no more like it than like the table
    cost: float  # ranks matches, and puts first those whose every edge shows


class Pattern:
    def __init__(self, surface: Surface, corners_px: Floats) -> None:
        self.look = surface.sample(pose_of(corners_px)[None])[0][0, :ON_CARD]
        # A patch of shade is no more than a little darker than the table, and has a twin in every other shadow.
        self.stands_out = bool(squares(self.look - surface.table).mean() > (SHADE * surface.table[:3].mean()) ** 2)

    def fit(self, surface: Surface, corners_px: Floats, like_px: Floats) -> Match:
        """The best match near an outline, of about the size and slant of the card `like_px`."""
        unbend = np.linalg.inv(pose_of(like_px)[:, :2])

        def costs(poses: Floats, blurred: bool) -> Floats:
            bend = unbend @ poses[..., :2]
            strain = (bend.transpose(0, 2, 1) @ bend - np.eye(2, dtype=np.float32)) / 2
            ratios, hidden = self._ratios(surface, poses, blurred)
            edges = 2 * (ratios / (1 + ratios)).mean(axis=1)  # falls as each side finds its edge
            return np.asarray(edges + STIFFNESS * (strain**2).sum(axis=(1, 2)) + 0.4 * hidden, np.float32)

        pose = pose_of(corners_px)
        ends = np.stack([pose, pose * np.array([-1, -1, 1], np.float32)])
        end_costs = costs(ends, False)
        pose, cost = ends[end_costs.argmin()], float(end_costs.min())
        if cost > IN_PLACE:
            for done, step in enumerate(BLURRED_STEPS, 1):
                pose, cost = _improved(pose, step, partial(costs, blurred=True))
                if done > 1 and cost > HOPELESS:
                    return Match(outline_of(pose), 1, cost)
            for step in SHARP_STEPS:
                pose, cost = _improved(pose, step, partial(costs, blurred=False))
        ratios, hidden = self._ratios(surface, pose[None], False, forgiving=True)
        # One side may have no edge, where the card touches another that has yet to be found.
        misfit = float(np.sort(ratios[0])[-2]) if hidden[0] < 1 - LEAST_OWN_SHARE else 1
        return Match(outline_of(pose), misfit, cost)

    def is_at(self, surface: Surface, corners_px: Floats) -> bool:
        """Whether the very thing that the pattern was taken from lies at this outline, in whatever light."""
        seen = surface.sample(pose_of(corners_px)[None])[0][:, :ON_CARD]
        compared = compare(seen, self.look, np.ones(seen.shape[:2], np.float32))
        return bool(compared.error.item() < CLOSE_MISFIT * compared.leeway.item())

    def _ratios(self, surface: Surface, poses: Floats, blurred: bool, forgiving: bool = False) -> tuple[Floats, Floats]:
        """For each pose, the pattern's error over the table's on each side, and the share that other cards hide."""
        layers, taken = surface.sample(poses)
        seen, look, free = layers[:, :ON_CARD], self.look, 1 - taken[:, :ON_CARD].astype(np.float32)
        hidden = 1 - free.mean(axis=1)
        if blurred:
            shown = free @ _BLUR.T
            seen = np.asarray(_BLUR @ (seen * free[..., None]) / (shown[..., None] + 1e-4), np.float32)
            look, free = _BLUR @ look, shown**2
        if forgiving:
            unlike = compare(seen, look, free).residues * _RIM * free
            free = free * (unlike <= np.quantile(unlike, 1 - RIM_LEFT_OUT, axis=1, keepdims=True))
        compared = compare(seen, look, free)
        sides = layers[:, ON_CARD:]
        sides[taken[:, ON_CARD:] > 0] = surface.table
        steps = np.sort(squares(sides - compared.mean).reshape(len(poses), 4, -1))[..., SIDE_SAMPLES // 2]
        return compared.error / (np.minimum(compared.spread + steps, compared.leeway) + 1), hidden


def _improved(pose: Floats, step: float, costs: Callable[[Floats], Floats]) -> tuple[Floats, float]:
    moves = step * pose[:, :2] @ _MOVES
    tried = np.concatenate([pose[None], pose + moves, pose - moves])
    tried_costs = costs(tried)
    cost, (more, less) = tried_costs[0], tried_costs[1:].reshape(2, -1)
    # Each move goes to the foot of the parabola through its three costs, and all are made at once.
    shares = ((less - more) / np.maximum(2 * (more + less - 2 * cost), 1e-4)).clip(-1, 1)
    together = (pose + np.tensordot(np.outer((1, 0.5), shares), moves, 1)).astype(np.float32)
    all_costs = np.concatenate([tried_costs, costs(together)])
    return np.concatenate([tried, together])[all_costs.argmin()], float(all_costs.min())
