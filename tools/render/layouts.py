"""Seeded game positions: who draws what, where, and how tidily."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from tools.render.drawings import Drawing, Pen, draw, territory
from tools.render.labels import Label, personal
from tools.render.pictures import PICTURES, SIGNS
from tools.render.sketch import turning

NAMES = ["ANA", "BEN", "JEN", "MAX", "KAT", "LEE", "EVA", "A", "K", "M", "R", "T"]
EDGE_CLEAR_CM = 1.0
# Crowded positions follow the placement rule: a new object comes within 2 cm of its owner's ink.
CROWDED_GAP_CM = (0.5, 2.0)
TRIES_A_DRAWING = 40


@dataclass(frozen=True)
class Layout:
    objects_each: int = 3  # at most: a full board gets fewer
    crowded: bool = False
    facing: str = "upright"  # upright, seats (each player from their own side) or any
    untidy: float = 0.3  # 0 is neat; 1 has wobbly, sloped labels
    faulty_labels: float = 0.0  # the share of labels that lack their line or number, or touch
    personal_labels: float = 0.0  # the share with short lines, ticks, arrows, corrections, sums and rings


def lay_out(
    size_cm: tuple[float, float], pens: Sequence[Pen], layout: Layout, rng: np.random.Generator
) -> list[Drawing]:
    """A territory for each pen, in a ring, and then their objects, drawn turn by turn."""
    drawings, turns = [], []
    middle, first_seat = np.divide(size_cm, 2), rng.uniform(0, 360)
    for seat, pen in enumerate(pens):
        outward = turning(first_seat + 360 * seat / len(pens))[0]
        across_cm = min(rng.uniform(9, 13), min(size_cm) / 4.5)
        at_cm = middle + outward * (middle - across_cm / 2 - 2) * rng.uniform(0.8, 0.95)
        side_deg = 90 * round(np.degrees(np.arctan2(outward[1], outward[0])) / 90) - 90
        turns.append(0 if layout.facing == "upright" else side_deg)
        mark = str(rng.choice([*SIGNS, *NAMES]))
        drawings.append(territory(at_cm, pen, mark=mark, size_cm=across_cm, turn_deg=turns[-1], seed=_seed(rng)))
    for _ in range(layout.objects_each):
        for pen, turn_deg in zip(pens, turns, strict=True):
            turn_deg = (
                rng.uniform(0, 360) if layout.facing == "any" else turn_deg + rng.normal(0, 2 + 6 * layout.untidy)
            )
            if placed := place(random_object(pen, turn_deg, layout, rng), drawings, size_cm, layout.crowded, rng):
                drawings.append(placed)
    return drawings


def random_object(pen: Pen, turn_deg: float, layout: Layout, rng: np.random.Generator) -> Drawing:
    """Centred on the origin."""
    untidy = layout.untidy
    fault = rng.choice(["no line", "no label", "line touches", "number touches"])
    fault = fault if rng.random() < layout.faulty_labels else None
    range_cm = rng.uniform(4, 10 if layout.crowded else 16)
    label = Label(
        side=str(rng.choice(["right", "right", "left", "above"])),
        line_gap_cm=0 if fault == "line touches" else rng.uniform(0.5, 1.0) + untidy * rng.uniform(-0.2, 0.4),
        number_gap_cm=0 if fault == "number touches" else rng.uniform(0.4, 0.7) + untidy * rng.uniform(-0.2, 0.4),
        number_height_cm=rng.uniform(1.7, 2.7),
        shift_cm=untidy * rng.uniform(-0.2, 0.2) * range_cm,
        slope_deg=untidy * rng.normal(0, 5),
        wobble_cm=0.02 + untidy * rng.uniform(0, 0.12),
    )
    power = int(rng.integers(1, 10) if rng.random() < 0.8 else rng.integers(10, 21))
    if layout.personal_labels and rng.random() < layout.personal_labels:
        range_cm = rng.uniform(1.6, 4) if rng.random() < 0.4 else rng.uniform(4, 9)
        label = personal(label, power, range_cm, rng)
    return draw(
        str(rng.choice(list(PICTURES))),
        (0, 0),
        pen,
        size_cm=rng.uniform(5, 8.5 if layout.crowded else 11),
        power=None if fault == "no label" else power,
        range_cm=None if fault in ("no line", "no label") else range_cm,
        turn_deg=turn_deg,
        label=label,
        flip=rng.random() < 0.5,
        seed=_seed(rng),
    )


def place(
    new: Drawing, drawings: Sequence[Drawing], size_cm: tuple[float, float], crowded: bool, rng: np.random.Generator
) -> Drawing | None:
    """`new` moved to a free spot: beside its owner's ink if `crowded`, else 3 cm clear of all. Or None."""
    taken = shapely.GeometryCollection([footprint(drawing) for drawing in drawings])
    board = shapely.box(0, 0, *size_cm).buffer(-EDGE_CLEAR_CM)
    own, room = [drawing for drawing in drawings if drawing.colour == new.colour], footprint(new)

    def fits(by_cm: np.ndarray, clear_cm: float) -> bool:
        there = shapely.transform(room, lambda points: points + by_cm)
        return board.contains(there.envelope) and not shapely.dwithin(there, taken, clear_cm)

    for _ in range(TRIES_A_DRAWING):
        if not crowded:
            if fits(by_cm := rng.uniform((0, 0), size_cm) - new.centre_cm, 3.0):
                return new.moved(by_cm)
            continue
        anchor, gap_cm = own[rng.integers(len(own))], rng.uniform(*CROWDED_GAP_CM)
        # Armies grow toward the middle, where the enemy is.
        heading = rng.normal(0, 1, 2) + (np.divide(size_cm, 2) - anchor.centre_cm) / max(size_cm) * 2
        try:
            beside = new.moved(anchor.centre_cm + heading - new.centre_cm).at_gap(anchor, gap_cm)
        except ValueError:  # it slides past on that heading
            continue
        if fits(beside.centre_cm - new.centre_cm, 0.3) and all(beside.gap_cm(d) > CROWDED_GAP_CM[0] for d in own):
            return beside
    return None


def footprint(drawing: Drawing) -> shapely.Geometry:
    """The room that a drawing and its label take up, the strip between them included."""
    hulls = [ink.shape.convex_hull for ink in drawing.inks]
    if drawing.line:
        hulls[0] = shapely.GeometryCollection([hulls[0], hulls[1].centroid]).convex_hull
    return shapely.simplify(shapely.GeometryCollection(hulls), 0.03)


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**31))
