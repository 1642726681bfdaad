"""`inkref play`: the table page, for set-up and a refereed game."""

import ipaddress
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from inkref.cli.demo import NoBrowserOption, PortOption
from inkref.sessions.folder import locate, sessions_home
from inkref.table.serving import LOOPBACK, serve, settings_folder, share
from inkref.table.table import Table
from vision.sources.opening import KINDS_OF_SOURCE


def run(
    source: Annotated[
        str | None, typer.Option(metavar="CAMERA", help=f"{KINDS_OF_SOURCE} Unless given, the page asks.")
    ] = None,
    resume: Annotated[
        str | None, typer.Option(metavar="SESSION", help="Go on with a game: its folder, its name, or last.")
    ] = None,
    shared: Annotated[bool, typer.Option("--share", help="Let phones on this network join, by QR code.")] = False,
    address: Annotated[
        str | None, typer.Option(metavar="IP", help="With --share: this machine's address on the phones' network.")
    ] = None,
    sessions: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where games are kept. Your data folder unless given.")
    ] = None,
    video: Annotated[
        bool, typer.Option("--video", help="Also keep the camera's whole video in the session, room and all.")
    ] = False,
    port: PortOption = None,
    no_browser: NoBrowserOption = False,
) -> None:
    """Open the table page: choose a camera, find the board, and play a refereed game."""
    if address is not None:
        _check_address(address, shared)
    if sessions is not None and sessions.exists() and not sessions.is_dir():
        raise typer.BadParameter(f"{sessions} is a file, not a folder.", param_hint="--sessions")
    with closing(Table(sessions or sessions_home(), settings_folder(), video)) as table:
        if source is not None:
            table.setup.choose_camera(source)
        if resume is not None:
            table.resume(locate(Path(resume), table.shelf.home, samples=False), source)
        listen_at = share(table, address, renew_keys=resume is None) if shared else LOOPBACK
        serve(table, port, not no_browser, listen_at)


def _check_address(address: str, shared: bool) -> None:
    if not shared:
        raise typer.BadParameter("It needs --share.", param_hint="--address")
    try:
        usable = not ipaddress.IPv4Address(address).is_unspecified
    except ValueError:
        usable = False
    if not usable:
        raise typer.BadParameter("Give the address that phones should use, as in 192.168.1.20.", param_hint="--address")
