"""Invents decks and prints their faces, backs and jokers, and the cards of other games."""

from dataclasses import dataclass, field
from functools import cache

import cv2
import numpy as np

from cards.playing.crops import SIGNS
from tools.cards.art import LETTERS, RANKS, SUITS, Art
from tools.cards.shapes import Rng, drawn_rank, drawn_suit

SIDES = [(0, 0), (1, 0), (0, 1), (1, 1)]
SIX = [*SIDES, (0, 0.5), (1, 0.5)]
EIGHT = [*SIDES, (0, 1 / 3), (1, 1 / 3), (0, 2 / 3), (1, 2 / 3)]
PIPS = {
    "2": [[(0.5, 0), (0.5, 1)]],
    "3": [[(0.5, 0), (0.5, 0.5), (0.5, 1)]],
    "4": [SIDES],
    "5": [[*SIDES, (0.5, 0.5)]],
    "6": [SIX],
    "7": [[*SIX, (0.5, 0.25)]],
    "8": [[*SIX, (0.5, 0.25), (0.5, 0.75)]] * 3 + [EIGHT],
    "9": [[*EIGHT, (0.5, 0.5)]] * 5 + [[*EIGHT, (0.5, 1 / 6)]],
    "10": [[*EIGHT, (0.5, 1 / 6), (0.5, 5 / 6)]],
}
FOREIGN = {"J": "BBVW", "Q": "DDДДV", "K": "RRRH", "A": "111E"}


@dataclass
class Print:
    """One side of a card. Each index is (x, y, height) in its pixels, with a negative height if upside down."""

    picture: np.ndarray
    kind: str
    rank: str = ""
    suit: str = ""
    sign: str = ""
    indices: list[tuple[float, float, float]] = field(default_factory=list)


def pick(rng: Rng, choices):
    return choices[rng.integers(len(choices))]


def any_colour(rng: Rng) -> np.ndarray:
    hsv = np.uint8([[[rng.integers(180), rng.integers(60, 256), rng.integers(40, 240)]]])
    return cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0].astype(float)


def stamp(picture: np.ndarray, mask: np.ndarray, colour, x: float, y: float, width: float, height: float) -> None:
    """Prints `mask` centred on (x, y), upside down for a negative height."""
    size = (max(round(width), 1), max(round(abs(height)), 1))
    mask = cv2.resize(mask if height > 0 else mask[::-1, ::-1], size, interpolation=cv2.INTER_AREA)
    left, top = round(x - size[0] / 2), round(y - size[1] / 2)
    patch = picture[max(top, 0) : max(top + size[1], 0), max(left, 0) : max(left + size[0], 0)]
    cover = mask[max(-top, 0) :, max(-left, 0) :][: patch.shape[0], : patch.shape[1], None] * np.float32(1 / 255)
    patch[:] = patch + (np.float32(colour) - patch) * cover


def word(font: dict[str, np.ndarray], text: str, gap_px: int = 6) -> np.ndarray:
    return np.hstack([np.pad(font[character], ((0, 0), (gap_px, 0))) for character in text])[:, gap_px:]


def flat(height: int, width: int, colour) -> np.ndarray:
    return cv2.rectangle(np.empty((height, width, 3), np.uint8), (0, 0), (width, height), tuple(map(float, colour)), -1)


class Deck:
    """A random design. Lengths are shares of the card's height, and places are measured from its top left."""

    def __init__(
        self, art: Art, rng: Rng, height_px: int, one_style: bool = False, four_colour_share: float = 0.04
    ) -> None:
        """With `one_style`, a rank or suit has one shape throughout. Without, each card draws its own, for variety."""
        self.art, self.rng, self.height_px = art, rng, height_px
        self.aspect = rng.uniform(0.62, 0.74)
        self.paper = 250 - rng.uniform(0, 1) ** 2 * np.array([35, 16, 10])
        self.black = rng.uniform(5, 50) + rng.uniform(0, 14, 3)
        self.red = np.array([rng.uniform(10, 95), rng.uniform(10, 65), rng.uniform(165, 250)])
        self.inks = {"S": self.black, "H": self.red, "C": self.black, "D": self.red}
        if rng.random() < four_colour_share:
            self.inks |= {"C": rng.uniform((20, 110, 0), (80, 170, 50)), "D": rng.uniform((150, 40, 0), (230, 120, 50))}
        elif rng.random() < 0.03:
            self.inks |= {
                "S": rng.uniform((120, 40, 10), (190, 100, 60)),
                "D": rng.uniform((0, 120, 220), (60, 190, 255)),
            }
        self.jumbo = rng.random() < 0.14
        self.rank_height = rng.uniform(0.14, 0.24) if self.jumbo else rng.uniform(0.075, 0.135)
        self.rank_width = self.rank_height * rng.uniform(0.48, 0.8)
        self.suit_height = self.rank_height * rng.uniform(0.55, 0.95)
        self.suit_width = min(self.suit_height * rng.uniform(0.72, 1.02), self.rank_width * 1.25)
        self.gap = self.rank_height * rng.uniform(0.06, 0.3)
        self.left = rng.uniform(0.018, 0.045) + self.rank_width * 0.55
        self.top = rng.uniform(0.03, 0.065)
        self.four_corners = rng.random() < (0.1 if self.jumbo else 0.3)
        self.pip_height = rng.uniform(0.09, 0.13) if self.jumbo else rng.uniform(0.135, 0.21)
        self.pip_width = self.pip_height * rng.uniform(0.76, 1)
        self.field_left = self.left + self.rank_width * 0.55 + rng.uniform(-0.008, 0.03)
        self.pip_left = min(self.field_left + self.pip_width / 2, self.aspect / 2 - self.pip_width * 0.62)
        self.pip_top = rng.uniform(0.25, 0.33) if self.jumbo else rng.uniform(0.17, 0.25)
        self.pip_height = min(self.pip_height, (1 - 2 * self.pip_top) / 3.05)
        self.back_print = self._back()
        if one_style:
            self._rank_mask, self._suit_mask = cache(self._rank_mask), cache(self._suit_mask)

    def _blank(self) -> np.ndarray:
        return flat(self.height_px, round(self.height_px * self.aspect), self.paper)

    def _stamp(self, picture, mask, colour, x, y, width, height, both_ends=False) -> None:
        scale = self.height_px
        stamp(picture, mask, colour, x * scale, y * scale, width * scale, height * scale)
        if both_ends:
            stamp(picture, mask, colour, (self.aspect - x) * scale, (1 - y) * scale, width * scale, -height * scale)

    def _panel(self, picture, art, left, top, line=None) -> None:
        x, y = round(left * self.height_px), round(top * self.height_px)
        height, width = picture.shape[0] - 2 * y, picture.shape[1] - 2 * x
        if art is not None:
            art = cv2.resize(art, (width, height), interpolation=cv2.INTER_LINEAR)
            picture[y : y + height, x : x + width] = cv2.transform(art, np.diag(self.paper / 255))
        if line is not None:
            cv2.rectangle(picture, (x, y), (x + width - 1, y + height - 1), tuple(map(float, line)), 1)

    def _rank_mask(self, text: str) -> np.ndarray:
        rng, source = self.rng, self.rng.random()
        if text in RANKS and source < 0.27:
            return drawn_rank(text, rng)
        if source < 0.45 and text in (ranks := pick(rng, self.art.deck_ranks)):
            return ranks[text]
        if text == "Д":
            mask = pick(rng, self.art.russian_queens)
        else:
            mask = word(pick(rng, self.art.fonts), text, int(rng.integers(2, 9)))
        thicken = int(rng.integers(3, 7) if mask.mean() < 70 else pick(rng, (1, 1, 2, 3)))
        return cv2.dilate(np.pad(mask, thicken // 2), np.ones((thicken, thicken), np.uint8))

    def _suit_mask(self, suit: str) -> np.ndarray:
        shapes, source = self.art.suits[suit], self.rng.random()
        return (
            drawn_suit(suit, self.rng) if source < 0.35 else pick(self.rng, shapes[-14:] if source < 0.75 else shapes)
        )

    def _indices(self, picture, text, lower, colour) -> list[tuple[float, float, float]]:
        if not text:
            return []
        width = self.rank_width * self.rng.uniform(0.9, 1.1) * {"10": 1.22, "1": 0.55, "J": 0.85}.get(text, 1)
        mask, height = self._rank_mask(text), self.rank_height + self.gap + self.suit_height
        places = []
        for x in (self.left, self.aspect - self.left)[: 1 + self.four_corners]:
            self._stamp(picture, mask, colour, x, self.top + self.rank_height / 2, width, self.rank_height, True)
            if lower is not None:
                y = self.top + height - self.suit_height / 2
                self._stamp(picture, lower, colour, x, y, self.suit_width, self.suit_height, True)
            places += [(x, self.top + height / 2, height), (self.aspect - x, 1 - self.top - height / 2, -height)]
        return [tuple(self.height_px * value for value in place) for place in places]

    def face(self, rank: str, suit: str, text: str | None = None) -> Print:
        """`text` is what the corners show for the rank. Unless given, it is now and then another language's."""
        rng, picture = self.rng, self._blank()
        if text is None:
            text = pick(rng, FOREIGN[rank]) if rank in FOREIGN and rng.random() < 0.3 else rank
            if text != rank and rng.random() < 0.15:
                text = pick(rng, "CEFGHLMNPSTUWXZ")
        colour, pip = self.inks[suit], self._suit_mask(suit)
        if rank in PIPS:
            if self.jumbo and rng.random() < 0.6:
                tint = flat(4, 4, (rng.uniform(170, 255), 245, 255))
                self._panel(picture, tint, self.field_left, self.pip_top - self.pip_height * 0.7, self.black)
            for across, down in pick(rng, PIPS[rank]):
                x = self.pip_left + across * (self.aspect - 2 * self.pip_left)
                y, height = self.pip_top + down * (1 - 2 * self.pip_top), self.pip_height * (1 if down <= 0.5 else -1)
                self._stamp(picture, pip, colour, x, y, self.pip_width, height)
        elif rank == "A":
            self._ace(picture, pip, colour, ornate=rng.random() < (0.75 if suit == "S" else 0.15))
        else:
            self._court(picture, suit, pip, colour)
        indices = self._indices(picture, text, pip if rng.random() < 0.7 else self._suit_mask(suit), colour)
        sign = text.replace("Д", "D")
        return Print(picture, "face", rank, suit, sign if sign in SIGNS else "?", indices)

    def _ace(self, picture, pip, colour, ornate: bool) -> None:
        rng, middle = self.rng, self.aspect / 2
        height = rng.uniform(0.28, 0.5) if ornate else self.pip_height * rng.uniform(1, 1.5)
        self._stamp(picture, pip, colour, middle, 0.48, height * 0.85, height)
        if ornate:
            lace = cv2.Canny(pick(rng, self.art.courts["S"])[60:180:2, 20:120:2].copy(), 150, 400)
            self._stamp(picture, lace, self.paper, middle, 0.48, height * rng.uniform(0.4, 0.8), height * 0.7)
            for y in (0.17, 0.77, 0.82, 0.87):
                if rng.random() < 0.5:
                    line = word(pick(rng, self.art.fonts), rng.choice(list(LETTERS), rng.integers(5, 14)))
                    self._stamp(picture, line, colour, middle, y, rng.uniform(0.2, 0.4), rng.uniform(0.02, 0.045))

    def _court(self, picture, suit, pip, colour) -> None:
        rng, figure = self.rng, pick(self.rng, self.art.courts[suit])
        if rng.random() < 0.5:
            figure = figure[:, ::-1]
        figure = cv2.LUT(np.ascontiguousarray(figure), np.uint8(255 * np.linspace(0, 1, 256) ** rng.uniform(0.8, 2.2)))
        left, top = min(self.field_left, 0.22), rng.uniform(0.15, 0.22) if self.jumbo else rng.uniform(0.06, 0.13)
        line = pick(rng, (self.black, self.black, colour, (160, 80, 40), None))
        if line is None and not self.jumbo and rng.random() < 0.6:  # a figure that fills the card, up to its indices
            self._panel(picture, figure, 0.05, 0.04)
            clear = np.full((4, 4), 255, np.uint8)
            for x in (self.left, self.aspect - self.left)[: 1 + self.four_corners]:
                self._stamp(picture, clear, self.paper, x, 0.15, self.rank_width * 1.3, 0.3, True)
        else:
            self._panel(picture, figure, left, top, line)
        if rng.random() < 0.7:
            x = left + self.pip_width * 0.52
            x, y, size = pick(rng, (x, x, self.aspect - x)), top + self.pip_height * 0.6, rng.uniform(0.75, 0.95)
            blank = np.full((4, 4), 255, np.uint8)
            self._stamp(picture, blank, self.paper, x, y, self.pip_width * 0.95, self.pip_height * 1.1, True)
            self._stamp(picture, pip, colour, x, y, self.pip_width * size, self.pip_height * size, True)

    def _back(self) -> Print:
        rng, picture = self.rng, self._blank()
        ink = pick(
            rng, (self.red, self.red, np.array([rng.uniform(110, 220), rng.uniform(30, 120), 30]), any_colour(rng))
        )
        style = rng.random()
        if style < 0.2:
            art = pick(rng, self.art.backs)[..., rng.permutation(3)]
        elif style < 0.3:
            photo = pick(rng, self.art.photos)
            art = cv2.resize(photo[:, rng.integers(photo.shape[1] // 2) :][:, : photo.shape[0]], (90, 130))
        else:
            if style < 0.68:  # a small motif, repeated
                motif = rng.random((rng.integers(2, 7), rng.integers(2, 7))) < rng.uniform(0.2, 0.6)
                motif = np.pad(motif, ((0, len(motif) - 1), (0, motif.shape[1] - 1)), "reflect")
                lace = np.tile(motif, (70, 50))[: int(rows := rng.uniform(40, 140)), : int(rows * 0.7)] * 255
            elif style < 0.92:  # scrollwork
                waves = cv2.resize(rng.random((rng.integers(5, 22), rng.integers(4, 15))), (45, 65), None, 0, 0, 2)
                lace = (np.sin(waves * rng.uniform(8, 25)) > rng.uniform(-0.2, 0.8)) * 255
            else:
                lace = np.zeros((65, 45))
            lace = np.pad(np.uint8(lace), ((0, len(lace)), (0, lace.shape[1])), "symmetric")
            art = flat(*picture.shape[:2], ink)
            height, width = art.shape[:2]
            stamp(art, lace, pick(rng, ((255,) * 3,) * 4 + (any_colour(rng),)), width / 2, height / 2, width, height)
            if rng.random() < 0.45:
                emblem, size = pick(rng, self.art.symbols), rng.uniform(0.2, 0.6) * width
                for y in pick(rng, ((0.5,), (0.28, 0.72))):
                    cv2.circle(art, (width // 2, int(y * height)), int(size * 0.65), tuple(ink), -1)
                    stamp(art, emblem, (240, 240, 240), width / 2, y * height, size, size)
        patterned = style < 0.2 or 0.3 <= style < 0.92  # with neither pattern nor border it would be any rectangle
        border = 0 if patterned and rng.random() < 0.35 else rng.uniform(0.025, 0.07)
        self._panel(picture, np.ascontiguousarray(art), border, border, ink if border else None)
        return Print(picture, "back")

    def bold_back(self) -> Print:
        """A back as souvenir and advertising decks have: a picture, a coarse repeat, or a name on a plain ground."""
        rng, picture, style = self.rng, self._blank(), self.rng.random()
        ink, ground = pick(rng, (self.black, self.red, any_colour(rng))), pick(rng, (self.paper, any_colour(rng)))
        photo = pick(rng, self.art.photos + self.art.backs + self.art.jokers)
        side = int(min(photo.shape[:2]) * rng.uniform(0.2, 0.7))
        y, x = (rng.integers(length - side) for length in photo.shape[:2])
        patch, across = photo[y : y + side, x : x + side], int(rng.integers(3, 14))
        if style < 0.2:
            art = cv2.resize(patch, (120, 170), interpolation=cv2.INTER_AREA)
        elif style < 0.45:
            art = np.tile(
                cv2.resize(patch, (160 // across,) * 2, interpolation=cv2.INTER_AREA), (round(across * 1.4), across, 1)
            )
        elif style < 0.8:
            motif = cv2.resize(pick(rng, self.art.symbols), (20, 20), interpolation=cv2.INTER_AREA)
            motif = np.block([[motif, motif * rng.integers(2, dtype=np.uint8)]])
            lace = np.tile(
                np.vstack([motif, np.roll(motif, pick(rng, (0, 10, 20)), axis=1)]),
                (round(across * 0.7) + 1, across // 2 + 1),
            )
            art = flat(240, 170, ground)
            stamp(art, pick(rng, (lace, 255 - lace)), ink, 85, 120, 170, 240)
        else:
            art, name = flat(240, 170, ink), word(pick(rng, self.art.fonts), rng.choice(list(LETTERS), 6))
            stamp(art, pick(rng, self.art.symbols), ground, 85, 120, 70, 70)
            for y, height in ((50, 22), (190, -22)):
                stamp(art, name, ground, 85, y, 120, height)
        border = 0 if 0.45 <= style < 0.8 and rng.random() < 0.4 else rng.uniform(0.025, 0.07)
        self._panel(picture, art, border, border)
        return Print(picture, "back")

    def joker(self) -> Print:
        rng, picture = self.rng, self._blank()
        if rng.random() < 0.3:
            self._panel(picture, pick(rng, self.art.jokers), 0.01, 0.01)
            return Print(picture, "other")
        self._panel(picture, pick(rng, self.art.jokers)[25:-25, 32:-32].copy(), min(self.field_left, 0.2), 0.14)
        colour, font, size = pick(rng, (self.red, self.black)), pick(rng, self.art.fonts), rng.uniform(0.05, 0.1)
        if rng.random() < 0.25:
            self._indices(picture, "J", pick(rng, self.art.symbols), colour)
        else:
            for place, character in enumerate("JOKER"):
                y = self.top + size * (0.5 + 1.15 * place)
                self._stamp(picture, font[character], colour, self.left, y, size * 0.75, size, True)
        return Print(picture, "other")

    def stranger(self) -> Print:
        """A card of another game: a number with no suit, or a picture and words."""
        rng, picture = self.rng, self._blank()
        colour, text = pick(rng, (self.red, self.black, any_colour(rng))), pick(rng, RANKS)
        if rng.random() < 0.5:
            self._panel(picture, flat(4, 4, any_colour(rng)), 0.03, 0.03)
            colour = pick(rng, (self.paper, self.black))
            centre, size = (
                (picture.shape[1] // 2, self.height_px // 2),
                (self.height_px // 4, int(self.height_px * 0.4)),
            )
            cv2.ellipse(picture, centre, size, 25, 0, 360, tuple(self.paper), -1)
        if rng.random() < 0.6:
            middle = pick(rng, (self._rank_mask(text), pick(rng, self.art.symbols)))
            self._stamp(picture, middle, any_colour(rng), self.aspect / 2, 0.5, 0.25, 0.35)
        else:
            self._panel(picture, pick(rng, self.art.photos)[:300:2, :300:2].copy(), 0.13, 0.3)
            for y in (0.15, 0.76, 0.82, 0.88):
                line = word(pick(rng, self.art.fonts), rng.choice(list(LETTERS), 12))
                self._stamp(picture, line, self.black, self.aspect / 2, y, 0.4, 0.035)
        self._indices(picture, text, pick(rng, (None, pick(rng, self.art.symbols))), colour)
        return Print(picture, "other")

    def any_face(self, russian_share: float) -> Print:
        if self.rng.random() < russian_share:
            return self.face("Q", pick(self.rng, SUITS), "Д")
        return self.face(pick(self.rng, RANKS + RANKS[9:12]), pick(self.rng, SUITS))
