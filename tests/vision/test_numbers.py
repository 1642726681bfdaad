from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from tools.render.camera import FULL_HD, Camera
from tools.render.drawings import PENS, Ink, draw
from tools.render.photo import photograph
from tools.render.pictures import PICTURES
from tools.render.scene import Board
from tools.render.sketch import moved
from tools.render.writing import write
from vision.drawings.numbers import MODEL, Reading, read_numbers


def drawn(strokes, px_per_cm=12, pen_px=3):
    points = [stroke.points * px_per_cm for stroke in strokes]
    low, high = np.concatenate(points).min(axis=0) - 8, np.concatenate(points).max(axis=0) + 8
    canvas = np.zeros((high - low).astype(int)[::-1], np.uint8)
    cv2.polylines(canvas, [((p - low) * 16).astype(np.int32) for p in points], False, 255, pen_px - 1, cv2.LINE_AA, 4)
    return canvas.astype(np.float32) / 255


def written(value, seed=0, turn_deg=0, spacing_cm=0.6, **options):
    strokes = write(str(value), np.random.default_rng([seed, value]), 2.4, spacing_cm)
    return drawn(moved(strokes, turn_deg=turn_deg), **options)


def sure_values(patches):
    return [reading.value if reading.sure else None for reading in read_numbers(patches)]


def assert_read(patches, values, at_least):
    read = sure_values(patches)
    assert [(got, value) for got, value in zip(read, values, strict=True) if got not in (None, value)] == []
    assert read.count(None) <= (1 - at_least) * len(values)


@pytest.mark.parametrize("turn_deg", [-15, 0, 15])
def test_every_number_is_read_or_left_unread(turn_deg):
    assert_read([written(value, turn_deg=turn_deg) for value in range(100)], range(100), at_least=0.9)


def test_digits_that_touch_are_read():
    values = [20, 23, 34, 45, 56, 62, 78, 85, 90, 99]
    assert_read([written(value, spacing_cm=0.05) for value in values], values, at_least=0.8)


def test_a_typeface_that_training_never_saw_is_read():
    patches = []
    for value in range(100):
        canvas = np.zeros((70, 110), np.uint8)
        cv2.putText(canvas, str(value), (12, 52), cv2.FONT_HERSHEY_SIMPLEX, 1.4, 255, 1, cv2.LINE_AA)
        patches.append(canvas.astype(np.float32) / 255)
    assert_read(patches, range(100), at_least=0.8)


def test_numbers_are_read_from_a_photo():
    rng = np.random.default_rng(0)
    places = [(10 + 10 * (value % 8), 10 + 10 * (value // 8)) for value in range(40)]
    inks = [Ink.of(moved(write(str(v), rng, 2, 0.6), at), PENS["blue"]) for v, at in enumerate(places)]
    photo = photograph(Board(stray_ink=inks), Camera(FULL_HD, tilt_deg=15))
    patches = []
    for x, y in photo.view.to_px(places).astype(int):
        grey = photo.image[y - 30 : y + 30, x - 40 : x + 40, 2].astype(np.float32)
        patches.append((np.median(grey) - grey) / (np.median(grey) - grey.min()))
    assert_read(patches, range(40), at_least=0.9)


def test_size_border_strength_and_layout_in_memory_do_not_matter():
    patch = written(47)
    variants = [
        written(47, px_per_cm=120, pen_px=16),
        written(47, px_per_cm=5, pen_px=2),
        np.pad(patch, ((3, 200), (150, 0))),
        patch[7:-7, 7:-7],
        0.4 * patch,
        np.asfortranarray(patch.astype(np.float64)),
        np.where(patch == 0, np.nan, patch),
    ]
    assert sure_values(variants) == [47] * len(variants)


@pytest.mark.parametrize("turned", [np.fliplr, np.rot90, lambda patch: np.rot90(patch, 2)])
def test_the_upright_view_is_the_likelier(turned):
    patches = [written(value, seed) for value in (3, 4, 7, 12, 14, 37) for seed in range(4)]
    upright = np.array([r.number_likelihood for r in read_numbers(patches)])
    wrong_way = np.array([r.number_likelihood for r in read_numbers([turned(patch) for patch in patches])])
    assert (upright > wrong_way).all()
    assert np.median(wrong_way) < 0.1


def test_drawings_lines_and_long_numbers_are_not_numbers():
    # A small sword is little more than a slanting stick, which is a 1.
    patches = [drawn(draw(name, (0, 0), size_cm=5).body.strokes) for name in PICTURES if name != "sword"]
    patches += [drawn(draw("wall", (0, 0), range_cm=cm).line.strokes) for cm in (2, 5, 12)]
    patches += [written(value) for value in (100, 254, 731)]
    assert sure_values(patches) == [None] * len(patches)


def test_blank_patches_keep_their_place_in_the_answer():
    blanks = [np.zeros((20, 20), np.float32), np.zeros((0, 5), np.float32), np.full((9, 9), 0.03, np.float32)]
    readings = read_numbers([blanks[0], written(5), *blanks[1:], written(16)])
    assert [r.value if r.sure else r.number_likelihood for r in readings] == [0, 5, 0, 0, 16]
    assert read_numbers([]) == []


def test_a_colour_picture_is_refused():
    with pytest.raises(ValueError, match="2-D"):
        read_numbers([np.ones((9, 9, 3), np.float32)])


def test_threads_get_their_own_answers():
    batches = [[written(value)] * (value % 7 + 1) for value in range(20, 50)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(sure_values, batches)) == [sure_values(batch) for batch in batches]


def test_sure_needs_both_a_clear_value_and_a_number():
    assert [Reading(4, *p).sure for p in [(0.999, 0.99), (0.6, 0.99), (0.999, 0.2)]] == [True, False, False]


def test_the_model_is_under_a_megabyte():
    assert MODEL.stat().st_size < 1_000_000
