"""Performs a script before the referee, as players would, and compares its record with the engine's."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import zip_longest

import numpy as np
import shapely

from engine.draw import moves
from inkref.errors import USER_ERRORS
from inkref.games.draw.notes import Begun
from inkref.games.draw.sight import Sight, Stroke, polygons
from inkref.games.draw.taps import ChooseCard
from inkref.referee.calls import Look
from inkref.referee.course import Answer
from inkref.sessions.session import Session
from tools.games.script import Script, Show, Wipe, Write
from tools.render.drawings import Ink

EDGE_ERROR_CM, SCALE_ERROR, JITTER_CM = 0.08, 0.006, 0.03  # as a 720p camera gives them


class PlainBoard:
    """The board as exact geometry, with no pixels: ink of one pen that touches is one stroke, as a camera sees it."""

    def __init__(self, seed: int = 0) -> None:
        self.inks: list[Ink] = []
        self.cards: tuple[str, ...] = ()
        self._rng = np.random.default_rng(seed)
        self._first = True

    def looks(self, act: Show | Write | Wipe, session: Session) -> Iterable[Look]:
        if isinstance(act, Show):
            self.cards = (act.card,)
        elif isinstance(act, Write):
            self.inks += act.inks
        else:
            self.inks = [ink for ink in self.inks if ink not in act.inks]
        yield self.look()

    def look(self, **more) -> Look:
        shift_cm = self._rng.normal(0, JITTER_CM, 2)
        strokes = tuple(
            Stroke(pen, shapely.transform(part, lambda points: points + shift_cm), EDGE_ERROR_CM, SCALE_ERROR)
            for pen in sorted({ink.pen.name for ink in self.inks})
            for part in polygons(shapely.union_all([_traced(ink) for ink in self.inks if ink.pen.name == pen]))
        )
        first, self._first = self._first, False
        return Look(Sight(strokes, **{"cards": self.cards, "first": first} | more), None)


@lru_cache(1024)
def _traced(ink: Ink):
    return shapely.simplify(ink.shape, 0.02)


@dataclass
class Played:
    expected: list[tuple]
    recorded: list[tuple] = field(default_factory=list)
    winners: tuple[str, ...] | None = None
    expected_winners: tuple[str, ...] | None = None
    turns: int = 0
    asked: list[str] = field(default_factory=list)  # every question, whether or not it needed an answer
    answered: int = 0
    taps: int = 0  # besides answers
    stuck: str | None = None

    @property
    def agrees(self) -> bool:
        return self.recorded == self.expected and self.winners == self.expected_winners and not self.stuck

    @property
    def first_difference(self) -> str:
        pairs = zip_longest(self.expected, self.recorded)
        moves_apart = (f"Move {n}: the engine has {a}, the referee {b}." for n, (a, b) in enumerate(pairs, 1) if a != b)
        return f"{next(moves_apart, '')} {self.stuck or ''}"


def perform(script: Script, session: Session, board) -> Played:
    """`board.looks(act, session)` gives what the camera makes of each act."""
    played = Played(gist(script.moves), expected_winners=script.winners)
    last: dict[str, moves.Move] = {}  # by kind, and modifiers also by their card
    for move, acts in script.steps:
        for act in acts:
            if isinstance(act, Show | Write | Wipe):
                for look in board.looks(act, session):
                    session.see(look)
                continue
            # A modifier whose ink was too slight to see is placed by hand, as the refusal of this tap would say to.
            unseen = last.get("play_modifier")
            if unseen and any(held.card == unseen.card for held in session.course.record.held):
                _tap(session, unseen, played)
            if not _tap(session, act, played):
                break
        last |= {move.card: move} if isinstance(move, moves.PlayModifier) else {}
        _answer(session, move, last, played)
        last |= {move.kind: move} if move else {}
        if played.stuck:
            break
    if script.winners and not session.snapshot.winners and not played.stuck and script.plan.options.movement:
        _tap(session, moves.EndTurn(session.course.record.seat), played)  # the last wipe was no move
    played.recorded, played.winners = gist(session.course.moves), session.snapshot.winners
    played.turns = sum(kind in ("end_turn", "attack") for kind, *_ in played.expected)
    played.asked = [text for entry in session.course.entries for text in entry.asked]
    return played


def gist(history: Iterable) -> list[tuple]:
    """The moves without their ink. Erasing is attacking, and neither more ink nor an unseen discard is a move."""
    return [
        (
            "attack" if move.kind == "erase" else move.kind,
            move.seat,
            getattr(move, "card", None),
            getattr(move, "target", None),
        )
        for move in history
        if not isinstance(move, Begun | moves.AddInk | moves.Discard | moves.Correct)
    ]


def _tap(session: Session, tap, played: Played) -> bool:
    played.taps += 1
    try:
        session.tap(tap)
    except USER_ERRORS as error:
        played.stuck = str(error)
    return not played.stuck


def _answer(session: Session, move: moves.Move | None, last: dict[str, moves.Move], played: Played) -> None:
    """What an honest table would say to each question that is still open once a player has finished."""
    while (questions := session.snapshot.questions) and not played.stuck:
        question = questions[0]
        offered = [choice.id for choice in question.choices]
        unplaced = next((last[it.card] for it in session.course.record.held if it.card in last), None)
        meant = {"modifier": unplaced, "attack": last.get("attack")}.get(question.topic, move)
        moved = isinstance(move, moves.MoveObject) and question.about == (move.target,)
        liked = [getattr(meant, "target", None), "next" if moved and question.topic == "attack" else None]
        liked += ["allow" if question.topic != "missing" else None, "attack", "excuse", "ignore"]
        played.answered += 1
        if question.topic == "card" and isinstance(move, moves.PlayObject) and played.answered < 50:
            _tap(session, ChooseCard(move.seat, move.card), played)
        elif (choice := next((id for id in liked if id in offered), None)) and played.answered < 50:
            _tap(session, Answer(question.id, choice), played)
        else:
            played.stuck = question.text
        played.taps -= 1
