import json

import pytest

from tools.numbers.examples import NOT_A_NUMBER, PARTS, Examples
from tools.numbers.patches import patch_of
from vision.drawings.numbers import SLOTS, SYMBOLS, fit_to_input


@pytest.fixture
def strokes_folder(tmp_path):
    """Each record is a zigzag whose width tells it from the others."""
    zigzags = [[[[0, 0], [50 + index, 40], [0, 70], [30, 100]]] for index in range(100)]
    digits = [{"digit": index // 10, "strokes": strokes} for index, strokes in enumerate(zigzags)]
    doodles = [{"word": "snake", "strokes": strokes} for strokes in zigzags]
    for name, records in (("digits", digits), ("doodles", doodles)):
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    return tmp_path


def test_no_digit_is_in_two_parts(strokes_folder):
    parts = [Examples.load(strokes_folder, part, 0) for part in PARTS]
    widths = [shape[0].points[:, 0].max() for part in parts for shapes in part.digits for shape in shapes]
    assert len(widths) == len(set(widths)) == 100


def test_a_seed_fixes_the_patches_and_every_patch_has_ink(strokes_folder):
    def made():
        examples = Examples.load(strokes_folder, "train", 7)
        pairs = [examples.any() for _ in range(120)]
        return [(fit_to_input(patch_of(strokes, examples.rng)).tobytes(), value) for strokes, value in pairs]

    first = made()
    assert first == made()
    assert {NOT_A_NUMBER, "3", "x"} <= {text for _, text in first}
    assert all(len(text) <= SLOTS and set(text) <= set(SYMBOLS) and any(patch) for patch, text in first)
