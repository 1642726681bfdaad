"""What the calls of a game of Creature Battles add up to.

A *zone* is a seat's area, which has the seat's number, or the battle spot, which comes after them.
"""

from dataclasses import dataclass

from engine.creatures.cards import PARTS, Part
from engine.creatures.events import BattleFought
from engine.creatures.moves import Battle
from engine.creatures.state import State
from inkref.games.creatures.areas import Area, Place
from inkref.games.creatures.notes import Arranged, Named, Vanished

UNREAD = "?"  # stands for the cards of a finished battle that were never read


@dataclass(frozen=True)
class Answers:
    """What the table has said about the battle on show."""

    named: tuple[Named, ...] = ()
    arranged: tuple[Arranged, ...] = ()
    brought: tuple[int, ...] = ()


@dataclass(frozen=True)
class Fought:
    number: int  # from 1
    move: Battle
    result: BattleFought
    before: State | None  # None once the battle can no longer be settled again
    named: tuple[Named, ...]
    places: tuple[tuple[Place | None, ...], ...] = ()
    named_before: tuple[tuple[int, Named], ...] = ()  # in earlier battles, with their numbers


@dataclass(frozen=True)
class Record:
    state: State
    areas: tuple[Area, ...]
    spot: Area | None
    spent: tuple[tuple[str, ...], ...]  # for each zone, the cards of a finished battle until they are cleared away
    bots: tuple[int, ...] = ()
    spot_declined: bool = False
    piles: tuple[Place, ...] = ()
    answers: Answers = Answers()
    last: Fought | None = None
    vanished: Vanished = Vanished(())  # noqa: RUF009 (it is frozen)

    @property
    def names(self) -> tuple[str, ...]:
        return self.state.setup.names

    @property
    def zones(self) -> tuple[Area, ...]:
        return (*self.areas, self.spot) if self.spot else self.areas

    @property
    def spot_zone(self) -> int:
        return len(self.areas)

    @property
    def watched(self) -> bool:
        """A camera cannot see a card being replaced, so it is of no use to a game that follows turns."""
        return not self.state.setup.follow_turns and self.state.winner is None

    @property
    def battles(self) -> int:
        return self.last.number if self.last else 0

    @property
    def named(self) -> tuple[tuple[int, Named], ...]:
        """Every card that the table has named in a battle that stands, with that battle's number."""
        last = self.last
        return (*last.named_before, *((last.number, each) for each in last.named)) if last else ()

    def parts(self, seat: int) -> list[Part]:
        return [part for part, laid in zip(PARTS, self.state.creatures[seat], strict=True) if laid]
