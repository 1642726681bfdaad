"""Tells when a change in the picture is the whole view moving, because the camera or the board was knocked."""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Floats, Layer, Picture
from vision.background.alignment import carried, enlarged, match_views, nudged, warped
from vision.background.area import Area
from vision.background.comparison import DETAIL, Comparison, compare
from vision.background.masks import grown, mask_of, thumbnail

SUSPECT_SHARE = 0.12  # of the old detail has changed
UNEXPLAINED_SHARE = 0.8  # of that change may be left, at most, once the movement is taken out
KNOCK_PX = 0.2  # of the thumbnail


@dataclass(frozen=True, eq=False)
class Knock:
    homography: Floats  # in the full picture
    outline_px: Floats | None  # where the area has gone
    area: Area
    seen: Comparison  # with the movement taken out


def find_knock(seen: Comparison, area: Area, outline_px: Floats | None, scale: float) -> Knock | None:
    """`outline_px` is in the full picture, which is `scale` times as large as the thumbnails."""
    changed = _changed_detail(seen, area.zone)
    match = match_views(seen.before, seen.now, area.zone) if changed > SUSPECT_SHARE else None
    if match is None or match.shift_px <= KNOCK_PX:
        return None
    now, homography = seen.now, enlarged(match.homography, scale)
    outline_px = None if outline_px is None else carried(outline_px, homography)
    area, before = Area.of(now.shape, outline_px, 1 / scale), warped(seen.before, match.homography, now)
    if _changed_detail(compare(before, now, area.zone), area.zone) >= UNEXPLAINED_SHARE * changed:
        return None
    # A frame that seemed out of place would be taken for someone in front of it, and kept out for ever.
    return Knock(homography, outline_px, area, compare(nudged(before, now), now, area.zone))


def is_swaying(earlier: Picture, now: Picture, area: Area) -> bool:
    """`earlier` is a full picture from a moment before the thumbnail `now`."""
    match = match_views(thumbnail(earlier), now, area.zone)
    return match is None or match.shift_px > KNOCK_PX


def _changed_detail(seen: Comparison, within: Layer) -> float:
    """The share of the old detail that has changed. Nothing, if there is too little to go by."""
    detail = mask_of(seen.contrast_before > DETAIL) & within
    total = np.count_nonzero(detail)
    return np.count_nonzero(grown(seen.changed, 1) & detail) / total if total > min(detail.shape) / 2 else 0.0
