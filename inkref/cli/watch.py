"""`inkref watch`: what is drawn and erased, as it happens, with no game."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

import typer
from shapely.geometry.base import BaseGeometry

from inkref.cli.board_options import BoardOptions, takes_board
from inkref.cli.output import JsonOption, Record, answer, complain
from inkref.errors import RequestError
from vision.background.changes import Changes, Figure, Removal
from vision.background.watcher import Watcher
from vision.sources.frames import Source, Trouble
from vision.sources.opening import KINDS_OF_SOURCE, open_source

GIVE_UP_S = 30.0  # a recording that has not shown its board by now is not searched further
TELL_AFTER_S = 1.0  # a view that is lost for less than this is not worth a line

Line = tuple[Record, str]


@takes_board()
def run(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help=KINDS_OF_SOURCE)],
    board: BoardOptions,
    as_json: JsonOption = False,
) -> None:
    """Report what is drawn and erased, with no game. Ctrl+C stops it."""
    watcher = Watcher(board.finder())
    with suppress(KeyboardInterrupt), open_source(source) as frames:
        for t, (record, text) in _watch(frames, watcher):
            answer({"t": round(t, 2), **record}, f"{t:7.1f} s  {text}", as_json)


def _watch(source: Source, watcher: Watcher) -> Iterator[tuple[float, Line]]:
    told, fine_t = None, 0.0
    for item in source:
        changes = None if isinstance(item, Trouble) else watcher.see(item)
        trouble = item.message if isinstance(item, Trouble) else watcher.trouble
        if watcher.ink is None and not source.live:
            told = trouble or told
            if item.t > GIVE_UP_S:
                break
            continue
        if trouble is None:
            if told and not (changes and changes.first and not source.live):
                yield item.t, ({"change": "resumed"}, "The picture is back.")
            told, fine_t = None, item.t
        elif trouble != told and (isinstance(item, Trouble) or item.t - fine_t >= TELL_AFTER_S):
            told = trouble
            yield item.t, ({"change": "waiting", "why": trouble}, trouble)
        if changes:
            if changes.first:
                complain(" ".join([f"Watching a board of {changes.calibration.size}.", *changes.calibration.warnings]))
            yield from ((changes.t, line) for line in _lines(changes))
    if watcher.ink is None:
        raise RequestError(told or "The video ends before the picture is ever still. Record a few seconds at least.")


def _lines(changes: Changes) -> Iterator[Line]:
    if changes.moved:
        yield {"change": "moved"}, "The camera or the board has moved, and has been followed."
    yield from map(_removal, changes.removed)
    yield from (_figure("labelled", figure) for figure in changes.labelled)
    yield from (_figure("present", figure) for figure in changes.uncovered)  # hidden since the start
    yield from (_figure("present" if changes.first else "drawn", figure) for figure in changes.added)


def _figure(change: str, figure: Figure) -> Line:
    box_cm = _box_cm(figure.outline.shape)
    range_cm = None if figure.range is None else round(figure.range.cm, 2)
    record = {
        "change": change,
        "id": figure.id,
        "kind": figure.kind,
        "colour": figure.colour,
        "box_cm": box_cm,
        "power": figure.power,
        "range_cm": range_cm,
    }
    left, top, right, bottom = box_cm
    middle = f"{(left + right) / 2:.0f},{(top + bottom) / 2:.0f}"
    facts = [f"{figure.kind} of {right - left:.1f} x {bottom - top:.1f} cm at {middle}"]
    facts += [] if figure.power is None else [f"power {figure.power}"]
    facts += [] if range_cm is None else [f"range {range_cm:.1f} cm"]
    return record, f"{change.replace('_', ' ')} {figure.id}: {', '.join(facts)}"


def _removal(removal: Removal) -> Line:
    if removal.whole:
        return _figure("erased", removal.figure)
    record, text = _figure("partly_erased" if removal.drawing_share else "label_erased", removal.figure)
    return {**record, "share_erased": removal.drawing_share, "erased_box_cm": _box_cm(removal.gone)}, text


def _box_cm(shape: BaseGeometry) -> list[float]:
    return [round(side, 2) for side in shape.bounds]
