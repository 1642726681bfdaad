"""A browser as the camera: its frames a second at 1080p, and how soon a call follows the hand's leaving.

python -m tools.benchmarks.phone [--calls 3]

Chromium plays a rendered board as its camera and sends it over HTTPS on loopback, while the real command referees it.
It exits 1 if a target is missed. The two share this machine's cores, and times are by the clock, so run it on an idle
machine; each one's CPU time is given beside them.
"""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import httpx
import numpy as np
from playwright.sync_api import Browser, Page

from tools.benchmarks.table import cpu_s, tap
from tools.fake_camera import Film, filming
from tools.render.camera import FULL_HD, Camera
from tools.render.drawings import draw, territory
from tools.render.photo import photograph
from tools.render.scene import Board, Person
from tools.screenshots import PHONE, chromium, running

TARGET_FPS, TARGET_CALL_S = 8, 1.5
CAMERA_FPS, COUNTING_S, DRAWING_S, PATIENCE_S = 15, 10, 2, 60
BOARD_CM = (120, 90)
DECK = "objects:\n  - {name: Cannon, power: 4, range: 10, size: 8, copies: 40}\n"
HOMES = [territory((30, 45), "red", size_cm=10), territory((90, 45), "blue", size_cm=10)]
ROUND_HOME_CM = ((0, -12), (0, 12), (12, 0), (-12, 0))


def filmed(drawings: list, people: tuple = ()) -> np.ndarray:
    return photograph(Board(BOARD_CM, drawings, people=people), Camera(FULL_HD, 8)).image


def browser_cpu_s(browser: Browser) -> float:
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return sum(process["cpuTime"] for process in processes)


def frames_sent(phone: Page) -> int:
    return phone.evaluate("performance.getEntriesByType('resource').filter((it) => it.name.includes('/frame')).length")


def until(table: httpx.Client, ready) -> dict:
    deadline = time.monotonic() + PATIENCE_S
    while not ready(game := table.get("game").json()["game"]):
        if time.monotonic() > deadline:
            raise RuntimeError(f"The referee did not see the rendered board. {game['trouble'] or ''}")
        time.sleep(0.05)
    return game


def set_up(table: httpx.Client, phone: Page) -> None:
    table.post("setup/camera", json={"browser": True}).raise_for_status()
    phone.goto(table.post("setup/share", json={}).json()["secure_camera"])
    phone.get_by_text("The table sees this.").wait_for(timeout=1000 * PATIENCE_S)
    table.post("setup/scale", json={"size": "120x90", "size_is": "inner"}).raise_for_status()
    table.put("setup/files/deck?name=deck.yaml", content=DECK).raise_for_status()
    table.post("setup/start").raise_for_status()
    tap(table, until(table, lambda game: len(game["table"]["seats"]) == len(HOMES)), kind="begin")


def call_s(table: httpx.Client, film: Film, drawings: list) -> float:
    """One turn, which adds to `drawings`."""
    game, turn = until(table, bool), len(drawings) - len(HOMES)
    seat = game["table"]["to_move"]
    home = next(it for it in HOMES if it.colour in game["table"]["seats"][seat]["pens"])
    at_cm = tuple(np.add(home.centre_cm, ROUND_HOME_CM[turn // 2]))
    drawings.append(draw("cannon", at_cm, home.colour, size_cm=6, seed=turn).at_gap(home, 1))
    busy, clear = filmed(drawings, (Person((at_cm[0] + 12, 75), at_cm),)), filmed(drawings)
    tap(table, game, kind="choose_card", seat=seat, card="Cannon")
    film.show(busy)
    time.sleep(DRAWING_S)
    film.show(clear)
    left_t = time.monotonic()
    game = until(table, lambda game: len(game["table"]["drawings"]) == len(drawings))
    waited_s = time.monotonic() - left_t
    if game["table"]["to_move"] == seat:
        tap(table, game, kind="end_turn", seat=seat)
    return waited_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=3, choices=range(1, 2 * len(ROUND_HOME_CM) + 1))
    calls = parser.parse_args().calls
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        film = Film(home / "film.y4m", filmed(drawings := [*HOMES]), CAMERA_FPS)
        server = stack.enter_context(running(home, "play", "--address", "127.0.0.1"))
        table = stack.enter_context(httpx.Client(base_url=f"{server.url}api/", timeout=60, trust_env=False))
        browser = stack.enter_context(filming(stack.enter_context(chromium()), film))
        set_up(table, phone := browser.new_page(**PHONE, ignore_https_errors=True))

        phone.evaluate("performance.clearResourceTimings(), performance.setResourceTimingBufferSize(1e4)")
        began, before = time.monotonic(), np.array([cpu_s(server.process.pid), browser_cpu_s(browser)])
        time.sleep(COUNTING_S)
        frames, seconds = frames_sent(phone), time.monotonic() - began
        inkref_ms, browser_ms = 1000 * ([cpu_s(server.process.pid), browser_cpu_s(browser)] - before) / frames
        print(f"{frames / seconds:.1f} frames a second at 1080p (target {TARGET_FPS}).")
        print(f"  CPU a frame: inkref {inkref_ms:.0f} ms, refereeing included; the browser {browser_ms:.0f} ms.")
        waits_s = [call_s(table, film, drawings) for _ in range(calls)]
    print(f"A call after the hand leaves: {', '.join(f'{it:.2f}' for it in waits_s)} s (target {TARGET_CALL_S}).")
    sys.exit(int(frames / seconds < TARGET_FPS or max(waits_s) > TARGET_CALL_S))


if __name__ == "__main__":
    main()
