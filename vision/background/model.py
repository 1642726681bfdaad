"""The background model: the board or table as it is, and as it last was wherever someone is in the way.

It needs no calibration. Each frame is glanced at, which costs little. One that differs is registered to the background
and checked for movement, and the background is replaced only where something has changed and come to rest.
"""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.mapping import project
from calibration.pictures import DARKEST_WHITE, size_px
from vision.arrays import Floats, Layer, Picture
from vision.background.area import Area
from vision.background.focus import BLURRED, OUT_OF_FOCUS, SOFT, sharpness
from vision.background.masks import Levels, above, despeckled, dilated, mask_of, strongest, touching
from vision.background.motion import Motion
from vision.background.occlusion import EDGE, Occlusion, find_occlusion
from vision.background.registration import Reference
from vision.sources.frames import FRAME_GAP_S, Frame

SETTLE_S = 0.35  # how long a place must be still to be believed; the frames of that time are averaged
IDLE_GAP_S = 0.19  # between the frames that are checked while all is still; no arm comes and goes this quickly
JUDGE_EVERY_S = 0.45
HOVER_S = 2.0  # a hand that has moved this lately has not finished with what is near it
UNTOUCHED_S = 1.3  # a change that no hand was seen to make must last this long, which a clock's or a glint's does not
PATIENCE_S = 4.0  # autofocus has found its mark by now, and a real sleeve has stirred
OBSTRUCTED_S = 8.0  # longer than most drawings take

# Shares of the area's side.
FRINGE_SHARE = 0.02  # a body's blur and close shadow; changes within twice this of each other are one drawing
HOVER_SHARE = 0.09

GLANCE_STEP = 8  # of 255: more than noise leaves in a glance
SUSPECT_SHARE = 0.15  # with this many of the background's edges moving, it may be the camera that is
MOST_BLOCKED_SHARE = 0.7  # of the area. With less than the rest to go by, a sleeve may pass for the board
KNOCK_PX = 0.2  # of the thumbnail
DOT_PX = 8  # the edges of a dot of ink take more of it than this

TOO_DARK = "The picture is too dark. Turn on a light, and check that the lens is uncovered."
LOST = "The board cannot be seen. Clear the view, or point the camera back at it."


@dataclass(frozen=True, eq=False)
class Settled:
    """A picture with nobody in the way, in the camera's present pixels."""

    t: float  # seconds on the source's clock
    picture: Picture  # never written to again
    changed_px: tuple[Floats, ...] = ()  # polygons round what differs from the one before
    blocked_px: tuple[Floats, ...] = ()  # polygons where the picture is a memory
    moved: bool = False  # the camera or the board has, since the one before
    first: bool = False  # it has not been compared with any before
    same: bool = False  # someone has come and gone, and left no trace


class BackgroundModel:
    def __init__(self) -> None:
        self.picture: Picture | None = None  # the last that settled
        self.blocked_px: tuple[Floats, ...] = ()  # where it is a memory, as last judged
        self.visited = False  # as last judged, someone is over the area
        self.trouble: str | None = None  # why nothing can be seen at all
        self._recent: deque[Frame] = deque()
        self._unread_share = 0.0  # of the area: blocked in the first picture, which had no memory to show there

    @property
    def busy(self) -> bool:
        return not self._recent or self._recent[-1].t - max(self._motion.last_t, self._swayed_t) < SETTLE_S

    @property
    def obstructed_px(self) -> tuple[Floats, ...]:
        """Where nothing could be judged for a long time."""
        return self._obstructed_px if self._recent else ()

    def watch_only(self, outline_px: Floats) -> None:
        """Heeds only this polygon of the last settled picture from now on, and follows it wherever the camera goes."""
        assert self.picture is not None
        self._anchor(self.picture, outline_px, self._judged_t)

    def see(self, frame: Frame) -> Settled | None:
        """A photo has no neighbours to be compared with, so it is taken whole."""
        if frame.still:
            self._recent.clear()
            self.picture, self.blocked_px, self.visited, self.trouble = frame.picture, (), False, None
            return Settled(frame.t, frame.picture, first=True)
        last = self._recent[-1] if self._recent else None
        if last is None or frame.picture.shape != last.picture.shape or (self.trouble and self.picture is None):
            self.picture = None  # many cameras begin with black frames, and may come back with another size
            self._recent.clear()
            self._anchor(frame.picture, None, frame.t)
            self.trouble = TOO_DARK if _is_dark(self._now, self._area) else None
        elif 0 <= frame.t - last.t < (FRAME_GAP_S if self.busy or self.picture is None else IDLE_GAP_S):
            return None
        elif abs(frame.t - last.t) > UNTOUCHED_S:
            self._touched = self._area.inside.copy()  # anything may have happened
        was_busy = self.busy
        self._recent.append(frame)
        while abs(frame.t - self._recent[0].t) > SETTLE_S:
            self._recent.popleft()
        self._follow(frame)
        waited_s = abs(frame.t - self._judged_t)
        if self.picture is None:
            return self._judge() if waited_s >= SETTLE_S else None
        due = (self._stale or self.busy or self.blocked_px or self.trouble) and waited_s >= JUDGE_EVERY_S
        return self._judge() if due or (was_busy and not self.busy) else None

    def finish(self) -> Settled | None:
        """A recording has ended, so whatever can be seen waits no longer for the hand beside it."""
        return self._judge(patient=False) if self._recent and (self.blocked_px or self._stale) else None

    def _anchor(self, picture: Picture, outline_px: Floats | None, t: float) -> None:
        self._area = area = Area(picture, outline_px)
        self._pose: Floats | None = None  # of the newest frame
        self._memory = picture
        self._memory_pose: Floats | None = None
        self._now = area.thumbnail(picture)
        self._background = Levels(self._now)
        self._reference: Reference | None = None
        self._glance, self._motion = area.glance(picture), Motion(self._now, area.zone)
        self._touched = np.zeros_like(area.inside)  # where a hand has been since the background there was replaced
        self._blocked_since = np.full(area.inside.shape, np.inf)
        self._obstructed_px: tuple[Floats, ...] = ()
        self._judged_t = self._sharp_t = t
        self._knocked_t = self._swayed_t = -np.inf  # when the camera began to move, and when it last did
        self._stale = False

    def _follow(self, frame: Frame) -> None:
        """Registers the frame to the background, and notes what has moved apart from the camera."""
        area, glance = self._area, self._area.glance(frame.picture)
        if not cv2.countNonZero(despeckled(above(strongest(cv2.absdiff(glance, self._glance)), GLANCE_STEP))):
            return
        self._glance, self._stale = glance, True
        now = area.registered(frame.picture, self._pose, self._background.picture)
        moving = self._motion.moving(now)
        self._reference = reference = self._reference or Reference(self._background.picture, area.zone)
        x, y = reference.edges_px.astype(int).T
        suspect = np.count_nonzero(dilated(moving, 2)[y, x]) > SUSPECT_SHARE * len(x)
        swaying = frame.t - self._swayed_t < HOVER_S
        if suspect or swaying:
            match = reference.track(now)
            if match and match.shift_px > KNOCK_PX and match.sure:
                self._pose = match.homography if self._pose is None else self._pose @ match.homography
                self._knocked_t = self._knocked_t if swaying else frame.t
                now, self._swayed_t = area.registered(frame.picture, self._pose, self._background.picture), frame.t
                moving = self._motion.moving(now)
        self._now = now
        self._motion.note(frame.t, now, moving)

    def _judge(self, patient: bool = True) -> Settled | None:
        t, area, first = self._recent[-1].t, self._area, self.picture is None
        self._judged_t, self._stale = t, False
        now = Levels(self._now)
        seen = find_occlusion(self._background, now, area, self._motion.since(t - SETTLE_S))
        sharp = sharpness(self._background, now)
        faults = {TOO_DARK: _is_dark(self._now, area), OUT_OF_FOCUS: sharp < BLURRED, LOST: seen.lost and not first}
        self.trouble = next((fault for fault, found in faults.items() if found), None)
        self._sharp_t = t if sharp >= SOFT or first else self._sharp_t
        # A knock smears thin strokes by less than a thumbnail shows.
        shaken = not first and t - self._swayed_t < SETTLE_S and t - self._knocked_t < UNTOUCHED_S
        if self.trouble or (patient and (shaken or 0 < t - self._sharp_t < PATIENCE_S)):
            self._touched, self._stale = area.inside.copy(), True
            self.blocked_px = area.polygons(area.inside, self._pose)
            return None

        blocked = self._blocked(seen, t, patient and not first)
        self.blocked_px = area.polygons(blocked & area.inside, self._pose)
        self._blocked_since = np.where(blocked & area.inside, np.minimum(self._blocked_since, t), np.inf)
        self._obstructed_px = area.polygons(mask_of(self._blocked_since < t - OBSTRUCTED_S), self._pose)
        changed = seen.changed & ~blocked
        moved = self._pose is not self._memory_pose
        clear = not self.blocked_px or not (self.visited or self.busy)
        blocked_share = np.count_nonzero(blocked & area.inside) / np.count_nonzero(area.inside)
        if patient and not first and blocked_share > MOST_BLOCKED_SHARE:
            self._stale = True
            return None
        renewed = (clear and seen.relit > 2 * EDGE) or blocked_share < self._unread_share / 2
        differs = first or np.count_nonzero(changed) > DOT_PX or renewed or (moved and not self.busy)
        if not (differs or (clear and np.any(self._touched & ~blocked))):
            return None
        self._unread_share = blocked_share if first else min(self._unread_share, blocked_share)
        self.picture = picture = self._renew(blocked, seen.gain)
        changed_px = area.polygons(dilated(changed, FRINGE_SHARE * area.side_px), self._pose)
        if self._pose is not None and not (self.busy or self.blocked_px):  # at rest in a new place
            movement = area.to_picture(self._pose) @ np.linalg.inv(area.to_picture(None))
            self._anchor(picture, None if area.outline_px is None else project(movement, area.outline_px), t)
        return Settled(t, picture, changed_px, self.blocked_px, moved, first, same=not (differs or moved))

    def _blocked(self, seen: Occlusion, t: float, patient: bool) -> Layer:
        """People, all that moves, and the changes that they may not have finished."""
        side_px, since = self._area.side_px, self._motion.since
        people = seen.people | seen.unseen_reach if t - self._motion.last_t < PATIENCE_S else seen.people
        self.visited = bool(people.any())
        blocked = dilated(people | seen.moving, FRINGE_SHARE * side_px)
        at_work = dilated(touching(people, since(t - HOVER_S)), HOVER_SHARE * side_px)
        self._touched |= (at_work | people) & self._area.inside
        drawings = dilated(seen.changed, FRINGE_SHARE * side_px)
        untouched = drawings & ~touching(drawings, self._touched) & since(t - UNTOUCHED_S)
        return blocked | touching(drawings, blocked | at_work | untouched if patient else untouched)

    def _renew(self, blocked: Layer, gain: Layer) -> Picture:
        area, frames = self._area, [self._recent[-1]] if self.busy else list(self._recent)
        picture = frames[0].picture.copy()
        for count, frame in enumerate(frames[1:], 2):
            cv2.addWeighted(picture, 1 - 1 / count, frame.picture, 1 / count, 0, picture)
        if self.picture is not None and cv2.countNonZero(blocked):
            self._fill_in(picture, blocked, gain)
        self._memory, self._memory_pose = picture, self._pose
        self._background = Levels(area.registered(picture, self._pose, self._background.picture))
        self._reference = None
        self._touched &= blocked
        self._sharp_t = self._judged_t
        return picture

    def _fill_in(self, picture: Picture, blocked: Layer, gain: Layer) -> None:
        """With the memory, in the present light and with a soft seam, which is no edge."""
        here, feather_px = self._area.to_picture(self._pose), FRINGE_SHARE * self._area.side_px / 2
        share = cv2.blur(dilated(blocked, feather_px), (2 * round(feather_px) + 1,) * 2)
        x, y, width, height = cv2.boundingRect(share)
        corners_px = project(here, np.array([(x, y), (x + width, y), (x, y + height), (x + width, y + height)]))
        left, top, width, height = cv2.boundingRect(
            corners_px.clip(0, np.subtract(size_px(picture), 1)).astype(np.int32)
        )
        window = picture[top : top + height, left : left + width]
        here = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ here
        memory: Layer = self._memory[top : top + height, left : left + width]
        if self._pose is not self._memory_pose:
            movement = here @ np.linalg.inv(self._area.to_picture(self._memory_pose))
            memory = cv2.warpPerspective(self._memory, movement, (width, height), borderMode=cv2.BORDER_REPLICATE)
        layers = cv2.warpPerspective(
            np.dstack([_light(gain, blocked), share]), here, (width, height), borderMode=cv2.BORDER_REPLICATE
        )
        light, weight = cv2.cvtColor(layers, cv2.COLOR_BGRA2BGR), layers[..., 3] / np.float32(255)
        window[:] = cv2.blendLinear(cv2.multiply(memory, light, scale=1 / 100), window, weight, 1 - weight)


def _light(gain: Layer, blocked: Layer) -> Layer:
    """In per cent, and filled in under `blocked` from what is round it."""
    cell = (gain.shape[1] // 16 + 1, gain.shape[0] // 16 + 1)
    small, hole = (cv2.resize(it, cell, interpolation=cv2.INTER_AREA) for it in (gain, blocked))
    whole = cv2.blur(cv2.inpaint(small, above(hole, 0), 2, cv2.INPAINT_NS).astype(np.float32), (3, 3))
    return cv2.resize(cv2.convertScaleAbs(np.exp((whole - 128) / 100), alpha=100), gain.shape[1::-1])


def _is_dark(thumbnail: Picture, area: Area) -> bool:
    return bool(np.quantile(thumbnail[::8, ::8][area.zone[::8, ::8] > 0], 0.995) < DARKEST_WHITE)
