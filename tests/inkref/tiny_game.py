"""Matchsticks, a third game, which shows that a `GameSpec` is all that a game must supply.

Players take turns to take one, two or three matches, and whoever takes the last wins. Each is dealt a secret charm.
A camera counts the matches: they are as many as the picture is bright.
"""

from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from engine.errors import Refusal
from inkref.games.setup import Choices, GameSetup, Review
from inkref.games.spec import GameSpec
from inkref.lab.bench import Bench
from inkref.lab.result import Result
from inkref.referee.calls import Choice, Look, Question, Referee, Verdict
from inkref.referee.names import Renamed, check_names

MOST_TAKEN = 3


@dataclass(frozen=True)
class Plan:
    names: tuple[str, ...]
    matches: int = 12
    seed: int | None = None
    bots: tuple[int, ...] = ()


@dataclass(frozen=True)
class Take:
    seat: int
    matches: int
    kind: Literal["take"] = "take"


@dataclass(frozen=True)
class Record:
    names: tuple[str, ...]
    left: int
    charms: tuple[str, ...]
    bots: tuple[int, ...]
    turn: int = 0


class MatchReferee(Referee):
    plan_type, call_type, tap_type = Plan, Take | Renamed, Take | Renamed

    def open(self, plan):
        charms = tuple(f"charm-{number}" for number in Random(plan.seed).sample(range(10**6, 10**7), len(plan.names)))
        return Record(plan.names, plan.matches, charms, plan.bots)

    def enter(self, record, call):
        if isinstance(call, Renamed):
            names = tuple(call.name if seat == call.seat else name for seat, name in enumerate(record.names))
            check_names(names, "M1")
            return replace(record, names=names), (f"{call.name} has a new name.",)
        if call not in self._open(record):
            raise Refusal("M2", "Take one, two or three matches, in your turn.")
        left = record.left - call.matches
        turn = (record.turn + 1) % len(record.names) if left else record.turn
        return replace(record, left=left, turn=turn), (f"{record.names[call.seat]} takes {call.matches}.",)

    def judge(self, record, sight):
        if sight is None or sight >= record.left:
            return Verdict()
        if record.left - sight <= MOST_TAKEN:
            return Verdict((Take(record.turn, record.left - sight),))
        three = Choice("three", "Count three", (Take(record.turn, MOST_TAKEN),))
        return Verdict(questions=(Question("greedy", "That is too many matches.", (three,)),))

    def tap(self, record, sight, tap, seat):
        if seat not in (None, tap.seat):
            raise Refusal("M2", "A seat makes only its own moves.")
        return (tap,)

    def actions(self, record, sight, seat):
        return [{"tap": vars(take)} for take in self._open(record) if seat in (None, take.seat)]

    def bots(self, record):
        return record.bots

    def bot_tap(self, record):
        best = Take(record.turn, record.left % (MOST_TAKEN + 1) or 1)
        return (record.turn, best) if record.left and record.turn in record.bots else None

    def weigh(self, call):
        return "move" if isinstance(call, Take) else "note"

    def winners(self, record):
        return None if record.left else (record.names[record.turn],)

    def view(self, record, seat):
        charm = None if seat is None else record.charms[seat]
        return {"seats": [{"name": name} for name in record.names], "left": record.left, "charm": charm}

    def _open(self, record):
        return [Take(record.turn, matches) for matches in range(1, min(MOST_TAKEN, record.left) + 1)]


class MatchEye:
    trouble = None

    def watch(self, picture, t, still, record):
        self.trouble = "There is glare on the matches." if picture.mean() > 200 else None
        return None if self.trouble else self.reread(picture, t, False, record)

    def reread(self, picture, t, busy, record, aside=None):
        return Look(round(picture.mean() / 10), picture)


@dataclass(frozen=True)
class BotsOnly:
    seats: int

    def result(self, seed):
        referee, seats = MatchReferee(), tuple(range(self.seats))
        record, turns = referee.open(Plan(tuple(map(str, seats)), 10 + seed % 4, seed, seats)), 0
        while move := referee.bot_tap(record):
            record, turns = referee.enter(record, move[1])[0], turns + 1
        return Result(-(-turns // self.seats), (record.turn,), tuple((charm,) for charm in record.charms), {})


class MatchChoices(Choices):
    matches: int = 12


class MatchSetup(GameSetup):
    choices_type = MatchChoices

    def review(self, choices, around):
        names = ("Ann", "Bo", "Cy", "Di")[: choices.players]
        faults = {} if len(names) == choices.players else {"players": "Matchsticks seats four at most."}
        return Review(Plan(names, choices.matches, around.seed, choices.bot_seats), faults=faults)


SPEC = GameSpec(
    name="matches",
    title="Matchsticks",
    referee=MatchReferee(),
    setup=MatchSetup(),
    open_eye=lambda plan, calibration: MatchEye(),
    playtest=Bench(lambda request: BotsOnly(len(request.bots))),
    names=lambda record: record.names,
    rematch=lambda plan, record: replace(plan, names=record.names),
)
