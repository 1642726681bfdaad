import json
import subprocess
import sys

import pytest


def inkref(*words):
    return subprocess.run([sys.executable, "-m", "inkref", *map(str, words)], capture_output=True, text=True)


@pytest.mark.parametrize("words", [["KS,8H,JD", "9D,10H,7C"], ["k♠,", "8h,", "jd", "9d,", "th,", "7c"]])
def test_the_designers_example(words):
    record = json.loads(inkref("battle", *words, "--json").stdout)
    assert (record["winner"], record["parts_won"]) == (1, [2, 1])


def test_a_tie_has_no_winner():
    assert json.loads(inkref("battle", "5S,2H,9C", "5D,3H,2C", "--json").stdout)["winner"] is None


@pytest.mark.parametrize(("first", "words"), [("KH,8H,JD", "KH is a heart"), ("KS,1H,JD", "'1H' is not a card")])
def test_a_card_that_cannot_be_its_part_is_an_error(first, words):
    done = inkref("battle", first, "9D,10H,7C")
    assert done.returncode == 1 and words in done.stderr and "Traceback" not in done.stderr
