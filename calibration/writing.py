"""Writes a file so that a failure or a power cut leaves the old one as it was."""

import os
import secrets
from pathlib import Path

from calibration.errors import CalibrationError


def write_whole(path: Path, content: bytes, *, private: bool = False) -> None:
    """A `private` file can be read only by its owner."""
    draft = path.parent / f".inkref-{secrets.token_hex(8)}.part"
    mode = 0o600 if private else 0o666
    try:
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise CalibrationError(f"Cannot write {path}: {error.strerror}. Check the folder and the name.") from None
