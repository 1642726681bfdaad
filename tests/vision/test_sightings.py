from itertools import combinations

import pytest
import shapely

import inkref
from engine.reach import gap, size
from tools.render.camera import FULL_HD, Camera
from tools.render.drawings import Label, draw, territory
from tools.render.light import Glare, Light
from tools.render.photo import photograph
from tools.render.scene import Board, Prop
from tools.render.styles import random_photo

pytestmark = pytest.mark.slow

CAMERA = Camera(FULL_HD, tilt_deg=12, k1=-0.05)


def measured(photo):
    """The sighting that lies where each true drawing does, and there must be no others."""
    found = inkref.measure(photo.image, "{}x{}".format(*photo.board.size_cm), size_tolerance_cm=0).objects
    assert len(found) == len(photo.board.drawings)
    return [
        min(found, key=lambda it, true=true: shapely.hausdorff_distance(it.outline.shape.envelope, true.shape.envelope))
        for true in photo.board.drawings
    ]


def seen(*drawings, camera=CAMERA, light=Light(), props=()):  # noqa: B008
    return measured(photograph(Board(drawings=drawings, props=props), camera, light))


def assert_same_ink(sighting, drawing):
    assert sighting.outline.shape.bounds == pytest.approx(drawing.shape.bounds, abs=0.25)


@pytest.mark.parametrize(("style", "seed"), [("webcam", 1), ("webcam", 2), ("crowded", 3), ("cluttered", 4)])
def test_random_boards_are_measured_within_their_margins(style, seed):
    photo = random_photo(style, seed)
    pairs = list(zip(measured(photo), photo.board.drawings, strict=True))
    for sighting, true in pairs:
        assert (sighting.kind, sighting.colour) == (true.kind, true.colour)
        assert sighting.power in (None, true.power)
        assert sighting.range is None or sighting.range.cm == pytest.approx(true.range_cm, abs=0.4)
    assert sum(it.power is not None for it, _ in pairs) >= 0.75 * sum(true.power is not None for _, true in pairs)
    for (a, true_a), (b, true_b) in combinations(pairs, 2):
        found = gap(a.outline, b.outline)
        assert abs(found.cm - true_a.gap_cm(true_b)) <= found.margin_cm


def test_labels_are_read_from_every_side_of_the_table():
    turns = [(0, 6, "red"), (90, 9, "blue"), (180, 6, "green"), (270, 12, "black"), (135, 14, "purple")]
    drawings = [
        draw("tank", (12 + 16.5 * n, 18 + 24 * (n % 2)), pen, power=power, range_cm=7 + n, turn_deg=turn_deg)
        for n, (turn_deg, power, pen) in enumerate(turns)
    ]
    for sighting, drawing in zip(seen(*drawings), drawings, strict=True):
        assert_same_ink(sighting, drawing)
        assert (sighting.power, sighting.range.cm) == (drawing.power, pytest.approx(drawing.range_cm, abs=0.25))


def test_labels_part_drawings_that_lie_closer_than_their_own_strokes():
    home = territory((20, 30), "red", mark="ANA")
    first = draw("catapult", (35, 30), "red", size_cm=11, power=4, range_cm=5).at_gap(home, 0.8)
    second = draw("archer", (50, 30), "red", size_cm=11, power=2, range_cm=5).at_gap(first, 0.6)
    sightings = seen(home, first, second)
    assert [(it.kind, it.power) for it in sightings] == [("territory", None), ("object", 4), ("object", 2)]
    for sighting, drawing in zip(sightings, (home, first, second), strict=True):
        assert_same_ink(sighting, drawing)


@pytest.mark.parametrize(
    "label",
    [
        {"range_cm": None},
        {"range_cm": 10, "label": Label(number_gap_cm=0)},
        {"range_cm": 10, "label": Label(line_gap_cm=0, slope_deg=6)},
    ],
    ids=["no line", "number touches line", "line touches drawing"],
)
def test_an_untidy_label_is_no_part_of_its_drawing(label):
    drawing = draw("skull", (45, 30), "blue", power=3, **label)
    [sighting] = seen(drawing)
    assert sighting.outline.shape.bounds == pytest.approx(drawing.shape.bounds, abs=0.5)
    assert sighting.power in (3, None)


def test_an_unlabelled_drawing_is_unread():
    [sighting] = seen(draw("castle", (45, 30), "black", size_cm=10))
    assert (sighting.power, sighting.range) == (None, None)


def test_an_object_may_touch_its_territory_or_stand_inside_it():
    home = territory((30, 30), "green", mark="", size_cm=26)
    inside = draw("tank", (30, 32), "green", power=5, range_cm=6)
    other = territory((62, 30), "blue", mark="star")
    touching = draw("castle", (80, 31), "blue", power=2, range_cm=5).at_gap(other, 0.001)
    sightings = seen(home, inside, other, touching)
    assert [(it.kind, it.power) for it in sightings] == [
        ("territory", None),
        ("object", 5),
        ("territory", None),
        ("object", 2),
    ]


def test_glare_over_a_drawing_widens_the_margin_on_that_side():
    red = draw("castle", (35, 30), "red", size_cm=12, power=4, range_cm=6)
    blue = draw("tank", (65, 30), "blue", power=3, range_cm=6)
    a, b = seen(red, blue, light=Light(glares=[Glare((41.5, 33), (3, 4), 1.6)]))
    found = gap(a.outline, b.outline)
    assert abs(found.cm - red.gap_cm(blue)) <= found.margin_cm
    assert found.margin_cm > 0.5


def test_an_eraser_on_a_drawing_puts_its_size_in_doubt():
    dragon = draw("dragon", (40, 30), "green", size_cm=14, power=4, range_cm=6)
    [sighting] = seen(dragon, props=[Prop("eraser", (47, 32), (44, 42, 42), 90)])
    assert sighting.outline.possibly.convex_hull.buffer(0.3).contains(dragon.shape)
    assert size(sighting.outline).margin_cm > 1


def test_backward_numbers_show_that_the_picture_is_mirrored():
    drawings = [
        draw("tank", (15 + 25 * n, 20 + 8 * n), "red", power=power, range_cm=8) for n, power in enumerate((3, 4, 7))
    ]
    for sighting, drawing in zip(seen(*drawings, camera=Camera(FULL_HD, mirror=True)), drawings, strict=True):
        assert_same_ink(sighting, drawing)
        assert sighting.power == drawing.power
