"""Photographs chosen cards in chosen places, for tests, benchmarks and samples. It needs no outside fonts or art.

table = Table(seed=1)
picture = table.photograph([Laid("KS", 300, 400), Laid("back", 520, 400, degrees=45)], card_px=200)
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import reportlab
from PIL import ImageFont

from tools.cards.art import LETTERS, SUITS, Art, letter
from tools.cards.faces import Deck, flat, pick
from tools.cards.scenes import lay, placed
from tools.cards.shapes import Rng, drawn_suit
from tools.cards.surfaces import photographed

FELT, WOOD, WHITEBOARD = (70, 110, 30), (95, 150, 200), (238, 238, 236)
ROBES = ((40, 40, 200), (40, 200, 240), (150, 70, 30), (25, 25, 25), (250, 250, 250))


@dataclass(frozen=True)
class Laid:
    """`code` is a card's, "back", "joker" or "stranger". `sign` replaces the rank; "" leaves the corners bare."""

    code: str
    x_px: float
    y_px: float
    degrees: float = 0
    sign: str | None = None


def figure(rng: Rng) -> np.ndarray:
    """A double-headed figure in patterned robes."""
    half = flat(120, 140, (255, 255, 255))
    for _ in range(45):
        patch = np.int32(rng.uniform((10, 70), (130, 125)) + rng.normal(0, 15, (3, 2)))
        cv2.fillPoly(half, [patch], pick(rng, ROBES), cv2.LINE_AA)
        cv2.polylines(half, [patch], True, (20, 20, 20), 1, cv2.LINE_AA)
    cv2.ellipse(half, (78, 42), (23, 27), 0, 0, 360, pick(rng, ROBES[:4]), -1, cv2.LINE_AA)
    cv2.ellipse(half, (76, 42), (15, 22), 0, 0, 360, (255, 255, 255), -1, cv2.LINE_AA)
    cv2.fillPoly(half, [np.int32([(52, 2), (104, 2), (96, 22), (60, 22)])], pick(rng, ROBES[:2]), cv2.LINE_AA)
    for x, y in ((67, 36), (79, 36), (73, 53)):
        cv2.line(half, (x, y), (x + 6, y), (60, 30, 20), 1, cv2.LINE_AA)
    return np.vstack([half, half[::-1, ::-1]])


@cache
def own_art() -> Art:
    """Drawn shapes, and the fonts that come with Pillow and ReportLab. Training uses none of these figures."""
    rng, folder = np.random.default_rng(0), Path(reportlab.__file__).parent / "fonts"
    fonts = [
        ImageFont.load_default(90),
        *(ImageFont.truetype(folder / name, 90) for name in ("Vera.ttf", "VeraBd.ttf")),
    ]
    figures = [figure(rng) for _ in range(12)]
    return Art(
        fonts=[{character: letter(font, character) for character in LETTERS} for font in fonts],
        deck_ranks=[{}],
        suits={suit: [drawn_suit(suit, rng) for _ in range(3)] for suit in SUITS},
        symbols=[letter(fonts[2], character) for character in "*$#@"],
        courts={suit: figures[3 * number : 3 * number + 3] for number, suit in enumerate(SUITS)},
        jokers=figures[:2],
        backs=[np.tile(figures[0][90:150:4, 40:100:4], (12, 8, 1))],
        photos=[np.tile(figures[1], (2, 4, 1))],
    )


class Table:
    """One invented deck. A card looks the same each time it is laid, and a rank the same in every suit."""

    def __init__(
        self, seed: int, colour: tuple[int, int, int] = FELT, bold_back: bool = False, four_colour_share: float = 0.04
    ) -> None:
        self.seed, self.colour = seed, colour
        self.deck = Deck(own_art(), np.random.default_rng(seed), 300, True, four_colour_share)
        self._back = self.deck.bold_back() if bold_back else self.deck.back_print
        self._prints: dict[tuple[str, str | None], np.ndarray] = {}

    def side(self, code: str, sign: str | None = None) -> np.ndarray:
        if code == "back":
            return self._back.picture
        if (code, sign) not in self._prints:
            self.deck.rng = np.random.default_rng([self.seed, *code.encode()])
            if code in ("joker", "stranger"):
                printed = getattr(self.deck, code)()
            else:
                printed = self.deck.face(code[:-1], code[-1], code[:-1] if sign is None else sign)
            self._prints[code, sign] = printed.picture
        return self._prints[code, sign]

    def corners_px(self, card: Laid, card_px: float) -> np.ndarray:
        return np.float32(placed(np.array([card.x_px, card.y_px]), np.radians(card.degrees), card_px, self.deck.aspect))

    def lay(self, picture: np.ndarray, cards: list[Laid], card_px: float) -> None:
        """Draws the cards on `picture`, each over those before it."""
        height_px = int(1.45 * card_px)
        for card in cards:
            side = cv2.resize(
                self.side(card.code, card.sign),
                (round(height_px * self.deck.aspect), height_px),
                interpolation=cv2.INTER_AREA,
            )
            lay(picture, side, self.corners_px(card, card_px), np.random.default_rng(self.seed))

    def photograph(
        self,
        cards: list[Laid],
        card_px: float,
        size_px: tuple[int, int] = (960, 720),
        harshness: float = 0.25,
        shot: int = 0,
    ) -> np.ndarray:
        """`harshness` runs from 0, a perfect camera, to 1, the worst in training. A `shot` has its own light."""
        picture = flat(size_px[1], size_px[0], self.colour)
        self.lay(picture, cards, card_px)
        jpeg = photographed(picture, np.random.default_rng([self.seed, shot]), card_px, harshness)
        return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
