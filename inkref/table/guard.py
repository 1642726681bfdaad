"""Every request and socket passes here first: its Host, its Origin, its key and its size."""

import ipaddress
import re
from collections.abc import Callable

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from inkref.table.keys import Visitor

MOST_BODY_BYTES = 256 * 1024  # a tap with a long outline takes 20 kB, and a deck file may be no more than this
MOST_PHOTO_BYTES = 32 * 2**20
MOST_FRAME_BYTES = 4 * 2**20  # a 4K frame takes 2 MB
LARGER_BODIES = {"photo": MOST_PHOTO_BYTES, "frame": MOST_FRAME_BYTES}  # by the last word of the path
OLD_KEY = "This link does not open this table, or its game is over. Scan the code on the table's screen again."
NO_KEY = "This address lacks the table's key. Open the whole link that inkref printed when it started."

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # the address holds the key
    "X-Content-Type-Options": "nosniff",
}

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9.-]+))(?::\d{1,5})?")
_KEYED = re.compile(r"/k/([\w-]+)(/.*)?", re.DOTALL)


class Guard:
    def __init__(self, app: ASGIApp, identify: Callable[[str], Visitor | None]) -> None:
        self._app, self._identify = app, identify

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers.setdefault("Cache-Control", "no-store" if "/api/" in scope["path"] else "no-cache")
            await send(message)

        if (refusal := self._refusal(scope)) is None:
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            status, why = refusal
            for_script = "/api/" in scope["path"]
            response = JSONResponse({"error": why}, status) if for_script else PlainTextResponse(why, status)
            await response(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        """With no reason to refuse, it notes in `scope` who is asking."""
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if not _is_own(host):
            return 403, "inkref does not answer to that name. Use the address that it printed."
        elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        # A link in a chat or a QR scanner may open the page itself, and nothing else.
        opening = headers.get("sec-fetch-dest") == "document" and "/api/" not in scope["path"]
        origin = f"{'https' if scope['scheme'] in ('https', 'wss') else 'http'}://{host}"
        if headers.get("origin", origin) != origin or (elsewhere and not opening):
            return 403, "Only the table's own page may ask that."
        keyed = _KEYED.fullmatch(scope["path"])
        visitor, scope["root_path"] = (self._identify(keyed[1]), f"/k/{keyed[1]}") if keyed else (None, "")
        # A wrong link still gets the page's files, which hold no secret, so that the page can say what to do.
        if visitor is None and (scope["type"] != "http" or "/api" in scope["path"].removeprefix(scope["root_path"])):
            return 403, OLD_KEY if keyed else NO_KEY
        scope["visitor"] = visitor
        return _too_large(headers, scope["path"])


def _is_own(host: str) -> bool:
    """Another site can point its own name at this machine, but cannot make a browser send a bare address."""
    if not (found := _HOST.fullmatch(host)):
        return False
    try:
        return bool(ipaddress.ip_address(found[1] or found[2]))
    except ValueError:
        return found[2] == "localhost"


def _too_large(headers: Headers, path: str) -> tuple[int, str] | None:
    """The server never passes on more than the stated length, so a body can be refused unread."""
    if "transfer-encoding" in headers:
        return 411, "Say how long the request is."
    most = LARGER_BODIES.get(path.rpartition("/")[2], MOST_BODY_BYTES)
    if int(headers.get("content-length", 0)) > most:
        limit = f"{most >> 20} MB" if most >> 20 else f"{most >> 10} kB"
        return 413, f"That is over the limit of {limit}. Send a smaller one."
    return None
