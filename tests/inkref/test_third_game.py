"""A game that is no part of inkref is played at the table, replayed and playtested, through its `GameSpec` alone."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest
from typer.testing import CliRunner

from inkref.cli.main import build
from inkref.games import GAMES
from inkref.table.app import build_app
from inkref.table.guard import Guard
from inkref.table.keys import Visitor
from inkref.table.table import Table
from tests.inkref import tiny_game


@pytest.fixture(autouse=True)
def known(monkeypatch):
    monkeypatch.setitem(GAMES, "matches", tiny_game.__name__)


def last_line(*words):
    done = CliRunner().invoke(build([words[0]]), [*words, "--json"], catch_exceptions=False)
    return json.loads(done.stdout.splitlines()[-1])


class InProcess(httpx.BaseTransport):
    """Another process would not know this game."""

    def __init__(self, app):
        self._app = httpx.ASGITransport(app)

    def handle_request(self, request):
        async def answered():
            answer = await self._app.handle_async_request(request)
            return httpx.Response(answer.status_code, headers=answer.headers, content=await answer.aread())

        with ThreadPoolExecutor() as other:  # Playwright may have left a loop running on this thread
            return other.submit(asyncio.run, answered()).result()


def test_it_is_played_listed_played_again_and_replayed(tmp_path):
    with closing(Table(tmp_path / "sessions", tmp_path / "settings")) as table:
        app = Guard(build_app(table), lambda _: Visitor("table"))
        page = httpx.Client(transport=InProcess(app), base_url="http://localhost/k/any/api/")
        page.post("setup", json={"game": "matches", "choices": {"matches": 5}}).raise_for_status()
        page.post("setup/start").raise_for_status()
        while (game := page.get("game").json()["game"])["winners"] is None:
            tapped = {"name": game["name"], "version": game["version"], "tap": game["actions"][-1]["tap"]}
            page.post("game/tap", json=tapped).raise_for_status()
        charm = page.get("game/seats/0").json()["charm"]
        page.post("game/rematch", json={"name": game["name"]}).raise_for_status()
        assert page.get("game/seats/0").json()["charm"] not in (charm, None)
        assert page.get("past").json()[0]["winners"] == ["Bo"]
        assert page.get(f"past/{game['name']}/1").json()["table"]["left"] == 2
    told = last_line("replay", str(tmp_path / "sessions" / game["name"]))
    assert (told["game"], told["moves"], told["winners"]) == ("matches", 2, ["Bo"])


def test_it_is_playtested():
    told = last_line("playtest", "matches", "--games", "8", "--players", "2", "--jobs", "1")
    assert told["wins_by_seat"] == [6, 2]
