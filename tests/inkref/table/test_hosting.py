"""A game owns its camera, its players' keys and who may see hands, whatever else has been on the table."""

import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from threading import Event

import numpy as np
import pytest

from inkref.errors import RequestError
from inkref.games import GAMES
from inkref.sessions import folder, video
from inkref.table.app import build_app
from inkref.table.hosting import read_hosting
from inkref.table.keys import Visitor
from inkref.table.table import NO_SEAT, Table
from tests.inkref import tiny_game
from tests.inkref.sessions.killed import PLAN
from tools.phone import Phone

HOST = Visitor("table")
MATCHES = tiny_game.Plan(("Ann", "Bo"), seed=1)


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.setitem(GAMES, "matches", tiny_game.__name__)
    with closing(Table(tmp_path / "sessions", tmp_path / "settings")) as table:
        yield table


def begin(table, game="matches", plan=MATCHES, camera=None, hands="phones"):
    table.begin(game, plan, calibration=None, camera=camera, hands=hands)
    return table.game.stored.folder


def tap(table, **move):
    table.game.live.tap(move).result()


def phones(table):
    return [table.identify(key) for key in table.game.keys(table.game.live.snapshot).values()]


def showing(matches):
    return Phone(lambda count: np.full((48, 64, 3), 10 * matches + count % 2, np.uint8), fps=20)


def heard(table, visitor, ready):
    """The first view of which `ready` holds."""
    table.listeners.add((news := Event()).set)
    while not ready(view := table.message(visitor).game):
        assert news.wait(60)
        news.clear()
    return view


def test_beginning_again_in_another_order_gives_nobody_anothers_seat(table):
    begin(table, "draw", replace(PLAN, seed=1))
    tap(table, kind="begin", names=["Ann", "Bob"])
    ann, bob = phones(table)
    tap(table, kind="undo")
    tap(table, kind="begin", names=["Bob", "Ann"])
    assert [table.message(each).game.seat for each in (ann, bob)] == [1, 0]
    tap(table, kind="undo")
    tap(table, kind="begin", names=["Cy", "Ann"])
    assert (table.message(bob).game, table.message(bob).unseated) == (None, NO_SEAT)


def test_hands_are_shown_as_that_game_had_them(table):
    games = {hands: begin(table, hands=hands) for hands in ("phones", "pass", "open")}
    for hands, path in games.items():
        table.resume(path)
        assert table.message(HOST).hands == hands


@pytest.mark.parametrize("kept", [None, b"{ damaged", b'{"version": 1, "players": {"Red": {"key": ""}}}'])
def test_a_game_that_kept_none_of_this_hides_its_hands_and_asks_for_its_camera(table, tmp_path, kept):
    begin(table, hands="open")
    old = shutil.copytree(Path(__file__).parents[1] / "promised" / "draw", tmp_path / "old")
    if kept:
        (old / "table.json").write_bytes(kept)
    table.resume(old)
    tap(table, kind="undo")
    news = table.message(HOST)
    assert (news.hands, news.game.watched, table.identify("")) == ("pass", False, None)
    assert "Change the camera" in news.game.trouble


def test_a_newer_table_file_is_refused_and_kept(table):
    path = begin(table)
    table.leave()
    (path / "table.json").write_text('{"version": 2}')
    with pytest.raises(RequestError, match="version 2"):
        table.resume(path)
    assert (path / "table.json").read_text() == '{"version": 2}'


def test_a_resumed_game_has_its_own_camera_and_is_then_the_last(table):
    with showing(12) as own, showing(11) as other:
        first = begin(table, camera=own.url)
        begin(table, camera=other.url)
        heard(table, HOST, lambda view: view.table.left == 11)
        table.resume(first)
        assert heard(table, HOST, lambda view: table.game.live.snapshot.look).table.left == 12
        table.leave()
    assert folder.locate(Path("last"), table.shelf.home) == first


def test_phones_are_told_of_the_eyes_trouble_but_not_of_the_cameras_address(table):
    with showing(25) as camera:
        begin(table, camera=f"{camera.url}?password=hush")
        ann, _ = phones(table)
        assert heard(table, ann, lambda view: view.trouble).trouble == "There is glare on the matches."
        camera.state = "off"
        told = heard(table, HOST, lambda view: "glare" not in (view.trouble or "glare")).trouble
        assert "127.0.0.1" in told and "hush" not in told
        assert table.message(ann).game.trouble == "The camera gives no picture. The table's screen says why."


def test_phones_follow_their_renamed_players_into_the_next_deal_but_not_into_a_new_game(table):
    path = begin(table)
    ann, bo = phones(table)
    for seat, name in (0, "Cy"), (1, "Ann"):
        tap(table, kind="renamed", seat=seat, name=name)
    table.leave()
    table.play_again(path)
    views = [table.message(each).game for each in (ann, bo)]
    assert [view.table.seats[view.seat].name for view in views] == ["Cy", "Ann"]
    table.play_again(path)  # which is by now another evening's
    assert (table.message(ann).unseated, table.identify(bo.key)) == (NO_SEAT, None)


def test_a_bot_has_no_key(table):
    begin(table, plan=replace(MATCHES, bots=(1,)))
    assert (list(table.game.keys(table.game.live.snapshot)), table.message(HOST).game.unjoined) == ([0], [0])


def test_a_video_that_was_cut_short_is_named_when_the_table_closes(tmp_path, monkeypatch):
    monkeypatch.setitem(GAMES, "matches", tiny_game.__name__)
    monkeypatch.setattr(video, "ROOM_FOR_THE_LOG_BYTES", 2**80)
    table = Table(tmp_path / "sessions", tmp_path / "settings", video=True)
    with showing(11) as camera, pytest.raises(RequestError, match="cut short"), closing(table):
        begin(table, camera=camera.url)
        assert "cut short" in heard(table, HOST, lambda view: view.table.left == 11).trouble


def test_every_route_takes_and_gives_a_model_a_file_or_nothing():
    def is_declared(schema):
        inner = [*schema.get("anyOf", ()), *([schema["items"]] if "items" in schema else [])]
        return schema.get("type") != "object" and all(map(is_declared, inner))

    routes = {path: route for path, it in build_app(None).openapi()["paths"].items() for route in it.values()}
    bodies = [
        (path, it) for path, route in routes.items() for it in (route["responses"]["200"], route.get("requestBody", {}))
    ]
    schemas = [(path, each["schema"]) for path, body in bodies for each in body.get("content", {}).values()]
    assert sum("$ref" in schema for _, schema in schemas) > 30
    assert [path for path, schema in schemas if not is_declared(schema)] == []


def test_a_rematch_has_its_camera_and_keys_from_the_moment_that_its_folder_appears(table, monkeypatch, tmp_path):
    folder.create(first := tmp_path / "sessions" / "first", "matches", MATCHES)
    table.resume(first)

    def killed(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("inkref.table.table.LiveGame", killed)
    with pytest.raises(KeyboardInterrupt):
        table.rematch("first")
    [second] = set(folder.find_sessions(tmp_path / "sessions")) - {first}
    assert set(read_hosting(second).players) == {"Ann", "Bo"}
