"""`inkref deck`: checks a Draw! deck, and lists it or saves a copy to edit."""

from pathlib import Path
from typing import Annotated

import typer

from calibration.writing import write_output
from cards.draw.deck import DECKS, load_deck
from cards.draw.deck_export import deck_as_csv, deck_as_yaml
from cards.draw.printing import check_printable
from engine.draw.cards import Card, Kind
from engine.draw.words import card_line
from engine.records import to_record
from inkref.cli.output import ForceOption, JsonOption, answer

WRITERS = {".csv": deck_as_csv, ".yaml": deck_as_yaml, ".yml": deck_as_yaml}


def run(
    deck: Annotated[
        str, typer.Argument(metavar="NAME|FILE", help=f"{', '.join(DECKS)}, or a YAML or CSV file.")
    ] = "standard",
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="FILE", help="Save a copy as this .csv or .yaml file.")
    ] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Check a Draw! deck and list its cards, or save a copy to edit in a spreadsheet."""
    if out and out.suffix.lower() not in WRITERS:
        raise typer.BadParameter("Give a .csv or .yaml file.", param_hint="--out")
    loaded = load_deck(deck)
    check_printable(loaded)
    count = sum(card.copies for card in loaded.cards)
    if out:
        write_output(out, WRITERS[out.suffix.lower()](loaded), force=force)
        answer({"file": str(out), "cards": count}, f"Wrote {out}, with {count} cards.", as_json)
        return
    for card in loaded.cards:
        answer(to_record(card), _row(card), as_json)
    if not as_json:
        print(f"{count} cards.")


def _row(card: Card) -> str:
    style = "g" if card.kind is Kind.OBJECT else "+g"
    numbers = {"power": card.power, "range": card.range_cm, "size": card.size_cm}
    facts = ", ".join(f"{name} {value:{style}}" for name, value in numbers.items() if value)
    return f"{card.copies:>2}  {card.name:<20} {card.kind:<9} {facts:<29} {card_line(card)}".rstrip()
