import pytest

from vision.pens.names import name_hues


@pytest.mark.parametrize(
    ("hues_deg", "names"),
    [
        ([355, 30, 150, 220, 285], ["red", "orange", "green", "blue", "purple"]),
        ([180], ["green"]),
        ([150, 183], ["green", "blue"]),
        ([192, 230], ["green", "blue"]),
        ([140, 180, 225], ["green", "teal", "blue"]),
        ([358, 328, 280], ["red", "pink", "purple"]),
        ([110, 140], ["green", "green"]),
    ],
)
def test_a_hue_is_named_by_the_company_it_keeps(hues_deg, names):
    assert name_hues(hues_deg) == names
