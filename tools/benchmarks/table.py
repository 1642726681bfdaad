"""How quickly the table answers: taps with eight pages connected and a camera running, and the set-up preview.

python -m tools.benchmarks.table [--taps 100]

The real command watches a rendered 1080p board, which a loopback stream repeats 30 times a second. It exits 1 if a
target is missed. Times are by the clock, so run it on an idle machine; the server's CPU time is given beside them.
"""

import argparse
import os
import re
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import cv2
import httpx
import numpy as np
from shapely.geometry import mapping
from websockets.sync.client import connect

from engine.draw.options import Options
from engine.draw.ring import propose_ring
from tools.phone import Phone
from tools.render.camera import FULL_HD, Camera
from tools.render.drawings import draw, territory
from tools.render.photo import photograph
from tools.render.scene import Board
from tools.screenshots import running

TAP_TARGET_MS, PREVIEW_TARGET_FPS = 100, 15
STREAM_FPS, PREVIEW_S, BETWEEN_TAPS_S = 30, 6, 0.2
BOARD_CM = (120, 90)
PENS = ("red", "blue", "green", "black", "orange", "purple")
SKETCHES = ("cannon", "castle", "dragon", "tank")


def filmed(drawings: list) -> list[bytes]:
    """Two frames that differ by a little noise, or the source would be taken for frozen."""
    picture = photograph(Board(BOARD_CM, drawings), Camera(FULL_HD, 8)).image
    return [cv2.imencode(".jpg", picture ^ flip, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes() for flip in (0, 1)]


def cpu_s(pid: int) -> float:
    """Not a number except on Linux."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return float("nan")
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def preview_fps(table: httpx.Client, camera: int) -> tuple[float, int]:
    """Asks for frames one after another, as the page does."""
    seen, frames, began = "0", 0, time.monotonic()
    while time.monotonic() - began < PREVIEW_S:
        answer = table.get(f"setup/cameras/{camera}/preview.jpg", params={"seen": seen})
        seen, frames = answer.headers["X-Frame"], frames + (answer.status_code == 200)
    return frames / (time.monotonic() - began), frames


def wait_for(table: httpx.Client, ready) -> dict:
    for _ in range(120):
        if ready(game := table.get("game").json()["game"]):
            return game
        time.sleep(0.5)
    raise RuntimeError("The referee did not see the rendered board.")


def tap(table: httpx.Client, game: dict, **move: object) -> None:
    answer = table.post("game/tap", json={"name": game["name"], "version": game["version"], "tap": move})
    game |= answer.raise_for_status().json()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--taps", type=int, default=100)
    taps = parser.parse_args().taps
    centres_cm = propose_ring(BOARD_CM, len(PENS), Options(territory_gap_cm=25)).centres_cm
    homes = [territory(at, pen, size_cm=10) for at, pen in zip(centres_cm, PENS, strict=True)]
    armies = [
        (seat, draw(name, (x + dx, y + dy), PENS[seat], size_cm=6, seed=seat))
        for seat, (x, y) in enumerate(centres_cm)
        for name, (dx, dy) in zip(SKETCHES, ((-10, 0), (10, 0), (0, -10), (0, 10)), strict=True)
    ]
    frames, full = filmed(homes), filmed(homes + [drawing for _, drawing in armies])

    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        address = stack.enter_context(Phone(lambda count: frames[count % len(frames)], STREAM_FPS)).url
        server = stack.enter_context(running(Path(home), "play", "--share", "--address", "127.0.0.1"))
        table = stack.enter_context(httpx.Client(base_url=f"{server.url}api/", timeout=60, trust_env=False))
        camera = table.post("setup/camera", json={"stream": address}).json()["chosen"]
        table.post("setup/scale", json={"size": "120x90", "size_is": "inner"}).raise_for_status()
        table.post("setup/look").raise_for_status()
        before_s = cpu_s(server.process.pid)
        fps, count = preview_fps(table, camera)
        frame_ms = 1000 * (cpu_s(server.process.pid) - before_s) / count
        print(f"Preview: {fps:.1f} frames a second (target {PREVIEW_TARGET_FPS}), {frame_ms:.0f} ms of CPU a frame.")

        choices = {"players": len(PENS), "deck": "standard", "rules": {"territory_gap_cm": "off", "scale": "1"}}
        table.post("setup", json={"hands": "phones", "choices": choices}).raise_for_status()
        table.post("setup/start").raise_for_status()
        tap(table, wait_for(table, lambda game: len(game["table"]["seats"]) == len(PENS)), kind="begin")
        frames[:] = full
        wait_for(table, lambda game: game["questions"])
        for seat, drawing in armies:
            lasso = {"shape": mapping(drawing.shape.convex_hull.buffer(0.3, 2))}
            tap(table, wait_for(table, bool), kind="add_object", owner=seat, card="Cannon", outline=lasso)
        game = wait_for(table, bool)
        target = game["table"]["drawings"][-1]["id"]

        links = [seat["url"] for seat in table.get("links").json()["seats"]] + [server.url] * 2
        sockets = [link.replace("http", "ws") + "api/news" for link in links]
        pages = [stack.enter_context(connect(socket, proxy=None, max_size=None)) for socket in sockets]
        size_kb = len(pages[0].recv()) / 1000
        answered_ms, shown_ms, cpu_ms = [], [], []
        for nth in range(taps):
            time.sleep(BETWEEN_TAPS_S)
            began, before_s = time.monotonic(), cpu_s(server.process.pid)
            tap(table, game, kind="correct", target=target, power=1 + nth % 2)
            answered_ms.append(1000 * (time.monotonic() - began))
            for page in pages:
                while not re.search(f'"version":{game["version"]},', page.recv(30)):
                    pass
            shown_ms.append(1000 * (time.monotonic() - began))
            cpu_ms.append(1000 * (cpu_s(server.process.pid) - before_s))

    print(f"{taps} taps, {len(game['table']['drawings'])} drawings, {len(pages)} pages, {size_kb:.0f} kB a message:")
    rows = {"answered": answered_ms, "on every page": shown_ms, "the server's CPU meanwhile, camera included": cpu_ms}
    for name, times_ms in rows.items():
        print(f"  {name}: median {np.median(times_ms):.0f} ms, p95 {np.percentile(times_ms, 95):.0f} ms")
    print(f"  Target: on every page within {TAP_TARGET_MS} ms at p95.")
    sys.exit(int(fps < PREVIEW_TARGET_FPS or np.percentile(shown_ms, 95) >= TAP_TARGET_MS))


if __name__ == "__main__":
    main()
