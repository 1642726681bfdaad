"""The taps that are worth offering now. Each is tried before it is offered."""

from dataclasses import replace
from typing import Any

from engine.draw import moves
from engine.draw.cards import Kind
from engine.draw.legal import legal_moves
from engine.draw.view import view
from inkref.games.draw.forecasts import forecasts
from inkref.games.draw.notes import Call
from inkref.games.draw.record import Record
from inkref.games.draw.sight import Sight
from inkref.games.draw.taps import ChooseCard, PutBack
from inkref.referee.actions import open_actions, refusal
from inkref.referee.calls import Referee


def actions(
    referee: Referee[Record, Call, Sight], record: Record, sight: Sight | None, seat: int | None
) -> list[dict[str, Any]]:
    """One that only the table can allow has the referee's `objection`."""
    if record.game is None or (mover := record.game.to_move) is None:
        return []
    state = record.state
    leavers = [each for each in state.seats_in if seat in (None, each) and not record.is_bot(each)]
    found = open_actions(referee, record, None, map(moves.Resign, leavers), seat)
    if seat not in (None, mover) or record.is_bot(mover):
        return found
    found += _card_actions(referee, record, mover, seat)
    if state.fight:
        return found + open_actions(referee, record, sight, [moves.Defend(mover)], seat)
    end = moves.EndTurn(mover)
    attacks = [each.attack for each in forecasts(record) if each.attack]
    found += open_actions(referee, record, sight, [*attacks, end], seat)
    if seat is None and (objection := refusal(referee, record, sight, end, seat)):
        anyway = open_actions(referee, record, sight, [replace(end, allow=("D2",))], seat)
        found += [action | {"objection": objection} for action in anyway]
    return found


def _card_actions(
    referee: Referee[Record, Call, Sight], record: Record, mover: int, seat: int | None
) -> list[dict[str, Any]]:
    """Choosing a modifier has the `wearers` that may get it. The board has no say here, and looking at it is slow."""
    state = view(record.state, seat).state
    legal = legal_moves(state) if seat == mover or state.real_cards else ()
    plays = [move.card for move in legal if isinstance(move, moves.PlayObject | moves.PlayModifier)]
    instants = [name for move in legal if isinstance(move, moves.Attack | moves.Defend) for name in move.instants]
    chosen = [ChooseCard(mover, name) for name in dict.fromkeys([*plays, *instants]) if isinstance(name, str)]
    found = open_actions(referee, record, None, chosen, seat)
    for action in found:
        worn = [move for move in legal if isinstance(move, moves.PlayModifier) and move.card == action["tap"]["card"]]
        action["wearers"] = [move.target for move in worn]
    held = dict.fromkeys(name for kind in Kind for name in record.cards_held(mover, kind))
    discards = [move for move in legal if isinstance(move, moves.Discard) and not state.real_cards]
    return found + open_actions(referee, record, None, [*(PutBack(mover, name) for name in held), *discards], seat)
