"""A game of Creature Battles as JSON values for a page."""

from typing import Any

from engine.creatures.cards import PARTS
from engine.creatures.legal import legal_moves
from engine.creatures.moves import Battle, Move
from engine.creatures.state import State
from engine.creatures.view import view
from engine.records import to_record
from inkref.games.creatures.record import Fought, Record


def table_view(record: Record, seat: int | None) -> dict[str, Any]:
    state = view(record.state, seat).state
    follows = state.setup.follow_turns
    return {
        "options": to_record(state.setup.options),
        "real_cards": state.real_cards,
        "follow_turns": follows,
        "seats": [_seat(state, each) | {"bot": each in record.bots} for each in range(len(record.names))],
        "to_move": state.to_move,
        "regrowing": bool(state.regrowing),
        "round": state.round if follows else None,
        "pile": len(state.pile) if follows else None,
        "discards": len(state.discards) if follows else None,
        "victories_to_win": state.setup.options.victories,
        "winner": state.winner,
        "battle": record.last and _battle(record.last),
        # These need their six cards, so they cannot be among the actions, which are tried as they stand.
        "battles_to_type": [to_record(it) for it in open_moves(record, seat) if _needs_cards(state, it)],
        "areas": [to_record(area) for area in record.areas],
        "spot": record.spot and to_record(record.spot),
    }


def open_moves(record: Record, seat: int | None) -> list[Move]:
    state = view(record.state, seat).state
    if not state.setup.follow_turns:
        return [it for it in legal_moves(state) if not isinstance(it, Battle) or seat in (None, it.seat, it.opponent)]
    return list(legal_moves(state)) if seat == state.to_move or (seat is None and state.real_cards) else []


def _needs_cards(state: State, move: Move) -> bool:
    return state.real_cards and isinstance(move, Battle)


def _seat(state: State, seat: int) -> dict[str, Any]:
    return {
        "name": state.setup.names[seat],
        "victories": state.victories[seat],
        "complete": state.complete(seat),
        "hand": list(state.hands[seat]),
        "creature": {
            part.value: laid and to_record(laid) for part, laid in zip(PARTS, state.creatures[seat], strict=True)
        },
    }


def _battle(fought: Fought) -> dict[str, Any]:
    result = fought.result
    return {
        "number": fought.number,
        "seats": list(result.seats),
        "parts": [
            {"part": part.value, "cards": [first, second], "winner": None if side is None else result.seats[side]}
            for part, first, second, side in zip(PARTS, *result.shown, result.verdict.parts, strict=True)
        ],
        "parts_won": list(result.verdict.parts_won),
        "winner": result.winner,
        "can_correct": fought.before is not None,
    }
