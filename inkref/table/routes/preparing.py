"""Set-up. The routes that may open a camera are `async`, which keeps them on the main thread, as macOS needs."""

import re
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response
from pydantic import Field

from calibration.marker_sheet import Paper, marker_sheets
from cards.draw.printing import print_deck
from engine.draw.options import PRESETS
from engine.draw.ring import propose_ring
from engine.errors import Refusal
from engine.records import to_record
from inkref.errors import RequestError
from inkref.games.creatures.areas import ROUND_THE_TABLE, Side, propose_areas, propose_spot
from inkref.games.draw import spot
from inkref.table.cameras import PHOTOS
from inkref.table.choices import MOST_SEATS, Choices, Players, Share, Word
from inkref.table.pictures import preview, straightened
from inkref.table.routes.asking import Body, TheTable, as_download, as_jpeg, only_table
from inkref.table.table import Table
from inkref.table.tape import Tape, Taped, measure

NEXT_FRAME_S = 1.0  # a preview is answered by then, with no picture if there is no new one
HOST_AND_PORT = re.compile(r"[\w.-]+:\d+(/|$)")  # as some camera apps show their address

router = APIRouter(prefix="/api/setup", dependencies=[Depends(only_table)])


class CameraChoice(Body):
    """With nothing given, there is no camera."""

    id: int | None = None
    stream: str | None = Field(default=None, max_length=500)
    photos: bool = False


class BoardHints(Body):
    size: Word = ""
    corners: Annotated[list[tuple[Share, Share]], Field(min_length=4, max_length=4)] | None = None
    mirror: bool = False


class Seating(Body):
    players: Players
    sides: list[Side] = Field(default=[], max_length=MOST_SEATS)
    spot: bool = False


@router.get("")
def so_far(table: TheTable) -> dict[str, Any]:
    last = table.setup.last
    return {
        "choices": (last.choices if last else Choices(hands="phones" if table.keys else "open")).model_dump(),
        "remembered": last is not None,
        "presets": {name: to_record(options) for name, options in PRESETS.items()},
        "deck": table.setup.deck_summary(),
    }


@router.post("/cameras")
async def look_for_cameras(table: TheTable) -> dict[str, Any]:
    table.setup.try_last_camera()
    table.setup.cameras.preview_all()
    return _cameras(table)


@router.post("/camera")
async def choose_camera(choice: CameraChoice, table: TheTable) -> dict[str, Any]:
    text = PHOTOS if choice.photos else None if choice.id is None else table.setup.cameras.typed_as(choice.id)
    if choice.stream is not None:
        text = choice.stream.strip()
        text = f"http://{text}" if HOST_AND_PORT.match(text) else text
        # Anything else could name a file, which only the command line may do.
        if not text.lower().startswith(("http://", "https://", "rtsp://", "rtsps://")):
            raise RequestError("A stream's address begins with http or rtsp, as in http://192.168.1.20:8080/video.")
    table.setup.choose_camera(text)
    table.changed()
    return _cameras(table)


@router.get("/cameras/{id}/preview.jpg")
def next_preview(id: int, table: TheTable, seen: int = 0) -> Response:
    """Answers when there is a frame after `seen`, so a page gets them as fast as it can show them."""
    camera = table.setup.cameras.open[table.setup.cameras.typed_as(id)]
    camera.hurry()
    camera.wait(seen, NEXT_FRAME_S)
    count, frame = camera.count, camera.frame
    if camera.trouble:
        raise RequestError(camera.trouble.message)
    response = as_jpeg(preview(frame.picture)) if frame and count != seen else Response(status_code=204)
    response.headers["X-Frame"] = str(count)
    return response


@router.post("/board")
def find_board(hints: BoardHints, table: TheTable) -> dict[str, Any]:
    return table.setup.find_board(hints.size, hints.corners, hints.mirror)


@router.get("/advice")
def advice(table: TheTable) -> list[dict[str, Any]]:
    return table.setup.advice()


@router.get("/card-advice")
def card_advice(table: TheTable) -> list[dict[str, Any]]:
    return table.setup.card_advice()


@router.get("/board.jpg")
def board(table: TheTable) -> Response:
    return as_jpeg(straightened(table.setup.picture(), table.setup.board()))


@router.post("/tape")
def check_ruler(tape: Tape, table: TheTable) -> Taped:
    return measure(tape, table.setup.board())


@router.post("/areas")
def propose(seating: Seating) -> dict[str, Any]:
    sides = seating.sides if len(seating.sides) == seating.players else ROUND_THE_TABLE[seating.players]
    areas = propose_areas(sides)
    return {"areas": areas, "spot": propose_spot(areas) if seating.spot else None}


@router.get("/decks")
def taught_decks() -> list[str]:
    # The card reader is slow to import, and the page opens without it.
    from inkref.games.creatures.decks import deck_names

    return deck_names()


@router.post("/spot")
def card_spot(choices: Choices, table: TheTable) -> dict[str, Any]:
    """With the territories, which it should keep clear of."""
    board_cm, ring = table.setup.board().size.sides_cm.tolist(), None
    with suppress(Refusal):  # starting the game says why
        ring = propose_ring(board_cm, choices.players, choices.draw_options())
    return {"spot_cm": spot.propose_spot(board_cm, ring), "ring": ring}


@router.put("/deck")
async def own_deck(request: Request, table: TheTable) -> dict[str, Any]:
    await run_in_threadpool(table.setup.use_deck, await request.body())
    return table.setup.deck_summary()


@router.delete("/deck")
def standard_deck(table: TheTable) -> dict[str, Any]:
    table.setup.use_deck(None)
    return table.setup.deck_summary()


@router.post("/deck.pdf")
def printed_deck(choices: Choices, table: TheTable, paper: Paper = Paper.A4) -> Response:
    return as_download(print_deck(table.setup.deck(), choices.draw_options(), paper).pdf, "deck.pdf", "application/pdf")


@router.get("/markers.pdf")
def printed_markers(paper: Paper = Paper.A4) -> Response:
    return as_download(marker_sheets(paper), "markers.pdf", "application/pdf")


@router.post("/start")
def start(choices: Choices, table: TheTable) -> None:
    table.start(choices)


@router.post("/again")
async def as_last_time(table: TheTable) -> None:
    if (last := table.setup.last) is None:
        raise RequestError("There is no earlier set-up. Start a new game.")
    if last.choices.game == "draw" or not last.choices.dealt:
        table.setup.recall_camera()
        table.setup.recall_board()
    await run_in_threadpool(table.start, last.choices)


def _cameras(table: Table) -> dict[str, Any]:
    cameras = table.setup.cameras
    listed = [{"id": camera.id, "name": camera.name, "photos": text == PHOTOS} for text, camera in cameras.open.items()]
    return {"cameras": listed, "chosen": cameras.chosen and cameras.chosen.id}
