"""From one settled picture to the next: what has been drawn, labelled and erased, in centimetres."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.model import Calibration
from engine.reach import Outline
from vision.arrays import Floats
from vision.background.changes import Changes, Figure, Removal, Settled
from vision.background.figures import Tracked, left_of
from vision.background.following import Follower
from vision.background.ink_memory import InkMemory, areas_cm
from vision.background.markers import without_markers
from vision.background.places import ONE_PLACE_CM, places
from vision.background.sittings import Sorted, is_slip, share_inside, sort_as_one, sort_sitting
from vision.background.stirring import Stir, Stirring
from vision.drawings.numbers import Reading
from vision.drawings.patches import read_on_board
from vision.drawings.sorting import Drawing, sort_marks
from vision.ink import Ink, find_ink
from vision.margins import hidden_areas, outline_drawings, range_length, unread_if_obscured
from vision.marks import Mark, joined, trace_marks
from vision.pens.clusters import Pen

TOUCH_UP_CM = 1.0  # a dab of ink this near to a drawing is a part of it
UNCOVERED_SHARE = 0.6  # ink of which this much lies where the board had never been seen was there all along


class InkWatch:
    def __init__(self, calibration: Calibration, pens: Sequence[Pen] = ()) -> None:
        """`calibration` is for the first picture. `pens` are an earlier watch's, so that they keep their names."""
        self.pens = tuple(pens)
        self.ink: Ink | None = None  # of the last picture in which anything had changed
        self.hidden: tuple[BaseGeometry, ...] = ()  # by glare, things, people and what is ignored
        self._follower = Follower(calibration)
        self._memory: InkMemory | None = None
        self._stirring = Stirring()
        self._under_things: list[BaseGeometry] = []
        self._tracked: dict[str, Tracked] = {}
        self._left_over: list[Mark] = []  # what was taken for the labels of figures that have gone
        self._counts: Counter[str] = Counter()

    @property
    def calibration(self) -> Calibration:
        return self._follower.calibration

    @property
    def figures(self) -> tuple[Figure, ...]:
        """Those on the board, oldest first, each as it was drawn."""
        return tuple(it.figure for it in self._tracked.values())

    @property
    def marks(self) -> list[Mark]:
        """All the ink that has not been wiped. A mark that has not changed stays the same object."""
        return [mark for it in self._tracked.values() for mark in it.now.marks] + self._left_over

    def see(self, settled: Settled, ignore_px: Sequence[Floats] = ()) -> Changes:
        """`ignore_px` are polygons, such as cards, under which ink neither comes nor goes."""
        moved = self._follower.follow(settled.picture)
        board = self.calibration
        blocked = self._in_cm(settled.blocked_px)
        changes = Changes(settled.t, board, first=self._memory is None, moved=moved, blocked=blocked)
        if stir := self._stirring.find(settled.picture, board.outline_px, [*settled.blocked_px, *ignore_px], moved):
            ink = find_ink(settled.picture, board.outline_px, [*board.covered_px, *ignore_px], known_pens=self.pens)
            before = self._memory.depth_for(ink, board) if self._memory else np.zeros_like(ink.depth)
            ink = without_markers(ink, board, before)
            self.ink, self.pens, self._under_things = ink, ink.palette, hidden_areas(ink, board)
            changes = self._account_for(ink, settled, stir, changes)
        self.hidden = (*self._under_things, *self._in_cm(ignore_px), *blocked)
        return changes

    def outline(self, marks: Sequence[Mark]) -> Outline:
        """Any of `marks` as one drawing, with its errors."""
        return self._outline(Drawing(list(marks)), [mark for it in self._tracked.values() for mark in it.faint])

    def _account_for(self, ink: Ink, settled: Settled, stir: Stir, changes: Changes) -> Changes:
        board = self.calibration
        if self._memory is None:
            self._memory = InkMemory(ink, board, settled.blocked_px)
            marks, faint = trace_marks(ink, ink.pen_map, board), trace_marks(ink, ink.faint_map, board)
            return replace(changes, added=self._add_old(marks, faint))

        known = [joined(it.now.marks) for it in self._tracked.values()] + [mark.shape for mark in self._left_over]
        change = self._memory.update(ink, board, settled, stir, known)
        fresh, faint = trace_marks(ink, change.fresh, board), trace_marks(ink, change.fresh_faint, board)
        removed = self._erase(areas_cm(change.wiped, ink, board), fresh, stir.relit)
        bared = areas_cm(change.uncovered, ink, board) if fresh else shapely.Polygon()
        new, old, labelled = [], [], []
        for marks in places(fresh, ink, board):
            if is_slip(marks):
                self._touch_up(marks)
            elif figure := self._label(marks):
                labelled.append(figure)
            elif share_inside(marks, bared) > UNCOVERED_SHARE:
                old += marks
            else:
                new.append(marks)
        uncovered = self._add_old(old, faint)
        added = [self._add(it, faint) for it in sort_sitting(new, self._read)]
        return replace(changes, added=tuple(added), uncovered=uncovered, labelled=tuple(labelled), removed=removed)

    def _add_old(self, marks: list[Mark], faint: list[Mark]) -> tuple[Figure, ...]:
        """Ink that nobody was seen to draw is sorted as in a photo, and a figure that it completes is not new."""
        shape = joined(marks)
        begun = {
            name: self._tracked.pop(name).now
            for name, it in list(self._tracked.items())
            if any(mark.pen == it.figure.colour for mark in marks) and shape.dwithin(it.figure.ink, TOUCH_UP_CM)
        }
        drawings = sort_marks(marks + [mark for it in begun.values() for mark in it.marks], self._read)
        figures = []
        for found in map(Sorted.of, sorted(drawings, key=lambda it: it.naming_order)):
            ink = joined(found.marks)
            name = next((name for name, it in begun.items() if ink.intersects(joined(it.drawing.marks))), None)
            if name is None:
                figures.append(self._add(found, faint))
            else:
                del begun[name]
                self._add(found, faint, name)
        return tuple(figures)

    def _erase(self, area: BaseGeometry, fresh: list[Mark], upset: bool) -> tuple[Removal, ...]:
        if area.is_empty:
            return ()
        shapely.prepare(area)
        removals = []
        self._left_over = left_of(self._left_over, area)
        for name, tracked in list(self._tracked.items()):
            others = [mark.shape for it in self._tracked.values() if it is not tracked for mark in it.now.marks]
            if wiped := tracked.wiped(area, others + [mark.shape for mark in fresh], upset):
                self._tracked[name], removal = wiped
                removals.append(removal)
                if removal.whole:
                    now = self._tracked.pop(name).now
                    self._left_over += now.line + now.number
        return tuple(removals)

    def _touch_up(self, marks: list[Mark]) -> None:
        """It is not announced, but from now on it counts in that drawing's outline and among `marks`."""
        shape = joined(marks)
        gaps = {name: shape.distance(joined(it.now.drawing.marks)) for name, it in self._tracked.items()}
        if not gaps or gaps[name := min(gaps, key=gaps.__getitem__)] > TOUCH_UP_CM:
            return
        old = self._tracked[name]
        outline = old.figure.outline
        drawing = replace(old.now.drawing, marks=old.now.drawing.marks + marks)
        outline = replace(
            outline,
            shape=shapely.MultiPolygon(list(shapely.get_parts([outline.shape, shape]))),
            at_most=outline.at_most and shapely.GeometryCollection([outline.at_most, shape]),
        )
        figure = replace(old.figure, outline=outline)
        self._tracked[name] = Tracked(figure, replace(old.now, drawing=drawing), old.faint)

    def _label(self, marks: list[Mark]) -> Figure | None:
        """The older figure that these marks are the label of, if they are nothing else."""
        shape = joined(marks)
        for name, tracked in reversed(self._tracked.items()):
            old = tracked.now
            if tracked.figure.colour != marks[0].pen or (old.line and old.number):
                continue
            if not shapely.dwithin(shape, joined(old.marks), ONE_PLACE_CM):
                continue
            together = sort_as_one(old.marks + marks, self._read)
            only_label = set(marks) <= {*together.line, *together.number}
            if only_label and (together.line or together.drawing.power is not None):
                return self._keep(name, together, tracked.faint)
        return None

    def _add(self, marks: Sorted, faint: list[Mark], name: str | None = None) -> Figure:
        pen, near = marks.drawing.pen, joined(marks.marks).envelope
        if name is None:
            self._counts[pen] += 1
            name = f"{pen}-{self._counts[pen]}"
        return self._keep(name, marks, [it for it in faint if it.shape.distance(near) < 1])

    def _keep(self, name: str, marks: Sorted, faint: list[Mark]) -> Figure:
        drawing = marks.drawing
        outline = self._outline(drawing, faint)
        unread_if_obscured(drawing, faint, self._under_things)
        figure = Figure(
            name,
            "territory" if drawing.is_territory else "object",
            drawing.pen,
            outline,
            line=joined(marks.line) if marks.line else None,
            number=joined(marks.number) if marks.number else None,
            power=drawing.power,
            range=range_length(drawing, outline),
        )
        self._tracked[name] = Tracked(figure, marks, faint)
        return figure

    def _outline(self, drawing: Drawing, faint: list[Mark]) -> Outline:
        assert self.ink is not None
        return outline_drawings([drawing], faint, self.ink, self.calibration, self._under_things)[0]

    def _read(self, numbers: Sequence[tuple[tuple[Mark, ...], complex]]) -> list[Reading]:
        assert self.ink is not None
        return read_on_board(self.ink, self.calibration, numbers)

    def _in_cm(self, polygons_px: Sequence[Floats]) -> tuple[BaseGeometry, ...]:
        return tuple(shapely.make_valid(shapely.Polygon(self.calibration.to_cm(it))) for it in polygons_px)
