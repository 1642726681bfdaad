"""A game of Creature Battles from start to end: every battle, as it was finally settled."""

from collections.abc import Sequence
from typing import Any

from engine.creatures.cards import RANK
from inkref.games.creatures.record import Fought, Record


def recap(records: Sequence[Record]) -> dict[str, Any]:
    battles = list({record.last.number: record.last for record in records if record.last}.values())
    won = [battle for battle in battles if battle.result.winner is not None]
    closest = min(won, key=_narrowness).number if won else None
    return {"battles": [_told(battle) for battle in battles], "closest": closest}


def _narrowness(battle: Fought) -> tuple[int, int]:
    """The lead in parts, and then the least lead in rank among the parts that the winner took."""
    result = battle.result
    side = result.seats.index(result.winner)
    taken = [cards for *cards, taker in zip(*result.shown, result.verdict.parts, strict=True) if taker == side]
    first, second = result.verdict.parts_won
    return abs(first - second), min((abs(RANK[one] - RANK[other]) for one, other in taken), default=0)


def _told(battle: Fought) -> dict[str, Any]:
    result = battle.result
    told = {"number": battle.number, "seats": result.seats, "cards": result.shown, "winner": result.winner}
    return told | {"parts_won": result.verdict.parts_won}
