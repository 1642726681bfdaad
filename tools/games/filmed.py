"""A script performed before a rendered camera, with arms, noise and printed cards, and seen through the real eye."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from random import Random

import cv2
import numpy as np
import pypdfium2
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from calibration.calibrating import calibrate
from calibration.references.given import References
from calibration.size import BoardSize
from cards.draw.deck import load_deck
from cards.draw.face import Painter
from cards.draw.lettering import Lettering
from cards.draw.printing import CARD_SIZES
from inkref.games.draw.eye import open_eye
from inkref.games.draw.plan import Plan
from inkref.referee.calls import Look
from inkref.sessions.session import Session
from tools.footage.bodies import WHITE_SHIRT, Player
from tools.footage.film import Film, Frames
from tools.games.script import Show, Wipe, Write
from tools.render.camera import Camera
from tools.render.drawings import PENS, Ink
from tools.render.inking import lay_ink, lay_sheet
from tools.render.light import CASTS, Light, shine
from tools.render.room import paint
from tools.render.scene import FRAMES, Board, Sheet
from tools.render.sensor import Sensor, capture

FPS = 5  # the fewest at which the steady board still averages two frames
SETTLE_S = 0.8
GHOST_DEPTH = 0.06
SLEEVES = (PENS["red"].colour, WHITE_SHIRT, PENS["blue"].colour, (60, 60, 60), PENS["green"].colour, (150, 80, 45))


class GameFilm(Film):
    """The room and the bare board are painted once, and ink that stays is not laid again."""

    _bare = None
    _inked: tuple[list[Ink], np.ndarray] | None = None

    def write(self, inks: Sequence[Ink], player: Player, rest_s: float) -> Frames:
        after = replace(self.board, stray_ink=[*self.board.stray_ink, *inks])
        yield from self._work(after, inks, player, 0.8, rest_s)

    def wipe(self, inks: Sequence[Ink], player: Player) -> Frames:
        yield from self._work(wiped(self.board, inks), inks, player, 0.6, eraser=True)

    def _develop(self) -> None:
        setting = self.view, self.light, self.board.props
        if self._bare is None or any(now is not then for now, then in zip(setting, self._setting, strict=True)):
            super()._develop()
            self._bare, self._inked = paint(replace(self.board, stray_ink=(), sheets=()), self.view), None
            self._setting = setting
            return
        inks, (bare, surface) = list(self.board.stray_ink), self._bare
        laid, picture = (
            self._inked if self._inked and inks[: len(self._inked[0])] == self._inked[0] else ([], bare.copy())
        )
        for ink in inks[len(laid) :]:
            lay_ink(picture, ink, self.view, surface)
        self._inked, picture = (inks, picture), picture.copy()
        for sheet in self.board.sheets:
            lay_sheet(picture, sheet, self.view)
        jpeg = capture(shine(picture, surface, self.light, self.view), replace(self.sensor, noise=0), 0)
        self._still = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def random_film(plan: Plan, seed: int) -> GameFilm:
    """An ordinary 720p webcam on an ordinary board."""
    dice = Random(seed)
    board = Board(plan.board_cm, frame=FRAMES[dice.choice(["aluminium", "black", "wood"])], wear=dice.uniform(0, 0.4))
    camera = Camera(
        tilt_deg=dice.uniform(3, 18),
        from_deg=dice.uniform(0, 360),
        roll_deg=dice.uniform(-2, 2),
        k1=dice.uniform(-0.08, -0.02),
        fill=0.93,
    )
    light = Light(dice.uniform(0.7, 0.88), CASTS[dice.choice(["neutral", "warm"])], dice.uniform(0.05, 0.2))
    return GameFilm(replace(board, seed=seed), camera, light, Sensor(noise=dice.uniform(1.5, 2.5)), FPS, seed)


class FilmedBoard:
    def __init__(self, plan: Plan, film: GameFilm, seed: int = 0) -> None:
        self.plan, self.film, self._dice = plan, film, Random(seed)
        self.calibration = calibrate([next(film.wait(0.1)).picture], References(BoardSize(*plan.board_cm), "inner"))
        self.eye = open_eye(plan, self.calibration)
        self._players = [Player(sleeve, from_deg=self._dice.uniform(50, 130)) for sleeve in SLEEVES]

    def looks(self, act: Show | Write | Wipe, session: Session) -> Iterator[Look]:
        for frame in self.frames(act):
            if look := self.eye.watch(frame.picture, frame.t, frame.still, session.course.record):
                yield look

    def frames(self, act: Show | Write | Wipe) -> Frames:
        film, dice = self.film, self._dice
        if film.count == 1:
            yield from film.wait(1)
        if isinstance(act, Show):
            card = in_spot(act.card, self.plan, dice)
            yield from film.reach(card.at_cm, 0.2, dice.choice(self._players), replace(film.board, sheets=[card]))
        elif isinstance(act, Write):
            yield from film.write(act.inks, self._players[act.seat], act.rest_s)
        else:
            yield from film.wipe(act.inks, self._players[act.seat])
        yield from film.wait(SETTLE_S)


def wiped(board: Board, inks: Sequence[Ink]) -> Board:
    ghosts = [replace(ink, pen=replace(ink.pen, depth=GHOST_DEPTH, dryness=0.7, smear_cm=0.1)) for ink in inks]
    return replace(board, stray_ink=[ink for ink in board.stray_ink if ink not in inks] + ghosts)


def in_spot(card: str, plan: Plan, dice: Random) -> Sheet:
    left, top, right, bottom = plan.spot_cm
    at_cm = ((left + right) / 2 + dice.uniform(-0.7, 0.7), (top + bottom) / 2 + dice.uniform(-0.5, 0.5))
    return Sheet(card_face(card), at_cm, CARD_SIZES[0].width_mm / 10, dice.uniform(-10, 10))


@cache
def card_face(name: str) -> np.ndarray:
    """As `inkref print deck` prints it."""
    deck, size, file = _deck(), CARD_SIZES[0], io.BytesIO()
    canvas = Canvas(file, pagesize=(size.width_mm * mm, size.height_mm * mm))
    Painter(canvas, Lettering(), deck, size, colour=True).face(next(card for card in deck.cards if card.name == name))
    canvas.save()
    picture = pypdfium2.PdfDocument(file.getvalue())[0].render(scale=2).to_numpy()
    return cv2.cvtColor(picture, cv2.COLOR_BGRA2BGR) if picture.shape[2] == 4 else picture.copy()


_deck = cache(load_deck)
