"""The tracker: keeps each figure's id from its drawing to its wiping, and says what became of it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import median

import shapely
from shapely.geometry.base import BaseGeometry

from calibration.model import Calibration
from vision.background.strokes import StrokeChange
from vision.board import ChangeKind, Figure, FigureChange
from vision.drawings.drawing import Drawing
from vision.drawings.sittings import ONE_PLACE_CM, as_one, places, sort_sitting
from vision.drawings.sorting import is_slip, sort_marks
from vision.ink import Ink
from vision.margins import outline_drawings, range_length, seen_area, unread_if_obscured
from vision.marks import Mark, joined, share_inside, span_cm

NOTICED_CM = 1.5  # less stroke than this is a sleeve's brush or a glint, and no erasure; what is left, a speck
REMAINS_SHARE = 0.2  # a hasty wipe leaves up to this much of a drawing behind
SMALLEST_FIGURE_CM = 2.5  # anything smaller is a tick, a crumb or a glint, and is not announced
TOUCH_UP_CM = 1.0  # a dab of ink this near to a drawing is a part of it
CRUMB_CM2 = 0.015  # what cutting one outline with another leaves
MOST = 0.5


@dataclass(frozen=True)
class Sitting:
    """The picture that a change was seen in, which the new figures' errors come from."""

    ink: Ink
    board: Calibration
    hidden: list[BaseGeometry]
    faint: list[Mark]


@dataclass(frozen=True)
class _Track:
    figure: Figure
    now: Drawing  # the marks of it that remain
    faint: list[Mark]  # that appeared with it


class Figures:
    def __init__(self) -> None:
        self._tracks: dict[str, _Track] = {}
        self._loose: list[Mark] = []  # of no figure: too small for one, or left behind by one that has gone
        self._counts: Counter[str] = Counter()

    @property
    def figures(self) -> tuple[Figure, ...]:
        return tuple(it.figure for it in self._tracks.values())

    @property
    def marks(self) -> tuple[Mark, ...]:
        return (*(mark for it in self._tracks.values() for mark in it.now.all_marks), *self._loose)

    @property
    def faint(self) -> tuple[Mark, ...]:
        return tuple(mark for it in self._tracks.values() for mark in it.faint)

    def update(self, change: StrokeChange, sitting: Sitting) -> tuple[FigureChange, ...]:
        first = not self.marks and all(share_inside([it], change.uncovered) > MOST for it in change.fresh)
        changes = list(self._wipe(change, sitting))
        new, old = [], list(change.fresh) if first else []
        for marks in [] if first else places(change.fresh):
            if self._touch_up(marks) or is_slip(marks):
                continue
            if share_inside(marks, change.uncovered) > MOST:
                old += marks
            elif figure := self._label(marks, sitting):
                changes.append(FigureChange("labelled", figure))
            else:
                new.append(marks)
        changes += [FigureChange("present", it) for it in self._add_old(old, sitting)]
        drawn = filter(self._is_figure, sort_sitting(new))
        changes += [FigureChange("drawn", self._keep(it, sitting)) for it in drawn]
        return tuple(changes)

    def _wipe(self, change: StrokeChange, sitting: Sitting) -> Iterator[FigureChange]:
        area = change.wiped
        shapely.prepare(area)
        self._loose = [it for mark in self._loose for it in _without_specks(_cut([mark], area), mark.shape.area)]
        for name, track in list(self._tracks.items()):
            figure, was = track.figure, track.now
            if not area.intersects(figure.ink.envelope):
                continue
            gone = joined(was.all_marks).intersection(area)
            if gone.area < min(NOTICED_CM * median(it.stroke_cm for it in was.all_marks), MOST * _area(was.all_marks)):
                continue
            body = _cut(was.marks, area)
            line, number = (_without_specks(_cut(part, area), _area(part)) for part in (was.line, was.number))
            drawn_cm2 = figure.outline.shape.area
            share = max(0.0, round(1 - _area(body) / drawn_cm2, 3))
            # A note or an eraser may lie where part of it was. What can be seen speaks for the whole.
            seen_cm2 = _area(_cut(body, change.unseen))
            if share > REMAINS_SHARE and seen_cm2 < REMAINS_SHARE * (seen_cm2 + share * drawn_cm2):
                del self._tracks[name]
                self._loose += [it for it in body if it.span_cm > NOTICED_CM] + line + number
                yield FigureChange("erased", figure, gone, share)
                continue
            now = replace(was, marks=body, line=line, number=number, maybe_not=set(), maybe_too=set())
            if apart := _wiped_apart(was, body, gone):
                self._keep(now, sitting, name)
                other = self._keep(Drawing(apart), sitting)
                del self._tracks[other.id]
                yield FigureChange("erased", other, gone, 1.0, part_of=name)
                continue
            self._tracks[name] = replace(track, now=now)
            kind: ChangeKind = "partly_erased" if share else "label_erased"
            yield FigureChange(kind, figure, gone, share)

    def _touch_up(self, marks: list[Mark]) -> bool:
        """Adds, with no announcement, a dab beside a drawing, or strokes of it that had faded from sight."""
        shape = joined(marks)
        for name, track in self._tracks.items():
            outline = track.figure.outline
            if not shape.dwithin(outline.shape, TOUCH_UP_CM):
                continue
            if is_slip(marks):
                outline = replace(
                    outline,
                    shape=shapely.MultiPolygon(list(shapely.get_parts([outline.shape, shape]))),
                    at_most=outline.at_most and shapely.GeometryCollection([outline.at_most, shape]),
                )
            elif share_inside(marks, outline.shape.buffer(marks[0].stroke_cm, quad_segs=2)) < 1 - REMAINS_SHARE:
                continue
            now = replace(track.now, marks=track.now.marks + marks)
            self._tracks[name] = _Track(replace(track.figure, outline=outline), now, track.faint)
            return True
        return False

    def _label(self, marks: list[Mark], sitting: Sitting) -> Figure | None:
        """The older figure that these marks are the label of, if they are nothing else."""
        shape = joined(marks)
        for name, track in reversed(self._tracks.items()):
            old = track.now
            wanting = track.figure.colour == marks[0].pen and not (old.line and old.number)
            if wanting and shapely.dwithin(shape, joined(old.all_marks), ONE_PLACE_CM):
                together = as_one(old.all_marks + marks)
                only_label = set(marks) <= {*together.line, *together.number}
                if only_label and (together.line or together.power is not None):
                    return self._keep(together, replace(sitting, faint=track.faint), name)
        return None

    def _add_old(self, marks: list[Mark], sitting: Sitting) -> Iterator[Figure]:
        """Ink that nobody was seen to draw is sorted as in a photo, and a figure that it completes is not new."""
        shape, pens = joined(marks), {mark.pen for mark in marks}
        begun = {
            name: self._tracks.pop(name).now
            for name, it in list(self._tracks.items())
            if it.figure.colour in pens and shape.dwithin(it.figure.ink, TOUCH_UP_CM)
        }
        marks = marks + [mark for it in begun.values() for mark in it.all_marks]
        drawings = sort_marks(marks, seen_area(sitting.ink, sitting.board)) if marks else []
        for found in sorted(drawings, key=lambda it: it.naming_order):
            name = next(
                (name for name, it in begun.items() if joined(found.all_marks).intersects(joined(it.all_marks))), None
            )
            if name is not None:
                del begun[name]
                self._keep(found, sitting, name)
            elif self._is_figure(found):
                yield self._keep(found, sitting)

    def _is_figure(self, found: Drawing) -> bool:
        """What is too small for one is kept as loose ink."""
        if small := span_cm(found.all_marks) < SMALLEST_FIGURE_CM:
            self._loose += found.all_marks
        return not small

    def _keep(self, drawing: Drawing, sitting: Sitting, name: str | None = None) -> Figure:
        box = joined(drawing.all_marks).envelope
        if name is None:
            self._counts[drawing.pen] += 1
            name = f"{drawing.pen}-{self._counts[drawing.pen]}"
        faint = [it for it in sitting.faint if box.dwithin(it.shape, TOUCH_UP_CM)]
        (outline,) = outline_drawings([drawing], faint, sitting.ink, sitting.board, sitting.hidden)
        unread_if_obscured(drawing, faint, sitting.hidden)
        figure = Figure(
            name,
            "territory" if drawing.is_territory else "object",
            drawing.pen,
            outline,
            line=joined(drawing.line) if drawing.line else None,
            number=joined(drawing.number) if drawing.number else None,
            power=drawing.power,
            range=range_length(drawing, outline),
        )
        self._tracks[name] = _Track(figure, drawing, faint)
        return figure


def _wiped_apart(was: Drawing, left: list[Mark], gone: BaseGeometry) -> list[Mark]:
    """The marks that were a drawing of their own: they have been wiped whole, and stood clear of those that are left.

    Words and doodles that appear together cannot be told apart until one of them goes.
    """
    wiped = [it for it in was.marks if it not in left and it.shape.intersection(gone).area > MOST * it.shape.area]
    if was.is_territory or not wiped or span_cm(wiped) < ONE_PLACE_CM or _area(wiped) < MOST * gone.area:
        return []
    amid = joined(left).intersection(joined(wiped).convex_hull)
    return wiped if amid.area < REMAINS_SHARE * _area(wiped) else []


def _cut(marks: list[Mark], area: BaseGeometry) -> list[Mark]:
    """A mark that `area` misses stays the very same object."""
    left = []
    for mark in marks:
        if not area.intersects(mark.shape):
            left.append(mark)
            continue
        parts = shapely.get_parts(shapely.make_valid(mark.shape).difference(area))
        left += [Mark(mark.pen, it) for it in parts if isinstance(it, shapely.Polygon) and it.area > CRUMB_CM2]
    return left


def _area(marks: list[Mark]) -> float:
    return sum(mark.shape.area for mark in marks)


def _without_specks(left: list[Mark], drawn_cm2: float) -> list[Mark]:
    return left if _area(left) > REMAINS_SHARE * drawn_cm2 else []
