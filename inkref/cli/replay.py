"""`inkref replay`: a recorded game, move by move, checked against its own frames."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from inkref.cli.output import ForceOption, JsonOption, Record, answer, complain
from inkref.sessions import folder, video
from inkref.sessions.replay import Replayed, replay


def run(
    session: Annotated[
        Path,
        typer.Argument(
            metavar="SESSION", help="A game's folder, zip or name, last, or a sample: draw, creature-battles."
        ),
    ],
    log_only: Annotated[bool, typer.Option("--log-only", help="Run the log through the rules, and no frames.")] = False,
    step: Annotated[bool, typer.Option("--step", help="Wait for Enter after each move.")] = False,
    time_lapse: Annotated[
        Path | None,
        typer.Option("--time-lapse", metavar="FILE", help="Also write the board's story as .gif, .mp4, .webm or .avi."),
    ] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Read a session's frames again and check the result against its log.

    Prints the game move by move, and exits 1 if any call now comes out differently. The session is not changed.
    """
    stored = folder.read(folder.locate(session))
    if time_lapse:
        complain(f"Wrote {video.time_lapse(stored, time_lapse, force)} frames to {time_lapse}.")
    if stored.note and not as_json:
        print(_plain(stored.note))
    differences, moves, winners = [], 0, None
    for replayed in replay(stored, frames=not log_only):
        moves, winners = replayed.moves, replayed.snapshot.winners
        differences += [asdict(replayed.difference)] if replayed.difference else []
        if replayed.entry.said or replayed.entry.asked or replayed.difference:
            _show(replayed, as_json)
            step = step and _wait()
    frames = 0 if log_only else len({entry.frame for entry in stored.entries if entry.frame})
    result = f"Won by {' and '.join(winners)}." if winners else "The game is not finished."
    if differences:
        verdict = f"{_count(len(differences), 'call')} now different, at entry " + ", ".join(
            str(each["entry"]) for each in differences
        )
    else:
        verdict = "The frames agree with the log" if frames else "The log keeps to the rules"
    summary = {"game": stored.game, "moves": moves, "frames": frames, "winners": list(winners or ())}
    text = f"{result} {_count(moves, 'move')}, {_count(frames, 'frame')} read. {verdict}."
    answer(summary | {"differences": differences}, text, as_json)
    if differences:
        raise typer.Exit(1)


def _show(replayed: Replayed, as_json: bool) -> None:
    entry, difference = replayed.entry, replayed.difference
    lines = [*entry.said, *(f"? {text}" for text in entry.asked), *([f"! Now: {difference.now}"] if difference else [])]
    lead = f"{entry.number:4} {entry.origin:10} "
    record: Record = {"entry": entry.number, "t": entry.t, "origin": entry.origin, "frame": entry.frame}
    record |= {"said": entry.said, "asked": entry.asked, "now": difference and difference.now}
    answer(record, lead + f"\n{' ' * len(lead)}".join(map(_plain, lines)), as_json)


def _plain(text: str) -> str:
    """A session may come from anyone, and its words must not be able to drive the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _wait() -> bool:
    """Whether there is anyone to wait for next time."""
    try:
        input()
    except EOFError:
        return False
    return True


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
