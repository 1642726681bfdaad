"""`inkref print deck`: the Draw! cards as a PDF."""

from pathlib import Path
from typing import Annotated

import typer

from calibration.marker_sheet import Paper
from calibration.writing import write_output
from cards.draw.deck import DECKS, load_deck
from cards.draw.house_rules import load_rules
from cards.draw.lettering import Lettering
from cards.draw.printing import CARD_SIZES, CHECK_BAR_CM, Printed, print_deck
from engine.draw.options import DEFAULT_PRESET
from inkref.cli.output import ForceOption, JsonOption, answer
from inkref.cli.print_options import PaperOption, PdfOption

NAMES_SHOWN = 5


def run(
    out: PdfOption = Path("deck.pdf"),
    deck: Annotated[
        str, typer.Option(metavar="NAME|FILE", help=f"{', '.join(DECKS)}, or a YAML or CSV file.")
    ] = "standard",
    rules: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="classic, revised or a house-rule file.")
    ] = DEFAULT_PRESET,
    paper: PaperOption = Paper.A4,
    black_and_white: Annotated[bool, typer.Option("--black-and-white", help="Use no colour and no tints.")] = False,
    backs: Annotated[bool, typer.Option("--backs", help="Add card backs, for two-sided printing.")] = False,
    font: Annotated[Path | None, typer.Option(metavar="FILE", help="A font file, for names in other scripts.")] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Make a PDF of the Draw! cards, with true-scale rulers and a page of rules."""
    options = load_rules(rules)
    printed = print_deck(load_deck(deck), options, paper, not black_and_white, backs, Lettering(first=font))
    write_output(out, printed.pdf, force=force)
    size = printed.card_size
    record = {
        "file": str(out),
        "paper": paper.value,
        "cards": printed.cards,
        "pages": printed.pages,
        "card_mm": [size.width_mm, size.height_mm],
        "oversize": printed.oversize,
    }
    sides = ", on both sides, flipped on the long edge" if backs else ""
    text = (
        f"Wrote {out}: the rules and {printed.cards} cards of {size.width_mm:g} x {size.height_mm:g} mm, on "
        f"{printed.pages} pages.\nPrint it at 100%{sides}. The bar in the margin must be {CHECK_BAR_CM} cm long."
    )
    answer(record, text + _why_oversize(printed, options.scale), as_json)


def _why_oversize(printed: Printed, scale: float) -> str:
    if not (names := printed.oversize):
        return ""
    smaller = CARD_SIZES[CARD_SIZES.index(printed.card_size) - 1]
    others = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
    others += f", at a scale of {scale:g}" if scale != 1 else ""
    return (
        f"\nThe cards are larger than poker size because of {', '.join(names[:NAMES_SHOWN])}{others}. The next size "
        f"down holds a range of {smaller.longest_range_cm:g} cm and a size of {smaller.longest_size_cm:g} cm."
    )
