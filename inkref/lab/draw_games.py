"""Whole games of Draw! between bots."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from random import Random
from statistics import pstdev

from engine.draw.cards import Card, Kind, in_play
from engine.draw.events import CardsTaken, Drawn, Erased, Event, Modified, TurnBegan
from engine.draw.game import play, start
from engine.draw.moves import Move
from engine.draw.options import Options
from engine.draw.ring import check_players, propose_ring
from engine.draw.state import Setup, State
from engine.draw.view import view
from engine.step import Step, changed
from inkref.lab.draw_bots import random_bot, sensible_bot
from inkref.lab.result import MOST_MOVES, Bot, Result, seat_names

_BOTS = {Bot.SENSIBLE: sensible_bot, Bot.RANDOM: random_bot}


class Boost(StrEnum):
    """One seat gets a point or a cm more of this on every object. How often it then wins shows the worth."""

    POWER = "power"
    RANGE = "range"
    SIZE = "size"

    @property
    def field(self) -> str:
        return "power" if self is Boost.POWER else f"{self}_cm"


@dataclass(frozen=True)
class DrawTable:
    bots: tuple[Bot, ...]  # by seat
    options: Options
    deck: tuple[Card, ...]
    board_cm: tuple[float, float]
    boost: Boost | None = None  # goes to each seat in turn, from game to game

    def setup(self, seed: int) -> Setup:
        check_players(len(self.bots))
        ring = propose_ring(self.board_cm, len(self.bots), self.options)
        return Setup(seat_names(len(self.bots)), self.board_cm, ring.outlines, self.deck, self.options, seed)

    def steps(self, seed: int) -> Iterator[tuple[Move | None, Step[State, Event]]]:
        """The deal, with no move, and then each move with what came of it."""
        step, dice = start(self.setup(seed)), Random(seed)
        yield None, step
        setups = [step.state.setup] * len(self.bots)
        if self.boost:
            setups[seed % len(self.bots)] = _boosted(step.state.setup, self.boost)
        for _ in range(MOST_MOVES):
            if (seat := step.state.to_move) is None:
                return
            state = changed(step.state, setup=setups[seat])
            move = _BOTS[self.bots[seat]](view(state, seat).state, dice)
            step = play(state, move)
            yield move, step

    def result(self, seed: int) -> Result:
        hands: dict[int, tuple[str | None, ...]] = {}
        fresh: dict[int, str] = {}  # by seat: the object drawn since their turn last began
        drawn = short_lived = modifiers = turns = 0
        for _, step in self.steps(seed):
            for event in step.events:
                if isinstance(event, CardsTaken):
                    hands.setdefault(event.seat, event.cards)
                elif isinstance(event, TurnBegan):
                    fresh.pop(event.seat, None)
                    turns += 1
                elif isinstance(event, Drawn):
                    fresh[event.drawing.owner] = event.drawing.id
                    drawn += 1
                elif isinstance(event, Modified):
                    modifiers += 1
                elif isinstance(event, Erased) and event.why != "owner_out":
                    short_lived += fresh.get(event.drawing.owner) == event.drawing.id
        outcome = step.state.outcome
        rates: dict[str, tuple[float, float]] = {
            "knockouts": (int(bool(outcome and outcome.knockout)), 1),
            "erased_within_a_round": (short_lived, drawn),
            "modifiers_per_turn": (modifiers, turns),
        }
        winners = outcome.winners if outcome else ()
        if self.boost:
            rates["boosted_seat_wins"] = (1 / len(winners) if seed % len(self.bots) in winners else 0, 1)
        return Result(step.state.turn.round, winners, tuple(hands.values()), rates)

    def spread(self, boost: Boost) -> float:
        """The standard deviation of that number over the objects in play."""
        objects = [card for card in in_play(self.deck, self.options) if card.kind is Kind.OBJECT]
        return pstdev(float(getattr(card, boost.field)) for card in objects for _ in range(card.copies))


def _boosted(setup: Setup, boost: Boost) -> Setup:
    """The same cards as one seat reads them. An object takes its numbers when it is drawn, so they stay with it."""
    deck = tuple(
        replace(card, **{boost.field: getattr(card, boost.field) + 1}) if card.kind is Kind.OBJECT else card
        for card in setup.cards.values()
    )
    return replace(setup, deck=deck, options=replace(setup.options, size_spread=1.0))
