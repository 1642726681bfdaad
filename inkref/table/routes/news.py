"""The socket on which each page hears of changes. Pages send nothing on it."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from fastapi.concurrency import run_in_threadpool

from inkref.table.keys import Visitor
from inkref.table.routes.asking import TheTable, Who
from inkref.table.table import Table

HEARTBEAT_S = 5.0  # a page that hears nothing for two of these connects again
MOST_SOCKETS = 64
TRY_LATER = 1013

router = APIRouter()


@router.websocket("/api/news")
async def news(socket: WebSocket, table: TheTable, visitor: Who) -> None:
    if len(table.listeners) >= MOST_SOCKETS:
        await socket.close(TRY_LATER)
        return
    await socket.accept()
    loop, changed = asyncio.get_running_loop(), asyncio.Event()

    def wake() -> None:
        with suppress(RuntimeError):  # the server has stopped
            loop.call_soon_threadsafe(changed.set)

    if visitor.role == "seat" and (playing := table.playing):
        await run_in_threadpool(playing.note_joined, visitor.key)
    table.listeners.add(wake)
    tasks = [asyncio.create_task(_tell(socket, table, visitor, changed)), asyncio.create_task(socket.receive())]
    try:
        for task in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
            with suppress(WebSocketDisconnect):
                task.result()
    finally:
        table.listeners.discard(wake)
        for task in tasks:
            task.cancel()


async def _tell(socket: WebSocket, table: Table, visitor: Visitor, changed: asyncio.Event) -> None:
    """A slow page misses some states and gets the newest; nothing queues up for it."""
    told = None
    while True:
        changed.clear()
        if (text := table.message(visitor).model_dump_json()) != told:
            await socket.send_text(told := text)
        while not changed.is_set():
            try:
                await asyncio.wait_for(changed.wait(), HEARTBEAT_S)
            except TimeoutError:
                await socket.send_text("")
