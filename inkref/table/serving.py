"""Starts the server, says where it is, and opens the browser."""

import os
import secrets
import signal
import sys
import threading
import webbrowser
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urljoin

import platformdirs
from fastapi import FastAPI

from inkref.table.app import build_app
from inkref.table.awake import StayAwake
from inkref.table.guard import Guard
from inkref.table.keys import Keys
from inkref.table.network.listeners import LOOPBACK, Listeners
from inkref.table.network.sharing import Sharing
from inkref.table.table import Table

STOP_SIGNALS = ("SIGTERM", "SIGHUP", "SIGBREAK")  # each system has some of them


def settings_folder() -> Path:
    """INKREF_SETTINGS moves it, as for a second table on one machine."""
    return Path(os.environ.get("INKREF_SETTINGS") or platformdirs.user_config_path("inkref", appauthor=False))


def serve(
    table: Table,
    port: int | None,
    browser: bool,
    *,
    view: str = "",
    shared: bool = False,
    address: str | None = None,
    keep_keys: bool = False,
) -> None:
    """Returns on Ctrl+C, and when the terminal closes or the system asks, so that the caller can close the table.

    `address` is where phones reach the table once it is shared, from the start or from the page.
    """
    app = build_app(table)
    with closing(Listeners(port)) as listeners, closing(StayAwake()) as awake, suppress(KeyboardInterrupt):
        app.state.sharing = sharing = Sharing(app, table, listeners, address, keep_keys)
        url = sharing.start().table if shared else _own_link(app, listeners, table.setup.folder)
        _stop_as_on_ctrl_c()
        print(f"The table is at {url}{view}", flush=True)
        if shared:
            print("That link runs the whole game, so keep it to yourself. Players scan their codes on the page.")
        print("Press Ctrl+C to stop.", flush=True)
        if browser and _has_display():
            threading.Thread(target=webbrowser.open, args=(_good_once(app, url) + view,), daemon=True).start()

        def going_on() -> bool:
            awake.during(table.playing and (table.playing.name, table.playing.live.snapshot.version))
            return listeners.serving

        table.cameras.main_thread.work_while(going_on)


def _own_link(app: FastAPI, listeners: Listeners, settings: Path) -> str:
    """This computer's other users can reach the port too. The key is kept, so that a bookmark goes on working."""
    keys = Keys.kept_in(settings / "own-secret", renew=False)
    return f"{listeners.open(Guard(app, keys.identify), LOOPBACK)}/k/{keys.table}/"


def _good_once(app: FastAPI, url: str) -> str:
    """A link that leads to `url` once, for the browser's command line, which other users can read."""
    app.state.openings[token := secrets.token_urlsafe()] = url
    return urljoin(url, f"/open/{token}")


def _stop_as_on_ctrl_c() -> None:
    for name in STOP_SIGNALS:
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:  # nohup stands
            signal.signal(number, signal.default_int_handler)


def _has_display() -> bool:
    """Without one, Python would start a text browser in this terminal."""
    return sys.platform != "linux" or any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
