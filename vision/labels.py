"""Works out which marks are labels: a range line above a drawing, with a number beside it (D4).

A straight stroke may be a range line, a 1 or a cannon's barrel, and a label may face any way. So every
reading of every line is scored, in log odds, and the best set of readings that share no ink is kept.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from vision.marks import Mark
from vision.numbers import Reading
from vision.pieces import Floats
from vision.range_lines import Line

Reader = Callable[[Sequence[tuple[tuple[Mark, ...], complex]]], list[Reading]]

NUMBER_HEIGHT_CM = (0.9, 7.5)
WIDEST_NUMBER_CM = 9.0
NUMBER_FROM_LINE_CM = 3.2
DIGIT_GAP_CM = 2.0
MOST_NUMBER_MARKS = 4
NUMBERS_TRIED = 8  # for each way that a line may face
DRAWING_FROM_LINE_CM = 4.5
SMALLEST_DRAWING_CM = 1.2

LABEL_ODDS = 6.0  # a tidy label with a clear number; the faults below are taken from it
NO_NUMBER_COST = 5.0
SAME_WAY_ODDS = 1.5  # a player keeps to one side of the board
TERRITORY_COST = 3.5  # to say that a circle with a mark in it is a labelled drawing
SURE_ODDS = 2.0


@dataclass(frozen=True, eq=False)
class Label:
    line: Line
    reading: complex  # the unit direction in which it is read; the drawing lies a quarter turn clockwise
    number: tuple[Mark, ...]
    anchor: Mark  # a mark that is part of the drawing beneath
    odds: float
    read: Reading | None = None

    @property
    def marks(self) -> tuple[Mark, ...]:
        return self.line.marks + self.number

    def box(self, marks: Sequence[Mark]) -> Floats:
        return upright_box(marks, (self.line.start + self.line.end) / 2, self.reading)


def upright_box(marks: Sequence[Mark], origin: complex, reading: complex) -> Floats:
    """Left, top, right and bottom from `origin`, as the writer saw them."""
    spots = (np.concatenate([mark.hull for mark in marks]) @ (1, 1j) - origin) / reading
    return np.array([spots.real.min(), spots.imag.min(), spots.real.max(), spots.imag.max()])


def find_labels(
    marks: list[Mark], gaps_cm: Floats, lines: list[Line], read: Reader, territorial: set[Mark]
) -> tuple[list[Label], list[Label]]:
    """The labels among one pen's marks, and the other readings that came close to winning.

    `territorial` marks are taken to be a territory's unless a label says otherwise.
    """
    index = {mark: place for place, mark in enumerate(marks)}
    readings: list[Label] = []
    for line in lines:
        from_line = gaps_cm[[index[mark] for mark in line.marks]].min(axis=0)
        near = {marks[place]: float(from_line[place]) for place in np.flatnonzero(np.isfinite(from_line))}
        near = {mark: gap for mark, gap in near.items() if mark not in line.marks}
        along = (line.end - line.start) / line.length_cm
        for reading in along, -along:
            readings += _readings(line, reading, near, lambda a, b: float(gaps_cm[index[a], index[b]]))
    readings = [replace(it, odds=it.odds - TERRITORY_COST * _trespasses(it, territorial)) for it in readings]
    readings = _with_numbers_read([it for it in readings if it.odds > -SAME_WAY_ODDS], read)
    readings = _favouring_one_way(readings, _best_set(readings))
    chosen = _best_set(readings)
    total = sum(label.odds for label in chosen)

    def nearly_won(rival: Label) -> bool:
        others = _best_set([it for it in readings if not _clash(it, rival)])
        return rival.odds + sum(label.odds for label in others) > total - SURE_ODDS / 2

    return chosen, [it for it in readings if it not in chosen and it.odds > -SURE_ODDS / 2 and nearly_won(it)]


def _trespasses(label: Label, territorial: set[Mark]) -> int:
    return (label.anchor in territorial) + any(mark in territorial for mark in label.marks)


def _readings(line: Line, reading: complex, near: dict[Mark, float], gap: Callable[[Mark, Mark], float]) -> list[Label]:
    half_cm = line.length_cm / 2
    boxes = {mark: upright_box([mark], (line.start + line.end) / 2, reading) for mark in near}
    anchors = sorted(((_anchor_cost(boxes[mark], near[mark], half_cm), mark) for mark in near), key=lambda it: it[0])
    anchors = [(cost, mark) for cost, mark in anchors[:2] if cost < LABEL_ODDS]
    if not anchors:
        return []
    # Ink that crowds a line from both sides makes it more likely a part of a drawing.
    odds = LABEL_ODDS - 1.5 * max(0, 3 - line.length_cm) - 0.7 * (len(line.marks) - 1) + 0.08 * min(line.length_cm, 12)
    numbers = [(NO_NUMBER_COST, ()), *_numbers(boxes, near, gap, half_cm)]
    return [
        Label(line, reading, number, anchor, odds - number_cost - anchor_cost)
        for number_cost, number in numbers
        for anchor_cost, anchor in anchors
        if anchor not in number
    ]


def _anchor_cost(box: Floats, gap_cm: float, half_cm: float) -> float:
    left, top, right, bottom = box
    size_cm = np.hypot(right - left, bottom - top)
    if gap_cm > DRAWING_FROM_LINE_CM or top + bottom < 0 or size_cm < SMALLEST_DRAWING_CM:
        return np.inf
    off_middle = abs(left + right) / 2 / max(half_cm, (right - left) / 2)
    return float(0.6 * max(0, gap_cm - 1.8) + 1.5 * max(0, -top) + 1.5 * off_middle**2 + 0.5 * max(0, 4 - size_cm))


def _numbers(
    boxes: dict[Mark, Floats], near: dict[Mark, float], gap: Callable[[Mark, Mark], float], half_cm: float
) -> list[tuple[float, tuple[Mark, ...]]]:
    """The sets of marks that lie where a number would, each with the cost of its place and shape."""
    small = [
        mark
        for mark, (left, top, right, bottom) in boxes.items()
        if bottom - top < NUMBER_HEIGHT_CM[1]
        and right - left < WIDEST_NUMBER_CM
        and (top + bottom < 0 or (top < 1.5 and abs(left + right) / 2 > half_cm))
    ]
    small = sorted(small, key=near.__getitem__)[:7]
    found = []
    for count in range(1, MOST_NUMBER_MARKS + 1):
        for number in combinations(small, count):
            from_line_cm = near[number[0]]
            steps_cm = [min(gap(mark, other) for other in number if other is not mark) for mark in number[1:]]
            if from_line_cm > NUMBER_FROM_LINE_CM or max(steps_cm, default=0) > DIGIT_GAP_CM:
                continue
            corners = np.array([boxes[mark] for mark in number])
            (left, top), (right, bottom) = corners[:, :2].min(axis=0), corners[:, 2:].max(axis=0)
            height = bottom - top
            if not NUMBER_HEIGHT_CM[0] < height < NUMBER_HEIGHT_CM[1] or right - left > 2.6 * height:
                continue
            cost = 0.8 * max(0, from_line_cm - 1.3) + 0.8 * max(0, height - 4.5) + 2 * max(0, 1.6 - height)
            cost += 1.5 * max(0, (top + bottom) / 2 / height + 0.1) + 0.8 * max(0, -bottom - 1.3)
            # Ink left out right beside a number would have to be explained some other way.
            for mark in small:
                beside_cm = min(gap(mark, own) for own in number)
                level = min(bottom, boxes[mark][3]) - max(top, boxes[mark][1]) > -0.15 * height
                if mark not in number and level and boxes[mark][3] - boxes[mark][1] < 1.5 * height:
                    cost += 1.6 * float(np.clip(1.6 - beside_cm / (0.35 * height), 0, 1))
            found.append((cost, number))
    return sorted(found, key=lambda it: it[0])[:NUMBERS_TRIED]


def _with_numbers_read(labels: list[Label], read: Reader) -> list[Label]:
    asked = list(dict.fromkeys((label.number, label.reading) for label in labels if label.number))
    answers = dict(zip(asked, read(asked), strict=True))
    scored = []
    for label in labels:
        if answer := answers.get((label.number, label.reading)):
            # Even a scrawl that cannot be read is better evidence than no number at all.
            label = replace(label, read=answer, odds=label.odds + float(np.log(0.025 + answer.number_likelihood)))
        scored.append(label)
    return scored


def _favouring_one_way(labels: list[Label], likely: list[Label]) -> list[Label]:
    def agreement(label: Label) -> float:
        others = [other for other in likely if not _clash(other, label)]
        # With nothing else to go by, the writer more likely stood at the bottom of the picture.
        votes = [(other.odds, other.reading) for other in others] + [(1.0, 1 + 0j)]
        agreed = sum(odds * (2 * max(0, (label.reading / way).real) ** 2 - 1) for odds, way in votes)
        return agreed / (sum(odds for odds, _ in votes) + 2)

    return [replace(label, odds=label.odds + SAME_WAY_ODDS * agreement(label)) for label in labels]


def _clash(a: Label, b: Label) -> bool:
    return not {*a.marks, a.anchor}.isdisjoint((*b.marks, b.anchor))


def _best_set(labels: list[Label]) -> list[Label]:
    """The labels with the highest total odds that share no mark, by a beam search."""
    bit: dict[Mark, int] = {}
    beam: list[tuple[float, int, tuple[Label, ...]]] = [(0.0, 0, ())]
    for label in sorted((label for label in labels if label.odds > 0), key=lambda label: -label.odds):
        needs = sum(bit.setdefault(mark, 1 << len(bit)) for mark in (*label.marks, label.anchor))
        beam += [(odds + label.odds, used | needs, (*kept, label)) for odds, used, kept in beam if not used & needs]
        beam = sorted(beam, key=lambda it: -it[0])[:40]
    return list(beam[0][2])
