"""Proposes every set of marks that could be a label, and measures the cues by which the label model judges it.

The limits here only bound the search. What is likely is learnt: see tools/labels.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision.drawings.frames import upright_boxes
from vision.drawings.layout import FARTHEST_CM, Layout
from vision.drawings.powers import LARGEST_DIGIT_CM, Reading
from vision.drawings.range_lines import ORNAMENT_CM, Line
from vision.marks import Mark

Places = tuple[int, ...]

NUMBER_HEIGHT_CM = (0.8, 10.0)  # from the smallest digit that a camera can read, to one number over another
WIDEST_NUMBER_CM = 16.0  # a sum and its answer
NUMBER_FROM_LINE_CM = 3.5
GLYPH_GAP_CM = 2.3
MOST_NUMBER_MARKS = 10
LONE_MARK_CM = 7.3  # a ring round two digits
NUMBER_STARTS = 3  # the marks nearest to a line, from each of which a number is grown
DRAWING_FROM_LABEL_CM = 5.0
SMALLEST_DRAWING_CM = 1.2
FAR_NUMBER_CM = 16.0  # a number may stand at the end of a long range line that was never drawn
SEATS = (1 + 0j, 1j, -1 + 0j, -1j)  # the ways of reading from the board's four sides
SAME_WAY = np.cos(np.radians(20))  # the number model allows for this much lean


@dataclass(frozen=True, eq=False)
class Label:
    line: Line | None  # None for a number that stands alone
    number: tuple[Mark, ...]
    anchor: Mark  # a mark of the drawing beneath
    middle: complex  # of the line, or of the lone number's foot
    way: complex  # the unit direction in which it is read; the drawing lies a quarter turn clockwise
    cues: tuple[float, ...]
    left_out: tuple[tuple[float, Mark], ...]  # the nearest other marks that are not beneath it, with their gaps
    only: bool = False  # the ink is known to be one drawing, which has no room for another label
    odds: float = 0.0  # the natural logarithm of the odds that this is a label, and all of it
    read: Reading | None = None

    @property
    def marks(self) -> tuple[Mark, ...]:
        return (self.line.marks if self.line else ()) + self.number

    @cached_property
    def claims(self) -> frozenset[object]:
        """What no other label can have. Of a mark that is cut, the largest piece stands for the whole."""
        claims: set[object] = {self.anchor, *self.marks, *((mark, "written") for mark in self.marks)}
        claims.update(["the only label"] if self.only else [])
        if self.line and self.line.cut_from:
            claims.add((self.line.cut_from, "written"))
            claims.update([self.line.cut_from] if self.line.rest[0] in claims else [])
        return frozenset(claims)


def labels_on(line: Line, layout: Layout, one_drawing: bool) -> Iterator[Label]:
    """Each reading of `line`, facing either way. `one_drawing` says that the marks are known to be one figure."""
    if line.cut_from:
        far = np.array(layout.marks)[np.isinf(layout.gaps_cm[layout.place[line.cut_from]])]
        layout = layout.changed({line.cut_from, *far} - set(line.marks), [line.marks[0], *line.rest])
    own = [layout.place[mark] for mark in line.marks]
    for way in line.way, -line.way:
        scene = _Scene(layout, own, line.middle, way, line.length_cm / 2)
        anchors = {at: scene.drawing_cues(at) for at in scene.anchors(DRAWING_FROM_LABEL_CM)}
        cues = (one_drawing, way.real, *_line_cues(line, layout)) if anchors else ()
        for number in [(), *scene.numbers()] if anchors else ():
            marks, number_cues = tuple(scene.marks[at] for at in number), scene.number_cues(number)
            left_out = scene.left_out(number)
            for anchor, drawing_cues in anchors.items():
                if anchor not in number:
                    apart_cm = min((scene.gaps[anchor][at] for at in number), default=0)
                    all_cues = (*cues, *number_cues, *drawing_cues, apart_cm)
                    yield Label(line, marks, scene.marks[anchor], line.middle, way, all_cues, left_out, one_drawing)


def lone_numbers(layout: Layout, among: Collection[Mark], one_drawing: bool) -> Iterator[Label]:
    """Numbers with no line, made of marks in `among`."""
    gaps = np.minimum(layout.gaps_cm, FARTHEST_CM).tolist()
    small = [at for at, mark in enumerate(layout.marks) if mark in among and mark.span_cm < LONE_MARK_CM]
    digits = [at for at in small if layout.marks[at].span_cm < LARGEST_DIGIT_CM]  # a small drawing may lie nearer
    starts = [(at, kin) for kin in (small, digits) for at in kin if layout.enclosed_share(layout.marks[at]) < 1]
    for own in dict.fromkeys(number for at, kin in starts for number in _grown(at, kin, gaps)):
        marks = tuple(layout.marks[at] for at in own)
        middle = complex(layout.middles[list(own)].mean())
        nearest = np.abs(layout.middles - middle) / [np.sqrt(mark.span_cm) for mark in layout.marks]
        nearest[list(own)] = np.inf
        # A number stands over its drawing, so the way to that says which way is down.
        toward = 1j * np.exp(1j * np.angle(middle - layout.middles[nearest.argmin()]))
        ways = [way for way in SEATS if (way / toward).real > 0]
        for way in ways + [complex(toward)] * all((way / toward).real < SAME_WAY for way in ways):
            left, top, right, bottom = upright_boxes(marks, middle, way).T
            if not NUMBER_HEIGHT_CM[0] < bottom.max() - top.min() < NUMBER_HEIGHT_CM[1]:
                continue
            foot = middle + complex((left.min() + right.max()) / 2, bottom.max()) * way
            scene = _Scene(layout, list(own), foot, way, 0, with_own=True)
            number = tuple(scene.marks.index(mark) for mark in marks)
            for anchor in scene.anchors(FAR_NUMBER_CM if one_drawing else DRAWING_FROM_LABEL_CM):
                cues = (*_line_cues(None, layout), *scene.number_cues(number), *scene.drawing_cues(anchor))
                all_cues = (one_drawing, way.real, *cues, scene.from_own[anchor])
                yield Label(None, marks, scene.marks[anchor], foot, way, all_cues, scene.left_out(number), one_drawing)


def _line_cues(line: Line | None, layout: Layout) -> tuple[float, ...]:
    if line is None:
        return (0.0,) * 11
    shape = np.log(line.length_cm), line.sag, min(line.ornaments, 6), line.loose, line.spread_cm
    across_cm = np.ptp((np.concatenate([mark.hull for mark in line.marks]) @ (1, 1j) / line.way).imag)
    enclosed = min(layout.enclosed_share(mark, line.marks + line.rest) for mark in line.marks)
    pieces = len(line.marks) - line.loose, len(line.rest)
    return 1, *shape, across_cm, *pieces, enclosed, line.marks[0] in layout.held


def _grown(start: int, small: list[int], gaps: list[list[float]], levels: Sequence[float] = ()) -> Iterator[Places]:
    """Ever larger sets, each with the nearest mark added, and those on the first one's level before others.

    Where no `levels` are known, only the sets that stand apart from the rest.
    """
    members, widest_cm = [start], 0.0
    away = {at: gaps[start][at] for at in small if at != start}
    while len(members) <= MOST_NUMBER_MARKS:
        near = [at for at, gap_cm in away.items() if gap_cm < GLYPH_GAP_CM]
        if levels or min(away.values(), default=np.inf) > widest_cm:
            yield tuple(sorted(members))
        if not near:
            return
        members.append(min(near, key=lambda at: away[at] + (abs(levels[at] - levels[start]) / 2 if levels else 0)))
        widest_cm = max(widest_cm, away.pop(members[-1]))
        away = {at: min(gap_cm, gaps[members[-1]][at]) for at, gap_cm in away.items()}


class _Scene:
    """The marks round a line or a lone number, as its writer saw them. Marks are named by their place in `marks`."""

    def __init__(
        self, layout: Layout, own: list[int], origin: complex, way: complex, half_cm: float, with_own: bool = False
    ) -> None:
        near = np.abs(layout.middles - origin) < half_cm + WIDEST_NUMBER_CM
        near |= np.isfinite(layout.gaps_cm[own[0]])
        near[own] = with_own
        places = np.flatnonzero(near)
        self.layout, self.half_cm = layout, half_cm
        self.marks = [layout.marks[at] for at in places]
        self.own = [at for at, place in enumerate(places) if place in own] if with_own else []
        self.boxes: list[list[float]] = upright_boxes(self.marks, origin, way).tolist() if self.marks else []
        self.gaps: list[list[float]] = np.minimum(layout.gaps_cm[places][:, places], FARTHEST_CM).tolist()
        self.from_own: list[float] = np.minimum(layout.gaps_cm[own].min(axis=0)[places], FARTHEST_CM).tolist()
        self.below = [at for at, box in enumerate(self.boxes) if box[1] + box[3] > 0 and at not in self.own]
        self.above = [at for at, box in enumerate(self.boxes) if box[1] + box[3] <= 0]
        self.in_line = [at for at, box in enumerate(self.boxes) if box[1] > -ORNAMENT_CM and box[3] < ORNAMENT_CM]

    def anchors(self, farthest_cm: float) -> list[int]:
        """Of the marks beneath, the one that is nearest for its size, and the one that is nearest to the middle."""

        def away_cm(at: int) -> float:
            left, top, right, _ = self.boxes[at]
            return float(np.hypot(max(left, -right, 0), max(top, 0)))

        large = [at for at in self.below if self.marks[at].span_cm > SMALLEST_DRAWING_CM and away_cm(at) < farthest_cm]
        large = [at for at in large if self.boxes[at][1] > -GLYPH_GAP_CM]  # a territory may lie all round
        keys = (
            lambda at: (away_cm(at) + 1) / self.marks[at].span_cm,
            lambda at: away_cm(at) + abs(self.boxes[at][0] + self.boxes[at][2]) / 2,
        )
        return list({min(large, key=key) for key in keys}) if large else []

    def numbers(self) -> list[Places]:
        """Sets of marks above the line or beyond its ends."""
        small = [
            at
            for at, (left, top, right, bottom) in enumerate(self.boxes)
            if bottom - top < NUMBER_HEIGHT_CM[1] and right - left < WIDEST_NUMBER_CM
            if top + bottom < 0 or (top < GLYPH_GAP_CM and abs(left + right) / 2 > self.half_cm)
        ]
        starts = sorted((at for at in small if self.from_own[at] < NUMBER_FROM_LINE_CM), key=self.from_own.__getitem__)
        levels = [(box[1] + box[3]) / 2 for box in self.boxes]
        # In a crowd, a neighbour's strokes may all be nearer to the line than the number at its end is.
        beyond = [at for at in starts if abs(self.boxes[at][0] + self.boxes[at][2]) / 2 > self.half_cm]
        starts = list(dict.fromkeys(starts[:NUMBER_STARTS] + sorted(beyond, key=lambda at: abs(levels[at]))[:2]))
        found = dict.fromkeys(it for at in starts for it in _grown(at, small, self.gaps, levels))
        return [it for it in found if NUMBER_HEIGHT_CM[0] < (box := self._box(it))[3] - box[1] < NUMBER_HEIGHT_CM[1]]

    def number_cues(self, number: Places) -> tuple[float, ...]:
        """Its place and shape, and the ink that it would leave unexplained."""
        others = [at for at in range(len(self.marks)) if at not in number]
        over_cm = min((self.from_own[at] for at in self.above if at not in number), default=FARTHEST_CM)
        clear_cm = min((self.from_own[at] for at in others), default=FARTHEST_CM)
        onward_cm = min((self.from_own[at] for at in self.in_line if at not in number), default=FARTHEST_CM)
        if not number:
            return over_cm, clear_cm, onward_cm, *(0.0,) * 18
        left, top, right, bottom = self._box(number)
        marks = [self.marks[at] for at in number]
        away = [min(gaps) for gaps in zip(*(self.gaps[at] for at in number), strict=True)]
        level = [at for at in others if top < (self.boxes[at][1] + self.boxes[at][3]) / 2 < bottom]
        beside = min(level, key=away.__getitem__, default=None)
        steps = [min((self.gaps[a][b] for b in number if a != b), default=0) for a in number]
        return (
            *(over_cm, clear_cm, onward_cm, 1, len(number), top, bottom, right - left, np.log(bottom - top)),
            *(max(left, -right) - self.half_cm, np.sign(left + right), min(self.from_own[at] for at in number)),
            *(max(steps), max(self.boxes[at][1] for at in number), sum(mark.is_stick for mark in marks) / len(marks)),
            max(self.layout.enclosed_share(mark, marks) for mark in marks),
            any(mark in self.layout.held for mark in marks),
            min((away[at] for at in others), default=FARTHEST_CM),
            min((away[at] for at in self.above if at not in number), default=FARTHEST_CM),
            *((FARTHEST_CM, 0) if beside is None else (away[beside], self.marks[beside].span_cm / (bottom - top))),
        )

    def left_out(self, number: Places) -> tuple[tuple[float, Mark], ...]:
        others = [at for at, box in enumerate(self.boxes) if box[1] < 0 and at not in number]
        gaps = sorted((min([self.from_own[at], *(self.gaps[at][own] for own in number)]), at) for at in others)
        return tuple(
            (gap_cm, self.marks[at]) for gap_cm, at in gaps[:MOST_NUMBER_MARKS] if gap_cm < NUMBER_FROM_LINE_CM
        )

    def drawing_cues(self, anchor: int) -> tuple[float, ...]:
        """The anchor, and the body that it makes with the ink beneath that is nearer to it than the label is."""
        mark, gaps = self.marks[anchor], self.gaps[anchor]
        body = tuple(at for at in self.below if gaps[at] <= min(self.from_own[at], GLYPH_GAP_CM))
        left, top, right, bottom = self._box(body)
        own_left, own_top, own_right, _ = self.boxes[anchor]
        return (
            *(self.from_own[anchor], own_top, abs(own_left + own_right) / 2, np.log(mark.span_cm), mark.is_stick),
            *(top, bottom, abs(left + right) / 2, right - left, min(self.from_own[at] for at in self.below)),
            *(np.log(sum(self.marks[at].shape.length for at in body)), mark.stroke_cm),
            *(mark in self.layout.circles, mark in self.layout.held),
        )

    def _box(self, places: Places) -> tuple[float, float, float, float]:
        lefts, tops, rights, bottoms = zip(*(self.boxes[at] for at in places), strict=True)
        return min(lefts), min(tops), max(rights), max(bottoms)
