"""Choosing a camera and finding the board, for set-up and for "Just measure" alike."""

from typing import TYPE_CHECKING, Annotated, Literal

from fastapi import APIRouter, Depends, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.requests import HTTPConnection
from fastapi.responses import Response
from pydantic import BaseModel, Field

from calibration.pictures import shrunk, size_px
from calibration.size import parse_length_cm
from inkref.errors import RequestError
from inkref.table.cameras import BROWSER, PHOTOS
from inkref.table.finding.scale import Ruled, Scale, to_px
from inkref.table.finding.survey import for_the_page
from inkref.table.finding.viewfinder import NO_CAMERA, FinderView, Viewfinder
from inkref.table.pictures import PREVIEW_PX, jpeg, straightened
from inkref.table.routes.asking import Body, TheTable, as_jpeg, only_table
from inkref.table.routes.sending import opened_photo
from vision.sources.addresses import is_address

if TYPE_CHECKING:
    from inkref.doctor import Finding

NEXT_FRAME_S = 1.0  # a preview is answered by then, with no picture if there is no new one
PREVIEW_QUALITY = 80

router = APIRouter()
host = [Depends(only_table)]  # a phone that only measures has its own photos, and sees no camera of the table's


async def _finder(connection: HTTPConnection, table: TheTable) -> Viewfinder:
    name = connection.path_params.get("name")
    return table.setup.finder if name is None else table.gauges.of(connection.scope["visitor"].role, name).finder


Finder = Annotated[Viewfinder, Depends(_finder)]


class CameraChoice(Body):
    """With nothing given, there is no camera."""

    id: int | None = None
    stream: str | None = Field(default=None, max_length=500)
    photos: bool = False
    browser: bool = False


class RulerCheck(BaseModel):
    cm: float
    margin_cm: float
    ruler_cm: float | None
    agrees: bool | None


class Advice(BaseModel):
    verdict: Literal["good", "fair", "poor", "unknown"]
    says: str
    advice: str | None


@router.post("/cameras", dependencies=host)
def look_for_cameras(finder: Finder) -> FinderView:
    finder.preview_all()
    return finder.view()


@router.post("/camera", dependencies=host)
def choose_camera(choice: CameraChoice, finder: Finder) -> FinderView:
    if choice.stream is not None:
        # Anything else could name a file, which only the command line may do.
        if not is_address(text := choice.stream.strip()):
            raise RequestError("Type the address that the camera app shows, as in http://192.168.1.20:8080.")
    elif choice.id is not None:
        text = finder.text_of(choice.id)
    else:
        text = PHOTOS if choice.photos else BROWSER if choice.browser else NO_CAMERA
    finder.choose(text)
    return finder.view()


@router.post("/photo")
async def show_photo(request: Request, finder: Finder) -> FinderView:
    photo = await run_in_threadpool(opened_photo, await request.body())
    await run_in_threadpool(finder.show, photo)
    return await run_in_threadpool(finder.view)


@router.get("/cameras/{id}/preview.jpg", response_class=Response)
def next_preview(id: int, finder: Finder, seen: int = 0, sharp: bool = False) -> Response:
    """Answers when there is a frame after `seen`, so a page gets them as fast as it can show them.

    A `sharp` one is for pointing at, and the others for aiming the camera.
    """
    camera = finder.previewed(id)
    if not sharp:
        camera.hurry()
    camera.wait(seen, NEXT_FRAME_S)
    count, frame, response = camera.count, camera.frame, Response(status_code=204)
    if frame and count != seen and not camera.trouble:
        response = as_jpeg(jpeg(shrunk(frame.picture, PREVIEW_PX * (2 if sharp else 1)), PREVIEW_QUALITY))
    response.headers["X-Frame"] = str(count)
    return response


@router.post("/scale")
def describe_scale(changes: Scale, finder: Finder) -> FinderView:
    """Only the fields that are given change."""
    finder.describe(changes.model_dump(exclude_unset=True))
    return finder.view()


@router.post("/look")
def look_for_board(finder: Finder) -> FinderView:
    finder.look()
    return finder.view()


@router.post("/start-over")
def start_over(finder: Finder) -> FinderView:
    finder.start_over()
    return finder.view()


@router.post("/ruler")
def check_ruler(ruled: Ruled, finder: Finder) -> RulerCheck:
    picture, board = finder.board()
    start, end = to_px(ruled.ends, size_px(picture))
    length = board.length(start, end, pointer_px=ruled.pointer * size_px(picture)[0])
    ruler_cm = parse_length_cm(ruled.ruler) if ruled.ruler.strip() else None
    agrees = None if ruler_cm is None else length.agrees_with(ruler_cm)
    return RulerCheck(cm=length.cm, margin_cm=length.margin_cm, ruler_cm=ruler_cm, agrees=agrees)


@router.get("/board.jpg", response_class=Response)
def board_picture(finder: Finder) -> Response:
    return as_jpeg(straightened(*finder.board()))


@router.get("/advice")
def board_advice(finder: Finder) -> list[Advice]:
    # The ink finder is slow to import, and the page opens without it.
    from inkref.doctor import examine
    from vision.ink import find_ink

    picture, board = finder.board()
    findings = examine(picture, find_ink(picture, board.outline_px, board.covered_px), board)
    return [_advice(each) for each in findings if each.check != "margin"]  # the page has that from the scale


@router.get("/card-advice")
def card_advice(finder: Finder) -> list[Advice]:
    from inkref.doctor import diagnose_cards

    return [_advice(each) for each in diagnose_cards(finder.camera().picture())]


def _advice(finding: "Finding") -> Advice:
    says, advice = for_the_page(finding.says), finding.advice and for_the_page(finding.advice)
    return Advice(verdict=finding.verdict, says=says, advice=advice)
