import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import MultiPolygon, box

from engine.reach import Call, Length, Outline, call, gap, reaches, size

SQUARE = box(0, 0, 2, 2)


def test_a_gap_joins_the_nearest_ink():
    found = gap(Outline(SQUARE), Outline(box(5, 6, 7, 8)))
    assert (found.cm, found.margin_cm, found.from_cm, found.to_cm) == (5, 0, (2, 2), (5, 6))


def test_a_margin_grows_with_the_edges_and_with_the_distance():
    a = Outline(SQUARE, 0.1, 0.01)
    near, far = (gap(a, Outline(box(x, 0, x + 2, 2), 0.1, 0.01)) for x in (2, 52))
    assert near.margin_cm == pytest.approx(0.1 * 2**0.5)
    assert far.margin_cm == pytest.approx((0.02 + 0.25) ** 0.5)


def test_doubt_counts_only_on_the_side_that_it_faces():
    doubted = Outline(SQUARE, at_most=MultiPolygon([SQUARE, box(3, 0, 5, 2)]))
    assert gap(doubted, Outline(box(10, 0, 12, 2))).margin_cm == 3
    assert gap(doubted, Outline(box(-12, 0, -10, 2))).margin_cm == 0


def test_a_stroke_that_may_be_anothers_widens_gap_and_size():
    doubted = Outline(box(0, 0, 4, 3), at_least=box(0, 0, 3, 3))
    assert gap(doubted, Outline(box(10, 0, 12, 2))).margin_cm == 1
    assert size(doubted) == Length(5, pytest.approx(5 - 18**0.5))


@pytest.mark.parametrize(
    ("cm", "margin_cm", "verdict", "joins"),
    [
        (11.4, 0.2, Call.IN_RANGE, True),
        (12.0, 0.0, Call.IN_RANGE, True),
        (12.1, 0.2, Call.TOO_CLOSE, True),
        (12.3, 0.2, Call.OUT_OF_RANGE, False),
        (11.9, 0.6, Call.TOO_CLOSE, None),
        (10.0, 0.6, Call.IN_RANGE, True),
    ],
)
def test_d9_close_calls(cm, margin_cm, verdict, joins):
    assert (call(Length(cm, margin_cm), 12), reaches(Length(cm, margin_cm), 12)) == (verdict, joins)


def test_a_measured_range_has_a_margin_of_its_own():
    assert call(Length(12.25, 0.2), 12, range_margin_cm=0.2) is Call.TOO_CLOSE


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.floats(0, 50), st.floats(0, 1), st.floats(-0.999, 0.999), st.floats(0, 50))
def test_a_call_is_never_wrong_while_the_margin_holds(true_cm, margin_cm, share, range_cm):
    verdict = call(Length(true_cm + share * margin_cm, margin_cm), range_cm)
    assert verdict in (Call.TOO_CLOSE, Call.IN_RANGE if true_cm <= range_cm else Call.OUT_OF_RANGE)
