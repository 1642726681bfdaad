"""Names the pens on one board as a person would."""

import itertools
from collections.abc import Collection, Sequence

import numpy as np

from vision.arrays import Flags
from vision.pens.tints import Tints

# name: (first hue, last hue, reluctance), in degrees. Green markers photograph as teal and blue ones as
# anything from azure to indigo, so those two ranges are wide. Teal is used only to tell two pens apart.
HUES = {
    "red": (336, 375, 0),
    "orange": (15, 50, 0),
    "yellow": (50, 72, 0),
    "green": (72, 188, 0),
    "blue": (188, 256, 0),
    "purple": (256, 305, 0),
    "pink": (305, 336, 0),
    "teal": (170, 195, 9),
}
SHARED_NAME_DEG = 12  # a name is stretched this far past its range before two pens are given the same one
BROWN_SATURATION = 0.4  # a duller orange is brown


def name_tints(tints: Sequence[complex], taken: Collection[str] = ()) -> list[str]:
    """A name for each coloured pen: where the hues allow it, one that no other pen has and that is not `taken`."""
    choices = [_choices(tint) for tint in tints]

    def cost(naming: tuple[tuple[float, str], ...]) -> float:
        repeats = len(naming) - len({name for _, name in naming} - set(taken))
        return sum(stretch for stretch, _ in naming) + SHARED_NAME_DEG * repeats

    return [name for _, name in min(itertools.product(*choices), key=cost)]


def is_brown(tints: Tints | complex) -> Flags:
    hues = np.angle(tints, deg=True)
    return np.asarray((HUES["orange"][0] <= hues) & (hues <= HUES["yellow"][1]) & (np.abs(tints) < BROWN_SATURATION))


def _choices(tint: complex) -> list[tuple[float, str]]:
    """The names that a tint could take, each with how far it would be stretched."""
    if is_brown(tint):
        return [(0, "brown")]
    reddish = abs(np.angle(tint, deg=True) - HUES["orange"][0]) < SHARED_NAME_DEG / 2
    choices = [(SHARED_NAME_DEG / 2, "brown")] if reddish and abs(tint) < BROWN_SATURATION else []
    for name, (first, last, reluctance) in HUES.items():
        off_middle = abs((np.angle(tint, deg=True) - (first + last) / 2 + 180) % 360 - 180)
        choices.append((max(0, off_middle - (last - first) / 2) + reluctance, name))
    return [choice for choice in choices if choice[0] < SHARED_NAME_DEG]
