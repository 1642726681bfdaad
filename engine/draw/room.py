"""Where a chosen card may be drawn, and what it would reach from there: a guide for the screen, not a ruling.

It takes the drawing to be stretched straight toward its target, and leaves out walls and the grid.
"""

from dataclasses import dataclass

import shapely
from shapely.geometry.base import BaseGeometry

from engine.draw.abilities import Trait, amount
from engine.draw.cards import Kind, Wild
from engine.draw.hands import look_up
from engine.draw.ink import Ink
from engine.draw.options import Placement
from engine.draw.placement import link_cm
from engine.draw.plays import from_card
from engine.draw.shots import attack_power, beats, defence, prospect, range_against, targets
from engine.draw.state import Drawing, State
from engine.draw.wild import chosen, suggestions
from engine.reach import Outline

SMOOTHING_CM = 0.1  # finer than a pen is aimed, and it keeps the shapes small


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
        area = _grown(shapes[target.id], range_against(new, target)).intersection(space)
        area = area.difference(_grown(shapes[target.id], amount(card.abilities, Trait.ARTILLERY) or 0))
        if area.area > 0:
            others = [state.drawing(each.attacker) for each in prospect(state, seat, target).shots if each.reaches]
            wins = beats(options, attack_power([new, *others], target), defence(target))
            found.append(Target(target.id, Outline(area), wins))
    reach = _grown(space, card.range_cm).intersection(board)
    return Room(Outline(touch), Outline(space), Outline(reach), tuple(found))


def _shape(drawing: Drawing) -> BaseGeometry:
    ink = drawing.outline.shape
    return (ink.convex_hull if drawing.territory else ink).simplify(SMOOTHING_CM).buffer(SMOOTHING_CM / 2, 1)


def _grown(shape: BaseGeometry, cm: float) -> BaseGeometry:
    return shape.buffer(cm, 6).simplify(SMOOTHING_CM / 2)
