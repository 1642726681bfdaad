"""From a camera's frames to sights of a Draw! board: the steady board's ink, and the printed card that is shown."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import cv2
import numpy as np
import shapely

from calibration.model import Calibration
from calibration.reuse import of_any_frame, reuse
from cards.draw.deck import Deck
from cards.draw.tags import SeenCard, TagReader
from inkref.errors import RequestError
from inkref.games.draw.plan import Plan
from inkref.games.draw.printed import PrintedCards, covered_by
from inkref.games.draw.record import Record
from inkref.games.draw.scene import main_pen
from inkref.games.draw.sight import SAME_INK_CM, Sight, Stroke, polygons
from inkref.referee.calls import Look
from vision.arrays import Floats, Picture
from vision.background.masks import filled
from vision.board import BoardState
from vision.marks import Mark
from vision.pipeline import Watcher
from vision.sources.frames import Frame

RIM_SHARE = 0.04  # of the board's longer side: enough round it to show its frame, so that a replay can calibrate
HELD_UP_EVERY_S = 0.5
HELD_UP = "held_up"  # in a look's `aside`: its picture is the steady board with that card pasted over it


class DrawEye:
    def __init__(self, plan: Plan, calibration: Calibration) -> None:
        self._watcher = Watcher(lambda picture: reuse(self._board, picture), self._find_cards)
        self._board = calibration
        self._spot = plan.spot_cm and shapely.box(*plan.spot_cm)
        real_cards = plan.seed is None and plan.tags
        self._printed = PrintedCards(TagReader(Deck("", plan.deck, dict(plan.tags), {}))) if real_cards else None
        self._cards: list[SeenCard] = []
        self._strokes: dict[Mark, Stroke] = {}
        self._pen_names: dict[str, str] = {}
        self._look: Look | None = None
        self._held_up: tuple[str | None, str | None] = None, None  # at the last two glances
        self._glanced_t = 0.0

    @property
    def trouble(self) -> str | None:
        return self._watcher.trouble

    def watch(self, picture: Picture, t: float, still: bool, record: Record) -> Look | None:
        if state := self._watcher.see(Frame(t, picture, still)):
            return self._looked(state, self._watcher.visited, record)
        return self._glance(picture, t)

    def reread(
        self, picture: Picture, t: float, busy: bool, record: Record, aside: dict[str, Any] | None = None
    ) -> Look:
        self._board = of_any_frame(self._board)  # a stored picture's mask can pass for the frame's outer edge
        view = self._watcher.state.calibration if self._watcher.state else self._board
        pasted = self._printed.held_up(picture, view) if self._printed and aside else None
        board = picture
        if pasted and self._look and self._look.picture is not None and self._look.picture.shape == picture.shape:
            board = _pasted(self._look.picture, covered_by(pasted), picture)
        look = self._looked(self._watcher.read(board, t), busy, record)
        return _showing(pasted, picture, look) if pasted else look

    def _find_cards(self, picture: Picture, board: Calibration) -> list[Floats]:
        """Printed cards' pictures are not ink."""
        self._cards = self._printed.lying(picture, board) if self._printed else []
        return [covered_by(card) for card in self._cards]

    def _looked(self, state: BoardState, busy: bool, record: Record) -> Look:
        board = state.calibration
        surface = shapely.box(0, 0, *board.size.sides_cm)
        middles = [shapely.Point(board.to_cm(card.card_px).mean(axis=0)) for card in self._cards]
        shown = [card for card, at in zip(self._cards, middles, strict=True) if (self._spot or surface).contains(at)]
        seated = {pen for seat in record.seats for pen in seat.pens} if self._look else set()
        renamed = _pens_as_logged([it for it in state.marks if it.pen not in {*seated, *self._pen_names}], record)
        self._pen_names |= renamed
        known = {mark: it for mark, it in self._strokes.items() if it.doubt is None and mark.pen not in renamed}
        self._strokes = {mark: known.get(mark) or self._stroke(state, mark) for mark in state.marks}
        sight = Sight(
            tuple(self._strokes.values()),
            (*state.hidden, *state.covered, *state.blocked),
            tuple(card.name for card in shown),
            busy,
            first=self._look is None,
            retrace=cache(state.retraced),
            elsewhere=sum(map(surface.contains, middles)) - len(shown),
        )
        secret = [card for card in self._cards if len(shown) > 1 or all(card is not other for other in shown)]
        self._look = Look(sight, self._fit_to_keep(state.picture, board, secret), board, busy)
        return self._look

    def _stroke(self, state: BoardState, mark: Mark) -> Stroke:
        outline = state.outline(mark)
        pen = self._pen_names.get(mark.pen, mark.pen)
        beyond = [part for part in polygons(outline.possibly) if not mark.shape.envelope.equals(part.envelope)]
        doubt = shapely.MultiPolygon(beyond) if outline.at_most and beyond else None
        return Stroke(pen, mark.shape, outline.edge_error_cm, outline.scale_error, doubt)

    def _fit_to_keep(self, picture: Picture, board: Calibration, secret: list[SeenCard]) -> Picture:
        """The board and its frame, without the room or any card that has not been played."""
        mask = filled(picture.shape, [board.outline_px])
        rim_px = round(2 * RIM_SHARE * np.ptp(board.outline_px, axis=0).max())
        cv2.polylines(mask, [np.rint(board.outline_px).astype(np.int32)], True, (255,), rim_px)
        kept = cv2.bitwise_and(picture, picture, mask=mask)
        before = self._look.picture if self._look and self._look.calibration is board else None
        for card in secret:
            cover = filled(picture.shape, [covered_by(card)])
            under = (cover & mask) > 0
            kept[under] = cv2.mean(picture, cover)[:3] if before is None else before[under]
        return np.asarray(kept, np.uint8)

    def _glance(self, picture: Picture, t: float) -> Look | None:
        """A card held up alone near the camera, for a board that hangs on a wall. It must stay for two glances."""
        look, stirring = self._look, self._watcher.stirring or any(self._held_up)
        if not (self._printed and look and look.calibration and stirring) or t - self._glanced_t < HELD_UP_EVERY_S:
            return None
        card = self._printed.held_up(picture, look.calibration)
        name = card.name if card else None
        (earlier, last), self._held_up, self._glanced_t = self._held_up, (self._held_up[1], name), t
        if card and name == last != earlier:
            return _showing(card, picture, look)
        lowered = earlier is not None and name is None and last is None
        return look._replace(sight=replace(look.sight, first=False)) if lowered else None


def open_eye(plan: Plan, calibration: Calibration | None) -> DrawEye:
    if calibration is None:
        raise RequestError("Draw! needs the board's size and place to use a camera. Find the board first.")
    return DrawEye(plan, calibration)


def _showing(card: SeenCard, frame: Picture, look: Look) -> Look:
    """The card alone is taken from the frame, and not whoever holds it."""
    assert look.picture is not None
    sight = replace(look.sight, cards=(card.name,), busy=False, first=False)
    fits = frame.shape == look.picture.shape
    picture = _pasted(frame, card.card_px, look.picture) if fits else look.picture
    return Look(sight, picture, look.calibration, pictured=fits, aside={HELD_UP: True})


def _pasted(source: Picture, polygon_px: Floats, onto: Picture) -> Picture:
    return np.asarray(cv2.copyTo(source, filled(onto.shape, [polygon_px]), onto.copy()), np.uint8)


def _pens_as_logged(marks: Sequence[Mark], record: Record) -> dict[str, str]:
    """In another day's light a pen may get another name. Its owner's territory says which pen it is."""
    names: dict[str, str] = {}
    for seat in record.seats:
        ring = [Stroke(it.pen, it.shape) for it in marks if it.shape.dwithin(seat.territory.shape, SAME_INK_CM)]
        if ring and seat.pens:
            names.setdefault(main_pen(ring), seat.pens[0])
    return names
