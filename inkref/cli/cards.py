"""`inkref cards`: read the playing cards in photos, or teach the reader a deck."""

from pathlib import Path
from typing import Annotated

import typer

from calibration.arrays import Picture
from calibration.pictures import is_grey
from cards.errors import CardsError
from cards.playing.bodies import overlap
from cards.playing.reader import GREY_ADVICE, READABLE_CARD_PX, CardReader, SeenCard
from cards.playing.taught import load_lessons, save_lessons
from engine.creatures.cards import parse_card
from engine.errors import RulesError
from inkref.cli.output import JsonOption, PhotosArgument, Record, for_each_photo
from inkref.games.creatures.decks import lessons_file, lessons_of
from vision.sources.photos import open_photo


def run(
    photos: PhotosArgument,
    deck: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help="The deck's lessons, by the name that games use or as a .json file."),
    ] = None,
    teach: Annotated[
        str | None,
        typer.Option(
            metavar="CARDS",
            help="Name one photo's face-up cards, row by row, as in JS,QH,KD, to teach them to the --deck.",
        ),
    ] = None,
    insist: Annotated[bool, typer.Option("--insist", help="Teach a card that is surely read as another.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Read the playing cards in photos, row by row from the top left."""
    if teach is None:
        reader = CardReader(lessons_of(deck))
        for_each_photo(photos, lambda photo: _listing(photo, open_photo(photo), reader), as_json)
        return
    if deck is None or len(photos) != 1:
        raise typer.BadParameter("Teach from one photo at a time, and name the deck: PHOTO --teach JS,QH --deck dutch")
    try:
        codes = [parse_card(word) for word in teach.replace(",", " ").split()]
    except RulesError as error:
        raise typer.BadParameter(str(error)) from None
    if not codes:
        raise typer.BadParameter("Name the cards after --teach, as in JS,QH,KD.")
    path = lessons_file(deck)
    for_each_photo(photos, lambda photo: _teach(photo, codes, path, insist), as_json)


def _teach(photo: Path, codes: list[str], taught: Path, insist: bool) -> tuple[Record, str]:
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
    untaught = CardReader().read(picture) if reader.lessons else []
    for place, (card, code) in enumerate(zip(faces, codes, strict=True), 1):
        # A slip in the list would teach a lasting mistake. One that mends an earlier slip needs no insisting on.
        mends = any(it.sure and it.code == code and overlap(it.corners_px, card.corners_px) > 0.5 for it in untaught)
        if card.sure and card.code != code and not (insist or mends):
            raise CardsError(
                f"Card {place} reads as {card.code}, not {code}, so nothing was taught. Name the cards row by row "
                f"from the top left. If it really is {code}, add --insist."
            )
        reader.teach(picture, card, code, replacing=True)
    record, text = _listing(photo, picture, reader)
    save_lessons(reader.lessons, taught)
    return {**record, "taught": codes}, f"{text}\nTaught {' '.join(codes)}. The lessons are in {taught}"


def _listing(photo: Path, picture: Picture, reader: CardReader) -> tuple[Record, str]:
    cards = reader.read(picture)
    faces = [(card, card.evidence) for card in cards if card.evidence]
    backs = [card for card in cards if not card.face_up]
    record: Record = {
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
        advice = GREY_ADVICE if is_grey(picture) else advice
        record["advice"] = advice
        lines.append(f"  A card marked ? is only a guess. {advice}")
    return record, "\n".join(lines)


def _corners(card: SeenCard) -> list[list[float]]:
    return [[round(float(x), 1), round(float(y), 1)] for x, y in card.corners_px]
