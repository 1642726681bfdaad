"""`inkref battle`: settle one creature battle."""

from typing import Annotated

import typer

from engine.creatures.cards import PARTS, Shown, Verdict, parse_creature, settle
from inkref.cli.output import JsonOption, Record, answer, explain
from inkref.errors import USER_ERRORS


def run(
    creatures: Annotated[
        list[str], typer.Argument(metavar="CREATURE CREATURE", help="Head, body and feet, as in KS,8H,JD.")
    ],
    two_parts_to_win: Annotated[
        bool, typer.Option("--two-parts-to-win", help="One part and two equal ranks is a tie, not a win.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Settle one creature battle: inkref battle KS,8H,JD 9D,10H,7C"""
    # Spaces after the commas make the shell split a creature into several words.
    cards = " ".join(creatures).replace(",", " ").split()
    if len(creatures) > 2 and len(cards) == 2 * len(PARTS):
        creatures = [",".join(cards[: len(PARTS)]), ",".join(cards[len(PARTS) :])]
    if len(creatures) != 2:
        raise typer.BadParameter("Give two creatures, each as head, body and feet: KS,8H,JD 9D,10H,7C")
    try:
        first, second = parse_creature(creatures[0]), parse_creature(creatures[1])
        verdict = settle(first, second, two_parts_to_win)
    except USER_ERRORS as error:
        if not as_json:
            raise
        answer({"error": explain(error)}, "", as_json)
        raise typer.Exit(1) from None
    answer(*ruling(first, second, verdict), as_json)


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
