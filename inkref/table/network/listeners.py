"""The sockets that the table listens on. Each has a server on a thread of its own, which leaves the main one free."""

import asyncio
import errno
import socket
import threading
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from inkref.errors import RequestError

USUAL_PORT = 8770
PORTS_TRIED = 20
LOOPBACK = "127.0.0.1"
MOST_MESSAGE_BYTES = 1024  # on a socket, where pages send nothing
GRACE_S = 3  # for requests to finish when inkref stops


class Listeners:
    def __init__(self, port: int | None) -> None:
        """The first takes `port`, if one is given. Later ones count on from it, so a restart finds them the same."""
        self._port = port
        self._servers: list[tuple[uvicorn.Server, threading.Thread]] = []

    @property
    def serving(self) -> bool:
        return all(thread.is_alive() for _, thread in self._servers)

    def open(self, app: ASGIApp, address: str, certificate: Path | None = None) -> str:
        """Returns its origin, which is an HTTPS one if there is a certificate."""
        config = uvicorn.Config(
            app,
            lifespan="off",
            log_level="warning",
            access_log=False,  # paths hold keys
            proxy_headers=False,
            server_header=False,
            ws_max_size=MOST_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=GRACE_S,
            ssl_certfile=certificate,
        )
        config.load()
        listener, server = self._listen(address), uvicorn.Server(config)
        thread = threading.Thread(target=_run, args=(server, listener), name="server", daemon=True)
        origin = f"{'https' if certificate else 'http'}://{address}:{listener.getsockname()[1]}"
        thread.start()
        self._servers.append((server, thread))
        return origin

    def close(self) -> None:
        for server, _ in self._servers:
            server.should_exit = True
        for _, thread in self._servers:
            thread.join(GRACE_S + 1)

    def _listen(self, address: str) -> socket.socket:
        first = USUAL_PORT if self._port is None else self._port
        exact = first == 0 or (self._port is not None and not self._servers)
        for port in [first] if exact else range(first, min(first + PORTS_TRIED, 2**16)):
            try:
                listener = socket.create_server((address, port))
            except OSError as error:
                if error.errno == errno.EADDRNOTAVAIL:
                    raise RequestError(f"{address} is not an address of this machine. Check --address.") from None
                why = (error.strerror or "").partition(" (")[0]  # Python adds the address in brackets
            else:
                # Connections inherit it. Without it, each small answer waits 40 ms for the last one's receipt.
                listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                return listener
        raise RequestError(f"Cannot listen on port {first}: {why}. Choose another with --port.")


def _run(server: uvicorn.Server, listener: socket.socket) -> None:
    # Windows' usual loop, the proactor, closes the listening socket for good when one accept fails.
    with listener, asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(server.serve([listener]))
