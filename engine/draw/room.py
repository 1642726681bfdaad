"""Where a chosen card may be drawn, and what it would reach from there: a guide for the screen, not a ruling.

It takes the drawing to be stretched straight toward its target.
"""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from engine.draw.abilities import Trait, amount
from engine.draw.cards import Kind, Wild
from engine.draw.grid import cells, range_cells
from engine.draw.hands import look_up
from engine.draw.ink import Ink
from engine.draw.options import Placement
from engine.draw.placement import link_cm
from engine.draw.plays import from_card
from engine.draw.shots import attack_power, beats, defence, prospect, range_against, targets
from engine.draw.state import Drawing, State
from engine.draw.wild import chosen, suggestions
from engine.reach import Outline

SMOOTHING_CM = 0.05  # finer than a pen is aimed, and it keeps the shapes small
SPARE_CM = 0.15  # more than smoothing takes off a shape, so that a place on its very edge is still allowed
VIEWPOINT_STEP_CM = 0.5  # between the points of a target from which the way past a wall is looked for
SHADOW_CM = 1e5  # so long that the chord across its end never cuts the board


@dataclass(frozen=True)
class Target:
    id: str
    area: Ink  # ink drawn here is in range of it
    wins: bool  # with the objects that reach it already


@dataclass(frozen=True)
class Room:
    """Any of these shapes may be empty."""

    touch: Ink  # some of the ink must lie here (D5)
    space: Ink  # and all of it here (D3)
    centres: Ink  # a disc of the card's full size may have its middle here
    reach: Ink  # all that is in range of some part of that space
    targets: tuple[Target, ...]


def room(state: State, seat: int, name: str, wild: Wild | None = None) -> Room:
    """A wild card whose numbers are yet to be chosen is shown with its longest suggested ones."""
    options, card = state.setup.options, look_up(state, name, Kind.OBJECT)
    card = chosen(card, wild or next(iter(suggestions(card, options.scale)), None), options.scale)
    board = shapely.box(0, 0, *state.setup.board_cm)
    shapes = {each.id: _shape(each) for each in state.drawings}
    own = shapely.union_all([shapes[each.id] for each in state.drawings if each.owner == seat])
    taken = [shapes[each.id] for each in state.drawings if not (each.territory and each.owner == seat)]
    free = board.difference(shapely.union_all(taken))
    anywhere = options.placement == Placement.ANYWHERE
    touch = free if anywhere else _grown(own, link_cm(options, card.abilities)).intersection(free)
    space = _grown(touch, card.size_cm).intersection(free)
    new, found = from_card("", seat, Outline(space), card), []
    for target in targets(state, seat):
        area = _in_range(state, new, target, shapes[target.id]).intersection(space)
        if area.area > 0:
            others = [state.drawing(each.attacker) for each in prospect(state, seat, target).shots if each.reaches]
            wins = beats(options, attack_power([new, *others], target), defence(target))
            found.append(Target(target.id, Outline(area), wins))
    reach = _grown(space, card.range_cm).intersection(board)
    radius_cm = card.size_cm / 2
    centres = _grown(touch, radius_cm - SPARE_CM).intersection(_grown(free, -radius_cm - SPARE_CM))
    return Room(Outline(touch), Outline(space), Outline(centres), Outline(reach), tuple(found))


def _in_range(state: State, attacker: Drawing, target: Drawing, shape: BaseGeometry) -> BaseGeometry:
    """Where the attacker's nearest ink must lie. `shape` is the target's."""
    options, range_cm = state.setup.options, range_against(attacker, target)
    shortest_cm = amount(attacker.abilities, Trait.ARTILLERY)
    if options.grid:
        cell_cm = options.grid_cell_cm
        area = _cells_round(target, range_cells(range_cm, cell_cm), cell_cm)
        blind = shortest_cm and _cells_round(target, range_cells(shortest_cm, cell_cm) - 1, cell_cm)
    else:
        area, blind = _grown(shape, range_cm), shortest_cm and _grown(shape, shortest_cm)
    if shortest_cm is not None:  # it fires over walls
        return area.difference(blind) if blind else area
    walls = [
        each.outline.shape.convex_hull
        for each in state.drawings
        if amount(each.abilities, Trait.WALL) is not None and each.owner != attacker.owner and each is not target
        if each.outline.shape.intersects(area)
    ]
    return area.difference(_walled_off(shape, walls, range_cm)) if walls else area


def _cells_round(target: Drawing, count: int, cell_cm: float) -> BaseGeometry:
    inked = cells(target.outline.shape, cell_cm).T
    return shapely.union_all(shapely.box(*((inked - count) * cell_cm), *((inked + 1 + count) * cell_cm)))


def _walled_off(target: BaseGeometry, walls: list[BaseGeometry], range_cm: float) -> BaseGeometry:
    """Where a wall hides some of the target, and no part that it leaves in view is within range."""
    points = shapely.get_coordinates(target.convex_hull.segmentize(VIEWPOINT_STEP_CM))
    shadows = [shapely.union_all([_shadow(wall, point) for wall in walls]) for point in points]
    views = shapely.difference(shapely.buffer(shapely.points(points), range_cm, quad_segs=6), shadows)
    return shapely.union_all(shadows).difference(shapely.union_all(views))


def _shadow(wall: BaseGeometry, light: NDArray[np.float64]) -> BaseGeometry:
    corners = shapely.get_coordinates(wall)
    rays = corners - light
    far = light + SHADOW_CM * rays / np.linalg.norm(rays, axis=1, keepdims=True).clip(SMOOTHING_CM)
    return shapely.MultiPoint([*corners, *far]).convex_hull


def _shape(drawing: Drawing) -> BaseGeometry:
    ink = drawing.outline.shape
    return (ink.convex_hull if drawing.territory else ink).simplify(SMOOTHING_CM).buffer(SMOOTHING_CM / 2, 1)


def _grown(shape: BaseGeometry, cm: float) -> BaseGeometry:
    return shape.buffer(cm, 8).simplify(SMOOTHING_CM / 2)
