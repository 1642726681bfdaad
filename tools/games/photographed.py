"""Games played with no camera of their own: someone takes a photo after each move, from wherever they stand."""

import time
from collections.abc import Iterator
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from calibration.calibrating import calibrate
from calibration.references.given import References
from calibration.size import BoardSize
from inkref.games.draw.eye import open_eye
from inkref.games.draw.plan import Plan
from inkref.referee.calls import Eye, Look
from inkref.sessions.session import Session
from tools.games.creatures import Act
from tools.games.creatures_film import CardFilm, FilmedTable
from tools.games.filmed import GameFilm, in_spot, wiped
from tools.games.script import Show, Wipe, Write
from tools.render.photo import photograph

SIDEWAYS_SHARE = 0.1  # of photos: a phone that is held flat cannot tell which way is up


class PhotographedBoard:
    """A card is photographed together with the ink that follows it."""

    def __init__(self, plan: Plan, film: GameFilm, seed: int) -> None:
        self.plan, self._film, self._board, self._dice = plan, film, film.board, Random(seed)
        self.calibration = calibrate([self._photo()], References(BoardSize(*plan.board_cm), "inner"))
        self.eye = open_eye(plan, self.calibration)
        self.photos = self.refused = 0

    def looks(self, act: Show | Write | Wipe, session: Session) -> Iterator[Look]:
        if isinstance(act, Show):
            self._board = replace(self._board, sheets=[in_spot(act.card, self.plan, self._dice)])
            return
        if isinstance(act, Write):
            self._board = replace(self._board, stray_ink=[*self._board.stray_ink, *act.inks])
        else:
            self._board = wiped(self._board, act.inks)
        for _ in range(2):  # whoever is told that a photo cannot be used takes another
            self.photos += 1
            photo = _any_way_up(self._photo(), self._dice)
            if look := self.eye.watch(photo, self.photos, True, session.course.record):
                yield look
                return
            self.refused += 1

    def _photo(self) -> np.ndarray:
        film, dice = self._film, self._dice
        spot = {"tilt_deg": dice.uniform(0, 22), "from_deg": dice.uniform(0, 360), "roll_deg": dice.uniform(-4, 4)}
        camera = replace(film.view.camera, **spot, fill=dice.uniform(0.86, 0.96))
        light = replace(film.light, level=film.light.level * dice.uniform(0.9, 1.1))
        return photograph(self._board, camera, light, film.sensor, dice.randrange(1000)).image


class PhotographedTable(FilmedTable):
    """The table is flat, so another spot is another homography. The areas were drawn on the first photo."""

    def __init__(self, film: CardFilm, eye: Eye) -> None:
        super().__init__(film, eye)
        self.photos, self._dice = 0, Random(film.deck.seed)

    def looks(self, act: Act, session: Session) -> Iterator[Look]:
        if self.photos and act.table == self.film.cards:
            return
        self.peeks += any(card.secret for card in act.table)
        self.film.lay_out(act.table)
        photo = next(self.film.wait(0)).picture
        photo = _from_another_spot(photo, self._dice) if self.photos else photo
        self.photos, began_s = self.photos + 1, time.process_time()
        if look := self.eye.watch(photo, self.photos, True, session.course.record):
            self.looks_s.append(time.process_time() - began_s)
            self.leaks += any(it.secret for it in act.table) and any(it.likeliest for it in look.sight.cards)
            yield look


def _any_way_up(photo: np.ndarray, dice: Random) -> np.ndarray:
    return np.ascontiguousarray(np.rot90(photo, dice.randrange(1, 4))) if dice.random() < SIDEWAYS_SHARE else photo


def _from_another_spot(photo: np.ndarray, dice: Random) -> np.ndarray:
    """Each corner of the first photo's view comes up to a tenth of the way in, so that all of it still shows."""
    size_px = np.array(photo.shape[1::-1])
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    seen = corners + (1 - 2 * corners) * np.reshape([dice.uniform(0, 0.1) for _ in range(8)], (4, 2))
    spot = cv2.getPerspectiveTransform(np.float32(corners * size_px), np.float32(seen * size_px))
    beyond = np.median(photo[::50, ::50], axis=(0, 1)).tolist()
    return cv2.warpPerspective(photo, spot, size_px, None, cv2.INTER_CUBIC, cv2.BORDER_CONSTANT, beyond)
