"""A game being played: a camera's sights and people's taps join one queue, which has one writer.

with LiveGame(folder) as game:                 # after folder.create(), or to resume
    game.watch(open_source("0"))               # or not: every move can be tapped
    game.listen(lambda snapshot: ...)
    game.tap({"kind": "end_turn", "seat": 0}, version=game.snapshot.version).result()
"""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from calibration.model import Calibration
from inkref.errors import USER_ERRORS
from inkref.referee.calls import Eye, Look
from inkref.sessions.bots import Bots
from inkref.sessions.errors import SessionError
from inkref.sessions.folder import CALIBRATION, keep_calibration
from inkref.sessions.session import FAULT, Session
from inkref.sessions.snapshot import Snapshot
from inkref.sessions.video import VideoRecorder
from vision.sources.frames import Frame, Source

RETRY_DISK_S = 2.0

_log = logging.getLogger(__name__)


class LiveGame:
    """Any thread may use it. Listeners are called on the writer's thread, after the entry is on disk."""

    def __init__(self, folder: Path) -> None:
        self._session = Session(folder)
        self.stored = self._session.stored  # the plan, the calibration and the stored frames
        self.snapshot = self._session.snapshot
        self._writer = ThreadPoolExecutor(1, "referee")
        self._listeners: list[Callable[[Snapshot], None]] = []
        self._camera: tuple[Source, threading.Thread] | None = None
        self._eye: Eye | None = None
        self._eye_trouble: str | None = None
        self._source_trouble: str | None = None
        self.video_fault: str | None = None  # why a video that was asked for stopped
        self._closed = threading.Event()
        self._retrier = threading.Thread(target=self._retry_disk, name="disk", daemon=True)
        self._retrier.start()
        self._bot_fault: tuple[int, str] | None = None  # with the version at which it holds
        self._bots = Bots(lambda *move: self.tap(*move).result(), self._tell_of_bot)
        self._bots.hear(self.snapshot)

    def listen(self, listener: Callable[[Snapshot], None]) -> None:
        self._listeners.append(listener)

    def tap(self, tap: Any, seat: int | None = None, version: int | None = None) -> Future[Snapshot]:
        """The future raises what refused the tap, one of `USER_ERRORS`. Pass the `version` that the tapper saw."""
        return self._queue(lambda: self._session.tap(tap, seat, version))

    def see(self, look: Look | None) -> Future[Snapshot]:
        """None says that there is no camera any more."""
        return self._queue(lambda: self._session.see(look))

    def watch(self, source: Source, calibration: Calibration | None = None, video: bool = False) -> None:
        """Takes over `source`, in place of any other. `calibration` is for a camera that is not the stored one."""
        stored = self.stored
        try:
            eye = stored.spec.open_eye(stored.plan, calibration or stored.calibration())
            if calibration is not None and not (stored.folder / CALIBRATION).exists():
                keep_calibration(calibration, stored.folder / CALIBRATION)
        except BaseException:
            source.close()
            raise
        self.stop_watching()
        self._eye = eye
        self._queue(lambda: None).result()  # so that the eye hears how the game stands
        recorder = VideoRecorder(stored.folder) if video else None
        thread = threading.Thread(target=self._run_camera, args=(source, eye, recorder), name="camera", daemon=True)
        self._camera = source, thread
        thread.start()

    def stop_watching(self) -> None:
        if self._camera:
            self._stop_camera()
            self.see(None).result()

    def wait_for_source(self) -> None:
        """Returns when a video or a folder of photos has been read to its end."""
        if self._camera:
            self._camera[1].join()

    def close(self) -> None:
        if not self._closed.is_set():
            self._bots.close()
            self._stop_camera()  # and nothing is judged without it, so its questions stay open for a resume
            self._closed.set()
            self._retrier.join()
            self._writer.shutdown()
            self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _stop_camera(self) -> None:
        if self._camera:
            (source, thread), self._camera = self._camera, None
            source.close()
            thread.join()
            self._eye = self._eye_trouble = self._source_trouble = None

    def _queue(self, job: Callable[[], None]) -> Future[Snapshot]:
        def run() -> Snapshot:
            try:
                job()
            finally:
                self._announce()
            return self.snapshot

        try:
            return self._writer.submit(run)
        except RuntimeError:
            raise SessionError("This game has been closed. Resume it to go on.") from None

    def _announce(self) -> None:
        now = self._session.snapshot
        if heard := getattr(self._eye, "heard", None):  # an eye that learns from corrections must know of their undoing
            heard(now.record)
        of_bot = self._bot_fault[1] if self._bot_fault and self._bot_fault[0] == now.version else None
        troubles = dict.fromkeys(filter(None, [now.trouble, self._eye_trouble, of_bot, self.video_fault]))
        self.snapshot = replace(now, trouble=" ".join(troubles) or None, source_trouble=self._source_trouble)
        for listener in (*self._listeners, self._bots.hear):
            try:
                listener(self.snapshot)
            except Exception:  # one broken page must not stop the game, or the other pages
                _log.exception("A listener failed.")

    def _run_camera(self, source: Source, eye: Eye, recorder: VideoRecorder | None) -> None:
        try:
            for item in source:
                if isinstance(item, Frame):
                    if recorder and not self._record(recorder, item):
                        recorder = None
                    self._tell(self._take(item, eye), None)
                else:
                    self._tell(None, item.message)
        except (*USER_ERRORS, OSError) as error:
            self._tell(None, str(error))
        finally:
            if recorder:
                self._record(recorder, None)

    def _record(self, recorder: VideoRecorder, frame: Frame | None) -> bool:
        """None ends the video. Returns whether it is whole so far; the judging goes on either way."""
        try:
            recorder.add(frame.picture, frame.t) if frame else recorder.close()
        except SessionError as error:
            self.video_fault = str(error)
            self._queue(lambda: None).result()
            return False
        return True

    def _take(self, frame: Frame, eye: Eye) -> str | None:
        """Returns the trouble, if there is any. The camera waits for the verdict, so that sights cannot pile up."""
        try:
            if look := eye.watch(frame.picture, frame.t, frame.still, self.snapshot.record):
                self.see(look).result()
            elif self._eye_trouble == FAULT:
                return FAULT
        except USER_ERRORS as error:
            return str(error)
        except Exception:  # the game goes on by hand, and the next sight may be an easier one
            _log.exception("A frame could not be judged.")
            return FAULT
        return eye.trouble

    def _tell(self, of_eye: str | None, of_source: str | None) -> None:
        if (of_eye, of_source) != (self._eye_trouble, self._source_trouble):
            self._eye_trouble, self._source_trouble = of_eye, of_source
            self._queue(lambda: None).result()

    def _tell_of_bot(self, fault: str) -> None:
        self._bot_fault = self.snapshot.version, fault
        self._queue(lambda: None).result()

    def _retry_disk(self) -> None:
        while not self._closed.wait(RETRY_DISK_S):
            if self._session.disk_trouble:
                self._queue(self._session.judge)
