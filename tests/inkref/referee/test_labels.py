"""The card tells a drawing from its label, where the ink alone would mislead."""

import pytest
import shapely

from engine.draw.cards import Card, Kind
from inkref.games.draw.labels import part
from inkref.games.draw.sight import Stroke, polygons
from tools.render.drawings import Label, draw


def parted(drawing, power, range_cm, size_cm):
    strokes = [Stroke("red", it) for it in polygons(shapely.union_all([ink.shape for ink in drawing.inks]))]
    return part(strokes, Card("Thing", Kind.OBJECT, power, range_cm, size_cm)).outline


@pytest.mark.parametrize("name", ["bomb", "bat"])
@pytest.mark.parametrize("seed", range(6))
def test_a_short_line_and_a_number_taller_than_the_drawings_strokes(name, seed):
    label = Label(("left", "right")[seed % 2], 0.6, 0.5, 2.2)
    drawing = draw(name, (20, 20), "red", size_cm=3.4, power=5, range_cm=1.3, label=label, seed=seed)
    outline = parted(drawing, 5, 1.5, 4)  # a spark just under the 5 may be its underline
    assert outline.possibly.buffer(0.05).contains(drawing.shape) and drawing.shape.buffer(0.05).contains(outline.shape)
    assert outline.shape.area > 0.9 * drawing.shape.area


@pytest.mark.parametrize("name", ["axe", "saucer", "ship"])
@pytest.mark.parametrize("seed", range(4))
def test_a_long_stroke_of_the_drawing_is_never_surely_its_range_line(name, seed):
    drawing = draw(name, (20, 20), "red", size_cm=6, seed=seed)
    assert parted(drawing, 3, 5.5, 8).possibly.bounds == pytest.approx(drawing.shape.bounds, abs=0.05)


@pytest.mark.parametrize("name", ["cannon", "tank", "axe"])
@pytest.mark.parametrize("seed", range(4))
def test_no_part_of_a_drawing_is_cut_off_to_make_it_fit(name, seed):
    drawing = draw(name, (20, 20), "red", size_cm=11, seed=seed)
    assert parted(drawing, 4, 6, 7.5).shape.bounds == pytest.approx(drawing.shape.bounds, abs=0.05)
