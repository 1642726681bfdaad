"""`inkref cards` and `inkref battle PHOTO`, run as a user runs them."""

import json
import subprocess
import sys

import cv2
import pytest

from tools.cards.table import Laid, Table

pytestmark = pytest.mark.slow


@pytest.fixture
def inkref(tmp_path):
    def run(*words):
        done = subprocess.run([sys.executable, "-m", "inkref", *words], capture_output=True, text=True, cwd=tmp_path)
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def photo(tmp_path):
    def take(name, *rows, sign=None):
        laid = [
            Laid(code, 130 + 260 * x, 120 + 200 * y, 0, sign)
            for y, row in enumerate(rows)
            for x, code in enumerate(row.split())
        ]
        cv2.imwrite(str(tmp_path / name), Table(1).photograph(laid, 180, (780, 40 + 200 * len(rows))))
        return name

    return take


def test_each_photo_gets_a_line_and_a_bad_one_does_not_stop_the_rest(inkref, photo):
    done = inkref("cards", "missing.jpg", photo("a.jpg", "10H back QS"), "--json")
    missing, read = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 1 and "no such file" in missing["error"]
    assert [(card["code"], card["sure"]) for card in read["cards"]] == [("10H", True), ("QS", True)]
    assert (read["image"], read["face_down"]) == ("a.jpg", 1)


def test_a_deck_is_taught_and_then_read(inkref, photo):
    assert inkref("cards", photo("a.jpg", "QS", sign="V"), "--teach", "qs", "--deck", "Dutch").returncode == 0
    assert inkref("cards", photo("b.jpg", "QH back", sign="V"), "--deck", "dutch").stdout == "b.jpg: QH, 1 face down\n"
    assert "Taught decks: dutch" in inkref("battle", "b.jpg", "--deck", "duch").stderr


@pytest.mark.parametrize(("codes", "message"), [("KS,8H", "Card 2 reads as 5H"), ("KS", "found face up: 2")])
def test_a_wrong_list_teaches_nothing(inkref, photo, tmp_path, codes, message):
    done = inkref("cards", photo("a.jpg", "KS 5H"), "--teach", codes, "--deck", "deck.json")
    assert done.returncode == 1 and message in done.stderr and not (tmp_path / "deck.json").exists()


def test_a_lesson_that_was_insisted_on_is_replaced_by_the_right_one(inkref, photo, tmp_path):
    teach = ["cards", photo("a.jpg", "5H"), "--deck", "deck.json", "--teach"]
    assert inkref(*teach, "8H", "--insist").returncode == 0
    assert inkref(*teach, "5H").stdout.startswith("a.jpg: 5H\n")
    assert [card["code"] for card in json.loads((tmp_path / "deck.json").read_text())["cards"]] == ["5H"]


def test_teaching_never_overwrites_another_file(inkref, photo, tmp_path):
    (tmp_path / "notes.json").write_text("{}")
    assert inkref("cards", photo("a.jpg", "KS"), "--teach", "KS", "--deck", "notes.json").returncode == 1
    assert (tmp_path / "notes.json").read_text() == "{}"


def test_teaching_without_a_file_is_wrong_usage(inkref):
    assert inkref("cards", "a.jpg", "--teach", "KS").returncode == 2


def test_a_battle_is_settled_from_a_photo(inkref, photo):
    good, bad = photo("a.jpg", "KS 9D", "8H 10H", "JD 7C"), photo("b.jpg", "KH 9D", "8H 10H", "JD 7C")
    ruling, refusal = map(json.loads, inkref("battle", good, bad, "--json").stdout.splitlines())
    assert (ruling["winner"], ruling["parts_won"]) == (1, [2, 1])
    assert "KH is a heart" in refusal["error"]
