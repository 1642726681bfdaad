"""`inkref demo`: the table page, on the sample games."""

from contextlib import closing
from typing import Annotated

import typer

from inkref.sessions.folder import sessions_home
from inkref.table.network.listeners import USUAL_PORT
from inkref.table.serving import serve, settings_folder
from inkref.table.table import Table

PortOption = Annotated[
    int | None,
    typer.Option(
        metavar="N", min=0, max=65535, help=f"{USUAL_PORT} or the next free one, unless given. 0 is any free port."
    ),
]
NoBrowserOption = Annotated[bool, typer.Option("--no-browser", help="Only print the address.")]


def run(port: PortOption = None, no_browser: NoBrowserOption = False) -> None:
    """Watch a sample game in the browser, stop it, and settle a dispute of your own. It needs no camera or board."""
    with closing(Table(sessions_home(), settings_folder())) as table:
        serve(table, port, not no_browser, view="#demo")
