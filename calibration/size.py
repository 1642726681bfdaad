"""The board's size, and lengths, as people type them."""

import re
import unicodedata
from dataclasses import dataclass, field

import numpy as np

from calibration.arrays import Floats
from calibration.errors import CalibrationError

SIZE_TOLERANCE_CM = 0.5  # a tape measure, read with ordinary care
# From a lap board to a lecture hall's wall. Outside this, a unit was left off or mistyped.
SHORTEST_SIDE_CM = 10
LONGEST_SIDE_CM = 800
MOST_OBLONG = 8
MOST_TOLERANCE_SHARE = 0.25

_CM_PER_UNIT = {
    r"mm|millimet(?:er|re)s?": 0.1,
    r"cm|centimet(?:er|re)s?": 1.0,
    r"m|met(?:er|re)s?": 100.0,
    r"in|inch|inches|\"|''": 2.54,
    r"ft|foot|feet|'": 30.48,
}
_UNIT = "|".join(_CM_PER_UNIT)
_NUMBER = r"\d{1,6}(?:[.,]\d{1,20})?|[.,]\d{1,20}"
_LENGTH = re.compile(rf"({_NUMBER}) ?({_UNIT})?\.?")
_FEET_AND_INCHES = re.compile(rf"(\d{{1,2}}) ?(?:ft|foot|feet|') ?({_NUMBER}) ?(?:in|inch|inches|\"|'')?")
# As on a tape in inches. The slash may be the one that NFKC puts in a fraction such as ½.
_FRACTION = re.compile(r"(?<![\d.,])(?:(\d{1,3})[ -])?(\d{1,2})[/\u2044](2|4|8|16)(?!\d)")
_SPACED_THOUSANDS = re.compile(r"(?<![\d.,])([1-9]\d?) (\d{3})(?![\d/\u2044])")
_TIMES = r"[x×*]|by"
_QUOTES = str.maketrans("\u2019\u2018\u2032\u201d\u201c", "'''\"\"")


@dataclass(frozen=True)
class BoardSize:
    """The writing surface inside the frame. Either side may be off by `tolerance_cm`."""

    width_cm: float
    height_cm: float
    tolerance_cm: float = SIZE_TOLERANCE_CM
    unit_assumed: bool = field(default=False, compare=False)  # it was typed as two bare numbers

    def __post_init__(self) -> None:
        sides_cm = self.width_cm, self.height_cm
        if not all(SHORTEST_SIDE_CM <= side_cm <= LONGEST_SIDE_CM for side_cm in sides_cm):
            raise CalibrationError(
                f"A board of {self} is not believable: each side must be {SHORTEST_SIDE_CM} to {LONGEST_SIDE_CM} cm. "
                "Check the unit, as in 120x90cm, 1200x900mm or 4x3ft."
            )
        if max(sides_cm) > MOST_OBLONG * min(sides_cm):
            raise CalibrationError(f"A board of {self} is too narrow to be believable. Check both numbers.")
        if not 0 <= self.tolerance_cm <= MOST_TOLERANCE_SHARE * min(sides_cm):
            raise CalibrationError(
                f"A board of {self} cannot be measured with a size tolerance of {self.tolerance_cm:g} cm. "
                "Give how far off your tape may be, such as 5mm."
            )

    @classmethod
    def of(cls, sides_cm: Floats, tolerance_cm: float) -> "BoardSize":
        return cls(
            float(sides_cm[0]),
            float(sides_cm[1]),
            min(float(tolerance_cm), MOST_TOLERANCE_SHARE * float(sides_cm.min())),
        )

    def __str__(self) -> str:
        return f"{round(self.width_cm, 1):g} x {round(self.height_cm, 1):g} cm"

    @property
    def sides_cm(self) -> Floats:
        return np.array([self.width_cm, self.height_cm], np.float64)

    def swapped(self) -> "BoardSize":
        return BoardSize(self.height_cm, self.width_cm, self.tolerance_cm, self.unit_assumed)


@dataclass(frozen=True)
class PrintedSize:
    """The side of a marker's black square as it came out of the printer."""

    side_cm: float
    error: float  # a bound, as a share


def parse_size(text: str, tolerance_cm: float = SIZE_TOLERANCE_CM) -> BoardSize:
    return BoardSize(*parse_sides_cm(text), tolerance_cm, unit_assumed=not re.search(_UNIT, _plain(text)))


def parse_sides_cm(text: str) -> tuple[float, float]:
    """Reads "120x90", "1.2 x 0,9 m", "48x36in", "4' by 3'" and the like. A lone unit goes for both sides."""
    sides = [side.strip() for side in re.split(_TIMES, _plain(text))]
    if len(sides) != 2 or not all(_LENGTH.fullmatch(side) or _FEET_AND_INCHES.fullmatch(side) for side in sides):
        raise CalibrationError(
            f"Cannot read the size {text[:40]!r}. Give the width and the height, as in 120x90, 1.2x0.9m or 48x36in."
        )
    units = [match[2] if (match := _LENGTH.fullmatch(side)) else "ft" for side in sides]
    unit = units[1] or units[0] or "cm"
    return parse_length_cm(sides[0], unit), parse_length_cm(sides[1], unit)


def parse_length_cm(text: str, default_unit: str = "cm") -> float:
    """Reads "12", "+3", "12,5 cm", "1 200 mm", "4 1/2in" or "3ft 6in"."""
    plain = _plain(text).removeprefix("+").lstrip()
    if match := _LENGTH.fullmatch(plain):
        number, unit = match[1], match[2] or default_unit
        if _cm_per(unit) < 1 and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", number):
            number = re.sub(r"[.,]", "", number)  # nobody measures a board in microns: 1,200 mm has a thousands mark
        return round(float(number.replace(",", ".")) * _cm_per(unit), 6)
    if match := _FEET_AND_INCHES.fullmatch(plain):
        return round(int(match[1]) * _cm_per("ft") + float(match[2].replace(",", ".")) * _cm_per("in"), 6)
    raise CalibrationError(f"Cannot read the length {text[:40]!r}. Give a number and a unit, as in 12.5cm, 5mm or 4in.")


def parse_change_cm(text: str) -> float:
    """A length that may be negative, as a modifier's is."""
    plain = _plain(text)
    return 0.0 - parse_length_cm(plain[1:]) if plain.startswith(("-", "\u2212", "–")) else parse_length_cm(text)


def continues_length(length: str, word: str) -> bool:
    """Whether `word` is more of `length`, as after a shell has split `48 x 36 in`. A bare number may be a camera's."""
    length, word = length.lower(), word.lower()
    if re.search(rf"({_TIMES})$", length):
        return word[:1].isdigit()
    number = rf"[\d.,]+({_UNIT})?"
    thousands = re.search(r"(?<![\d.,])[1-9]$", length) and re.fullmatch(rf"\d{{3}}({_UNIT})?(({_TIMES}).*)?", word)
    return bool(thousands or re.fullmatch(rf"({_UNIT})\.?|\d+/\d+({_UNIT})?|({_TIMES})({number})?", word))


def _plain(text: str) -> str:
    spaced = re.sub(r"(?<=\d)(?=[¼-¾⅛-⅞])", " ", text)  # or 35½ would become 351/2
    words = unicodedata.normalize("NFKC", spaced).translate(_QUOTES).lower().split()
    return _FRACTION.sub(_decimal, _SPACED_THOUSANDS.sub(r"\1\2", " ".join(words)))


def _decimal(fraction: re.Match[str]) -> str:
    share = int(fraction[2]) / int(fraction[3])
    return f"{int(fraction[1] or 0) + share:.4f}" if share < 1 else fraction[0]


def _cm_per(unit: str) -> float:
    return next(cm for spellings, cm in _CM_PER_UNIT.items() if re.fullmatch(spellings, unit))
