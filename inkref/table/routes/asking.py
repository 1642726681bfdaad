"""What every route is given: the table, and who is asking."""

from typing import Annotated

from fastapi import Depends, HTTPException
from fastapi.requests import HTTPConnection
from fastapi.responses import Response
from pydantic import BaseModel, ConfigDict

from inkref.sessions.snapshot import Snapshot
from inkref.table.keys import Visitor
from inkref.table.playing import Playing
from inkref.table.table import NO_SEAT, Table


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


async def _table(connection: HTTPConnection) -> Table:
    table: Table = connection.app.state.table
    return table


async def _visitor(connection: HTTPConnection) -> Visitor:
    visitor: Visitor = connection.scope["visitor"]
    return visitor


TheTable = Annotated[Table, Depends(_table)]
Who = Annotated[Visitor, Depends(_visitor)]


async def only_table(visitor: Who) -> None:
    if visitor.role != "table":
        raise HTTPException(403, "Only the table's screen may do that.")


async def only_players(visitor: Who, table: TheTable) -> None:
    if visitor.role != "table":
        seat_in(table.game.live.snapshot, visitor, table.game)


def seat_in(snapshot: Snapshot, visitor: Visitor, playing: Playing) -> int | None:
    """None is the table's screen, which acts for everyone, so no other visitor is ever given it."""
    if visitor.role == "table":
        return None
    if visitor.role != "seat" or (seat := playing.seat_of(visitor.key, snapshot)) is None:
        raise HTTPException(403, NO_SEAT)
    return seat


def as_jpeg(content: bytes) -> Response:
    return Response(content, media_type="image/jpeg")


def as_download(content: bytes, name: str, media_type: str) -> Response:
    plain = "".join(letter if letter.isascii() and (letter.isalnum() or letter in "-.") else "-" for letter in name)
    return Response(content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{plain}"'})
