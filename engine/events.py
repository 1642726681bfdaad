"""What happens alike in both games, and how it is told."""

from dataclasses import dataclass
from typing import Literal

Cards = tuple[str | None, ...]  # None is a card that is not known


@dataclass(frozen=True)
class CardsTaken:
    seat: int
    cards: Cards
    kind: Literal["cards_taken"] = "cards_taken"


@dataclass(frozen=True)
class Reshuffled:
    kind: Literal["reshuffled"] = "reshuffled"


@dataclass(frozen=True)
class TurnBegan:
    seat: int
    round: int
    kind: Literal["turn_began"] = "turn_began"


@dataclass(frozen=True)
class Overruled:
    """The table allowed what `rule` forbids."""

    rule: str
    objection: str
    kind: Literal["overruled"] = "overruled"


SharedEvent = CardsTaken | Reshuffled | TurnBegan | Overruled


def narrate_shared(names: tuple[str, ...], event: SharedEvent) -> str:
    match event:
        case CardsTaken(seat, cards):
            return f"{names[seat]} takes {'a card' if len(cards) == 1 else f'{len(cards)} cards'}."
        case Reshuffled():
            return "The discards are shuffled into the pile."
        case TurnBegan(seat, number):
            return f"Round {number}: {names[seat]}'s turn."
        case Overruled(_, objection):
            return f"The table overrules the referee, who said: {objection}"
