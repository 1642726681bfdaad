import random
import re
from dataclasses import replace
from decimal import Decimal

import pytest
from shapely import box

from engine.reach import Length, Outline
from inkref.disputes import rule
from inkref.errors import RequestError
from inkref.measuring import Measurement
from vision.quality import GREY_WARNING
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
        (["red-1"], "blue-1", {"powers": {"red-1": "4"}}, "names with numbers"),
        (["red-1"], "blue-1", {"ranges_cm": 12}, "names with numbers"),
        (["red-1"], "blue-1", {"powers": {"red-7": 1}}, "called 'red-7'"),
    ],
)
def test_an_attack_that_makes_no_sense_is_refused(attackers, target, given, words):
    with pytest.raises(RequestError, match=words):
        rule(board((5, 5, 0.1)), attackers, target, **given)


def test_a_reader_of_the_printed_figures_reaches_the_same_call():
    dice = random.Random(3)
    for _ in range(500):
        [shot] = ruling((dice.uniform(11.3, 12.7), 4, dice.uniform(0.1, 0.55))).shots
        shot = replace(
            shot, range=dice.choice([Length(12, 0), Length(dice.uniform(11.9, 12.1), dice.uniform(0.1, 0.3))])
        )
        distance, margin, reach, *more = map(Decimal, re.findall(r"[\d.]+", " ".join(shot.figures)))
        margin = more[1] if len(more) == 2 else margin + sum(more)
        read = "too_close" if abs(distance - reach) < margin else "in_range" if distance <= reach else "out_of_range"
        assert read == shot.call


def test_a_drawing_of_the_target_s_colour_attacks_only_where_pens_are_shared_or_unseen():
    reds = board((5, 5, 0.1), (12, 1, 0.1))
    with pytest.raises(RequestError, match="--shared-pen"):
        rule(reds, "red-1", "red-2")
    assert rule(reds, "red-1", "red-2", shared_pen=True).erased
    assert rule(replace(reds, warnings=(GREY_WARNING,)), "red-1", "red-2").erased


def test_a_ruling_says_which_drawings_it_is_about():
    assert ruling((7.5, 4, 0.1)).about.startswith(
        "red-1 is the 7 cm drawing 10 cm from the left and 2 from the top; blue"
    )
