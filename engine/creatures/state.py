"""A game of Creature Battles at one moment. A card is its code, or None where it is not known."""

from dataclasses import dataclass

from engine.creatures.cards import PACK, PARTS
from engine.creatures.layout import Layout
from engine.errors import RulesError
from engine.events import Cards
from engine.step import RULES_VERSION

SEATS_PER_DECK = 4
MOST_DECKS = 2
LIMITS = {"decks": (1, MOST_DECKS), "victories": (1, 9), "hand_size": (1, 8)}


@dataclass(frozen=True)
class Options:
    decks: int | None = None  # None: as few as the players need
    layout: Layout = Layout.COLUMN
    two_parts_to_win: bool = False  # C7: one part and two draws is then a tie
    regrow: bool = False  # house rule: after a battle, each fighter at once plays a card on their new creature
    victories: int = 3
    hand_size: int = 3

    def __post_init__(self) -> None:
        for name, (least, most) in LIMITS.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise RulesError(f"{name} is {value}. It must be from {least} to {most}.")


@dataclass(frozen=True)
class Setup:
    names: tuple[str, ...]
    options: Options = Options()
    seed: int | None = None  # the app deals from this; None is real cards
    follow_turns: bool = True  # False, for real cards: know only who has which parts, the battles and the victories
    rules_version: int = RULES_VERSION

    @property
    def decks(self) -> int:
        one_serves = len(self.names) <= SEATS_PER_DECK and self.cards_needed <= len(PACK)
        return self.options.decks or (1 if one_serves else MOST_DECKS)

    @property
    def cards_needed(self) -> int:
        """For everyone to be one victory short, with a whole creature and a full hand."""
        return len(self.names) * (len(PARTS) * self.options.victories + self.options.hand_size)


@dataclass(frozen=True)
class FaceDown:
    card: str | None
    played_by: int | None


Creature = tuple[FaceDown | None, ...]  # head, body, feet; None is a missing part
NO_CREATURE: Creature = (None, None, None)


@dataclass(frozen=True)
class State:
    """When turns are not followed, `turn` is None and the hands, pile and discards are empty."""

    setup: Setup
    real_cards: bool
    hands: tuple[Cards, ...]
    creatures: tuple[Creature, ...]
    victories: tuple[int, ...]
    pile: Cards
    turn: int | None
    discards: Cards = ()
    set_aside: tuple[str, ...] = ()  # the cards of every victory
    round: int = 1
    regrowing: tuple[int, ...] = ()  # fighters yet to play their free card, in order
    shuffles: int = 1
    winner: int | None = None

    @property
    def to_move(self) -> int | None:
        if self.winner is not None:
            return None
        return self.regrowing[0] if self.regrowing else self.turn

    def complete(self, seat: int) -> bool:
        return all(self.creatures[seat])
