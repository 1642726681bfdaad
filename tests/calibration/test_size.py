import pytest

from calibration.errors import CalibrationError
from calibration.size import BoardSize, parse_change_cm, parse_length_cm, parse_size
from inkref.cli.command import whole_lengths


@pytest.mark.parametrize(
    ("text", "sides_cm"),
    [
        ("120x90", (120, 90)),
        (" 120 X 90 CM ", (120, 90)),
        ("120cm×90cm", (120, 90)),
        ("120*90", (120, 90)),
        ("1.2 x 0,9 m", (120, 90)),
        ("1.2m x 90cm", (120, 90)),
        ("1,200 x 900 mm", (120, 90)),
        ("1 200 x 900 mm", (120, 90)),
        ("2\u202f400 x 1\u00a0200mm", (240, 120)),
        ("117,5x87,5", (117.5, 87.5)),
        ("48x36in", (121.92, 91.44)),
        ("48\u201d x 36\u201d", (121.92, 91.44)),
        ("4x3ft", (121.92, 91.44)),
        ("4' by 3'", (121.92, 91.44)),
        ("3ft 11in x 2'11\"", (119.38, 88.9)),
        ("120\u00a0x\u00a090", (120, 90)),
    ],
)
def test_sizes_as_people_type_them(text, sides_cm):
    assert parse_size(text).sides_cm == pytest.approx(sides_cm)


@pytest.mark.parametrize("text", ["", "120", "120x90x2", "axb", "-120x90", "nanxinf", "1e2x90", "120x90yd", "9" * 5000])
def test_what_is_not_a_size_is_refused(text):
    with pytest.raises(CalibrationError, match="Cannot read the size"):
        parse_size(text)


@pytest.mark.parametrize("text", ["0x0", "1.2x0.9", "4x3", "1200x900", "120x90m", "700x20"])
def test_silly_sizes_are_refused(text):
    with pytest.raises(CalibrationError, match="believable"):
        parse_size(text)


@pytest.mark.parametrize("tolerance_cm", [-1, 40, float("nan")])
def test_silly_tolerances_are_refused(tolerance_cm):
    with pytest.raises(CalibrationError, match="tolerance"):
        BoardSize(120, 90, tolerance_cm)


def test_a_length_takes_the_default_unit_only_when_it_has_none():
    assert [parse_length_cm(text, "mm") for text in ("5", "0", "1cm", ",5 in")] == [0.5, 0, 1, 1.27]


def test_a_modifier_s_length_has_a_sign():
    assert [parse_change_cm(text) for text in ("+3", "-1,5", "\u221220 mm", "1,200 mm", "-0")] == [3, -1.5, -2, 120, 0]


def test_a_size_that_the_shell_split_is_joined_again_and_a_camera_s_number_is_not():
    assert whole_lengths(["--size", "1", "200", "x", "900", "mm", "0"]) == ["--size", "1 200 x 900 mm", "0"]
