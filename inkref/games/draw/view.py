"""A game of Draw! as JSON values for a page, and the answer to a dispute."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from engine.draw.legal import legal_moves
from engine.draw.ring import propose_ring
from engine.draw.shots import prospect, prospects, ruling, shot
from engine.draw.view import view
from engine.errors import Refusal
from engine.records import to_record
from inkref.games.draw.record import Record


def table_view(record: Record, seat: int | None) -> dict[str, Any]:
    """Parts of it are shared between calls, so it must not be changed."""
    if record.game is None:
        return _public(record)
    state = view(record.state, seat).state
    may_move = seat == state.to_move or (seat is None and state.real_cards)
    legal = [to_record(move) for move in legal_moves(state)] if may_move else []
    return _public(record) | {"hands": state.hands, "legal": legal}


@lru_cache(maxsize=2)
def _public(record: Record) -> dict[str, Any]:
    """What every page is shown alike, worked out once for them all."""
    plan = record.plan
    shown: dict[str, Any] = {
        "board_cm": plan.board_cm,
        "spot_cm": plan.spot_cm,
        "options": to_record(plan.options),
        "real_cards": plan.seed is None,
        "seats": [_written(each) for each in record.seats],
        "begun": record.game is not None,
    }
    if record.game is None:
        shown["ring"] = None
        with suppress(Refusal):
            shown["ring"] = vars(propose_ring(plan.board_cm, plan.players or max(len(record.seats), 2), plan.options))
        return shown
    state = view(record.state, None).state
    return shown | {
        "cards": [_written(card) for card in state.setup.cards.values()],
        "drawings": [_written(drawing) for drawing in state.drawings],
        "turn": to_record(state.turn),
        "to_move": state.to_move,
        "pile": len(state.pile),
        "out": state.out,
        "fight": state.fight and to_record(state.fight),
        "outcome": state.outcome and to_record(state.outcome),
        "held": [{"card": held.card, "seat": held.seat} for held in record.held],
        "missing": list(record.wiped),
        "prospects": [to_record(each) for each in prospects(state, state.turn.seat)],
    }


# Ink is slow to write out, and a move changes few drawings.
_written = lru_cache(maxsize=512)(to_record)


def dispute(record: Record, attacker: str, target: str) -> dict[str, Any]:
    """One shot, with its nearest points and its ruling, and how an attack by all of its owner's objects would go."""
    state = record.state
    mine, theirs = state.drawing(attacker), state.drawing(target)
    if mine.territory:
        raise Refusal("D7", "A territory has no range. Choose an object first.", about=(attacker,))
    if attacker == target:
        raise Refusal("D7", "Choose two different drawings.", about=(attacker,))
    aimed = shot(state, mine, theirs)
    attack = to_record(prospect(state, mine.owner, theirs)) if mine.owner != theirs.owner else None
    return {"shot": to_record(aimed), "ruling": ruling(state, aimed), "prospect": attack}
