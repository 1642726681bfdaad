import pytest
import shapely

from vision.drawings.range_lines import as_line
from vision.marks import Mark


def test_a_stroke_that_a_cut_has_left_with_slivers_is_still_a_line():
    cut = shapely.GeometryCollection([shapely.box(0, 0, 6, 0.2), shapely.LineString([(2, 0.2), (2.1, 0.21)])])
    assert as_line((Mark("red", cut),), 2).length_cm == pytest.approx(6, abs=0.1)
