"""Screenshots of the table page's demo, at laptop and phone sizes: python -m tools.screenshots FOLDER [--readme].

The browser tests start inkref and Chromium with the same functions. They save pictures of every other screen if
INKREF_SCREENSHOTS names a folder.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
from playwright.sync_api import Browser, Page, expect, sync_playwright

LAPTOP = {"viewport": {"width": 1440, "height": 860}}
SMALL_LAPTOP = {"viewport": {"width": 1280, "height": 800}}
TV = {"viewport": {"width": 1920, "height": 1080}}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
README_PICTURE = Path(__file__).parent.parent / "docs" / "table.jpg"
PATIENCE_MS = 60_000
# No name but loopback's resolves, so neither the page nor the browser itself can reach anything else.
CHROMIUM_FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--disable-gpu"]


@dataclass(frozen=True)
class Running:
    process: subprocess.Popen
    url: str  # as printed

    @property
    def base(self) -> str:
        return self.url.partition("#")[0]


def kept_under(home: Path) -> dict[str, str]:
    """The environment in which inkref keeps nothing of the user's own, on any system."""
    data = ["XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA", *(["HOME"] if sys.platform == "darwin" else [])]
    return {"INKREF_SETTINGS": str(home / "settings")} | dict.fromkeys(data, str(home))


@contextmanager
def running(home: Path, *words: str) -> Iterator[Running]:
    """The real command, with its settings and sessions under `home`."""
    sessions = ["--sessions", str(home / "sessions")] if words[0] == "play" else []
    port = [] if "--port" in words else ["--port", "0"]
    command = [sys.executable, "-m", "inkref", *words, *sessions, *port, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | kept_under(home)) as process:
        try:
            if not (line := process.stdout.readline()):
                raise RuntimeError("inkref stopped before it served anything.")
            yield Running(process, line.split()[-1])
        finally:
            process.kill()


def find_chromium() -> str | None:
    names = [os.environ.get("INKREF_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, filter(None, names))), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        try:
            yield browser
        finally:
            browser.close()


def tap_drawing(page: Page, id: str) -> None:
    page.locator(f'.drawing[data-id="{id}"]').press("Enter")


def closest_call(base: str, sample: str) -> tuple[int, str, str]:
    """The step, attacker and target of the sample's narrowest winning shot, on as full a board as it comes."""
    with httpx.Client(base_url=f"{base}api/past/{sample}/", timeout=60, trust_env=False) as client:
        tables = [client.get(str(step)).json()["table"] for step in range(client.get("0").json()["last_step"])]
    shots = [
        (
            round(shot["range_cm"] - shot["gap"]["cm"], 1),
            -len(table["drawings"]),
            step,
            shot["attacker"],
            shot["target"],
        )
        for step, table in enumerate(tables)
        for prospect in table.get("prospects", [])
        for shot in prospect["shots"]
        if prospect["wins"]
    ]
    return min(shots)[2:]


def show_dispute(page: Page, step: int, attacker: str, target: str) -> None:
    page.get_by_role("slider", name="Step").fill(str(step))
    expect(page.locator(".game")).to_have_attribute("data-step", str(step))
    tap_drawing(page, attacker)
    tap_drawing(page, target)
    expect(page.locator(".lens image")).to_be_attached()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--readme", action="store_true", help="also write docs/table.jpg")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, running(Path(home), "demo") as server, chromium() as browser:
        games = httpx.get(f"{server.base}api/past", timeout=60, trust_env=False).json()
        call = closest_call(server.base, next(game["name"] for game in games if game["game"] == "draw"))
        for name, size in (("laptop", LAPTOP), ("phone", PHONE)):
            page = browser.new_page(**size, reduced_motion="reduce")
            page.goto(server.url)
            show_dispute(page, *call)
            page.evaluate("document.activeElement.blur()")
            page.wait_for_load_state("networkidle")
            page.wait_for_timeout(2000)  # the step's own picture replaces the last one
            page.screenshot(path=given.folder / f"demo-{name}.png", full_page=True)
            if given.readme and size is LAPTOP:
                page.screenshot(path=README_PICTURE, quality=88)


if __name__ == "__main__":
    main()
