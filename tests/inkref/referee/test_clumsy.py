"""Players who do anything at all. Every answer that is offered can be given, and the game always has a way on."""

from contextlib import suppress
from random import Random

import pytest

from engine.draw import moves
from engine.draw.options import Placement, Victory
from inkref.errors import USER_ERRORS
from inkref.games.draw.taps import Begin, ChooseCard
from inkref.referee.course import Answer, Undo
from tests.inkref.referee.tables import CARDS, Table, crown_on, half_of, line, sketch

pytestmark = pytest.mark.slow

RULES = [
    {},
    {"victory": Victory.FIRST_TERRITORY, "modifiers_per_turn": 1},
    {"movement": True, "placement": Placement.ANYWHERE},
    {"instants": True, "hit_points": True},
]
PENS = [("red", "blue"), ("red", "blue", "green"), ("red", "red")]
OBJECTS = ["Cannon", "Castle", "Tower", "Ghost"]
MOST_ANSWERS = 40


class Clumsy:
    def __init__(self, seed):
        self.dice = Random(seed)
        self.table = Table(PENS[seed % len(PENS)], spot_cm=(70, 45, 84, 56), **RULES[seed % len(RULES)])
        self.drawn = []

    def act(self):
        acts = [self.play] * 4 + [self.draw, self.show, self.wipe, self.wipe, self.smudge, self.doodle, self.crown]
        self.dice.choice([*acts, self.answer, self.answer, self.tap])()

    def play(self):
        self.table.show(self.dice.choice(OBJECTS))
        game = self.table.course.record.game
        self.draw(game and game.turn.seat)

    def show(self):
        self.table.show(*self.dice.sample(sorted(CARDS), self.dice.choice([0, 1, 1, 1, 2])))

    def draw(self, seat=None):
        dice = self.dice
        home = dice.choice(self.table.homes) if seat is None else self.table.homes[seat]
        beside = dice.choice([home, *(each for each in self.drawn[-4:] if each.colour == home.colour)])
        pen = home.colour if dice.random() < 0.85 else "purple"
        toward_cm, size_cm = (dice.uniform(22, 40), dice.uniform(22, 40)), dice.choice([5.5, 5.5, 5.5, 9])
        self.drawn.append(sketch(dice.choice(OBJECTS), pen, beside, toward_cm, 1, dice.random() < 0.2, size_cm))
        self.table.write(self.drawn[-1])

    def wipe(self):
        if self.drawn:
            self.table.wipe(self.drawn.pop(self.dice.randrange(len(self.drawn))))

    def smudge(self):
        if self.drawn:
            drawing = self.drawn.pop(self.dice.randrange(len(self.drawn)))
            self.table.board.inks.append(half_of(drawing))
            self.table.wipe(drawing)

    def doodle(self):
        x, y = self.dice.uniform(2, 84), self.dice.choice([3, 50])
        self.table.write(line(self.dice.choice(["red", "blue", "black"]), (x, y), (x + 3, y + 1), (x + 1, y + 3)))

    def crown(self):
        if self.drawn:
            self.table.write(crown_on(self.dice.choice(self.drawn)))

    def answer(self):
        if questions := [each for each in self.table.questions if each.choices]:
            question = self.dice.choice(questions)
            self.table.tap(Answer(question.id, self.dice.choice(question.choices).id))

    def tap(self):
        game = self.table.course.record.game
        seat = game.to_move if game else 0
        taps = [Undo(), moves.EndTurn(seat), ChooseCard(seat, self.dice.choice(sorted(CARDS))), Begin()]
        with suppress(*USER_ERRORS):
            self.table.tap(self.dice.choice(taps))


@pytest.mark.parametrize("seed", range(4))
def test_no_muddle_is_a_dead_end(seed):
    players = Clumsy(seed)
    table = players.table
    for _ in range(20):
        players.act()
        assert not any("cannot make sense" in hint for hint in table.hints)
        for question in table.questions:
            for choice in question.choices:
                table.course.would_say(choice.calls)
    for _ in range(MOST_ANSWERS):
        players.answer()
    assert table.questions == ()
    if (game := table.course.record.game) and not game.outcome:
        table.tap(moves.EndTurn(game.turn.seat, allow=("D2",)))
        assert table.state.turn != game.turn or table.state.outcome
