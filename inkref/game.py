"""Either game without a camera, for Python programs. Moves and views are plain JSON values."""

from __future__ import annotations

import importlib
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from calibration.size import parse_size
from cards.draw.deck import load_deck
from cards.draw.house_rules import CREATURES_PRESET, load_creature_rules, load_rules
from engine.creatures import state as creatures
from engine.draw import state as draw
from engine.draw.options import DEFAULT_PRESET
from engine.draw.ring import propose_ring
from engine.records import from_record, to_record
from engine.step import check_seat

Record = dict[str, Any]

# The parts of either game's state that are promised to programs. The rest is the engine's own book-keeping.
VIEWED = ("setup", "hands", "pile", "discards", "drawings", "out", "fight", "outcome", "creatures", "victories")


class Game:
    """A game that the app deals from a seed. Make one with `Game.draw` or `Game.creatures`."""

    def __init__(self, setup: draw.Setup | creatures.Setup) -> None:
        self._package = "engine.draw" if isinstance(setup, draw.Setup) else "engine.creatures"
        self._state = self._part("game").start(setup).state

    @classmethod
    def draw(
        cls,
        names: Sequence[str],
        size: str,
        *,
        seed: int | None = None,
        rules: str | Path = DEFAULT_PRESET,
        deck: str | Path | None = None,
    ) -> Game:
        """Draw!, with the territories on the ring that the referee proposes for this board."""
        board, options, cards = parse_size(size), load_rules(rules), load_deck(Path(deck) if deck else None).cards
        board_cm = board.width_cm, board.height_cm
        territories = propose_ring(board_cm, len(names), options).outlines
        return cls(draw.Setup(tuple(names), board_cm, territories, cards, options, _or_new(seed)))

    @classmethod
    def creatures(cls, names: Sequence[str], *, seed: int | None = None, rules: str | Path = CREATURES_PRESET) -> Game:
        return cls(creatures.Setup(tuple(names), load_creature_rules(rules), _or_new(seed)))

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

    def play(self, move: Mapping[str, Any]) -> list[str]:
        """Makes the move and returns what everyone is told. A refused move raises, and changes nothing."""
        self._state, events = self._part("game").play(self._state, from_record(self._part("moves").Move, move))
        seen, heard = self._part("view").view(self._state, None, events)
        return [said for event in heard if (said := self._part("narrate").narrate(seen, event))]

    def view(self, seat: int | None = None) -> Record:
        """All that `seat` may know. None is the screen that everyone sees."""
        state = self._state
        if seat is not None:
            check_seat(seat, state.setup.names)
        seen = to_record(self._part("view").view(state, seat).state)
        round = state.turn.round if isinstance(state, draw.State) else state.round
        return {name: seen[name] for name in VIEWED if name in seen} | {"round": round}

    def _part(self, name: str) -> Any:
        """The two engines have modules of the same names, with the same functions in them."""
        return importlib.import_module(f"{self._package}.{name}")


def _or_new(seed: int | None) -> int:
    return secrets.randbits(128) if seed is None else seed
