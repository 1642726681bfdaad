import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import inkref
from inkref.cli.main import COMMANDS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    pytest.param(code, id=f"{page.name}-{number}")
    for page in (ROOT / "README.md", ROOT / "docs" / "api.md")
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_the_manuals_examples_run(code, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(code, {})
    assert "assert " in code or capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w\- ]", "", title).lower().replace(" ", "-") for title in titles]


def test_a_refused_move_changes_nothing_and_a_seat_sees_only_its_own_hand():
    game = inkref.Game.creatures(["North", "South"], seed=7)
    before = game.view(0)
    with pytest.raises(inkref.USER_ERRORS):
        game.play({"kind": "battle", "seat": game.to_move, "opponent": 1 - game.to_move})
    assert game.view(0) == before
    assert all(before["hands"][0])
    assert not any(before["hands"][1])


def test_an_array_that_is_no_picture_is_refused():
    with pytest.raises(inkref.USER_ERRORS, match="8-bit array"):
        inkref.measure(np.zeros((480, 640)), "120x90")


def test_a_wrong_argument_to_a_ruling_is_an_error_for_users():
    board = inkref.measure(ROOT / "sample_frames" / "dispute.jpg", (120, 90))
    good = {"measurement": board, "attackers": ["red-3"], "target": "blue-1", "ranges_cm": {"red-3": 12}}
    assert inkref.rule(**good).shots[0].call == "in_range"
    for name in good:
        for wrong in (2.5, b"1", [None], {1: 2}, object()):
            with pytest.raises(inkref.USER_ERRORS):
                inkref.rule(**good | {name: wrong})


def test_a_saved_calibration_stands_in_for_the_size():
    sample = ROOT / "sample_frames" / "draw"
    photo, saved = sorted((sample / "frames").iterdir())[5], str(sample / "calibration.yaml")
    assert [it.kind for it in inkref.measure(photo, calibration=saved).objects].count("territory") == 2
    with pytest.raises(inkref.USER_ERRORS, match="one or the other"):
        inkref.measure(photo, "120x90", calibration=saved)


def test_games_with_no_seed_are_dealt_differently():
    first, second = (inkref.Game.draw(["Red", "Blue"], "90x60") for _ in range(2))
    assert [first.view(seat)["hands"] for seat in (0, 1)] != [second.view(seat)["hands"] for seat in (0, 1)]


def test_a_missing_deck_is_an_error_for_users():
    with pytest.raises(inkref.USER_ERRORS, match=r"deck nowhere\.yaml"):
        inkref.Game.draw(["Red", "Blue"], "90x60", deck="nowhere.yaml")
    with pytest.raises(inkref.USER_ERRORS, match="nowhere"):
        inkref.read_cards(ROOT / "sample_frames" / "dispute.jpg", deck="nowhere")


def test_help_lists_the_commands_without_loading_any():
    code = "import sys, inkref.cli.main as m; m.build([])(['--help'], standalone_mode=False); print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {name.split()[0] for name in COMMANDS} <= set(words)
    assert not {"cv2", "numpy", "pydantic"} & set(words)
