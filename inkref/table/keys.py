"""Who is asking. A table's links each hold a key, made from one secret and the name of what it opens."""

import base64
import hmac
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from calibration.writing import WriteError, write_whole

SECRET_BYTES = 32
KEY_BYTES = 18  # 144 bits, and still a QR code that scans from across a table


@dataclass(frozen=True)
class Visitor:
    role: Literal["table", "seat", "photos", "measure"]  # "photos" can only send pictures
    key: str = ""  # a seat's is looked up afresh for each message, since the game may have changed


class Keys:
    def __init__(self, secret: bytes) -> None:
        self._secret = secret
        self.table, self.photos, self.measure = map(self._key, ("table", "photos", "measure"))

    @classmethod
    def kept_in(cls, path: Path, renew: bool) -> "Keys":
        """A resume keeps the last secret, so that other screens carry on. Any other start ends their links."""
        secret = path.read_bytes() if not renew and path.is_file() else b""
        if len(secret) != SECRET_BYTES:
            secret = secrets.token_bytes(SECRET_BYTES)
            with suppress(OSError, WriteError):  # then the links end with this run
                path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, secret, private=True)
        return cls(secret)

    def identify(self, key: str) -> Visitor | None:
        known = {self.table: Visitor("table"), self.photos: Visitor("photos"), self.measure: Visitor("measure")}
        return next((visitor for each, visitor in known.items() if same_key(key, each)), None)

    def _key(self, opens: str) -> str:
        digest = hmac.digest(self._secret, opens.encode(errors="replace"), "sha256")
        return base64.urlsafe_b64encode(digest[:KEY_BYTES]).decode()


def same_key(given: str, known: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), known.encode())
