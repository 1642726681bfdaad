"""A set-up as it is stored: the one being made, and the last that was confirmed."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError

from calibration.writing import write_whole
from inkref.errors import USER_ERRORS, RequestError
from inkref.games import GAMES, spec_for
from inkref.games.setup import Upload
from inkref.table.finding.scale import Scale
from inkref.table.finding.viewfinder import NO_CAMERA
from inkref.table.hosting import Hands

VERSION = 2
BOARD_1, DECK_1 = "board.yaml", "deck.yaml"  # beside a version 1 file

_log = logging.getLogger(__name__)


class _Versioned(BaseModel):
    version: int


class Draft(_Versioned):
    model_config = ConfigDict(frozen=True)

    version: int = VERSION
    game: str = next(iter(GAMES))
    choices: dict[str, dict[str, JsonValue]] = {}  # each game's own, so that looking at another game loses none
    files: dict[str, Upload] = {}
    hands: Hands | None = None
    camera: str | None = None
    scale: Scale = Scale()
    calibration: str | None = None  # as in a calibration file
    amends: str | None = None  # the session whose camera is being changed; None for a new game

    def save(self, path: Path) -> None:
        """A game matters more than the next one's short cut, so a failure is only reported."""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, self.model_dump_json(indent=1).encode(), private=True)  # a camera may have a password
        except (*USER_ERRORS, OSError) as error:
            _log.warning("The set-up will not be remembered. %s", error)


class _Version1(_Versioned):
    camera: str | None
    choices: dict[str, Any]


def read_draft(path: Path) -> Draft | None:
    """A damaged file costs only its short cut. A newer one is refused, so that it is not written over."""
    try:
        content = path.read_bytes()
        version = _Versioned.model_validate_json(content).version
        if version > VERSION:
            raise RequestError(
                f"{path} is version {version}, and this inkref reads {VERSION}. Update inkref, or delete it."
            )
        if version == 1:
            return _from_version_1(_Version1.model_validate_json(content), path.parent)
        draft = Draft.model_validate_json(content)
        return draft if draft.game in GAMES else None
    except (OSError, ValidationError):
        return None


def _from_version_1(old: _Version1, folder: Path) -> Draft:
    files, calibration = {}, None
    with suppress(OSError):
        files["deck"] = Upload(name=DECK_1, content=(folder / DECK_1).read_bytes())
    with suppress(OSError, UnicodeDecodeError):
        calibration = (folder / BOARD_1).read_text(encoding="utf-8")
    own = {game: spec_for(game).setup.from_version_1(old.choices, files).model_dump(mode="json") for game in GAMES}
    scale = {name: old.choices[name] for name in ("size", "mirror") if name in old.choices}
    by_markers = calibration and not scale.get("size")
    return Draft(
        game=game if (game := old.choices.get("game")) in list(GAMES) else Draft().game,
        choices=own,
        files=files,
        hands=old.choices.get("hands"),
        camera=old.camera or NO_CAMERA,
        scale=Scale(way="markers" if by_markers else "frame", **scale),
        calibration=calibration,
    )
