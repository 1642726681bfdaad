"""What a game supplies so that bots can play it."""

from typing import Protocol

from engine.errors import RulesError


class Dealt(Protocol):
    @property
    def to_move(self) -> int | None: ...

    @property
    def real_cards(self) -> bool: ...


def seat_for_bot(state: Dealt) -> int:
    if state.real_cards:
        raise RulesError("A bot cannot hold real cards. Let the app deal.")
    if state.to_move is None:
        raise RulesError("The game is over, so there is no move to make.")
    return state.to_move
