"""Which pens drew on a board, under the names that the user or an earlier picture gave them, or else their colours'."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from vision.arrays import Ints
from vision.pens.clusters import CLEAR_ADVANTAGE, Pen, find_clusters
from vision.pens.names import name_tints
from vision.pens.runs import Runs
from vision.pens.samples import PenSample, sampled_pens
from vision.pens.tints import piece_colours
from vision.segmentation.strokes import Strokes
from vision.segmentation.view import View

SETTLED_PIECES = 30  # a known pen's tint counts for this much ink, so that it follows the light and not a stray mark
MINOR_SHARE = 0.15  # less of a second shade than this, under one name, is more likely a trick of the light than a pen


@dataclass(frozen=True)
class Palette:
    pens: tuple[Pen, ...]  # those that drew, and the known ones. Two shades may share a name
    names: tuple[str, ...]  # of those that drew, sorted
    numbers: Ints  # for each piece, 1 + an index into `names`, or 0
    alike: tuple[tuple[str, str], ...] = ()


def find_palette(strokes: Strokes, view: View, samples: Sequence[PenSample], known: Sequence[Pen]) -> Palette:
    if not strokes.ink.any():
        return Palette(tuple(known), (), np.zeros(len(strokes.ink), int))
    colours, runs = piece_colours(strokes), Runs(strokes.pieces, strokes.ink | strokes.faint)
    sampled = sampled_pens(samples, view, strokes, colours)
    given = [*sampled, *(pen for pen in known if pen.name not in {it.name for it in sampled})]
    blacks = [pen for pen in given if pen.name == "black"] or [it for it in sampled if colours.may_be_black(it.tint)]
    black = min(blacks, key=lambda pen: abs(pen.tint - colours.grey), default=Pen("black", colours.grey))
    given = [pen for pen in given if pen is not black and pen.name != "black"]

    found = find_clusters(colours, runs, [pen.tint for pen in given])
    pens = [Pen(black.name, complex(found.tints[0]))]
    for pen, tint, amount in zip(given, found.tints[1:], found.amounts[1:], strict=False):
        pens.append(Pen(pen.name, complex(pen.tint + (tint - pen.tint) * amount / (amount + SETTLED_PIECES))))
    pens += _named(list(map(complex, found.tints[len(pens) :])), given)

    drew = np.flatnonzero(found.amounts)
    names = tuple(sorted({pens[index].name for index in drew}))
    numbers = np.array([names.index(pen.name) + 1 if pen.name in names else 0 for pen in pens])
    alike = set()
    for a, b in combinations(drew, 2):
        if pens[a].name != pens[b].name:
            unclear = max(found.advantages[a, b], found.advantages[b, a]) < CLEAR_ADVANTAGE
        else:
            unclear = b > len(given) and found.amounts[[a, b]].min() > MINOR_SHARE * found.amounts[[a, b]].sum()
        if unclear:
            alike.add((pens[a].name, pens[b].name))
    kept = tuple(pen for pen in pens if pen.name in {*names, *(it.name for it in known)})
    return Palette(kept, names, numbers[found.of_piece], tuple(sorted(alike)))


def _named(tints: list[complex], given: Sequence[Pen]) -> list[Pen]:
    """A user may call an orange pen red. A red one must not then be taken for it."""
    misnamed = {pen.name for pen in given} - {name_tints([pen.tint])[0] for pen in given}
    names = name_tints(tints, taken={pen.name for pen in given})
    return [Pen(f"other_{name}" if name in misnamed else name, tint) for name, tint in zip(names, tints, strict=True)]
