"""Reads a power from the marks of a label's number: `4`, `4+1`, `4+1=5`, or a new number beside a struck one.

The marks are parted into glyphs, and the number model reads every short run of glyphs. Each way to spell the whole
from such runs is then weighed by how usual its power is, so that a doubtful "23" gives way to a struck 2 and a 3.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import shapely
from numpy.typing import NDArray

from vision.arrays import Floats
from vision.drawings.frames import box_round, painted, upright_boxes
from vision.drawings.numbers import FAINTEST_CHANCE, SLOTS, STRUCK, Texts, read_patches
from vision.marks import Mark
from vision.segmentation.pieces import connected

Number = tuple[tuple[Mark, ...], complex]
"""Marks, and the direction in which they are read."""

LARGEST_DIGIT_CM = 4.0  # from corner to corner
SURE_CONFIDENCE = 0.95
SURE_LIKELIHOOD = 0.5
# How usual a power is, up to each limit, where the deck is not known.
USUAL_POWERS = {0: 0.02, 12: 1.0, 20: 0.25, 99: 0.02}
IMPOSSIBLE_WEIGHT = 0.002  # of a power that the deck cannot give; a player may still have written it
STRUCK_WEIGHT = 0.4  # the model met struck numbers more often than a board has them
UNUSUAL_WEIGHT = 0.1  # of a broken symbol, of digits that do not look a pair, and of a text that gives no power
PATCH_PX = 64  # the longer side; fine enough that painting does not thicken the strokes
BORDER_PX = 3
FLAT = 0.35  # an underline is less tall than this share of its length
RING_STROKES = 2.5  # all of a ring's ink lies within this many stroke widths of its outline

_TERM = rf"{STRUCK}*(?:0|[1-9]\d?){STRUCK}*"
_SUM = re.compile(rf"(?:.+=)?({_TERM}(?:\+{_TERM})*)")


@dataclass(frozen=True)
class Reading:
    value: int  # the likeliest power; it means nothing unless `sure`
    confidence: float  # the probability that the power is `value`, if the marks are a number
    likelihood: float  # the probability that the marks spell a power, upright and not mirrored, and nothing else
    writing: float  # the same for any text, such as a struck number alone

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE_CONFIDENCE and self.likelihood >= SURE_LIKELIHOOD


def read_powers(numbers: Sequence[Number], possible: Collection[int] = (), mirrored: bool = False) -> list[Reading]:
    """`possible` are the powers that the deck can give, if it is known."""
    glyphs = [_glyphs(marks, way)[:: -1 if mirrored else 1] for marks, way in numbers]
    runs = [
        {
            (start, end): (frozenset(mark for glyph in each[start:end] for mark in glyph), way)
            for end in range(1, len(each) + 1)
            for start in range(max(0, end - SLOTS), end)
        }
        for each, (_, way) in zip(glyphs, numbers, strict=True)
    ]
    asked = list({run for each in runs for run in each.values()})
    patches = [_patch(list(marks), way)[:, :: -1 if mirrored else 1] for marks, way in asked]
    texts = dict(zip(asked, read_patches(patches), strict=True))
    return [_reading(_spellings({place: texts[run] for place, run in each.items()}), possible) for each in runs]


def _glyphs(marks: tuple[Mark, ...], way: complex) -> list[list[Mark]]:
    """In reading order, without a ring round them or a line under several."""
    if len(marks) == 1:
        return [list(marks)]
    boxes = upright_boxes(marks, 0, way)
    left, top, right, bottom = boxes.T
    width, height = right - left, bottom - top
    in_line = np.minimum.outer(right, right) - np.maximum.outer(left, left) > np.minimum.outer(width, width) / 2
    over = in_line & (bottom[:, None] < (top + bottom) / 2)
    flat = height < FLAT * width
    underlines = flat & (over.sum(axis=0) > 1)
    rings = [_is_ring(mark, marks) for mark in marks]
    kept = np.flatnonzero(~(underlines | rings))
    # One full-sized glyph over another is a number written again; a lesser mark is a bar or a foot.
    alike = np.minimum.outer(height, height) > np.maximum.outer(height, height) / 2
    stacked = (over | over.T) & alike & ~flat & ~flat[:, None]
    glyph_of = connected(len(kept), *np.nonzero((in_line & ~stacked)[np.ix_(kept, kept)]))
    glyphs = [kept[glyph_of == glyph] for glyph in np.unique(glyph_of)]
    lowest_top = max(top[glyph].min() for glyph in glyphs)
    glyphs.sort(key=lambda glyph: (bottom[glyph].max() > lowest_top, (left + right)[glyph].mean()))
    return [[marks[at] for at in glyph] for glyph in glyphs]


def _is_ring(mark: Mark, marks: tuple[Mark, ...]) -> bool:
    large = [it.shape for it in marks if mark.span_cm / 4 < it.span_cm < mark.span_cm]
    if not large or not shapely.contains(mark.shape.convex_hull, large).any():
        return False
    return not mark.shape.convex_hull.buffer(-RING_STROKES * mark.stroke_cm, quad_segs=1).intersects(mark.shape)


def _patch(marks: list[Mark], way: complex) -> NDArray[np.float32]:
    box: Floats = box_round(upright_boxes(marks, 0, way))
    corner, size = complex(*box[:2]), complex(*(box[2:] - box[:2]))
    px_per_cm, border = PATCH_PX / max(size.real, size.imag), BORDER_PX * (1 + 1j)
    mask = painted(marks, (corner - border / px_per_cm) * way, way, px_per_cm, size * px_per_cm + 2 * border)
    return mask.astype(np.float32)


def _spellings(runs: dict[tuple[int, int], Texts]) -> Texts:
    """`runs` has what each run of glyphs, from a start to an end, reads as."""
    up_to: dict[int, Texts] = {0: {"": 1.0}}
    for start, end in runs:
        spelt = up_to.setdefault(end, {})
        for (head, chance), (tail, share) in product(up_to[start].items(), _words(runs, start, end).items()):
            # Only with two digits in one patch does the model see that they are level, alike and near.
            chance *= share * (UNUSUAL_WEIGHT if head[-1:].isdigit() and tail[0].isdigit() else 1)
            if chance > spelt.get(head + tail, FAINTEST_CHANCE):
                spelt[head + tail] = chance
    return up_to[max(up_to)]


def _words(runs: dict[tuple[int, int], Texts], start: int, end: int) -> Texts:
    """A glyph is seen best alone. Several are read together only as a two-digit number, or as one broken symbol."""
    if end - start == 1:
        return runs[start, end]
    words = {}
    for text, chance in runs[start, end].items():
        if len(text) == end - start == 2 and text.isdigit():
            alone = runs[start, start + 1].get(text[0], 0) * runs[end - 1, end].get(text[1], 0)
            words[text] = (chance * alone) ** 0.5
        elif len(text) == 1 or (len(text) == 2 and text.isdigit()):
            # The more that its parts are symbols of their own, the less likely it is to be broken.
            whole = min(sum(runs[at, at + 1].values()) for at in range(start, end))
            words[text] = chance * max(1 - whole, UNUSUAL_WEIGHT)
    return words


def _reading(texts: Texts, possible: Collection[int]) -> Reading:
    weights: dict[int, float] = defaultdict(float)
    likelihood = 0.0
    for text, chance in texts.items():
        if found := _SUM.fullmatch(text):
            power = sum(int(term.strip(STRUCK)) for term in found[1].split("+"))
            weights[power] += chance * STRUCK_WEIGHT ** (STRUCK in text) * _usual(power, possible)
            likelihood += chance
    writing = sum(texts.values())
    value = max(weights, key=weights.__getitem__, default=0)
    total = sum(weights.values()) + UNUSUAL_WEIGHT * (writing - likelihood) * _usual(value, possible)
    confidence = weights[value] / total if weights and (value in possible or not possible) else 0.0
    return Reading(value, confidence, min(1.0, likelihood), min(1.0, writing))


def _usual(power: int, possible: Collection[int]) -> float:
    if possible:
        return 1.0 if power in possible else IMPOSSIBLE_WEIGHT
    return next((weight for most, weight in USUAL_POWERS.items() if power <= most), IMPOSSIBLE_WEIGHT)
