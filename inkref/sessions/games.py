"""The games that a session can hold. Each is imported only when it is played.

inkref/games/GAME/referee.py has a `REFEREE`, and inkref/games/GAME/eye.py has `open_eye(plan, calibration)`.
"""

from importlib import import_module
from typing import Any

from calibration.model import Calibration
from inkref.referee.calls import Eye, Referee
from inkref.sessions.errors import SessionError

GAMES = ("draw", "creatures")


def referee_for(game: str) -> Referee[Any, Any, Any]:
    referee: Referee[Any, Any, Any] = _part(game, "referee").REFEREE
    return referee


def eye_for(game: str, plan: Any, calibration: Calibration | None) -> Eye:
    # The eye for playing cards keeps what it is taught on disk, which a referee's own code may not.
    module = import_module("inkref.sessions.creature_decks") if game == "creatures" else _part(game, "eye")
    eye: Eye = module.open_eye(plan, calibration)
    return eye


def _part(game: str, name: str) -> Any:
    if game not in GAMES:
        raise SessionError(f"This inkref does not know the game {game[:40]!r}. It plays {' and '.join(GAMES)}.")
    return import_module(f"inkref.games.{game}.{name}")
