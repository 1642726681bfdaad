"""Set-up: the camera, the board and the deck, remembered from one evening to the next."""

import json
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError

from calibration.arrays import Picture
from calibration.errors import CalibrationError
from calibration.file import load, save
from calibration.fit import calibrate
from calibration.model import Calibration
from calibration.pictures import size_px
from calibration.size import parse_size
from calibration.surface import find_surface
from calibration.writing import write_whole
from cards.draw.deck import Deck, load_deck
from cards.errors import CardsError
from inkref.errors import USER_ERRORS, RequestError
from inkref.table.cameras import Cameras
from inkref.table.choices import Choices

VERSION = 1
REMEMBERED, BOARD, DECK = "setup.json", "board.yaml", "deck.yaml"
DRAG_CORNERS = "Check that all four edges show, or drag the corners onto the board."


class _Remembered(BaseModel):
    version: int
    camera: str | None
    choices: Choices


class Setup:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.cameras = Cameras()
        self.last = _recall(folder / REMEMBERED)
        self.calibration: Calibration | None = None  # of the chosen camera
        self.camera_is_set = False  # by --source or on the page, even to none; until then the last one stands

    def choose_camera(self, text: str | None) -> None:
        before = self.cameras.chosen
        self.cameras.choose(text)
        self.camera_is_set = True
        if self.cameras.chosen is not before:
            self.calibration = None

    def recall_camera(self) -> None:
        if self.last and not self.camera_is_set:
            self.choose_camera(self.last.camera)

    def try_last_camera(self) -> str | None:
        """Returns why it cannot be opened, for a game that goes on by hand all the same."""
        try:
            self.recall_camera()
        except USER_ERRORS as error:
            return str(error)
        return None

    def recall_board(self) -> None:
        """The referee checks a remembered board against the first picture, and finds it afresh if it has moved."""
        if self.cameras.chosen and self.calibration is None and (self.folder / BOARD).exists():
            self.calibration = load(self.folder / BOARD)

    def remember(self, choices: Choices) -> None:
        camera = self.last.camera if self.last and not self.camera_is_set else self.cameras.chosen_as
        self.last = _Remembered(version=VERSION, camera=camera, choices=choices)
        with suppress(OSError, CalibrationError):  # a game matters more than the next one's short cut
            self._keep(REMEMBERED, self.last.model_dump_json(indent=1).encode())
            if self.calibration:
                save(self.calibration, self.folder / BOARD)

    def picture(self) -> Picture:
        if self.cameras.chosen is None:
            raise RequestError("Choose a camera first.")
        return self.cameras.chosen.picture()

    def find_board(self, size: str, corners: list[tuple[float, float]] | None, mirror: bool) -> dict[str, Any]:
        """Corners are shares of the picture. With no size yet, they are still looked for."""
        picture, self.calibration = self.picture(), None
        sides_px = np.array(size_px(picture))
        rough_px = None if corners is None else np.array(corners) * sides_px
        board = parse_size(size) if size.strip() else None
        if board is None:
            with suppress(CalibrationError):  # markers need no size, so they are tried next
                return {"corners": (find_surface(picture, rough_px).corners_px / sides_px).tolist()}
            if rough_px is not None:
                return {"corners": corners}
        try:
            found = calibrate(picture, board, corners_px=rough_px, mirror=mirror)
        except CalibrationError as error:
            return {"corners": corners, "problem": _for_the_page(str(error))}
        self.calibration = found
        return {
            "corners": (found.corners_px / sides_px).tolist(),
            "board_cm": found.size.sides_cm.tolist(),
            "warnings": [_for_the_page(warning) for warning in found.warnings],
        }

    def board(self) -> Calibration:
        if self.calibration is None:
            raise RequestError("Find the board first.")
        return self.calibration

    def advice(self) -> list[dict[str, Any]]:
        # The ink finder is slow to import, and the page opens without it.
        from inkref.doctor import examine
        from vision.ink import find_ink

        picture, board = self.picture(), self.board()
        return [vars(each) for each in examine(picture, find_ink(picture, board.outline_px, board.covered_px), board)]

    def card_advice(self) -> list[dict[str, Any]]:
        from inkref.doctor import diagnose_cards

        return [vars(each) for each in diagnose_cards(self.picture())]

    def deck(self) -> Deck:
        return load_deck(self.folder / DECK if (self.folder / DECK).exists() else None)

    def use_deck(self, content: bytes | None) -> None:
        """None goes back to the standard deck."""
        if content is None:
            (self.folder / DECK).unlink(missing_ok=True)
            return
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch) / DECK
            path.write_bytes(content)
            try:
                load_deck(path)
            except CardsError as error:
                raise CardsError(str(error).replace(str(path), "That deck")) from None
        self._keep(DECK, content)

    def deck_summary(self) -> dict[str, Any]:
        own = (self.folder / DECK).exists()
        try:
            deck = self.deck()
        except USER_ERRORS as error:
            return {"name": str(error), "cards": 0, "own": own}
        return {"name": deck.name, "cards": sum(card.copies for card in deck.cards), "own": own}

    def _keep(self, name: str, content: bytes) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        write_whole(self.folder / name, content, private=True)  # a set-up may hold a stream's password


def _for_the_page(message: str) -> str:
    """Advice that names a command's option gives way to what can be done here."""
    sentences = re.split(r"(?<=\.) ", message)
    kept = [each for each in sentences if "--" not in each]
    return message if kept == sentences else " ".join([*kept, DRAG_CORNERS])


def _recall(path: Path) -> _Remembered | None:
    """A damaged file costs only its short cut. A newer one is not written over."""
    try:
        fields = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return None
    if isinstance(fields, dict) and isinstance(version := fields.get("version"), int) and version > VERSION:
        raise RequestError(
            f"{path} is version {version}, and this inkref reads {VERSION}. Update inkref, or delete it."
        )
    try:
        return _Remembered.model_validate(fields)
    except ValidationError:
        return None
