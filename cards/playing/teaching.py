"""Reads a deck by what it was taught: a rank's sign in any suit, or a whole face where there is no index."""

from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from calibration.arrays import Picture
from cards.playing.crops import SIGNS, Floats, Pyramid, card_height_px
from cards.playing.indices import Index, signs_of
from cards.playing.networks import Network
from cards.playing.taught import FACE_PX, Lesson

# Likeness is the correlation of two pictures, once aligned.
SAME_SIGN = 0.88
SAME_FACE = 0.88
CLEAR_LEAD = 0.03  # over the likest lesson that says something else
SAME_IMPRESSION = 0.3  # Bhattacharyya overlap of the network's chances: a B is much like an 8, but not to it
SIGN_PART = np.s_[3:28, 6:26]  # of an index crop
FACE_PART = np.s_[5:-5, 5:-5]
# Blurred signs all look alike, so they match nothing. Print in focus is about 2 by `_is_sharp`, and a smear near 1.
LEAST_SHARPNESS = 1.45
TAUGHT_CHANCE = 0.9999  # no less than the network gives a clear sign, or the picture would read better mirrored


def face_picture(pyramid: Pyramid, corners_px: Floats) -> Picture:
    width, height = FACE_PX
    outline = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) - 0.5
    to_picture = np.asarray(cv2.getPerspectiveTransform(outline, corners_px), np.float64)
    return pyramid.cut(to_picture, FACE_PX, card_height_px(corners_px) / height)


class Memory:
    """Lessons, made ready to be compared with what is seen."""

    def __init__(self, lessons: list[Lesson], index_reader: Network) -> None:
        self._faces = [(lesson.code, _softened(lesson.face, 1.2)) for lesson in lessons if _is_sharp(lesson.face)]
        examples = [(lesson.code[:-1], index) for lesson in lessons for index in lesson.indices if _is_sharp(index)]
        impressions = signs_of([index for _, index in examples], index_reader)
        self._signs = [
            (rank, _ink(index), impression) for (rank, index), impression in zip(examples, impressions, strict=True)
        ]

    def corrected(self, pyramid: Pyramid, index: Index) -> Index:
        """The index with the rank that was taught for its sign, if any was."""
        alike = [
            (rank, ink)
            for rank, ink, impression in self._signs
            if np.sqrt(impression * index.sign).sum() > SAME_IMPRESSION
        ]
        if not alike or not _is_sharp(crop := pyramid.index(index.frame)):
            return index
        seen = _ink(crop)
        ranks = _likest([(rank, _likeness(seen, ink, SIGN_PART)) for rank, ink in alike], SAME_SIGN)
        if not ranks:
            return index
        taught = np.isin(SIGNS, ranks) / len(ranks)
        return replace(index, sign=np.asarray(TAUGHT_CHANCE * taught + (1 - TAUGHT_CHANCE) * index.sign, np.float32))

    def recognised(self, pyramid: Pyramid, corners_px: Floats) -> list[str]:
        """The taught cards that this whole face could be."""
        if not self._faces or not _is_sharp(whole := face_picture(pyramid, corners_px)):
            return []
        seen = _softened(whole, 1.2)
        ends = seen, np.ascontiguousarray(seen[::-1, ::-1])
        return _likest(
            [(code, _likeness(end, face, FACE_PART)) for code, face in self._faces for end in ends], SAME_FACE
        )


def contradicts(new: Lesson, old: Lesson) -> bool:
    """Whether the two give one sign different ranks or, with no sign to go by, one face different names."""
    if new.indices and old.indices:
        pairs = product(new.indices, old.indices)
        alike = any(_likeness(_ink(seen), _ink(taught), SIGN_PART) > SAME_SIGN + CLEAR_LEAD for seen, taught in pairs)
        return alike and new.code[:-1] != old.code[:-1]
    seen, taught = _softened(new.face, 1.2), _softened(old.face, 1.2)
    ends = seen, np.ascontiguousarray(seen[::-1, ::-1])
    return new.code != old.code and any(_likeness(end, taught, FACE_PART) > 1 - CLEAR_LEAD for end in ends)


def _is_sharp(crop: Picture) -> bool:
    """By how much steeper its edges are than those of a blurred copy, which needs no scale of contrast."""
    slopes = []
    for blur_px in 0.7, 2.0:
        soft = _softened(crop[4:-4, 4:-4], blur_px).mean(axis=2)
        slopes.append(np.quantile(np.hypot(cv2.Sobel(soft, -1, 1, 0), cv2.Sobel(soft, -1, 0, 1)), 0.97))
    return bool(slopes[0] > LEAST_SHARPNESS * slopes[1])


def _softened(picture: Picture, blur_px: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(picture.astype(np.float32), (0, 0), blur_px), np.float32)


def _ink(index: Picture) -> Floats:
    """Red and black alike are dark in the green channel. Dividing by the paper around the strokes removes shadows."""
    green = _softened(index[..., 1], 0.8)
    return np.asarray(green / (cv2.morphologyEx(green, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8)) + 1), np.float32)


def _likeness(seen: Floats, taught: Floats, part: tuple[slice, slice]) -> float:
    template = taught[part]
    _, best, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(seen, template, cv2.TM_CCOEFF_NORMED))
    if best < 0.6:  # too unlike for a finer alignment to matter
        return float(best)
    shift = np.array([[1, 0, x], [0, 1, y]], np.float32)
    grey = [picture if picture.ndim == 2 else picture.mean(axis=2) for picture in (template, seen)]
    try:
        _, warp = cv2.findTransformECC(grey[0], grey[1], shift, cv2.MOTION_AFFINE, (cv2.TERM_CRITERIA_COUNT, 8, 0))
    except cv2.error:  # the alignment ran away
        return float(best)
    if np.abs(warp[:, :2] - np.eye(2)).max() > 0.25:
        return float(best)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    aligned = cv2.warpAffine(seen, warp, template.shape[1::-1], None, flags, cv2.BORDER_REPLICATE)
    return max(float(best), float(cv2.matchTemplate(aligned, template, cv2.TM_CCOEFF_NORMED)[0, 0]))


def _likest(likenesses: list[tuple[str, float]], least: float) -> list[str]:
    best = max(likeness for _, likeness in likenesses)
    return sorted({name for name, likeness in likenesses if likeness > best - CLEAR_LEAD}) if best >= least else []
