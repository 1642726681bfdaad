import pytest
from shapely import box

from engine.reach import Length, Outline
from inkref.disputes import rule
from inkref.errors import RequestError
from inkref.measuring import Measurement
from vision.sightings import Sighting


def board(*attackers, target_power=5):
    """Each attacker is (distance, power, edge error), with a range of 12 cm."""
    objects = [Sighting("blue-1", "object", "blue", Outline(box(-5, 0, 0, 5)), target_power)]
    for number, (cm, power, error_cm) in enumerate(attackers, 1):
        outline = Outline(box(cm, 0, cm + 5, 5), error_cm)
        objects.append(Sighting(f"red-{number}", "object", "red", outline, power, Length(12, 0)))
    return Measurement(None, None, tuple(objects))


def ruling(*attackers, **target):
    return rule(board(*attackers, **target), [f"red-{n + 1}" for n in range(len(attackers))], "blue-1")


def test_the_ruling_is_one_plain_sentence():
    said = "red-1 reaches blue-1: 11.4 cm ± 0.2, range 12 cm. Power 4 against 3: blue-1 is erased."
    assert str(ruling((11.4, 4, 0.15), target_power=3)) == said


@pytest.mark.parametrize(
    ("attackers", "erased", "words"),
    [
        ([(5, 5, 0.1)], False, "Power 5 against 5: blue-1 stays."),
        ([(5, 3, 0.1), (6, 3, 0.1), (20, 9, 0.1)], True, "Power 3 + 3 = 6 against 5"),
        ([(12.1, 6, 0.2)], True, "It goes to the attacker."),
        ([(12.1, 6, 0.8)], None, "Use a ruler"),
        ([(12.1, 1, 0.8), (5, 6, 0.1)], True, "Power 6 against 5"),
        ([(12.1, 1, 0.8), (5, 2, 0.1)], False, "Power 1 + 2 = 3 against 5"),
        ([(5, None, 0.1)], None, "Add --power red-1=N."),
        ([(20, None, 0.1)], False, "blue-1 stays."),
    ],
)
def test_d10_the_outcome_is_given_only_when_it_is_known(attackers, erased, words):
    found = ruling(*attackers)
    assert found.erased is erased
    assert words in str(found)


def test_an_unread_target_leaves_the_outcome_open():
    assert ruling((5, 9, 0.1), target_power=None).erased is None


@pytest.mark.parametrize(
    ("attackers", "target", "given", "words"),
    [
        (["red-1", "RED 1"], "blue-1", {}, "named twice"),
        (["red-1"], "red-1", {}, "cannot attack itself"),
        (["blue-1"], "red-1", {}, "--range blue-1=12"),
        (["red-1"], "blue-1", {"powers": {"red-1": -1}}, "from 0 to"),
        (["red-1"], "blue-1", {"ranges_cm": {"red-1": float("nan")}}, "from 0 to"),
        (["red-1"], "blue-1", {"powers": {"red-7": 1}}, "called 'red-7'"),
    ],
)
def test_an_attack_that_makes_no_sense_is_refused(attackers, target, given, words):
    with pytest.raises(RequestError, match=words):
        rule(board((5, 5, 0.1)), attackers, target, **given)
