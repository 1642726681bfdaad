"""A chosen camera and the board in its picture. Nothing done here reaches a game."""

import threading
import time
from collections.abc import Callable, Mapping
from typing import Any, Literal

from pydantic import BaseModel

from calibration.arrays import Picture
from calibration.model import Calibration
from inkref.errors import USER_ERRORS, RequestError
from inkref.table.cameras import BROWSER, PHOTOS, Camera, Cameras, SentCamera
from inkref.table.finding.borrowing import Borrowing
from inkref.table.finding.scale import Scale
from inkref.table.finding.survey import Found, Survey, for_the_page, from_new_viewpoint
from vision.sources.addresses import is_address
from vision.sources.frames import Frame

NO_CAMERA = ""  # as a choice; None is no choice yet
MOST_PREVIEWS = 4
# How long a camera stays on after a page last asked for it. A tab in the background asks once a minute.
PREVIEW_S, CHOSEN_S = 10.0, 90.0
IN_USE_S = 3.0  # a page in front asks every second


class CameraView(BaseModel):
    id: int
    name: str
    kind: Literal["source", "stream", "photos", "browser"]
    pictured: bool
    photo: int | None  # if its picture is a photo, which one
    trouble: str | None


class FinderView(BaseModel):
    cameras: list[CameraView]
    unusable: list[str]  # why each other webcam that the system lists is not among them
    chosen: int | None
    declined: bool  # the host chose to do without a camera
    camera_fault: str | None
    scale: Scale
    scale_faults: dict[str, str]
    found: Found


class Viewfinder:
    def __init__(
        self,
        cameras: Cameras,
        text: str | None = None,
        scale: Scale | None = None,
        earlier: Calibration | None = None,
        changed: Callable[[], None] = lambda: None,
    ) -> None:
        """`earlier` was found for that camera and scale, and is used again if a picture bears it out."""
        self.text, self.earlier, self._changed = text, earlier, changed
        self._survey = Survey(scale or Scale())
        self._seen_by: object = None  # the viewpoint that the survey is from
        self._cameras, self._borrowing = cameras, Borrowing(cameras)
        self._photos = SentCamera(PHOTOS)  # its own, so that a game played by photos does not get them
        self._unusable: list[str] = []
        self._asked_t = -IN_USE_S
        self._changing, self._looking = threading.RLock(), threading.Lock()

    @property
    def scale(self) -> Scale:
        return self._survey.scale

    @property
    def in_use(self) -> bool:
        return time.monotonic() - self._asked_t < IN_USE_S

    @property
    def calibration(self) -> Calibration | None:
        """Only of what the chosen camera shows now."""
        return self._survey.calibration if self._is_current() else None

    def camera(self) -> Camera:
        if not self.text:
            raise RequestError("Choose a camera first.")
        return self._photos if self.text == PHOTOS else self._borrowing.borrow(self.text, CHOSEN_S)

    def board(self) -> tuple[Picture, Calibration]:
        picture = self.camera().picture()
        if (calibration := self.calibration) is None:
            raise RequestError("Find the board first.")
        return picture, calibration

    def preview_all(self) -> None:
        """A system also lists cameras that are busy, forbidden or only virtual. They take no place from real ones."""
        opened, unusable = 0, []
        for text in self._cameras.plugged_in():
            try:
                self._borrowing.borrow(text, PREVIEW_S)
            except USER_ERRORS as error:
                unusable.append(for_the_page(str(error)))
            else:
                if (opened := opened + 1) == MOST_PREVIEWS:
                    break
        self._unusable = unusable

    def text_of(self, id: int) -> str:
        for text, camera in self._held().items():
            if camera.id == id:
                return text
        raise RequestError("That camera is no longer on. Look for cameras again.")

    def previewed(self, id: int) -> Camera:
        text = self.text_of(id)
        return self._photos if text == PHOTOS else self._borrowing.borrow(text, PREVIEW_S)

    def choose(self, text: str) -> None:
        """One that cannot be opened is refused, and the old choice stands."""
        if text not in (NO_CAMERA, PHOTOS):
            self._borrowing.borrow(text, CHOSEN_S)
        with self._changing:
            if text != self.text:
                self._borrowing.give_back(but=text)
                self.text = text
                self._begin(self.scale.for_another_view())

    def show(self, photo: Picture) -> None:
        self._photos.send(photo, still=True)
        self.choose(PHOTOS)

    def describe(self, changes: Mapping[str, Any]) -> None:
        """Changes the scale. A thing that has been held up need not be held up again."""
        with self._changing:
            old, current = self._survey, self._is_current()
            kept = old.scale if current else old.scale.for_another_view()
            scale = Scale.model_validate({**kept.model_dump(), **changes})
            if all(getattr(scale, name) == getattr(old.scale, name) for name in changes):
                return
            same_thing = current and (scale.way, scale.thing) == (old.scale.way, old.scale.thing)
            self._begin(scale, old.caught if same_thing else [])
            self._seen_by = self._viewpoint()
            if same_thing and not old.caught and old.calibration and scale.way == "thing" and set(changes) == {"area"}:
                self._survey.start_from(old.calibration)  # from before a restart, which its pictures did not survive

    def start_over(self) -> None:
        with self._changing:
            self._begin(self.scale.for_another_view())

    def take_over(self, other: "Viewfinder") -> None:
        """The other's camera, picture and board."""
        picture, calibration = other.board()
        self.show(picture) if other.text == PHOTOS else self.choose(other.text or NO_CAMERA)
        with self._changing:
            self._begin(other.scale, other._survey.caught)
            self._survey.settle_on(calibration)
            self._seen_by, self.earlier = self._viewpoint(), calibration
        self._changed()

    def look(self) -> None:
        """Takes up to seconds, so the page is answered meanwhile. A survey that is replaced by then is never shown."""
        with self._looking:
            camera = self.camera()
            camera.picture()
            frame, viewpoint = camera.viewpoint()
            assert frame
            if viewpoint != self._seen_by:
                self._check_earlier(frame, viewpoint)
            survey = self._survey
            survey.look(frame)
            with self._changing:
                if survey is self._survey and survey.calibration and survey.calibration is not self.earlier:
                    self.earlier = survey.calibration
                    self._changed()

    def view(self, switch_on: bool = True) -> FinderView:
        self._asked_t, chosen, fault = time.monotonic(), None, None
        try:
            chosen = self.camera() if self.text and switch_on else None
        except USER_ERRORS as error:
            fault = str(error)
        if chosen and chosen.trouble:
            fault = chosen.trouble.message
        survey = self._survey
        return FinderView(
            cameras=[_camera_view(text, camera) for text, camera in self._held().items()],
            unusable=self._unusable,
            chosen=chosen.id if chosen else None,
            declined=self.text == NO_CAMERA,
            camera_fault=fault and for_the_page(fault),
            scale=survey.scale,
            scale_faults=survey.scale.read()[1],
            found=survey.found if self._is_current() else Found(),
        )

    def close(self) -> None:
        self._borrowing.give_back()
        self._photos.close()

    def _held(self) -> dict[str, Camera]:
        return self._borrowing.held() | ({PHOTOS: self._photos} if self.text == PHOTOS else {})

    def _viewpoint(self) -> object:
        camera = self._held().get(self.text or NO_CAMERA)
        return camera and camera.viewpoint()[1]

    def _is_current(self) -> bool:
        return self._seen_by is not None and self._seen_by == self._viewpoint()

    def _begin(self, scale: Scale, caught: list[Picture] | None = None) -> None:
        self._survey, self.earlier = Survey(scale, caught or ()), None
        self._changed()

    def _check_earlier(self, frame: Frame, viewpoint: object) -> None:
        before = self._survey
        survey = from_new_viewpoint(before.scale, self.earlier, frame.picture)
        with self._changing:
            if self._survey is before:
                self._survey, self.earlier = survey, survey.calibration
                self._changed()
            else:  # the scale was edited meanwhile
                self._begin(self.scale.for_another_view())
            self._seen_by = viewpoint


def _camera_view(text: str, camera: Camera) -> CameraView:
    frame, trouble = camera.frame, camera.trouble
    return CameraView(
        id=camera.id,
        name=camera.name,
        kind="photos"
        if text == PHOTOS
        else "browser"
        if text == BROWSER
        else "stream"
        if is_address(text)
        else "source",
        pictured=frame is not None,
        photo=camera.count if frame and frame.still else None,
        trouble=for_the_page(trouble.message) if trouble else None,
    )
