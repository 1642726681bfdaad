"""`inkref battle`: settle one creature battle."""

from pathlib import Path
from typing import Annotated

import typer

from engine.creatures.cards import PARTS, Shown, Verdict, parse_creature, settle
from inkref.cli.output import JsonOption, Record, answer, for_each_photo


def run(
    creatures: Annotated[
        list[str],
        typer.Argument(
            metavar="PHOTO | CREATURE CREATURE",
            help="A photo of both creatures face up, or each one's head, body and feet, as in KS,8H,JD.",
        ),
    ],
    two_parts_to_win: Annotated[
        bool, typer.Option("--two-parts-to-win", help="One part and two equal ranks is a tie, not a win.")
    ] = False,
    deck: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="The taught deck that is in the photo: see cards --teach.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Settle one creature battle: inkref battle PHOTO, or inkref battle KS,8H,JD 9D,10H,7C

    In a photo, creature 1 is the one on the left, or the upper if one lies above the other.
    """
    photos = [Path(word) for word in creatures]
    if all(photo.suffix[1:2].isalpha() or photo.is_file() for photo in photos):
        _settle_photos(photos, deck, two_parts_to_win, as_json)
        return
    # Spaces after the commas make the shell split a creature into several words.
    cards = " ".join(creatures).replace(",", " ").split()
    if len(creatures) > 2 and len(cards) == 2 * len(PARTS):
        creatures = [",".join(cards[: len(PARTS)]), ",".join(cards[len(PARTS) :])]
    if len(creatures) != 2:
        raise typer.BadParameter("Give a photo, or two creatures, each as head, body and feet: KS,8H,JD 9D,10H,7C")
    first, second = parse_creature(creatures[0]), parse_creature(creatures[1])
    answer(*ruling(first, second, settle(first, second, two_parts_to_win)), as_json)


def _settle_photos(photos: list[Path], deck: str | None, two_parts_to_win: bool, as_json: bool) -> None:
    # Imported here so that a typed battle does not wait for OpenCV.
    from cards.playing.creatures import two_creatures
    from cards.playing.reader import CardReader
    from inkref.games.creatures.decks import lessons_of
    from vision.sources.photos import open_photo

    reader = CardReader(lessons_of(deck))

    def settle_photo(photo: Path) -> tuple[Record, str]:
        first, second = two_creatures(reader.read(open_photo(photo)))
        record, text = ruling(first, second, settle(first, second, two_parts_to_win))
        return record, f"{photo}: creature 1 is the left or upper one.\n{text}"

    for_each_photo(photos, settle_photo, as_json)


def ruling(first: Shown, second: Shown, verdict: Verdict) -> tuple[Record, str]:
    """The battle part by part, as a record and as text. Creatures are numbered 1 and 2."""
    winner = None if verdict.winner is None else verdict.winner + 1
    takers = [None if side is None else side + 1 for side in verdict.parts]
    rows = list(zip(PARTS, first, second, takers, strict=True))
    record = {
        "winner": winner,
        "parts_won": list(verdict.parts_won),
        "parts": [{"part": part, "cards": [a, b], "winner": taker} for part, a, b, taker in rows],
    }
    lines = [f"{part:<4}  {a:>3} v {b:<3}  {f'creature {taker}' if taker else 'nobody'}" for part, a, b, taker in rows]
    score = f"{max(verdict.parts_won)}-{min(verdict.parts_won)}"
    lines.append(f"Creature {winner} wins, {score}." if winner else f"A tie, {score}. Both are discarded.")
    return record, "\n".join(lines)
