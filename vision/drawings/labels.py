"""Decides which marks are labels: a range line above a drawing, with a number beside it (D4).

A straight stroke may be a range line, a 1 or a cannon's barrel, and a label may face any way. So every
reading of every line is scored, in log odds, and the best set of readings that share no ink is kept.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.arrays import Floats
from vision.drawings.label_places import Label, enclosed_shares, labels_on, upright_box
from vision.drawings.numbers import Reading
from vision.drawings.range_lines import Line
from vision.marks import Mark

Reader = Callable[[Sequence[tuple[tuple[Mark, ...], complex]]], list[Reading]]

SAME_WAY_ODDS = 1.5  # a player keeps to one side of the board
TERRITORY_COST = 4.5  # to say that a circle with a mark in it is a labelled drawing
TALLEST_LETTER_CM = 4.5
SURE_ODDS = 2.0
STRONG_ODDS = 4.0
RIVAL_ODDS = 1.0  # a reading that loses by less than this leaves doubt
SHELTER_COST = 3.0  # for a weak label that lies where a strong one's drawing should be
SHELTER_CM = (6.5, 9.0)  # the least half width and the depth of that place
BEAM = 24


@dataclass(frozen=True)
class Choice:
    labels: list[Label]
    rivals: list[Label]  # other readings that came close to winning


def propose_labels(marks: list[Mark], gaps_cm: Floats, lines: list[Line], territorial: set[Mark]) -> list[Label]:
    """`territorial` marks are taken to be a territory's unless a label says otherwise."""
    index = {mark: place for place, mark in enumerate(marks)}
    enclosed = enclosed_shares(marks, territorial) if lines else {}
    labels: list[Label] = []
    for line in lines:
        from_line = gaps_cm[[index[mark] for mark in line.marks]].min(axis=0)
        near = {marks[at]: float(from_line[at]) for at in np.flatnonzero(np.isfinite(from_line))}
        near = {mark: gap for mark, gap in near.items() if mark not in line.marks}
        labels += labels_on(line, near, lambda a, b: float(gaps_cm[index[a], index[b]]), enclosed)
    return [replace(label, odds=label.odds - _trespass_cost(label, territorial)) for label in labels]


def choose_labels(proposed: list[Label], read: Reader, settled: Sequence[Label] = ()) -> Choice:
    """`settled` are the same pen's labels that were chosen earlier; they have a say in which way these face."""
    readings = _with_numbers_read([label for label in proposed if label.odds > -RIVAL_ODDS], read)
    likely = [*settled, *_best_set(readings)]
    readings = [replace(label, odds=label.odds + _context_odds(label, likely)) for label in readings]
    readings = [label for label in readings if label.odds > -RIVAL_ODDS]
    chosen = _best_set(readings)

    def nearly_won(rival: Label) -> bool:
        ousted = [label for label in chosen if _clash(label, rival)]
        kept = [label for label in chosen if label not in ousted]
        freed = [it for it in readings if any(_clash(it, label) for label in ousted) and not _clash(it, rival)]
        refill = _best_set([it for it in freed if not any(_clash(it, label) for label in kept)])
        return rival.odds + sum(it.odds for it in refill) > sum(it.odds for it in ousted) - RIVAL_ODDS

    return Choice(chosen, [label for label in readings if label not in chosen and nearly_won(label)])


def _trespass_cost(label: Label, territorial: set[Mark]) -> float:
    inside = [mark in territorial for mark in (label.anchor, *label.marks)]
    # An object may be drawn inside its territory, label and all, but the letters of a name can pass for that too.
    if all(inside) and label.line and label.line.length_cm > TALLEST_LETTER_CM and not label.anchor.is_stick:
        return TERRITORY_COST / 2
    return TERRITORY_COST * any(inside) + 2 * all(inside)


def _with_numbers_read(labels: list[Label], read: Reader) -> list[Label]:
    asked = list(dict.fromkeys((label.number, label.reading) for label in labels if label.number))
    answers = dict(zip(asked, read(asked), strict=True))
    scored = []
    for label in labels:
        if answer := answers.get((label.number, label.reading)):
            # Beside a line, even a scrawl that cannot be read is better evidence than no number at all.
            likelihood = answer.number_likelihood + (0.025 if label.line else 1e-4)
            likelihood *= 0.15 if answer.value == 0 else 1  # wheels and eyes are common, and powers of 0 are not
            label = replace(label, read=answer, odds=label.odds + float(np.log(likelihood)))
        scored.append(label)
    return scored


def _context_odds(label: Label, likely: list[Label]) -> float:
    """What the pen's other labels say about this one."""
    others = [other for other in likely if not _clash(other, label)]
    # With nothing else to go by, the writer more likely stood at the bottom of the picture.
    votes = [(other.odds, other.reading) for other in others] + [(1.0, 1 + 0j)]
    agreed = sum(odds * (2 * max(0, (label.reading / way).real) ** 2 - 1) for odds, way in votes)
    plain_number = label.read and label.read.number_likelihood > 0.7 and label.read.value > 0
    telling = plain_number and not all(mark.is_stick for mark in label.number)
    sheltered = not telling and any(_shelters(other, label) for other in others)
    return SAME_WAY_ODDS * agreed / (sum(odds for odds, _ in votes) + 2) - SHELTER_COST * sheltered


def _shelters(strong: Label, weak: Label) -> bool:
    seen = (weak.middle - strong.middle) / strong.reading
    if strong.odds < max(STRONG_ODDS, weak.odds + 1) or not 0 < seen.imag < 2 * SHELTER_CM[1]:
        return False
    left, _, right, bottom = upright_box([strong.anchor], strong.middle, strong.reading)
    beneath = min(left, -SHELTER_CM[0]) < seen.real < max(right, SHELTER_CM[0])
    return bool(beneath and seen.imag < max(SHELTER_CM[1], bottom + 2))


def _clash(a: Label, b: Label) -> bool:
    return not a.claims.isdisjoint(b.claims)


def _best_set(labels: list[Label]) -> list[Label]:
    """The labels with the highest total odds that share no mark, by a beam search."""
    bit: dict[Mark, int] = {}
    beam: list[tuple[float, int, tuple[Label, ...]]] = [(0.0, 0, ())]
    for label in sorted((label for label in labels if label.odds > 0), key=lambda label: -label.odds):
        needs = sum(bit.setdefault(mark, 1 << len(bit)) for mark in label.claims)
        beam += [(odds + label.odds, used | needs, (*kept, label)) for odds, used, kept in beam if not used & needs]
        beam = sorted(beam, key=lambda it: -it[0])[:BEAM]
    return list(beam[0][2])
