"""Finds who is in the way, without knowing what people look like.

Ink and cards appear as islands. A person has to reach in from outside, so is joined to the doorway, however still
they stand and whatever they wear. Two other things are joined to it as well, and must be let in: a patch of light or
shade, through which the old detail still shows, and the gap left by someone who was there at the start.
"""

import cv2
import numpy as np

from vision.arrays import Layer
from vision.background.area import Area
from vision.background.comparison import DETAIL, Comparison, steps
from vision.background.doorway import FAINT_DETAIL, KEPT_SHARE, WRIST_SHARE, Doorway
from vision.background.masks import blobs, grown, mask_of, outlines, shrunk, touching, without_holes

# Sizes are shares of the area's longer side.
FINGER_SHARE = 0.012  # anything thinner is a stroke
HAND_SHARE = 0.025
FRINGE_SHARE = 0.015  # a body's blur and close shadow
HOVER_SHARE = 0.09  # a hand has not finished with what is this near to it
ONE_DRAWING_SHARE = 0.02  # changes within twice this of each other are let in together or not at all
FOLD_SHARE = 0.03  # the radius of a notch in someone's outline that is still taken to be them

GONE_SHARE = 0.5  # of an outline that was an edge before and is none now: whoever it was has left
LIGHT_TINT = 0.14  # a shadow or a lamp changes one colour more than another by less than this
OPAQUE_SHARE = 0.25  # of a patch that is too tinted or too dark to be light
SOFT_EDGE = 0.09  # the contrast, over three pixels of the thumbnail, at the edge of a soft shadow
DEEPEST_SHADE = 0.6  # no shadow in a lit room takes more of the light
SURFACE_LIKENESS = 0.16  # a sleeve this near to the surface's colour may be invisible in front of it


def find_people(seen: Comparison, doorway: Doorway, area: Area) -> tuple[Layer, Layer]:
    """Masks of everyone who is over the area, and of the gaps left by those who were."""
    different = shrunk(grown(seen.hinted, 1), 1)
    finger_px, hand_px = FINGER_SHARE * area.side_px / 2, HAND_SHARE * area.side_px / 2
    thick = grown(shrunk(different, finger_px), finger_px)
    people, left, vacated = (np.zeros_like(different) for _ in range(3))
    for blob in blobs(different, thick & area.doorway):
        over = np.any(shrunk(blob & area.inside, finger_px))
        # A hand on the frame with only a fingertip over the board counts. A frame that has shifted a little does not.
        if not over and not (np.any(blob & shrunk(area.inside, 1)) and np.any(shrunk(blob, hand_px))):
            continue
        body = touching(grown(shrunk(blob, hand_px), hand_px), area.doorway)  # not the ink that a sleeve covers
        opaque = not _is_light(blob, seen, doorway, area)
        if over and np.any(body) and _has_left(body, seen, area):
            left |= blob
            vacated |= without_holes(blob) if opaque else 0
        elif opaque:
            people |= blob
    people |= _unseen_reach(doorway.crossed & ~grown(left, 2), seen, area)
    if not np.any(people):
        return people, vacated
    fold_px = FOLD_SHARE * area.side_px
    return without_holes(people | shrunk(grown(people, fold_px), fold_px)), vacated


def kept_out(seen: Comparison, people: Layer, moving: Layer, lately: Layer, area: Area) -> Layer:
    """People, all that moves, and the changes that they may not have finished."""
    moving = moving & grown(area.inside, 1)
    bodies = people | touching(seen.hinted | moving, moving)
    if not np.any(bodies):
        return bodies
    blocked = grown(bodies, FRINGE_SHARE * area.side_px)
    at_work = grown(touching(bodies, lately) & area.inside, HOVER_SHARE * area.side_px)
    drawings = grown(seen.changed & area.inside & ~bodies, ONE_DRAWING_SHARE * area.side_px)
    return blocked | touching(drawings, blocked | at_work)


def _has_left(body: Layer, seen: Comparison, area: Area) -> bool:
    """Whether the body's outline is in the old picture and not in the new."""
    x, y, width, height = cv2.boundingRect(grown(body, 4))
    window = np.s_[y : y + height, x : x + width]
    # The edge may lie a little way in, behind their shadow. Near the frame it could be the frame's, hidden by a sleeve.
    fold_px = FOLD_SHARE * area.side_px
    outline = (body & ~shrunk(body, 1) & shrunk(area.inside, fold_px + 3))[window] > 0
    before, now = (grown(steps(it[window]), fold_px)[outline] for it in (seen.before, seen.now))
    return bool(outline.any() and np.mean(before > 2 * now + DETAIL) > GONE_SHARE)


def _is_light(blob: Layer, seen: Comparison, doorway: Doorway, area: Area) -> bool:
    if np.any(blob & doorway.crossed):
        return False
    x, y, width, height = cv2.boundingRect(blob)
    window = np.s_[y : y + height, x : x + width]
    blue, green, red = cv2.split(seen.residue[window])
    tinted = np.maximum(np.abs(blue - green), np.abs(red - green)) > LIGHT_TINT
    opaque = np.zeros_like(blob)
    opaque[window] = mask_of(tinted | (green < -DEEPEST_SHADE)) & blob[window]
    if np.count_nonzero(opaque) > OPAQUE_SHARE * np.count_nonzero(blob):
        return False
    # A hand is a small part of a new shadow that it reaches into. Unlike coloured light, it has a sharp edge.
    hand_px = HAND_SHARE * area.side_px / 2
    for hand in blobs(grown(shrunk(opaque, hand_px), hand_px), grown(area.doorway, 2 * hand_px)):
        rim = (hand & ~shrunk(hand, 1)) > 0
        if np.mean(grown(seen.edges, 2)[rim] > 2 * SOFT_EDGE) > 0.5:
            return False
    # Where there was no detail to go by, only a soft edge tells a shadow from a grey sleeve.
    return bool(np.count_nonzero(blob & doorway.plain & mask_of(seen.edges > SOFT_EDGE)) < 4)


def _unseen_reach(crossed: Layer, seen: Comparison, area: Area) -> Layer:
    """A sleeve of the surface's own colour shows only where it crosses the frame. It may reach to any change."""
    reach, near_px = np.zeros_like(crossed), round(WRIST_SHARE * area.side_px)
    for outline in outlines(crossed):
        x, y, width, height = cv2.boundingRect(outline)
        window = np.s_[max(0, y - near_px) : y + height + near_px, max(0, x - near_px) : x + width + near_px]
        surface = shrunk(area.inside[window], 2) & ~seen.changed[window]
        sleeve, beside = seen.now[window][(crossed[window] & seen.hinted[window]) > 0], seen.now[window][surface > 0]
        detail = (crossed[window] > 0) & (seen.contrast_before[window] > FAINT_DETAIL)
        if np.sum(detail & (seen.contrast_now[window] > KEPT_SHARE * seen.contrast_before[window])) > detail.sum() / 2:
            continue  # a pale frame has the surface's colour too, but it is not smooth
        if min(len(sleeve), len(beside)) < near_px:
            continue
        if np.abs(np.log((np.median(sleeve, axis=0) + 1) / (np.median(beside, axis=0) + 1))).max() < SURFACE_LIKENESS:
            spots = np.concatenate([outline, *outlines(seen.changed & area.inside)])
            cv2.fillConvexPoly(reach, cv2.convexHull(spots), (255,))
    return reach


def round_the_area(seen: Comparison, doorway: Doorway, moving: Layer, area: Area) -> Layer:
    """A mask of what goes on outside the area, which is kept out of the picture.

    Light and shade are let in. A frame that was remembered without them would come to look like someone crossing it.
    """
    hand_px = HAND_SHARE * area.side_px / 2
    bodies, broad = grown(moving, 1), grown(shrunk(seen.changed, hand_px), hand_px)
    for blob in blobs(broad, ~area.inside):
        if not _is_light(blob, seen, doorway, area):
            bodies |= grown(blob, hand_px)
    return ~area.zone | (bodies & ~area.inside)
