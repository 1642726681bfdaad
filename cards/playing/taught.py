"""The file that holds what a user has taught about their deck. It keeps pictures, so it outlives the networks."""

import base64
import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image
from pydantic import BaseModel, Field, ValidationError

from calibration.arrays import Picture
from calibration.errors import CalibrationError
from calibration.writing import write_whole
from cards.errors import CardsError
from cards.playing.crops import INDEX_CROP_PX
from engine.creatures.cards import PACK

FORMAT = "inkref-taught-deck"
VERSION = 1
FACE_PX = (64, 90)
MOST_LESSONS = 208  # four of each card; the oldest are forgotten first
MOST_INDICES = 2  # to a lesson
MOST_FILE_BYTES = 20_000_000


@dataclass(frozen=True, eq=False)
class Lesson:
    """One card as the camera saw it, and what the user says it is."""

    code: str
    face: Picture
    indices: tuple[Picture, ...]


class _Header(BaseModel):
    format: Literal["inkref-taught-deck"]
    version: int


class _Card(BaseModel):
    code: str
    face: str
    indices: list[str] = Field(max_length=MOST_INDICES)


class _Deck(_Header):
    cards: list[_Card]


def load_lessons(path: Path) -> list[Lesson]:
    if not path.is_file():
        raise CardsError(f"There is no taught deck at {path}. Check the name, or make one with --teach.")
    if path.stat().st_size > MOST_FILE_BYTES:
        raise CardsError(f"{path} is over {MOST_FILE_BYTES // 10**6} MB, so it is not a taught deck.")
    try:
        stored = json.loads(path.read_bytes())
        if (version := _Header.model_validate(stored).version) <= VERSION:
            return [_lesson(card) for card in _Deck.model_validate(stored).cards[-MOST_LESSONS:]]
    except ValidationError as error:
        first = error.errors()[0]
        why = f"{'.'.join(map(str, first['loc'])) or 'the file'}: {first['msg']}"
    except (ValueError, OSError, SyntaxError, RecursionError, Image.DecompressionBombError) as error:
        why = str(error)
    else:
        raise CardsError(
            f"{path} is a taught deck of version {version}, and this inkref reads version {VERSION}. Update inkref."
        )
    raise CardsError(f"{path} is not a taught deck, or is damaged ({why}). Teach the deck again, into a new file.")


def _lesson(card: _Card) -> Lesson:
    if card.code not in PACK:
        raise ValueError(f"{card.code[:20]!r} is no card's code")
    return Lesson(card.code, _decoded(card.face, FACE_PX), tuple(_decoded(it, INDEX_CROP_PX) for it in card.indices))


def save_lessons(lessons: list[Lesson], path: Path) -> None:
    """Replaces the file whole or not at all."""
    cards = [
        {"code": lesson.code, "face": _encoded(lesson.face), "indices": [_encoded(index) for index in lesson.indices]}
        for lesson in lessons[-MOST_LESSONS:]
    ]
    text = json.dumps({"format": FORMAT, "version": VERSION, "cards": cards}, indent=1)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path.resolve(), text.encode())
    except OSError as error:
        raise CardsError(f"Cannot make the folder {path.parent}: {error.strerror}. Choose another place.") from None
    except CalibrationError as error:
        raise CardsError(str(error)) from None


def _encoded(picture: Picture) -> str:
    png = io.BytesIO()
    Image.fromarray(picture[..., ::-1]).save(png, "PNG")
    return base64.b64encode(png.getvalue()).decode()


def _decoded(text: str, size_px: tuple[int, int]) -> Picture:
    with Image.open(io.BytesIO(base64.b64decode(text)), formats=["PNG"]) as image:
        if image.size != size_px:
            raise ValueError("a picture has the wrong size")
        return np.ascontiguousarray(np.asarray(image.convert("RGB"))[..., ::-1])
