"""Set-up: its draft, its files and printouts, sharing, and confirming it."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from pydantic import BaseModel, Field, JsonValue, ValidationError

from calibration.marker_sheet import Paper, marker_sheets
from inkref.games import spec_for
from inkref.games.setup import Upload, Word
from inkref.referee.course import StaleTap
from inkref.table.hosting import Hands
from inkref.table.network.adapters import Network
from inkref.table.routes import finding
from inkref.table.routes.asking import Body, TheTable, as_download, only_table
from inkref.table.routes.phones import Link, link
from inkref.table.setup import Confirmed, SetupView
from inkref.table.table import Table

router = APIRouter(prefix="/api/setup", dependencies=[Depends(only_table)])
router.include_router(finding.router)


class Purpose(Body):
    amend: bool = False  # to change the camera of the game that is being played


class Changes(Body):
    game: Word | None = None
    choices: dict[Word, JsonValue] = Field(default={})  # of that game's own, only those that change
    hands: Hands | None = None


class Whereabouts(Body):
    address: Word | None = None


class Shared(BaseModel):
    address: str
    networks: list[Network]
    camera: Link
    secure_camera: str
    measure: Link


@router.get("")
def so_far(table: TheTable) -> SetupView:
    return table.setup.view(shared=table.keys is not None)


@router.post("/open")
def open_for(purpose: Purpose, table: TheTable) -> SetupView:
    table.setup.for_game(table.game) if purpose.amend else table.setup.for_new_game()
    return so_far(table)


@router.post("")
def change(changes: Changes, table: TheTable) -> SetupView:
    try:
        table.setup.change(changes.game, changes.choices, changes.hands)
    except ValidationError as error:
        raise RequestValidationError([each | {"loc": ("body", *each["loc"])} for each in error.errors()]) from None
    return so_far(table)


@router.put("/files/{kind}")
async def use_file(
    kind: Literal["deck", "rules"], name: Annotated[str, Query(max_length=255)], request: Request, table: TheTable
) -> SetupView:
    await run_in_threadpool(table.setup.use_file, kind, Upload(name=name, content=await request.body()))
    return await run_in_threadpool(so_far, table)


@router.get("/cards.pdf", response_class=Response)
def printed_cards(table: TheTable, paper: Paper = Paper.A4) -> Response:
    return as_download(table.setup.printout(paper), "cards.pdf", "application/pdf")


@router.get("/markers.pdf", response_class=Response)
def printed_markers(paper: Paper = Paper.A4) -> Response:
    return as_download(marker_sheets(paper), "markers.pdf", "application/pdf")


@router.post("/share")
def share(where: Whereabouts, request: Request) -> Shared:
    sharing = request.app.state.sharing
    links = sharing.start(where.address or sharing.address)
    return Shared(
        address=sharing.address,
        networks=sharing.networks(),
        camera=link(links.camera),
        secure_camera=links.secure_camera,
        measure=link(links.measure),
    )


@router.post("/start")
def start(table: TheTable) -> None:
    table.setup.confirm(table.keys is not None, lambda confirmed: _use(confirmed, table))


def _use(it: Confirmed, table: Table) -> None:
    if it.amends is None:
        table.begin(it.game, it.plan, calibration=it.calibration, camera=it.camera, hands=it.hands)
        return
    if (playing := table.game).name != it.amends:
        raise StaleTap("Another game has begun since then.")
    table.watch_with(it.camera, it.calibration)
    for tap in spec_for(it.game).setup.camera_taps(it.plan):
        playing.live.tap(tap).result()
