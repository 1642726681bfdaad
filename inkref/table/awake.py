"""Keeps this computer awake during a game, in which nobody may touch it for an hour."""

import ctypes
import os
import subprocess
import sys
import time
from contextlib import suppress

ABANDONED_S = 30 * 60  # with no move for this long, the computer may sleep
ES_CONTINUOUS, ES_SYSTEM_REQUIRED, ES_DISPLAY_REQUIRED = 0x80000000, 0x1, 0x2

# Each ends with inkref, however inkref ends: caffeinate watches its process, and cat a pipe from it.
INHIBITORS = {
    "darwin": ["caffeinate", "-d", "-i", "-w", str(os.getpid())],
    "linux": ["systemd-inhibit", "--what=idle:sleep", "--who=inkref", "--why=A game is being refereed", "cat"],
}


class StayAwake:
    """For one thread only, since Windows keeps such a request by thread."""

    def __init__(self) -> None:
        self._moment: object = None
        self._moved_t = 0.0
        self._holding = False
        self._inhibitor: subprocess.Popen[bytes] | None = None

    def during(self, moment: object) -> None:
        """`moment` changes with each move, and is None when there is no game."""
        if moment != self._moment:
            self._moment, self._moved_t = moment, time.monotonic()
        wanted = moment is not None and time.monotonic() - self._moved_t < ABANDONED_S
        if wanted != self._holding:
            self._holding = wanted
            self._hold(wanted)

    def close(self) -> None:
        self.during(None)

    def _hold(self, wanted: bool) -> None:
        if sys.platform == "win32":
            state = ES_CONTINUOUS | (ES_SYSTEM_REQUIRED | ES_DISPLAY_REQUIRED if wanted else 0)
            ctypes.windll.kernel32.SetThreadExecutionState(ctypes.c_uint(state))
        elif wanted and sys.platform in INHIBITORS:
            with suppress(OSError):  # not every Linux has systemd
                nowhere = subprocess.DEVNULL
                self._inhibitor = subprocess.Popen(
                    INHIBITORS[sys.platform], stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere
                )
        elif self._inhibitor:
            with self._inhibitor:
                self._inhibitor.terminate()
            self._inhibitor = None
