"""The Creature Battles referee, in the shape that a session drives."""

from typing import Any

from engine.creatures import moves
from inkref.games.creatures import notes
from inkref.games.creatures.enter import enter, opened
from inkref.games.creatures.judge import judge
from inkref.games.creatures.notes import Call
from inkref.games.creatures.plan import Plan
from inkref.games.creatures.record import Record
from inkref.games.creatures.sight import Sight
from inkref.games.creatures.taps import Tap, tapped
from inkref.games.creatures.view import table_view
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

    def weigh(self, call: Call) -> Weight:
        if isinstance(call, moves.CorrectPart | moves.CorrectVictories | notes.Correcting):
            return "correction"
        return "move" if isinstance(call, moves.Move) else "note"

    def winners(self, record: Record) -> tuple[str, ...] | None:
        return None if record.state.winner is None else (record.names[record.state.winner],)

    def view(self, record: Record, seat: int | None) -> dict[str, Any]:
        return table_view(record, seat)


REFEREE = CreatureReferee()
