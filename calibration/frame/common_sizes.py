"""The sizes in which whiteboards are sold. They are the sizes on the box, so they include the frame."""

import math

import numpy as np

from calibration.frame.surface import Surface
from calibration.size import BoardSize
from calibration.viewpoint import find_viewpoints

# The commonest first.
SIZES_CM = (
    (90, 60),
    (120, 90),
    (60, 45),
    (180, 120),
    (150, 100),
    (180, 90),
    (240, 120),
    (200, 100),
    (60, 40),
    (150, 120),
    (100, 70),
    (80, 60),
    (45, 30),
    (40, 30),
    (100, 100),
    (120, 120),
    (300, 120),
)
SIZES_IN = (
    (36, 24),
    (48, 36),
    (24, 18),
    (72, 48),
    (60, 36),
    (96, 48),
    (72, 40),
    (60, 48),
    (48, 48),
    (23, 17),
    (14, 11),
)
NOMINAL_CM = 1.5  # how far a board is from the size on its box
SHAPE_SHARE = 0.03
MOST_OFFERED = 6
USUAL_FRAME_CM = 1.8
FRAME_SPREAD = 0.35  # of the logarithm of its width


def sold_in_inches(numbers: BoardSize) -> bool:
    """Whether the two numbers, if they were inches, are those of a board that is sold, or of its inside."""
    sides = np.sort(numbers.sides_cm)[::-1]
    if any((sides == metric).all() for metric in SIZES_CM):
        return False
    return any((np.abs(sides + 1 - inches) <= 1.5).all() for inches in SIZES_IN)


def likely_sizes(surface: Surface) -> list[BoardSize]:
    """Outer sizes that have the shape seen. Those that give the frame its usual width come first."""
    if not surface.is_whole:
        return []
    seen = find_viewpoints(surface.mapping)
    ranked = []
    for width_cm, height_cm in (*SIZES_CM, *(np.array(SIZES_IN) * 2.54).round(2).tolist()):
        size = BoardSize(width_cm, height_cm, NOMINAL_CM)
        size = size if seen.shape >= 1 else size.swapped()
        frame_cm = surface.frame_cm(size.sides_cm)
        if seen.misfit(size.sides_cm - 2 * (frame_cm or 0)) < SHAPE_SHARE:
            ranked.append((abs(math.log(frame_cm / USUAL_FRAME_CM)) // FRAME_SPREAD if frame_cm else 0, size))
    return [size for _, size in sorted(ranked, key=lambda pair: pair[0])][:MOST_OFFERED]
