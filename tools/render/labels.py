"""A drawing's range line and power, written in any of the ways that people write and update them."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from tools.render.flourishes import STRIKES, adornment, line_end, strike
from tools.render.sketch import Stroke, bounds, centred, moved, turning
from tools.render.writing import Hand, glyph, write


@dataclass(frozen=True)
class Label:
    """How a label is written. The line is centred above the drawing unless it is shifted."""

    side: str = "right"  # where the number stands: left, right or above
    line_gap_cm: float = 0.8  # ink to ink, from the drawing up to the line; 0 touches
    number_gap_cm: float = 0.6  # ink to ink, from the line to the number; 0 touches
    number_height_cm: float = 2.2
    shift_cm: float = 0.0
    slope_deg: float = 0.0
    wobble_cm: float = 0.04
    bend: float = 0.0  # the line's sag, as a share of its length
    ends: tuple[str | None, str | None] = (None, None)  # left and right, from `flourishes.ENDS`
    end_cm: float = 1.0
    added_cm: float = 0.0  # this much of the line was drawn later,
    added_gap_cm: float = 0.0  # starting this far from its old end
    lift: float = 0.1  # of a number beside the line, in heights: 0 is level with it and 0.5 stands on it
    old_power: int | None = None
    update: str = "slash"  # how the old power became the new: "+", "=" or one of `flourishes.STRIKES`
    new_above: bool = False  # the new power is over the struck one, and not after it
    adorned: str | None = None  # circled, boxed or underlined
    hand: Hand = glyph


PLAIN = Label()


def personal(label: Label, power: int, range_cm: float, rng: np.random.Generator) -> Label:
    """`label` with one writer's habits, and perhaps the changes that a modifier brought."""

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    end = pick("tick", "tick", "tick", "arrow", "arrow", "hook", "head", "dot")
    ends = pick((None, None), (end, end), (end, end), (None, end) if end in ("arrow", "head") else (end, end))
    updated = power > 1 and rng.random() < 0.5
    return replace(
        label,
        side=pick("right", label.side),
        number_height_cm=rng.uniform(1.4, 3),
        bend=pick(0, rng.uniform(-0.09, 0.09)),
        ends=pick(*[ends] * 12, ("tick", "arrow")),
        end_cm=min(rng.uniform(0.5, 1.8), 0.65 * range_cm),
        added_cm=rng.uniform(1, min(4, range_cm - 1.5)) if range_cm > 2.5 and rng.random() < 0.2 else 0,
        added_gap_cm=pick(0, rng.uniform(-0.4, 0.6)),
        lift=rng.uniform(-0.1, 0.5),
        old_power=int(power - rng.integers(1, min(power, 4))) if updated else None,
        update=pick(*STRIKES, "slash", "slash", "cross", "cross", *"++++++="),
        new_above=rng.random() < 0.15,
        adorned=pick(*[None] * 12, "circled", "circled", "underlined", "underlined", "boxed"),
    )


def write_label(
    body: list[Stroke], power: int | None, range_cm: float | None, label: Label, pen_cm: float, rng: np.random.Generator
) -> tuple[list[Stroke], list[Stroke]]:
    """The strokes of the line and of the number, for an upright `body` that is centred on the origin."""
    line = _range_line(range_cm - pen_cm, label, rng) if range_cm else []
    line = line and _lowered_onto(line, body, label.line_gap_cm + 0.95 * pen_cm)
    if power is None:
        return line, []
    number = written_power(power, label, pen_cm, rng)
    clear_cm = label.number_gap_cm + 0.95 * pen_cm
    if not line:
        return line, _lowered_onto(number, body, label.line_gap_cm + pen_cm)
    if label.side == "above":
        return line, _lowered_onto(moved(number, (label.shift_cm, 0)), line, clear_cm)
    outward = {"left": -1, "right": 1}[label.side]
    points = np.concatenate([s.points for s in line])
    tip = points[(outward * points[:, 0]).argmax()]
    level = line[0].points[0 if outward < 0 else -1, 1] - label.lift * label.number_height_cm
    number = moved(number, (tip[0] + outward * (bounds(number)[1][0] + clear_cm), level))
    if label.number_gap_cm == 0:
        points = np.concatenate([s.points for s in number])
        number = moved(number, tip - points[np.linalg.norm(points - tip, axis=1).argmin()])
    # Beside a line shorter than the drawing is wide, a writer lifts the number clear of the drawing.
    while _lines(number).distance(_lines(body)) < pen_cm + min(label.line_gap_cm, 0.4):
        number = moved(number, (0, -0.2))
    return line, number


def _range_line(length_cm: float, label: Label, rng: np.random.Generator) -> list[Stroke]:
    along = np.linspace(-0.5, 0.5, 40)
    waver = np.sin(along[:, None] * (length_cm + 0.25) * (0.25, 0.6, 1.7) + rng.uniform(0, 7, 3)) @ (1.5, 0.7, 0.25)
    points = np.c_[along * length_cm, waver * label.wobble_cm + 4 * label.bend * length_cm * along**2]
    points *= length_cm / np.hypot(*(points[-1] - points[0]))
    shafts = [Stroke(points)]
    if label.added_cm:
        old_end = length_cm / 2 - label.added_cm
        old = points[: max(6, np.searchsorted(points[:, 0], old_end))]
        start = old[-1] + (min(label.added_gap_cm, label.added_cm / 2), rng.normal(0, 0.08))
        shafts = [Stroke(old), Stroke(np.linspace(start, points[-1], 12))]
    ends = [(shafts[0], 0, label.ends[0])] + [(shaft, -1, label.ends[1]) for shaft in shafts]
    strokes = shafts + [
        it for shaft, at, style in ends if style for it in line_end(shaft, at, style, label.end_cm, rng)
    ]
    return [Stroke(s.points @ turning(label.slope_deg) + (label.shift_cm, 0), s.filled) for s in strokes]


def written_power(power: int, label: Label, pen_cm: float, rng: np.random.Generator) -> list[Stroke]:
    height_cm, old = label.number_height_cm, label.old_power
    spacing_cm = pen_cm + height_cm * rng.uniform(0.08, 0.25)
    sums = {} if old is None else {"+": f"{old}+{power - old}", "=": f"{old}+{power - old}={power}"}
    number = write(sums.get(label.update, str(power)), rng, height_cm, spacing_cm, label.hand)
    if label.adorned:
        number = centred(number + adornment(number, label.adorned, rng))
    if old is None or label.update in sums:
        return number
    struck = write(str(old), rng, height_cm, spacing_cm, label.hand)
    struck += strike(struck, label.update, rng)
    number = moved(number, scale=rng.uniform(0.85, 1.1))
    clear_cm = pen_cm + height_cm * rng.uniform(0, 0.35)
    if label.new_above:
        by = (rng.uniform(-0.3, 0.6) * height_cm, bounds(struck)[0][1] - bounds(number)[1][1] - clear_cm - 0.1)
        both = struck + moved(number, by)
        return moved(both, (-np.mean(bounds(both), axis=0)[0], 0))
    return centred(struck + moved(number, (bounds(struck)[1][0] - bounds(number)[0][0] + clear_cm, 0)))


def _lowered_onto(strokes: list[Stroke], below: list[Stroke], clear_cm: float) -> list[Stroke]:
    """`strokes` set wholly above `below`, with `clear_cm` between their centre lines where that is possible."""
    strokes = moved(strokes, (0, bounds(below)[0][1] - bounds(strokes)[1][1] - clear_cm))
    for _ in range(2):
        excess_cm = _lines(strokes).distance(_lines(below)) - clear_cm
        strokes = moved(strokes, (0, min(excess_cm, 0.4)))
    return strokes


def _lines(strokes: list[Stroke]) -> shapely.Geometry:
    return shapely.MultiLineString([s.points for s in strokes])
