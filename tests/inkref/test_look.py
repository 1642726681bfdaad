from pathlib import Path

from PIL import Image
from typer import Typer
from typer.testing import CliRunner

from inkref.cli import look
from tools.render.drawings import draw
from tools.render.photo import photograph
from tools.render.scene import Board


def run_look(*words):
    app = Typer()
    app.command()(look.run)
    return CliRunner().invoke(app, list(map(str, words)))


def test_look_replaces_its_own_ink_map_but_not_a_picture_of_the_users(tmp_path: Path):
    photo = photograph(Board(drawings=[draw("ship", (45, 30), "blue")])).save(tmp_path / "c.jpg")
    Image.new("RGB", (4, 4), "red").save(theirs := tmp_path / "c.png")
    before = theirs.read_bytes()
    assert run_look(photo, "--out", tmp_path).exit_code == 1
    assert theirs.read_bytes() == before
    assert run_look(photo, "--out", tmp_path, "--force").exit_code == 0
    assert run_look(photo, "--out", tmp_path, "--pen", "navy=#2654b2").exit_code == 0
    assert Image.open(theirs).mode == "P"
