"""The board as a Draw! bot sizes it up: every drawing is a disc, so hundreds of places can be weighed at once."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.draw.options import Placement
from engine.draw.placement import CONNECTED_CM
from engine.draw.state import Drawing, State, territory_id
from engine.reach import Outline

Array = NDArray[np.float64]

SLACK_CM = 0.15  # a 16-sided disc falls this far short of a true one, for two of the biggest together
DIRECTIONS = 16
MOST_ANCHORS = 6  # a player looks for room near the front and at home, not all round the army
# What an enemy's next card is expected to bring: a middling power, this far from what they already have.
NEXT_CARD_POWER, NEXT_CARD_REACH_CM = 3.0, 12.0

# A plan's worth is counted in points of power on the board. These weights were set by hand, not trained.
WORTH_OF_TERRITORY = 50.0
WORTH_OF_SIEGE = 1.2  # for each point of power in range of an enemy territory
WORTH_OF_ADVANCE = 0.35  # for each cm by which the front nears its goal
WORTH_OF_CLOSENESS = 0.05  # for each cm that the object itself is nearer to it
WORTH_OF_POWER, WORTH_OF_RANGE = 0.35, 0.1  # for later turns
WORTH_OF_RELIEF = 4.0  # for erasing what threatens home
COST_OF_DANGER = 0.4  # of an object's power, if it can be erased before its owner's next turn

_TURNS = np.exp(2j * np.pi * np.arange(DIRECTIONS) / DIRECTIONS)


class Plans(NamedTuple):
    """Objects as they would be after a play, one in each place of these arrays. Centres are x + yj."""

    centres_cm: NDArray[np.complex128]
    radii_cm: Array
    powers: Array
    ranges_cm: Array
    replaces: NDArray[np.int64]  # an index into the drawings, or -1 for a new object


def disc(centre_cm: complex, radius_cm: float) -> Outline:
    return Outline(shapely.Polygon((centre_cm + radius_cm * _TURNS).view(np.float64).reshape(-1, 2)))


def worth_erasing(state: State, seat: int, target: Drawing) -> float:
    if target.territory:
        return WORTH_OF_TERRITORY
    if not state.setup.options.territories_fall:
        return target.power + 1 + WORTH_OF_RELIEF * (len(state.objects(target.owner)) == 1)
    home = state.drawing(territory_id(seat))
    return target.power + 1 + WORTH_OF_RELIEF * (not target.surely_beyond(home, target.range_cm))


class Battlefield:
    def __init__(self, state: State, seat: int) -> None:
        self.state, self.seat = state, seat
        table = np.array(
            [(*each.box_cm, each.power, each.range_cm, each.owner, each.territory) for each in state.drawings]
        )
        left, top, right, bottom, self.powers, self.ranges_cm, self.owners = table.T[:7]
        self.centres_cm = (left + right) / 2 + 1j * (top + bottom) / 2
        self.radii_cm = np.maximum(right - left, bottom - top) / 2
        self.mine, self.territories = self.owners == seat, table[:, 7] == 1
        self.targets = ~self.mine & (~self.territories | state.setup.options.territories_fall)
        goals = self.targets & self.territories if state.setup.options.territories_fall else self.targets
        self.goals = goals if goals.any() else ~self.mine
        self.between_cm = self._gaps_cm(self.centres_cm, self.radii_cm)

    def places(self, radii_cm: Array, spin: float) -> tuple[NDArray[np.complex128], NDArray[np.int64]]:
        """Centres at which a new disc would be connected, and which of `radii_cm` each is for."""
        anchors = np.flatnonzero(self.mine)
        if len(anchors) > MOST_ANCHORS:
            to_goal_cm = self.between_cm[anchors][:, self.goals].min(axis=1)
            anchors = anchors[np.argsort(np.where(self.territories[anchors], -1, to_goal_cm))[:MOST_ANCHORS]]
        if self.state.setup.options.placement == Placement.ANYWHERE:
            anchors = np.append(anchors, np.flatnonzero(self.goals)[-MOST_ANCHORS:])
        out_cm = radii_cm[:, None] + self.radii_cm[anchors] + CONNECTED_CM - SLACK_CM
        centres_cm = self.centres_cm[anchors, None] + out_cm[..., None] * _TURNS * np.exp(2j * math.pi * spin)
        return centres_cm.ravel(), np.arange(len(radii_cm)).repeat(len(anchors) * DIRECTIONS)

    def steps(self, index: int, move_cm: float, spin: float) -> NDArray[np.complex128]:
        """Centres to which a drawing could move."""
        ring: NDArray[np.complex128] = _TURNS * np.exp(2j * math.pi * spin) * (move_cm - SLACK_CM)
        return ring + complex(self.centres_cm[index])

    def clear(self, plans: Plans) -> NDArray[np.bool_]:
        gaps_cm = self._gaps_cm(plans.centres_cm, plans.radii_cm)
        free = ((gaps_cm > SLACK_CM) | (plans.replaces[:, None] == np.arange(len(self.powers)))).all(axis=1)
        x, y, (width_cm, height_cm) = plans.centres_cm.real, plans.centres_cm.imag, self.state.setup.board_cm
        edge_cm = np.minimum(np.minimum(x, width_cm - x), np.minimum(y, height_cm - y))
        clear: NDArray[np.bool_] = free & (edge_cm >= plans.radii_cm)
        return clear

    def worth(self, plans: Plans) -> Array:
        """Higher is better. It looks at this turn's attack and at the enemies' next, and no further."""
        gaps_cm = self._gaps_cm(plans.centres_cm, plans.radii_cm)
        replacing = plans.replaces >= 0
        old_powers, old_ranges_cm = self.powers[plans.replaces] * replacing, self.ranges_cm[plans.replaces] * replacing
        fire = (self.between_cm <= self._reach_cm(self.ranges_cm)) * (self.powers * ~self.territories)[:, None]
        aimed = fire[self.mine].sum(axis=0) - fire[plans.replaces] * replacing[:, None]
        aimed += (gaps_cm <= self._reach_cm(plans.ranges_cm)) * plans.powers[:, None]

        worth: Array = WORTH_OF_POWER * (plans.powers - old_powers) + WORTH_OF_RANGE * (plans.ranges_cm - old_ranges_cm)
        if self.state.turn.round > 1:
            prizes = [
                worth_erasing(self.state, self.seat, drawing) if target else 0.0
                for drawing, target in zip(self.state.drawings, self.targets, strict=True)
            ]
            worth += ((aimed > self.powers) * prizes).max(axis=1)
        if self.state.setup.options.territories_fall:
            worth += WORTH_OF_SIEGE * aimed[:, self.goals].max(axis=1)
        to_goal_cm = gaps_cm[:, self.goals].min(axis=1)
        front_cm = self.between_cm[self.mine][:, self.goals].min()
        worth += WORTH_OF_ADVANCE * np.maximum(front_cm - to_goal_cm, 0) - WORTH_OF_CLOSENESS * to_goal_cm
        at_risk = plans.powers * (self._threat(gaps_cm) > plans.powers)
        was_at_risk = old_powers * (self._threat(self.between_cm)[plans.replaces] > old_powers)
        worth -= COST_OF_DANGER * (at_risk - was_at_risk)
        return worth

    def _threat(self, gaps_cm: Array) -> Array:
        """For each row of gaps, the most power that one enemy could bring to bear there next turn."""
        enemies = self.owners[:, None] == [seat for seat in self.state.seats_in if seat != self.seat]
        standing = ((gaps_cm <= self.ranges_cm) * self.powers * ~self.territories) @ enemies
        threat: Array = (standing + NEXT_CARD_POWER * ((gaps_cm <= NEXT_CARD_REACH_CM) @ enemies)).max(axis=1)
        return threat

    def _reach_cm(self, ranges_cm: Array) -> Array:
        return ranges_cm[:, None] - SLACK_CM

    def _gaps_cm(self, centres_cm: NDArray[np.complex128], radii_cm: Array) -> Array:
        gaps_cm: Array = np.abs(centres_cm[:, None] - self.centres_cm) - radii_cm[:, None] - self.radii_cm
        return gaps_cm
