"""A table to play Draw! at by hand, with the ink given to the referee as geometry."""

from copy import copy
from dataclasses import replace
from functools import cache

import numpy as np
import shapely

from engine.draw.cards import Card, Kind
from engine.draw.options import Options
from inkref.games.draw.plan import Plan
from inkref.games.draw.referee import REFEREE
from inkref.games.draw.taps import Begin
from inkref.referee.course import Answer, Course, Entry
from tools.games.table import PlainBoard
from tools.render.drawings import PENS, Ink, draw, territory
from tools.render.sketch import Stroke

DECK = (
    Card("Cannon", Kind.OBJECT, 4, 6, 7, 6, 5, copies=4),
    Card("Castle", Kind.OBJECT, 3, 3, 7, 9, 5, copies=4),
    Card("Tower", Kind.OBJECT, 6, 2, 7, 9, 0, copies=4),
    Card("Ghost", Kind.OBJECT, 2, 6, 7, 3, 9, copies=4),
    Card("Crown", Kind.MODIFIER, 2, copies=4),
    Card("Wings", Kind.MODIFIER, 0, 2, copies=2),
    Card("Meteor", Kind.ATTACK, 3, copies=2),
    Card("Wall", Kind.DEFENCE, 3, copies=2),
)
CARDS = {card.name: card for card in DECK}
HOMES_CM = ((15, 30), (47, 30), (31, 52))


class Table:
    def __init__(self, pens=("red", "blue"), begin=True, seed=None, spot_cm=None, **rules):
        self.course = Course(REFEREE, Plan((90, 60), DECK, Options(**rules), seed=seed, spot_cm=spot_cm))
        self.board, self.sight, self.said, self.asked = PlainBoard(), None, [], []
        self.homes = [territory(at, pen, size_cm=10) for at, pen in zip(HOMES_CM, pens, strict=False)]
        self.look()
        for home in self.homes:
            self.write(home)
        if begin:
            self.tap(Begin())

    @property
    def state(self):
        return self.course.record.state

    @property
    def objects(self):
        return [(each.owner, each.card) for each in self.state.drawings if not each.territory]

    @property
    def topics(self):
        return [question.topic for question in self.questions]

    def rematch(self, **plan):
        """A new game, whose camera starts on the board as it is."""
        self.course, self.said, self.asked = Course(REFEREE, replace(self.course.record.plan, **plan)), [], []
        self.look(first=True)

    def look(self, **more):
        self.sight = self.board.look(**more).sight
        self._judge()

    def show(self, *cards, **more):
        self.board.cards = ()
        self.look()
        self.board.cards = cards
        self.look(**more)

    def write(self, *things):
        self.board.inks += _inks(things)
        self.look()

    def wipe(self, *things, **more):
        self.board.inks = [ink for ink in self.board.inks if ink not in _inks(things)]
        self.look(**more)

    def play(self, card, pen, beside, toward_cm, label=False):
        self.show(card)
        drawing = sketch(card, pen, beside, toward_cm, label=label)
        self.write(drawing)
        return drawing

    def tap(self, tap, seat=None):
        self._enter(self.course.tapped(tap, seat, self.sight, self.questions))
        self._judge()

    def answer(self, choice):
        self.tap(Answer(self.questions[0].id, choice))

    def _judge(self):
        found = self.course.judge(self.sight)
        self._enter(Entry(len(self.course.entries) + 1, "camera", found.calls, found.said))
        self.questions, self.hints = found.questions, found.hints
        self.asked += [question.text for question in found.questions]

    def _enter(self, entry):
        self.course.enter(entry)
        self.said += entry.said


def face_off(reds="Cannon", blues="Castle", **rules):
    """Round 2, with Red's second object just drawn about 4 cm from Blue's first."""
    table = copy(_faced_off(reds, blues, **rules))
    table.course, table.board = copy(table.course), copy(table.board)
    for part in table, table.course, table.board:
        vars(part).update({name: list(value) for name, value in vars(part).items() if isinstance(value, list)})
    return table


@cache
def _faced_off(reds, blues, **rules):
    table = Table(**rules)
    table.red_first = table.play("Ghost", "red", table.homes[0], (30, 30))
    table.blue = table.play(blues, "blue", table.homes[1], (35, 30))
    table.red = table.play(reds, "red", table.red_first, (40, 30))
    assert table.objects == [(0, "Ghost"), (1, blues), (0, reds)], table.questions
    return table


def sketch(name, pen, beside, toward_cm, gap_cm=1.0, label=False, size_cm=5.5, seed=0):
    numbers = {"power": CARDS[name].power, "range_cm": CARDS[name].range_cm} if label else {}
    return draw(
        {"Tower": "castle"}.get(name, name.lower()), toward_cm, pen, size_cm=size_cm, seed=seed, **numbers
    ).at_gap(beside, gap_cm)


def line(pen, *points_cm):
    return Ink.of([Stroke(np.array(points_cm, float))], PENS[pen])


def crown_on(drawing):
    x, y = drawing.centre_cm
    return line(drawing.colour, (x - 1, y + 0.6), (x - 1, y - 0.6), (x, y + 0.2), (x + 1, y - 0.6), (x + 1, y + 0.6))


def half_of(drawing):
    """What is left when an eraser has taken a good half of it."""
    left, top, _, bottom = drawing.shape.bounds
    kept = drawing.shape.intersection(shapely.box(left, top, drawing.centre_cm[0] - 0.8, bottom))
    return replace(drawing.body, shape=kept)


def _inks(things):
    return [ink for thing in things for ink in getattr(thing, "inks", [thing])]
