"""Which of six face-up cards make each creature, and which part each is, from how they lie (C2) and their suits."""

from collections.abc import Sequence
from itertools import combinations, permutations, product

import numpy as np

from cards.errors import CardsError
from cards.playing.crops import Floats
from cards.playing.reader import SeenCard
from engine.creatures.cards import PARTS, Shown, compare, fits
from engine.creatures.layout import part_at_angle

Three = tuple[SeenCard, ...]

APART = 1.3  # two groups are plainly two when the gap between them is this many times any step within one
TIGHTER = 1.15  # of two ways to split the cards, one must be this much more compact to be taken
IN_LINE = 0.25  # how far the middle card may be off the line through the other two, in card heights
PARALLEL = 0.9  # cosine
TYPE_THEM = "or type the cards, as in: inkref battle KS,8H,JD 9D,10H,7C"


def two_creatures(cards: Sequence[SeenCard]) -> tuple[Shown, Shown]:
    """Each as head, body and feet. The first is the one on the left, or the upper if one is above the other."""
    faces = [card for card in cards if card.face_up]
    if len(faces) != 2 * len(PARTS):
        raise CardsError(
            f"A battle needs six cards face up, and the photo shows {len(faces)}. Take it again with both "
            f"creatures whole and no other face in view, {TYPE_THEM}"
        )
    if doubts := [str(card.code) for card in faces if not card.sure]:
        raise CardsError(
            f"Not every card is surely read (perhaps {', '.join(doubts)}). Take the photo closer and without "
            f"glare, {TYPE_THEM}"
        )
    first, second = _groups(faces)
    ways = _seated(list(product(_orders(first), _orders(second))))
    battles = [(_codes(one), _codes(other)) for one, other in ways]
    if len({compare(*battle).parts for battle in battles}) > 1:
        one, other = (",".join(creature) for creature in battles[0])
        raise CardsError(
            "The photo does not show which diamond is which part, and it matters. Type each creature as head, "
            f"body and feet, such as: inkref battle {one} {other}"
        )
    return battles[0]


def _codes(three: Three) -> Shown:
    head, body, feet = (str(card.code) for card in three)
    return head, body, feet


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / max(float(np.hypot(*vector)), 1e-6), np.float32)


def _axis(card: SeenCard) -> Floats:
    return _unit(card.corners_px[2:].sum(axis=0) - card.corners_px[:2].sum(axis=0))


def _middle(three: Three) -> Floats:
    return np.asarray(np.mean([card.centre_px for card in three], axis=0), np.float32)


def _gap(first: SeenCard, second: SeenCard) -> float:
    return 2 * float(np.hypot(*(first.centre_px - second.centre_px))) / (first.height_px + second.height_px)


def _longest_step(three: Three) -> float:
    return sorted(_gap(*two) for two in combinations(three, 2))[1]


def _lined_up(three: Three) -> list[Three]:
    """The cards from either end, if they lie in a line."""
    start, end = max(combinations(three, 2), key=lambda two: _gap(*two))
    middle = next(card for card in three if card not in (start, end))
    along, off = _unit(end.centre_px - start.centre_px), middle.centre_px - start.centre_px
    straight = abs(along[0] * off[1] - along[1] * off[0]) < IN_LINE * middle.height_px
    return [(start, middle, end), (end, middle, start)] if straight else []


def _by_angle(three: Three) -> list[Three]:
    """The orders in which the cards are upright, sideways and diagonal for some seat."""

    def degrees(card: SeenCard) -> float:
        x, y = _axis(card)
        return float(np.degrees(np.arctan2(y, x)))

    return [
        order
        for order in permutations(three)
        if tuple(part_at_angle(degrees(card) - degrees(order[0])) for card in order) == PARTS
    ]


def _groups(faces: list[SeenCard]) -> tuple[Three, Three]:
    splits = [
        ((faces[0], *two), tuple(card for card in faces[1:] if card not in two)) for two in combinations(faces[1:], 2)
    ]
    apart = [
        (a, b)
        for a, b in splits
        if min(_gap(*two) for two in product(a, b)) > APART * max(_longest_step(a), _longest_step(b))
    ]
    laid_out = [split for split in splits if all(_lined_up(three) or _by_angle(three) for three in split)]

    def spread(split: tuple[Three, Three]) -> float:
        return sum(_gap(*two) for three in split for two in combinations(three, 2))

    tightest = sorted(apart or laid_out, key=spread)
    if not tightest or (len(tightest) > 1 and spread(tightest[1]) < TIGHTER * spread(tightest[0])):
        raise CardsError(f"It is not clear which cards make each creature. Move the creatures apart, {TYPE_THEM}")
    best = tightest[0]
    across, down = _middle(best[1]) - _middle(best[0])
    return best if (across if abs(across) >= abs(down) else down) > 0 else (best[1], best[0])


def _orders(three: Three) -> list[Three]:
    """The orders that layout and suits allow. Where the suits allow none, the nearest, for the rules to refuse."""

    def misfits(order: Three) -> int:
        return sum(not fits(code, part) for code, part in zip(_codes(order), PARTS, strict=True))

    line = _lined_up(three)
    in_column = line and all(abs(_axis(card) @ _heading(line[0])) > PARALLEL for card in three)
    orders = _by_angle(three) or (line if in_column else list(permutations(three)))
    fewest = min(map(misfits, orders))
    best = [order for order in orders if misfits(order) == fewest]
    return best[:1] if fewest else best


def _heading(order: Three) -> Floats:
    return _unit(order[0].centre_px - order[2].centre_px)


def _seated(ways: list[tuple[Three, Three]]) -> list[tuple[Three, Three]]:
    """Two lines end to end belong to players who face each other, so they lie head to head."""

    def head_to_head(one: Three, other: Three) -> bool:
        towards = _unit(_middle(other) - _middle(one))
        return bool(
            one in _lined_up(one)
            and other in _lined_up(other)
            and min(_heading(one) @ towards, -_heading(other) @ towards) > PARALLEL
        )

    return [way for way in ways if head_to_head(*way)] or ways
