"""Kills `inkref play` again and again in mid-game, and checks that nothing which a page was told is lost.

python -m tools.benchmarks.kills [--kills 100]

The real command resumes each time. It watches a rendered board on a loopback stream, where the camera calls each new
drawing, and it is tapped all the while. Half the kills come just after a call by the camera, and half at any moment.
"""

import argparse
import json
import multiprocessing
import os
import re
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess
from pathlib import Path
from random import Random
from typing import Any

import cv2
import httpx
from websockets.exceptions import ConnectionClosed, InvalidMessage
from websockets.sync.client import connect

from inkref.cli import main as command
from inkref.sessions import folder
from tools.phone import Phone
from tools.render.camera import Camera
from tools.render.drawings import draw, territory
from tools.render.photo import photograph
from tools.render.scene import Board
from tools.screenshots import kept_under

BOARD_CM, STREAM_FPS = (90, 60), 10
PENS = ("red", "blue")
HOMES = [territory((x, 30), pen, size_cm=11) for x, pen in zip((20, 70), PENS, strict=True)]
OBJECTS = [
    draw("castle", (home_x + dx, 30 + dy), pen, size_cm=6).at_gap(home, 1)
    for dx, dy in ((0, -10), (0, 10))
    for home_x, pen, home in zip((20, 70), PENS, HOMES, strict=True)
]
DECK = "version: 1\nname: Castles\nobjects:\n  - {name: Castle, power: 1, range: 1, size: 8, copies: 24}\n"
BETWEEN_TAPS_S = 0.1
AFTER_A_CALL_S = 0.03  # about as long as it takes to tell a page and write the next entry
PATIENCE_S = 120

Told = tuple[str, int, tuple[str, ...], tuple[str, ...], str | None]  # session, entry, said, asked and frame


def play(home: Path, words: list[str]) -> None:
    os.environ.update(kept_under(home))
    sys.argv = ["inkref", "play", "--sessions", str(home / "sessions"), "--no-browser", *words]
    sys.stdout = (home / "printed.txt").open("w")
    command.main()


@contextmanager
def playing(home: Path, *words: str) -> Iterator[tuple[BaseProcess, httpx.Client]]:
    # A fork server has the imports ready, which would otherwise take most of the time.
    processes = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    processes.set_forkserver_preload(["inkref.cli.play", "inkref.games.draw.spec", "inkref.games.draw.eye", __name__])
    (printed := home / "printed.txt").write_text("")
    process = processes.Process(target=play, args=(home, [*words, "--port", "0"]))
    process.start()
    try:
        while not (link := re.search(r"(http://\S+)\n", printed.read_text())):
            assert process.is_alive(), "inkref did not resume"
            time.sleep(0.1)
        with httpx.Client(base_url=f"{link[1]}api/", timeout=PATIENCE_S, trust_env=False) as table:
            yield process, table
    finally:
        process.kill()
        process.join()


class Players:
    """They name a card, draw its object, and correct a territory's power over and over while they wait."""

    def __init__(self) -> None:
        pictures = [photograph(Board(BOARD_CM, HOMES + OBJECTS[:n]), Camera()).image for n in range(len(OBJECTS) + 1)]
        # Two frames that differ by a little noise, or the source would be taken for frozen.
        self._frames = [[cv2.imencode(".jpg", it ^ flip)[1].tobytes() for flip in (0, 1)] for it in pictures]
        self._drawn = 0
        self.told: set[Told] = set()

    def frame(self, count: int) -> bytes:
        return self._frames[self._drawn][count % 2]

    def play_until_killed(self, table: httpx.Client, at_a_call: threading.Timer) -> None:
        news = str(table.base_url).replace("http", "ws") + "news"
        killed = ConnectionClosed, InvalidMessage, ConnectionError  # the last two before the page has connected
        with suppress(*killed), connect(news, proxy=None, max_size=None) as page:
            game = self._hear(page.recv())
            while True:
                with suppress(httpx.TransportError):  # what the page had been sent by then still counts
                    self._act(table, game)
                due = time.monotonic() + BETWEEN_TAPS_S
                with suppress(TimeoutError):
                    while True:
                        calls = self.seen
                        game = self._hear(page.recv(max(due - time.monotonic(), 0))) or game
                        if self.seen > calls and at_a_call.ident is None:
                            at_a_call.start()
                            break

    @property
    def seen(self) -> int:
        return sum(frame is not None for *_, frame in self.told)

    def _hear(self, message: str | bytes) -> Any:
        game = message and json.loads(message)["game"]
        for it in game["entries"] if game else ():
            self.told.add((game["name"], it["number"], tuple(it["said"]), tuple(it["asked"]), it["frame"]))
        return game

    def _act(self, table: httpx.Client, game: Any) -> None:
        shown = game["table"]
        objects = sum(not each["territory"] for each in shown.get("drawings", ()))
        if objects == len(OBJECTS):
            self._drawn = 0
            table.post("game/rematch", json={"name": game["name"]})
            return
        self._drawn = objects + bool(shown.get("held"))
        if not game["begun"]:
            tap = {"kind": "begin", "any_gap": True}
        elif not shown["held"]:
            tap = {"kind": "choose_card", "seat": objects % 2, "card": "Castle"}
        else:
            tap = {"kind": "correct", "target": shown["drawings"][0]["id"], "power": 5 + game["version"] % 5}
        table.post("game/tap", json={"name": game["name"], "version": game["version"], "tap": tap})


def set_up(table: httpx.Client, stream: str) -> None:
    table.post("setup/camera", json={"stream": stream}).raise_for_status()
    table.post("setup/scale", json={"size": "{}x{}".format(*BOARD_CM), "size_is": "inner"}).raise_for_status()
    table.post("setup/look").raise_for_status()
    table.post("setup", json={"choices": {"players": len(PENS), "dealt": True}}).raise_for_status()
    table.put("setup/files/deck", params={"name": "deck.yaml"}, content=DECK).raise_for_status()
    table.post("setup/start").raise_for_status()


def kept(sessions: Path) -> set[Told]:
    """Each entry that is on the disk with its frame, in a log that the rules still accept."""
    found: set[Told] = set()
    for stored in map(folder.read, folder.find_sessions(sessions)):
        stored.course()
        whole = [it for it in stored.entries if not it.frame or stored.frame(it.frame).size]
        found |= {(stored.folder.name, it.number, it.said, it.asked, it.frame) for it in whole}
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    kills, dice, players = parser.parse_args().kills, Random(0), Players()
    with tempfile.TemporaryDirectory() as scratch, Phone(players.frame, STREAM_FPS) as camera:
        home, to_a_call_s = Path(scratch), 0.0
        with playing(home) as (_, table):
            set_up(table, camera.url)
        for nth in range(kills):
            with playing(home, "--resume", "last") as (process, table):
                began, calls = time.monotonic(), players.seen
                timer = threading.Timer(dice.uniform(0, to_a_call_s) if nth % 2 else PATIENCE_S, process.kill)
                timer.start()
                players.play_until_killed(table, threading.Timer(dice.uniform(0, AFTER_A_CALL_S), process.kill))
                timer.cancel()
                to_a_call_s = time.monotonic() - began
                assert nth % 2 or players.seen > calls, "the camera made no call"
        lost = players.told - kept(home / "sessions")
    print(f"Killed {kills} times with a camera running: {len(lost)} of {len(players.told)} announced entries lost.")
    print(f"  The camera made {players.seen} of them. Target: none lost.")
    sys.exit(bool(lost))


if __name__ == "__main__":
    main()
