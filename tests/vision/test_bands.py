import numpy as np
import pytest

from tools.render.drawings import draw
from tools.render.photo import photograph
from tools.render.scene import Board
from vision.segmentation.bands import without_bands


@pytest.fixture(scope="module")
def clean():
    walls = [draw("wall", (45, 8 + 11 * row), "black", size_cm=16) for row in range(5)]
    return photograph(Board(drawings=walls)).image


@pytest.mark.parametrize(("axis", "period_px"), [(0, 17.3), (0, 110), (1, 41)])
def test_a_lamps_bands_are_taken_out_whichever_way_they_run(clean, axis, period_px):
    gain = 0.7 + 0.3 * np.abs(np.sin(np.pi * np.arange(clean.shape[axis]) / period_px))
    banded = np.uint8(clean * np.expand_dims(gain, (1 - axis, 2)))
    left = (without_bands(banded) / clean)[clean > 150]

    assert left.std() < (banded / clean)[clean > 150].std() / 3


def test_a_frame_and_rows_of_drawings_are_not_bands(clean):
    assert without_bands(clean) is clean
    assert without_bands(dot := clean[:1, :1]) is dot
