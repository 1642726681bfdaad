"""What every route is given: the table, and who is asking."""

from typing import Annotated

from fastapi import Depends, HTTPException
from fastapi.requests import HTTPConnection
from fastapi.responses import Response
from pydantic import BaseModel, ConfigDict

from inkref.table.keys import Visitor
from inkref.table.table import Table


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
    if visitor.role != "table" and (visitor.role != "seat" or table.seat_of(visitor, table.game) is None):
        raise HTTPException(403, "This phone has no seat in the game. Scan your code on the table's screen.")


def as_jpeg(content: bytes) -> Response:
    return Response(content, media_type="image/jpeg")


def as_download(content: bytes, name: str, media_type: str) -> Response:
    plain = "".join(letter if letter.isascii() and (letter.isalnum() or letter in "-.") else "-" for letter in name)
    return Response(content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{plain}"'})
