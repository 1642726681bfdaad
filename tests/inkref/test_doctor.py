import json
import subprocess
import sys
from dataclasses import replace

import pytest

from inkref.cli.board_options import BoardOptions
from inkref.doctor import diagnose, diagnose_cards
from tools.cards.table import Laid, Table
from tools.phone import Phone
from tools.render.camera import Camera
from tools.render.drawings import PENS, Pen, territory
from tools.render.light import Glare, Light
from tools.render.photo import photograph
from tools.render.scene import Board
from tools.render.sensor import Sensor

pytestmark = pytest.mark.slow


def circles(*pens):
    return Board((80, 50), [territory((15 + 22 * place, 25), pen) for place, pen in enumerate(pens)])


GOOD = circles("red", "blue")
FAULTS = {
    "detail": ({"camera": Camera(fill=0.4)}, "closer"),
    "light": ({"light": Light(0.3)}, "more light"),
    "glare": ({"light": Light(glares=[Glare((68, 10), (8, 6), 1.3)])}, "reflection"),
    "focus": ({"sensor": Sensor(blur_px=1.8, sharpen=0)}, "focus"),
    "pens": ({"board": circles("red", "blue", Pen("violet", (175, 72, 60)))}, "two blue pens"),
    "ink": ({"board": circles("red", replace(PENS["green"], depth=0.35))}, "green pen"),
}


def findings(board=GOOD, size="80x50", **setting):
    picture = photograph(board, **setting).image
    return {it.check: it for it in diagnose(picture, BoardOptions(size).finder(), size is not None)}


def doctor(*words):
    return subprocess.run([sys.executable, "-m", "inkref", "doctor", *map(str, words)], capture_output=True, text=True)


@pytest.mark.parametrize("check", FAULTS)
def test_each_fault_is_named_with_what_to_change(check):
    setting, advice = FAULTS[check]
    finding = findings(**setting)[check]
    assert finding.verdict in ("fair", "poor")
    assert advice in finding.advice
    assert check != "glare" or "top right" in finding.says


def test_a_blank_board_of_unknown_size_is_judged_as_far_as_it_can_be():
    verdicts = {check: finding.verdict for check, finding in findings(circles(), None).items()}
    assert {check for check, verdict in verdicts.items() if verdict == "good"} == {"board", "light", "glare"}
    assert set(verdicts.values()) == {"good", "unknown"}


def test_with_no_frame_in_view_the_advice_is_not_to_give_a_size():
    advice = findings(size=None, camera=Camera(fill=1.6))["board"].advice
    assert "--with" in advice and "--size" not in advice


def test_a_good_stream_passes():
    picture = photograph(GOOD).image
    with Phone(lambda _: picture, fps=8) as phone:
        done = doctor(phone.url, "--size", "80x50", "--json")
    verdicts = {it["check"]: it["verdict"] for it in json.loads(done.stdout)["checks"]}
    assert verdicts.pop("pace")  # which depends on how busy the machine is
    assert set(verdicts.values()) == {"good"}


def test_a_board_that_is_out_of_view_fails(tmp_path):
    done = doctor(photograph(GOOD, Camera(fill=1.6)).save(tmp_path / "a.jpg"), "--size", "80x50")
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith("poor    board")


@pytest.mark.parametrize(("height_px", "verdict"), [(180, "good"), (60, "poor")])
def test_playing_cards_are_judged_by_their_height(height_px, verdict):
    laid = [Laid(code, 130 + 260 * place, 120, 0, None) for place, code in enumerate(["KS", "8H", "4C"])]
    cards = diagnose_cards(Table(3).photograph(laid, height_px, (780, 240)))[0]
    assert (cards.check, cards.verdict) == ("cards", verdict)
    assert verdict == "good" or "closer" in cards.advice
