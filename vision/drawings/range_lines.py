"""Finds the strokes that may be range lines, and joins those that were drawn in parts."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from vision.arrays import Floats, Layer
from vision.marks import Mark

SHORTEST_CM = 1.1  # the deck's shortest range, drawn by eye
SHAKE_CM = 0.1  # how far a hand strays from a smooth line, plus
SHAKE_SHARE = 0.015  # this share of its length
MOST_SAG = 0.11  # a freehand line bows by less than this share of its length
MOST_OUTLINE = 2.6  # times its length: more, and it is no single stroke
FRAGMENT_CM = 0.6  # the shortest piece that shows a direction
WIDEST_BREAK_CM = 1.1  # where a pen skipped, another crossed, or the line was made longer or drawn again above
MOST_TURN_DEG = 25  # between two pieces of one line
MOST_PIECES = 8
ORNAMENT_CM = 1.1  # a tick or an arrowhead reaches this far from its line


@dataclass(frozen=True)
class Line:
    marks: tuple[Mark, ...]
    start: complex
    end: complex
    sag: float = 0.0  # as a share of its length
    ornaments: int = 0  # the halves of ticks and arrowheads that are attached to it,
    loose: int = 0  # and the ones that are marks of their own
    spread_cm: float = 0.0  # how far its pieces lie to the side of one another
    cut_from: Mark | None = None  # the mark that it was part of, where it touches other ink,
    rest: tuple[Mark, ...] = ()  # and the rest of that, the largest piece first

    @property
    def length_cm(self) -> float:
        """From tip to tip, as a ruler would give it."""
        return abs(self.end - self.start)

    @property
    def middle(self) -> complex:
        return (self.start + self.end) / 2

    @property
    def way(self) -> complex:
        return (self.end - self.start) / self.length_cm


def principal_axis(spots: Layer) -> tuple[complex, complex]:
    """The middle of points that are complex numbers, and the unit direction in which they spread most."""
    middle = spots.mean()
    return middle, np.exp(0.5j * np.angle(((spots - middle) ** 2).sum()))


def as_line(marks: tuple[Mark, ...], shortest_cm: float = FRAGMENT_CM) -> Line | None:
    """The marks as one bare stroke, straight or slightly bent."""
    stroke_cm = max(mark.stroke_cm for mark in marks)
    if sum(mark.shape.length for mark in marks) > MOST_OUTLINE * sum(mark.span_cm + stroke_cm for mark in marks):
        return None
    spots = np.concatenate([mark.points for mark in marks]) @ (1, 1j)
    middle, direction = principal_axis(spots)
    flat = (spots - middle) / direction
    first, last = flat.real.min(), flat.real.max()
    length_cm = last - first
    if length_cm < shortest_cm:
        return None
    powers = np.vander(flat.real, 3)
    curve = np.linalg.solve(powers.T @ powers + 1e-9 * np.eye(3), powers.T @ flat.imag)
    sag = abs(curve[0]) * length_cm / 4
    strays = np.abs(flat.imag - powers @ curve).max() > 0.65 * stroke_cm + SHAKE_CM + SHAKE_SHARE * length_cm
    if strays or sag > MOST_SAG + SHAKE_CM / length_cm:
        return None
    start, end = (middle + direction * complex(along, np.polyval(curve, along)) for along in (first, last))
    return Line(marks, complex(start), complex(end), float(sag))


def whole_lines(pieces: list[Line], marks: list[Mark], gaps_cm: Floats) -> list[Line]:
    """Each piece, each run of pieces, and each of those with the loose ticks and arrowheads on it."""
    place = {mark: at for at, mark in enumerate(marks)}

    def near(line: Line) -> list[Mark]:
        gaps = gaps_cm[[place[line.cut_from or mark] if mark not in place else place[mark] for mark in line.marks]]
        own = (*line.marks, line.cut_from)
        return [marks[at] for at in np.flatnonzero(gaps.min(axis=0) < WIDEST_BREAK_CM) if marks[at] not in own]

    piece_of = {piece.marks[0]: piece for piece in pieces if not piece.cut_from}
    lines, seen = list(pieces), set()
    for line in lines:  # which grows as lines are joined
        others = near(line) if len(line.marks) < MOST_PIECES else []
        longer = [_joined(line, piece_of[mark]) for mark in others if mark in piece_of and not line.loose]
        if not line.loose and (ornaments := tuple(mark for mark in others if _is_ornament(mark, line))):
            longer.append(_with_ornaments(line, ornaments))
        for each in longer:
            if each and (key := (frozenset(each.marks), each.loose)) not in seen:
                seen.add(key)
                lines.append(each)
    return [line for line in lines if line.length_cm >= SHORTEST_CM]


def _joined(a: Line, b: Line) -> Line | None:
    """One line made longer by the other, or drawn again beside it."""
    short, long = sorted((a, b), key=lambda line: line.length_cm)
    ends = (np.array([short.start, short.end]) - long.middle) / long.way
    turned = abs((short.way / long.way).imag) > np.sin(np.radians(MOST_TURN_DEG))
    spread_cm = float(abs(ends[np.abs(ends.real).argmin()].imag))
    start, end = max(combinations((a.start, a.end, b.start, b.end), 2), key=lambda pair: abs(pair[0] - pair[1]))
    if np.abs(ends.real).min() < long.length_cm / 2 and spread_cm > WIDEST_BREAK_CM / 2:
        if short.length_cm < SHORTEST_CM or a.spread_cm > WIDEST_BREAK_CM / 2:
            return None
        start, end = long.start, long.end
    elif spread_cm > WIDEST_BREAK_CM / 2 or abs(end - start) < long.length_cm + SHAKE_CM:
        return None
    if turned:
        return None
    ornaments, spread_cm = a.ornaments + b.ornaments, max(spread_cm, a.spread_cm)
    return replace(a, marks=a.marks + b.marks, start=start, end=end, ornaments=ornaments, spread_cm=spread_cm)


def _is_ornament(mark: Mark, line: Line) -> bool:
    if mark.span_cm > 2 * ORNAMENT_CM:
        return False
    seen = (mark.hull @ (1, 1j) - line.middle) / line.way
    across = seen.imag.min() < mark.stroke_cm and seen.imag.max() > -mark.stroke_cm
    by_line = np.abs(seen.real).max() < line.length_cm / 2 + ORNAMENT_CM * 0.75
    return bool(across and by_line and np.abs(seen.imag).max() < ORNAMENT_CM)


def _with_ornaments(line: Line, ornaments: tuple[Mark, ...]) -> Line:
    seen = (np.concatenate([mark.points for mark in ornaments]) @ (1, 1j) - line.start) / line.way
    along = np.append(seen.real[np.abs(seen.imag) < ornaments[0].stroke_cm], [0, line.length_cm])
    start, end = (line.start + line.way * float(it) for it in (along.min(), along.max()))
    return replace(line, marks=line.marks + ornaments, start=start, end=end, loose=len(ornaments))
