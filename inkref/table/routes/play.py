"""The game being played: taps, disputes and the board's picture."""

import asyncio

from fastapi import APIRouter, Depends, HTTPException
from fastapi.responses import Response
from pydantic import BaseModel, RootModel

from inkref.referee.course import StaleTap
from inkref.sessions.recap import recap
from inkref.sessions.snapshot import Snapshot
from inkref.table.hosting import Hands
from inkref.table.news import GameOwn, Hand, News, Tap
from inkref.table.reels import Missing
from inkref.table.routes.asking import Body, TheTable, Who, as_jpeg, only_players, only_table, seat_in
from inkref.table.tape import Tape, Taped, measure

players = APIRouter(prefix="/api/game", dependencies=[Depends(only_players)])
host = APIRouter(prefix="/api/game", dependencies=[Depends(only_table)])


class Named(Body):
    name: str  # of the game that the page showed


class Tapped(Named):
    version: int
    tap: Tap


class Showing(Body):
    hands: Hands


class Placing(Body):
    card: str
    wild: GameOwn | None = None


class Counted(BaseModel):
    version: int


Dispute = RootModel[GameOwn]
Recap = RootModel[GameOwn]
Room = RootModel[GameOwn]
Rules = RootModel[dict[str, list[str]]]


def settle(snapshot: Snapshot, attacker: str, target: str) -> Dispute:
    if snapshot.spec.dispute is None:
        raise Missing(f"{snapshot.spec.title} has no ranges to dispute.")
    return Dispute(snapshot.spec.dispute(snapshot.record, attacker, target))


@players.get("")
def look(table: TheTable, visitor: Who) -> News:
    return table.message(visitor)


@players.post("/tap")
async def tap(tapped: Tapped, table: TheTable, visitor: Who) -> Counted:
    playing = table.game
    snapshot = playing.live.snapshot
    if tapped.name != playing.name:
        raise StaleTap("Another game has begun since then.")
    if tapped.version > snapshot.version:  # the seat is only known for this version
        raise StaleTap("The game has not come that far. Look again.")
    counted = playing.live.tap(tapped.tap.model_dump(), seat_in(snapshot, visitor, playing), tapped.version)
    return Counted(version=(await asyncio.wrap_future(counted)).version)


@players.get("/dispute")
def live_dispute(attacker: str, target: str, table: TheTable) -> Dispute:
    return settle(table.game.live.snapshot, attacker, target)


@players.get("/rules")
def rules(table: TheTable) -> Rules:
    stored = table.game.stored
    return Rules(stored.spec.rules(stored.plan))


@players.get("/recap")
def live_recap(table: TheTable) -> Recap:
    playing = table.game
    return Recap(recap(playing.stored, playing.live.snapshot.entries))


@players.post("/room")
def room(placing: Placing, table: TheTable) -> Room:
    snapshot = table.game.live.snapshot
    if snapshot.spec.room is None:
        raise Missing(f"Nothing is drawn in {snapshot.spec.title}.")
    return Room(snapshot.spec.room(snapshot.record, placing.card, placing.wild))


@players.post("/tape")
def live_tape(tape: Tape, table: TheTable) -> Taped:
    seen = table.game.look
    return measure(tape, seen.calibration if seen else None)


@players.get("/board.jpg")
def board(table: TheTable) -> Response:
    return as_jpeg(table.game.board())


@host.get("/seats/{seat}")
def hand(seat: int, table: TheTable) -> Hand:
    """For open hands and pass-and-play."""
    playing = table.game
    snapshot = playing.live.snapshot
    if playing.hosting.hands == "phones":
        raise HTTPException(403, "Hands are on the players' phones.")
    if seat not in playing.keys(snapshot):
        raise Missing("There is no such seat.")
    return Hand.model_validate(snapshot.spec.referee.view(snapshot.record, seat) | {"actions": snapshot.actions(seat)})


@host.post("/hands")
def show_hands(showing: Showing, table: TheTable) -> None:
    table.game.host(hands=showing.hands)


@host.post("/rematch")
def rematch(named: Named, table: TheTable) -> None:
    table.rematch(named.name)


@host.post("/leave")
def leave(table: TheTable) -> None:
    table.leave()
