"""What a shared table lets each visitor do, through a real server on loopback."""

import io
import json
import os
import re
import socket
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from inkref.table.guard import MOST_BODY_BYTES, MOST_PHOTO_BYTES
from inkref.table.routes import past, phones, play
from tests.inkref.table.evening import SHARED, client, photo, seat_links, start, tap, view
from tools.phone import Phone
from tools.screenshots import kept_under, running

pytestmark = pytest.mark.slow

FOR_PLAYERS = [*play.players.routes]
FOR_THE_TABLE = [*play.host.routes, *phones.router.routes, *past.router.routes]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("table")


@pytest.fixture(scope="module")
def server(home):
    with running(home, *SHARED) as server:
        yield server.url


@pytest.fixture
def url(server):
    """With a new game of Draw! between two phones."""
    with client(server) as table:
        table.post("setup/camera", json={})
    start(server, hands="phones")
    tap(server, kind="begin", names=["Ana", "Ben"]).raise_for_status()
    return server


def statuses(url, routes):
    with httpx.Client(trust_env=False) as visitor:
        calls = [(method, re.sub(r"\{\w+\}", "0", route.path)) for route in routes for method in route.methods]
        return {visitor.request(method, url.rstrip("/") + path, json={}).status_code for method, path in calls}


def news(url, **more):
    return connect(url.replace("http", "ws") + "api/news", proxy=None, max_size=None, **more)


def test_nothing_opens_without_a_key(url):
    root, key = url.split("k/", 1)
    for wrong in (root, f"{root}k/{key[:-2]}/", f"{root}k/{key.swapcase()}", f"{root}k/é/"):
        assert statuses(wrong, FOR_PLAYERS + FOR_THE_TABLE) == {403}
    with pytest.raises(InvalidStatus), news(root):
        pass


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in for a browser is a shell script.")
def test_unshared_it_is_closed_to_the_computers_other_users(tmp_path, visit):
    script = tmp_path / "browser"
    script.write_text('#!/bin/sh\necho "$1"\n')  # as any of them could read from the list of processes
    script.chmod(0o700)
    environment = os.environ | kept_under(tmp_path) | {"BROWSER": str(script)}
    command = [sys.executable, "-m", "inkref", "demo", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            printed, _, opened = (server.stdout.readline().split()[-1] for _ in range(3))
            root, key = printed.removesuffix("#demo").split("k/", 1)
            assert statuses(root, FOR_PLAYERS + FOR_THE_TABLE) == {403} and key not in opened
            assert key in visit(opened).url
            expect(visit(opened).get_by_role("alert")).to_contain_text("Open the whole link that inkref printed")
        finally:
            server.kill()
    with running(tmp_path, "demo") as again:
        assert key in again.url  # so that a bookmark goes on working


def test_a_seat_and_the_photo_link_cannot_use_the_tables_routes(url):
    with client(url) as table:
        photos = table.get("links").json()["photos"]["url"]
    assert statuses(seat_links(url)[0], FOR_THE_TABLE) == {403}
    assert statuses(photos, FOR_PLAYERS + FOR_THE_TABLE) == {403}
    with news(photos) as heard:
        assert json.loads(heard.recv())["game"] is None


def test_a_seat_cannot_see_or_act_for_another(url):
    ana, ben = seat_links(url)
    card = view(ana)["table"]["hands"][0][0]
    assert not any(view(ben)["table"]["hands"][0]) and not any(view(url)["table"]["hands"][0])
    with client(url) as table:
        assert table.get("game/seats/0").status_code == 403  # while hands are on phones, not even the table may
    for move in (
        {"kind": "choose_card", "seat": 0, "card": card},
        {"kind": "resign", "seat": 0},
        {"kind": "renamed", "seat": 0, "name": "Loser"},
        {"kind": "correct", "target": "territory-0", "power": 1},
        {"kind": "undo"},
    ):
        assert tap(ben, **move).status_code == 400
    assert tap(ana, kind="choose_card", seat=0, card=card).status_code == 200


def test_seat_keys_follow_their_players_into_a_rematch_and_end_with_a_new_game(url):
    ana, ben = seat_links(url)
    with client(url) as table:
        assert table.post("game/rematch", json={"name": (old := view(url)["name"])}).status_code == 200
        assert table.post("game/rematch", json={"name": old}).status_code == 409
    assert statuses(ana, FOR_PLAYERS) == {403}  # until there are seats
    tap(url, kind="begin", names=["Ben", "Ana"])
    assert (view(ana)["seat"], view(ben)["seat"]) == (1, 0)
    tap(ana, kind="renamed", seat=1, name="Cy")
    tap(ben, kind="renamed", seat=0, name="Ana")
    assert (view(ana)["seat"], view(ben)["seat"]) == (1, 0)
    start(url)
    assert httpx.get(ana + "api/game", trust_env=False).status_code == 403


def test_a_doubled_or_stale_tap_counts_once(url):
    now = view(url)
    body = {"name": now["name"], "version": now["version"], "tap": {"kind": "renamed", "seat": 0, "name": "Cy"}}
    with client(url) as table, ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda _: table.post("game/tap", json=body).status_code, range(4))
        assert sorted(answers) == [200, 409, 409, 409]
        assert table.post("game/tap", json=body | {"name": "another", "version": now["version"] + 1}).status_code == 409
    assert view(url)["version"] == now["version"] + 1


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "board.example"},
        {"Origin": "http://board.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_sites_are_refused_even_with_the_key(url, headers):
    with client(url) as table:
        assert table.get("game", headers=headers).status_code == 403
        assert table.post("game/leave", headers=headers).status_code == 403
    assert view(url) is not None


def test_a_socket_checks_its_origin_and_takes_no_long_message(url):
    with pytest.raises(InvalidStatus), news(url, origin="http://board.example"):
        pass
    with news(url) as heard, pytest.raises(ConnectionClosed, match="1009"):
        heard.recv()
        heard.send("x" * 2000)
        heard.recv()


@pytest.mark.parametrize(("path", "most"), [("game/tap", MOST_BODY_BYTES), ("photo", MOST_PHOTO_BYTES)])
def test_a_long_body_is_refused_before_it_is_sent(url, path, most):
    address = httpx.URL(url)
    with socket.create_connection((address.host, address.port)) as line:
        head = f"POST {address.path}api/{path} HTTP/1.1\r\nHost: {address.host}\r\nContent-Length: {most + 1}\r\n\r\n"
        line.sendall(head.encode())
        assert line.recv(100).startswith(b"HTTP/1.1 413")
    with client(url) as table:
        assert table.post(path, content=iter([b"{}"])).status_code == 411


def outline(*points):
    return {"shape": {"type": "Polygon", "coordinates": [[*points, points[0]]] if points else []}}


@pytest.mark.parametrize(
    "move",
    [
        {},
        {"kind": "dance"},
        {"kind": "end_turn", "seat": 99},
        {"kind": "renamed", "seat": 0, "name": "a\nb" * 30},
        {"kind": "add_object", "owner": 0, "card": "Cannon", "outline": outline()},
        {"kind": "add_object", "owner": 0, "card": "Nothing", "outline": outline([1, 1], [5, 1], [5, 5])},
        {"kind": "add_object", "owner": 0, "card": "Cannon", "outline": outline([0, 0], [1e9, 0], [0, 1e9])},
        {"kind": "correct", "target": "territory-0", "outline": outline([0, 0], [1e9, 0], [0, 1e9])},
        {"kind": "split", "target": "territory-0", "card": "Cannon", "area": outline()},
        {"kind": "merge", "target": "territory-0", "other": "nothing"},
    ],
)
def test_a_bad_tap_gets_a_reason_and_changes_nothing(url, move):
    before = view(url)
    answer = tap(url, **move)
    assert answer.status_code == (400 if move else 422) and answer.json()["error"]
    assert view(url) == before


def test_bad_uploads_get_a_reason_and_leave_the_deck_as_it_was(url):
    with client(url) as table:
        refusal = table.put("setup/files/deck?name=cats.yaml", content=b"objects: [{name: Cat}]").json()["error"]
        assert refusal.startswith("cats.yaml")
        assert table.get("setup").json()["offers"]["decks"][-1]["name"] == "Giants"
        assert "not asking" in table.post("photo", content=photo(0).jpeg).json()["error"]
        table.post("setup/camera", json={"photos": True})
        assert "not a picture" in table.post("photo", content=b"hello").json()["error"]
        assert "Find the board" in table.post("setup/start").json()["error"]
        assert table.post("game/tap", content=b"{", headers={"Content-Type": "application/json"}).status_code == 422


def test_no_route_reads_outside_the_sessions_folder(url, home):
    name = view(url)["name"]
    (home / "private.jpg").write_bytes(photo(0).jpeg)
    with client(url) as table:
        assert table.post("setup/camera", json={"stream": str(home / "private.jpg")}).status_code == 400
        assert table.post("setup/camera", json={"stream": (home / "private.jpg").as_uri()}).status_code == 400
        for path in ("past/%2e%2e/session.zip", f"past/..%2fsessions%2f{name}/0", "%2e%2e/%2e%2e/keys.py"):
            assert table.get(path).status_code == 404
        if sys.platform == "win32":  # where making a link needs a privilege
            return
        (home / "sessions" / name / "frames" / "00001.jpg").symlink_to(home / "private.jpg")
        assert "links to files elsewhere" in table.get(f"past/{name}/session.zip?with_deal=true").json()["error"]


def test_an_export_in_mid_game_is_asked_about_and_never_holds_a_key(url):
    name = view(url)["name"]
    with client(url) as table:
        assert "gives away every hand" in table.get(f"past/{name}/session.zip").json()["error"]
        export = zipfile.ZipFile(io.BytesIO(table.get(f"past/{name}/session.zip?with_deal=true").content))
    assert export.namelist() == [f"{name}/log.jsonl", f"{name}/session.json"]


def test_a_damaged_session_is_listed_with_its_fault(url, home):
    (broken := home / "sessions" / "broken").mkdir()
    (broken / "session.json").write_text("{")
    (broken / "log.jsonl").touch()
    with client(url) as table:
        listed = {game["name"]: game for game in table.get("past").json()}
        assert table.post("past/broken/resume").status_code == 400
    assert "damaged" in listed["broken"]["error"]
    assert listed[view(url)["name"]]["players"] == ["Ana", "Ben"]


def test_a_stream_is_previewed_then_refereed_and_outlasts_a_rematch(url):
    with Phone(lambda count: photo(2).image ^ (count % 2), fps=8) as phone, client(url) as table:
        camera = table.post("setup/camera", json={"stream": f"{phone.address}/video?password=hush"})
        assert "hush" not in camera.text
        assert table.post("setup/look").json()["found"]["measured"]["board_cm"] == [90, 60]
        assert table.get(f"setup/cameras/{camera.json()['chosen']}/preview.jpg").content.startswith(b"\xff\xd8")
        connections = len(phone.passwords)
        start(url)
        for _ in range(2):
            with news(url) as heard:
                game = next(
                    game for text in heard if text and len((game := json.loads(text)["game"])["table"]["seats"]) == 2
                )
            assert {seat["name"] for seat in game["table"]["seats"]} == {"Red", "Blue"}
            assert table.get("game/board.jpg").status_code == 200
            table.post("game/rematch", json={"name": game["name"]})
        assert len(phone.passwords) == connections
        assert table.get(f"past/{game['name']}/time-lapse.webm").headers["content-type"] == "video/webm"
        table.post("setup/camera", json={})
        table.post("game/leave")
