"""The steady picture: the board or table as it is, and as it last was wherever someone is in the way.

It is kept in camera pixels and needs no calibration. Every frame is checked for movement, which costs little.
The picture is judged only after something has moved, and replaced only when something has come to rest.
"""

from collections import deque

import cv2
import numpy as np

from calibration.pictures import DARKEST_WHITE, size_px
from vision.arrays import Floats, Layer, Picture
from vision.background.alignment import warped
from vision.background.area import Area
from vision.background.changes import BoxPx, Settled
from vision.background.comparison import NEW_LIGHT, Comparison, compare
from vision.background.doorway import Doorway, inspect_doorway
from vision.background.focus import Focus, keeps_shapes
from vision.background.knocks import Knock, find_knock, is_swaying
from vision.background.masks import grown, outlines, rescaled, thumbnail
from vision.background.motion import Motion
from vision.background.people import HOVER_SHARE, ONE_DRAWING_SHARE, find_people, kept_out, round_the_area
from vision.sources.frames import FRAME_GAP_S, Frame

SETTLE_S = 0.35  # how long a place must be still to be believed; the frames of that time are averaged
IDLE_GAP_S = 0.19  # between the frames that are checked while all is still; no arm comes and goes this quickly
JUDGE_EVERY_S = 0.45  # while something moves
SAME_PLACE_S = 1.5  # while it keeps to one place
RECHECK_S = 1.0  # while nothing moves and the picture is poor
START_WITHIN_S = 3.0  # a room is never quite still
HOVER_S = 2.0  # a hand that has moved this lately has not finished with what is near it
OBSTRUCTED_S, OBSTRUCTED_SHARE = 8.0, 0.15

START_MOVING_SHARE = 0.02  # of the picture's area

FEWEST_CHANGED_PX = 4  # of the thumbnail: a dot of ink
LOST_SHARE = 0.75  # of the detail round the area is not where it was

TOO_DARK = "The picture is too dark. Turn on a light, and check that the lens is uncovered."
OUT_OF_FOCUS = "The picture is out of focus. Wait for the camera to focus, or turn its autofocus off."
LOST = "The board cannot be seen. Clear the view, or point the camera back at it."


class Steady:
    def __init__(self) -> None:
        self.picture: Picture | None = None
        self.blocked_px: tuple[Floats, ...] = ()  # where the picture is a memory, as last judged
        self.busy = True  # something is moving over the area
        self.trouble: str | None = None  # why nothing can be seen at all
        self._outline_px: Floats | None = None
        self._recent: deque[Frame] = deque()
        self._focus = Focus()
        self._blocked_share = 0.0
        self._visited = False  # someone has been in the way since the last clear picture, and may have left a dot

    @property
    def obstructed(self) -> bool:
        """Much of the area has long been hidden by something that, unlike a person, never moves."""
        still_s = self._recent[-1].t - self._motion.last_t if self._recent else 0.0
        return still_s > OBSTRUCTED_S and self._blocked_share > OBSTRUCTED_SHARE

    def watch_only(self, outline_px: Floats) -> None:
        """Heeds only this polygon of the last settled picture from now on, and follows it through knocks."""
        self._outline_px = np.asarray(outline_px, np.float64)
        self._set_area(Area.of(self._known.shape, self._outline_px, 1 / self._scale))

    def see(self, frame: Frame) -> Settled | None:
        if not self._recent or frame.picture.shape != self._recent[-1].picture.shape:
            self._begin(frame)
        elif not frame.still and 0 <= frame.t - self._recent[-1].t < (FRAME_GAP_S if self.busy else IDLE_GAP_S):
            return None
        if frame.still:
            self._recent, self.busy = deque([frame]), False
            nothing = np.zeros_like(self._area.inside)
            return self._judge(frame, nothing, nothing) if self._started else self._start(frame.t)

        self._recent.append(frame)
        while self._recent[0].t < frame.t - SETTLE_S:
            self._recent.popleft()
        self._motion.see(frame.t, frame.picture)
        was_busy, self.busy = self.busy, frame.t - self._motion.last_t < SETTLE_S
        if not self._started:
            calm = np.mean(self._motion.since(frame.t - SETTLE_S) > 0) < START_MOVING_SHARE
            return self._start(frame.t) if calm or frame.t - self._judged_t > START_WITHIN_S else None
        if (was_busy and not self.busy) or self._is_due(frame):
            return self._judge(frame, self._motion.since(frame.t - SETTLE_S), self._motion.since(frame.t - HOVER_S))
        return None

    def _is_due(self, frame: Frame) -> bool:
        since_s = frame.t - self._judged_t
        if since_s < JUDGE_EVERY_S:
            return False
        if self.busy and self.blocked_px and since_s < SAME_PLACE_S:
            # While a hand works in one place, nothing can have come to rest.
            reach_px = HOVER_SHARE * self._area.side_px / 2
            return self._motion.has_left(self._judged_t - SETTLE_S, frame.t - SETTLE_S, reach_px)
        hovering = bool(self.blocked_px) and self._judged_t < self._motion.last_t + HOVER_S
        if self.busy or hovering or (since_s > RECHECK_S and (self.trouble or self._focus.soft)):
            return True
        # An even change of light moves nothing, so it is looked for apart.
        return bool(abs(np.log(_level(frame.picture) / self._judged_level)) > NEW_LIGHT)

    def _begin(self, frame: Frame) -> None:
        """At the start, and when a camera comes back with another size of picture."""
        self._known = thumbnail(frame.picture)
        self._scale = float(round(frame.picture.shape[1] / self._known.shape[1]))
        self._motion = Motion(size_px(self._known), frame.t)
        self._recent.clear()
        self._outline_px, self._started, self._judged_t = None, False, frame.t
        self._set_area(Area.of(self._known.shape, None, 1))

    def _start(self, t: float) -> Settled | None:
        picture = self._average()
        if _is_dark(thumbnail(picture), self._area) and not self._recent[-1].still:
            self.trouble = TOO_DARK  # many cameras begin with black frames
            return None
        moved = self.picture is not None
        self.picture, self._known, self._started = picture, thumbnail(picture), True
        self._judged_t, self._judged_level = t, _level(picture)
        self.blocked_px, self._blocked_share, self.trouble = (), 0.0, None
        return Settled(t, picture, ((0, 0, *size_px(picture)),), (), moved)

    def _set_area(self, area: Area) -> None:
        self._area = area
        self._motion.watch_only(area.zone)

    def _judge(self, frame: Frame, moving: Layer, lately: Layer) -> Settled | None:
        self._judged_t, self._judged_level = frame.t, _level(frame.picture)
        now, area = thumbnail(frame.picture), self._area
        if _is_dark(now, area):
            return self._cannot_see(TOO_DARK)
        seen = compare(self._known, now, area.zone)
        if knock := find_knock(seen, area, self._outline_px, self._scale):
            if self.busy and (len(self._recent) < 2 or is_swaying(self._recent[0].picture, now, area)):
                return self._cannot_see(self.trouble)
            area, seen = knock.area, knock.seen
        doorway = inspect_doorway(seen, area)
        if trouble := self._fault(frame, seen, doorway, area, moving):
            if frame.still and trouble == LOST:
                self._begin(frame)  # a photo from somewhere else
                self._recent.append(frame)
                return self._start(frame.t)
            return self._cannot_see(trouble)
        self.trouble = None
        if self._focus.may_return(frame.t) and not frame.still:
            return None

        people, vacated = find_people(seen, doorway, area)
        blocked = kept_out(seen, people, moving, lately, area)
        self.blocked_px = self._polygons(blocked & area.inside)
        self._blocked_share = np.count_nonzero(blocked & area.inside) / np.count_nonzero(area.inside)
        changed = seen.changed & area.inside & ~blocked
        clear = not self.blocked_px
        self._visited |= not clear
        stale = seen.is_relit(area.inside) or self._visited or self._focus.soft
        worth_it = np.count_nonzero(changed) >= FEWEST_CHANGED_PX or (stale and clear and not self.busy)
        if not worth_it and knock is None and not frame.still:
            return None
        if knock is None:
            blocked |= round_the_area(seen, doorway, moving, area)
        picture = self._renew(blocked, seen, knock)
        self._visited = not clear
        self._focus.accept()
        boxes = self._boxes(changed, area)
        return Settled(frame.t, picture, boxes, self.blocked_px, knock is not None, self._polygons(vacated))

    def _fault(self, frame: Frame, seen: Comparison, doorway: Doorway, area: Area, moving: Layer) -> str | None:
        framed = self._outline_px is not None
        self._focus.see(frame.t, seen, self._recent[0].picture, area.zone & ~moving, framed)
        if self._focus.blurred:
            return OUT_OF_FOCUS if keeps_shapes(seen) else LOST
        if framed and not self._focus.soft and doorway.crossed_share > LOST_SHARE:
            return LOST
        return None

    def _cannot_see(self, trouble: str | None) -> Settled | None:
        self.trouble, self.blocked_px = trouble, self._polygons(self._area.inside)
        return None

    def _renew(self, remembered: Layer, seen: Comparison, knock: Knock | None) -> Picture:
        assert self.picture is not None
        picture, memory = self._average(), self.picture
        if knock is not None:
            memory, self._outline_px = warped(memory, knock.homography, picture), knock.outline_px
            self._set_area(knock.area)
        if np.any(remembered):
            size = size_px(picture)
            light = cv2.resize(cv2.convertScaleAbs(seen.light, alpha=128), size)
            if seen.light.max() < 1.99:
                memory = np.asarray(cv2.multiply(memory, light, scale=1 / 128), np.uint8)
            else:
                memory = np.asarray(cv2.multiply(memory, cv2.resize(seen.light, size), dtype=cv2.CV_8U), np.uint8)
            cv2.copyTo(memory, cv2.resize(remembered, size, interpolation=cv2.INTER_NEAREST), picture)
        self.picture, self._known = picture, thumbnail(picture)
        return picture

    def _average(self) -> Picture:
        """A new array. Whatever is let in has been still for all of these frames."""
        mean: Layer = self._recent[0].picture.copy()
        for count, frame in enumerate(list(self._recent)[1:], 2):
            cv2.addWeighted(mean, 1 - 1 / count, frame.picture, 1 / count, 0, mean)
        return np.asarray(mean, np.uint8)

    def _polygons(self, mask: Layer) -> tuple[Floats, ...]:
        corners = (cv2.approxPolyDP(outline, 0.7, True)[:, 0].astype(np.float64) for outline in outlines(mask))
        return tuple(rescaled(polygon, self._scale) for polygon in corners if len(polygon) > 2)

    def _boxes(self, changed: Layer, area: Area) -> tuple[BoxPx, ...]:
        boxes = map(cv2.boundingRect, outlines(grown(changed, ONE_DRAWING_SHARE * area.side_px)))
        scale = round(self._scale)
        return tuple((x * scale, y * scale, (x + wide) * scale, (y + high) * scale) for x, y, wide, high in boxes)


def _is_dark(now: Picture, area: Area) -> bool:
    return bool(np.quantile(now[::4, ::4][area.zone[::4, ::4] > 0], 0.995) < DARKEST_WHITE)


def _level(picture: Picture) -> float:
    return float(picture[::40, ::40, 1].mean()) + 4
