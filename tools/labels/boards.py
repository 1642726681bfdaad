"""One pen's ink as tracing would give it, with the truth of every mark. No photo is rendered, so it is quick."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from tools.numbers.examples import Examples
from tools.render.drawings import PENS, Drawing, Ink, Pen, draw, territory
from tools.render.labels import Label, personal
from tools.render.layouts import place
from tools.render.pictures import PICTURES, SIGNS
from tools.render.sketch import Stroke, bounds, moved, turning
from tools.render.writing import LETTERS, glyph, write
from vision.marks import Mark

BOARD_CM = (70.0, 60.0)


@dataclass(frozen=True)
class PenBoard:
    marks: list[Mark]
    drawings: list[Drawing]
    one_drawing: bool


def pen_board(examples: Examples) -> PenBoard:
    rng = examples.rng
    pen = replace(PENS["black"], width_cm=rng.uniform(0.14, 0.38))
    facing_deg = rng.choice([0, 90, 180, 270, rng.uniform(0, 360)], p=[0.55, 0.11, 0.11, 0.11, 0.12])
    habits = rng.choice([0, 0.7, 1]), rng.choice([0.05, 0.3, 1], p=[0.55, 0.38, 0.07])
    one_drawing = rng.random() < 0.4
    if one_drawing:
        drawings = [_figure(examples, pen, facing_deg, habits[0], 0.5, far=True)]
        return PenBoard(_traced(drawings[0].inks, rng), drawings, True)
    name = "".join(rng.choice([*LETTERS, *"MMWW||||||0"], rng.integers(2, 6)))
    mark = name if rng.random() < 0.7 else str(rng.choice(list(SIGNS)))
    home = territory((35, 30), pen, mark=mark, size_cm=rng.uniform(9, 16), turn_deg=facing_deg, seed=_seed(rng))
    drawings, crowded = [home], rng.random() < 0.8
    if rng.random() < 0.04:
        inside = _figure(examples, pen, facing_deg, *habits).moved((35, 31))
        drawings = [territory((35, 30), pen, mark="", size_cm=rng.uniform(18, 30), seed=_seed(rng)), inside]
    for _ in range(rng.choice([1, 1, 2, 3, 4, 5])):
        turn_deg = facing_deg if rng.random() < 0.92 else rng.uniform(0, 360)
        if placed := place(_figure(examples, pen, turn_deg, *habits), drawings, BOARD_CM, crowded, rng):
            drawings.append(placed)
    inks = [ink for drawing in drawings for ink in drawing.inks]
    notes = [Ink.of(moved(_notes(examples), (0, -25)), pen)] if rng.random() < 0.12 else []
    return PenBoard(_traced(inks + notes, rng), drawings, False)


def _figure(examples: Examples, pen: Pen, facing_deg: float, habit: float, faulty: float, far: bool = False) -> Drawing:
    """`habit` is the chance of a personal label, and `faulty` of one that lacks a part or touches."""
    rng = examples.rng

    def hand(character: str, rng: np.random.Generator) -> list[Stroke]:
        return glyph(str(rng.choice(LETTERS)), rng) if scrawl else examples.digit(int(character))

    scrawl = rng.random() < 0.04  # a number that the number model cannot read is a label all the same
    faults = ["no line", "no line", "no label", "no label", "no label", "no number", "line touches", "number touches"]
    fault = rng.choice(faults if faulty < 1 else ["no label"]) if rng.random() < faulty else None
    power = int(rng.integers(1, 10) if rng.random() < 0.85 else rng.integers(10, 21))
    range_cm = np.exp(rng.uniform(np.log(1.25), np.log(21)))
    label = Label(
        side=str(rng.choice(["right", "right", "left", "above"])),
        line_gap_cm=0 if fault == "line touches" else rng.lognormal(-0.1, 0.45),
        number_gap_cm=0 if fault == "number touches" else rng.lognormal(-0.6, 0.45),
        number_height_cm=rng.uniform(1.3, 3.4),
        shift_cm=rng.normal(0, rng.choice([0.3, 1.2])),
        slope_deg=rng.normal(0, 4),
        wobble_cm=rng.uniform(0.01, 0.12),
        lift=rng.uniform(-0.1, 0.6),
        hand=hand,
    )
    if range_cm < 12 and rng.random() < habit:
        label = personal(label, power, range_cm, rng)
    doodle = moved(examples.doodles[rng.integers(len(examples.doodles))], scale=(rng.choice([-1, 1]), 1))
    if fault == "no label" and rng.random() < 0.3:  # it is still being drawn
        doodle = doodle[: 1 + len(doodle) // 2]
    drawing = draw(
        str(rng.choice(list(PICTURES))),
        (0, 0),
        pen,
        size_cm=np.exp(rng.uniform(np.log(3.2), np.log(14))),
        power=None if fault in ("no label", "no number") else power,
        range_cm=None if fault == "no label" or (fault == "no line" and not far) else range_cm,
        turn_deg=facing_deg + rng.normal(0, 5),
        label=label,
        flip=rng.random() < 0.5,
        seed=_seed(rng),
        doodle=doodle if rng.random() < 0.65 else None,
    )
    if fault == "no line":
        return replace(drawing, line=None, range_cm=None)
    return _drawn_again(drawing, rng) if drawing.line and label.side != "above" and rng.random() < 0.04 else drawing


def _drawn_again(drawing: Drawing, rng: np.random.Generator) -> Drawing:
    """A longer line over the old one."""
    points, (along, down) = drawing.line.strokes[0].points, turning(drawing.turn_deg)
    away = (
        np.sign((points.mean(axis=0) - np.mean(bounds(drawing.number.strokes), axis=0)) @ along)
        if drawing.number
        else 1
    )
    more = np.linspace(*((0, 1) if away > 0 else (-1, 0)), len(points))[:, None] * rng.uniform(1, 3) * along
    again = Stroke(points + more - down * rng.uniform(0.7, 1.2))
    return replace(drawing, line=Ink.of([*drawing.line.strokes, again], drawing.line.pen))


def _notes(examples: Examples) -> list[Stroke]:
    """Last week's writing: rows of letters, digits and squiggles, some underlined."""
    rng, strokes, y = examples.rng, [], 0.0

    def hand(character: str, rng: np.random.Generator) -> list[Stroke]:
        return examples.piece() if rng.random() < 0.4 else glyph(character, rng)

    for _ in range(rng.integers(1, 4)):
        height_cm = rng.uniform(1.3, 5)
        text = "".join(rng.choice([*LETTERS, *"0123456789111+="], rng.integers(3, 8)))
        row = moved(write(text, rng, height_cm, height_cm * rng.uniform(0.05, 0.4), hand), (rng.normal(0, 2), y))
        (left, _), (right, bottom) = bounds(row)
        underline = [Stroke(np.linspace((left, bottom + 0.6), (right, bottom + 0.7), 8))] * (rng.random() < 0.25)
        strokes += row + underline
        y += height_cm + rng.uniform(1, 4)
    return strokes


def _traced(inks: list[Ink], rng: np.random.Generator) -> list[Mark]:
    """Blur widens strokes and joins those that nearly touch, and a drying pen skips."""
    shapes = shapely.simplify([ink.shape for ink in inks], 0.02)
    ink = shapely.union_all(shapely.buffer(shapes, rng.choice([0.02, 0.05, 0.12]) * rng.random(), quad_segs=1))
    if rng.random() < 0.3:
        skips = shapely.line_interpolate_point(ink.boundary, rng.random(int(ink.length / 40) + 1), normalized=True)
        ink = ink.difference(shapely.union_all(shapely.buffer(skips, rng.uniform(0.25, 0.5), quad_segs=1)))
    return [Mark("black", part) for part in shapely.get_parts(ink.simplify(0.015)) if part.area > 0.02]


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**31))
