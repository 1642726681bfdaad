"""`inkref cards`: read the playing cards in photos, or teach the reader a deck."""

from pathlib import Path
from typing import Annotated

import typer

from cards.errors import CardsError
from cards.playing.reader import READABLE_CARD_PX, CardReader, SeenCard
from cards.playing.taught import load_lessons, save_lessons
from engine.creatures.cards import parse_card
from engine.errors import RulesError
from inkref.cli.output import JsonOption, Record, for_each_photo
from inkref.referee.creatures.plan import check_deck_name
from inkref.sessions.creature_decks import deck_names, deck_path
from vision.photo import open_photo


def run(
    photos: Annotated[list[Path], typer.Argument(metavar="PHOTO...", help="Photos of playing cards.")],
    deck: Annotated[
        str | None, typer.Option(metavar="NAME", help="A deck that was taught, here or in a game, under this name.")
    ] = None,
    taught: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A file of your own for the lessons, in place of --deck.")
    ] = None,
    teach: Annotated[
        str | None,
        typer.Option(
            metavar="CARDS",
            help="Name one photo's face-up cards, row by row, as in JS,QH,KD, to teach them to the --deck.",
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Read the playing cards in photos, row by row from the top left."""
    if teach is None:
        reader = reader_for(deck, taught)
        for_each_photo(photos, lambda photo: _listing(photo, reader.read(open_photo(photo))), as_json)
        return
    path = _lessons_file(deck, taught)
    if path is None or len(photos) != 1:
        raise typer.BadParameter("Teach from one photo at a time, and name the deck: PHOTO --teach JS,QH --deck dutch")
    try:
        codes = [parse_card(word) for word in teach.replace(",", " ").split()]
    except RulesError as error:
        raise typer.BadParameter(str(error)) from None
    if not codes:
        raise typer.BadParameter("Name the cards after --teach, as in JS,QH,KD.")
    if deck is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
    for_each_photo(photos, lambda photo: _teach(photo, codes, path), as_json)


def reader_for(deck: str | None, taught: Path | None) -> CardReader:
    path = _lessons_file(deck, taught)
    if deck is not None and path and not path.exists():
        known = ", ".join(deck_names()) or "none"
        raise CardsError(f"No deck has been taught as {deck}. Taught decks: {known}.")
    return CardReader(load_lessons(path) if path else ())


def _lessons_file(deck: str | None, taught: Path | None) -> Path | None:
    if deck is None:
        return taught
    if taught:
        raise typer.BadParameter("Give --deck or --taught, not both.")
    check_deck_name(deck)
    return deck_path(deck)


def _teach(photo: Path, codes: list[str], taught: Path) -> tuple[Record, str]:
    reader = CardReader(load_lessons(taught) if taught.exists() else ())
    picture = open_photo(photo)
    faces = [card for card in reader.read(picture) if card.face_up]
    if len(faces) < len(codes):
        faces = [card for card in reader.read(picture, odd_faces=True) if card.face_up]
    if len(faces) != len(codes):
        raise CardsError(
            f"Cards named: {len(codes)}. Cards found face up: {len(faces)}. Lay them apart on a plain, dark "
            "surface, and name each one."
        )
    for place, (card, code) in enumerate(zip(faces, codes, strict=True), 1):
        # A list in the wrong order would teach lasting mistakes.
        if card.sure and card.code != code and card.code in codes:
            raise CardsError(
                f"Card {place} reads as {card.code}, not {code}. Name the cards row by row from the top left."
            )
        reader.teach(picture, card, code)
    record, text = _listing(photo, reader.read(picture))
    save_lessons(reader.lessons, taught)
    return {**record, "taught": codes}, f"{text}\nTaught {' '.join(codes)}. The lessons are in {taught}"


def _listing(photo: Path, cards: list[SeenCard]) -> tuple[Record, str]:
    faces = [(card, card.evidence) for card in cards if card.evidence]
    backs = [card for card in cards if not card.face_up]
    record = {
        "cards": [
            {
                "code": evidence.code,
                "sure": evidence.sure,
                "likeliest": evidence.likeliest(),
                "corners_px": _corners(card),
            }
            for card, evidence in faces
        ],
        "face_down": len(backs),
        "face_down_corners_px": [_corners(card) for card in backs],
    }
    found = [" ".join(evidence.code + ("" if evidence.sure else "?") for _, evidence in faces)] if faces else []
    found += [f"{len(backs)} face down"] if backs else []
    lines = [f"{photo}: {', '.join(found) or 'no cards'}"]
    if doubtful := [card.height_px for card, evidence in faces if not evidence.sure]:
        advice = "Check for glare and covered corners, or teach the deck with --teach."
        if min(doubtful) < READABLE_CARD_PX:
            advice = (
                f"Move the camera closer: a card is {min(doubtful):.0f} px tall, and {READABLE_CARD_PX} px reads well."
            )
        lines.append(f"  A card marked ? is only a guess. {advice}")
    return record, "\n".join(lines)


def _corners(card: SeenCard) -> list[list[float]]:
    return [[round(float(x), 1), round(float(y), 1)] for x, y in card.corners_px]
