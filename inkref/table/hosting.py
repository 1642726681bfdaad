"""How a game is hosted: its camera, who may see hands, and its players' keys.

It is kept with the session, as table.json, and never exported: an address may hold a password, and a key opens a hand.
"""

import secrets
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from inkref.sessions.errors import SessionError
from inkref.sessions.folder import write_private
from inkref.table.keys import KEY_BYTES, same_key

HOSTING = "table.json"
VERSION = 1

Hands = Literal["phones", "open", "pass"]


class Player(BaseModel):
    model_config = ConfigDict(frozen=True)

    key: str = Field(default_factory=lambda: secrets.token_urlsafe(KEY_BYTES), min_length=KEY_BYTES)
    joined: bool = False  # a phone has used the key


class _Versioned(BaseModel):
    version: int = VERSION


class Hosting(_Versioned):
    model_config = ConfigDict(frozen=True)

    hands: Hands = "pass"  # shows nothing unasked, and needs no phones
    camera: str | None = None  # as `Cameras` opens it
    camera_unknown: bool = False  # the game was played with a camera, but it was not noted which
    players: dict[str, Player] = {}  # by the name that each had when the game began, which a renaming leaves alone

    def owner_of(self, key: str) -> str | None:
        return next((name for name, player in self.players.items() if same_key(key, player.key)), None)

    def save(self, folder: Path) -> None:
        write_private(folder / HOSTING, self.model_dump_json(indent=1).encode())


def read_hosting(folder: Path) -> Hosting | None:
    """None if it is missing or damaged. The game itself needs nothing that is in it."""
    try:
        content = (folder / HOSTING).read_bytes()
        if (version := _Versioned.model_validate_json(content).version) > VERSION:
            raise SessionError(f"{folder / HOSTING} is version {version}, and this inkref reads {VERSION}. Update it.")
        return Hosting.model_validate_json(content)
    except (OSError, ValidationError):
        return None
