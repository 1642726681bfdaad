"""Whole games of Draw! between bots."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from random import Random
from statistics import pstdev
from typing import Any

from cards.draw.card_forms import SECTIONS
from cards.draw.deck import DECKS, Deck, from_fields, load_deck
from cards.draw.deck_export import deck_as_fields
from cards.draw.forms import as_choice, field_named, plain
from cards.draw.house_rules import load_rules, with_rules
from engine.draw.cards import Card, Kind, in_play
from engine.draw.events import Attacked, CardsTaken, Drawn, Erased, Event, Modified, Settled, TurnBegan
from engine.draw.game import play, start
from engine.draw.moves import Move
from engine.draw.options import DEFAULT_PRESET, Options
from engine.draw.ring import check_players, propose_ring
from engine.draw.state import Setup, State
from engine.draw.view import view
from engine.draw.wild import POWER_COST
from engine.step import Step, changed
from inkref.arguments import board_cm
from inkref.errors import RequestError
from inkref.games.draw.bots import random_bot, sensible_bot
from inkref.lab.bench import Bench, Rate, Request
from inkref.lab.result import MOST_MOVES, Bot, Result, seat_names

_BOTS = {Bot.SENSIBLE: sensible_bot, Bot.RANDOM: random_bot}
_SOURCE = "The setting"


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
        played: list[set[str | None]] = [set() for _ in self.bots]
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
                    played[event.drawing.owner].add(event.drawing.card)
                    drawn += 1
                elif isinstance(event, Modified):
                    played[event.drawing.owner].add(event.card)
                    modifiers += 1
                elif isinstance(event, Attacked):
                    played[event.seat].update(event.instants)
                elif isinstance(event, Settled):
                    played[event.target.owner].update(event.instants)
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
        cards = tuple(frozenset(filter(None, names)) for names in played)
        return Result(step.state.turn.round, winners, tuple(hands.values()), rates, cards, self._boost_spread)

    @cached_property
    def _boost_spread(self) -> float | None:
        """The standard deviation of the boosted number, over the objects in play that have one of their own."""
        objects = [card for card in in_play(self.deck, self.options) if card.kind is Kind.OBJECT and not card.budget]
        if not self.boost or not objects:
            return None
        return pstdev(float(getattr(card, self.boost.field)) for card in objects for _ in range(card.copies))


def _boosted(setup: Setup, boost: Boost) -> Setup:
    """The same cards as one seat reads them. An object takes its numbers when it is drawn, so they stay with it."""

    def more(card: Card) -> Card:
        budget = card.budget and card.budget + (POWER_COST if boost is Boost.POWER else 1)
        return replace(card, budget=budget, **{boost.field: getattr(card, boost.field) + 1})

    # `cards` is worked out once and kept, so this takes its place with the house rules already applied.
    return changed(setup, cards={name: more(it) if it.kind is Kind.OBJECT else it for name, it in setup.cards.items()})


def _table(request: Request) -> DrawTable:
    rules, deck = dict(request.changes), load_deck(request.inputs["deck"])
    try:
        boost = as_choice(rules.pop("boost", "none"), ["none", *Boost])
    except ValueError as error:
        raise RequestError(f"boost: {error}") from None
    if card_changes := {name: rules.pop(name) for name in request.changes if "." in name}:
        deck = _changed(deck, card_changes)
    options = with_rules(load_rules(request.inputs["rules"]), rules, request.compared, _SOURCE)
    sides_cm = board_cm(request.inputs["size"])
    table = DrawTable(request.bots, options, deck.cards, sides_cm, None if boost == "none" else Boost(boost))
    start(table.setup(0))  # the deal refuses a mix that makes no sense
    return table


def _changed(deck: Deck, changes: dict[str, Any]) -> Deck:
    """The deck with each CARD.FIELD given its value, which is checked as a deck file's would be."""
    fields = deck_as_fields(deck)
    cards = {plain(card["name"]): card for section in SECTIONS.values() for card in fields.get(section, ())}
    for key, value in changes.items():
        name, _, field = key.rpartition(".")
        if (card := cards.get(plain(name))) is None:
            homes = [home for home in DECKS if plain(name) in map(plain, load_deck(home).tags)]
            cure = f"It is in the deck {homes[0]}." if homes else "Check its spelling."
            raise RequestError(f"{deck.name} has no card called {name!r}. {cure}")
        card[field_named(field, card) or field] = value
    return from_fields(fields, _SOURCE, deck.name)


PLAYTEST = Bench(
    _table,
    {"rules": DEFAULT_PRESET, "deck": "standard", "size": "90x60"},
    {
        "knockouts": Rate("Ended by a knockout", True),
        "erased_within_a_round": Rate("Drawings erased within a round", True),
        "modifiers_per_turn": Rate("Modifiers played per turn", False),
        "boosted_seat_wins": Rate("Won by the boosted seat", True),
    },
)
