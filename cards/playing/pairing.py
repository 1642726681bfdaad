"""Decides which indices and which body are one card."""

from dataclasses import dataclass, field
from itertools import combinations

import cv2
import numpy as np

from cards.playing.bodies import Body, area, overlap, shared_area
from cards.playing.crops import Floats, mapped
from cards.playing.evidence import index_chances
from cards.playing.indices import Index

UNIT_CARD = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
# An ordinary card, in its own heights, and the place of its index as shares of its width and height.
CARD_WIDTH = 0.69
INDEX_HEIGHT = 0.21
INDEX_LEFT = 0.11
INDEX_MARGIN = 0.045
USUAL_DIAGONAL = 5.5  # between opposite indices, in index heights
LONGEST_DIAGONAL = 9.0
# How far from that an index may be, across and down, and how far it may be turned, in radians.
LEEWAY = np.array([0.13, 0.12, 0.35])


@dataclass(eq=False)
class Face:
    body: Body | None
    indices: list[Index] = field(default_factory=list)

    @property
    def corners_px(self) -> Floats:
        return self.body.corners_px if self.body else outline_from(self.indices)

    @property
    def has_both_ends(self) -> bool:
        return any(first.frame[:, 1] @ second.frame[:, 1] < 0 for first, second in combinations(self.indices, 2))

    @property
    def is_clear(self) -> bool:
        """Whether an index alone leaves no doubt that this is a card."""
        return any(index.real > 0.995 and index_chances(index).max() > 0.98 for index in self.indices)


def corner_frames(corners_px: Floats) -> list[Floats]:
    """Where the two indices that every deck has should be."""
    frames = []
    for turn in (0, 2):
        to_picture = cv2.getPerspectiveTransform(UNIT_CARD, np.roll(corners_px, turn, axis=0))
        steps = np.array([[0, 0], [INDEX_HEIGHT / CARD_WIDTH, 0], [0, INDEX_HEIGHT]])
        centre, right, below = mapped(steps + np.array([INDEX_LEFT, INDEX_MARGIN + INDEX_HEIGHT / 2]), to_picture)
        frames.append(np.column_stack([right - centre, below - centre, centre]))
    return frames


def outline_from(indices: list[Index]) -> Floats:
    """The likely outline of a card of which only indices were found."""
    for first, second in combinations(indices, 2):
        if first.frame[:, 1] @ second.frame[:, 1] < 0:
            along = first.frame[:, 1] - second.frame[:, 1]
            along /= np.hypot(*along)
            sideways, span = np.array([along[1], -along[0]]), second.centre_px - first.centre_px
            height = (span @ along + first.height_px) / (1 - 2 * INDEX_MARGIN)
            width = abs(span @ sideways) / (1 - 2 * INDEX_LEFT)
            if height > width > 0.4 * height:
                sides = np.array([sideways * width, along * height])
                return np.asarray(first.centre_px + span / 2 + (UNIT_CARD - 0.5) @ sides, np.float32)
    frame = min(indices, key=lambda index: float(index.centre_px @ indices[0].frame[:, 0])).frame
    places = (UNIT_CARD - (INDEX_LEFT, INDEX_MARGIN + INDEX_HEIGHT / 2)) * (CARD_WIDTH, 1) / INDEX_HEIGHT
    return np.asarray(places @ frame[:, :2].T + frame[:, 2], np.float32)


def pair(bodies: list[Body], indices: list[Index]) -> list[Face]:
    """Every body with the indices in its corners, then the indices that are on no body."""
    faces = [Face(body) for body in bodies]
    offers = [
        (*_seat(index, body), face, index)
        for body, face in zip(bodies, faces, strict=True)
        for index in indices
        if _near(index, body)
    ]
    # A body that explains more indices has first choice, so that a stray outline does not split a card.
    seats = {
        face: sum(1.5 - misfit for misfit, _, offered, _ in offers if offered is face and misfit < 1) for face in faces
    }
    loose, taken = list(indices), set()
    for misfit, corner, face, index in sorted(offers, key=lambda offer: offer[0] - 0.2 * seats[offer[2]]):
        if misfit < 1 and index in loose and (face, corner) not in taken:
            face.indices.append(index)
            loose.remove(index)
            taken.add((face, corner))
    for index in loose:
        home = next((face for face in faces if _belongs(index, face)), None)
        if home is None:
            faces.append(Face(None, [index]))
        else:
            home.indices.append(index)
    return _without_twins(faces)


def _near(index: Index, body: Body) -> bool:
    return cv2.pointPolygonTest(body.corners_px, index.centre_px.tolist(), True) > -0.2 * index.height_px


def _seat(index: Index, body: Body) -> tuple[float, int]:
    """How badly the index fits a corner of the body, with 1 for the limit, and which corner."""
    points = index.centre_px + np.outer([0, -0.5, 0.5], index.frame[:, 1])
    centre, top, bottom = mapped(points, cv2.getPerspectiveTransform(body.corners_px, UNIT_CARD))
    down, far_end = bottom - top, bool(bottom[1] < top[1])
    if far_end:
        centre, down = 1 - centre, -down
    on_right = bool(centre[0] > 0.5)
    errors = (
        min(centre[0], 1 - centre[0]) - down[1] * INDEX_LEFT / INDEX_HEIGHT,
        centre[1] - down[1] / 2 - INDEX_MARGIN,
        np.arctan2(down[0] * CARD_WIDTH, down[1]),
    )
    misfit = float(np.linalg.norm(errors / LEEWAY)) + 0.15 * on_right
    return (misfit if 0.09 < down[1] < 0.5 else np.inf), 2 * far_end + on_right


def _alike(first: Index, second: Index) -> bool:
    return bool(index_chances(first).argmax() == index_chances(second).argmax())


def _belongs(index: Index, face: Face) -> bool:
    """Whether the index reads as the face's do, and is near enough to be on the same card."""
    reach_px = index.height_px * (USUAL_DIAGONAL if face.has_both_ends else LONGEST_DIAGONAL)
    return any(
        _alike(index, other) and np.hypot(*(index.centre_px - other.centre_px)) < reach_px and _inward(index, other)
        for other in face.indices
    )


def _inward(first: Index, second: Index) -> bool:
    """Whether each lies beside or below the other, as on one card, and they point along one line."""
    span, downs = second.centre_px - first.centre_px, [index.frame[:, 1] / index.height_px for index in (first, second)]
    return bool(abs(downs[0] @ downs[1]) > 0.7 and min(span @ downs[0], -span @ downs[1]) > -first.height_px)


def _opposite(first: Index, second: Index) -> bool:
    apart = np.hypot(*(second.centre_px - first.centre_px)) / first.height_px
    return bool(first.frame[:, 1] @ second.frame[:, 1] < 0 and 2 < apart < USUAL_DIAGONAL and _inward(first, second))


def _twins(first: Face, second: Face) -> bool:
    if not any(_alike(a, b) for a in first.indices for b in second.indices):
        # Two loose ends that face each other may be one card with a misread corner. Joined, they are in doubt.
        lone = all(face.body is None and len(face.indices) == 1 for face in (first, second))
        return lone and _opposite(first.indices[0], second.indices[0])
    if overlap(first.corners_px, second.corners_px) > 0.15:
        return True
    halves = not first.has_both_ends and not second.has_both_ends
    return halves and any(_belongs(index, second) for index in first.indices)


def _without_twins(faces: list[Face]) -> list[Face]:
    """Joins faces that overlap and read alike, and drops outlines with no index that lie on other cards."""
    kept: list[Face] = []
    for face in sorted(faces, key=lambda face: (not face.indices, face.body is None, -len(face.indices))):
        corners = face.corners_px
        if not face.indices:
            if sum(shared_area(corners, other.corners_px) for other in kept) < 0.5 * area(corners):
                kept.append(face)
            continue
        twin = next((other for other in kept if _twins(face, other)), None)
        if twin is None:
            kept.append(face)
        else:
            twin.indices += face.indices
    return kept
