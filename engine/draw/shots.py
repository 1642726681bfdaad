"""Who reaches what (D7-D9, D16-D18) and what could be erased (D10, D19-D21). Nothing here changes a game."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.draw.abilities import Trait, amount
from engine.draw.grid import cells_apart, range_cells
from engine.draw.options import Options, Side
from engine.draw.state import Drawing, State
from engine.draw.walls import clear_line
from engine.draw.words import cells, cm, sentence, the
from engine.reach import Call, Gap, Length, call, gap, reaches


@dataclass(frozen=True)
class Shot:
    attacker: str
    target: str
    gap: Gap
    range_cm: float
    call: Call
    reaches: bool | None  # None asks for a better look or a ruler
    cells: tuple[int, int] | None = None  # under `grid`: the distance and the range, which then decide
    stopped: Trait | None = None  # the ability that decides against it, or nearly does, though it is in range
    by_ruler: bool = False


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
    options, apart = state.setup.options, gap(attacker.outline, target.outline)
    # Whoever holds a ruler to the board has settled the matter, whatever the doubt over the range line.
    if ruler_cm is not None:
        apart, attacker = Gap(ruler_cm, 0.0, apart.from_cm, apart.to_cm), replace(attacker, range_margin_cm=0.0)
    cell_cm = options.grid_cell_cm if options.grid and ruler_cm is None else None
    aimed = _aim(attacker, target, apart, cell_cm)
    if aimed.reaches is not False and (range_cm := range_against(attacker, target)) < attacker.range_cm:
        attacker = replace(attacker, range_cm=range_cm, range_margin_cm=0.0)
        aimed = _aim(attacker, target, apart, cell_cm)
        if not aimed.reaches:
            aimed = replace(aimed, stopped=Trait.STEALTH)
    if aimed.reaches is not False:
        if (shortest_cm := amount(attacker.abilities, Trait.ARTILLERY)) is not None:
            aimed = _lobbed(aimed, shortest_cm, cell_cm)
        elif ruler_cm is None:  # a ruler is laid clear of any wall
            aimed = _past_walls(state, attacker, target, aimed)
    return aimed if ruler_cm is None else replace(aimed, by_ruler=True)


def range_against(attacker: Drawing, target: Drawing) -> float:
    within_cm = amount(target.abilities, Trait.STEALTH)
    return attacker.range_cm if within_cm is None else min(attacker.range_cm, within_cm)


def attack_power(attackers: Sequence[Drawing], target: Drawing) -> int:
    """Before any instants."""
    power = 0.0
    for attacker in attackers:
        power += attacker.power
        if attacker.abilities:
            power += (amount(attacker.abilities, Trait.SIEGE) or 0) * target.territory
            power += (amount(attacker.abilities, Trait.PACK) or 0) * (len(attackers) > 1)
    return int(power)


def defence(target: Drawing) -> int:
    """Before any instants."""
    return target.power + int(amount(target.abilities, Trait.ARMOUR) or 0)


def beats(options: Options, power: int, defence: int) -> bool:
    return power > defence or (power == defence and options.ties is Side.ATTACKER)


def ruling(state: State, shot: Shot) -> str:
    """The call in a player's words."""
    attacker, target = the(state, state.drawing(shot.attacker)), the(state, state.drawing(shot.target))
    if shot.cells:
        apart, reach = map(cells, shot.cells)
    else:
        apart, reach = cm(shot.gap.cm, shot.range_cm), cm(shot.range_cm, shot.gap.cm)
    away = "away by the ruler" if shot.by_ruler else "away"
    facts = f"{attacker} has a range of {reach} and {target} is {apart} {away}"
    if shot.stopped is Trait.WALL:
        facts = f"a wall stands between {attacker} and {target}, with no way past it in a range of {reach}"
    elif shot.stopped is Trait.STEALTH:
        facts = f"{target} can be hit only from {reach} or nearer, and {attacker} is {apart} {away}"
    elif shot.stopped is Trait.ARTILLERY:
        shortest_cm = amount(state.drawing(shot.attacker).abilities, Trait.ARTILLERY) or 0.0
        apart = apart if shot.cells else cm(shot.gap.cm, shortest_cm)
        facts = f"{attacker} hits nothing nearer than {cm(shortest_cm, shot.gap.cm)}, and {target} is {apart} {away}"
    if shot.call is not Call.TOO_CLOSE:
        return sentence(facts)
    if shot.reaches:
        return sentence(f"{facts}: too close to call, so it goes to the attacker")
    return sentence(f"{facts}, but the picture is not good enough to be sure. Get a better look, or use a ruler")


def prospect(state: State, seat: int, target: Drawing, ruler_cm: tuple[tuple[str, float], ...] = ()) -> Prospect:
    options, measured_cm = state.setup.options, dict(ruler_cm)
    shots: list[Shot] = []
    sure: list[Drawing] = []
    doubtful: list[Drawing] = []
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
        (sure if aimed.reaches else doubtful).append(attacker)
    power, needed = attack_power(sure, target), defence(target)
    wins: bool | None = bool(sure) and beats(options, power, needed)
    if not wins and doubtful and beats(options, attack_power(sure + doubtful, target), needed):
        wins = None
    return Prospect(target.id, tuple(shots), power, needed, wins)


def prospects(state: State, seat: int) -> tuple[Prospect, ...]:
    """Every enemy drawing that `seat` reaches or may reach. Whether it is time to attack is not asked."""
    return tuple(found for target in targets(state, seat) if (found := prospect(state, seat, target)).shots)


def targets(state: State, seat: int) -> list[Drawing]:
    territories_fall = state.setup.options.territories_fall
    return [each for each in state.drawings if each.owner != seat and (territories_fall or not each.territory)]


def _aim(attacker: Drawing, target: Drawing, apart: Gap, cell_cm: float | None) -> Shot:
    if cell_cm is not None:
        return _shot_on_grid(attacker, target, apart, cell_cm)
    limit = attacker.range_cm, attacker.range_margin_cm
    return Shot(attacker.id, target.id, apart, attacker.range_cm, call(apart, *limit), reaches(apart, *limit))


def _lobbed(aimed: Shot, shortest_cm: float, cell_cm: float | None) -> Shot:
    """Exactly at the shortest range counts, and a close call there is the attacker's too (D9)."""
    if aimed.cells and cell_cm:
        shortest, apart = Length(range_cells(shortest_cm, cell_cm), 0.0), float(aimed.cells[0])
    else:
        shortest, apart = Length(shortest_cm, aimed.gap.margin_cm), aimed.gap.cm
    verdict, joins = call(shortest, apart), reaches(shortest, apart)
    if verdict is Call.IN_RANGE or (joins and not aimed.reaches):
        return aimed
    return replace(aimed, call=verdict, reaches=joins, stopped=Trait.ARTILLERY)


def _past_walls(state: State, attacker: Drawing, target: Drawing, aimed: Shot) -> Shot:
    longest_cm = max(attacker.range_cm + attacker.range_margin_cm + aimed.gap.margin_cm, aimed.gap.cm)
    walls = tuple(
        each.outline.surely
        for each in state.drawings
        if each.abilities
        and each.owner != attacker.owner
        and each.id != target.id
        and amount(each.abilities, Trait.WALL) is not None
        and not (each.surely_beyond(attacker, longest_cm) or each.surely_beyond(target, longest_cm))
    )
    clear = (
        clear_line(attacker.outline.shape, target.outline.shape, walls, aimed.gap, longest_cm) if walls else aimed.gap
    )
    if clear is None:
        return replace(aimed, call=Call.OUT_OF_RANGE, reaches=False, stopped=Trait.WALL)
    if clear == aimed.gap or aimed.cells:
        return aimed
    past = _aim(attacker, target, clear, None)
    return past if past.reaches else replace(past, stopped=Trait.WALL)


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
