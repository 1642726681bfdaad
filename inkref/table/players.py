"""Who is playing, in either game."""

from inkref.sessions.snapshot import Snapshot


def player_names(snapshot: Snapshot) -> list[str]:
    return [seat["name"] for seat in snapshot.referee.view(snapshot.record, None)["seats"]]


def has_begun(snapshot: Snapshot) -> bool:
    """Until Draw! begins, its seats are numbered afresh whenever a territory is drawn."""
    return snapshot.game != "draw" or snapshot.record.game is not None
