"""`inkref doctor`: which cameras there are, and whether a picture is good enough to referee by."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated

import typer

from calibration.errors import CalibrationError
from calibration.model import Calibration
from calibration.pictures import find_fault
from calibration.surface import find_surfaces
from inkref.cli.board_options import (
    CalibrationOption,
    CornersOption,
    MarkerBarOption,
    MarkerDistanceOption,
    MirrorOption,
    SizeOption,
    ToleranceOption,
    board_finder,
)
from inkref.cli.output import JsonOption, answer
from inkref.doctor import Finding, examine, judge_pace
from inkref.errors import RequestError
from vision.ink import find_ink
from vision.live.snapshot import take_snapshot
from vision.photo import Picture
from vision.sources.cameras import list_cameras
from vision.sources.opening import KINDS_OF_SOURCE, open_source

SUMMARIES = {
    "poor": "Mend what is poor before you play.",
    "fair": "Good enough to play, and it could be better.",
    "unknown": "Nothing is wrong so far, but not everything could be checked.",
    "good": "Ready to play.",
}


def run(
    source: Annotated[str | None, typer.Argument(metavar="[SOURCE]", help=KINDS_OF_SOURCE)] = None,
    size: SizeOption = None,
    size_tolerance: ToleranceOption = None,
    corners: CornersOption = None,
    mirror: MirrorOption = False,
    calibration: CalibrationOption = None,
    marker_bar: MarkerBarOption = None,
    marker_distance: MarkerDistanceOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the cameras, judge the picture and say what to change. Draw a circle with each pen first.

    With no SOURCE it judges the only camera there is. The exit status is 1 if anything is poor.
    """
    find_board = board_finder(size, size_tolerance, corners, mirror, calibration, marker_bar, marker_distance)
    if source is None and (source := _only_camera(as_json)) is None:
        return
    with open_source(source) as frames:
        snapshot = take_snapshot(frames)
    findings = _findings(snapshot.picture, find_board, sized=size is not None or calibration is not None)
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


def _findings(picture: Picture, find_board: Callable[[Picture], Calibration], sized: bool) -> list[Finding]:
    """With no calibration, whatever needs none is still judged."""
    try:
        board = find_board(picture)
    except CalibrationError as error:
        if fault := find_fault(picture):
            return [Finding("board", "poor", None, "The board cannot be found.", fault)]
        surfaces = find_surfaces(picture)
        if surfaces and not sized:
            found = Finding("board", "good", None, "The whole frame is in view.")
        else:
            found = Finding("board", "poor", None, "The board cannot be measured.", str(error))
        others = examine(picture, find_ink(picture, surfaces[0].outline_px if surfaces else None), None)
        return [found, *(it for it in others if not sized or it.check not in ("detail", "margin"))]
    advice = " ".join(board.warnings) or None
    found = Finding("board", "fair" if advice else "good", None, f"Found a surface of {board.size}.", advice)
    return [found, *examine(picture, find_ink(picture, board.outline_px, board.covered_px), board)]
