"""Just measuring: one picture, its drawings, and the distance between any two things in it. There is no game."""

import math
import secrets
import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING

import shapely
from pydantic import BaseModel, ConfigDict, Field

from calibration.errors import CalibrationError
from calibration.model import Calibration, IfOuter
from calibration.reuse import reuse
from calibration.size import parse_length_cm
from engine.reach import Call, Gap, Length, Outline, PointCm, call, gap, reaches
from inkref.errors import RequestError
from inkref.games.setup import Word
from inkref.referee.course import StaleTap
from inkref.table.cameras import Cameras
from inkref.table.finding.survey import for_the_page
from inkref.table.finding.viewfinder import Viewfinder
from inkref.table.pictures import straightened
from inkref.table.tape import Coordinate

if TYPE_CHECKING:
    from vision.sightings import Sighting

MOST_GAUGES = 4  # for each kind of visitor; each holds a photo
OUTLINE_DETAIL_CM = 0.05


class Drawing(BaseModel):
    id: str
    rings: list[list[PointCm]]  # of its ink
    hull: list[PointCm]
    unread_label: tuple[float, float, float, float] | None  # the box where its range line is, or should be


class Reading(BaseModel):
    id: str
    frame: str  # the same for two readings of one photo
    board_cm: tuple[float, float]
    drawings: list[Drawing]
    warnings: list[str]


class Point(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    at_cm: tuple[Coordinate, Coordinate]
    pointer_cm: float = Field(ge=0, le=100)  # how exactly it can be placed on that screen


class Asked(BaseModel):
    model_config = ConfigDict(extra="forbid")

    reading: Word
    ends: tuple[Word | Point, Word | Point]  # a drawing's id, or a point. The first is the attacker
    range: Word = ""  # in place of the one that is drawn beside the attacker


class Span(BaseModel):
    cm: float
    margin_cm: float
    from_cm: PointCm
    to_cm: PointCm
    other_cm: float | None  # if the board's size as typed includes its frame
    range_cm: float | None = None
    range_fault: str | None = None
    call: Call | None = None
    ruling: str | None = None


@dataclass(frozen=True)
class _Seen:
    id: str
    board: Calibration
    sightings: dict[str, "Sighting"]
    jpeg: bytes


class Gauge:
    def __init__(self, cameras: Cameras) -> None:
        self.finder = Viewfinder(cameras)
        self._seen: _Seen | None = None

    def read(self) -> Reading:
        """Takes the camera's picture as it is now."""
        # The ink finder is slow to import, and the page opens without it.
        from inkref.measuring import measure_picture

        camera, (picture, board) = self.finder.camera(), self.finder.board()
        frame = camera.frame
        assert frame
        if not frame.still:  # a live camera may have moved since the board was found
            board = reuse(board, picture)
        measured = measure_picture(picture, lambda _: board, blank_too=True)
        board, objects = measured.calibration, measured.objects
        labelled = any(it.label for it in objects)  # or this is some other game, whose drawings have no labels
        sightings = {it.id: it for it in objects}
        self._seen = seen = _Seen(secrets.token_hex(6), board, sightings, straightened(picture, board))
        return Reading(
            id=seen.id,
            frame=f"{camera.id}/{frame.t}",
            board_cm=(board.size.width_cm, board.size.height_cm),
            drawings=[_drawing(it, labelled) for it in objects],
            warnings=list(filter(None, map(for_the_page, measured.warnings))),
        )

    def picture(self, reading: str) -> bytes:
        return self._of(reading).jpeg

    def span(self, asked: Asked) -> Span:
        seen, attacker = self._of(asked.reading), asked.ends[0]
        distance, other = gap(*(_outline(end, seen) for end in asked.ends)), seen.board.if_outer
        span = Span(**vars(distance), other_cm=distance.cm * other.scale if other else None)
        if asked.range.strip():
            try:
                return _ruled(span, distance, Length(parse_length_cm(asked.range), 0), other)
            except CalibrationError as error:
                return span.model_copy(update={"range_fault": str(error)})
        if isinstance(attacker, str) and (drawn := seen.sightings[attacker].range):
            return _ruled(span, distance, drawn, None)  # a drawn range shrinks with the distance
        return span

    def _of(self, reading: str) -> _Seen:
        if (seen := self._seen) is None or seen.id != reading:
            raise StaleTap("That picture is no longer kept. Take a new one.")
        return seen


class Gauges:
    """Each page that measures has its own, under a name that it made up. The one used longest ago makes way."""

    def __init__(self, cameras: Cameras) -> None:
        self._cameras = cameras
        self._by_role: dict[str, dict[str, Gauge]] = {}
        self._lock = threading.Lock()

    def of(self, role: str, name: str) -> Gauge:
        with self._lock:
            gauges = self._by_role.setdefault(role, {})
            gauges[name] = gauges.pop(name) if name in gauges else Gauge(self._cameras)
            if len(gauges) > MOST_GAUGES:
                gauges.pop(next(iter(gauges))).finder.close()
            return gauges[name]


def _drawing(sighting: "Sighting", labelled: bool) -> Drawing:
    from vision.drawings.proposals import DRAWING_FROM_LABEL_CM

    shape = sighting.outline.shape.buffer(OUTLINE_DETAIL_CM).simplify(OUTLINE_DETAIL_CM)
    rings = [shapely.get_coordinates(ring).round(2).tolist() for ring in shapely.get_parts(shape.boundary)]
    hull, unread = shapely.get_coordinates(shape.convex_hull).round(2).tolist(), None
    if labelled and sighting.kind == "object" and sighting.range is None:
        unread = (
            sighting.label.buffer(1) if sighting.label else shape.convex_hull.buffer(DRAWING_FROM_LABEL_CM)
        ).bounds
    return Drawing(id=sighting.id, rings=rings, hull=hull, unread_label=unread)


def _outline(end: str | Point, seen: _Seen) -> Outline:
    if isinstance(end, Point):
        error_cm = math.hypot(end.pointer_cm, float(seen.board.cm_per_px(end.at_cm)[0]))
        return Outline(shapely.Point(end.at_cm), error_cm, float(seen.board.scale_error(end.at_cm)[0]))
    if end not in seen.sightings:
        raise RequestError("That drawing is not in this picture.")
    return seen.sightings[end].outline


def _ruled(span: Span, distance: Gap, reach: Length, other: IfOuter | None) -> Span:
    verdict = call(distance, reach.cm, reach.margin_cm)
    by = f"{abs(reach.cm - distance.cm):.1f} cm"
    if other and call(Length(**vars(other.span(distance.cm, distance.margin_cm))), reach.cm) is not verdict:
        verdict, ruling = Call.TOO_CLOSE, "It hangs on whether the board's size includes its frame."
    elif verdict is not Call.TOO_CLOSE:
        ruling = f"It reaches, with {by} to spare." if verdict is Call.IN_RANGE else f"It falls {by} short."
    elif reaches(distance, reach.cm, reach.margin_cm):
        ruling = "The difference is within the margin. Give it to the attacker, or use a ruler."
    else:
        ruling = "The difference is within the margin. Use a ruler, or take a closer picture."
    return span.model_copy(update={"range_cm": reach.cm, "call": verdict, "ruling": ruling})
