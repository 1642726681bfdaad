"""The games that inkref referees. The rest of the program knows each only by its `GameSpec`."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from inkref.errors import RequestError

if TYPE_CHECKING:
    from inkref.games.spec import GameSpec

# Each game's stored name, and the module that has its `SPEC`. A game is imported only when it is wanted.
GAMES = {"draw": "inkref.games.draw.spec", "creatures": "inkref.games.creatures.spec"}


def spec_for(game: str) -> GameSpec:
    if game not in GAMES:
        raise RequestError(f"This inkref does not know the game {game[:40]!r}. It plays {' and '.join(GAMES)}.")
    spec: GameSpec = import_module(GAMES[game]).SPEC
    return spec
