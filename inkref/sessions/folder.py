"""A session on disk: session.json, log.jsonl, calibration.yaml and frames/. Reading one changes nothing."""

import json
import os
import re
import shutil
import tempfile
import time
import weakref
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

import platformdirs

import sample_frames
from calibration.arrays import Picture
from calibration.file import load, save
from calibration.model import Calibration
from calibration.writing import rename, write_whole
from engine.errors import RulesError
from engine.records import from_record, to_record
from inkref.errors import RequestError
from inkref.games import spec_for
from inkref.games.spec import GameSpec
from inkref.referee.course import Course, Entry
from inkref.sessions.errors import SessionError
from inkref.sessions.log import MOST_LOG_BYTES, read_log
from vision.errors import VisionError
from vision.sources.photos import open_photo

FORMAT = "inkref-session"
VERSION = 1
HEADER, LOG, CALIBRATION, FRAMES = "session.json", "log.jsonl", "calibration.yaml", "frames"
MOST_HEADER_BYTES = 2**20  # the standard deck takes 15 kB
MOST_UNPACKED_BYTES = 8 * MOST_LOG_BYTES  # a long game's frames take about 100 MB
FRAME_NAME = re.compile(r"\d{1,9}\.jpg")
OWNERS_FOLDER, OWNERS_FILE = 0o700, 0o600  # the plan's seed gives away the deal
LAST = "last"  # names the game last played
NAMES_OFFERED = 3


@dataclass(frozen=True)
class _Header:
    format: str
    version: int
    game: str
    started: str
    plan: dict[str, Any]
    note: str = ""


@dataclass(frozen=True, eq=False)
class Stored:
    folder: Path
    game: str
    plan: Any
    started: str  # ISO 8601
    note: str  # for whoever opens it, such as that its frames are rendered
    entries: tuple[Entry, ...]
    log_bytes: int  # up to the end of the last whole entry

    @property
    def spec(self) -> GameSpec:
        return spec_for(self.game)

    def calibration(self) -> Calibration | None:
        path = self.folder / CALIBRATION
        return load(path) if path.exists() else None

    def frame_path(self, name: str) -> Path:
        if not FRAME_NAME.fullmatch(name):
            raise SessionError(f"{name[:40]!r} is not the name of a frame.")
        return self.folder / FRAMES / name

    def frame(self, name: str) -> Picture:
        try:
            return open_photo(self.frame_path(name))
        except VisionError:
            raise SessionError(f"{self.frame_path(name)} is missing or damaged. Restore it from a copy.") from None

    def course(self, entries: int | None = None) -> Course:
        """The game after that many entries, or all of them."""
        try:
            course = Course(self.spec.referee, self.plan)
        except (RulesError, RequestError) as error:
            raise SessionError(f"{self.folder / HEADER} describes a game that cannot be played: {error}") from None
        for entry in self.entries[:entries]:
            self.enter(course, entry)
        return course

    def enter(self, course: Course, entry: Entry) -> None:
        try:
            course.enter(entry)
        except (RulesError, RequestError) as error:
            raise SessionError(f"Entry {entry.number} of {self.folder / LOG} breaks today's rules: {error}") from None


def sessions_home() -> Path:
    return platformdirs.user_data_path("inkref", appauthor=False) / "sessions"


def find_sessions(home: Path) -> list[Path]:
    """The session folders directly under `home`, the last played first."""
    logs = [header.with_name(LOG) for header in home.glob(f"[!.]*/{HEADER}")]
    return [log.parent for log in sorted(filter(Path.is_file, logs), key=lambda log: -log.stat().st_mtime_ns)]


def mark_played(folder: Path) -> None:
    """Makes it the `last`, even if no move follows."""
    with suppress(OSError):
        os.utime(folder / LOG, ns=(time.time_ns(),) * 2)


def sample_sessions() -> list[Path]:
    return sorted(find_sessions(Path(sample_frames.__file__).parent))


def locate(name: Path, home: Path | None = None, samples: bool = True) -> Path:
    """A session's folder, from its path, a saved game's name, `last` or a sample's name."""
    if (name / HEADER).is_file() or len(name.parts) != 1:
        return name
    home = home or sessions_home()
    saved, shipped = find_sessions(home), sample_sessions() if samples else []
    if name.name == LAST and not saved:
        raise SessionError(f"There is no saved game in {home}. Start one with inkref play.")
    known = {it.name: it for it in (*saved, *shipped)} | ({LAST: saved[0]} if saved else {})
    if name.name in known or name.exists():
        return known.get(name.name, name)
    names = [it.name for it in (*saved[:NAMES_OFFERED], *shipped)]
    advice = f"Give a session's folder, or one of: {', '.join(names)}." if names else "Give a session's folder."
    raise SessionError(f"There is no session {name}. {advice}")


def unused_folder(home: Path, game: str) -> Path:
    name = f"{datetime.now():%Y-%m-%d-%H%M}-{game}"
    folders = (home / (f"{name}-{nth}" if nth > 1 else name) for nth in count(1))
    return next(folder for folder in folders if not folder.exists())


def create(
    folder: Path,
    game: str,
    plan: Any,
    calibration: Calibration | None = None,
    note: str = "",
    add: Callable[[Path], None] = lambda folder: None,
) -> None:
    """The folder appears whole or not at all, with the files that `add` writes, and only its owner can open it."""
    spec_for(game).referee.open(plan)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SessionError(f"{folder} already exists, so it was left alone. Resume it, or choose another name.")
    header = _Header(FORMAT, VERSION, game, datetime.now().astimezone().isoformat("T", "seconds"), {}, note)
    content = json.dumps(to_record(header) | {"plan": to_record(plan)}, indent=1).encode()
    if len(content) > MOST_HEADER_BYTES:
        raise SessionError(
            f"The rules and deck are over the limit of {MOST_HEADER_BYTES // 2**20} MB. Use fewer cards."
        )
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".inkref-", dir=folder.parent) as scratch:
            draft = Path(scratch) / "session"
            draft.mkdir(OWNERS_FOLDER)
            (draft / FRAMES).mkdir(OWNERS_FOLDER)
            write_private(draft / HEADER, content)
            write_private(draft / LOG, b"")
            if calibration is not None:
                keep_calibration(calibration, draft / CALIBRATION)
            add(draft)
            if folder.exists():
                folder.rmdir()
            rename(draft, folder)
    except OSError as error:
        raise SessionError(f"Cannot start a session in {folder}: {error.strerror}. Choose another folder.") from None


def read(folder: Path) -> Stored:
    """`folder` may also be the session's header or log, as when one is dragged onto a terminal, or an export."""
    if is_export(folder):
        return _read_export(folder)
    if folder.name in (HEADER, LOG) and folder.is_file():
        folder = folder.parent
    fields = _read_header(folder)
    try:
        header: _Header = from_record(_Header, fields)
        referee = spec_for(header.game).referee
        plan = from_record(referee.plan_type, header.plan)
    except RulesError as error:
        raise SessionError(f"{folder / HEADER} is damaged. {str(error).rstrip('.')}. Restore it from a copy.") from None
    except RequestError as error:
        raise SessionError(str(error)) from None
    entries, log_bytes = read_log(folder / LOG, referee.call_type)
    return Stored(folder, header.game, plan, header.started, header.note, tuple(entries), log_bytes)


def write_private(path: Path, content: bytes) -> None:
    write_whole(path, content, private=True)


def keep_calibration(calibration: Calibration, path: Path) -> None:
    save(calibration, path)
    with suppress(OSError):  # a memory stick may have no permissions
        path.chmod(OWNERS_FILE)


def is_export(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def is_exported(name: str) -> bool:
    """Whether a file, named from its session's folder, is part of the game itself. Keys and cameras are not."""
    folder, _, frame = name.partition("/")
    return name in (HEADER, LOG, CALIBRATION) or (folder == FRAMES and FRAME_NAME.fullmatch(frame) is not None)


def _read_export(path: Path) -> Stored:
    """It is unpacked into a temporary folder, which lasts as long as what is returned."""
    scratch = Path(tempfile.mkdtemp(prefix="inkref-"))
    try:
        _unpack(path, scratch / path.name)
        stored = read(scratch / path.name)
    except BaseException as error:
        shutil.rmtree(scratch, ignore_errors=True)
        if isinstance(error, SessionError):
            raise SessionError(str(error).replace(str(scratch / path.name), str(path))) from None
        raise
    weakref.finalize(stored, shutil.rmtree, scratch, ignore_errors=True)
    return stored


def _unpack(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            tops = [name.removesuffix(HEADER) for name in archive.namelist() if name.rpartition("/")[2] == HEADER]
            if len(tops) != 1:
                raise SessionError(f"{path} holds {len(tops)} sessions. Give one that the table page exported.")
            inside = {it.filename.removeprefix(tops[0]): it for it in archive.infolist()}
            wanted = {name: it for name, it in inside.items() if it.filename.startswith(tops[0]) and is_exported(name)}
            if sum(it.file_size for it in wanted.values()) > MOST_UNPACKED_BYTES:
                raise SessionError(f"{path} unpacks to over the limit of {MOST_UNPACKED_BYTES // 2**30} GB.")
            (folder / FRAMES).mkdir(parents=True)
            for name, member in wanted.items():
                with archive.open(member) as packed, (folder / name).open("wb") as file:
                    shutil.copyfileobj(packed, file)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):  # the last is a password, or a rare compression
        raise SessionError(f"{path} is not a zip file that inkref can open. Export the game again.") from None


def _read_header(folder: Path) -> dict[str, Any]:
    path = folder / HEADER
    if not folder.exists():
        raise SessionError(f"There is no session {folder}. Check the name.")
    if not path.is_file():
        raise SessionError(f"{folder} is not a session. Name a folder that has a {HEADER} in it.")
    if path.stat().st_size > MOST_HEADER_BYTES:
        raise SessionError(f"{path} is over the limit of {MOST_HEADER_BYTES // 2**20} MB, so it was not read.")
    try:
        fields = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise SessionError(f"{path} is damaged: it is not JSON ({error}). Restore it from a copy.") from None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise SessionError(f"{path} is not an inkref session's, or is damaged. Restore it from a copy.")
    if isinstance(version := fields.get("version"), int) and version > VERSION:
        raise SessionError(f"{folder} is a version {version} session, and this inkref reads {VERSION}. Update inkref.")
    return fields
