"""`inkref play`: the table page, for set-up and a refereed game."""

import ipaddress
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Annotated

import typer

from calibration.yaml_text import read_limited
from inkref.cli.demo import NoBrowserOption, PortOption
from inkref.errors import USER_ERRORS, RequestError
from inkref.games import GAMES, spec_for
from inkref.games.setup import Upload
from inkref.sessions.folder import locate, sessions_home
from inkref.table.guard import MOST_BODY_BYTES
from inkref.table.serving import serve, settings_folder
from inkref.table.setup import Setup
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
        str | None, typer.Option(metavar="IP", help="This machine's address on the phones' network, if it has several.")
    ] = None,
    rules: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A house-rule file for set-up to begin with, for either game.")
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
        _check_address(address)
    if sessions is not None and sessions.exists() and not sessions.is_dir():
        raise typer.BadParameter(f"{sessions} is a file, not a folder.", param_hint="--sessions")
    if rules is not None and resume is not None:
        raise typer.BadParameter("A game that is resumed keeps its own rules.", param_hint="--rules")
    with closing(Table(sessions or sessions_home(), settings_folder(), video)) as table:
        if shared:  # sharing that is switched on later may be only for a camera, and must not hide the hands
            table.setup.usual_hands = "phones"
        if source is not None or rules is not None:
            table.setup.for_new_game()
        if rules is not None:
            _use_rules(table.setup, rules)
        if resume is not None:
            folder = locate(Path(resume), table.shelf.home, samples=False)
            with table.cameras.lend(source) if source else nullcontext():  # one that is not there is an error
                table.resume(folder, source)
        elif source is not None:
            table.setup.finder.choose(source)
        serve(table, port, not no_browser, shared=shared, address=address, keep_keys=resume is not None)


def _use_rules(setup: Setup, path: Path) -> None:
    """For the game that can read them, trying first the one that was last set up."""
    upload, errors = Upload(name=str(path), content=read_limited(path, "house-rule file", MOST_BODY_BYTES)), []
    for game in sorted(GAMES, key=lambda name: name != setup.game_name):
        try:
            return setup.use_file("rules", upload, game)
        except USER_ERRORS as error:
            errors.append(f"{spec_for(game).title} cannot use it. {error}")
    raise RequestError("\n".join(errors))


def _check_address(address: str) -> None:
    try:
        usable = not ipaddress.IPv4Address(address).is_unspecified
    except ValueError:
        usable = False
    if not usable:
        raise typer.BadParameter("Give the address that phones should use, as in 192.168.1.20.", param_hint="--address")
