"""From pictures to the state of a board: vision's stages in order, for a photo and for a live picture."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from calibration.errors import CalibrationError
from calibration.model import Calibration
from vision.arrays import Floats, Picture
from vision.background.figures import Figures, Sitting
from vision.background.markers import without_markers
from vision.background.model import LOST, BackgroundModel, Settled
from vision.background.pose import Pose
from vision.background.strokes import StrokeMemory
from vision.board import BoardState
from vision.errors import VisionError
from vision.ink import find_ink
from vision.margins import hidden_areas
from vision.quality import check_pens, check_picture, too_coarse
from vision.segmentation.bands import without_bands
from vision.sources.frames import Frame

SEARCH_EVERY_S = 2.0  # for a board that is not yet found, or has been lost
HIDDEN_SHARE = 0.25  # of the board or of a figure: more than a magnet or a glint takes
OBSTRUCTED = "Part of the board has been out of sight for a while: something is in front of it, or keeps moving there."
HIDDEN = "Glare, or something on or in front of the board, hides {}. Move it, or move the camera to one side."

Covers = Callable[[Picture, Calibration], Sequence[Floats]]


class Watcher:
    """Follows one board through frames or photos."""

    def __init__(self, find_board: Callable[[Picture], Calibration], covers: Covers = lambda *_: ()) -> None:
        """`covers` gives the polygons in a picture, such as cards, under which ink neither comes nor goes."""
        self.state: BoardState | None = None  # once the board is found
        self._background = BackgroundModel()
        self._find_board, self._covers_of = find_board, covers
        self._pose: Pose | None = None
        self._strokes, self._figures = StrokeMemory(), Figures()
        self._refusal: str | None = None  # of the last picture
        self._doubt: str | None = None  # about the last picture that was read
        self._retry_t = -math.inf

    @property
    def trouble(self) -> str | None:
        """Why part or all of the board cannot be judged just now, and what to do."""
        obstructed = OBSTRUCTED if self._background.obstructed_px else None
        return self._background.trouble or self._refusal or obstructed or self._doubt

    @property
    def visited(self) -> bool:
        """Someone was over the board when it was last judged."""
        return self._background.visited

    @property
    def stirring(self) -> bool:
        return self._background.busy or bool(self._background.blocked_px)

    def see(self, frame: Frame) -> BoardState | None:
        """Takes every frame, and answers when one has been read. A photo is read at once, or `trouble` says why not."""
        if self._refusal and not frame.still and 0 < self._retry_t - frame.t <= SEARCH_EVERY_S:
            return None
        settled = self._background.see(frame)
        if self._background.trouble == LOST and not self._background.busy:
            self._start_again(LOST, frame.t)
        return self._settle(settled, frame.still)

    def finish(self) -> BoardState | None:
        """At the end of a recording, reads what was still waiting for a hand to leave."""
        return self._settle(self._background.finish(), still=False)

    def _settle(self, settled: Settled | None, still: bool) -> BoardState | None:
        if settled is None:
            return None
        if settled.same and (state := self.state):
            blocked = _in_cm(settled.blocked_px, state.calibration)
            self.state = replace(state, t=settled.t, changes=(), blocked=blocked, first=False, moved=False)
            return self.state
        try:
            state = self.read(settled.picture, settled.t, settled.blocked_px)
        except (CalibrationError, VisionError) as error:
            self._start_again(str(error), settled.t + SEARCH_EVERY_S)
            return None
        if not still and (settled.first or (state.moved and not settled.moved)):
            self._background.watch_only(state.calibration.outline_px)
        self._refusal = None
        return state

    def _start_again(self, why: str, t: float) -> None:
        """The ink is remembered on the board, so nothing is lost with the background."""
        self._background, self._refusal, self._retry_t = BackgroundModel(), why, t

    def read(self, picture: Picture, t: float, blocked_px: Sequence[Floats] = ()) -> BoardState:
        """Judges one whole picture. It rests on nothing but the pictures before, so stored ones give the same again."""
        grey = check_picture(picture)
        picture = without_bands(picture)
        moved = self._pose is not None and self._pose.follow(picture)
        self._pose = self._pose or Pose(self._find_board(picture), picture)
        board = self._pose.calibration
        covers_px = self._covers_of(picture, board)
        pens = self.state.ink.palette if self.state else ()
        ink = find_ink(
            picture,
            None if board.bounds == "view" else board.outline_px,
            [*board.covered_px, *covers_px],
            known_pens=pens,
        )
        ink = without_markers(ink, board, self._strokes.darkness_for(ink, board))
        hidden = hidden_areas(ink, board)
        strokes = self._strokes.compare(ink, board, self._figures.marks, blocked_px)
        changes = self._figures.update(strokes, Sitting(ink, board, hidden, strokes.fresh_faint))
        self.state = BoardState(
            t,
            picture,
            board,
            ink,
            self._figures.marks,
            self._figures.faint,
            self._figures.figures,
            changes,
            hidden=tuple(hidden),
            covered=_in_cm(covers_px, board),
            blocked=_in_cm(blocked_px, board),
            first=self.state is None,
            moved=moved,
        )
        doubts = [_hidden_part(self.state), too_coarse(board), *grey, *check_pens(ink, "swap one")]
        self._doubt = next(filter(None, doubts), None)
        return self.state


def _in_cm(polygons_px: Sequence[Floats], board: Calibration) -> tuple[BaseGeometry, ...]:
    return tuple(shapely.make_valid(shapely.Polygon(board.to_cm(it))) for it in polygons_px)


def _hidden_part(state: BoardState) -> str | None:
    hidden = shapely.union_all(state.hidden)
    if hidden.area > HIDDEN_SHARE * state.calibration.size.sides_cm.prod():
        return HIDDEN.format("much of it")
    shapely.prepare(hidden)
    for figure in state.figures:
        if shapely.contains_xy(hidden, shapely.get_coordinates(figure.outline.shape)).mean() > HIDDEN_SHARE:
            return HIDDEN.format(f"a {figure.colour} drawing")
    return None
