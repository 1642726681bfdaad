"""Where ink cannot be sorted for certain, the truth lies between the least and the most that a drawing can be."""

from itertools import combinations

import numpy as np
import pytest
import shapely

import inkref
from calibration.errors import CalibrationError
from inkref.measuring import fresh_board, measure_picture
from tools.benchmarks.margins import matched, measure_board
from tools.render.scales import stage
from tools.render.styles import random_photo
from vision.ink import find_ink

pytestmark = pytest.mark.slow

WAYS = np.exp(2j * np.pi * np.arange(24) / 24)


def reach_cm(points_cm):
    """How far the points reach in each direction."""
    return ((points_cm @ (1, 1j))[:, None] / WAYS).real.max(axis=0)


@pytest.mark.parametrize(
    ("style", "seed", "place"),
    [
        pytest.param("untidy", [2000, 2, 11], 10, id="a line and a number run into the drawing"),
        pytest.param("untidy", [2000, 2, 20], 4, id="a rotor passes for a range line"),
        pytest.param("untidy", [2000, 2, 29], 6, id="an arrow passes for a number"),
        pytest.param("cluttered", [2000, 3, 21], 12, id="a magnet of the pen's colour"),
        pytest.param("rough", [2000, 5, 26], 6, id="thin sparks beside a filled bomb"),
        pytest.param("rough", [2000, 5, 49], 12, id="half of it takes another colour"),
        pytest.param("rough", [2000, 5, 71], 10, id="a stroke fades into glare"),
        pytest.param("rough", [2000, 5, 0], 5, id="a third of a territory is lost"),
        pytest.param("rough", [2000, 5, 13], 6, id="a shadow's edge crosses it"),
    ],
)
def test_a_drawing_that_is_seen_wrongly_is_in_doubt_by_enough(style, seed, place):
    photo = random_photo(style, seed)
    measured = inkref.measure(photo.image, "{}x{}".format(*photo.board.size_cm))
    true = photo.board.drawings[place]
    outline = matched(true, photo, measured).outline
    true_cm = reach_cm(measured.calibration.to_cm(photo.view.to_px(shapely.get_coordinates(true.shape))))
    least_cm, most_cm = (reach_cm(shapely.get_coordinates(it)) for it in (outline.surely, outline.possibly))
    slack_cm = 1.5 * outline.edge_error_cm
    assert (least_cm - slack_cm < true_cm).all() and (true_cm < most_cm + slack_cm).all()


def test_a_blank_board_has_nothing_in_doubt():
    ink = find_ink(np.full((600, 800, 3), 200, np.uint8))
    assert not ink.pen_map.any() and not ink.traces.any() and not ink.frays.any()


@pytest.mark.parametrize(
    ("way", "style", "seed"),
    [
        pytest.param("corners", "untidy", [7000, 2, 3], id="a number runs into its line"),
        pytest.param("drawn box", "cluttered", [7000, 3, 9], id="a cannonball passes for a magnet"),
        pytest.param("corners", "untidy", [9000, 2, 3], id="a cannonball touches its range line"),
        pytest.param("size typed off", "rough", [9000, 5, 17], id="legs are lost in the halo of a glare"),
        pytest.param("cropped", "crowded", [9000, 1, 26], id="a neighbour crowds a range line"),
        pytest.param("outer size", "webcam", [9200, 0, 2], id="a ridge passes for the whole frame"),
        pytest.param("side out", "crowded", [9100, 1, 7], id="a territory runs out of the picture"),
    ],
)
def test_every_distance_is_within_its_margin(way, style, seed):
    staged = stage(way, style, seed)
    measured = measure_picture(staged.photo.image, fresh_board(staged.references))
    found = [(true, matched(true, staged.photo, measured)) for true in staged.photo.board.drawings]
    for (true_a, a), (true_b, b) in combinations(found, 2):
        seen = measured.distance(a.id, b.id)
        assert abs(seen.cm - true_a.gap_cm(true_b)) <= seen.margin_cm


@pytest.mark.parametrize(
    ("style", "seed"),
    [
        pytest.param("rough", [9100, 5, 14], id="a label is missed whole"),
        pytest.param("untidy", [9700, 2, 12], id="so is one whose number stands level with its line"),
        pytest.param("crowded", [9600, 1, 12], id="an unsure label is all that parts two drawings"),
        pytest.param("crowded", [9600, 1, 19], id="a neighbour passes for part of a number"),
        pytest.param("labels", [9700, 6, 16], id="an underlining passes for the range line"),
        pytest.param(
            "webcam", [9800, 0, 32], id="a card is outlined by its print at one place and its edge at another"
        ),
    ],
)
def test_every_gap_between_enemies_is_within_its_margin(style, seed):
    _, pairs = measure_board(style, seed)
    assert pairs and all(abs(it.seen.cm - it.true_cm) <= it.seen.margin_cm for it in pairs)


def test_sides_are_not_swapped_on_the_word_of_three_edges():
    staged = stage("side out", "rough", [9200, 5, 25])  # a corner of the fourth shows, and is missed
    with pytest.raises(CalibrationError, match="all four edges"):
        measure_picture(staged.photo.image, fresh_board(staged.references))
