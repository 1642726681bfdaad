"""Compares a thumbnail with the background: what has changed, and who is in the way.

It does not know what people look like. Light changes smoothly, and things have edges, so the clear surface is whatever
can be reached without crossing a new edge; that takes in the place of someone who has left. Of the rest, ink and cards
are islands. A person has to reach in from outside and hide the frame, however still they stand and whatever they wear.
Through a shadow, the frame still shows.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import ranked
from vision.arrays import Flags, Floats, Layer
from vision.background.area import Area
from vision.background.masks import (
    Levels,
    above,
    components,
    contrast,
    despeckled,
    dilated,
    eroded,
    mask_of,
    strongest,
    touching,
    without_holes,
)
from vision.background.motion import SHIVER_SHARE
from vision.background.registration import correlation

# Per cent of the light.
EDGE = 6  # a faint stroke makes this much in a thumbnail
NOISE_EDGES = 2.5  # in a dim room an edge is this many times the usual roughness instead
DEEPEST_SHADOW = 55
LIGHT_TINT = 15  # a shadow or a lamp changes one colour more than another by less than this

WRIST_SHARE = 0.025  # of the area's side
FRAME_SHOWS = 0.6  # the correlation between two views of one cross-section of it
FRAME_GONE = 0.3  # of its contrast is left
LOST_SHARE = 0.75  # of the frame is not where it was


@dataclass(frozen=True, eq=False)
class Occlusion:
    """On the thumbnail."""

    changed: Layer  # a mask of the edges that have come or gone
    people: Layer  # a mask of all that reaches in
    unseen_reach: Layer  # a mask of where a sleeve of the board's own white may be
    moving: Layer  # a mask of all that is joined to something that moves
    gain: Layer  # log levels, 128 for none
    relit: float  # per cent, over the whole area
    lost: bool


def find_occlusion(before: Levels, now: Levels, area: Area, moving: Layer) -> Occlusion:
    gain = cv2.addWeighted(now.logs, 1, before.logs, -1, 128)
    edges, shiver = contrast(gain), cv2.min(before.contrast, now.contrast)
    least = max(EDGE, NOISE_EDGES * float(_usual(edges, area)))
    changed = despeckled(above(cv2.addWeighted(edges, 1, shiver, -2 * SHIVER_SHARE, 0), least)) & area.inside

    usual = _usual(gain, area)
    relative = _from_usual(gain, usual)
    unlike = _unlike(relative) & _unlike(_from_usual(now.logs, _usual(now.logs, area)))
    barrier = (changed & above(now.contrast, least)) | unlike
    regions = components(area.inside & ~dilated(barrier, 1), connectivity=4)
    same = strongest(cv2.convertScaleAbs(relative, beta=-128)) < least
    sizes = np.bincount(regions.ravel())
    clear = 2 * np.bincount(regions[~same], minlength=len(sizes)) < sizes
    clear[0] = sizes[0] = 0
    clear[sizes.argmax()] = sizes.any()
    things = area.inside & ~mask_of(clear).take(regions)

    wrist_px = WRIST_SHARE * area.side_px
    shows, flat, lost = _inspect_frame(before.logs, now.logs, area, wrist_px)
    way_in = _painted(area.edge_px[~shows], area, wrist_px / 2)
    thick = dilated(eroded(things, 2 + wrist_px / 4), 2 + wrist_px / 4)
    people = without_holes(touching(things, (thick | moving) & way_in))
    crossed: Layer = _painted(area.edge_px[flat], area, 2) & area.inside & ~dilated(people, wrist_px)
    reach = np.zeros_like(crossed)
    if cv2.countNonZero(crossed) > wrist_px:
        ends: Layer = crossed | changed
        cv2.fillConvexPoly(reach, cv2.convexHull(cv2.findNonZero(ends)), (255,))
    relit = float(np.abs(usual - 128).max())
    return Occlusion(changed, people, reach, without_holes(touching(things, moving) | moving), gain, relit, lost)


def _inspect_frame(before: Layer, now: Layer, area: Area, wrist_px: float) -> tuple[Flags, Flags, bool]:
    """For each point of the area's edge, whether the frame still shows, and whether something plain hides it."""
    old, new = (cv2.blur(area.rim(it).astype(np.float32), (1, 3)) for it in (before, now))
    strength, strength_now = (np.ptp(it.transpose(2, 1, 0).copy(), axis=1).max(axis=0) for it in (old, new))
    old, new = np.diff(old, axis=1), np.diff(new, axis=1)
    # A lens leaves the frame a pixel out of place after a knock.
    shifted = (np.roll(new, shift, axis=1).reshape(len(new), -1) for shift in (-1, 0, 1))
    alike = np.max([correlation(old.reshape(len(old), -1), it) for it in shifted], axis=0) > FRAME_SHOWS
    framed = strength > 2 * EDGE
    flat = framed & (strength_now < FRAME_GONE * strength)
    shows = ~_in_runs(~(framed & alike) | flat, wrist_px)
    if 2 * framed.sum() < len(framed):
        return shows, np.zeros_like(flat), False
    return shows, _in_runs(flat, wrist_px), bool((~shows)[framed].mean() > LOST_SHARE)


def _in_runs(flags: Flags, length_px: float) -> Flags:
    run = np.ones((1, round(length_px / 2) | 1), np.uint8)
    return np.asarray(cv2.morphologyEx(flags.astype(np.uint8)[None], cv2.MORPH_OPEN, run)[0] > 0)


def _painted(points_px: Floats, area: Area, radius_px: float) -> Layer:
    """Points beyond the picture are put on its edge, which is then the way in."""
    mask = np.zeros_like(area.inside)
    x, y = np.rint(points_px).astype(int).clip(0, np.subtract(mask.shape[::-1], 1)).T
    mask[y, x] = 255
    return dilated(mask, radius_px)


def _usual(levels: Layer, area: Area) -> Floats:
    return ranked(levels[::8, ::8][area.inside[::8, ::8] > 0].astype(np.float32))


def _unlike(relative: Layer) -> Layer:
    """Where the levels are too dark or too tinted to be the usual ones in another light."""
    blue, green, red = cv2.split(relative)
    most, least = cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red)
    return ~above(most, 128 - DEEPEST_SHADOW) | above(cv2.subtract(most, least), LIGHT_TINT)


def _from_usual(levels: Layer, usual: Floats) -> Layer:
    """128 for the usual level. OpenCV's sum with a colour takes ten times as long as a table."""
    return cv2.LUT(levels, (np.arange(256)[:, None, None] + 128 - usual).clip(0, 255).astype(np.uint8))
