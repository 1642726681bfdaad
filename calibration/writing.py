"""Writes every file that inkref makes: whole or not at all, and never over one of the user's own.

An output carries a mark, in a place that its format's readers pass over. The mark holds a digest of the rest, so a
file that the user has since edited counts as theirs.
"""

import hashlib
import os
import secrets
import struct
import sys
import time
import zlib
from collections.abc import Callable
from pathlib import Path

from calibration.errors import CalibrationError

RENAME_WAITS_S = (0.05, 0.1, 0.2, 0.4, 0.8)  # on Windows, a virus scanner holds a new file for a moment
MOST_MARKED_BYTES = 2**30  # a larger file is not read to look for the mark


class WriteError(CalibrationError):
    """A file was not written. The message says why, and what to do."""


def write_output(path: Path, content: bytes, *, force: bool = False, private: bool = False) -> None:
    """For a file whose name the user chose, or that goes in their folder. `force` replaces any file."""
    marked = _marked(content, path.suffix)
    if not (path.is_file() and path.stat().st_size == len(marked) and path.read_bytes() == marked):
        check_output(path, force=force)
    write_whole(path, marked, private=private)


def check_output(path: Path, *, force: bool = False) -> None:
    """Refuses now what `write_output` would refuse, so that no long job is run for nothing."""
    if not path.parent.is_dir():
        raise WriteError(f"Cannot write {path}: there is no folder {path.parent}. Check the folder and the name.")
    if path.exists() and not path.is_file():
        raise WriteError(f"Cannot write {path}: it is not a file. Choose another name.")
    if path.exists() and not force and not _is_ours(path):
        raise WriteError(
            f"{path} exists and is not as inkref wrote it, so it was left alone. "
            "Choose another name, or add --force to replace it."
        )


def write_whole(path: Path, content: bytes, *, private: bool = False) -> None:
    """For inkref's own folders. A failure or a power cut leaves the old file. Only its owner reads a `private` one."""
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".inkref-{secrets.token_hex(8)}.part")
    mode = 0o600 if private else 0o666
    try:
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(content)
                file.flush()
                sync(file.fileno())
            rename(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise WriteError(f"Cannot write {path}: {error.strerror}. Check the folder and the name.") from None


def rename(draft: Path, target: Path) -> None:
    """Moves a file or a folder into place, so that the new name survives a power cut."""
    for wait_s in RENAME_WAITS_S:
        try:
            draft.replace(target)
            break
        except PermissionError:
            time.sleep(wait_s)
    else:
        draft.replace(target)
    if os.name == "posix":  # Windows cannot open a folder, and has no need to
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            sync(folder)
        except OSError:
            pass  # some network drives cannot sync a folder, and the file itself is in place
        finally:
            os.close(folder)


def sync(descriptor: int) -> None:
    """Returns when the drive has the data. On macOS `fsync` only reaches the drive's cache."""
    if sys.platform == "darwin":
        import fcntl

        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError:
            pass  # network drives do not offer it
    os.fsync(descriptor)


def _png_text(mark: bytes) -> bytes:
    chunk = b"tEXtComment\0" + mark
    return struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))


def _jpeg_comment(mark: bytes) -> bytes:
    return b"\xff\xfe" + struct.pack(">H", len(mark) + 2) + mark


# For each format: how it wraps a comment, and how many bytes of its own ending must come after one.
_COMMENTS: dict[str, tuple[Callable[[bytes], bytes], int]] = {
    ".png": (_png_text, 12),
    ".jpg": (_jpeg_comment, 2),
    ".jpeg": (_jpeg_comment, 2),
    ".gif": (lambda mark: b"\x21\xfe" + bytes([len(mark)]) + mark + b"\0", 1),
    ".webp": (lambda mark: mark, 0),
    ".pdf": (lambda mark: b"%" + mark + b"\n%%EOF\n", 0),
    ".svg": (lambda mark: b"<!-- " + mark + b" -->\n", 0),
    ".mp4": (lambda mark: struct.pack(">I", len(mark) + 8) + b"free" + mark, 0),
    ".avi": (lambda mark: b"JUNK" + struct.pack("<I", len(mark)) + mark, 0),
    ".webm": (lambda mark: b"\xec" + bytes([0x80 | len(mark)]) + mark, 0),
    ".yaml": (lambda mark: b"# " + mark + b"\n", 0),
    ".yml": (lambda mark: b"# " + mark + b"\n", 0),
}


def _marked(content: bytes, suffix: str) -> bytes:
    """A format with no comments, such as CSV, stays as it is, and is replaced only by the same content."""
    wrap, ending = _COMMENTS.get(suffix.lower(), (lambda _: b"", 0))
    mark = b"Made by inkref: " + hashlib.sha256(content).hexdigest()[:16].encode()
    cut = len(content) - ending
    return content[:cut] + wrap(mark) + content[cut:]


def _is_ours(path: Path) -> bool:
    size = path.stat().st_size
    if size == 0:  # as `mktemp` leaves one
        return True
    if size > MOST_MARKED_BYTES or path.suffix.lower() not in _COMMENTS:
        return False
    data = path.read_bytes()
    cut = size - _COMMENTS[path.suffix.lower()][1]
    content = data[: cut - len(_marked(b"", path.suffix))] + data[cut:]
    return _marked(content, path.suffix) == data
