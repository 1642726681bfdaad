"""What people add to a label: ticks and arrowheads on its line, and strikes, rings and signs on its number."""

import numpy as np

from tools.render.sketch import Stroke, bounds, centred, moved, sketch, wobble

# Over a box from 0 to 100 each way.
STRIKES = {
    "slash": "L 0 100 100 0",
    "backslash": "L 0 0 100 100",
    "cross": "L 0 100 100 0; L 0 0 100 100",
    "bar": "L -20 55 120 45",
    "bars": "L -15 40 115 32; L -15 68 115 60",
    "slashes": "L -5 80 85 0; L 15 100 105 20",
    "zigzag": "L 0 10 100 5 0 40 100 35 0 70 100 62 0 98 100 92",
    "hatch": "L 0 45 45 0 0 85 85 0 20 100 100 20 60 100 100 62",
    "loops": "C 10 20 80 5 90 40 10 55 20 25 95 45 85 85 5 85 15 50 90 70 70 100",
    "blot": "D 50 50 48 52",
}
RINGS = {"circled": "O 50 50 50 50", "boxed": "P 8 8 92 8 92 92 8 92"}
SIGNS = {
    "+": ["L 0 50 60 50; L 30 20 30 80", "L 0 52 48 48; L 25 26 23 76", "L 0 50 76 50; L 38 12 38 88"],
    "=": ["L 0 38 56 38; L 0 64 56 64", "L 0 50 80 50; L 56 30 80 50 56 70"],
}
# At the line's end, which is the origin. The line arrives from the left.
ENDS = {
    "tick": "L 0 -50 0 50",
    "hook": "L 0 0 0 60",
    "arrow": "L -62 -40 0 0 -62 40",
    "head": "F -60 -30 0 0 -60 30",
    "dot": "D -16 0 16 16",
}


def strike(strokes: list[Stroke], style: str, rng: np.random.Generator) -> list[Stroke]:
    """One of `STRIKES`, over `strokes`."""
    low, high = bounds(strokes)
    size = np.maximum(high - low, 0.5 * (high - low)[1]) * rng.uniform(0.85, 1.3, 2)
    shape = moved(wobble(sketch(STRIKES[style], rng, 6), rng, 2.5, 120), (-50, -50))
    return moved(shape, (low + high) / 2 + rng.normal(0, 0.04, 2) * size, size / 100, rng.normal(0, 5))


def adornment(strokes: list[Stroke], style: str, rng: np.random.Generator) -> list[Stroke]:
    """One of `RINGS` round `strokes`, or "underlined"."""
    low, high = bounds(strokes)
    width, height = high - low
    if style == "underlined":
        at = ((low[0] + high[0]) / 2, high[1] + height * rng.uniform(0.14, 0.35))
        across = max(width, 0.5 * height) * rng.uniform(1, 1.5)
        return moved(sketch("C -50 0 0 0 50 0", rng, 2), at, across / 100, rng.normal(0, 4))
    size = np.maximum([width, height], 0.7 * height) * 1.2 + height * rng.uniform(0.25, 0.9, 2)
    ring = centred(wobble(sketch(RINGS[style], rng, 2), rng, 2, 120))
    return moved(ring, (low + high) / 2 + rng.normal(0, 0.04 * height, 2), size / 100)


def sign(character: str, rng: np.random.Generator) -> list[Stroke]:
    """One of `SIGNS`, for digits 1 unit tall, centred on the origin."""
    return moved(centred(sketch(str(rng.choice(SIGNS[character])), rng, 3)), scale=0.01)


def line_end(line: Stroke, at: int, style: str, size_cm: float, rng: np.random.Generator) -> list[Stroke]:
    """One of `ENDS`, on the first (0) or last (-1) point of `line`."""
    outward = line.points[at] - line.points[4 if at == 0 else -5]
    turn_deg = np.degrees(np.arctan2(outward[1], outward[0])) + rng.normal(0, 5)
    flip = (1, -1 if at == 0 else 1)
    return moved(sketch(ENDS[style], rng, 3), line.points[at], np.multiply(flip, size_cm / 100), turn_deg)
