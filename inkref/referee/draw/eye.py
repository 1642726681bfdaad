"""From a camera's frames to sights of a Draw! board: the steady board's ink, and the printed card that is shown."""

from dataclasses import replace
from functools import cache, partial

import cv2
import numpy as np
import shapely

from calibration.model import Calibration
from calibration.pictures import halved_to
from calibration.reuse import reuse
from cards.draw.deck import Deck
from cards.draw.tags import SeenCard, TagReader
from inkref.errors import RequestError
from inkref.referee.calls import Look
from inkref.referee.draw.plan import Plan
from inkref.referee.draw.record import Record
from inkref.referee.draw.scene import main_pen
from inkref.referee.draw.sight import SAME_INK_CM, Sight, Stroke, polygons
from vision.live.changes import Settled
from vision.live.ink_watch import InkWatch
from vision.live.watcher import Watcher
from vision.marks import Mark, trace_marks
from vision.photo import Picture
from vision.pieces import Floats
from vision.sources.frames import Frame

RIM_SHARE = 0.04  # of the board's longer side: enough round it to show its frame, so that a replay can calibrate
CARD_GROWTH = 1.2  # a card's corners are worked out from its tag, and it casts a shadow
CHANGED_LEVELS = 14  # of grey: over a camera's noise, and far under a tag's contrast
TAG_ROOM_SHARE = 0.07  # of the picture's width
TAG_CONTRAST = 0.2  # the spread of a tag's greys, as a share of their mean; bare board has a tenth of this
HELD_UP_EVERY_S = 0.5
HELD_UP_PX = 700  # a card held up to the camera is large, so a small picture will do
HELD_UP_TAG_CM = 5.0  # a tag that covers this much of the board is at most half as far from the camera


class DrawEye(Watcher):
    def __init__(self, plan: Plan, calibration: Calibration) -> None:
        super().__init__(lambda picture: reuse(calibration, picture), self._find_cards)
        self._board = calibration
        self._spot = plan.spot_cm and shapely.box(*plan.spot_cm)
        printed = plan.seed is None and plan.tags
        self._tags = TagReader(Deck("", plan.deck, dict(plan.tags), {})) if printed else None
        self._cards: list[SeenCard] = []
        self._searched: Picture | None = None
        self._strokes: dict[Mark, Stroke] = {}
        self._pen_names: dict[str, str] = {}
        self._look: Look | None = None
        self._held_up: tuple[str | None, str | None] = None, None  # at the last two glances
        self._glanced_t = 0.0

    def watch(self, picture: Picture, t: float, still: bool, record: Record) -> Look | None:
        changes = self.see(Frame(t, picture, still))
        if changes and self.settled:
            return self._looked(self.settled.picture, bool(changes.blocked), record)
        return self._glance(picture, t)

    def reread(self, picture: Picture, t: float, busy: bool, record: Record, aside: object = None) -> Look:
        self.ink = self.ink or InkWatch(reuse(self._board, picture))
        self.ink.see(Settled(t, picture), self._find_cards(picture))
        return self._looked(picture, busy, record)

    def _find_cards(self, picture: Picture) -> list[Floats]:
        """Printed cards' pictures are not ink. Tags are slow to find, so only what has changed is searched."""
        if self._tags and self._searched is not None and self._searched.shape == picture.shape:
            left, top, right, bottom = box = _changed_box(self._searched, picture)
            found = self._tags.find(picture[top:bottom, left:right])
            found = [SeenCard(it.name, it.tag_px + box[:2], it.card_px + box[:2]) for it in found]
            # A card whose tag has become hard to read has neither gone nor turned into ink.
            still = [card for card in self._cards if _lies_there(card, picture, found)]
            self._cards = still + found
        elif self._tags:
            self._cards = self._tags.find(picture)
        self._searched = picture
        return [_grown(card.card_px) for card in self._cards]

    def _looked(self, picture: Picture, busy: bool, record: Record) -> Look:
        assert self.ink is not None
        board = self.ink.calibration
        spot = self._spot or shapely.box(0, 0, *board.size.sides_cm)
        shown = [card for card in self._cards if spot.contains(shapely.Point(board.to_cm(card.card_px).mean(axis=0)))]
        if self._look is None:
            self._pen_names = _pens_as_logged(self.ink.marks, record)
        known = {mark: stroke for mark, stroke in self._strokes.items() if stroke.doubt is None}
        self._strokes = {mark: known.get(mark) or self._stroke(self.ink, mark) for mark in self.ink.marks}
        ink = self.ink.ink
        retrace = cache(partial(trace_marks, ink, ink.pen_map, board)) if ink else None
        names = tuple(card.name for card in shown)
        sight = Sight(tuple(self._strokes.values()), self.ink.hidden, names, busy, self._look is None, retrace)
        secret = [card for card in self._cards if len(shown) > 1 or all(card is not other for other in shown)]
        self._look = Look(sight, self._fit_to_keep(picture, board, secret), board, busy)
        return self._look

    def _stroke(self, ink: InkWatch, mark: Mark) -> Stroke:
        outline = ink.outline([mark])
        pen = self._pen_names.get(mark.pen, mark.pen)
        beyond = [part for part in polygons(outline.possibly) if not mark.shape.envelope.equals(part.envelope)]
        doubt = shapely.MultiPolygon(beyond) if outline.at_most and beyond else None
        return Stroke(pen, mark.shape, outline.edge_error_cm, outline.scale_error, doubt)

    def _fit_to_keep(self, picture: Picture, board: Calibration, secret: list[SeenCard]) -> Picture:
        """The board and its frame, without the room or any card that has not been played."""
        outline = [np.rint(board.outline_px).astype(np.int32)]
        mask = np.zeros(picture.shape[:2], np.uint8)
        cv2.fillPoly(mask, outline, (255,))
        cv2.polylines(mask, outline, True, (255,), round(2 * RIM_SHARE * np.ptp(board.outline_px, axis=0).max()))
        kept = cv2.bitwise_and(picture, picture, mask=mask)
        before = self._look.picture if self._look else None
        for card in secret:
            cover = np.zeros_like(mask)
            cv2.fillPoly(cover, [np.rint(_grown(card.card_px)).astype(np.int32)], (255,))
            under = (cover & mask) > 0
            known = before is not None and before.shape == kept.shape
            kept[under] = before[under] if known and before is not None else cv2.mean(picture, cover)[:3]
        return np.asarray(kept, np.uint8)

    def _glance(self, picture: Picture, t: float) -> Look | None:
        """A card held up alone near the camera, for a board that hangs on a wall. It must stay for two glances."""
        look, stirring = self._look, self.steady.busy or self.steady.blocked_px or any(self._held_up)
        if not (self._tags and look and look.calibration and stirring) or t - self._glanced_t < HELD_UP_EVERY_S:
            return None
        small = halved_to(picture, HELD_UP_PX)
        seen, board = self._tags.find(small), look.calibration
        cm_per_px = board.cm_per_px(board.size.sides_cm / 2)[0] * picture.shape[1] / small.shape[1]
        near = [card for card in seen if np.linalg.norm(card.tag_px[0] - card.tag_px[1]) * cm_per_px > HELD_UP_TAG_CM]
        name = near[0].name if len(near) == 1 else None
        (earlier, last), self._held_up, self._glanced_t = self._held_up, (self._held_up[1], name), t
        if name is not None and name == last != earlier:
            return look._replace(sight=replace(look.sight, cards=(name,), busy=False, first=False), pictured=False)
        return None


def open_eye(plan: Plan, calibration: Calibration | None) -> DrawEye:
    if calibration is None:
        raise RequestError("Draw! needs the board's size and place to use a camera. Find the board first.")
    return DrawEye(plan, calibration)


def _changed_box(before: Picture, now: Picture) -> tuple[int, int, int, int]:
    """Left, top, right and bottom, with room for the whole of any tag that the change touches."""
    change = cv2.blur(cv2.absdiff(before[::2, ::2, 1], now[::2, ::2, 1]), (3, 3))
    left, top, width, height = (2 * px for px in cv2.boundingRect((change > CHANGED_LEVELS).astype(np.uint8)))
    room_px = round(TAG_ROOM_SHARE * now.shape[1]) if width else 0
    return max(left - room_px, 0), max(top - room_px, 0), left + width + room_px, top + height + room_px


def _lies_there(card: SeenCard, picture: Picture, found: list[SeenCard]) -> bool:
    if any(shapely.Polygon(it.card_px).intersects(shapely.Polygon(card.tag_px)) for it in found):
        return False
    left, top, width, height = cv2.boundingRect(np.rint(card.tag_px).clip(0).astype(np.int32))
    tag = picture[top : top + height, left : left + width, 1]
    return bool(tag.size and tag.std() > TAG_CONTRAST * tag.mean())


def _grown(card_px: Floats) -> Floats:
    middle_px: Floats = card_px.mean(axis=0)
    return middle_px + (card_px - middle_px) * CARD_GROWTH


def _pens_as_logged(marks: list[Mark], record: Record) -> dict[str, str]:
    """In another day's light a pen may get another name. Its owner's territory says which pen it is."""
    names: dict[str, str] = {}
    for seat in record.seats:
        ring = [Stroke(it.pen, it.shape) for it in marks if it.shape.dwithin(seat.territory.shape, SAME_INK_CM)]
        if ring and seat.pens:
            names.setdefault(main_pen(ring), seat.pens[0])
    return names
