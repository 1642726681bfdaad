"""A game of Draw! at one moment. A card is its name, or None where it is not known. Seats count from 0."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from engine.draw.abilities import Ability
from engine.draw.cards import Card, Wild, in_play
from engine.draw.ink import Ink
from engine.draw.options import Options
from engine.errors import Refusal
from engine.events import Cards
from engine.step import RULES_VERSION


@dataclass(frozen=True)
class Setup:
    """All that is needed, with the moves, to replay a game. It holds the seed, so it is secret."""

    names: tuple[str, ...]
    board_cm: tuple[float, float]
    territories: tuple[Ink, ...]  # one for each name
    deck: tuple[Card, ...]
    options: Options
    seed: int | None = None  # the app deals from this; None is real cards
    rules_version: int = RULES_VERSION

    @cached_property
    def cards(self) -> dict[str, Card]:
        """The cards in play by name, as the house rules leave them."""
        return {card.name: card for card in in_play(self.deck, self.options)}


@dataclass(frozen=True)
class Drawing:
    """An object or a territory. Its numbers include its modifiers, and `hit_points` is what it has left."""

    id: str
    owner: int
    outline: Ink
    power: int
    hit_points: int
    range_cm: float = 0.0
    range_margin_cm: float = 0.0
    size_cm: float | None = None  # the room its card allows, if the card is known
    move_cm: float | None = None  # None if the card is not known
    card: str | None = None
    modifiers: Cards = ()
    territory: bool = False
    abilities: tuple[Ability, ...] = ()  # its card's, then its modifiers'
    wild: Wild | None = None  # as it was drawn, before any modifier

    @cached_property
    def box_cm(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom of all the ink that may be part of it."""
        return self.outline.possibly.bounds

    def surely_beyond(self, other: "Drawing", cm: float) -> bool:
        """A quick test by boxes, which spares most pairs from being measured."""
        a, b = self.box_cm, other.box_cm
        apart_cm = math.hypot(max(a[0] - b[2], b[0] - a[2], 0.0), max(a[1] - b[3], b[1] - a[3], 0.0))
        mine, theirs = self.outline, other.outline
        # Twice the errors, since `gap` takes its margin at the measured length, which may be well over the boxes'.
        slack_cm = 2 * (mine.edge_error_cm + theirs.edge_error_cm + apart_cm * (mine.scale_error + theirs.scale_error))
        return apart_cm - slack_cm > cm


@dataclass(frozen=True)
class Fight:
    """An attack that waits for the defender's instants."""

    attackers: tuple[str, ...]
    target: str
    defender: int
    power: int  # with abilities and the attacker's instants


@dataclass(frozen=True)
class Turn:
    seat: int
    round: int
    played: bool = False  # the turn's one card has been played or discarded, or an object has moved instead
    modifiers: int = 0  # played on top of that, under `modifiers_per_turn`
    drawn: str | None = None  # the id of the object drawn this turn
    eventful: bool = False  # a card was played or something was erased (D12)
    attacks: int = 0  # made so far, under `attacks_per_turn`


class Ending(StrEnum):
    LAST_STANDING = "last_standing"
    TERRITORY_TAKEN = "territory_taken"
    QUIET_ROUND = "quiet_round"
    ROUND_LIMIT = "round_limit"


@dataclass(frozen=True)
class Outcome:
    winners: tuple[int, ...]
    ending: Ending

    @property
    def knockout(self) -> bool:
        return self.ending in (Ending.LAST_STANDING, Ending.TERRITORY_TAKEN)


@dataclass(frozen=True)
class State:
    setup: Setup
    real_cards: bool
    drawings: tuple[Drawing, ...]  # what stands on the board, oldest first
    hands: tuple[Cards, ...]
    pile: Cards
    turn: Turn
    discards: Cards = ()  # a card goes here as soon as it is played
    shuffles: int = 0
    erased: tuple[str, ...] = ()  # ids, which are never used again
    out: tuple[int, ...] = ()
    conquerors: tuple[int, ...] = ()  # seats that have taken a territory
    quiet_turns: int = 0
    fight: Fight | None = None
    outcome: Outcome | None = None

    @property
    def to_move(self) -> int | None:
        if self.outcome:
            return None
        return self.fight.defender if self.fight else self.turn.seat

    @property
    def seats_in(self) -> tuple[int, ...]:
        return tuple(seat for seat in range(len(self.hands)) if seat not in self.out)

    def objects(self, seat: int) -> tuple[Drawing, ...]:
        return tuple([drawing for drawing in self.drawings if drawing.owner == seat and not drawing.territory])

    def power(self, seat: int) -> int:
        return sum(drawing.power for drawing in self.objects(seat))

    def drawing(self, id: str) -> Drawing:
        for drawing in self.drawings:
            if drawing.id == id:
                return drawing
        if id in self.erased:
            raise Refusal("D13", "That drawing is already out of the game. Wiping it away is not a move.", about=(id,))
        raise Refusal("D7", f"There is no drawing called {id!r} on the board.")


def territory_id(seat: int) -> str:
    return f"territory-{seat}"
