"""Everyday rectangles of known size, and where one is seen."""

import math
import re
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Floats, Points, lengths
from calibration.errors import CalibrationError
from calibration.references.outlines import Outline
from calibration.size import parse_sides_cm

SMALLEST_SIDE_CM = 2
LARGEST_SIDE_CM = 300
MOST_OBLONG = 6
MEASURED_CM = 0.1  # a ruler laid along something small


@dataclass(frozen=True)
class Thing:
    name: str
    words: str  # for a sentence: "the {words}"
    sizes_cm: tuple[tuple[float, float], ...]  # longer side first, for each kind that goes by this name
    tolerance_cm: float
    curl_share: float = 0.004  # of its size: how far an edge may seem out of true, through not lying flat
    bordered: bool = False  # its print stops short of its edge, and shows better than the edge does


@dataclass(frozen=True, eq=False)
class Place:
    """A thing, seen at one spot."""

    thing: Thing
    outline: Outline
    printed: bool = False  # the outline is that of its print, which may stop short of its edge
    border: float | None = None  # if a plain border shows round the print: its width over the print's mean side
    merit: float = 1.0  # 1 if it is plainly seen, and of a shape and a size that suit the thing

    @property
    def corners_px(self) -> Points:
        return self.outline.corners_px

    @property
    def cm_per_px(self) -> float:
        """Roughly."""
        return math.hypot(*self.thing.sizes_cm[0]) / float(lengths(self.corners_px[:2] - self.corners_px[2:]).mean())


THINGS = {
    thing.name: thing
    for thing in (
        # Paper is cut to within about a millimetre, and swells with damp.
        Thing("a4", "A4 sheet", ((29.7, 21.0),), 0.1),
        Thing("letter", "Letter sheet", ((27.94, 21.59),), 0.1),
        # Poker and bridge cards are 2.5 and 2.25 by 3.5 inches, or those in round millimetres.
        Thing("playing-card", "playing card", ((8.85, 6.33), (8.85, 5.72)), 0.05, bordered=True),
        Thing("bank-card", "bank card", ((8.56, 5.398),), 0.015, curl_share=0.001),
        # Sold as 75 mm, 76 mm and 3 inches.
        Thing("sticky-note", "sticky note", ((7.58, 7.58),), 0.08, curl_share=0.025),
    )
}
_ALSO = {"a4-sheet": "a4", "us-letter": "letter", "credit-card": "bank-card", "post-it": "sticky-note"}


def parse_thing(text: str) -> Thing:
    """A name from `THINGS`, however it is typed, or any rectangle's size, such as "21x14.8"."""
    name = re.sub(r"[\s_-]+", "-", text.strip().casefold()).removesuffix("s")
    if thing := THINGS.get(_ALSO.get(name, name)):
        return thing
    try:
        short_cm, long_cm = sorted(parse_sides_cm(text))
    except CalibrationError:
        raise CalibrationError(
            f"{text[:40]!r} is not a thing of known size. Give {', '.join(THINGS)}, or a size such as 21x14.8."
        ) from None
    words = f"{long_cm:g} x {short_cm:g} cm rectangle"
    if short_cm < SMALLEST_SIDE_CM or long_cm > min(LARGEST_SIDE_CM, MOST_OBLONG * short_cm):
        raise CalibrationError(
            f"A {words} cannot give the scale. Its sides must be {SMALLEST_SIDE_CM} to {LARGEST_SIDE_CM} cm, and one "
            f"at most {MOST_OBLONG} times the other. Check the unit."
        )
    return Thing(f"{long_cm:g}x{short_cm:g}", words, ((long_cm, short_cm),), MEASURED_CM)


def printed_cm(size_cm: tuple[float, float], border: float) -> Floats:
    """The sides of the print on a thing of this size."""
    return np.asarray(size_cm - np.sum(size_cm) * border / (1 + 2 * border))
