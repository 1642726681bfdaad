"""Finds the same spots in two pictures, to tell how a knock has moved the view."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Layer, Picture

MOST_SPOTS = 160
FEWEST_SPOTS = 4  # a blank board has its corners and no more
SPOTS_FOR_PERSPECTIVE = 8
AGREEING_SHARE = 0.3  # of the spots; the others may be covered or erased
SPREAD_SHARE = 0.3  # of the zone's side: spots that lie closer together may be one card being slid along
FIT_PX = 0.7
MOST_BEND_PX = 3


@dataclass(frozen=True, eq=False)
class Match:
    before_px: Floats
    after_px: Floats
    homography: Floats  # from before to after

    @property
    def shift_px(self) -> float:
        """How far the movement takes the spots, at the end where it is larger."""
        steps = carried(self.before_px, self.homography) - self.before_px
        return float(np.quantile(np.linalg.norm(steps, axis=1), 0.75))


def match_views(before: Picture, after: Picture, zone: Layer, guess: Floats | None = None) -> Match | None:
    """Goes by the spots of `before` that are in the mask `zone`. None when the two have too little in common."""
    first, second = _detail(before), _detail(after)
    side_px = max(cv2.boundingRect(zone)[2:])
    spots = cv2.goodFeaturesToTrack(first, MOST_SPOTS, 0.02, side_px / 80, mask=zone, blockSize=5)
    if spots is None or len(spots) < FEWEST_SPOTS:
        return None
    spots = spots.reshape(-1, 2)
    found = _track(first, second, spots, np.eye(3) if guess is None else guess, side_px)
    if found is None and guess is None and (guess := _guess_from_afar(first, second, zone)) is not None:
        found = _track(first, second, spots, guess, side_px)
    if found is None or found.shift_px < FIT_PX:
        return found
    # Spots are followed more exactly, and more of them, once the turn and the tilt are taken out.
    return _track(first, second, spots, found.homography, side_px) or found


def carried(points_px: Floats, homography: Floats) -> Floats:
    return np.asarray(cv2.perspectiveTransform(np.asarray(points_px, np.float64)[None], homography)[0], np.float64)


def enlarged(homography: Floats, scale: float) -> Floats:
    """The same movement between pictures `scale` times as large."""
    zoom = np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2], [0, 0, 1]])
    return np.asarray(zoom @ homography @ np.linalg.inv(zoom))


def warped(picture: Picture, homography: Floats, behind: Picture) -> Picture:
    """What the movement has brought into view is taken from `behind`."""
    moved = cv2.warpPerspective(
        picture, homography, behind.shape[1::-1], behind.copy(), cv2.INTER_LINEAR, cv2.BORDER_TRANSPARENT
    )
    return np.asarray(moved, np.uint8)


def nudged(before: Picture, after: Picture) -> Picture:
    """Takes out the slight bending that a lens leaves between two thumbnails once a homography has aligned them."""
    flow: Layer = np.zeros((*after.shape[:2], 2), np.float32)
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM).calc(_detail(after), _detail(before), flow)
    pixels = np.dstack(np.meshgrid(*map(np.arange, after.shape[1::-1])))
    x, y = cv2.split((pixels + flow.clip(-MOST_BEND_PX, MOST_BEND_PX)).astype(np.float32))
    return np.asarray(cv2.remap(before, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE), np.uint8)


def _detail(picture: Picture) -> Layer:
    """Grey with the light divided out."""
    grey = cv2.add(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.array([8.0]))
    span_px = max(grey.shape) // 20 | 1
    return cv2.divide(cv2.GaussianBlur(grey, (5, 5), 0.9), cv2.blur(grey, (span_px, span_px)), scale=128)


def _track(first: Layer, second: Layer, spots: Layer, guess: Floats, side_px: int) -> Match | None:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    brought_back = cv2.warpPerspective(second, guess, first.shape[::-1], None, flags, cv2.BORDER_REPLICATE)
    there, found, _ = cv2.calcOpticalFlowPyrLK(first, brought_back, spots, spots.copy(), winSize=(15, 15))
    back, found_again, _ = cv2.calcOpticalFlowPyrLK(brought_back, first, there, there.copy(), winSize=(15, 15))
    good = np.logical_and(found, found_again).ravel() & (np.linalg.norm(back - spots, axis=1) < FIT_PX)
    least = max(FEWEST_SPOTS, AGREEING_SHARE * len(spots))
    if good.sum() < least:
        return None
    before_px, after_px = spots[good].astype(np.float64), carried(there[good], guess)
    # A lens bends a large movement away from any homography.
    fit_px = FIT_PX + 0.02 * float(np.median(np.linalg.norm(after_px - before_px, axis=1)))
    if len(before_px) >= SPOTS_FOR_PERSPECTIVE:
        homography, agreeing = cv2.findHomography(before_px, after_px, cv2.RANSAC, fit_px)
    else:
        affine, agreeing = cv2.estimateAffine2D(before_px, after_px, ransacReprojThreshold=fit_px)
        homography = None if affine is None else np.vstack([affine, (0, 0, 1)])
    if homography is None or agreeing.sum() < least:
        return None
    kept = agreeing.ravel() > 0
    if np.ptp(before_px[kept], axis=0).max() < SPREAD_SHARE * side_px:
        return None
    return Match(before_px[kept], after_px[kept], np.asarray(homography, np.float64))


def _guess_from_afar(first: Layer, second: Layer, zone: Layer) -> Floats | None:
    """For a movement too large to follow spot by spot."""
    sift = cv2.SIFT.create(600, contrastThreshold=0.02)
    (spots, looks), (others, other_looks) = sift.detectAndCompute(first, zone), sift.detectAndCompute(second, None)
    if min(len(spots), len(others)) < SPOTS_FOR_PERSPECTIVE:
        return None
    pairs = [a for a, b in cv2.BFMatcher().knnMatch(looks, other_looks, k=2) if a.distance < 0.8 * b.distance]
    if len(pairs) < SPOTS_FOR_PERSPECTIVE:
        return None
    before_px, after_px = np.array([(spots[it.queryIdx].pt, others[it.trainIdx].pt) for it in pairs]).swapaxes(0, 1)
    homography, _ = cv2.findHomography(before_px, after_px, cv2.RANSAC, 3)
    return None if homography is None else np.asarray(homography, np.float64)
