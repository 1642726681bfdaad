"""Cameras on loan to a page. Nothing says when a page has gone, so each loan lapses unless it is asked for again."""

import threading
import time

from inkref.table.cameras import Camera, Cameras, Loan

SWEEP_S = 1.0


class Borrowing:
    def __init__(self, cameras: Cameras) -> None:
        self._cameras = cameras
        self._loans: dict[str, tuple[Loan, float]] = {}  # by text, with the time at which it lapses
        self._lock = threading.Lock()
        self._sweeping = False

    def borrow(self, text: str, seconds: float) -> Camera:
        loan = self._cameras.lend(text)
        with self._lock:
            old, until_t = self._loans.get(text, (None, 0.0))
            self._loans[text] = loan, max(until_t, time.monotonic() + seconds)
            if not self._sweeping:
                self._sweeping = True
                threading.Thread(target=self._sweep, name="loans", daemon=True).start()
        if old:
            old.close()
        return loan.camera

    def held(self) -> dict[str, Camera]:
        with self._lock:
            return {text: loan.camera for text, (loan, _) in self._loans.items()}

    def give_back(self, but: str | None = None) -> None:
        with self._lock:
            for text in self._loans.keys() - {but}:
                self._loans.pop(text)[0].close()

    def _sweep(self) -> None:
        while True:
            time.sleep(SWEEP_S)
            with self._lock:
                for text in [text for text, (_, until_t) in self._loans.items() if until_t < time.monotonic()]:
                    self._loans.pop(text)[0].close()
                if not self._loans:
                    self._sweeping = False
                    return
