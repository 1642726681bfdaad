"""Reads a sight from what a session keeps: the masked picture, and where the cards lie in it.

The live game and a replay both judge what this gives, from the same bytes, so they cannot disagree.
"""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np
import shapely
from PIL import Image

from cards.playing.crops import Floats, card_height_px, origin_of, window_around
from cards.playing.reader import READABLE_CARD_PX, CardReader, SeenCard
from inkref.games.creatures.sight import SAME_PLACE, Card, Sight
from inkref.referee.calls import JPEG_QUALITY
from vision.arrays import Picture

ROOM = 0.4  # card heights of ground that the reader is given round the faces
FARTHEST_PX = 100_000
MOST_CARDS = 1000
LEAST_DETAIL = 2  # 8-bit levels: the picture's ground is smoother than this, and a card's edge is not

# A stranger is a back that is not known to be this deck's. A doubted face was read otherwise in another picture.
Kind = Literal["back", "stranger", "face", "doubted face", "secret face"]
PICTURED: tuple[Kind, ...] = ("back", "face", "doubted face")


@dataclass(frozen=True)
class Outline:
    kind: Kind
    corners_px: tuple[tuple[float, float], tuple[float, float], tuple[float, float], tuple[float, float]]

    def __post_init__(self) -> None:
        if np.abs(self.corners_px).max() > FARTHEST_PX or card_height_px(self.corners) < 1:
            raise ValueError("that is not the outline of a card")

    @property
    def corners(self) -> Floats:
        return np.array(self.corners_px, np.float32)


@dataclass(frozen=True)
class Aside:
    """What the log holds beside a picture. It comes from earlier and unmasked pictures, which are never stored."""

    cards: tuple[Outline, ...] = ()
    lessons: int = 0  # how many the reader had had about this deck

    def __post_init__(self) -> None:
        if len(self.cards) > MOST_CARDS:
            raise ValueError(f"a picture has at most {MOST_CARDS} cards")


@dataclass(frozen=True, eq=False)
class Reading:
    """A face, with the part of the picture that it was read from."""

    seen: SeenCard
    crop: Picture


def as_stored(picture: Picture) -> Picture:
    jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
    with Image.open(io.BytesIO(jpeg.tobytes())) as image:
        return np.asarray(cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR), np.uint8)


def read_faces(reader: CardReader, picture: Picture, cards: Sequence[Outline]) -> list[Reading | None]:
    """For each card, its reading if it is a public face that the reader finds there."""
    faces = {number: card.corners for number, card in enumerate(cards) if card.kind in ("face", "doubted face")}
    rooms = [shapely.MultiPoint(face).convex_hull.buffer(ROOM * card_height_px(face)) for face in faces.values()]
    readings: list[Reading | None] = [None] * len(cards)
    for group in shapely.get_parts(shapely.union_all(rooms)):
        window = window_around(shapely.get_coordinates(group), 0)
        crop, origin_px = picture[window].copy(), origin_of(window)
        inside = {n: face - origin_px for n, face in faces.items() if shapely.contains_xy(group, *face.mean(axis=0))}
        for seen in reader.read(crop, expected_px=list(inside.values())) if crop.size else ():
            for number, face in inside.items():
                if seen.face_up and math.dist(seen.centre_px, face.mean(axis=0)) < SAME_PLACE * card_height_px(face):
                    readings[number] = Reading(seen, crop)
    return readings


def sight_of(picture: Picture, cards: Sequence[Outline], readings: Sequence[Reading | None]) -> Sight:
    size_px, seen = (picture.shape[1], picture.shape[0]), []
    for outline, reading in zip(cards, readings, strict=True):
        card = card_at(outline, size_px)
        if reading and (evidence := reading.seen.evidence):
            card = replace(card, likeliest=tuple(evidence.likeliest()), sure=evidence.sure and outline.kind == "face")
        if outline.kind != "back" or _shows_something(picture, outline.corners):
            seen.append(card)
    return Sight(size_px, tuple(seen), READABLE_CARD_PX)


def card_at(outline: Outline, size_px: tuple[int, int]) -> Card:
    """With no reading."""
    corners = outline.corners
    (x, y), (across, down) = (
        (corners.mean(axis=0) / size_px).tolist(),
        corners[2:].sum(axis=0) - corners[:2].sum(axis=0),
    )
    return Card(
        (round(x, 4), round(y, 4)),
        math.degrees(math.atan2(across, -down)),
        card_height_px(corners),
        face_up=outline.kind not in ("back", "stranger"),
        strange=outline.kind == "stranger",
    )


def _shows_something(picture: Picture, corners_px: Floats) -> bool:
    crop = picture[window_around(corners_px, 0)]
    return bool(crop.size and cv2.absdiff(crop, cv2.blur(crop, (5, 5))).max() > LEAST_DETAIL)
