"""Registration: finds the homography that takes one view of a flat scene to another.

Corners, followed by Lucas-Kanade or matched by SIFT, give a rough answer from afar. A board may have few, so the answer
is then fitted directly to all of the edges, the frame's long sides among them.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.mapping import project
from vision.arrays import Floats, Layer
from vision.background.masks import log_grey, mask_of

PATCH_PX = 15  # a corner is known by this much of what is round it
LEAST_DETAIL = 1.5  # per cent of mean contrast in a patch: more than a camera's noise, less than the faintest stroke's
MOST_CORNERS, MOST_EDGE_PX = 150, 1500
SAME_PATCH = 0.8  # the correlation between two views of one corner
FIT_PX = 1.0
FEWEST_CORNERS = 4  # a blank board has no more. A full homography needs twice as many
SPREAD_SHARE = 0.25  # of the picture's side: what lies closer together may be one thing that was slid along
SURE_SHARE = 0.3  # of the edges. Fewer may agree by chance, though the others may only have been wiped or covered
DISTINCT = 0.8  # Lowe's ratio test
STEPS = 6
DAMPING = 1e-3  # keeps still whatever the edges say nothing about


@dataclass(frozen=True, eq=False)
class Match:
    homography: Floats  # from the reference to the other picture
    shift_px: float  # how far it takes the agreeing edge that it takes farthest
    share: float  # of the edges agree with it
    corners: int  # agree with it

    @property
    def sure(self) -> bool:
        return self.share > SURE_SHARE


class Reference:
    """A picture that others are registered to, by its detail within a mask."""

    def __init__(self, picture: Layer, within: Layer) -> None:
        self.size_px = picture.shape[1], picture.shape[0]
        self._detail, strong = _detail(picture)
        self._within = cv2.erode(within, np.ones((PATCH_PX // 2,) * 2, np.uint8), borderValue=0) & strong
        dx, dy = cv2.spatialGradient(self._detail)
        steep = cv2.Canny(dx, dy, 60, 100) & self._within
        y, x = (it[:: len(it) // MOST_EDGE_PX + 1] for it in np.nonzero(steep > 0))
        self.edges_px: Floats = np.column_stack([x, y]).astype(np.float64)
        self._levels, self._slopes = self._detail[y, x], np.column_stack([dx[y, x], dy[y, x]]) / 8

    def track(self, picture: Layer, by_corners: bool = True) -> Match | None:
        """For a picture of the same size and nearly the same view. None if they share too little.

        Without corners it is quicker, and follows only a pixel or so.
        """
        if len(self.edges_px) < PATCH_PX:
            return None
        detail, corners = _detail(picture)[0], self._corners_px if by_corners else np.zeros((0, 2), np.float32)
        there = corners.copy()
        if len(corners):
            there = cv2.calcOpticalFlowPyrLK(self._detail, detail, corners, there, winSize=(PATCH_PX,) * 2)[0]
            there = there[same := self._same_patches(detail, there)]
            corners = corners[same]
        starts: list[Floats] = [np.eye(3)]
        if (rough := _fit(corners, there, FIT_PX)) is not None and np.abs(
            project(rough, corners) - corners
        ).max() > FIT_PX:
            starts.append(rough)
        homography, agreeing = max((self._aligned(detail, it) for it in starts), key=lambda it: len(it[1]))
        if len(agreeing) < PATCH_PX or np.ptp(agreeing, axis=0).max() < SPREAD_SHARE * max(detail.shape):
            return None
        shift_px = np.linalg.norm(project(homography, agreeing) - agreeing, axis=1).max()
        support = self._same_patches(detail, project(homography, self._corners_px)).sum() if len(corners) else 0
        return Match(homography, float(shift_px), len(agreeing) / len(self.edges_px), int(support))

    def search(self, picture: Layer) -> Floats | None:
        """For any view. It is slow, and only a guess for `track` to check."""
        sift = cv2.SIFT.create(1500)
        spots, looks = sift.detectAndCompute(self._detail, self._within)
        others, other_looks = sift.detectAndCompute(*_detail(picture))
        if min(len(spots), len(others)) < FEWEST_CORNERS:
            return None
        pairs = [a for a, b in cv2.BFMatcher().knnMatch(looks, other_looks, k=2) if a.distance < DISTINCT * b.distance]
        before_px, after_px = [spots[it.queryIdx].pt for it in pairs], [others[it.trainIdx].pt for it in pairs]
        return _fit(np.array(before_px), np.array(after_px), PATCH_PX / 2)

    @cached_property
    def _corners_px(self) -> Layer:
        corners = cv2.goodFeaturesToTrack(self._detail, MOST_CORNERS, 0.1, PATCH_PX / 2, mask=self._within, blockSize=5)
        return np.zeros((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)

    def _same_patches(self, detail: Layer, there_px: Layer) -> Layer:
        return correlation(_patches(self._detail, self._corners_px), _patches(detail, there_px)) > SAME_PATCH

    def _aligned(self, detail: Layer, homography: Floats) -> tuple[Floats, Floats]:
        """Inverse compositional Gauss-Newton, in which what has changed has no weight. Also the edges that agree."""
        half_px = max(detail.shape) / 2
        to_px = np.array([[half_px, 0, detail.shape[1] / 2], [0, half_px, detail.shape[0] / 2], [0, 0, 1]])
        steepness = np.hypot(*self._slopes.T)
        (x, y), (across, down) = project(np.linalg.inv(to_px), self.edges_px).T, self._slopes.T / steepness
        out = -(across * x + down * y)
        jacobian = np.column_stack([across * x, across * y, across, down * x, down * y, down, out * x, out * y])
        for _ in range(STEPS):
            off_px = (_sampled(detail, project(homography, self.edges_px)[None])[0] - self._levels) / steepness
            weighted = jacobian.T / (1 + (off_px / FIT_PX) ** 2) ** 2
            step = np.linalg.solve(weighted @ jacobian + DAMPING * len(x) * np.eye(8), weighted @ off_px) / half_px
            undone = np.linalg.inv(np.eye(3) + np.append(step, 0).reshape(3, 3))
            homography = homography @ to_px @ undone @ np.linalg.inv(to_px)
        # Blank board has the level of an edge's middle too, so an edge agrees only if it has its slope as well.
        normals = self._slopes / steepness[:, None]
        sides = [project(homography, self.edges_px + way * normals) for way in (1, -1)]
        ahead, behind = _sampled(detail, np.array(sides))
        return homography, self.edges_px[(np.abs(off_px) < FIT_PX) & (ahead - behind > steepness)]


def correlation(first: Layer, second: Layer) -> Floats:
    """Of each row with its fellow."""
    first, second = (it - it.mean(axis=1, keepdims=True) for it in (first, second))
    return np.asarray((first * second).sum(1) / np.sqrt((first**2).sum(1) * (second**2).sum(1) + 1e-9))


def _fit(before_px: Layer, after_px: Layer, fit_px: float) -> Floats | None:
    """Corners that are few, or lie along one line, cannot tell a change of perspective."""
    if len(before_px) < FEWEST_CORNERS:
        return None
    similarity, most = cv2.estimateAffinePartial2D(before_px, after_px, ransacReprojThreshold=fit_px)
    homography, agreeing = cv2.findHomography(before_px, after_px, cv2.RANSAC, fit_px)
    if homography is not None and agreeing.sum() >= max(most.sum(), FEWEST_CORNERS) + FEWEST_CORNERS:
        return np.asarray(homography, np.float64)
    return np.vstack([similarity, (0, 0, 1)]) if most.sum() >= FEWEST_CORNERS else None


def _detail(picture: Layer) -> tuple[Layer, Layer]:
    """Local contrast normalisation, which takes out light and the strength of ink; and a mask of what is not noise."""
    levels = cv2.GaussianBlur(log_grey(picture).astype(np.float32), (5, 5), 1)
    levels = cv2.subtract(levels, cv2.blur(levels, (PATCH_PX,) * 2))
    strength = cv2.blur(np.abs(levels), (PATCH_PX,) * 2)
    return cv2.convertScaleAbs(levels / (strength + LEAST_DETAIL), alpha=30, beta=150), mask_of(strength > LEAST_DETAIL)


def _patches(picture: Layer, centres_px: Layer) -> Layer:
    return _sampled(picture, centres_px[:, None] + np.indices((PATCH_PX, PATCH_PX)).reshape(2, -1).T - PATCH_PX // 2)


def _sampled(picture: Layer, points_px: Layer) -> Layer:
    x, y = cv2.split(points_px.astype(np.float32))
    return cv2.remap(picture, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE).astype(np.float32)
