"""Phones: the codes that seat them."""

import segno
from fastapi import APIRouter, Depends
from pydantic import BaseModel

from inkref.errors import RequestError
from inkref.table.routes.asking import TheTable, only_table
from inkref.table.table import Table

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
        raise RequestError("This table is not shared. Press Phones, and let phones join.")
    seats = []
    if playing := table.playing:
        snapshot = playing.live.snapshot
        for seat, key in playing.keys(snapshot).items():
            seats.append(SeatLink(seat=seat, name=snapshot.names[seat], **vars(keyed_link(table, key))))
    return Links(seats=seats, photos=keyed_link(table, table.keys.photos), table=keyed_link(table, table.keys.table))


def link(url: str) -> Link:
    return Link(url=url, qr=["".join(map(str, row)) for row in segno.make_qr(url, error="m").matrix])


def keyed_link(table: Table, key: str) -> Link:
    return link(f"{table.address}/k/{key}/")
