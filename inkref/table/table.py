"""The table: at most one game being played, and what each visitor may know of it."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from calibration.model import Calibration
from inkref.errors import USER_ERRORS, RequestError
from inkref.referee.calls import Look
from inkref.referee.course import StaleTap
from inkref.sessions.folder import Stored, create, unused_folder
from inkref.sessions.live import LiveGame
from inkref.sessions.snapshot import Snapshot
from inkref.table.cameras import PHOTOS, Borrowed
from inkref.table.choices import MOST_SEATS, Choices, Hands, plan_for, rematch_plan
from inkref.table.keys import Keys, Visitor, same_key
from inkref.table.pictures import straightened
from inkref.table.players import has_begun, player_names
from inkref.table.reels import Missing, Shelf
from inkref.table.setup import Setup

ENTRIES_SHOWN = 40  # older calls are under Past games


@dataclass
class Playing:
    live: LiveGame
    watched: bool = False
    camera_fault: str | None = None  # why it is not watched, though a camera was wanted
    carried: dict[str, str] = field(default_factory=dict)  # after a rematch: the last game's keys, and whose they were
    known_names: list[str] = field(default_factory=list)  # and its players, to seat by hand
    first_names: list[str] = field(default_factory=list)  # so that renaming gives no phone another's cards
    look: Look | None = None
    look_name: str = ""  # new with each picture, so that pages know to fetch it
    board: tuple[Look, bytes] | None = None

    @property
    def name(self) -> str:
        return self.live.stored.folder.name


class Table:
    def __init__(self, sessions: Path, settings: Path, video: bool = False) -> None:
        self.shelf, self.setup = Shelf(sessions), Setup(settings)
        self.keys: Keys | None = None  # when it is shared
        self.address = ""  # at which phones reach it
        self.playing: Playing | None = None
        self.hands: Hands = self.setup.last.choices.hands if self.setup.last else "open"
        self.listeners: set[Callable[[], None]] = set()
        self._video = video
        self._changing = threading.RLock()
        self._straightening = threading.Lock()

    @property
    def game(self) -> Playing:
        if self.playing is None:
            raise Missing("No game is being played.")
        return self.playing

    def changed(self) -> None:
        for listener in tuple(self.listeners):
            listener()

    def start(self, choices: Choices) -> None:
        setup = self.setup
        if choices.game == "draw" and setup.cameras.chosen and setup.calibration is None:
            raise RequestError("Find the board first, or play without a camera.")
        calibration = setup.calibration if choices.game == "draw" else None
        plan = plan_for(choices, setup.deck(), calibration)
        with self._changing:
            self.hands = choices.hands
            self._play(Playing(self._new(choices.game, plan, calibration)), calibration, just_set_up=True)
        setup.cameras.choose(setup.cameras.chosen_as)  # any that were only previewed go off
        setup.remember(choices)

    def resume(self, folder: Path, camera_fault: str | None = None) -> None:
        with self._changing:
            if self.playing is None or self.playing.live.stored.folder.resolve() != folder.resolve():
                self._play(Playing(LiveGame(folder), camera_fault=camera_fault), None)

    def rematch(self, name: str) -> None:
        with self._changing:
            old = self.game
            if old.name != name:
                raise StaleTap("The rematch has already begun.")
            stored, snapshot = old.live.stored, old.live.snapshot
            plan = rematch_plan(stored.plan, snapshot)
            calibration = (old.look and old.look.calibration) or stored.calibration()
            names = player_names(snapshot)
            carried = old.carried | {key: names[seat] for seat, key in enumerate(self.seat_keys(old)[: len(names)])}
            live = self._new(stored.game, plan, calibration)
            self._play(Playing(live, carried=carried, known_names=names), calibration)

    def watch_again(self) -> None:
        """With the camera and the board that set-up now has."""
        with self._changing:
            playing, calibration = self.game, self.setup.calibration
            if playing.live.stored.game == "draw" and calibration:
                width_cm, height_cm = playing.live.stored.plan.board_cm
                if abs(calibration.size.sides_cm - (width_cm, height_cm)).max() > calibration.size.tolerance_cm:
                    raise RequestError(f"This game's board is {width_cm:g} x {height_cm:g} cm. Give that size.")
            playing.camera_fault = None
            self._watch(playing, calibration, just_set_up=True)
        self.changed()

    def leave(self) -> None:
        with self._changing:
            old, self.playing = self.playing, None
            if old:
                old.live.close()
        self.changed()

    def close(self) -> None:
        self.leave()
        self.setup.cameras.close()
        self.shelf.close()

    def seat_keys(self, playing: Playing) -> list[str]:
        stored = playing.live.stored
        session = f"{stored.folder.name}/{stored.started}"
        return [self.keys.seat(session, seat) for seat in range(MOST_SEATS)] if self.keys else []

    def identify(self, key: str) -> Visitor | None:
        if self.keys and same_key(key, self.keys.table):
            return Visitor("table")
        if self.keys and same_key(key, self.keys.photos):
            return Visitor("photos")
        playing = self.playing
        known = [*self.seat_keys(playing), *playing.carried] if playing else []
        return Visitor("seat", key) if any(same_key(key, each) for each in known) else None

    def seat_of(self, visitor: Visitor, playing: Playing) -> int | None:
        """None for a phone whose player is not in this game, or not yet."""
        keys = self.seat_keys(playing)
        if visitor.key in keys:
            return keys.index(visitor.key)
        name = playing.carried.get(visitor.key)
        return playing.first_names.index(name) if name in playing.first_names else None

    def message(self, visitor: Visitor) -> dict[str, Any]:
        """All that a page needs. Each message is whole, so a page that missed some has caught up with the next."""
        photos = self.setup.cameras.chosen_as == PHOTOS
        about = {"role": visitor.role, "shared": self.keys is not None, "hands": self.hands, "photos": photos}
        playing = self.playing
        seat = self.seat_of(visitor, playing) if playing and visitor.role == "seat" else None
        if playing is None or visitor.role == "photos" or (visitor.role == "seat" and seat is None):
            return about | {"game": None}
        snapshot = playing.live.snapshot
        view = snapshot.view(seat)
        view = view | {
            "name": playing.name,
            "seat": seat,
            "entries": view["entries"][-ENTRIES_SHOWN:],
            "trouble": snapshot.trouble or playing.camera_fault,
            "watched": playing.watched,
            "picture": playing.look_name if playing.look else None,
            "rematch": bool(playing.carried),
            "known_names": playing.known_names,
        }
        return about | {"game": view}

    def board(self) -> bytes:
        """Made once for each steady picture, however many pages ask."""
        playing = self.game
        with self._straightening:
            look = playing.look
            if look is None or look.picture is None or look.calibration is None:
                raise Missing("There is no picture of the board.")
            if playing.board is None or playing.board[0] is not look:
                playing.board = look, straightened(look.picture, look.calibration)
            return playing.board[1]

    def _new(self, game: str, plan: Any, calibration: Calibration | None) -> LiveGame:
        folder = unused_folder(self.shelf.home, game)
        create(folder, game, plan, calibration)
        return LiveGame(folder)

    def _play(self, playing: Playing, calibration: Calibration | None, just_set_up: bool = False) -> None:
        old, self.playing = self.playing, playing
        if old:
            old.live.close()
        playing.live.listen(lambda snapshot: self._heard(playing, snapshot))
        self._heard(playing, playing.live.snapshot)
        self._watch(playing, calibration, just_set_up)
        self.changed()

    def _watch(self, playing: Playing, calibration: Calibration | None, just_set_up: bool) -> None:
        """Unless it was `just_set_up`, the last photo that was sent is of another game."""
        playing.live.stop_watching()
        playing.watched, stored, camera = False, playing.live.stored, self.setup.cameras.chosen
        try:
            if not _can_be_watched(stored, calibration):
                playing.camera_fault = None
            elif camera:
                playing.live.watch(Borrowed(camera, just_set_up), calibration, self._video)
                playing.watched = True
        except USER_ERRORS as error:
            playing.camera_fault = str(error)

    def _heard(self, playing: Playing, snapshot: Snapshot) -> None:
        if not playing.first_names and has_begun(snapshot):
            playing.first_names = player_names(snapshot)
        # Only a board is ever shown. A table of cards has no calibration, and stays a diagram.
        look = snapshot.look if snapshot.game == "draw" else None
        if (look and id(look.picture)) != (playing.look and id(playing.look.picture)):
            playing.look, playing.look_name = look, secrets.token_hex(6)
        self.changed()


def _can_be_watched(stored: Stored, calibration: Calibration | None) -> bool:
    if stored.game == "draw":
        return calibration is not None or stored.calibration() is not None
    return stored.plan.seed is None and not stored.plan.follow_turns
