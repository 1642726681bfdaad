"""What a game supplies so that bots can play it. The lab knows no more of any game than this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from engine.errors import RulesError
from inkref.lab.result import Bot, Result


class Table(Protocol):
    """A game, its rules and who plays it. It is sent to other processes, so it must pickle."""

    def result(self, seed: int) -> Result: ...


class Rate(NamedTuple):
    title: str
    is_share: bool


@dataclass(frozen=True)
class Request:
    """One setting to try."""

    bots: tuple[Bot, ...]  # by seat
    inputs: Mapping[str, Any]  # one for each of the bench's `inputs`, as the user gave it
    changes: Mapping[str, Any]  # whatever else was set or varied, such as house rules
    compared: bool  # with other settings, so that a change may do nothing in this one


@dataclass(frozen=True)
class Bench:
    table: Callable[[Request], Table]  # raises one of USER_ERRORS if the request cannot be played
    inputs: Mapping[str, str] = field(default_factory=dict)  # which of rules, deck and size it takes, with defaults
    rates: Mapping[str, Rate] = field(default_factory=dict)  # for each name in a result's `rates`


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
