"""Starts the server, says where it is, and opens the browser."""

import errno
import ipaddress
import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import ifaddr
import platformdirs
import uvicorn

from inkref.errors import RequestError
from inkref.table.app import build_app
from inkref.table.keys import Keys
from inkref.table.table import Table

USUAL_PORT = 8770
PORTS_TRIED = 20
LOOPBACK = "127.0.0.1"
MOST_MESSAGE_BYTES = 1024  # on a socket, where pages send nothing
VIRTUAL_ADAPTERS = ("docker", "br-", "virbr", "veth", "vmnet", "vbox", "utun", "tun", "wg", "virtual", "vmware")


def settings_folder() -> Path:
    """INKREF_SETTINGS moves it, as for a second table on one machine."""
    return Path(os.environ.get("INKREF_SETTINGS") or platformdirs.user_config_path("inkref", appauthor=False))


def share(table: Table, address: str | None, renew_keys: bool) -> str:
    """Gives the table its keys, and returns the address that phones should use."""
    address = address or _address_on_network()
    table.keys = Keys.kept_in(table.setup.folder / "secret", renew_keys)
    return address


def serve(table: Table, port: int | None, browser: bool, address: str = LOOPBACK, view: str = "") -> None:
    """Returns on Ctrl+C."""
    with _listen(address, port) as listener:
        table.address = f"http://{address}:{listener.getsockname()[1]}"
        url = table.address + (f"/k/{table.keys.table}/" if table.keys else "/") + view
        config = uvicorn.Config(
            build_app(table),
            lifespan="off",
            log_level="warning",
            access_log=False,  # paths hold keys
            proxy_headers=False,
            server_header=False,
            ws_max_size=MOST_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=3,
        )
        print(f"The table is at {url}", flush=True)
        if table.keys:
            print("That link runs the whole game, so keep it to yourself. Players scan their codes on the page.")
        print("Press Ctrl+C to stop.", flush=True)
        if browser and _has_display():
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(address: str, port: int | None) -> socket.socket:
    for each in range(USUAL_PORT, USUAL_PORT + PORTS_TRIED) if port is None else [port]:
        try:
            listener = socket.create_server((address, each))
        except OSError as error:
            if error.errno == errno.EADDRNOTAVAIL:
                raise RequestError(f"{address} is not an address of this machine. Check --address.") from None
            why = (error.strerror or "").partition(" (")[0]  # Python adds the address in brackets
        else:
            # Connections inherit it. Without it, each small answer waits 40 ms for the last one's receipt.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise RequestError(f"Cannot listen on port {port or USUAL_PORT}: {why}. Choose another with --port.")


def _has_display() -> bool:
    """Without one, Python would start a text browser in this terminal."""
    return sys.platform != "linux" or any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))


def _address_on_network() -> str:
    """The likeliest to be the Wi-Fi: a real adapter before a virtual one, and a home network's range first."""
    found = [
        (any(word in adapter.nice_name.lower() for word in VIRTUAL_ADAPTERS), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and _is_local_network(ipaddress.IPv4Address(ip.ip))
    ]
    if not found:
        raise RequestError("This machine is on no local network. Join the phones' Wi-Fi, or give --address.")
    return min(found)[2]


def _is_local_network(address: ipaddress.IPv4Address) -> bool:
    return address.is_private and not (address.is_loopback or address.is_link_local)
