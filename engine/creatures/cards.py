"""Playing cards as codes such as "10H", the parts they may be, and who wins a battle."""

import re
from dataclasses import dataclass
from enum import StrEnum

from engine.errors import RulesError


class Part(StrEnum):
    HEAD = "head"
    BODY = "body"
    FEET = "feet"


PARTS = tuple(Part)
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUIT_NAMES = {"S": "spade", "H": "heart", "C": "club", "D": "diamond"}
PACK = tuple(rank + suit for suit in SUIT_NAMES for rank in RANKS)
RANK = {card: RANKS.index(card[:-1]) + 2 for card in PACK}  # aces are high (C7)
PARTS_OF_SUIT = {"S": (Part.HEAD,), "H": (Part.BODY,), "C": (Part.FEET,), "D": PARTS}  # C3

Shown = tuple[str, str, str]  # a creature turned over: head, body, feet

# Keyboards put a variation selector after a suit to make it an emoji.
_SUIT_SIGNS = str.maketrans("♠♤♥♡♣♧♦♢", "SSHHCCDD", "\ufe0e\ufe0f")


@dataclass(frozen=True)
class Verdict:
    """The two creatures are sides 0 and 1. None is nobody."""

    parts: tuple[int | None, ...]  # which side took the head, the body and the feet
    parts_won: tuple[int, int]
    winner: int | None


def parse_card(text: str) -> str:
    """The code of a card typed as "10H", "th" or "10♥"."""
    code = text.strip().upper().translate(_SUIT_SIGNS)
    code = "10" + code[1:] if code.startswith("T") else code
    if code not in RANK:
        raise RulesError(
            f"{text[:40]!r} is not a card. Give a rank (2-10, J, Q, K, A) and a suit (S, H, C, D), as in 10H."
        )
    return code


def parse_creature(text: str) -> Shown:
    words = [word for word in re.split(r"[\s,;]+", text) if word]
    if len(words) != len(PARTS):
        raise RulesError(f"{text[:40]!r} is not a creature. Give three cards, head, body and feet, as in KS,8H,JD.")
    return parse_card(words[0]), parse_card(words[1]), parse_card(words[2])


def fits(card: str, part: Part) -> bool:
    return part in PARTS_OF_SUIT[card[-1]]


def why_not(card: str, part: Part) -> str:
    wanted = next(suit for suit, parts in PARTS_OF_SUIT.items() if part in parts)
    return f"{card} is a {SUIT_NAMES[card[-1]]}, and the {part} must be a {SUIT_NAMES[wanted]} or a diamond."


def compare(first: Shown, second: Shown, two_parts_to_win: bool = False, forfeit: bool = False) -> Verdict:
    """C7. With `forfeit`, a card of the wrong suit is lower than any other; without, suits are not looked at."""
    parts = []
    for part, a, b in zip(PARTS, first, second, strict=True):
        rank_a = 0 if forfeit and not fits(a, part) else RANK[a]
        rank_b = 0 if forfeit and not fits(b, part) else RANK[b]
        parts.append(None if rank_a == rank_b else int(rank_b > rank_a))
    won = parts.count(0), parts.count(1)
    tied = won[0] == won[1] or (two_parts_to_win and max(won) < 2)
    return Verdict(tuple(parts), won, None if tied else int(won[1] > won[0]))


def settle(first: Shown, second: Shown, two_parts_to_win: bool = False) -> Verdict:
    """One battle outside any game. A suit that cannot be its part is an error."""
    for number, creature in enumerate((first, second), 1):
        for part, card in zip(PARTS, creature, strict=True):
            if not fits(card, part):
                raise RulesError(f"Creature {number}: {why_not(card, part)} The order is head, body, feet.")
    return compare(first, second, two_parts_to_win)
