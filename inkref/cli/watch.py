"""`inkref watch`: what is drawn and erased, as it happens, with no game."""

from contextlib import suppress
from typing import Annotated

import typer

from calibration.model import Calibration
from inkref.cli.board_options import BoardOptions, takes_board
from inkref.cli.output import JsonOption, Record, answer, complain
from inkref.watching import Change, Watch
from vision.sources.opening import KINDS_OF_SOURCE, open_source

NEWS = {"resumed": "The picture is back.", "moved": "The camera or the board has moved, and has been followed."}


@takes_board()
def run(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help=KINDS_OF_SOURCE)],
    board: BoardOptions,
    as_json: JsonOption = False,
) -> None:
    """Report what is drawn and erased, with no game. Ctrl+C stops it."""
    find_board = board.finder()
    with suppress(KeyboardInterrupt), Watch(open_source(source), find_board, _introduce) as changes:
        for change in changes:
            answer(_record(change), f"{change.t:7.1f} s  {_text(change)}", as_json)


def _introduce(board: Calibration) -> None:
    complain(" ".join([board.scale_sentence, *board.warnings]))


def _record(change: Change) -> Record:
    unread = ("power", "range_cm") if change.id else ()
    return {name: value for name, value in vars(change).items() if value is not None or name in unread}


def _text(change: Change) -> str:
    if change.box_cm is None:
        return change.why or NEWS[change.change]
    left, top, right, bottom = change.box_cm
    middle = f"{(left + right) / 2:.0f},{(top + bottom) / 2:.0f}"
    facts = [f"{change.kind} of {right - left:.1f} x {bottom - top:.1f} cm at {middle}"]
    facts += [] if change.power is None else [f"power {change.power}"]
    facts += [] if change.range_cm is None else [f"range {change.range_cm:.1f} cm"]
    facts += [] if change.part_of is None else [f"until now a part of {change.part_of}"]
    return f"{change.change.replace('_', ' ')} {change.id}: {', '.join(facts)}"
