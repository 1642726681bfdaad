"""Strokes to learn from: numbers in many hands, and the things on a board that must not be taken for one."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tools.render.sketch import Stroke, bounds, centred, moved, sketch, wobble
from tools.render.writing import LETTERS, glyph

NOT_A_NUMBER = -1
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

    def any(self) -> tuple[list[Stroke], int]:
        if self.rng.random() < 0.64:
            return self.number()
        return self._pick(self.not_numbers())(), NOT_A_NUMBER

    def not_numbers(self) -> list:
        """The ways to make something that is not a number. One listed twice is twice as common."""
        kinds = [self.doodle, self.piece, self.dashes, self.blob, self.letters, self.three_digits, self.sideways]
        return [*kinds, self.piece, *[self.with_stray, self.upside_down, self.mirrored] * 2]

    def number(self) -> tuple[list[Stroke], int]:
        value = self._value()
        return self._line([self._digit(int(d)) for d in str(value)]), value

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
                "L 0 0 100 0; L 0 30 100 30",
                "L 0 0 40 0; L 60 0 100 0",
                "L 0 0 100 0; L 0 -10 0 10; L 100 -10 100 10",
                "L 0 0 100 0; L 80 -15 100 0 80 15",
                "L 0 50 100 50; L 50 0 50 100",
            ]
        )
        return _unit(moved(sketch(notation, self.rng, 3), turn_deg=self.rng.normal(0, 15)))

    def blob(self) -> list[Stroke]:
        notation = self._pick(["D 0 0 50 50", "D 0 0 50 30", "F 0 0 100 0 100 80 0 80", "F 0 90 50 0 100 90"])
        return _unit(moved(sketch(notation, self.rng, 9), turn_deg=self.rng.uniform(0, 360)))

    def letters(self) -> list[Stroke]:
        return self._line([glyph(self._pick(LETTERS_UNLIKE_DIGITS), self.rng, 4) for _ in range(self._pick([1, 1, 2]))])

    def three_digits(self) -> list[Stroke]:
        return self._line([self._digit(int(d)) for d in str(self.rng.integers(100, 1000))])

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
        strokes, value = self.number()
        return moved(strokes, turn_deg=self._pick([-90, 90]) + self.rng.normal(0, 8)) if value else self.sideways()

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
            shapes = [self._digit(int(d)) for d in text]
            flagged = any(d == "1" and _size(s)[0] > FLAGGED_ONE_WIDTH for d, s in zip(text, shapes, strict=True))
            # Ten becomes 01 when flipped left to right, and nobody writes a power so.
            if flagged or set(text) & set(telling) or (text == "10" and "3" in telling):
                return self._line(shapes)

    def _value(self) -> int:
        low, high = self._pick([(0, 10), (0, 10), (0, 10), (1, 10), (10, 13), (10, 21), (10, 100), (10, 100)])
        return int(self.rng.integers(low, high))

    def _digit(self, digit: int) -> list[Stroke]:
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
            x += high[0] - low[0] + rng.uniform(0.18 if high[0] - low[0] < 0.25 else -0.02, 0.55)
        strokes = [Stroke(s.points @ [[1, 0], [slant, 1]]) for s in strokes]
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
