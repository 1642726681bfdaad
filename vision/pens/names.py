"""Names the pens on one board as a person would."""

import itertools
from collections.abc import Collection, Sequence

# name: (first hue, last hue, reluctance), in degrees. Green markers photograph as teal and blue ones as
# anything from azure to indigo, so those two ranges are wide. The rarer names are used only to tell two pens apart.
HUES = {
    "red": (325, 379, 0),
    "orange": (19, 52, 0),
    "yellow": (52, 72, 0),
    "green": (72, 188, 0),
    "blue": (188, 258, 0),
    "purple": (258, 318, 0),
    "teal": (170, 195, 9),
    "pink": (305, 338, 4),
}
SHARED_NAME_DEG = 12  # a name is stretched this far past its range before two pens are taken for one


def name_hues(hues_deg: Sequence[float]) -> list[str]:
    """A name for each hue. Hues that get the same name are one pen."""
    choices = [sorted((_stretch_deg(hue, name), name) for name in HUES)[:3] for hue in hues_deg]
    choices = [[choice for choice in some if choice[0] <= some[0][0] + SHARED_NAME_DEG] for some in choices]

    def cost(naming: tuple[tuple[float, str], ...]) -> float:
        repeats = len(naming) - len({name for _, name in naming})
        return sum(stretch for stretch, _ in naming) + SHARED_NAME_DEG * repeats

    return [name for _, name in min(itertools.product(*choices), key=cost)]


def free_name(hue_deg: float, taken: Collection[str]) -> str:
    """The nearest name that no other pen has, or failing that the nearest of all."""
    return min(HUES, key=lambda name: (name in taken, _stretch_deg(hue_deg, name)))


def _stretch_deg(hue_deg: float, name: str) -> float:
    first, last, reluctance = HUES[name]
    off_middle = abs((hue_deg - (first + last) / 2 + 180) % 360 - 180)
    return max(0, off_middle - (last - first) / 2) + reluctance
