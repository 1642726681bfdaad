"""The board as a bot sizes it up. Every drawing is a few discs, so hundreds of places can be weighed at once.

A bot's own drawing is one disc, or a bar if it is a wall. Any other ink is the points round its convex hull.
Places are complex numbers, x + yj.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.draw.abilities import Ability, Trait, amount
from engine.draw.options import Placement, Side
from engine.draw.state import Drawing, State, territory_id
from engine.reach import Outline

Array = NDArray[np.float64]
Places = NDArray[np.complex128]
Mask = NDArray[np.bool_]

SLACK_CM = 0.15  # a 16-sided disc falls this far short of a true one, for two of the biggest together
DIRECTIONS = 16
MOST_ANCHORS = 6  # a player looks for room near the front and at home, not all round the army
HULL_STEP_CM = 1.0  # between the points that stand for real ink
# What an enemy's next card is expected to bring: a middling power, this far from what they already have.
NEXT_CARD_POWER, NEXT_CARD_REACH_CM = 3.0, 12.0
NEXT_CARD_STRIDE_CM = 7.0  # the part of that reach that is not range

# A plan's worth is counted in points of power on the board. These weights were set by hand, not trained.
WORTH_OF_TERRITORY = 50.0
WORTH_OF_SIEGE = 1.2  # for each point of power in range of an enemy territory, or walled off from home
WORTH_OF_COVER = 0.4  # for each point of power walled off from an object
WORTH_OF_ADVANCE = 0.35  # for each cm by which the front nears its goal
WORTH_OF_CLOSENESS = 0.05  # for each cm that the object itself is nearer to it
WORTH_OF_POWER, WORTH_OF_RANGE = 0.35, 0.1  # for later turns
WORTH_OF_BONUS = 0.2  # for each point of power that counts only at times
WORTH_OF_RELIEF = 4.0  # for erasing what threatens home
COST_OF_DANGER = 0.4  # of an object's power, if it can be erased before its owner's next turn

# The columns of a row of `numbers`.
POWER, RANGE, SHORTEST, SEEN_WITHIN, ARMOUR, SIEGE, PACK, WALL = range(8)

_TURNS = np.exp(2j * np.pi * np.arange(DIRECTIONS) / DIRECTIONS)
_ALONG_A_BAR = np.linspace(-1, 1, 7)


class Plans(NamedTuple):
    """Objects as they would be after a play, one in each place of these arrays."""

    centres_cm: Places
    radii_cm: Array  # NaN for an object that stays as it is drawn
    arms_cm: Places  # from a bar's centre to its end, or 0 for a disc
    numbers: Array
    replaces: NDArray[np.int64]  # an index into the drawings, or -1 for a new object

    def only(self, which: NDArray[np.int64]) -> "Plans":
        return Plans._make(column[which] for column in self)

    def outline(self, index: int) -> Outline:
        centre_cm, radius_cm, arm_cm = self.centres_cm[index], self.radii_cm[index], self.arms_cm[index]
        if not arm_cm:
            return Outline(shapely.Polygon(_xy(centre_cm + radius_cm * _TURNS)))
        return Outline(shapely.LineString(_xy(centre_cm + arm_cm * np.array([-1, 1]))).buffer(radius_cm, 2))


@lru_cache(maxsize=1024)
def numbers(power: int, range_cm: float, abilities: tuple[Ability, ...]) -> tuple[float, ...]:
    seen_within_cm = amount(abilities, Trait.STEALTH)
    return (
        power,
        range_cm,
        amount(abilities, Trait.ARTILLERY) or -math.inf,
        math.inf if seen_within_cm is None else seen_within_cm,
        *(amount(abilities, trait) or 0.0 for trait in (Trait.ARMOUR, Trait.SIEGE, Trait.PACK)),
        amount(abilities, Trait.WALL) is not None,
    )


def worth_erasing(state: State, seat: int, target: Drawing) -> float:
    if target.territory:
        return WORTH_OF_TERRITORY
    if not state.setup.options.territories_fall:
        return target.power + 1 + WORTH_OF_RELIEF * (len(state.objects(target.owner)) == 1)
    home = state.drawing(territory_id(seat))
    return target.power + 1 + WORTH_OF_RELIEF * (not target.surely_beyond(home, target.range_cm))


class Battlefield:
    def __init__(self, state: State, seat: int) -> None:
        self.state, self.seat, options = state, seat, state.setup.options
        self.scale, self.slack_cm = options.scale, SLACK_CM * max(options.scale, 1)
        table = np.array([(*each.box_cm, each.owner, each.territory) for each in state.drawings])
        self.numbers = np.array([numbers(each.power, each.range_cm, each.abilities) for each in state.drawings], float)
        left, top, right, bottom, self.owners = table.T[:5]
        self.centres_cm = (left + right) / 2 + 1j * (top + bottom) / 2
        self.radii_cm = np.maximum(right - left, bottom - top) / 2
        self.mine, self.territories = self.owners == seat, table[:, 5] == 1
        self.targets = ~self.mine & (~self.territories | options.territories_fall)
        goals = self.targets & self.territories if options.territories_fall else self.targets
        self.goals = goals if goals.any() else ~self.mine
        filled = shapely.area([each.outline.shape for each in state.drawings]) / (np.pi * self.radii_cm**2 + 1e-9)
        uneven = np.flatnonzero(abs(filled - 1) > 0.05).tolist()
        self.hulls_cm = {index: _hull_cm(state.drawings[index].outline) for index in uneven}
        self.between_cm = self._gaps_cm(self.centres_cm, self.radii_cm)
        for index, points_cm in self.hulls_cm.items():
            self.between_cm[index] = self._gaps_cm(points_cm, np.zeros(len(points_cm))).min(axis=0)

    def places(self, out_cm: Array, spin: float) -> tuple[Places, Places]:
        """A row for each of `out_cm`, of places that far from this seat's drawings, and which way each one faces."""
        anchors = np.flatnonzero(self.mine)
        if len(anchors) > MOST_ANCHORS:
            to_goal_cm = self.between_cm[anchors][:, self.goals].min(axis=1)
            anchors = anchors[np.argsort(np.where(self.territories[anchors], -1, to_goal_cm))[:MOST_ANCHORS]]
        if self.state.setup.options.placement == Placement.ANYWHERE:
            anchors = np.append(anchors, np.flatnonzero(self.goals)[-MOST_ANCHORS:])
        ways = _TURNS * np.exp(2j * math.pi * spin)
        edges_cm = self.centres_cm[anchors, None] + self.radii_cm[anchors, None] * ways
        for row, anchor in enumerate(anchors.tolist()):
            if (points_cm := self.hulls_cm.get(anchor)) is not None:  # the ink that stands out farthest each way
                edges_cm[row] = points_cm[(points_cm[:, None] * ways.conj()).real.argmax(axis=0)]
        ways = np.tile(ways, len(anchors))
        return edges_cm.ravel() + (out_cm[:, None] - self.slack_cm) * ways, ways

    def steps(self, index: int, move_cm: float, spin: float) -> Places:
        """Centres to which a drawing could move."""
        ring: Places = _TURNS * np.exp(2j * math.pi * spin) * (move_cm - self.slack_cm)
        return ring + complex(self.centres_cm[index])

    def gaps_cm(self, plans: Plans) -> Array:
        """From each plan to each drawing."""
        gaps_cm = self._gaps_cm(plans.centres_cm, plans.radii_cm)
        if len(bars := np.flatnonzero(plans.arms_cm)):
            along_cm = plans.centres_cm[bars, None] + plans.arms_cm[bars, None] * _ALONG_A_BAR
            each_cm = self._gaps_cm(along_cm.ravel(), plans.radii_cm[bars].repeat(len(_ALONG_A_BAR)))
            gaps_cm[bars] = each_cm.reshape(len(bars), len(_ALONG_A_BAR), -1).min(axis=1)
        stays = np.isnan(plans.radii_cm)
        gaps_cm[stays] = self.between_cm[plans.replaces[stays]]
        return gaps_cm

    def clear(self, plans: Plans, gaps_cm: Array) -> Mask:
        free = ((gaps_cm > self.slack_cm) | (plans.replaces[:, None] == np.arange(len(self.owners)))).all(axis=1)
        x, y, (width_cm, height_cm) = plans.centres_cm.real, plans.centres_cm.imag, self.state.setup.board_cm
        across_cm = np.minimum(x, width_cm - x) - abs(plans.arms_cm.real)
        down_cm = np.minimum(y, height_cm - y) - abs(plans.arms_cm.imag)
        clear: Mask = (free & (np.minimum(across_cm, down_cm) >= plans.radii_cm)) | np.isnan(plans.radii_cm)
        return clear

    def worth(self, plans: Plans, gaps_cm: Array) -> Array:
        """Higher is better. It looks at this turn's attack and at the enemies' next, and no further."""
        options, replacing = self.state.setup.options, plans.replaces >= 0
        new, old = plans.numbers, self.numbers[plans.replaces]
        aimed = self._aimed(plans, gaps_cm)
        worth: Array = self._lasting_worth(new) - self._lasting_worth(old) * replacing
        if self.state.turn.round > 1:
            prizes = [
                worth_erasing(self.state, self.seat, drawing) if target else 0.0
                for drawing, target in zip(self.state.drawings, self.targets, strict=True)
            ]
            needed = self.numbers[:, POWER] + self.numbers[:, ARMOUR] + (options.ties is Side.DEFENDER)
            worth += ((aimed >= np.maximum(needed, 1)) * prizes).max(axis=1)
        if options.territories_fall:
            worth += WORTH_OF_SIEGE * aimed[:, self.goals].max(axis=1)
        to_goal_cm = gaps_cm[:, self.goals].min(axis=1)
        gained_cm = np.maximum(self.between_cm[self.mine][:, self.goals].min() - to_goal_cm, 0)
        worth += (WORTH_OF_ADVANCE * gained_cm - WORTH_OF_CLOSENESS * to_goal_cm) / self.scale
        worth -= COST_OF_DANGER * self._at_risk(new, gaps_cm)
        if replacing.any():
            worth += COST_OF_DANGER * self._at_risk(self.numbers, self.between_cm)[plans.replaces] * replacing
        if len(bars := np.flatnonzero(plans.arms_cm)):
            worth[bars] += self._shelter(plans.centres_cm[bars], plans.arms_cm[bars])
        return worth

    def _lasting_worth(self, numbers: Array) -> Array:
        bonus = numbers[:, ARMOUR] + numbers[:, SIEGE] + numbers[:, PACK] + np.isfinite(numbers[:, SEEN_WITHIN])
        band_cm = numbers[:, RANGE] - np.maximum(numbers[:, SHORTEST], 0) / 2
        return WORTH_OF_POWER * numbers[:, POWER] + WORTH_OF_RANGE * band_cm / self.scale + WORTH_OF_BONUS * bonus

    def _aimed(self, plans: Plans, gaps_cm: Array) -> Array:
        """For each plan, the power that this seat could then bring against each drawing."""
        army = np.flatnonzero(self.mine & ~self.territories)
        stays = (plans.replaces[:, None] != army).astype(float)
        standing = self._hits(self.centres_cm[army], self.numbers[army], self.between_cm[army])
        new = self._hits(plans.centres_cm, plans.numbers, gaps_cm)

        def total(column: int) -> Array:
            sums: Array = (stays * self.numbers[army, column]) @ standing + new * plans.numbers[:, column, None]
            return sums

        aimed = total(POWER)
        if self.numbers[army, SIEGE].any() or plans.numbers[:, SIEGE].any():
            aimed += total(SIEGE) * self.territories
        if self.numbers[army, PACK].any() or plans.numbers[:, PACK].any():
            aimed += total(PACK) * (stays @ standing + new > 1)
        return aimed

    def _hits(self, centres_cm: Places, numbers: Array, gaps_cm: Array) -> Mask:
        """Which drawings each of this seat's objects, with those numbers and gaps, would reach."""
        hits: Mask = gaps_cm <= np.minimum(numbers[:, RANGE, None], self.numbers[:, SEEN_WITHIN]) - self.slack_cm
        hits &= gaps_cm >= numbers[:, SHORTEST, None]
        for wall in np.flatnonzero((self.numbers[:, WALL] > 0) & ~self.mine).tolist():
            ours, theirs = np.nonzero(hits & self.targets & np.isinf(numbers[:, SHORTEST, None]))
            arm_cm = _arm_cm(self.state.drawings[wall].outline)
            blocked = _crosses(centres_cm[ours], self.centres_cm[theirs], self.centres_cm[wall], arm_cm)
            hits[ours, theirs] = ~blocked | (theirs == wall)
        return hits

    def _at_risk(self, numbers: Array, gaps_cm: Array) -> Array:
        """The power of each such object if one enemy could erase it next turn, and otherwise 0."""
        enemies = self.owners[:, None] == [seat for seat in self.state.seats_in if seat != self.seat]
        seen_cm = numbers[:, SEEN_WITHIN, None]
        hit = (gaps_cm <= np.minimum(self.numbers[:, RANGE], seen_cm)) & (gaps_cm >= self.numbers[:, SHORTEST])
        standing = hit @ (enemies * (self.numbers[:, POWER] * ~self.territories)[:, None])
        near = gaps_cm <= np.minimum(NEXT_CARD_REACH_CM * self.scale, NEXT_CARD_STRIDE_CM * self.scale + seen_cm)
        threat = (standing + NEXT_CARD_POWER * (near @ enemies)).max(axis=1)
        at_risk: Array = numbers[:, POWER] * (threat > numbers[:, POWER] + numbers[:, ARMOUR])
        return at_risk

    def _shelter(self, centres_cm: Places, arms_cm: Places) -> Array:
        """The worth of each wall, for the enemy power that it would stand in the way of, now or soon."""
        soon = self.between_cm <= self.numbers[:, RANGE, None] + NEXT_CARD_STRIDE_CM * self.scale
        theirs, ours = np.nonzero(soon & (~self.mine & ~self.territories)[:, None] & self.mine)
        cut = _crosses(self.centres_cm[theirs], self.centres_cm[ours], centres_cm[:, None], arms_cm[:, None])
        worth: Array = cut @ (
            self.numbers[theirs, POWER] * np.where(self.territories[ours], WORTH_OF_SIEGE, WORTH_OF_COVER)
        )
        return worth

    def _gaps_cm(self, centres_cm: Places, radii_cm: Array) -> Array:
        gaps_cm: Array = np.abs(centres_cm[:, None] - self.centres_cm) - self.radii_cm
        for index, points_cm in self.hulls_cm.items():
            gaps_cm[:, index] = np.abs(points_cm[:, None] - centres_cm).min(axis=0)
        return gaps_cm - radii_cm[:, None]


def _crosses(starts_cm: Places, ends_cm: Places, middles_cm: Places, arms_cm: Places | complex) -> Mask:
    """Whether each line from a start to an end cuts a bar."""
    line_cm, to_bar_cm = ends_cm - starts_cm, middles_cm - starts_cm
    turn = (line_cm.conj() * arms_cm).imag
    along, across = (to_bar_cm.conj() * arms_cm).imag, (to_bar_cm.conj() * line_cm).imag
    cuts: Mask = (along * turn > 0) & (abs(along) < abs(turn)) & (abs(across) < abs(turn))
    return cuts


@lru_cache(maxsize=256)
def _hull_cm(outline: Outline) -> Places:
    hull = outline.shape.convex_hull.simplify(SLACK_CM / 3).segmentize(HULL_STEP_CM)
    return shapely.get_coordinates(hull).view(np.complex128).ravel()


@lru_cache(maxsize=64)
def _arm_cm(wall: Outline) -> complex:
    points_cm = _hull_cm(wall)
    spans_cm = (points_cm[:, None] - points_cm).ravel()
    return complex(spans_cm[abs(spans_cm).argmax()]) / 2


def _xy(places_cm: Places) -> Array:
    return places_cm.view(np.float64).reshape(-1, 2)
