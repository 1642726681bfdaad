"""One search for the board: for one scale as typed, from one place of the camera. Any change begins another."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from pydantic import BaseModel

from calibration.arrays import Picture
from calibration.calibrating import calibrate
from calibration.errors import CalibrationError
from calibration.frame.common_sizes import likely_sizes
from calibration.frame.surface import find_surface, find_surfaces
from calibration.model import Calibration
from calibration.pictures import size_px
from calibration.places import Places
from calibration.references.given import References
from calibration.reuse import UNCHECKED, reuse
from inkref.table.finding.scale import Scale, to_px, to_shares
from vision.sources.frames import Frame

USUAL_SHOT_CM = 30  # the length whose margin is shown
MOST_SIZES_OFFERED = 3

Outline = list[tuple[float, float]]  # shares of the picture


class Measured(BaseModel):
    board_cm: tuple[float, float]
    outline: Outline
    margin_cm: float  # of a usual shot
    framed: bool  # it is the whole board, and not an area of it
    source: str  # of the scale, as the end of a sentence
    warnings: list[str]
    may_be_outer: bool  # the picture cannot tell whether the typed size includes the frame


class Found(BaseModel):
    searching: bool = True  # another look may find more
    looked: bool = False
    problem: str | None = None
    corners: Outline | None = None  # some may be out of the picture
    whole: bool = False  # all four sides of a frame are seen, when there is no scale yet
    sizes: list[str] = []  # common ones, of the shape that is seen
    places: list[Outline] = []  # where a thing has been caught
    next_place: tuple[float, float] | None = None
    advice: str | None = None
    measured: Measured | None = None


class Survey:
    def __init__(self, scale: Scale, caught: Sequence[Picture] = ()) -> None:
        """`caught` are pictures of the same thing from the same camera, so that nobody has to hold it up again."""
        self.scale, self.caught = scale, list(caught)
        self.found = Found()
        self.calibration: Calibration | None = None
        self._whole: Calibration | None = None
        self._places: Places | None = None
        self._frame: Frame | None = None

    def settle_on(self, calibration: Calibration) -> None:
        self.calibration, self.found = calibration, _found(calibration)

    def start_from(self, calibration: Calibration) -> None:
        """It is right but for its play area."""
        self._whole = calibration

    def look(self, frame: Frame) -> None:
        if not self.found.searching or (frame is self._frame and self._places is None):
            return
        self._frame, picture = frame, frame.picture
        try:
            references = self.scale.references(size_px(picture))
            if references is None:
                found = self._outlined(picture)
                self.found = found.model_copy(update={"searching": not (frame.still or found.whole)})
            elif self._whole and references.play_area_px is not None:
                self.settle_on(self._whole.within(references.play_area_px))
            elif references.things and not frame.still:
                self._catch(references, picture)
            else:
                self.settle_on(calibrate([picture], references))
        except CalibrationError as error:
            self.found = self._outlined(picture).model_copy(
                update={"problem": for_the_page(str(error)), "searching": not frame.still}
            )

    def _outlined(self, picture: Picture) -> Found:
        """The frame, which can be shown and dragged before there is any scale."""
        surfaces, corners = [], self.scale.corners
        if self.scale.way in ("frame", "side", "ruler"):
            with suppress(CalibrationError):
                surfaces = (
                    [find_surface(picture, to_px(corners, size_px(picture)))] if corners else find_surfaces(picture)
                )
        if not surfaces:
            return Found(looked=True)
        surface = surfaces[0]
        sizes = [str(size) for size in likely_sizes(surface)[:MOST_SIZES_OFFERED]]
        return Found(
            looked=True, corners=to_shares(surface.corners_px, size_px(picture)), whole=surface.is_whole, sizes=sizes
        )

    def _catch(self, references: References, picture: Picture) -> None:
        if self._places is None:
            self._places = Places(references)
            for earlier in self.caught:
                self._places.see(earlier, still=True)
        places = self._places
        if not places.enough and places.see(picture):
            self.caught.append(picture)
        found = _found(places.calibration) if places.calibration else Found(looked=True)
        found.problem = for_the_page(str(places.problem)) if places.problem else None
        found.places = [to_shares(outline, size_px(picture)) for outline in places.outlines_px]
        found.searching, found.advice = not places.enough, places.advice
        if found.searching and places.next_px is not None:
            found.next_place = to_shares(places.next_px, size_px(picture))[0]
        self.calibration, self.found = places.calibration, found


def from_new_viewpoint(scale: Scale, earlier: Calibration | None, picture: Picture) -> Survey:
    """The earlier calibration stands only if the picture bears it out, since set-up can afford to look again."""
    if earlier:
        with suppress(CalibrationError):
            now = reuse(earlier, picture)
            if now.warnings == earlier.warnings and UNCHECKED not in now.warnings:
                survey = Survey(scale)
                survey.settle_on(now)
                return survey
            if earlier.frame:
                return Survey(scale.carried(earlier, now))
    return Survey(scale.for_another_view())


def for_the_page(message: str) -> str:
    """Without its advice on commands and their options, which the page has its own controls for."""
    sentences = re.split(r"(?<=[.?]) ", re.sub(r" \(inkref [^)]*\)", "", message))
    return " ".join(each for each in sentences if not re.search(r"--\w|`inkref |[Rr]un inkref ", each))


def _found(calibration: Calibration) -> Found:
    shares = partial(to_shares, picture_px=calibration.picture_size_px)
    measured = Measured(
        board_cm=(calibration.size.width_cm, calibration.size.height_cm),
        outline=shares(calibration.outline_px),
        margin_cm=calibration.margin_cm(USUAL_SHOT_CM),
        framed=calibration.bounds == "frame",
        source=calibration.source,
        warnings=list(filter(None, map(for_the_page, calibration.warnings))),
        may_be_outer=calibration.if_outer is not None,
    )
    corners, places = shares(calibration.corners_px), list(map(shares, calibration.covered_px))
    return Found(searching=False, looked=True, corners=corners, places=places, measured=measured)
