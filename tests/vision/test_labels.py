"""Labels as people write them, from exact outlines of their ink."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import shapely

from tools.render.drawings import PENS, Ink, draw, territory
from tools.render.labels import Label, personal
from tools.render.pictures import PICTURES
from tools.render.sketch import moved
from vision.drawings.extents import at_least, at_most
from vision.drawings.sittings import places, sort_sitting
from vision.drawings.sorting import sort_marks
from vision.marks import Mark, joined


def traced(*inks):
    pens = {ink.pen.name: [it.shape for it in inks if it.pen.name == ink.pen.name] for ink in inks}
    return [Mark(pen, part) for pen, shapes in pens.items() for part in shapely.get_parts(shapely.union_all(shapes))]


def assert_bounded(found, true):
    """The true drawing lies between the least and the most that was found, to within a stroke."""
    shape = joined(found.marks)
    assert true.shape.buffer(0.3).contains(at_least(found) or shape)
    assert (at_most(found, shape, [], []) or shape).buffer(0.3).contains(true.shape)


@pytest.mark.parametrize("range_cm", [1.7, 4, 9])
@pytest.mark.parametrize(
    "ends", [(None, None), ("tick", "tick"), (None, "arrow"), ("arrow", "arrow"), ("dot", "head")], ids=str
)
def test_a_range_is_from_tip_to_tip_whatever_the_ends(ends, range_cm):
    true = draw("castle", (30, 30), power=4, range_cm=range_cm, label=Label(ends=ends, end_cm=0.9, bend=0.04))
    [found] = sort_marks(traced(*true.inks))
    assert (found.power, found.range_cm) == (4, pytest.approx(range_cm, abs=0.25))
    assert joined(found.marks).bounds == pytest.approx(true.shape.bounds)


@pytest.mark.parametrize("gap_cm", [-0.4, 0, 0.6])
@pytest.mark.parametrize("end", [None, "tick", "arrow"])
def test_a_line_that_was_made_longer_is_read_whole(end, gap_cm):
    true = draw("tank", (30, 30), power=3, range_cm=7, label=Label(ends=(end, end), added_cm=2.5, added_gap_cm=gap_cm))
    [found] = sort_marks(traced(*true.inks))
    assert found.label.line.length_cm == pytest.approx(7, abs=0.3)
    could_be_a_plus = (end, gap_cm) == ("tick", 0.6)
    assert found.range_cm == found.label.line.length_cm or (could_be_a_plus and found.range_cm is None)


def test_a_line_drawn_again_above_the_old_one_gives_the_longer_range():
    old, new = (draw("tank", (30, 30), power=3, range_cm=cm, label=Label(shift_cm=2 - cm / 2)) for cm in (4, 6.5))
    [found] = sort_marks(traced(*old.inks, Ink.of(moved(new.line.strokes, (0, -1)), new.line.pen)))
    assert found.range_cm == pytest.approx(6.5, abs=0.3)
    assert joined(found.marks).bounds == pytest.approx(old.shape.bounds)


@pytest.mark.slow
def test_a_label_is_never_a_drawing_nor_part_of_one_and_is_never_misread():
    rng, read = np.random.default_rng(13), 0
    for seed, name in enumerate(PICTURES):
        power, range_cm = int(rng.integers(2, 10)), rng.uniform(1.7, 8)
        label = personal(Label(), power, range_cm, rng)
        true = draw(name, (30, 30), power=power, range_cm=range_cm, label=label, turn_deg=90 * seed, seed=seed)
        [found] = sort_marks(traced(*true.inks))
        assert_bounded(found, true)
        assert found.power in (None, power)
        assert found.range_cm in (None, pytest.approx(range_cm, abs=0.4))
        read += None not in (found.power, found.range_cm)
    assert read >= 0.7 * len(PICTURES)


@pytest.mark.parametrize("name", ["M|NK", "K|M", "W|LL", "JEN"])
def test_a_name_in_a_territory_is_no_label(name):
    [found] = sort_marks(traced(*territory((30, 30), mark=name).inks))
    assert found.is_territory


def test_in_a_sitting_a_number_with_no_line_may_stand_far_from_its_drawing():
    true = draw("tank", (30, 30), power=7, range_cm=20)
    [found] = sort_sitting(places(traced(true.body, true.number)))
    assert (found.power, joined(found.marks).bounds) == (7, pytest.approx(true.shape.bounds))


def test_in_a_sitting_a_label_in_a_misjudged_pen_is_its_drawings_and_a_neighbour_is_not():
    true, other = draw("tank", (30, 30), "blue", power=7, range_cm=6), draw("castle", (30, 39), "red", size_cm=6)
    inks = [true.body, replace(true.line, pen=PENS["black"]), replace(true.number, pen=PENS["black"]), other.body]
    found = sort_sitting(places(traced(*inks)))
    assert sorted((it.pen, it.power) for it in found) == [("blue", 7), ("red", None)]


@pytest.mark.slow
def test_plain_labels_are_read_without_loading_scipy():
    script = (
        "import sys; from tests.vision.test_labels import draw, sort_marks, traced;"
        "[found] = sort_marks(traced(*draw('castle', (30, 30), power=4, range_cm=6).inks));"
        "assert found.power == 4 and not {'skimage', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
