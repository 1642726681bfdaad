"""The game being played: taps, disputes and the board's picture."""

import asyncio
from typing import Any

from fastapi import APIRouter, Depends, HTTPException
from fastapi.responses import Response

from inkref.games.draw.view import dispute
from inkref.referee.course import StaleTap
from inkref.sessions.snapshot import Snapshot
from inkref.table.choices import Hands
from inkref.table.players import player_names
from inkref.table.reels import Missing
from inkref.table.routes.asking import Body, TheTable, Who, as_jpeg, only_players, only_table
from inkref.table.tape import Tape, measure

players = APIRouter(prefix="/api/game", dependencies=[Depends(only_players)])
host = APIRouter(prefix="/api/game", dependencies=[Depends(only_table)])


class Named(Body):
    name: str  # of the game that the page showed


class Tapped(Named):
    version: int
    tap: dict[str, Any]


class Showing(Body):
    hands: Hands


def settle(snapshot: Snapshot, attacker: str, target: str) -> dict[str, Any]:
    if snapshot.game != "draw":
        raise Missing("Only Draw! has ranges to dispute.")
    return dispute(snapshot.record, attacker, target)


@players.get("")
def look(table: TheTable, visitor: Who) -> dict[str, Any]:
    return table.message(visitor)


@players.post("/tap")
async def tap(tapped: Tapped, table: TheTable, visitor: Who) -> dict[str, int]:
    playing = table.game
    seat = table.seat_of(visitor, playing) if visitor.role == "seat" else None
    if tapped.name != playing.name or (visitor.role == "seat" and seat is None):
        raise StaleTap("Another game has begun since then.")
    snapshot = await asyncio.wrap_future(playing.live.tap(tapped.tap, seat, tapped.version))
    return {"version": snapshot.version}


@players.get("/dispute")
def live_dispute(attacker: str, target: str, table: TheTable) -> dict[str, Any]:
    return settle(table.game.live.snapshot, attacker, target)


@players.post("/tape")
def live_tape(tape: Tape, table: TheTable) -> dict[str, Any]:
    seen = table.game.look
    return measure(tape, seen.calibration if seen else None)


@players.get("/board.jpg")
def board(table: TheTable) -> Response:
    return as_jpeg(table.board())


@host.get("/seats/{seat}")
def hand(seat: int, table: TheTable) -> dict[str, Any]:
    """For open hands and pass-and-play."""
    snapshot = table.game.live.snapshot
    if table.hands == "phones":
        raise HTTPException(403, "Hands are on the players' phones.")
    if not 0 <= seat < len(player_names(snapshot)):
        raise Missing("There is no such seat.")
    seen = snapshot.referee.view(snapshot.record, seat)
    return {name: seen.get(name) for name in ("hands" if snapshot.game == "draw" else "seats", "legal")}


@host.post("/hands")
def show_hands(showing: Showing, table: TheTable) -> None:
    table.hands = showing.hands
    if last := table.setup.last:
        table.setup.remember(last.choices.model_copy(update={"hands": showing.hands}))
    table.changed()


@host.post("/rematch")
def rematch(named: Named, table: TheTable) -> None:
    table.rematch(named.name)


@host.post("/watch")
def watch_again(table: TheTable) -> None:
    table.watch_again()


@host.post("/leave")
def leave(table: TheTable) -> None:
    table.leave()
