"""Our own digits and capitals, in the notation of `sketch`, 100 units tall."""

from collections.abc import Callable

import numpy as np

from tools.render.flourishes import SIGNS, sign
from tools.render.sketch import Stroke, bounds, centred, moved, sketch, wobble

GLYPHS = {
    "0": [
        "O 30 50 30 50",
        "O 40 50 42 50",
        "O 20 50 20 50",
        "C 34 0 8 18 0 60 20 98 52 84 62 40 46 6 18 12",
        "C 22 6 2 40 6 84 32 100 58 72 58 24 38 2",
    ],
    "1": [
        "L 0 0 0 100",
        "L 0 0 0 100",
        "C 2 0 3 50 0 100",
        "L 0 22 22 0 22 100",
        "L 4 22 26 0 26 100; L 0 100 52 100",
    ],
    "2": [
        "C 2 24 18 2 46 4 54 30 32 68 0 100; L 0 100 66 98",
        "C 4 20 28 0 54 16 48 60 22 96 2 92 8 72 36 80 68 100",
        "C 2 12 30 0 52 14 36 56 4 92; C 4 92 14 100 40 96 74 92",
        "C 6 14 34 0 56 26 42 76 14 100 0 84 22 70 50 84 72 96",
        "C 0 8 26 0 54 6; L 54 6 2 98 66 96",
        "C 12 32 4 16 28 0 54 18 40 58 4 96; C 4 96 28 86 66 100",
    ],
    "3": [
        "C 2 14 28 0 52 14 44 38 20 48; C 20 48 50 54 58 78 34 100 0 88",
        "L 2 0 54 0 22 42; C 22 42 52 50 56 80 30 100 0 90",
        "C 0 6 30 0 48 16 16 44; C 16 44 50 52 56 74 32 94 4 100",
        "C 4 10 32 0 50 18 32 44 52 66 42 92 0 98",
    ],
    "4": [
        "L 46 0 0 66 68 66; L 46 0 46 100",
        "L 6 0 2 54 64 52; L 50 0 50 100",
        "L 4 2 2 48 52 48; L 54 0 52 48 52 100",
        "L 26 0 0 62 70 60; L 46 24 44 100",
        "C 6 0 2 36 18 52 52 42; L 54 0 52 42 50 100",
        "L 50 100 52 0 0 56 74 52",
        "L 14 4 0 50 68 44; L 54 0 44 100",
    ],
    "5": [
        "L 58 0 10 0 6 44; C 6 44 34 36 58 58 48 92 22 100 0 86",
        "L 10 4 6 44; C 6 44 38 42 56 68 36 98 0 92; L 20 4 72 0",
        "L 64 0 8 6; C 8 6 6 36 40 46 56 72 36 98 2 94",
        "L 8 0 4 50; C 4 50 40 52 52 76 32 96 4 100; L 6 10 68 2",
    ],
    "6": [
        "C 48 0 18 20 0 64 16 98 48 94 56 66 32 52 2 70",
        "C 54 10 34 0 8 24 2 72 26 100 54 84 50 54 24 50 2 72",
        "C 28 0 6 44 4 84 32 100 60 80 48 58 26 72 22 100",
        "C 40 0 10 46 2 82 22 100 46 86 42 64 6 68",
    ],
    "7": [
        "L 0 0 62 0 22 100",
        "L 0 4 58 0 44 100",
        "L 0 24 2 2 60 0 30 100",
        "C 0 2 30 4 64 0; C 64 0 42 44 28 100",
        "L 0 0 60 0 24 100; L 14 52 68 50",
    ],
    "8": [
        "C 50 12 28 0 6 18 28 48 54 76 30 100 4 80 28 48 50 12",
        "O 28 23 23 23; O 28 73 28 27",
        "C 46 6 20 2 6 22 32 52 46 82 24 100 6 82 28 46 60 8",
        "C 52 18 32 0 4 12 18 40 52 66 44 96 12 96 8 68 32 42 52 18",
    ],
    "9": [
        "C 52 12 28 0 2 20 12 46 38 42 52 12; L 52 12 50 100",
        "C 54 10 28 0 0 24 16 44 54 22; L 56 4 54 22 32 100",
        "C 54 20 30 0 2 18 14 48 42 46 54 20; C 54 20 54 66 34 98 4 90",
        "O 26 24 26 24; C 52 24 48 62 30 100",
        "C 46 2 16 4 0 30 20 42 50 16; L 50 16 54 100",
    ],
    "|": ["L 0 0 0 100"],  # a plain I, kept out of LETTERS because it is also a 1
    "A": ["L 0 100 36 0 72 100; L 14 64 58 64"],
    "B": ["L 0 0 0 100; C 0 0 40 4 46 30 0 48; C 0 48 52 58 52 90 0 100"],
    "C": ["C 64 14 34 0 2 32 6 80 36 100 66 84"],
    "D": ["L 0 0 0 100; C 0 0 48 14 64 52 44 90 0 100"],
    "E": ["L 56 0 0 0 0 100 58 100; L 0 50 46 50"],
    "F": ["L 58 0 0 0 0 100; L 0 48 44 48"],
    "H": ["L 0 0 0 100; L 62 0 62 100; L 0 52 62 52"],
    "J": ["C 44 0 44 60 34 96 10 96 0 74; L 14 0 72 0"],
    "K": ["L 0 0 0 100; L 56 0 0 54 60 100"],
    "L": ["L 0 0 0 100 58 100"],
    "M": ["L 0 100 8 0 42 66 76 0 86 100"],
    "N": ["L 0 100 0 0 64 100 64 0"],
    "P": ["L 0 0 0 100; C 0 0 46 6 50 40 0 54"],
    "R": ["L 0 0 0 100; C 0 0 46 6 48 36 0 52; L 0 52 58 100"],
    "T": ["L 0 0 72 0; L 36 0 36 100"],
    "V": ["L 0 0 34 100 68 0"],
    "W": ["L 0 0 22 100 48 34 72 100 96 0"],
    "X": ["L 0 0 64 100; L 64 0 0 100"],
    "Y": ["L 0 0 32 50 64 0; L 32 50 32 100"],
}
Hand = Callable[[str, np.random.Generator], list[Stroke]]
"""Writes one character, as `glyph` does."""
LETTERS = [character for character in GLYPHS if character.isalpha()]


def glyph(character: str, rng: np.random.Generator, jitter: float = 2.5) -> list[Stroke]:
    """One character in one of its styles, 1 unit tall and centred on the origin."""
    styles = GLYPHS[character]
    strokes = wobble(sketch(styles[rng.integers(len(styles))], rng, jitter), rng, 0.7 * jitter, 110)
    return moved(centred(strokes), scale=0.01)


def write(text: str, rng: np.random.Generator, height_cm: float, spacing_cm: float, hand: Hand = glyph) -> list[Stroke]:
    """A line of digits, signs or `LETTERS`, centred on the origin, with `spacing_cm` between the characters' boxes."""
    strokes, x_cm = [], 0.0
    for character in text:
        shape = (sign if character in SIGNS else hand)(character, rng)
        shape = moved(shape, scale=height_cm * rng.uniform(0.92, 1.08, 2), turn_deg=rng.normal(2, 3))
        low, high = bounds(shape)
        strokes += moved(shape, (x_cm - low[0], rng.normal(0, 0.03 * height_cm)))
        x_cm += high[0] - low[0] + spacing_cm
    return centred(strokes)
