"""What is kept of a game that bots played."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

MOST_MOVES = 20_000  # a game still going after this many is reported as unfinished


class Bot(StrEnum):
    SENSIBLE = "sensible"
    RANDOM = "random"


@dataclass(frozen=True)
class Result:
    rounds: int
    winners: tuple[int, ...]  # none if unfinished
    opening_hands: tuple[tuple[str | None, ...], ...]
    rates: Mapping[str, tuple[float, float]]  # by name: so many, out of so many
    played: tuple[frozenset[str], ...] = ()  # by seat: the cards that it played, where a game tells them apart
    boost_spread: float | None = None  # the deck's standard deviation in whatever one seat was given more of


def seat_names(players: int) -> tuple[str, ...]:
    return tuple(f"Seat {number}" for number in range(1, players + 1))
