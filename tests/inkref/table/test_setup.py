"""Set-up without a browser: each way to a scale, its forms, and what an older inkref remembered."""

import json
import shutil
from contextlib import closing
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest

from engine.creatures.state import Options as CreatureOptions
from engine.draw.options import Options
from inkref.games.creatures import setup as creatures
from inkref.games.draw import setup as draw
from inkref.table.cameras import Cameras
from inkref.table.finding.scale import to_shares
from inkref.table.gauge import Asked, Gauge
from inkref.table.setup import Setup
from tests.calibration.scenes import ANGLED, marker_photo, plain_photo
from tests.inkref.table.evening import DECK
from tools.render import drawings
from tools.render.photo import photograph
from tools.render.scene import Board, Sheet
from tools.render.sketch import Stroke

PROMISED = Path(__file__).parent.parent / "promised"
ENDS_CM = ((25, 20), (65, 50))  # 50 cm apart
NOTES = [Sheet(np.full((200, 200, 3), (90, 220, 240), np.uint8), (x, y), 7.6, 5) for x in (15, 75) for y in (12, 48)]
BOX = [Stroke(np.array([(15, 8), (75, 8), (75, 53), (15, 53), (15, 8)], float))]
PHOTOS = {
    "plain": plain_photo,
    "clipped": lambda: photograph(Board(), replace(ANGLED, aim_cm=(0, -14))),
    "box": lambda: photograph(Board(stray_ink=[drawings.Ink.of(BOX, drawings.PENS["black"])]), ANGLED),
    "notes": lambda: photograph(Board(sheets=NOTES), ANGLED),
    "markers": marker_photo,
}


@pytest.fixture
def setup(tmp_path):
    with closing(Cameras()) as cameras:
        yield lambda: Setup(tmp_path, cameras)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scene", "scale"),
    [
        ("plain", {"way": "side", "side": "height", "side_length": "600 mm", "size_is": "inner"}),
        ("plain", {"way": "ruler"}),
        ("clipped", {"size": "90 x 60", "size_is": "inner"}),
        ("box", {"way": "box", "size": "60 x 45"}),
        ("notes", {"way": "thing", "thing": "sticky-note", "size": "120 x 80"}),  # the notes correct that size
        ("notes", {"way": "thing", "thing": "76 x 76 mm"}),
        ("markers", {"way": "markers", "marker_bar": "15 cm"}),
    ],
)
def test_each_way_to_a_scale_measures_within_its_margin_and_starts_a_game(setup, scene, scale):
    draft, photo = setup(), PHOTOS[scene]()
    size_px, started = photo.image.shape[1::-1], []
    if scale.get("way") == "ruler":
        ends = to_shares(photo.view.to_px([(10, 10), (70, 10)]), size_px)
        scale = scale | {"lengths": [{"ends": ends, "pointer": 0.001, "ruler": "60"}]}
    draft.finder.show(photo.image)
    draft.finder.look()
    draft.finder.describe(scale)
    draft.confirm(False, started.append)
    length = started[0].calibration.length(*photo.view.to_px(ENDS_CM))
    assert abs(length.cm - 50) <= min(length.margin_cm, 1)


@pytest.mark.slow
def test_just_measure_rules_by_a_drawn_range_and_points_to_one_that_is_missing():
    cannon = drawings.draw("cannon", (25, 30), "red", power=4, range_cm=20)
    castle = drawings.draw("castle", (50, 30), "blue", power=3)
    with closing(Cameras()) as cameras:
        gauge = Gauge(cameras)
        gauge.finder.show(photograph(Board(drawings=[cannon, castle]), ANGLED).image)
        gauge.finder.describe({"size": "90x60", "size_is": "inner"})
        gauge.finder.look()
        reading = gauge.read()
    unread = {drawing.id: drawing.unread_label for drawing in reading.drawings}
    assert unread["red-1"] is None and unread["blue-1"] is not None
    span = gauge.span(Asked(reading=reading.id, ends=("red-1", "blue-1")))
    assert span.call == "in_range" and span.range_cm == pytest.approx(20, abs=0.4)
    assert gauge.span(Asked(reading=reading.id, ends=("blue-1", "red-1"))).call is None


@pytest.mark.parametrize(("form", "options"), [(draw.FORM, Options), (creatures.FORM, CreatureOptions)])
def test_every_house_rule_is_on_the_form_so_that_none_in_a_file_is_dropped(form, options):
    assert {rule.name for rule in form.rules} == {field.name for field in fields(options)}


def test_a_version_1_set_up_opens_whole(setup, tmp_path):
    old = json.loads((PROMISED / "setup.json").read_text())
    old["choices"] |= {"size": "60x45", "rules": {"refill": "false"}, "names": ["Ana"], "deck": "Aunt Jo's"}
    (tmp_path / "setup.json").write_text(json.dumps(old | {"camera": "photos"}))
    (tmp_path / "deck.yaml").write_text(DECK)
    shutil.copy(PROMISED / "draw" / "calibration.yaml", tmp_path / "board.yaml")
    draft, started = setup(), []
    assert draft.finder.text == "photos" and draft.finder.earlier.size.sides_cm.tolist() == [60, 45]
    draft.change("creatures")
    assert (draft.choices.names, draft.choices.deck) == (["Ana"], "Aunt Jo's")
    draft.change("draw")
    draft.finder.choose("")
    draft.confirm(False, started.append)
    plan = started[0].plan
    assert (plan.board_cm, plan.players, plan.options.refill, plan.deck[0].name) == ((60, 45), 3, False, "Cannon")
