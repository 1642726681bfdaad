"""Films the acts of a game of Creature Battles, and passes the frames through the referee's eye."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import cv2
import numpy as np

from inkref.referee.calls import Eye, Look
from inkref.sessions.session import Session
from tools.cards.scenes import lay, placed
from tools.cards.table import Table
from tools.footage.bodies import WHITE_SHIRT, Player
from tools.footage.film import Film, Frames
from tools.games.creatures import CARD_CM, Act, Lying
from tools.render.camera import Camera
from tools.render.light import Light, shine
from tools.render.photo import photograph
from tools.render.scene import Board
from tools.render.sensor import Sensor, capture

FPS = 6  # as from a webcam in a dim room; more frames cost time and make nothing harder
HOLD_S, REST_S = 1.2, 1.0
SLEEVES = ((150, 80, 45), WHITE_SHIRT, (40, 40, 190), (35, 35, 35))  # by the side that a player sits on
FAN_CM, FAN_DEG = 1.8, 14
SAME_PICTURE = 0.9  # the correlation at which a card's face can be said to show


class CardFilm(Film):
    """A table that fills the picture, with `cards` on it."""

    def __init__(
        self, deck: Table, card_px: float, camera: Camera, light: Light, sensor: Sensor, cloth: np.ndarray | None = None
    ) -> None:
        """The table is a whiteboard, unless there is a `cloth`: a picture of the camera's size."""
        self.deck, self.cards, self._cloth, self._bare = deck, (), cloth, None
        self.secrets_px: list[np.ndarray] = []  # the outlines of the faces now in view that nobody else may know
        fill = 1.12
        board = Board(tuple(fill * np.array(camera.size_px) * CARD_CM / card_px), wear=0.5, seed=deck.seed)
        super().__init__(board, replace(camera, fill=fill), light, sensor, FPS, deck.seed)

    def act(self, act: Act) -> Frames:
        player = Player(SLEEVES[round(act.facing / 90) % 4], from_deg=act.facing + 78)
        fan = [
            Lying(code, tuple(act.at_cm + np.array([FAN_CM * place, 0])), act.facing + FAN_DEG * (place - 1), True)
            for place, code in enumerate(act.held)
        ]
        yield from self._travel(act.at_cm, player, player.skin, False, inward=True)
        self.lay_out(act.table)
        for _ in self._steps(HOLD_S if fan else 0):
            frame = self._frame(player.arm(act.at_cm, player.skin), player)
            self._lay(frame.picture, fan)
            self.secrets_px = [self._corners_px(card) for card in (*self.cards, *fan) if card.secret]
            yield frame
        self.secrets_px = [self._corners_px(card) for card in self.cards if card.secret]
        yield from chain(self._travel(act.at_cm, player, player.skin, False, inward=False), self.wait(REST_S))

    def lay_out(self, cards: tuple[Lying, ...]) -> None:
        self.cards = cards
        self._develop()

    def _corners_px(self, card: Lying) -> np.ndarray:
        corners_cm = placed(np.array(card.at_cm), np.radians(card.degrees), CARD_CM, self.deck.deck.aspect)
        return np.float32(self.view.to_px(corners_cm))

    def _lay(self, picture: np.ndarray, cards) -> None:
        for card in cards:
            side = self.deck.side(card.code)
            scale = 1.45 * CARD_CM * self.view.px_per_cm(card.at_cm) / side.shape[0]
            side = cv2.resize(side, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            lay(picture, side, self._corners_px(card), np.random.default_rng(self.deck.seed))

    def _develop(self) -> None:
        if self._bare is None:
            even = Light(level=1, gradient=0, vignette=0)
            self._bare = photograph(self.board, self.view, even).image if self._cloth is None else self._cloth
            blank = np.full_like(self._bare, 255)
            self._gloss = blank[..., 0]
            self._white = np.ascontiguousarray(
                shine(blank, self._gloss, replace(self.light, glares=()), self.view)[::4, ::4]
            )
        picture = self._bare.copy()
        self._lay(picture, self.cards)
        jpeg = capture(shine(picture, self._gloss, self.light, self.view), replace(self.sensor, noise=0), 0)
        self._still = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


class FilmedTable:
    def __init__(self, film: CardFilm, eye: Eye) -> None:
        self.film, self.eye = film, eye
        self.peeks = 0  # acts that showed the camera a secret face
        self.leaks = 0  # looks that gave one away
        self.looks_s: list[float] = []  # the processor time of each frame that gave a look

    def to_cm(self, place) -> np.ndarray:
        return self.film.view.to_cm(np.multiply(place, self.film.view.camera.size_px))

    def looks(self, act: Act, session: Session) -> Iterator[Look]:
        film = self.film
        self.peeks += bool(act.held or any(card.secret for card in act.table))
        for frame in chain(film.wait(REST_S if film.count == 0 else 0), film.act(act)):
            began_s = time.process_time()
            if look := self.eye.watch(frame.picture, frame.t, False, session.course.record):
                self.looks_s.append(time.process_time() - began_s)
                named = bool(film.secrets_px) and any(card.likeliest for card in look.sight.cards)
                self.leaks += named or any(_shows(look.picture, frame.picture, each) for each in film.secrets_px)
                yield look


def _shows(kept: np.ndarray, frame: np.ndarray, corners_px: np.ndarray) -> bool:
    middle = corners_px.mean(axis=0)
    inner = cv2.fillConvexPoly(np.zeros(frame.shape[:2], np.uint8), np.int32(middle + 0.85 * (corners_px - middle)), 1)
    ours, theirs = kept[inner > 0][:, 1], frame[inner > 0][:, 1]
    return bool(ours.size and np.ptp(ours) and np.ptp(theirs) and np.corrcoef(ours, theirs)[0, 1] > SAME_PICTURE)
