"""Bots' games of Creature Battles, acted out with real cards before the referee, and compared with the engine's.

The players are careless with angles, look at their cards in every way that people do, and keep piles on the table.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np
import shapely

from engine.creatures.cards import PARTS
from engine.creatures.events import BattleFought
from engine.creatures.layout import Layout
from engine.creatures.moves import Battle, PlayPart
from engine.creatures.state import State
from inkref.games.creatures.areas import Area
from inkref.games.creatures.playtest import CreatureTable
from inkref.games.creatures.record import Record
from inkref.games.creatures.sight import Card, Sight, public
from inkref.games.creatures.taps import NameCard
from inkref.lab.result import Bot
from inkref.referee.calls import Look
from inkref.referee.course import Answer
from inkref.sessions.session import Session

CARD_CM, STEP_CM = 8.9, 9.8
SLOPPY_CM, SLOPPY_DEG = 0.4, 3.0  # standard deviations
ANGLES_DEG = (0, 90, 45)
PEEK_CHANCE, HAND_CHANCE = 0.25, 0.12  # before each move
MOST_ANSWERS = 12  # to one move


@dataclass(frozen=True)
class Lying:
    code: str  # or "back"
    at_cm: tuple[float, float]
    degrees: float
    secret: bool = False


@dataclass(frozen=True)
class Act:
    """A player's arm goes to a place, perhaps with cards face up in the hand, and leaves the table like this."""

    facing: float
    at_cm: tuple[float, float]
    table: tuple[Lying, ...]
    held: tuple[str, ...] = ()


class PlainTable:
    """The table as values, with no pixels, and every card read rightly."""

    size_cm, px_per_cm = (128.0, 72.0), 15

    def to_cm(self, place) -> np.ndarray:
        return np.multiply(place, self.size_cm)

    def looks(self, act: Act, session: Session) -> Iterable[Look]:
        cards = []
        for each in act.table:
            card = Card(tuple(np.divide(each.at_cm, self.size_cm).tolist()), each.degrees, CARD_CM * self.px_per_cm)
            cards.append(
                card if each.code == "back" else replace(card, face_up=True, likeliest=(each.code,), sure=True)
            )
        yield Look(public(session.course.record, Sight((1920, 1080), tuple(cards))), None)


class Players:
    """Turns moves into acts."""

    def __init__(self, record: Record, to_cm, seed: int, sloppy_cm: float) -> None:
        self._sloppy_cm = sloppy_cm
        self._areas, self._spot, self._to_cm = record.areas, record.spot, to_cm
        self._layout, self._rng = record.state.setup.options.layout, np.random.default_rng(seed)
        taken = shapely.union_all([zone.shape for zone in record.zones]).buffer(0.09)
        places = product((0.5, 0.4, 0.6, 0.1, 0.9), (0.2, 0.8, 0.5))
        free_cm = [tuple(to_cm(place)) for place in places if not shapely.contains_xy(taken, *place)]
        self._victories_cm = free_cm[2:3]
        self._cards: dict[object, Lying] = {at_cm: Lying("back", at_cm, 8) for at_cm in free_cm[:2]}

    def sit_down(self) -> Act:
        return self._act(0, self._middle_cm(self._areas[0]))

    def acts(self, before: State, move, battle: BattleFought | None) -> Iterator[Act]:
        seat = int(self._rng.integers(len(self._areas)))
        if self._rng.random() < PEEK_CHANCE and any(before.creatures[seat]):
            yield from self._peek(seat, before)
        if self._rng.random() < HAND_CHANCE:
            yield self._act(move.seat, self._middle_cm(self._areas[move.seat]), before.hands[move.seat])
        if isinstance(move, PlayPart):
            place = PARTS.index(move.part)
            self._cards[move.owner, place] = self._lying("back", self._areas[move.owner], place)
            yield self._act(move.seat, self._cards[move.owner, place].at_cm)
        elif battle:
            for side, (seat, cards) in enumerate(zip(battle.seats, battle.shown, strict=True)):
                area, aside_cm = (self._spot, 12 * side - 6) if self._spot else (self._areas[seat], 0)
                self._cards |= {(seat, n): self._lying(code, area, n, aside_cm) for n, code in enumerate(cards)}
                yield self._act(seat, self._cards[seat, 0].at_cm)

    def clear_away(self, battle: BattleFought) -> Iterator[Act]:
        for seat, cards in zip(battle.seats, battle.shown, strict=True):
            head, _, _ = (self._cards.pop((seat, place)) for place in range(len(PARTS)))
            if seat == battle.winner:
                self._cards |= {at_cm: Lying(cards[0], at_cm, 80) for at_cm in self._victories_cm}
            yield self._act(seat, head.at_cm)

    def has_card_at(self, place) -> bool:
        return any(np.hypot(*(self._to_cm(place) - card.at_cm)) < CARD_CM / 4 for card in self._cards.values())

    def _peek(self, seat: int, state: State) -> Iterator[Act]:
        codes = {(seat, place): laid.card for place, laid in enumerate(state.creatures[seat]) if laid}
        one = list(codes)[self._rng.integers(len(codes))]
        down, at_cm = dict(self._cards), self._cards[one].at_cm
        way = self._rng.choice(["in the hand", "one flat", "all flat"])
        if way == "in the hand":
            del self._cards[one]
            yield self._act(seat, at_cm, (codes[one],))
        else:
            for key in codes if way == "all flat" else [one]:
                self._cards[key] = replace(down[key], code=codes[key], secret=True)
            yield self._act(seat, at_cm)
        self._cards = down
        yield self._act(seat, at_cm)

    def _middle_cm(self, area: Area) -> np.ndarray:
        return self._to_cm(area.shape.centroid.coords[0])

    def _lying(self, code: str, area: Area, place: int, aside_cm: float = 0) -> Lying:
        sin, cos = np.sin(np.radians(area.facing)), np.cos(np.radians(area.facing))
        at_cm = self._middle_cm(area) + np.array([sin, -cos]) * STEP_CM * (1 - place) + np.array([cos, sin]) * aside_cm
        degrees = area.facing + (ANGLES_DEG[place] if self._layout is Layout.ANGLE else 0)
        return Lying(
            code, tuple(at_cm + self._rng.normal(0, self._sloppy_cm, 2)), self._rng.normal(degrees, SLOPPY_DEG)
        )

    def _act(self, seat: int, at_cm, held: tuple[str, ...] = ()) -> Act:
        return Act(self._areas[seat].facing, tuple(at_cm), tuple(self._cards.values()), held)


@dataclass
class Played:
    expected: list[dict] = field(default_factory=list)  # each battle, as each fighter's cards
    recorded: list[dict] = field(default_factory=list)
    same_score: bool = False  # the victories and the winner
    moves: int = 0
    behind: int = 0  # moves after which the record lacked a part
    astray: int = 0  # moves after which it had a part that was not there
    answered: list[str] = field(default_factory=list)  # the questions' topics
    stuck: str | None = None

    @property
    def agrees(self) -> bool:
        return self.recorded == self.expected and self.same_score and not self.stuck


def perform(session: Session, table, seed: int, sloppy_cm: float = SLOPPY_CM) -> Played:
    """Deals a game for the session's players. `table.looks(act, session)` gives what the camera makes of each act."""
    setup, played = session.course.record.state.setup, Played()
    players = Players(session.course.record, table.to_cm, seed, sloppy_cm)

    def show(acts: Iterable[Act]) -> None:
        for act in acts:
            for look in table.looks(act, session):
                session.see(look)

    steps = CreatureTable((Bot.SENSIBLE,) * len(setup.names), setup.options).steps(seed)
    state = next(steps)[1].state
    show([players.sit_down()])
    for move, step in steps:
        battle = step.events[0] if isinstance(move, Battle) else None
        show(players.acts(state, move, battle))
        state, played.moves = step.state, played.moves + 1
        _answer(session, players, battle, played)
        if battle:
            played.expected.append(dict(zip(battle.seats, battle.shown, strict=True)))
            show(players.clear_away(battle))
        played.behind += bool(_parts(state) - _parts(session.course.record.state))
        played.astray += bool(_parts(session.course.record.state) - _parts(state))
        if played.stuck:
            break
    battles = [move for move in session.course.moves if isinstance(move, Battle)]
    played.recorded = [dict(zip((move.seat, move.opponent), move.shown, strict=True)) for move in battles]
    final = session.course.record.state
    played.same_score = (final.victories, final.winner) == (state.victories, state.winner)
    return played


def _parts(state: State) -> set[tuple[int, int]]:
    return {(seat, n) for seat, creature in enumerate(state.creatures) for n, laid in enumerate(creature) if laid}


def _answer(session: Session, players: Players, battle: BattleFought | None, played: Played) -> None:
    """What an honest table would say to each question that is open once a player has finished."""
    truth = dict(zip(battle.seats, battle.shown, strict=True)) if battle else {}
    for _ in range(MOST_ANSWERS):
        if not session.snapshot.questions:
            return
        question = session.snapshot.questions[0]
        played.answered.append(question.topic)
        liked = ["no", "new", *(f"{seat}:{'-'.join(cards)}" for seat, cards in truth.items())]
        if question.topic == "whose" and battle:
            liked.append(str(battle.seats[len(session.course.record.answers.brought)]))
        if question.topic == "strange":
            (ignoring,) = next(choice.calls for choice in question.choices if choice.id == "pile")
            liked.append("count" if players.has_card_at(ignoring.places[-1]) else "pile")
        if question.topic == "unseen" and not battle:
            liked.append("no-battle")
        if choice := next((choice.id for choice in question.choices if choice.id in liked), None):
            session.tap(Answer(question.id, choice))
        elif question.topic == "unseen" and battle:
            session.tap(Battle(*battle.seats, battle.shown))
        elif question.topic == "card" and battle:
            for seat, part in (about.split(":") for about in question.about):
                if question.id in [still.id for still in session.snapshot.questions]:
                    place = PARTS.index(part)
                    session.tap(NameCard(int(seat), PARTS[place], truth[int(seat)][place]))
        else:
            break
    played.stuck = question.text
