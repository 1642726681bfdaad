"""One card's face and back. The layout is in millimetres of a poker-size card, and grows with a bigger one."""

import math
import zlib
from dataclasses import dataclass

import numpy as np
from reportlab.lib.colors import Color, HexColor, black, white
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from cards.draw.deck import Deck
from cards.draw.doodles import doodles, draw_doodle
from cards.draw.lettering import BOLD, Lettering
from cards.draw.tags import BITS, tag_bits
from cards.errors import CardsError
from engine.draw.cards import Card, Kind
from engine.draw.words import card_line

WIDTH, HEIGHT = 88.9, 63.5
MARGIN = 4.45
POWER_ROOM = 15.0  # beside the range ruler
RULER_THICKNESS = 2.6
RANGE_RULER_Y, SIZE_RULER_Y = 56.2, 4.6  # their lower edges
TAG_SIDE, TAG_FROM_RIGHT, TAG_Y = 22.0, 27.4, 16.5  # tags.CARD_CORNERS follows these
PICTURE_TOP = (19.0, 42.0)
SMALLER_PICTURE = 0.9  # leaves room for an ability's line below it

INK = HexColor("#1b1f2a")
_ACCENTS = {Kind.OBJECT: "#1d4fb8", Kind.MODIFIER: "#12753c", Kind.ATTACK: "#c22a1e", Kind.DEFENCE: "#6b35a8"}
_WILD_ACCENT, _COST_ACCENT = "#b4530a", "#c22a1e"
_SPLASHES = ("#ffe58a", "#c4e8ff", "#ffd0c4", "#cdf0c2", "#e6d6ff", "#ffdcab")
_CAPTIONS = {
    Kind.MODIFIER: "MODIFIER: add to one of your objects",
    Kind.ATTACK: "INSTANT: play as you attack",
    Kind.DEFENCE: "INSTANT: play when you are attacked",
}


@dataclass(frozen=True)
class CardSize:
    width_mm: float
    height_mm: float

    @property
    def zoom(self) -> float:
        return min(self.width_mm / WIDTH, self.height_mm / HEIGHT)

    @property
    def longest_size_cm(self) -> float:
        return math.floor(self.width_mm - 2 * MARGIN * self.zoom + 1e-6) / 10

    @property
    def longest_range_cm(self) -> float:
        return math.floor(self.width_mm - (2 * MARGIN + POWER_ROOM) * self.zoom + 1e-6) / 10


@dataclass(frozen=True)
class Painter:
    """Draws cards with their lower left corner at the canvas's origin."""

    canvas: Canvas
    lettering: Lettering
    deck: Deck
    size: CardSize
    colour: bool
    tagged: bool = True
    scale: float = 1.0  # the house rule, which sets what a wild card's points buy

    @property
    def ink(self) -> Color:
        return INK if self.colour else black

    @property
    def width(self) -> float:
        return self.size.width_mm / self.size.zoom

    def accent(self, kind: Kind) -> Color:
        return HexColor(_ACCENTS[kind]) if self.colour else black

    def face(self, card: Card) -> None:
        try:
            self._face(card)
        except CardsError as error:
            raise CardsError(f"Card {card.name!r}: {error}") from None

    def _face(self, card: Card) -> None:
        accent, right = self.accent(card.kind), self.width - MARGIN
        accent = HexColor(_WILD_ACCENT) if card.budget and self.colour else accent
        self._begin(accent)
        limit, special = "up to " if card.budget else "", card_line(card, self.scale)

        def number(value: float) -> str:
            return f"{value:g}" if card.kind is Kind.OBJECT else f"{value:+g}".replace("-", "\u2212")

        def ink(value: float) -> Color:
            return HexColor(_COST_ACCENT) if value < 0 and self.colour else accent

        if card.range_cm:
            self._ruler(RANGE_RULER_Y, abs(card.range_cm), ink(card.range_cm))
        if card.range_cm or card.kind is Kind.OBJECT:
            self._write(f"RANGE {limit}{number(card.range_cm)} cm", MARGIN, 52.9, 2.5, ink(card.range_cm))
        if card.power or card.kind is Kind.OBJECT:
            power = f"1-{card.power}" if card.budget else number(card.power)
            self._power(power, card.kind, right - 6.3, 52.6, ink(card.power))
        size = self.lettering.fitted(card.name, 5.8, self.width - 2 * MARGIN - POWER_ROOM)
        self._write(card.name, MARGIN, 44.6, size, self.ink)
        self._picture(card, SMALLER_PICTURE if special else 1.0)
        if special:
            self._write(special, MARGIN, 11.9, self.lettering.fitted(special, 2.5, right - MARGIN), accent)
        self._text(card.text)
        self._tag(card)
        extras = [f"hit points {number(card.hit_points)}"] if card.hit_points else []
        extras += [f"move {number(card.move_cm)} cm"] if card.move_cm else []
        small_print = " · ".join(extras)
        self.lettering.write(
            self.canvas, small_print, right - self.lettering.width(small_print, 2.1), 9.2, 2.1, self.ink
        )
        if card.kind is Kind.OBJECT:
            self._ruler(SIZE_RULER_Y, card.size_cm, self.ink)
            self._write(f"SIZE {limit}{card.size_cm:g} cm", MARGIN, 8.6, 2.5, self.ink)
        else:
            self.canvas.setFillColor(accent)
            self.canvas.roundRect(MARGIN, 3.6, right - MARGIN, 4.4, 1.2, stroke=0, fill=1)
            self._write(_CAPTIONS[card.kind], self.width / 2, 4.9, 2.6, white, centred=True)
        self.canvas.restoreState()

    def back(self) -> None:
        """The same on every card, and busy enough to hide the face when light comes through the paper."""
        accent = self.accent(Kind.OBJECT)
        self._begin(white)  # no border, since two sides of a sheet never quite line up
        # Not the deck's own doodles: a card reprinted after the deck has changed must not stand out.
        names, faint = list(doodles()), HexColor("#8fa9de" if self.colour else "#999999")
        for index in range(24):
            row, column = divmod(index, 6)
            if not (row in (1, 2) and 0 < column < 5):
                left = self.width / 2 + (column - 3) * 13.4 + 1
                draw_doodle(self.canvas, names[index], left, 5.8 + row * 13.5, 11.4, faint)
        self.canvas.setFillColor(accent)
        self.canvas.roundRect(self.width / 2 - 25.5, 19.5, 51, 24.5, 4, stroke=0, fill=1)
        self._write("Draw!", self.width / 2, 29.5, 12, white, centred=True)
        self._write(self.deck.name, self.width / 2, 23.3, self.lettering.fitted(self.deck.name, 3, 46), white, True)
        self.canvas.restoreState()

    def _begin(self, border: Color) -> None:
        self.canvas.saveState()
        self.canvas.scale(self.size.zoom * mm, self.size.zoom * mm)
        self.canvas.setStrokeColor(border)
        self.canvas.setLineWidth(0.7)
        self.canvas.roundRect(2, 2, self.width - 4, HEIGHT - 4, 3)

    def _write(self, text: str, x: float, y: float, size: float, ink: Color, centred: bool = False) -> None:
        x -= self.lettering.width(text, size, BOLD) / 2 if centred else 0
        self.lettering.write(self.canvas, text, x, y, size, ink, BOLD)

    def _ruler(self, y: float, length_cm: float, ink: Color) -> None:
        draw_ruler(self.canvas, MARGIN, y, length_cm, 10 / self.size.zoom, ink)

    def _power(self, number: str, kind: Kind, x: float, y: float, accent: Color) -> None:
        """Each kind has its own shape, which tells them apart in black and white."""
        canvas = self.canvas
        canvas.setFillColor(accent)
        if kind is Kind.OBJECT:
            canvas.circle(x, y, 6.8, stroke=0, fill=1)
        elif kind is Kind.MODIFIER:
            canvas.roundRect(x - 6.3, y - 6.3, 12.6, 12.6, 2, stroke=0, fill=1)
        elif kind is Kind.ATTACK:
            angles = np.arange(24) * math.pi / 12
            radii = np.resize([7.6, 5.9], 24)
            self._polygon(np.column_stack([x + radii * np.cos(angles), y + radii * np.sin(angles)]))
        else:
            self._polygon(
                np.array([(0, 7.3), (6.3, 5.6), (6, -3.5), (0, -8), (-6, -3.5), (-6.3, 5.6)]) + np.array([x, y])
            )
        size = self.lettering.fitted(number, 8, 9.6)
        self._write(number, x, y + 1 - size * 0.36, size, white, centred=True)
        self._write("DEFENCE" if kind is Kind.DEFENCE else "POWER", x, y - 4.1, 1.7, white, centred=True)

    def _picture(self, card: Card, shrink: float) -> None:
        name, dice = self.deck.doodles[card.name], zlib.crc32(card.name.encode())
        self.canvas.saveState()
        self.canvas.transform(shrink, 0, 0, shrink, *((1 - shrink) * along for along in PICTURE_TOP))
        if self.colour:
            angles = np.linspace(0, 2 * math.pi, 90)
            radii = 13.2 + 0.9 * np.sin(3 * angles + dice) + 0.6 * np.sin(5 * angles + dice // 7)
            self.canvas.setFillColor(HexColor(_SPLASHES[dice % len(_SPLASHES)]))
            self._polygon(np.column_stack([19 + radii * np.cos(angles), 27.3 + radii * np.sin(angles)]))
        if name in doodles():
            draw_doodle(self.canvas, name, 5.5, 13.8, 27, self.ink)
        else:
            self.canvas.setStrokeColor(self.ink)
            self.canvas.setLineWidth(0.3)
            self.canvas.setDash(1, 1.2)
            self.canvas.roundRect(6, 14.3, 26, 26, 3)
            self.canvas.setDash()
            self._write("your doodle here", 19, 15.8, 1.9, self.ink, centred=True)
        self.canvas.restoreState()

    def _text(self, text: str) -> None:
        room = self.width - TAG_FROM_RIGHT - 2.5 - 35.5  # the tag needs white round it
        for size in (3.0, 2.7, 2.4, 2.1, 1.8):
            lines = self.lettering.wrapped(text, size, room)
            whole_words = all(self.lettering.width(word, size) <= room for word in text.split())
            if len(lines) * size * 1.3 <= 28 and (whole_words or size < 2.5):
                break
        for row, line in enumerate(lines):
            y = 27.5 + (len(lines) / 2 - row - 0.75) * size * 1.3
            self.lettering.write(self.canvas, line, 35.5, y, size, self.ink)

    def _tag(self, card: Card) -> None:
        cell, left = TAG_SIDE / (BITS + 2), self.width - TAG_FROM_RIGHT
        if not self.tagged:
            self.canvas.setStrokeColor(self.ink)
            self.canvas.setLineWidth(0.3)
            self.canvas.roundRect(left, TAG_Y, TAG_SIDE, TAG_SIDE, 2)
            for row, words in enumerate(("a tag here", "shows the", "camera", "the card")):
                self._write(words, left + TAG_SIDE / 2, TAG_Y + 15.5 - 3.6 * row, 2.5, self.ink, centred=True)
            return
        black_cells = np.pad(tag_bits(self.deck.tags[card.name]), 1) == 0
        path = self.canvas.beginPath()  # one path, so that no hairline shows between cells
        for row, column in np.argwhere(black_cells):
            path.rect(left + column * cell, TAG_Y + TAG_SIDE - (row + 1) * cell, cell, cell)
        self.canvas.setFillColor(black)
        self.canvas.drawPath(path, stroke=0, fill=1)

    def _polygon(self, points: np.ndarray) -> None:
        path = self.canvas.beginPath()
        path.moveTo(*points[0])
        for point in points[1:]:
            path.lineTo(*point)
        self.canvas.drawPath(path, stroke=0, fill=1)


def draw_ruler(canvas: Canvas, x: float, y: float, length_cm: float, per_cm: float, ink: Color) -> None:
    """A bar with every second centimetre hollow. It has no outline, so its ink is exactly as long as it says."""
    wall = 0.4
    canvas.setFillColor(ink)
    canvas.rect(x, y, length_cm * per_cm, RULER_THICKNESS, stroke=0, fill=1)
    canvas.setFillColor(white)
    for start_cm in range(1, math.ceil(length_cm), 2):
        hollow = min(per_cm, (length_cm - start_cm) * per_cm - 2 * wall)
        canvas.rect(x + start_cm * per_cm, y + wall, max(hollow, 0), RULER_THICKNESS - 2 * wall, stroke=0, fill=1)
