"""Pictures that phones and browsers send to the table: photos, and the frames of a live camera.

Nothing queues. A browser sends its next frame only when the last is answered, and takes it from the camera then.
"""

import asyncio
import io
import threading
from typing import Annotated

import cv2
import numpy as np
from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from PIL import Image
from pydantic import BaseModel

from calibration.arrays import Picture
from calibration.pictures import shrunk
from inkref.errors import RequestError
from inkref.table.cameras import BROWSER, PHOTOS
from inkref.table.routes.asking import TheTable, Who
from inkref.table.table import Table
from vision.sources.photos import decode_photo

LONGEST_PHOTO_PX = 2600  # more adds only time
MOST_FRAME_PIXELS = 3840 * 2160
NOT_WANTED = "The table is not asking for pictures. On its screen, choose the phone as the camera."

_decoding = threading.Lock()  # a phone's photo takes 150 MB while it is decoded


async def only_senders(visitor: Who) -> None:
    if visitor.role not in ("table", "photos"):
        raise HTTPException(403, "This link cannot send pictures. Scan the camera's code on the table's screen.")


router = APIRouter(prefix="/api", dependencies=[Depends(only_senders)])


class Wanted(BaseModel):
    """The sender's only news."""

    frames: bool
    photos: bool
    secure_link: str | None  # this page over HTTPS


class Taken(BaseModel):
    aim: str  # how to point the camera


@router.get("/sender")
def wanted(request: Request, table: TheTable) -> Wanted:
    frames, links = table.cameras.sent(BROWSER) is not None, request.app.state.sharing.links
    photos = frames or table.cameras.sent(PHOTOS) is not None or table.setup.finder.text == PHOTOS
    return Wanted(frames=frames, photos=photos, secure_link=links and links.secure_camera)


@router.post("/photo")
async def photo(request: Request, table: TheTable, visitor: Who) -> None:
    """For the game, unless the host is setting another up and waiting for a phone's photo of its board."""
    finder, camera = table.setup.finder, table.cameras.sent(BROWSER) or table.cameras.sent(PHOTOS)
    for_set_up = finder.text == PHOTOS and (camera is None or (finder.in_use and visitor.role == "photos"))
    if camera is None and not for_set_up:
        raise RequestError(NOT_WANTED)
    picture = await run_in_threadpool(opened_photo, await request.body())
    if for_set_up:
        await run_in_threadpool(finder.show, picture)
    elif camera:
        camera.send(picture, still=True)


@router.post("/frame")
async def frame(
    request: Request, table: TheTable, sender: Annotated[str, Query(max_length=40)], take_over: bool = False
) -> Taken:
    """The answer is held back until the next frame is due, since a browser slows the timers of a hidden page."""
    if (camera := table.cameras.sent(BROWSER)) is None:
        raise HTTPException(404, NOT_WANTED)
    if not camera.admits(sender, take_over):
        raise HTTPException(409, "Another device is the table's camera now.")
    content = await request.body()
    if not camera.receiving.acquire(blocking=False):
        raise HTTPException(429, "Send a frame only when the last has been answered.")
    try:
        camera.send(await run_in_threadpool(_opened_frame, content), still=False)
        await asyncio.sleep(camera.next_frame_in_s())
    finally:
        camera.receiving.release()
    return Taken(aim=_aim(table))


def opened_photo(content: bytes) -> Picture:
    with _decoding:
        return shrunk(decode_photo(content), LONGEST_PHOTO_PX)


def _opened_frame(content: bytes) -> Picture:
    """OpenCV decodes in half the time, once Pillow has read from the header that it is a JPEG of a fit size."""
    try:
        with Image.open(io.BytesIO(content), formats=["JPEG"]) as header:
            fits = header.width * header.height <= MOST_FRAME_PIXELS
    except (OSError, Image.DecompressionBombError):
        fits = False
    picture = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR) if fits else None
    if picture is None:
        raise RequestError("A frame must be a whole JPEG of at most 3840 x 2160 pixels.")
    return np.asarray(picture, np.uint8)


def _aim(table: Table) -> str:
    playing = None if table.setup.finder.in_use else table.playing
    return (playing.stored.spec.setup if playing else table.setup.game).aim
