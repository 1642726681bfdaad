"""Powers, as they are written and updated."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np
import pytest
import shapely

from tools.render.drawings import PENS, Ink, draw
from tools.render.flourishes import STRIKES
from tools.render.labels import Label, written_power
from tools.render.pictures import PICTURES
from tools.render.sketch import moved
from tools.render.writing import write
from vision.drawings.numbers import read_patches
from vision.drawings.powers import Reading, read_powers
from vision.marks import Mark

POWERS = range(3, 15)


def marks_of(strokes):
    return tuple(Mark("black", part) for part in shapely.get_parts(Ink.of(strokes, PENS["black"]).shape))


def written(power, seed=0, turn_deg=0, **label):
    rng = np.random.default_rng([seed, power])
    return marks_of(moved(written_power(power, replace(Label(), **label), 0.25, rng), turn_deg=turn_deg))


def sure_values(numbers, possible=()):
    return [it.value if it.sure else None for it in read_powers([(marks, 1) for marks in numbers], possible)]


def assert_read(numbers, values, at_least, possible=()):
    read = sure_values(numbers, possible)
    assert [(got, value) for got, value in zip(read, values, strict=True) if got not in (None, value)] == []
    assert read.count(None) <= (1 - at_least) * len(values)


@pytest.mark.parametrize("turn_deg", [-15, 0, 15])
def test_every_usual_power_is_read_or_left_unread(turn_deg):
    assert_read([written(power, turn_deg=turn_deg) for power in range(1, 21)], range(1, 21), at_least=0.85)


@pytest.mark.parametrize("update", ["+", "=", *STRIKES])
def test_an_updated_power_is_the_new_one(update):
    assert_read([written(power, old_power=power - 1, update=update) for power in POWERS], POWERS, at_least=0.65)


def test_a_new_power_may_stand_over_the_struck_one():
    numbers = [written(power, old_power=power - 1, update="cross", new_above=True) for power in POWERS]
    assert_read(numbers, POWERS, at_least=0.65)


@pytest.mark.parametrize("adorned", ["circled", "boxed", "underlined"])
@pytest.mark.parametrize("old_power", [None, 2])
def test_a_ring_or_an_underline_changes_nothing(adorned, old_power):
    numbers = [written(power, adorned=adorned, old_power=old_power, update="+") for power in POWERS]
    # A ring round a whole sum mostly touches it, and then it is unread.
    assert_read(numbers, POWERS, at_least=0.3 if old_power else 0.75)


def test_a_struck_2_beside_a_3_is_never_23():
    assert set(sure_values([written(3, seed, old_power=2) for seed in range(40)])) <= {3, None}


def test_a_deck_makes_its_own_powers_usual_and_others_unread():
    powers = range(30, 100, 3)
    assert_read([written(power) for power in powers], powers, at_least=0.8, possible=powers)
    assert sure_values([written(9), written(4)], possible=range(1, 7)) == [None, 4]


def test_digits_that_touch_are_read():
    rng, powers = np.random.default_rng(0), [20, 23, 34, 45, 56, 62, 78, 85, 90, 99]
    assert_read([marks_of(write(str(it), rng, 2.4, 0.05)) for it in powers], powers, at_least=0.7, possible=powers)


def test_a_typeface_that_training_never_saw_is_read():
    texts = [*"123456789", "12", "4+1"]  # its zero has a slash, and is a ringed 1
    patches = [
        cv2.putText(np.zeros((70, 130), np.uint8), it, (12, 52), 0, 1.4, 255, 1) // 128 * np.float32(1) for it in texts
    ]
    assert [max(it, key=it.get) for it in read_patches(patches)] == texts


def test_the_upright_view_is_the_likelier():
    numbers = [written(power, seed) for power in (3, 4, 7, 12, 14) for seed in range(3)]

    def likelihoods(way, mirrored=False):
        return np.array([it.likelihood for it in read_powers([(marks, way) for marks in numbers], mirrored=mirrored)])

    for wrong_way in likelihoods(1, mirrored=True), likelihoods(1j), likelihoods(-1):
        assert (likelihoods(1) > wrong_way).all() and np.median(wrong_way) < 0.1


def test_drawings_lines_and_unfinished_sums_are_no_powers():
    # By shape alone, a few small drawings do pass for a digit. Their place tells them apart.
    drawings = sure_values(marks_of(draw(name, (0, 0), size_cm=5).body.strokes) for name in PICTURES)
    assert drawings.count(None) >= 0.9 * len(drawings)
    strokes = [draw("wall", (0, 0), range_cm=cm).line.strokes for cm in (2, 5, 12)]
    strokes += [write(text, np.random.default_rng(0), 2.4, 0.6) for text in ("254", "731", "4+", "+2")]
    assert sure_values(map(marks_of, strokes)) == [None] * len(strokes)


def test_threads_get_their_own_answers():
    batches = [[written(power)] * (power % 7 + 1) for power in range(1, 21)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(sure_values, batches)) == [sure_values(batch) for batch in batches]


def test_sure_needs_both_a_clear_value_and_a_number():
    assert [Reading(4, *it, 1).sure for it in [(0.999, 0.99), (0.6, 0.99), (0.999, 0.2)]] == [True, False, False]
