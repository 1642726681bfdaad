"""Phones: the codes that seat them, and the photos that they send in place of a webcam."""

import tempfile
from pathlib import Path
from typing import Any

import segno
from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool

from calibration.arrays import Picture
from calibration.pictures import shrunk
from inkref.errors import RequestError
from inkref.table.cameras import PHOTOS
from inkref.table.guard import PHOTO_PATH
from inkref.table.players import has_begun, player_names
from inkref.table.routes.asking import TheTable, Who, only_table
from inkref.table.table import Table
from vision.photo import open_photo

LONGEST_PHOTO_PX = 2600  # more adds only time

router = APIRouter()


@router.get("/api/links", dependencies=[Depends(only_table)])
def links(table: TheTable) -> dict[str, Any]:
    if table.keys is None:
        raise RequestError("This table is not shared. Stop inkref, and start it again with --share.")
    seats, playing = [], table.playing
    if playing and has_begun(playing.live.snapshot):
        named = zip(player_names(playing.live.snapshot), table.seat_keys(playing), strict=False)
        seats = [{"name": name} | _link(table, key) for name, key in named]
    return {"seats": seats, "photos": _link(table, table.keys.photos), "table": _link(table, table.keys.table)}


@router.post(PHOTO_PATH)
async def photo(request: Request, table: TheTable, visitor: Who) -> None:
    if visitor.role == "seat":
        raise HTTPException(403, "A seat cannot send photos. Scan the code for photos on the table's screen.")
    camera = table.setup.cameras.chosen
    if camera is None or table.setup.cameras.chosen_as != PHOTOS:
        raise RequestError("The table is not waiting for photos. Choose Photos as its camera first.")
    camera.add_photo(await run_in_threadpool(_opened, await request.body()))


def _link(table: Table, key: str) -> dict[str, Any]:
    url = f"{table.address}/k/{key}/"
    return {"url": url, "qr": ["".join(map(str, row)) for row in segno.make_qr(url, error="m").matrix]}


def _opened(content: bytes) -> Picture:
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch) / "photo").write_bytes(content)
        return shrunk(open_photo(path), LONGEST_PHOTO_PX)
