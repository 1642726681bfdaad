"""Either game without a camera, for Python programs. Moves and views are plain JSON values."""

from __future__ import annotations

import importlib
import secrets
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from cards.draw.deck import DeckSource, load_deck
from cards.draw.house_rules import CREATURES_PRESET, RulesSource, load_creature_rules, load_rules
from engine.creatures import state as creatures
from engine.draw import state as draw
from engine.draw.options import DEFAULT_PRESET
from engine.draw.ring import propose_ring
from engine.records import from_record, to_record
from engine.step import check_seat
from inkref.arguments import board_cm, player_names, whole

Record = dict[str, Any]

# The parts of either game's state that are promised to programs. The rest is the engine's own book-keeping.
VIEWED = ("setup", "hands", "pile", "discards", "drawings", "out", "fight", "outcome", "creatures", "victories")


class Game:
    """A game that the app deals from a seed. Make one with `Game.draw` or `Game.creatures`."""

    def __init__(self, setup: draw.Setup | creatures.Setup) -> None:
        self._name = "draw" if isinstance(setup, draw.Setup) else "creatures"
        self._state, self._moves = self._part("game").start(setup).state, 0

    @classmethod
    def draw(
        cls,
        names: Sequence[str],
        size: str | Sequence[float],
        *,
        seed: int | None = None,
        rules: RulesSource = DEFAULT_PRESET,
        deck: DeckSource | None = None,
    ) -> Game:
        """Draw!, with the territories on the ring that the referee proposes for this board."""
        names, sides_cm, options = player_names(names), board_cm(size), load_rules(rules)
        territories = propose_ring(sides_cm, len(names), options).outlines
        return cls(draw.Setup(names, sides_cm, territories, load_deck(deck).cards, options, _or_new(seed)))

    @classmethod
    def creatures(cls, names: Sequence[str], *, seed: int | None = None, rules: RulesSource = CREATURES_PRESET) -> Game:
        return cls(creatures.Setup(player_names(names), load_creature_rules(rules), _or_new(seed)))

    @property
    def to_move(self) -> int | None:
        """The seat whose move it is, or None once the game is over."""
        seat: int | None = self._state.to_move
        return seat

    @property
    def winners(self) -> list[str]:
        state = self._state
        if isinstance(state, draw.State):
            seats = state.outcome.winners if state.outcome else ()
        else:
            seats = () if state.winner is None else (state.winner,)
        return [state.setup.names[seat] for seat in seats]

    def legal_moves(self) -> list[Record]:
        """A move that leaves ink has an `outline` of None, to be filled in."""
        return [to_record(move) for move in self._part("legal").legal_moves(self._state)]

    def bot_move(self) -> Record:
        """A bot's move for the seat to move, from that seat's view alone. It is not made until it is played."""
        bots = importlib.import_module(f"inkref.games.{self._name}.bots")
        return to_record(bots.bot_move(self._state, Random(f"{self._state.setup.seed}/{self._moves}")))

    def play(self, move: Mapping[str, Any]) -> list[str]:
        """Makes the move and returns what everyone is told. A refused move raises, and changes nothing."""
        self._state, events = self._part("game").play(self._state, from_record(self._part("moves").Move, move))
        self._moves += 1
        seen, heard = self._part("view").view(self._state, None, events)
        return [said for event in heard if (said := self._part("narrate").narrate(seen, event))]

    def view(self, seat: int | None = None) -> Record:
        """All that `seat` may know. None is the screen that everyone sees."""
        state = self._state
        if seat is not None:
            check_seat(whole("seat", seat), state.setup.names)
        seen = to_record(self._part("view").view(state, seat).state)
        round = state.turn.round if isinstance(state, draw.State) else state.round
        return {name: seen[name] for name in VIEWED if name in seen} | {"round": round}

    def _part(self, name: str) -> Any:
        """The two engines have modules of the same names, with the same functions in them."""
        return importlib.import_module(f"engine.{self._name}.{name}")


def _or_new(seed: int | None) -> int:
    return secrets.randbits(128) if seed is None else whole("seed", seed)
