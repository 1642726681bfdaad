"""A camera referee for games on a real whiteboard. docs/api.md describes the names offered here."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inkref.api import measure, read_cards
    from inkref.disputes import Ruling, rule
    from inkref.errors import USER_ERRORS
    from inkref.game import Game
    from inkref.measuring import Measurement
    from inkref.playtesting import playtest
    from inkref.watching import watch

# Loaded on first use, so that `inkref --help` does not wait for OpenCV.
_HOMES = {
    "USER_ERRORS": "errors",
    "Game": "game",
    "Measurement": "measuring",
    "Ruling": "disputes",
    "measure": "api",
    "playtest": "playtesting",
    "read_cards": "api",
    "rule": "disputes",
    "watch": "watching",
}
__all__ = ["USER_ERRORS", "Game", "Measurement", "Ruling", "measure", "playtest", "read_cards", "rule", "watch"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'inkref' has no attribute {name!r}")
    return getattr(importlib.import_module(f"inkref.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
