"""Writes a file so that a failure leaves the old one as it was."""

import os
from pathlib import Path

from calibration.errors import CalibrationError


def write_whole(path: Path, content: bytes) -> None:
    draft = path.parent / f".inkref-{os.getpid()}.part"
    try:
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise CalibrationError(f"Cannot write {path}: {error.strerror}. Check the folder and the name.") from None
