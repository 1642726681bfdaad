"""The `inkref` command. Only the chosen command's module is imported, so help and start-up stay quick."""

import importlib
import io
import os
import sys
from typing import Annotated

import typer

from inkref.cli.command import Command
from inkref.cli.output import answer, complain, explain
from inkref.errors import USER_ERRORS

# "print deck" is the function `run` in inkref/cli/print_deck.py.
COMMANDS = {
    "demo": "Open the table page on a sample game. It needs no camera or board.",
    "play": "Open the table page: set up, then play a refereed game.",
    "measure": "List the drawings in a photo, with their sizes and distances.",
    "dispute": "Rule on an attack in a photo, with a picture of why.",
    "look": "Show what the referee sees: the board's corners and the ink by colour.",
    "calibrate": "Find the board once, and save it for a camera that stays put.",
    "watch": "Report what is drawn and erased in front of a camera.",
    "doctor": "List the cameras, and say whether a picture is good enough.",
    "replay": "Read a recorded game again, and check it against its log.",
    "cards": "Read the playing cards in a photo.",
    "battle": "Settle one creature battle.",
    "playtest": "Let bots play, and report on length and balance.",
    "deck": "Check a Draw! deck, or save a copy to edit in a spreadsheet.",
    "print deck": "Make a PDF of the Draw! cards.",
    "print markers": "Make a PDF of markers, for a board whose frame is out of view.",
}


def build(words: list[str]) -> typer.Typer:
    """The application, with the command that `words` names loaded and the others only listed."""
    app = typer.Typer(
        help="A camera referee for games on a real whiteboard.",
        add_completion=False,
        callback=_before_any_command,
        context_settings={"help_option_names": ["-h", "--help"]},
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    printing = typer.Typer(help="Make PDFs to print.", no_args_is_help=True, rich_markup_mode=None)
    app.add_typer(printing, name="print")
    words = [word for word in words if word != "--"]
    for name, summary in COMMANDS.items():
        path = name.split()
        chosen = words[: len(path)] == path
        run = importlib.import_module(f"inkref.cli.{'_'.join(path)}").run if chosen else lambda: None
        (printing if len(path) > 1 else app).command(path[-1], cls=Command, short_help=summary)(run)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"inkref {version('inkref')}")
        raise typer.Exit


def _before_any_command(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Exit status: 0 done, 1 could not be done, 2 wrong usage."""
    # Our matrices are tiny, and idle BLAS threads spin on the cores that decoding and OpenCV need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console that lacks a character of a file's name must not lose the ruling over it.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        build(sys.argv[1:])(prog_name="inkref")
    except (*USER_ERRORS, OSError, MemoryError) as error:
        if "--json" in sys.argv:
            answer({"error": explain(error)}, "", as_json=True)
        else:
            complain(explain(error))
        sys.exit(1)
