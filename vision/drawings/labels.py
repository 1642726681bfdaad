"""Decides which marks are labels: a range line above a drawing, with its power beside it (D4).

A straight stroke may be a range line, a 1 or a cannon's barrel, and a label may face any way. So one small network,
the label model, gives the odds of every proposal: first from where its ink lies, and then, for those that are left,
from what its number reads as and from the pen's other labels. The best set of labels that share no ink wins, and
the sets that come close are kept as other readings.
"""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

import numpy as np

from vision.arrays import Floats
from vision.drawings.frames import upright_boxes
from vision.drawings.layout import Layout
from vision.drawings.powers import read_powers
from vision.drawings.proposals import NUMBER_FROM_LINE_CM, SMALLEST_DRAWING_CM, Label, labels_on, lone_numbers
from vision.drawings.range_lines import as_line, whole_lines
from vision.drawings.skeletons import lines_within
from vision.marks import Mark
from vision.networks import run_network

Judge = Callable[[Floats], Floats]
"""From rows of cues to log odds."""

MODEL = Path(__file__).with_suffix(".onnx")
LATER_CUES = 13
HOPELESS_ODDS = -5.0  # by its place alone; such a proposal's number is not read
DOUBT_ODDS = 3.0  # a reading that is less likely than 1 in 20 leaves no doubt
MOST_READINGS = 24  # more than a game's labels give; a page of writing has no end of them
MOST_MARKS = 160  # of one pen; more is a page of writing, which is searched for plain labels only
BODY_CM = 3.0  # a drawing's other marks lie this near the one that its label is anchored to

# What a card adds to the odds of a label that agrees with it, or takes from one that does not.
CARD_ODDS = 2.5
LINE_SLACK_CM, LINE_SLACK_SHARE = 0.6, 0.2  # a range line drawn by eye is this near the card's range


@dataclass(frozen=True)
class Expected:
    """What is known of the labels before they are read."""

    powers: Collection[int] = ()  # those that the deck can give
    card: tuple[int, float] | None = None  # the power and the range of the card that was played
    one_drawing: bool = False


def find_labels(layout: Layout, expected: Expected) -> list[list[Label]]:
    """The likeliest labels of one pen, and then each other reading of its ink that leaves doubt."""
    plain = propose(layout, (), expected.one_drawing)
    scored = judged(plain, _by_model, expected)
    if len(layout.marks) <= MOST_MARKS and (unexplained := _unexplained(layout, _best_set(scored))):
        scored = judged(propose(layout, unexplained, expected.one_drawing, plain), _by_model, expected)
    return _readings([label for label in _given_sure(scored) if label.odds > -DOUBT_ODDS])


def propose(layout: Layout, suspects: Collection[Mark], one_drawing: bool, known: Sequence[Label] = ()) -> list[Label]:
    """Labels with bare lines, and among `suspects` also the kinds that take longer to find."""
    pieces = []
    for mark in layout.marks:
        if mark not in layout.circles and (layout.enclosed_share(mark) < 1 or mark.span_cm > BODY_CM):
            line = as_line((mark,))
            pieces += [line] if line else lines_within(mark) if mark in suspects else []
    lines = whole_lines(pieces, layout.marks, layout.gaps_cm)
    if len(layout.marks) > MOST_MARKS:
        lines = [line for line in lines if line.length_cm > BODY_CM]
    found = {line: list(labels) for line, labels in groupby(known, lambda label: label.line)}
    labels = [label for line in lines for label in found.get(line) or labels_on(line, layout, one_drawing)]
    return labels + list(lone_numbers(layout, suspects, one_drawing) if suspects else ())


def judged(proposed: list[Label], judge: Judge, expected: Expected) -> list[Label]:
    """The proposals that have a chance, with their numbers read, all their cues and their odds."""
    if not proposed:
        return []
    first = judge(np.pad([label.cues for label in proposed], ((0, 0), (0, LATER_CUES))))
    labels = [replace(it, odds=odds) for it, odds in zip(proposed, first.tolist(), strict=True) if odds > HOPELESS_ODDS]
    if not labels:
        return []
    numbers = list({(label.number, label.way) for label in labels if label.number})
    read = dict(zip(numbers, read_powers(numbers, expected.powers), strict=True))
    labels = [replace(label, read=read.get((label.number, label.way))) for label in labels]
    likely = _best_set(labels, least_odds=-DOUBT_ODDS / 2)
    labels = [replace(it, cues=(*it.cues, 1, *_reading_cues(it), *_context_cues(it, likely))) for it in labels]
    second = judge(np.array([label.cues for label in labels])).tolist()
    return [replace(it, odds=odds + _card_odds(it, expected.card)) for it, odds in zip(labels, second, strict=True)]


def _by_model(cues: Floats) -> Floats:
    return run_network(MODEL, cues)[:, 0]


def _reading_cues(label: Label) -> tuple[float, ...]:
    if (read := label.read) is None:
        return (0.0,) * 6
    chances = np.log(np.add([read.likelihood, read.writing], 1e-3))
    return *chances, read.likelihood, read.confidence, read.value == 0, read.value == 1


def _context_cues(label: Label, likely: list[Label]) -> tuple[float, ...]:
    """A player keeps to one side of the board, and writes no label where another's drawing should be.

    Ink that a label leaves out tells against it, unless that is another label's.
    """
    others = [other for other in likely if other.claims.isdisjoint(label.claims)]
    weights = [1 / (1 + math.exp(-other.odds)) for other in others]
    agreed = sum(weight * (label.way / other.way).real for weight, other in zip(weights, others, strict=True))
    spots = label.middle, label.middle + 1j * label.way * BODY_CM
    beneath = [
        max((weight for weight, other in zip(weights, others, strict=True) if _beneath(other, spot)), default=0)
        for spot in spots
    ]
    stray = ((gap_cm, mark.span_cm) for gap_cm, mark in label.left_out if not any(mark in it.claims for it in others))
    return agreed / (sum(weights) + 1), min(sum(weights), 3), *beneath, *next(stray, (NUMBER_FROM_LINE_CM, 0))


def _beneath(label: Label, spot: complex) -> bool:
    """Whether `spot` lies where the label's drawing does."""
    seen = (spot - label.middle) / label.way
    if not 0 < seen.imag < label.anchor.span_cm + 2 * BODY_CM:
        return False
    left, _, right, bottom = upright_boxes([label.anchor], label.middle, label.way)[0]
    return bool(abs(seen.real) < max(-left, right) + BODY_CM / 2 and seen.imag < bottom + BODY_CM)


def _card_odds(label: Label, card: tuple[int, float] | None) -> float:
    if card is None:
        return 0.0
    power, range_cm = card
    agreement = 0.0
    if label.read:
        agreement += 2 * label.read.likelihood * (label.read.value == power) - 1
    if label.line:
        fits = abs(label.line.length_cm - range_cm) < LINE_SLACK_CM + LINE_SLACK_SHARE * range_cm
        agreement += fits - 1 / 2
    return CARD_ODDS * agreement


def _unexplained(layout: Layout, labels: list[Label]) -> set[Mark]:
    """The marks round any ink that is neither a sure label, nor beneath one, nor a territory's."""
    sure = [label for label in labels if label.odds > DOUBT_ODDS and label.read and label.read.writing > 1 / 2]
    settled = layout.circles.union(*(label.marks for label in sure))
    within = ([mark for mark in layout.held if ring.holds(mark)] for ring in layout.rings)
    settled.update(*(marks for marks in within if len(marks) == 1))  # a territory's sign

    def goes_on_from(label: Label, at: int) -> bool:
        """Whether the mark is the bulk of a drawing whose topmost stroke the label is anchored to."""
        seen = (layout.middles[at] - label.middle) / label.way
        near = layout.marks[at].shape.dwithin(label.anchor.shape, BODY_CM / 2)
        return bool(near and seen.imag > 0 and abs(seen.real) < layout.marks[at].span_cm / 2)

    strays = [
        at
        for at, mark in enumerate(layout.marks)
        if mark not in settled and mark.span_cm > SMALLEST_DRAWING_CM
        if not (mark in layout.held and mark.span_cm < 2 * BODY_CM)
        if not any(_beneath(label, complex(layout.middles[at])) or goes_on_from(label, at) for label in sure)
    ]
    return {layout.marks[at] for at in np.flatnonzero(np.isfinite(layout.gaps_cm[strays]).any(axis=0))}


def _given_sure(labels: list[Label]) -> list[Label]:
    """A line's odds are shared among its possible numbers. Those that take in a sure label's ink lose their share."""
    sure = [label for label in _best_set(labels) if label.odds > DOUBT_ODDS]
    kept = []
    for _, group in groupby(labels, lambda label: (label.line or label, label.way)):
        rivals = list(group)
        taken = set[object]().union(*(it.claims for it in sure if it.line is not rivals[0].line))
        free = [it for it in rivals if taken.isdisjoint(it.number)] or rivals
        gain = np.logaddexp.reduce([it.odds for it in rivals]) - np.logaddexp.reduce([it.odds for it in free])
        kept += [replace(it, odds=it.odds + gain) for it in free]
    return kept


def _best_set(labels: Sequence[Label], kept: Sequence[Label] = (), least_odds: float = 0) -> list[Label]:
    """`kept`, and then the likeliest labels that claim no ink twice."""
    chosen = list(kept)
    taken = set[object]().union(*(label.claims for label in kept))
    for label in sorted((label for label in labels if label.odds > least_odds), key=lambda label: -label.odds):
        if taken.isdisjoint(label.claims):
            chosen.append(label)
            taken |= label.claims
    return chosen


def _readings(labels: list[Label]) -> list[list[Label]]:
    def total(reading: list[Label]) -> float:
        return sum(label.odds for label in reading)

    def ink(reading: list[Label]) -> frozenset[object]:
        return frozenset((frozenset(label.marks), label.way) for label in reading)

    def with_rival(rival: Label, chosen: list[Label]) -> list[Label]:
        return _best_set(labels, [rival, *(label for label in chosen if label.claims.isdisjoint(rival.claims))])

    labels = sorted(labels, key=lambda label: -label.odds)[: 8 * MOST_READINGS]
    best = _best_set(labels)
    for rival in (label for label in labels if label.odds > 0):
        best = max(best, with_rival(rival, best), key=lambda reading: round(total(reading), 6))
    if any(label.odds > DOUBT_ODDS for label in best):
        # A drawing too many is only a doubt. One too few joins its neighbour, and rulings on it are the neighbour's.
        best = _best_set([it for it in labels if it.line and it.read], best, least_odds=-DOUBT_ODDS / 2)
    others = [with_rival(rival, best) for rival in labels if rival not in best]
    # Each of two rivals' odds already counts the other's, so their difference counts the evidence twice.
    others = [reading for reading in others if total(reading) > total(best) - 2 * DOUBT_ODDS]
    others += [[label for label in best if label is not weak] for weak in best if weak.odds < DOUBT_ODDS]
    distinct = {ink(best): best}
    for reading in sorted(others, key=total, reverse=True):
        distinct.setdefault(ink(reading), reading)
    return list(distinct.values())[:MOST_READINGS]
