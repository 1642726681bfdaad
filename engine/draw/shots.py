"""Who reaches what (D7-D9) and what could be erased (D10): the answers to disputes. Nothing here changes a game."""

from dataclasses import dataclass

from engine.draw.grid import cells_apart, range_cells
from engine.draw.state import Drawing, State
from engine.draw.words import cm, sentence, the
from engine.reach import Call, Gap, call, gap, reaches


@dataclass(frozen=True)
class Shot:
    attacker: str
    target: str
    gap: Gap
    range_cm: float
    call: Call
    reaches: bool | None  # None asks for a better look or a ruler
    cells: tuple[int, int] | None = None  # under `grid`: the distance and the range, which then decide


@dataclass(frozen=True)
class Prospect:
    """How an attack with everything in range would go, before any instants."""

    target: str
    shots: tuple[Shot, ...]  # those that reach, or may
    power: int  # of those that surely reach
    defence: int
    wins: bool | None  # None: it hangs on a shot that needs a ruler


def shot(state: State, attacker: Drawing, target: Drawing, ruler_cm: float | None = None) -> Shot:
    """`ruler_cm`, the distance as the table measured it, replaces the camera's."""
    apart, range_cm = gap(attacker.outline, target.outline), attacker.range_cm
    if ruler_cm is not None:
        apart = Gap(ruler_cm, 0.0, apart.from_cm, apart.to_cm)
    elif state.setup.options.grid:
        return _shot_on_grid(attacker, target, apart, state.setup.options.grid_cell_cm)
    # Whoever holds a ruler to the board has settled the matter, whatever the doubt over the range line.
    margin_cm = attacker.range_margin_cm if ruler_cm is None else 0.0
    return Shot(
        attacker.id, target.id, apart, range_cm, call(apart, range_cm, margin_cm), reaches(apart, range_cm, margin_cm)
    )


def ruling(state: State, shot: Shot) -> str:
    """The call in a player's words."""
    attacker, target = the(state, state.drawing(shot.attacker)), the(state, state.drawing(shot.target))
    if shot.cells:
        apart, reach = (f"{count} cell{'' if count == 1 else 's'}" for count in shot.cells)
    else:
        apart, reach = cm(shot.gap.cm, shot.range_cm), cm(shot.range_cm)
    facts = f"{attacker} reaches {reach} and {target} is {apart} away"
    if shot.call is not Call.TOO_CLOSE:
        return sentence(facts)
    if shot.reaches:
        return sentence(f"{facts}: too close to call, so it goes to the attacker")
    return sentence(f"{facts}, but the picture is not good enough to be sure. Get a better look, or use a ruler")


def prospect(state: State, seat: int, target: Drawing, ruler_cm: tuple[tuple[str, float], ...] = ()) -> Prospect:
    options, measured_cm = state.setup.options, dict(ruler_cm)
    shots, power, doubtful_power = [], 0, 0
    for attacker in state.objects(seat):
        farthest_cm = attacker.range_cm + attacker.range_margin_cm
        if options.grid:  # corner to corner, along a diagonal
            farthest_cm = 1.5 * (range_cells(farthest_cm, options.grid_cell_cm) + 1) * options.grid_cell_cm
        if attacker.id not in measured_cm and attacker.surely_beyond(target, farthest_cm):
            continue
        aimed = shot(state, attacker, target, measured_cm.get(attacker.id))
        if aimed.reaches is False:
            continue
        shots.append(aimed)
        power += attacker.power if aimed.reaches else 0
        doubtful_power += 0 if aimed.reaches else attacker.power
    wins = True if power > target.power else None if power + doubtful_power > target.power else False
    return Prospect(target.id, tuple(shots), power, target.power, wins)


def prospects(state: State, seat: int) -> tuple[Prospect, ...]:
    """Every enemy drawing that `seat` reaches or may reach. Whether it is time to attack is not asked."""
    territories_fall = state.setup.options.territories_fall
    targets = (each for each in state.drawings if each.owner != seat and (territories_fall or not each.territory))
    return tuple(found for target in targets if (found := prospect(state, seat, target)).shots)


def _shot_on_grid(attacker: Drawing, target: Drawing, apart: Gap, cell_cm: float) -> Shot:
    """The grid on the screen is the only grid, so a count has no margin. Only doubtful ink or labels leave it open."""
    a, b = attacker.outline, target.outline
    least = most = count = cells_apart(a.shape, b.shape, cell_cm)
    if a.in_doubt or b.in_doubt:
        least, most = cells_apart(a.possibly, b.possibly, cell_cm), cells_apart(a.surely, b.surely, cell_cm)
    shortest, reach, longest = (
        range_cells(attacker.range_cm + side * attacker.range_margin_cm, cell_cm) for side in (-1, 0, 1)
    )
    joins = True if most <= shortest else False if least > longest else None
    verdict = {True: Call.IN_RANGE, False: Call.OUT_OF_RANGE, None: Call.TOO_CLOSE}[joins]
    return Shot(attacker.id, target.id, apart, attacker.range_cm, verdict, joins, (count, reach))
