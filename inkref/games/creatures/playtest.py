"""Whole games of Creature Battles between bots."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from cards.draw.house_rules import CREATURES_PRESET, load_creature_rules, with_rules
from engine.creatures.events import BattleFought, Event
from engine.creatures.game import play, start
from engine.creatures.moves import Move
from engine.creatures.state import Options, Setup, State
from engine.creatures.view import view
from engine.step import Step
from inkref.games.creatures.bots import random_bot, sensible_bot
from inkref.lab.bench import Bench, Rate, Request
from inkref.lab.result import MOST_MOVES, Bot, Result, seat_names

_BOTS = {Bot.SENSIBLE: sensible_bot, Bot.RANDOM: random_bot}


@dataclass(frozen=True)
class CreatureTable:
    bots: tuple[Bot, ...]  # by seat
    options: Options

    def setup(self, seed: int) -> Setup:
        return Setup(seat_names(len(self.bots)), self.options, seed)

    def steps(self, seed: int) -> Iterator[tuple[Move | None, Step[State, Event]]]:
        """The deal, with no move, and then each move with what came of it."""
        step, dice = start(self.setup(seed)), Random(seed)
        yield None, step
        for _ in range(MOST_MOVES):
            if (seat := step.state.to_move) is None:
                return
            move = _BOTS[self.bots[seat]](view(step.state, seat).state, dice)
            step = play(step.state, move)
            yield move, step

    def result(self, seed: int) -> Result:
        steps = self.steps(seed)
        state = next(steps)[1].state
        hands, battles, lull_rounds, lulls = state.hands, 0, 0.0, 0
        fought: dict[int, float] = {}  # by seat: when their last creature was lost or set aside, in rounds
        for _, step in steps:
            now = state.round + (state.turn or 0) / len(self.bots)
            state = step.state
            if isinstance(event := step.events[0], BattleFought):
                battles += 1
                fought |= dict.fromkeys(event.seats, now)
            for seat in [seat for seat in fought if state.complete(seat)]:
                lull_rounds += now - fought.pop(seat)
                lulls += 1
        rates = {"battles_per_game": (battles, 1), "lull_rounds": (lull_rounds, lulls)}
        return Result(state.round, () if state.winner is None else (state.winner,), hands, rates)


def _table(request: Request) -> CreatureTable:
    options = with_rules(load_creature_rules(request.inputs["rules"]), request.changes, source="The setting")
    table = CreatureTable(request.bots, options)
    start(table.setup(0))  # the deal refuses a mix that makes no sense
    return table


PLAYTEST = Bench(
    _table,
    {"rules": CREATURES_PRESET},
    {
        "battles_per_game": Rate("Battles per game", False),
        "lull_rounds": Rate("Rounds to rebuild after a battle", False),
    },
)
