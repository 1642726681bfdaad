"""A session's log: one JSON line for each entry, only ever added to.

An entry counts once its whole line is on disk. Whatever follows the last whole line was never announced, so a
reader passes over it and the next writer cuts it off.
"""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from calibration.writing import sync
from engine.errors import RulesError
from engine.records import from_record, to_record
from inkref.referee.course import Entry
from inkref.sessions.errors import SessionError

MOST_LOG_BYTES = 256 * 2**20  # a long game takes about one megabyte
MOST_LINE_BYTES = 16 * 2**20


def read_log(path: Path, call_type: Any) -> tuple[list[Entry], int]:
    """The entries, and how many bytes they take."""
    if not path.is_file():
        raise SessionError(f"{path} is missing, and a session cannot be read without its log. Restore it from a copy.")
    if path.stat().st_size > MOST_LOG_BYTES:
        raise SessionError(f"{path} is over {MOST_LOG_BYTES // 2**20} MB, which is more than any game's log.")
    entries: list[Entry] = []
    whole_bytes = 0
    lines = path.read_bytes().splitlines(keepends=True)
    for place, line in enumerate(lines, 1):
        if line.strip():
            try:
                fields = _parse(line)
            except ValueError as error:
                # A power cut can leave the end of a line on disk without its middle, as zeros.
                if place == len(lines) and (b"\0" in line or not line.endswith(b"\n")):
                    break
                raise _damaged(path, place, str(error)) from None
            try:
                entries.append(_entry(fields, call_type))
            except RulesError as error:
                raise _damaged(path, place, str(error)) from None
            if entries[-1].number != len(entries):
                raise _damaged(path, place, f"entry {len(entries)} should be here")
        whole_bytes += len(line)
    return entries, whole_bytes


class LogWriter:
    def __init__(self, path: Path, whole_bytes: int) -> None:
        self._file = path.open("r+b", buffering=0)
        self._whole_bytes = whole_bytes
        self._file.seek(max(whole_bytes - 1, 0))
        # An editor may have saved the last line without its end.
        self._lead = b"\n" if whole_bytes and self._file.read(1) != b"\n" else b""

    def append(self, entry: Entry) -> None:
        """Returns once the entry is on disk. If it raises an `OSError`, the log is as it was."""
        fields = to_record(replace(entry, calls=())) | {"calls": [to_record(call) for call in entry.calls]}
        line = self._lead + json.dumps(fields, separators=(",", ":"), allow_nan=False).encode() + b"\n"
        if len(line) > MOST_LINE_BYTES:
            raise SessionError("That is too much ink to record as one move.")
        try:
            self._file.truncate(self._whole_bytes)
            self._file.seek(self._whole_bytes)
            rest = memoryview(line)
            while rest:
                rest = rest[self._file.write(rest) :]
            sync(self._file.fileno())
        except OSError:
            with suppress(OSError):
                self._file.truncate(self._whole_bytes)
            raise
        self._whole_bytes += len(line)
        self._lead = b""

    def close(self) -> None:
        self._file.close()


def _parse(line: bytes) -> Any:
    if len(line) > MOST_LINE_BYTES:
        raise ValueError("it is too long")
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON") from None


def _entry(fields: Any, call_type: Any) -> Entry:
    entry: Entry = from_record(Entry, fields)
    return replace(entry, calls=tuple(from_record(call_type, call) for call in entry.calls))


def _damaged(path: Path, line: int, why: str) -> SessionError:
    return SessionError(
        f"{path} is damaged at line {line} ({why.rstrip('.')}). Restore it from a copy, "
        "or delete that line and those after it to keep the game up to there."
    )
