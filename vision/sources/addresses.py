"""A camera's address as people paste it. Any part of it but the host and port may hold a password."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from vision.errors import VisionError

SCHEMES = ("http", "https", "rtsp", "rtsps")
RTSP_PORTS = ("554", "8554")
EXAMPLE = "http://192.168.1.20:8080/video"
LONGEST = 2000

_SCHEME = re.compile(r"([a-zA-Z][\w+.-]+)://|((?i:https?|rtsps?)):[/\\]")  # as a path, it has lost a slash
_HOST = r"(?P<host>[\w-]+(?:\.[\w-]+)*|\[[0-9a-fA-F:.]+\])(?::(?P<port>[1-9]\d{0,4}))?(?P<rest>[/\\?#].*)?"
_PLAIN = re.compile(rf"(?:(?P<login>[^/?#]*)@)?{_HOST}", re.DOTALL)
_ANY_LOGIN = re.compile(rf"(?P<login>[^/:]*:.*)@{_HOST}", re.DOTALL)
_WITHOUT_SCHEME = re.compile(
    r"""[^/\\:]{2,}:.*@.+                          # a name and a password
      | (\d{1,3}\.){3}\d{1,3}(:\d+)?([/\\?].*)?   # a numeric host
      | [\w.-]{2,}:\d+([/\\?].*)?                 # a host and a port
      | [\w-]+(\.[\w-]+)+[/\\?].*=.*              # a named host, and settings""",
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: str | None
    rest: str = field(repr=False)
    login: tuple[str, str] | None = field(repr=False)

    def __str__(self) -> str:
        return f"{self.host}:{self.port}" if self.port else self.host

    def url(self, with_login: bool) -> str:
        login = ":".join(quote(part, safe="") for part in self.login) + "@" if with_login and self.login else ""
        return f"{self.scheme}://{login}{self}{self.rest}"


def is_address(text: str) -> bool:
    text = text.strip()[:LONGEST]
    return bool(_SCHEME.match(text) or _WITHOUT_SCHEME.fullmatch(text)) and not os.path.lexists(text)


def shown(text: str) -> str:
    """Whatever was typed, fit to show or to store: of an address, only the host and port."""
    if not is_address(text):
        return text
    try:
        return str(_split(text))
    except VisionError:
        return "that address"


def parse_address(text: str) -> Address:
    address = _split(text)
    if address.scheme not in SCHEMES:
        raise VisionError(f"A stream's URL begins with http, https, rtsp or rtsps, as in {EXAMPLE}.")
    return address


def _split(text: str) -> Address:
    """People do not escape the / # ? and @ in their passwords, so a URL parser would take part of one for the host."""
    text = text.strip()
    begins = _SCHEME.match(text)
    after = text[begins.end() if begins else 0 :] if len(text) <= LONGEST else ""
    plain, loose = _PLAIN.fullmatch(after), _ANY_LOGIN.fullmatch(after)
    parts = plain or loose
    if plain and loose and "@" in (plain["rest"] or "") and not re.search(r"[.\[]|^localhost$", plain["host"]):
        if not plain["login"]:
            raise VisionError("That URL can be read two ways. In a password, write / as %2F, # as %23 and @ as %40.")
        parts = loose
    if parts is None or int(parts["port"] or 0) > 2**16 - 1:
        raise VisionError(f"That is not a whole URL. Copy it from the camera app; it looks like {EXAMPLE}.")
    scheme = (begins[1] or begins[2]).lower() if begins else "rtsp" if parts["port"] in RTSP_PORTS else "http"
    name, _, password = (parts["login"] or "").partition(":")
    login = (unquote(name), unquote(password)) if parts["login"] else None
    return Address(scheme, parts["host"], parts["port"], parts["rest"] or "/", login)
