"""A game as each page may see it. Outlines are slow to write out, so what all pages share is made only once."""

from functools import lru_cache
from typing import Any

from engine.draw.legal import legal_moves
from engine.draw.view import view
from engine.records import to_record
from inkref.sessions.snapshot import Snapshot


def view_for(snapshot: Snapshot, seat: int | None) -> dict[str, Any]:
    """The same as `snapshot.view(seat)`. Its parts are shared, so do not change them."""
    if seat is None:
        return _public(snapshot)
    if snapshot.game != "draw" or not has_begun(snapshot):
        return snapshot.view(seat)
    public, state = _public(snapshot), view(snapshot.record.state, seat).state
    legal = [to_record(move) for move in legal_moves(state)] if seat == state.to_move else []
    return public | {"table": public["table"] | {"hands": state.hands, "legal": legal}}


def player_names(snapshot: Snapshot) -> list[str]:
    return [seat["name"] for seat in _public(snapshot)["table"]["seats"]]


def has_begun(snapshot: Snapshot) -> bool:
    """Until Draw! begins, its seats are numbered afresh whenever a territory is drawn."""
    return snapshot.game != "draw" or snapshot.record.game is not None


@lru_cache(maxsize=2)
def _public(snapshot: Snapshot) -> dict[str, Any]:
    return snapshot.view(None)
