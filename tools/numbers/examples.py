"""Strokes to learn from: numbers in many hands, and the things on a board that must not be taken for one."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tools.render.flourishes import STRIKES, adornment, sign, strike
from tools.render.sketch import Stroke, bounds, centred, moved, sketch, wobble
from tools.render.writing import LETTERS, glyph

NOT_A_NUMBER = ""
# Which tenths of each file a part takes. The files do not say who wrote what, so writers span the parts.
PARTS = {"train": range(8), "validation": [8], "test": [9]}
# A 1 wider than this share of its height has a flag or a foot, which shows which way it faces.
FLAGGED_ONE_WIDTH = 0.45
LETTERS_UNLIKE_DIGITS = [letter for letter in LETTERS if letter not in "BD"]


@dataclass
class Examples:
    digits: list[list[list[Stroke]]]
    """Real handwriting for each of 0 to 9, 1 unit tall and centred."""
    doodles: list[list[Stroke]]
    rng: np.random.Generator
    own_share: float
    """How many digits are our own styles, which add the American forms that the real writers lack."""

    @classmethod
    def load(cls, folder: Path, part: str, seed: int, own_share: float = 0.4) -> "Examples":
        def records(name: str) -> list[tuple[dict, list[Stroke]]]:
            lines = (folder / name).read_text(encoding="utf-8").splitlines()
            kept = [json.loads(line) for index, line in enumerate(lines) if index % 10 in PARTS[part]]
            return [(r, [Stroke(np.array(points, float)) for points in r["strokes"]]) for r in kept]

        digits = [[] for _ in range(10)]
        for record, strokes in records("digits.jsonl"):
            digits[record["digit"]].append(moved(centred(strokes), scale=1 / _size(strokes)[1]))
        doodles = [strokes for _, strokes in records("doodles.jsonl")]
        return cls(digits, doodles, np.random.default_rng(seed), own_share)

    def any(self) -> tuple[list[Stroke], str]:
        """Strokes, and the symbols that they show."""
        if self.rng.random() < 0.72:
            return self._pick([self.number] * 8 + [self.adorned] * 3 + [self.sum_part] * 2 + [self.struck] * 6)()
        return self._pick(self.not_numbers())(), NOT_A_NUMBER

    def not_numbers(self) -> list:
        """The ways to make something that is not a number. One listed twice is twice as common."""
        kinds = [self.doodle, self.piece, self.dashes, self.broken_digit, self.letters, self.range_line, self.sideways]
        return [*kinds, self.piece, self.doodle, self.too_long, *[self.with_stray, self.upside_down, self.mirrored] * 2]

    def number(self) -> tuple[list[Stroke], str]:
        return self._written(str(self._value()))

    def adorned(self) -> tuple[list[Stroke], str]:
        strokes, text = (
            self.number() if self.rng.random() < 0.65 else self._written(self._pick(["d+d", "d+d", "xd", "x"]))
        )
        return self._adorned(strokes), text

    def too_long(self) -> list[Stroke]:
        """More symbols than the model has slots for."""
        strokes = self._written(self._pick(["d+1d", "1d+d", "d+d+d", "d+d=d", "xd+d", "xx1d", "dddd"]))[0]
        return self._adorned(strokes) if self.rng.random() < 0.6 else strokes

    def _adorned(self, strokes: list[Stroke]) -> list[Stroke]:
        style = self._pick(["circled", "circled", "boxed", "underlined", "underlined"])
        both = centred(strokes + adornment(strokes, style, self.rng))
        return moved(both, scale=self.rng.uniform(1, 1.5) / _size(both)[1])

    def struck(self) -> tuple[list[Stroke], str]:
        """A number that is struck out, alone or with what may touch it."""
        return self._written(self._pick(["x", "x", "x", "x", "xd", "xd", "xd", "dx", "xx", "x1d", "xxd"]))

    def sum_part(self) -> tuple[list[Stroke], str]:
        return self._written(self._pick(["+", "+", "=", "d+", "+d", "d+d", "d+d", "d=", "=d"]))

    def _written(self, pattern: str) -> tuple[list[Stroke], str]:
        """In `pattern`, d is any digit."""
        text = "".join(str(self.rng.integers(10)) if it == "d" else it for it in pattern)
        return self._line([self._symbol(it) for it in text]), text

    def _symbol(self, symbol: str) -> list[Stroke]:
        if symbol.isdigit():
            return self.digit(int(symbol))
        if symbol != "x":
            return sign(symbol, self.rng)
        old = self.digit(self.rng.integers(1, 10)) if self.rng.random() < 0.88 else self._written("1d")[0]
        # A single stroke is the hardest strike to see, and the commonest.
        return old + strike(old, self._pick([*STRIKES, *["slash"] * 5, "cross", "cross", "bar", "backslash"]), self.rng)

    def doodle(self) -> list[Stroke]:
        return _unit(moved(self._pick(self.doodles), turn_deg=self._pick([0, self.rng.uniform(0, 360)])))

    def piece(self) -> list[Stroke]:
        """Part of a doodle, but never a lone upright stick or ring: those are a 1 and a 0."""
        while True:
            strokes = self._piece()
            width, height = _size(strokes)
            points = np.concatenate([s.points for s in strokes])
            spread = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
            stick = spread[-1] < 0.12 * spread[0] and width < 0.7 * height
            ring = len(strokes) == 1 and np.hypot(*(points[0] - points[-1])) < 0.3 and width < 1.3 * height
            if not stick and not ring:
                return strokes

    def dashes(self) -> list[Stroke]:
        notation = self._pick(
            [
                "L 0 0 100 0",
                "C 0 0 50 -8 100 0",
                "L 0 0 40 0; L 60 0 100 0",
                "L 0 0 100 0; L 0 -10 0 10; L 100 -10 100 10",
                "L 0 0 100 0; L 88 -8 100 0 88 8",
                "L 0 0 100 0; L 0 -35 0 35; L 100 -35 100 35",
                "L 0 0 100 0; L 80 -15 100 0 80 15; L 20 -15 0 0 20 15",
            ]
        )
        return _unit(moved(sketch(notation, self.rng, 3), turn_deg=self.rng.normal(0, 15)))

    def broken_digit(self) -> list[Stroke]:
        """What is left of a digit without its other stroke."""
        notation = self._pick(["L 10 0 0 100 90 96", "L 70 0 0 100 110 98", "C 60 0 0 30 0 70 60 100"])
        return _unit(sketch(notation, self.rng, 6))

    def range_line(self) -> list[Stroke]:
        """A number together with its line."""
        line = moved(self.dashes(), scale=self.rng.uniform(0.8, 2))
        return self._line([line, self.digit(self.rng.integers(10))][:: self._pick([1, -1])])

    def letters(self) -> list[Stroke]:
        return self._line([glyph(self._pick(LETTERS_UNLIKE_DIGITS), self.rng, 4) for _ in range(self._pick([1, 1, 2]))])

    def with_stray(self) -> list[Stroke]:
        number = self.number()[0]
        stray = moved(
            self._pick([self.piece, self.piece, self.dashes, self.doodle])(), scale=self.rng.uniform(0.5, 1.8)
        )
        axis, offset = self._pick([0, 0, 1]), self.rng.normal(0, 0.3, 2)
        clear = (_size(number) + _size(stray))[axis] / 2 + self.rng.uniform(0, 0.6)
        offset[axis] = self._pick([-1, 1]) * clear
        return number + moved(stray, offset)

    def sideways(self) -> list[Stroke]:
        strokes, text = self.number()
        turn_deg = self._pick([-90, 90]) + self.rng.normal(0, 8)
        return self.sideways() if text == "0" else moved(strokes, turn_deg=turn_deg)

    def upside_down(self) -> list[Stroke]:
        return moved(self._lopsided("23457"), turn_deg=180)

    def mirrored(self) -> list[Stroke]:
        if self.rng.random() < 0.3:
            return moved(self._lopsided("245679"), scale=(1, -1))
        return moved(self._lopsided("2345679"), scale=(-1, 1))

    def _lopsided(self, telling: str) -> list[Stroke]:
        """A number that is no number once flipped: it has a telling digit or a flagged 1."""
        while True:
            text = str(self._value())
            shapes = [self.digit(int(d)) for d in text]
            flagged = any(d == "1" and _size(s)[0] > FLAGGED_ONE_WIDTH for d, s in zip(text, shapes, strict=True))
            # Ten becomes 01 when flipped left to right, and nobody writes a power so.
            if flagged or set(text) & set(telling) or (text == "10" and "3" in telling):
                return self._line(shapes)

    def _value(self) -> int:
        low, high = self._pick([(0, 10)] * 2 + [(1, 10)] * 3 + [(10, 13), (10, 21), (10, 100)])
        return int(self.rng.integers(low, high))

    def digit(self, digit: int) -> list[Stroke]:
        if self.rng.random() < self.own_share:
            return glyph(str(digit), self.rng, self.rng.uniform(2, 5))
        return wobble(self._pick(self.digits[digit]), self.rng, 0.02, 1.1)

    def _line(self, shapes: list[list[Stroke]]) -> list[Stroke]:
        """Characters side by side, from touching to well apart, in one hand's width and slant."""
        rng, strokes, x = self.rng, [], 0.0
        width, slant = np.exp(rng.normal(0, 0.16)), rng.normal(0, 0.13)
        for shape in shapes:
            shape = moved(shape, scale=np.array([width, 1]) * np.exp(rng.normal(0, 0.09)), turn_deg=rng.normal(0, 3))
            low, high = bounds(shape)
            strokes += moved(shape, (x - low[0], rng.normal(0, 0.06)))
            x += high[0] - low[0] + rng.uniform(0.18 if high[0] - low[0] < 0.25 else -0.04, 0.45)
        strokes = [Stroke(s.points @ [[1, 0], [slant, 1]], s.filled) for s in strokes]
        return centred(moved(strokes, turn_deg=np.clip(rng.normal(0, 10), -24, 24)))

    def _piece(self) -> list[Stroke]:
        while True:
            doodle = self._pick(self.doodles)
            first = self.rng.integers(len(doodle))
            strokes = doodle[first : first + self._pick([1, 1, 2, 3, 4])]
            if len(strokes) == 1 and len(points := strokes[0].points) > 12:
                start = self.rng.integers(len(points) - 6)
                strokes = [Stroke(points[start : start + self.rng.integers(6, 24)])]
            if _size(strokes).max() > 8:
                return _unit(moved(strokes, turn_deg=self.rng.uniform(0, 360)))

    def _pick(self, choices: list):
        return choices[self.rng.integers(len(choices))]


def _size(strokes: list[Stroke]) -> np.ndarray:
    low, high = bounds(strokes)
    return high - low


def _unit(strokes: list[Stroke]) -> list[Stroke]:
    return moved(centred(strokes), scale=1 / _size(strokes).max())
