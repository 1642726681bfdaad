"""Small files that only their owner may read: the links' secret, and a set-up that may hold a stream's password."""

import os
import tempfile
from pathlib import Path


def write_private(path: Path, content: bytes) -> None:
    """A failure leaves the old file as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(prefix=".inkref-", dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
