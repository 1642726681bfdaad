"""Seeded shuffles that come out alike on every Python version, which `random.shuffle` does not promise."""

import hashlib
import struct
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def shuffled(cards: Sequence[T], seed: int, nth: int) -> tuple[T, ...]:
    """A game's `nth` shuffle. Cards seen tell nothing of the rest, if the seed is unguessable (128 random bits)."""
    order = list(cards)
    # With 64 bits for each swap, the bias of the remainder is far too small to show.
    dice = struct.unpack(f"<{len(order)}Q", hashlib.shake_256(f"{seed}/{nth}".encode()).digest(8 * len(order)))
    for last in range(len(order) - 1, 0, -1):
        other = dice[last] % (last + 1)
        order[last], order[other] = order[other], order[last]
    return tuple(order)
