"""Wild cards (D14): the player names the object, and shares the card's budget between power, range and size.

The card's own numbers are the most that each may be. A point buys a centimetre, times the house rule `scale`.
"""

import math
import unicodedata
from dataclasses import replace
from functools import lru_cache

from engine.draw.cards import LONGEST_NAME, Card, Wild
from engine.errors import Refusal

POWER_COST = 3  # in the standard deck, a point of power is traded for about this much range and size
LEAST_SIZE_CM = 3.0  # nothing smaller can be recognised across a room
_RANGE_SHARE = 0.45  # of what is left after power, in a suggestion: about as the printed objects have it
_ROUNDING = 1e-6


def cost(wild: Wild, scale: float = 1.0) -> float:
    return POWER_COST * wild.power + (wild.range_cm + wild.size_cm) / scale


def least_size_cm(card: Card, scale: float = 1.0) -> float:
    return min(round(LEAST_SIZE_CM * scale, 1), card.size_cm)


@lru_cache(maxsize=256)
def suggestions(card: Card, scale: float = 1.0) -> tuple[Wild, ...]:
    """A way to spend the budget for each power that is worth having, weakest first. Empty unless the card is wild."""
    found: list[Wild] = []
    least_cm = least_size_cm(card, scale)
    for power in range(card.power, 0, -1) if card.budget else ():
        points = (card.budget or 0) - POWER_COST * power
        spare_cm = math.floor(10 * points * scale + _ROUNDING) / 10
        if spare_cm < least_cm:
            continue
        if found and points - (card.range_cm + card.size_cm) / scale >= 1:
            break  # range and size cannot use what less power would save
        range_cm = min(round(2 * _RANGE_SHARE * spare_cm) / 2, spare_cm - least_cm, card.range_cm)
        size_cm = min(spare_cm - range_cm, card.size_cm)
        found.append(Wild(card.name, power, round(min(spare_cm - size_cm, card.range_cm), 1), round(size_cm, 1)))
    return tuple(reversed(found))


def chosen(card: Card, wild: Wild | None, scale: float = 1.0) -> Card:
    """The card with the numbers that its player gave it. Any other card is returned as it is."""
    if card.budget is None:
        if wild is not None:
            raise Refusal("D14", f"{card.name} is not a wild card, so it keeps its own name and numbers.")
        return card
    if wild is None:
        raise Refusal("D14", f"{card.name} is a wild card. Name what you draw, and choose its power, range and size.")
    if not wild.name.strip() or len(wild.name) > LONGEST_NAME or any(map(_unprintable, wild.name)):
        raise Refusal("D14", f"Give it a name of up to {LONGEST_NAME} characters, on one line.")
    for what, value, least, most, unit in (
        ("power", wild.power, 1, card.power, ""),
        ("range", wild.range_cm, 0, card.range_cm, " cm"),
        ("size", wild.size_cm, least_size_cm(card, scale), card.size_cm, " cm"),
    ):
        if not least <= value <= most:
            raise Refusal("D14", f"Its {what} must be from {least:g} to {most:g}{unit}.")
    if (spent := cost(wild, scale)) > card.budget + _ROUNDING:
        facts = f"That costs {math.ceil(100 * spent - _ROUNDING) / 100:g} points and the card has {card.budget}"
        raise Refusal("D14", f"{facts}. {prices(scale)}")
    return replace(card, power=wild.power, range_cm=wild.range_cm, size_cm=wild.size_cm)


def prices(scale: float = 1.0) -> str:
    return f"Power costs {POWER_COST}, and {'a' if scale == 1 else f'{scale:g}'} cm of range or size 1."


def _unprintable(letter: str) -> bool:
    return unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp")
