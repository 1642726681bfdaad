"""`inkref doctor`: which cameras there are, and whether a picture is good enough to referee by."""

from dataclasses import asdict
from typing import Annotated

import typer

from inkref.cli.board_options import BoardOptions, takes_board
from inkref.cli.output import JsonOption, answer
from inkref.doctor import diagnose, diagnose_cards, judge_pace
from inkref.errors import RequestError
from vision.background.snapshot import take_snapshot
from vision.sources.cameras import list_cameras
from vision.sources.opening import KINDS_OF_SOURCE, open_source

SUMMARIES = {
    "poor": "Mend what is poor before you play.",
    "fair": "Good enough to play, and it could be better.",
    "unknown": "Nothing is wrong so far, but not everything could be checked.",
    "good": "Ready to play.",
}


@takes_board()
def run(
    *,
    source: Annotated[str | None, typer.Argument(metavar="[SOURCE]", help=KINDS_OF_SOURCE)] = None,
    board: BoardOptions,
    cards: Annotated[bool, typer.Option("--cards", help="Judge face-up playing cards, not a board.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List the cameras, judge the picture and say what to change. Draw a circle with each pen first.

    With no SOURCE it judges the only camera there is. The exit status is 1 if anything is poor.
    """
    find_board = board.finder()
    if source is None and (source := _only_camera(as_json)) is None:
        return
    with open_source(source) as frames:
        snapshot = take_snapshot(frames)
    sized = board.size is not None or board.calibration is not None
    findings = diagnose_cards(snapshot.picture) if cards else diagnose(snapshot.picture, find_board, sized)
    if snapshot.frames_per_s is not None:
        findings.append(judge_pace(snapshot.frames_per_s))
    verdict = next(it for it in SUMMARIES if any(finding.verdict == it for finding in findings))
    lines = [f"{it.verdict:8}{it.check:8}{it.says}" + (f"\n{'':16}{it.advice}" if it.advice else "") for it in findings]
    record = {"source": frames.name, "verdict": verdict, "checks": [asdict(finding) for finding in findings]}
    answer(record, "\n".join([*lines, SUMMARIES[verdict]]), as_json)
    if verdict == "poor":
        raise typer.Exit(1)


def _only_camera(as_json: bool) -> str | None:
    cameras = list_cameras()
    if not cameras:
        raise RequestError("No camera is plugged in. Plug one in, or name a stream's URL, a video or a photo.")
    lines = [f"Found {camera}." for camera in cameras]
    lines += ["Name one to have its picture judged, as in: inkref doctor 0 --size 120x90"] * (len(cameras) > 1)
    answer({"cameras": [{"number": it.number, "name": it.name} for it in cameras]}, "\n".join(lines), as_json)
    return str(cameras[0].number) if len(cameras) == 1 else None
