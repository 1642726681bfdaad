"""The Draw! referee, in the shape that a session drives."""

from dataclasses import fields, is_dataclass, replace
from typing import Any

import shapely

from calibration.size import LONGEST_SIDE_CM, SHORTEST_SIDE_CM
from engine.draw import moves
from engine.draw.game import check_deck
from engine.draw.ring import FEWEST_PLAYERS, check_players
from engine.errors import Refusal
from engine.reach import Outline
from engine.step import check_version
from inkref.games.draw import announce, notes, offers
from inkref.games.draw.bots import bot_move
from inkref.games.draw.enter import enter
from inkref.games.draw.judge import judged
from inkref.games.draw.notes import Call
from inkref.games.draw.plan import Plan
from inkref.games.draw.record import Record
from inkref.games.draw.sight import Sight, Trace
from inkref.games.draw.taps import Tap, tapped
from inkref.games.draw.view import table_view
from inkref.referee.bots import check_bots
from inkref.referee.calls import Referee, Verdict, Weight
from inkref.referee.dealing import DealtAfresh

SAME_OUTLINE_CM = 0.5  # beyond the errors of two sightings of the same ink, and less than a stroke gained or lost
NOT_CALLED = ("pen", "pens", "name", "scraps")  # a pen's name, the seat's that is taken from it, and odd specks of ink


class DrawReferee(Referee[Record, Call, Sight]):
    plan_type: Any = Plan
    call_type: Any = Call
    tap_type: Any = Tap

    def open(self, plan: Plan) -> Record:
        check_version(plan.rules_version)
        if not all(SHORTEST_SIDE_CM <= side_cm <= LONGEST_SIDE_CM for side_cm in plan.board_cm):
            raise Refusal("D1", f"Each side of the board must be {SHORTEST_SIDE_CM} to {LONGEST_SIDE_CM} cm.")
        left, top, right, bottom = plan.spot_cm or (0, 0, *plan.board_cm)
        if not (0 <= left < right <= plan.board_cm[0] and 0 <= top < bottom <= plan.board_cm[1]):
            raise Refusal("D1", "The card spot must lie on the board. Move it, or play without one.")
        players = FEWEST_PLAYERS if plan.players is None else plan.players
        check_players(players)
        check_bots(plan.bots, players, plan.seed, "D1")
        check_deck(plan.deck, plan.options, players)
        return Record(plan)

    def enter(self, record: Record, call: Call) -> tuple[Record, tuple[str, ...]]:
        return enter(record, call)

    def judge(self, record: Record, sight: Sight | None) -> Verdict[Call]:
        claim = judged(record, sight)
        if claim.calls:
            return Verdict(claim.calls, claim.otherwise)
        return Verdict(questions=claim.questions, hints=claim.hints)

    def tap(self, record: Record, sight: Sight | None, tap: Tap, seat: int | None) -> tuple[Call, ...]:
        return tuple(tapped(record, sight, tap, seat))

    def undone(self, earlier: Record, latest: Record) -> Record:
        """What was wiped is still off the board."""
        erased = latest.game.erased if latest.game else ()
        gone = {id: True for id in earlier.traces if id in erased and not _still_there(earlier.traces[id], latest)}
        traces = {id: trace for id, trace in earlier.traces.items() if id not in gone}
        wiped = {**earlier.wiped, **gone}
        return replace(earlier, traces=traces, wiped=wiped)

    def reveals(self, earlier: Record, latest: Record) -> bool:
        if latest.game is None or latest.game.real_cards:
            return False
        if earlier.game is None or earlier.game.pile != latest.game.pile:
            return True
        # An undo takes a bot's answer back too, and with it any card that the bot has shown.
        return any(earlier.game.hands[seat] != latest.game.hands[seat] for seat in self.bots(latest))

    def afresh(self, record: Record, nth: int) -> tuple[Call, ...]:
        return () if record.plan.seed is None else (DealtAfresh(nth),)

    def headline(self, before: Record, after: Record, said: tuple[str, ...]) -> str:
        return announce.headline(before, after, said)

    def actions(self, record: Record, sight: Sight | None, seat: int | None) -> list[dict[str, Any]]:
        return offers.actions(self, record, sight, seat)

    def bots(self, record: Record) -> tuple[int, ...]:
        return tuple(place for place, seat in enumerate(record.seats) if seat.bot)

    def bot_tap(self, record: Record) -> tuple[int, Tap] | None:
        seat = record.game.to_move if record.game else None
        return (seat, bot_move(record.state)) if seat is not None and record.is_bot(seat) else None

    def weigh(self, call: Call) -> Weight:
        if isinstance(call, moves.Correct | moves.AddObject | moves.RemoveObject | notes.Reopened | notes.Measured):
            return "correction"
        return "move" if isinstance(call, moves.Move | notes.Begun) else "note"

    def alike(self, first: Call, second: Call) -> bool:
        return _alike(first, second)

    def winners(self, record: Record) -> tuple[str, ...] | None:
        outcome = record.game and record.game.outcome
        return tuple(record.name(seat) for seat in outcome.winners) if outcome else None

    def view(self, record: Record, seat: int | None) -> dict[str, Any]:
        return table_view(record, seat)


def _still_there(trace: Trace, record: Record) -> bool:
    """Whether a dead drawing's ink is among what was set aside, which it is until it is seen to go."""
    return any(piece.shape.equals_exact(part, 0) for piece in record.aside for part in shapely.get_parts(trace.shape))


def _alike(first: object, second: object) -> bool:
    if isinstance(first, Outline) and isinstance(second, Outline):
        return bool(shapely.hausdorff_distance(first.shape.convex_hull, second.shape.convex_hull) < SAME_OUTLINE_CM)
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(_alike, first, second))
    if is_dataclass(first) and type(first) is type(second):
        called = (each.name for each in fields(first) if each.name not in NOT_CALLED)
        return all(_alike(getattr(first, name), getattr(second, name)) for name in called)
    return first == second


REFEREE = DrawReferee()
