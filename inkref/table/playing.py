"""The game on the table: its session, how it is hosted, and the picture of its board."""

import logging
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from calibration.file import load
from calibration.model import Calibration
from inkref.errors import USER_ERRORS, RequestError
from inkref.referee.calls import Look
from inkref.sessions.folder import Stored, keep_calibration
from inkref.sessions.live import LiveGame
from inkref.sessions.snapshot import Snapshot
from inkref.table.cameras import SENT_NAMES
from inkref.table.hosting import Hosting, Player, read_hosting
from inkref.table.news import LiveView
from inkref.table.pictures import refound, straightened
from inkref.table.reels import Missing
from vision.sources.frames import Source

CAMERA_CALIBRATION = "camera.yaml"  # of a camera chosen in mid-game; the session's own stays with its first frames
ENTRIES_SHOWN = 40  # older calls are under Past games
WHICH_CAMERA = "This game did not note which camera it had. Choose one: Menu, Change the camera."
NO_CAMERA = "The camera gives no picture. The table's screen says why."

_log = logging.getLogger(__name__)


def hosting_of(stored: Stored) -> Hosting:
    had_camera = any(entry.origin == "camera" for entry in stored.entries)
    return read_hosting(stored.folder) or Hosting(camera_unknown=had_camera)


def calibration_of(stored: Stored) -> Calibration | None:
    """Of the camera that the game last had."""
    path = stored.folder / CAMERA_CALIBRATION
    return load(path) if path.exists() else stored.calibration()


class Playing:
    def __init__(self, live: LiveGame, hosting: Hosting, changed: Callable[[], None]) -> None:
        self.live, self.stored, self.hosting = live, live.stored, hosting
        self.name = self.stored.folder.name
        self.board_cm = self.stored.spec.board_cm(self.stored.plan)
        self.watched = False
        self.camera_fault = WHICH_CAMERA if hosting.camera_unknown else None  # why it is not watched
        self.look: Look | None = None  # only ever of a board
        self._look_name = ""
        self._board: tuple[Look, bytes] | None = None
        self._changed = changed
        self._hosting_lock, self._board_lock = threading.RLock(), threading.Lock()
        live.listen(self._heard)
        self._heard(live.snapshot)

    @property
    def camera(self) -> str | None:
        return self.hosting.camera

    def host(self, **changes: Any) -> None:
        with self._hosting_lock:
            self.hosting = self.hosting.model_copy(update=changes)
            try:
                self.hosting.save(self.stored.folder)
            except (*USER_ERRORS, OSError) as error:  # the log reports a full disk, and the game goes on
                _log.warning("The game's camera and phones will not be remembered. %s", error)
        self._changed()

    def watch(self, source: Source | None, calibration: Calibration | None, video: bool) -> None:
        """Takes over `source`. A refusal leaves the game with the camera that it had."""
        if source is None:
            self.live.stop_watching()
            self.look = None
        else:
            self.live.watch(source, calibration or calibration_of(self.stored), video)
            if calibration:
                keep_calibration(calibration, self.stored.folder / CAMERA_CALIBRATION)
        self.watched, self.camera_fault = source is not None, None

    def check_board(self, calibration: Calibration) -> None:
        if self.board_cm and abs(calibration.size.sides_cm - self.board_cm).max() > calibration.size.tolerance_cm:
            raise RequestError(f"This game's board is {self.board_cm[0]:g} x {self.board_cm[1]:g} cm. Give that size.")

    def show_last_frame(self) -> None:
        """Until the camera has a new picture, which with photos is not until the next move."""
        frame = next((entry.frame for entry in reversed(self.stored.entries) if entry.frame), None)
        with suppress(*USER_ERRORS):
            if self.board_cm and frame and (calibration := calibration_of(self.stored)):
                picture = self.stored.frame(frame)
                self.look, self._look_name = Look(None, picture, refound(calibration, picture)), secrets.token_hex(6)

    def seat_of(self, key: str, snapshot: Snapshot) -> int | None:
        """In that snapshot only: an undo and a new beginning may give the same player another seat."""
        name = self.hosting.owner_of(key)
        return next((seat for seat, seated in _people(snapshot).items() if seated == name), None)

    def keys(self, snapshot: Snapshot) -> dict[int, str]:
        """By seat."""
        return {seat: player.key for seat, player in self._players(snapshot).items()}

    def note_joined(self, key: str) -> None:
        with self._hosting_lock:
            if (name := self.hosting.owner_of(key)) and not self.hosting.players[name].joined:
                self.host(players=self.hosting.players | {name: Player(key=key, joined=True)})

    def players_now(self) -> dict[str, Player]:
        """Under the names that they have now, by which the next game will know them."""
        snapshot = self.live.snapshot
        if not snapshot.seated:
            return self.hosting.players
        return {snapshot.names[seat]: player for seat, player in self._players(snapshot).items()}

    def view(self, snapshot: Snapshot, seat: int | None) -> LiveView:
        # What is wrong with a camera names its address or its file, which is for the host alone.
        fault = None if snapshot.winners is not None else self.camera_fault or snapshot.source_trouble
        troubles = [fault and (fault if seat is None else NO_CAMERA), snapshot.trouble]
        view = snapshot.view(seat, last=ENTRIES_SHOWN) | {
            "name": self.name,
            "seat": seat,
            "actions": snapshot.actions(seat),
            "bots": snapshot.spec.referee.bots(snapshot.record),
            "trouble": " ".join(filter(None, troubles)) or None,
            "watchable": snapshot.spec.can_be_watched(self.stored.plan),
            "watched": self.watched,
            "sent_camera": self.camera in SENT_NAMES,
            "picture": self._look_name if self.look else None,
            "known_names": list(self.hosting.players),
            "unjoined": [seat for seat, player in self._players(snapshot).items() if not player.joined],
        }
        return LiveView.model_validate(view)

    def board(self) -> bytes:
        """Made once for each steady picture, however many pages ask."""
        with self._board_lock:
            look = self.look
            if look is None or look.picture is None or look.calibration is None:
                raise Missing("There is no picture of the board.")
            if self._board is None or self._board[0] is not look:
                self._board = look, straightened(look.picture, look.calibration)
            return self._board[1]

    def _players(self, snapshot: Snapshot) -> dict[int, Player]:
        players = self.hosting.players
        return {seat: players[name] for seat, name in _people(snapshot).items() if name in players}

    def _heard(self, snapshot: Snapshot) -> None:
        with self._hosting_lock:
            if new := {name: Player() for name in _people(snapshot).values() if name not in self.hosting.players}:
                self.host(players=self.hosting.players | new)
        look = snapshot.look
        if self.board_cm and look and look.picture is not (self.look and self.look.picture):
            self.look, self._look_name = look, secrets.token_hex(6)
        self._changed()


def _people(snapshot: Snapshot) -> dict[int, str]:
    """A bot has no key, so nobody sees its hand."""
    bots = snapshot.spec.referee.bots(snapshot.record)
    return {seat: name for seat, name in enumerate(snapshot.seated) if seat not in bots}
