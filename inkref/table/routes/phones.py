"""Phones: the codes that seat them, and the photos that they send in place of a webcam."""

import segno
from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from calibration.arrays import Picture
from calibration.pictures import shrunk
from inkref.errors import RequestError
from inkref.table.cameras import PHOTOS
from inkref.table.guard import PHOTO_PATH
from inkref.table.routes.asking import TheTable, Who, only_table
from inkref.table.table import Table
from vision.photo import decode_photo

LONGEST_PHOTO_PX = 2600  # more adds only time

router = APIRouter()


class Link(BaseModel):
    url: str
    qr: list[str]  # rows of 0 and 1


class SeatLink(Link):
    seat: int
    name: str


class Links(BaseModel):
    seats: list[SeatLink]
    photos: Link
    table: Link


@router.get("/api/links", dependencies=[Depends(only_table)])
def links(table: TheTable) -> Links:
    if table.keys is None:
        raise RequestError("This table is not shared. Stop inkref, and start it again with --share.")
    seats = []
    if playing := table.playing:
        snapshot = playing.live.snapshot
        for seat, key in playing.keys(snapshot).items():
            seats.append(SeatLink(seat=seat, name=snapshot.names[seat], **vars(keyed_link(table, key))))
    return Links(seats=seats, photos=keyed_link(table, table.keys.photos), table=keyed_link(table, table.keys.table))


@router.post(PHOTO_PATH)
async def photo(request: Request, table: TheTable, visitor: Who) -> None:
    if visitor.role == "seat":
        raise HTTPException(403, "A seat cannot send photos. Scan the code for photos on the table's screen.")
    camera = table.setup.cameras.chosen
    if camera is None or table.setup.cameras.chosen_as != PHOTOS:
        raise RequestError("The table is not waiting for photos. Choose Photos as its camera first.")
    camera.add_photo(await run_in_threadpool(_opened, await request.body()))


def link(url: str) -> Link:
    return Link(url=url, qr=["".join(map(str, row)) for row in segno.make_qr(url, error="m").matrix])


def keyed_link(table: Table, key: str) -> Link:
    return link(f"{table.address}/k/{key}/")


def _opened(content: bytes) -> Picture:
    return shrunk(decode_photo(content), LONGEST_PHOTO_PX)
