"""`inkref play` from the command line."""

import json
import signal
import socket
import sys

import httpx
import pytest
from typer.testing import CliRunner

from inkref.cli.main import build
from inkref.errors import USER_ERRORS
from tests.inkref.table.evening import SHARED, client, photo, seat_links, start, tap, view

pytestmark = pytest.mark.slow


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.setenv("INKREF_SETTINGS", str(tmp_path))
    return lambda *words: CliRunner().invoke(build(["play"]), ["play", "--sessions", str(tmp_path / "games"), *words])


@pytest.mark.parametrize(
    "words",
    [
        ["--rules", "a", "--resume", "b"],
        ["--address", "wifi"],
        ["--port", "70000"],
        ["--sessions", __file__],
    ],
)
def test_wrong_usage(play, words):
    assert play(*words).exit_code == 2


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--resume", "last"], "no saved game"),
        (["--resume", "gone"], "no session"),
        (["--source", "gone.mp4"], "no file"),
    ],
)
def test_what_is_not_there_is_named(play, words, said):
    error = play(*words).exception
    assert isinstance(error, USER_ERRORS) and said in str(error)


def test_a_port_in_use_is_named(play):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another with --port" in str(play("--port", str(taken.getsockname()[1])).exception)


def test_a_house_rule_file_goes_to_the_game_that_can_use_it(inkref, play, tmp_path):
    (rules := tmp_path / "ours.yaml").write_text("regrow: yes\nvictories: 2\n")
    with client(inkref("play", "--rules", str(rules)).url) as table:
        draft = table.get("setup").json()
    assert (draft["game"], draft["choices"]["creature_rules"]) == ("creatures", {"regrow": "true", "victories": "2"})
    rules.write_text("hand sise: 4\n")
    assert "hand_size" in str(play("--rules", str(rules)).exception)


def test_a_newer_set_up_is_refused_and_kept(play, tmp_path):
    (tmp_path / "setup.json").write_text(json.dumps({"version": 3}))
    assert "version 3" in str(play().exception)
    assert json.loads((tmp_path / "setup.json").read_text()) == {"version": 3}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl+C to one process.")
def test_unshared_it_answers_only_to_this_machines_name_and_stops_cleanly(inkref, tmp_path):
    (tmp_path / "board.jpg").write_bytes(photo(2).jpeg)
    (tmp_path / "settings").mkdir()
    (tmp_path / "settings" / "setup.json").write_text("{ damaged")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job would pass on ignoring it
    server = inkref("play", "--source", str(tmp_path / "board.jpg"))
    assert server.url.startswith("http://127.0.0.1:")
    with client(server.url) as table:
        for host, status in (("localhost", 200), ("board.example", 403)):
            assert table.get("setup", headers={"Host": host}).status_code == status
        assert "not shared" in table.get("links").json()["error"]
    start(server.url)
    assert view(server.url)["watched"]
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(30) == 0


def test_phones_keep_their_links_only_through_a_resume(inkref):
    first = inkref(*SHARED)
    same_port = "--port", str(httpx.URL(first.url).port)
    start(first.url)
    tap(first.url, kind="begin", names=["Ana", "Ben"])
    ben = seat_links(first.url)[1]
    before = view(ben)
    first.process.kill()
    first.process.wait()

    second = inkref(*SHARED, *same_port, "--resume", before["name"])
    assert view(ben) == before
    second.process.kill()
    second.process.wait()

    inkref(*SHARED, *same_port)
    assert httpx.get(first.url + "api/game", trust_env=False, timeout=30).status_code == 403
