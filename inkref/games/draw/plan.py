"""What is chosen before a game of Draw! begins."""

from dataclasses import dataclass
from functools import cached_property

from engine.draw.cards import Card
from engine.draw.options import Options
from engine.draw.state import Setup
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
    pen_names: tuple[tuple[str, str], ...] = ()  # in a rematch: each pen, and who drew with it
    rules_version: int = RULES_VERSION
    bots: tuple[int, ...] = ()  # the seats that the app plays, in the order of play
    doodles: tuple[tuple[str, str], ...] = ()  # each card whose picture is not named after it, and that picture

    @property
    def people(self) -> int | None:
        return (self.players or 2) - len(self.bots) if self.bots else self.players

    @cached_property
    def cards(self) -> dict[str, Card]:
        """Those in play, by name."""
        return Setup((), self.board_cm, (), self.deck, self.options).cards
