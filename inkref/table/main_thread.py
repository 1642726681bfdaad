"""Jobs that must run on the main thread, which is the only one from which macOS will ask to allow a camera."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

Result = TypeVar("Result")

IDLE_S = 0.5  # on Windows, Ctrl+C does not interrupt a wait


class MainThread:
    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._working = False

    def call(self, job: Callable[[], Result]) -> Result:
        """Waits for the result. Outside `work_while` there is no main thread to ask, and the caller does the job."""
        if not self._working or threading.current_thread() is threading.main_thread():
            return job()
        result: Future[Result] = Future()
        self._jobs.put((job, result))
        return result.result()

    def work_while(self, going_on: Callable[[], bool]) -> None:
        self._working = True
        try:
            while going_on():
                with suppress(Empty):
                    _do(*self._jobs.get(timeout=IDLE_S))
        finally:
            self._working = False
            while not self._jobs.empty():
                self._jobs.get()[1].cancel()


def _do(job: Callable[[], Result], result: Future[Result]) -> None:
    try:
        result.set_result(job())
    except Exception as error:
        result.set_exception(error)
    finally:
        result.cancel()  # after Ctrl+C, the caller must not wait for ever
