"""The Creature Battles referee, in the shape that a session drives."""

from typing import Any

from engine.creatures import moves
from inkref.games.creatures import notes
from inkref.games.creatures.bots import bot_move
from inkref.games.creatures.enter import enter, opened
from inkref.games.creatures.judge import judge
from inkref.games.creatures.notes import Call
from inkref.games.creatures.plan import Plan
from inkref.games.creatures.record import Record
from inkref.games.creatures.sight import Sight
from inkref.games.creatures.taps import Tap, tapped
from inkref.games.creatures.view import open_moves, table_view
from inkref.referee.actions import open_actions
from inkref.referee.calls import Referee, Verdict, Weight
from inkref.referee.dealing import DealtAfresh


class CreatureReferee(Referee[Record, Call, Sight]):
    plan_type: Any = Plan
    call_type: Any = Call
    tap_type: Any = Tap

    def open(self, plan: Plan) -> Record:
        return opened(plan)

    def enter(self, record: Record, call: Call) -> tuple[Record, tuple[str, ...]]:
        return enter(record, call)

    def judge(self, record: Record, sight: Sight | None) -> Verdict[Call]:
        return judge(record, sight) if sight else Verdict()

    def tap(self, record: Record, sight: Sight | None, tap: Tap, seat: int | None) -> tuple[Call, ...]:
        return tapped(record, sight, tap, seat)

    def reveals(self, earlier: Record, latest: Record) -> bool:
        drew = not latest.state.real_cards and earlier.state.pile != latest.state.pile
        return drew or earlier.battles != latest.battles

    def afresh(self, record: Record, nth: int) -> tuple[Call, ...]:
        return () if record.state.real_cards else (DealtAfresh(nth),)

    def headline(self, before: Record, after: Record, said: tuple[str, ...]) -> str:
        winner, fought = after.state.winner, after.last and after.last.result
        if winner is not None and before.state.winner is None:
            return f"{after.names[winner]} wins the game!"
        if not fought or fought is (before.last and before.last.result):
            return said[0]
        if fought.winner is None:
            return f"{' and '.join(after.names[seat] for seat in fought.seats)} tie."
        (loser,), parts = set(fought.seats) - {fought.winner}, fought.verdict.parts_won
        return f"{after.names[fought.winner]} beats {after.names[loser]}, {max(parts)}-{min(parts)}."

    def actions(self, record: Record, sight: Sight | None, seat: int | None) -> list[dict[str, Any]]:
        return open_actions(self, record, sight, open_moves(record, seat), seat)

    def bots(self, record: Record) -> tuple[int, ...]:
        return record.bots

    def bot_tap(self, record: Record) -> tuple[int, Tap] | None:
        state = record.state
        if state.to_move is None or state.to_move not in record.bots:
            return None
        return state.to_move, bot_move(state)

    def weigh(self, call: Call) -> Weight:
        if isinstance(call, moves.CorrectPart | moves.CorrectVictories | notes.Correcting):
            return "correction"
        return "move" if isinstance(call, moves.Move) else "note"

    def winners(self, record: Record) -> tuple[str, ...] | None:
        return None if record.state.winner is None else (record.names[record.state.winner],)

    def view(self, record: Record, seat: int | None) -> dict[str, Any]:
        return table_view(record, seat)


REFEREE = CreatureReferee()
