"""Finds the straight strokes that may be range lines."""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Floats
from vision.marks import Mark

SHORTEST_CM = 2.0
SHAKE_CM = 0.1  # how far a hand strays from a smooth line, plus
SHAKE_SHARE = 0.015  # this share of its length
MOST_SAG = 0.08  # a freehand line bows by less than this share of its length
WIDEST_BREAK_CM = 1.0  # where a drying pen skipped, or another pen crossed
FRAGMENT_CM = 0.8


@dataclass(frozen=True, eq=False)
class Line:
    marks: tuple[Mark, ...]
    start: complex
    end: complex
    stroke_cm: float

    @property
    def length_cm(self) -> float:
        """From tip to tip, as a ruler would give it."""
        return abs(self.end - self.start)


def find_lines(marks: list[Mark], gaps_cm: Floats) -> list[Line]:
    """Every straight mark, and every run of marks that is straight as a whole. They may share marks."""
    lines = []
    seen = set()
    for first, mark in enumerate(marks):
        run, line = [first], as_line((mark,), FRAGMENT_CM)
        while line and frozenset(run) not in seen:
            seen.add(frozenset(run))
            if line.length_cm >= SHORTEST_CM:
                lines.append(line)
            shorter, line = line, None
            for other in np.flatnonzero(gaps_cm[run].min(axis=0) < WIDEST_BREAK_CM):
                longer = None if other in run else as_line((*shorter.marks, marks[other]), shorter.length_cm + 0.1)
                if longer:
                    run, line = [*run, int(other)], longer
                    break
    return lines


def as_line(marks: tuple[Mark, ...], shortest_cm: float, stray_cm: float = 0) -> Line | None:
    """`stray_cm` allows for stubs of other ink along a line that was cut free."""
    stroke_cm = max(mark.stroke_cm for mark in marks)
    if sum(mark.shape.length for mark in marks) > (2.6 + stray_cm) * sum(mark.span_cm + stroke_cm for mark in marks):
        return None  # more outline than a single stroke has
    spots = np.concatenate([mark.points for mark in marks]) @ (1, 1j)
    middle = spots.mean()
    direction = np.exp(0.5j * np.angle(((spots - middle) ** 2).sum()))
    flat = (spots - middle) / direction
    first, last = flat.real.min(), flat.real.max()
    length_cm = last - first
    if length_cm < shortest_cm:
        return None
    powers = np.vander(flat.real, 3)
    curve = np.linalg.solve(powers.T @ powers + 1e-9 * np.eye(3), powers.T @ flat.imag)
    strays = np.abs(flat.imag - powers @ curve).max() > 0.65 * stroke_cm + SHAKE_CM + SHAKE_SHARE * length_cm + stray_cm
    if strays or (length_cm > SHORTEST_CM and abs(curve[0]) * length_cm / 4 > MOST_SAG):
        return None
    start, end = (middle + direction * complex(along, np.polyval(curve, along)) for along in (first, last))
    return Line(marks, complex(start), complex(end), stroke_cm)
