"""The real command, a browser on its page, and a phone's stream of whatever is being filmed."""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from queue import Empty, Queue
from urllib.parse import urlsplit

import httpx
from playwright.sync_api import Browser, Page, expect

from calibration.arrays import Picture
from tools.footage.film import Film
from tools.phone import Phone
from tools.screenshots import LAPTOP, PATIENCE_MS, PHONE, running
from vision.sources.frames import Frame

COMMAND = ("play", "--share", "--address", "127.0.0.1")
RESTING_FRAMES = 4  # shown in turn while nothing happens, since one repeated is a frozen camera


class Stage(ExitStack):
    def __init__(self, browser: Browser, film: Film, home: Path, shots: Path) -> None:
        super().__init__()
        self.film, self._browser, self._home, self._shots = film, browser, home, shots
        self._frames: Queue[Picture] = Queue(2 * round(film.fps))
        self._pages: dict[str, Page] = {}
        self._faults: list[str] = []
        self._watched, self._steps = True, 0
        self._rest()
        self._camera = self.enter_context(Phone(self._look, film.fps))
        self._server = self.enter_context(running(home, *COMMAND))
        self.page = self._open("laptop", self._server.url, LAPTOP)

    def ask(self, route: str) -> dict:
        return httpx.get(f"{self._server.base}api/{route}", timeout=PATIENCE_MS / 1000, trust_env=False).json()

    def press(self, name: str) -> None:
        self.page.get_by_role("button", name=name).first.click()

    def choose_camera(self) -> None:
        self.press("A camera app")
        self.page.get_by_label("The address that the app shows").fill(self._camera.url)
        self.press("Connect")
        self.press("Next")

    def take_seat(self, seat: int) -> Page:
        return self._open("phone", self.ask("links")["seats"][seat]["url"], PHONE)

    def show(self, frames: Iterable[Frame]) -> None:
        """Returns once the camera has been sent them, and a moment's stillness."""
        for frame in chain(frames, self.film.wait(1)):
            if self._watched:
                self._frames.put(frame.picture, timeout=PATIENCE_MS / 1000)
        self._rest()
        while not self._frames.empty():
            time.sleep(0.1)

    def step(self, name: str, says: str = "", asks: str = "") -> None:
        """Waits until the page says that, and asks that or else nothing. Then saves a picture of every page."""
        self._steps += 1
        try:
            expect(self.page.locator("#page")).to_contain_text(says)
            expect(self.page.locator(".question")).to_have_text([re.compile(re.escape(asks))] if asks else [])
            assert not self._faults, self._faults
        finally:
            for label, page in self._pages.items():
                page.screenshot(path=self._shots / f"{self._steps:02d}-{name.replace(' ', '-')}-{label}.png")
        print(f"ok  {name}", flush=True)

    @contextmanager
    def camera_off(self) -> Iterator[None]:
        self._camera.state, self._watched = "off", False
        expect(self.page.locator(".trouble")).to_be_visible()
        yield
        self._camera.state, self._watched = "on", True
        expect(self.page.locator(".trouble")).to_have_count(0)

    @contextmanager
    def killed(self) -> Iterator[None]:
        """Afterwards it is resumed."""
        self._server.process.kill()
        self._server.process.wait()
        self._watched = False
        expect(self.page.locator(".lost")).to_be_visible()
        yield
        port = str(urlsplit(self._server.url).port)
        self._server = self.enter_context(running(self._home, *COMMAND, "--resume", "last", "--port", port))
        self._watched = True
        expect(self.page.locator(".lost")).to_have_count(0)

    def _open(self, label: str, url: str, size: dict) -> Page:
        self._pages[label] = page = self._browser.new_page(**size, reduced_motion="reduce")
        self.callback(page.context.close)
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self._faults.append(error.stack))
        page.goto(url)
        return page

    def _rest(self) -> None:
        self._resting = [frame.picture for frame in self.film.wait(RESTING_FRAMES / self.film.fps)]

    def _look(self, count: int) -> Picture:
        try:
            return self._frames.get_nowait()
        except Empty:
            return self._resting[count % RESTING_FRAMES]
