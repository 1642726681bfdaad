"""What is chosen before a game of Draw! begins."""

from dataclasses import dataclass

from engine.draw.cards import Card
from engine.draw.options import Options
from engine.step import RULES_VERSION
from inkref.referee.calls import BoxCm


@dataclass(frozen=True)
class Plan:
    board_cm: tuple[float, float]
    deck: tuple[Card, ...]
    options: Options
    tags: tuple[tuple[str, str], ...] = ()  # each card's name, and the word that its printed tag is made from
    seed: int | None = None  # the app deals from this, so it is secret; None is real cards
    players: int | None = None  # if known: the ring is proposed for them, and play waits for all their territories
    spot_cm: BoxCm | None = None  # where a card is laid to play it; None is anywhere on the board
    rules_version: int = RULES_VERSION
