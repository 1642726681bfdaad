"""Finds a power that was written with no range line, well away from its drawing.

In a lone photo such a number could be anyone's. Here it appeared together with the drawing, so it is that one's.
"""

from itertools import combinations

import numpy as np

from vision.drawings.label_places import upright_box
from vision.drawings.labels import Reader
from vision.drawings.numbers import Reading
from vision.marks import Mark, joined

WAYS_UP = {1 + 0j: 1.0, -1 + 0j: 0.6, 1j: 0.6, -1j: 0.6}  # reading directions, and how likely each is
HEIGHT_CM = (1.0, 4.5)
WIDEST = 2.4  # times its height
MOST_MARKS = 3
MARKS_TRIED = 4
CLEAR_CM = 0.8  # nearer than this, it is a part of the drawing or has been found already
PLAIN_CLEAR_CM = 2.0  # for a ring or a stroke, which a drawing may well have for its own
PLAIN_SHAPES = (0, 1)
LIKELY = 0.3


def find_far_number(marks: list[Mark], read: Reader) -> tuple[list[Mark], Reading] | None:
    """The marks that stand clear above the rest, as their writer saw them, and read as a number."""
    tried = [(number, way) for way in WAYS_UP for number in _uppermost(marks, way)]
    found = []
    for (number, way), reading in zip(tried, read(tried), strict=True):
        clear_cm = joined(number).distance(joined(mark for mark in marks if mark not in number))
        likelihood = reading.number_likelihood * WAYS_UP[way]
        if likelihood > LIKELY and clear_cm > (PLAIN_CLEAR_CM if reading.value in PLAIN_SHAPES else CLEAR_CM):
            # Half of a two-digit number is a number too, so more marks win a near tie.
            found.append((likelihood * (4 + len(number)), list(number), reading))
    return max(found, key=lambda it: it[0])[1:] if found else None


def _uppermost(marks: list[Mark], way: complex) -> list[tuple[Mark, ...]]:
    top_first = sorted(marks, key=lambda mark: float(upright_box([mark], 0, way)[3]))[:MARKS_TRIED]
    found = []
    for count in range(1, min(MOST_MARKS, len(marks) - 1) + 1):
        for number in combinations(top_first, count):
            left, top, right, bottom = upright_box(number, 0, way)
            below = upright_box([mark for mark in marks if mark not in number], 0, way)
            height_cm = bottom - top
            if (
                HEIGHT_CM[0] < height_cm < HEIGHT_CM[1]
                and right - left < WIDEST * height_cm
                and bottom < below[1] + 0.3 * height_cm
                and np.hypot(*(below[2:] - below[:2])) > 1.3 * height_cm
            ):
                found.append(number)
    return found
