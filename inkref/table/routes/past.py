"""Past games and the samples: list, resume, play again, scrub, export, delete."""

import tempfile
from pathlib import Path

from fastapi import APIRouter, Depends
from fastapi.responses import Response

from inkref.errors import RequestError
from inkref.sessions.folder import read
from inkref.sessions.recap import recap
from inkref.sessions.video import time_lapse
from inkref.table.news import PastView
from inkref.table.reels import Listed
from inkref.table.routes.asking import TheTable, as_download, as_jpeg, only_table
from inkref.table.routes.play import Dispute, Recap, settle
from inkref.table.tape import Tape, Taped, measure

router = APIRouter(prefix="/api/past", dependencies=[Depends(only_table)])


@router.get("")
def listing(table: TheTable) -> list[Listed]:
    return table.shelf.listing()


@router.get("/last")
def last(table: TheTable) -> Listed | None:
    return table.shelf.last()


@router.post("/{name}/resume")
def resume(name: str, table: TheTable) -> None:
    table.resume(table.shelf.own_folder(name))


@router.post("/{name}/again")
def play_again(name: str, table: TheTable) -> None:
    table.play_again(table.shelf.own_folder(name))


@router.delete("/{name}")
def delete(name: str, table: TheTable) -> None:
    table.delete(name)


@router.get("/{name}/session.zip")
def export(name: str, table: TheTable, with_deal: bool = False) -> Response:
    listed = table.shelf.listed(name)
    if listed.secret and not with_deal:
        raise RequestError("This game is not over, and its export gives away every hand. Export it after the game.")
    return as_download(table.shelf.zipped(name), f"{name}.zip", "application/zip")


@router.get("/{name}/time-lapse.webm")
def lapse(name: str, table: TheTable) -> Response:
    stored = read(table.shelf.folder(name))
    if not stored.spec.board_cm(stored.plan):
        raise RequestError(f"{stored.spec.title} is shown only as a diagram, so it has no time-lapse here.")
    with tempfile.TemporaryDirectory() as scratch:
        time_lapse(stored, path := Path(scratch) / "lapse.webm")
        return as_download(path.read_bytes(), f"{name}.webm", "video/webm")


@router.get("/{name}/{step}")
def at(name: str, step: int, table: TheTable) -> PastView:
    reel = table.shelf.reel(name)
    moment = reel.moment(step)
    frames = [each.frame for each in reel.moments]
    return PastView(
        **moment.snapshot.view(None),
        name=name,
        note=reel.stored.note,
        step=step,
        last_step=len(reel.moments) - 1,
        reread_to=reel.reread_to,
        differs=moment.differs,
        picture=frames.index(moment.frame) if reel.calibration and moment.frame else None,
    )


@router.get("/{name}/{step}/board.jpg")
def board(name: str, step: int, table: TheTable) -> Response:
    return as_jpeg(table.shelf.reel(name).board(step))


@router.get("/{name}/{step}/dispute")
def past_dispute(name: str, step: int, attacker: str, target: str, table: TheTable) -> Dispute:
    return settle(table.shelf.reel(name).moment(step).snapshot, attacker, target)


@router.get("/{name}/{step}/recap")
def past_recap(name: str, step: int, table: TheTable) -> Recap:
    reel = table.shelf.reel(name)
    return Recap(recap(reel.stored, reel.moment(step).snapshot.entries))


@router.post("/{name}/{step}/tape")
def past_tape(name: str, step: int, tape: Tape, table: TheTable) -> Taped:
    reel = table.shelf.reel(name)
    return measure(tape, reel.moment(step).calibration or reel.calibration)
