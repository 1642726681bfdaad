"""Lets phones in: from the start, or once the host asks for it on the page.

Everything on the phones' network needs a key. Seats stay on HTTP, since Safari refuses a socket under a self-signed
certificate. HTTPS is for the camera's key alone.
"""

import threading
from dataclasses import dataclass

from starlette.types import ASGIApp

from inkref.errors import RequestError
from inkref.table.guard import Guard
from inkref.table.keys import Keys, Visitor
from inkref.table.network.adapters import Network, networks
from inkref.table.network.listeners import Listeners
from inkref.table.table import Table

NO_NETWORK = "This computer is on no local network. Join the phones' Wi-Fi, or a phone's hotspot."


@dataclass(frozen=True)
class Links:
    table: str
    measure: str
    camera: str  # over HTTP: it says what the browser's warning will be, and takes photos
    secure_camera: str


class Sharing:
    def __init__(self, app: ASGIApp, table: Table, listeners: Listeners, address: str | None, keep_keys: bool) -> None:
        self._app, self._table, self._listeners = app, table, listeners
        self._given, self._keep_keys = address, keep_keys
        self._origins: dict[str, tuple[str, str]] = {}  # HTTP and HTTPS, by address
        self._starting = threading.Lock()
        self.address: str | None = None
        self.links: Links | None = None

    def networks(self) -> list[Network]:
        return [Network(address=self._given, adapter="--address")] if self._given else networks()

    def start(self, address: str | None = None) -> Links:
        """On the likeliest network, unless another is named. Phones that have joined on an earlier one stay."""
        known = [network.address for network in self.networks()]
        if address is not None and address not in known:
            raise RequestError("This computer is no longer on that network. Choose another.")
        if not known:
            raise RequestError(NO_NETWORK)
        with self._starting:
            table, address = self._table, address or known[0]
            keys = table.keys or Keys.kept_in(table.setup.folder / "secret", renew=not self._keep_keys)
            if address not in self._origins:
                self._origins[address] = self._listen(address)
            plain, secure = self._origins[address]
            table.keys, table.address, self.address = keys, plain, address
            self.links = Links(
                table=f"{plain}/k/{keys.table}/",
                measure=f"{plain}/k/{keys.measure}/",
                camera=f"{plain}/k/{keys.photos}/camera.html",
                secure_camera=f"{secure}/k/{keys.photos}/camera.html",
            )
        table.changed()
        return self.links

    def _listen(self, address: str) -> tuple[str, str]:
        from inkref.table.network.certificate import certificate_for  # slow to import, and most tables are not shared

        plain = self._listeners.open(Guard(self._app, self._table.identify), address)
        certificate = certificate_for(address, self._table.setup.folder / "certificates")
        return plain, self._listeners.open(Guard(self._app, self._identify_camera), address, certificate)

    def _identify_camera(self, key: str) -> Visitor | None:
        visitor = self._table.identify(key)
        return visitor if visitor and visitor.role == "photos" else None
