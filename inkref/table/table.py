"""The table: at most one game being played, and what each visitor may know of it."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from calibration.model import Calibration
from inkref.errors import USER_ERRORS, RequestError
from inkref.referee.course import StaleTap
from inkref.sessions.folder import create, mark_played, read, unused_folder
from inkref.sessions.live import LiveGame
from inkref.table.cameras import PHOTOS, Cameras
from inkref.table.gauge import Gauges
from inkref.table.hosting import Hands, Hosting, Player
from inkref.table.keys import Keys, Visitor
from inkref.table.news import News
from inkref.table.playing import Playing, calibration_of, hosting_of
from inkref.table.reels import Missing, Shelf
from inkref.table.setup import Setup

SEED_BITS = 128
NOT_BEGUN = "Waiting for your game to begin…"
NO_SEAT = "This phone has no seat in the game that is on now. Scan your code on the table's screen."


class Table:
    def __init__(self, sessions: Path, settings: Path, video: bool = False) -> None:
        self.shelf, self.cameras = Shelf(sessions), Cameras()
        self.setup, self.gauges = Setup(settings, self.cameras), Gauges(self.cameras)
        self.keys: Keys | None = None  # when it is shared
        self.address = ""  # at which phones reach it
        self.playing: Playing | None = None
        self.listeners: set[Callable[[], None]] = set()
        self._left: Playing | None = None  # the game last taken off the table, whose phones may still be waiting
        self._video = video
        self._video_faults: list[str] = []
        self._changing = threading.RLock()

    @property
    def game(self) -> Playing:
        if self.playing is None:
            raise Missing("No game is being played.")
        return self.playing

    def changed(self) -> None:
        for listener in tuple(self.listeners):
            listener()

    def begin(self, game: str, plan: Any, *, calibration: Calibration | None, camera: str | None, hands: Hands) -> None:
        with self._changing:
            self._play(self._new(game, plan, calibration, Hosting(hands=hands, camera=camera)))

    def resume(self, folder: Path, camera: str | None = None) -> None:
        """With the game's own camera, unless another is given."""
        with self._changing:
            if self.playing and self.playing.stored.folder.resolve() == folder.resolve():
                return
            hosting = hosting_of(read(folder))
            playing = Playing(LiveGame(folder), hosting, self.changed)
            if camera is not None:
                playing.host(camera=camera, camera_unknown=False)
            if playing.camera:
                playing.show_last_frame()
            self._play(playing)

    def rematch(self, name: str) -> None:
        """Of the game on the table, which the page knew by `name`."""
        with self._changing:
            if self.game.name != name:
                raise StaleTap("The rematch has already begun.")
            self.play_again(self.game.stored.folder)

    def play_again(self, folder: Path) -> None:
        """A new deal of that game, hosted as it was. Phones keep their players only if it was just on this table."""
        with self._changing:
            old = self.playing or self._left
            if old and old.stored.folder == folder:
                stored, record = old.stored, old.live.snapshot.record
                hosting = old.hosting.model_copy(update={"players": old.players_now()})
                calibration = (old.look and old.look.calibration) or calibration_of(stored)
            else:
                stored = read(folder)
                record, calibration = stored.course().record, calibration_of(stored)
                bots = stored.spec.referee.bots(record)
                players = {name: Player() for seat, name in enumerate(stored.spec.names(record)) if seat not in bots}
                hosting = hosting_of(stored).model_copy(update={"players": players})
            plan = stored.spec.rematch(stored.plan, record)
            plan = plan if plan.seed is None else replace(plan, seed=secrets.randbits(SEED_BITS))
            self._play(self._new(stored.game, plan, calibration, hosting))

    def watch_with(self, camera: str | None, calibration: Calibration | None) -> None:
        """Gives the game another camera, or none. A refusal changes nothing."""
        with self._changing:
            playing = self.game
            calibration = calibration if playing.board_cm else None
            if calibration:
                playing.check_board(calibration)
            self._watch(playing, camera, calibration)
            playing.host(camera=camera, camera_unknown=False)

    def leave(self) -> None:
        with self._changing:
            old, self.playing = self.playing, None
            self._put_away(old)
        self.changed()

    def delete(self, name: str) -> None:
        with self._changing:
            if self.playing and self.playing.name == name:
                raise RequestError("That game is being played. Leave it first: Menu, Save and leave.")
            self.shelf.delete(name)

    def close(self) -> None:
        """Raises if a video that was asked for could not be kept."""
        self.leave()
        self.cameras.close()
        self.shelf.close()
        if self._video_faults:
            raise RequestError(self._video_faults[0])

    def identify(self, key: str) -> Visitor | None:
        if self.keys and (visitor := self.keys.identify(key)):
            return visitor
        playing = self.playing or self._left
        return Visitor("seat", key) if playing and playing.hosting.owner_of(key) else None

    def message(self, visitor: Visitor) -> News:
        playing = self.playing
        news = News(
            role=visitor.role,
            shared=self.keys is not None,
            hands=playing.hosting.hands if playing else "pass",
            photos=playing is not None and playing.camera == PHOTOS,
        )
        if playing is None or visitor.role not in ("table", "seat"):
            news.unseated = NOT_BEGUN
            return news
        snapshot = playing.live.snapshot
        seat = playing.seat_of(visitor.key, snapshot) if visitor.role == "seat" else None
        if visitor.role == "table" or seat is not None:
            news.game = playing.view(snapshot, seat)
        else:
            news.unseated = NOT_BEGUN if playing.hosting.owner_of(visitor.key) and not snapshot.seated else NO_SEAT
        return news

    def _new(self, game: str, plan: Any, calibration: Calibration | None, hosting: Hosting) -> Playing:
        folder = unused_folder(self.shelf.home, game)
        create(folder, game, plan, calibration, add=hosting.save)
        return Playing(LiveGame(folder), hosting, self.changed)

    def _play(self, playing: Playing) -> None:
        """The new game borrows its camera before the old one lets go, so that one they share stays on."""
        old, self.playing = self.playing, playing
        try:
            if playing.camera:
                self._watch(playing, playing.camera, None)
        except USER_ERRORS as error:  # the game goes on by hand
            playing.camera_fault = str(error)
        finally:
            self._put_away(old)
            mark_played(playing.stored.folder)
            self.changed()

    def _put_away(self, old: Playing | None) -> None:
        if old:
            old.live.close()
            self._left = old
            self._video_faults += filter(None, [old.live.video_fault])

    def _watch(self, playing: Playing, camera: str | None, board: Calibration | None) -> None:
        stored = playing.stored
        if camera is None or not stored.spec.can_be_watched(stored.plan):
            playing.watch(None, None, self._video)
        elif playing.board_cm and not (board or calibration_of(stored)):
            raise RequestError("The camera has not been shown the board. Find it: Menu, Change the camera.")
        else:
            playing.watch(self.cameras.lend(camera), board, self._video)
