"""Past games and the samples: list, resume, scrub, export."""

import tempfile
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Depends
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response

from inkref.errors import RequestError
from inkref.sessions.folder import read
from inkref.sessions.video import time_lapse
from inkref.table.reels import SAMPLE_PREFIX
from inkref.table.routes.asking import TheTable, as_download, as_jpeg, only_table
from inkref.table.routes.play import settle
from inkref.table.tape import Tape, measure

router = APIRouter(prefix="/api/past", dependencies=[Depends(only_table)])


@router.get("")
def listing(table: TheTable) -> list[dict[str, Any]]:
    return table.shelf.listing()


@router.post("/{name}/resume")
async def resume(name: str, table: TheTable) -> None:
    if name.startswith(SAMPLE_PREFIX):
        raise RequestError("A sample can be watched, but not played on.")
    await run_in_threadpool(table.resume, table.shelf.folder(name), table.setup.try_last_camera())


@router.get("/{name}/session.zip")
def export(name: str, table: TheTable) -> Response:
    return as_download(table.shelf.zipped(name), f"{name}.zip", "application/zip")


@router.get("/{name}/time-lapse.webm")
def lapse(name: str, table: TheTable) -> Response:
    stored = read(table.shelf.folder(name))
    if stored.game != "draw":
        raise RequestError("Creature Battles is shown only as a diagram, so it has no time-lapse here.")
    with tempfile.TemporaryDirectory() as scratch:
        time_lapse(stored, path := Path(scratch) / "lapse.webm")
        return as_download(path.read_bytes(), f"{name}.webm", "video/webm")


@router.get("/{name}/{step}")
def at(name: str, step: int, table: TheTable) -> dict[str, Any]:
    reel = table.shelf.reel(name)
    moment = reel.moment(step)
    pictured = reel.stored.game == "draw" and reel.calibration is not None
    return moment.snapshot.view(None) | {
        "name": name,
        "note": reel.stored.note,
        "step": step,
        "last_step": len(reel.moments) - 1,
        "reread_to": reel.reread_to,
        "differs": moment.differs,
        # The first step that shows this frame, so that a page loads each picture once.
        "picture": [each.frame for each in reel.moments].index(moment.frame) if pictured and moment.frame else None,
    }


@router.get("/{name}/{step}/board.jpg")
def board(name: str, step: int, table: TheTable) -> Response:
    return as_jpeg(table.shelf.reel(name).board(step))


@router.get("/{name}/{step}/dispute")
def past_dispute(name: str, step: int, attacker: str, target: str, table: TheTable) -> dict[str, Any]:
    return settle(table.shelf.reel(name).moment(step).snapshot, attacker, target)


@router.post("/{name}/{step}/tape")
def past_tape(name: str, step: int, tape: Tape, table: TheTable) -> dict[str, Any]:
    reel = table.shelf.reel(name)
    return measure(tape, reel.moment(step).calibration or reel.calibration)
