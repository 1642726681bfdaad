"""A small Draw! table for tests: square drawings, so that distances can be read off their coordinates."""

from dataclasses import replace

import pytest
import shapely

from engine.draw.cards import Card, Kind
from engine.draw.game import play, start
from engine.draw.moves import AddObject, EndTurn
from engine.draw.options import Options
from engine.draw.state import Setup
from engine.errors import Refusal
from engine.reach import Outline

DECK = (
    Card("Cannon", Kind.OBJECT, 3, 12, 6, hit_points=5, move_cm=4, copies=10),
    Card("Castle", Kind.OBJECT, 5, 3, 10, hit_points=8, copies=10),
    Card("Archer", Kind.OBJECT, 2, 8, 4, hit_points=2, move_cm=6, copies=10),
    Card("Spikes", Kind.MODIFIER, 2, hit_points=1, copies=3),
    Card("Telescope", Kind.MODIFIER, range_cm=3, copies=3),
    Card("Charge", Kind.ATTACK, 3, copies=2),
    Card("Duck", Kind.DEFENCE, 2, copies=2),
)
HOMES = ((10, 30), (80, 30), (45, 52), (45, 8))  # each a ring 10 cm across


def square(left, top, side=2, **errors):
    return Outline(shapely.box(left, top, left + side, top + side), **errors)


def ring(x, y, radius=5):
    return Outline(shapely.Point(x, y).buffer(radius).difference(shapely.Point(x, y).buffer(radius - 0.3)))


def setup(players=2, seed=None, deck=DECK, **options):
    homes = tuple(ring(*home) for home in HOMES[:players])
    return Setup(("Red", "Blue", "Green", "Black")[:players], (90, 60), homes, deck, Options(**options), seed)


class Table:
    """A game in progress, with real cards unless there is a seed."""

    def __init__(self, players=2, round=2, hand=None, **how):
        self.state, self.events = start(setup(players, **how))
        self.state = replace(self.state, turn=replace(self.state.turn, round=round))
        if hand is not None:
            self.state = replace(self.state, hands=(tuple(hand), *self.state.hands[1:]))

    def play(self, *moves):
        for move in moves:
            self.state, self.events = play(self.state, move)
        return self

    def put(self, id, owner, card, left, top=29, **errors):
        return self.play(AddObject(owner, card, square(left, top, **errors), id))

    def pass_turns(self, count):
        for _ in range(count):
            self.play(EndTurn(self.state.to_move))
        return self

    def refuses(self, rule, move):
        with pytest.raises(Refusal) as caught:
            play(self.state, move)
        assert caught.value.rule == rule, caught.value
        return caught.value

    @property
    def objects(self):
        return [drawing.id for drawing in self.state.drawings if not drawing.territory]
