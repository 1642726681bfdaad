"""What both games share: the result of a move, and the scratch pad on which it is worked out."""

from typing import Any, Generic, NamedTuple, TypeVar

from engine.errors import Refusal, RulesError
from engine.events import Overruled

S = TypeVar("S")
E = TypeVar("E")
T = TypeVar("T")

# Goes up when an old log would no longer replay as it was played.
RULES_VERSION = 1


class Step(NamedTuple, Generic[S, E]):
    state: S
    events: tuple[E, ...]


class Draft(Generic[S, E]):
    """A move being worked out. A refusal throws the draft away, so half a move is never seen."""

    def __init__(self, state: S, allow: tuple[str, ...] = ()) -> None:
        self.state = state
        self.allow = allow
        self.events: list[E | Overruled] = []

    def change(self, **fields: Any) -> None:
        self.state = changed(self.state, **fields)

    def tell(self, event: E) -> None:
        self.events.append(event)

    def protest(self, rule: str, message: str, *about: str) -> None:
        """Refuses the move, unless the table has allowed it."""
        if rule not in self.allow:
            raise Refusal(rule, message, True, about)
        self.events.append(Overruled(rule, message))

    def done(self) -> Step[S, E | Overruled]:
        return Step(self.state, tuple(self.events))


def changed(frozen: T, **fields: Any) -> T:
    """`dataclasses.replace` without running `__init__` again: a playtest makes millions of these copies."""
    copy = object.__new__(type(frozen))
    object.__setattr__(copy, "__dict__", frozen.__dict__ | fields)
    return copy


def put(row: tuple[T, ...], index: int, value: T) -> tuple[T, ...]:
    values = list(row)
    values[index] = value
    return tuple(values)


def without(row: tuple[T, ...], value: T) -> tuple[T, ...]:
    """`row` less the first `value` in it."""
    index = row.index(value)
    return row[:index] + row[index + 1 :]


def check_seat(seat: int, names: tuple[str, ...]) -> None:
    if not 0 <= seat < len(names):
        raise RulesError(f"There is no seat {seat}. This game's seats are 0 to {len(names) - 1}.")


def check_version(rules_version: int) -> None:
    if rules_version > RULES_VERSION:
        raise RulesError(
            f"This game was played under rules version {rules_version}, and this inkref knows up to "
            f"{RULES_VERSION}. Update inkref."
        )
