"""An undo can put back a card that someone has seen. What is still to be dealt is then shuffled again."""

import hashlib
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from engine.creatures.state import State as CreatureState
from engine.draw.state import State as DrawState
from engine.shuffle import shuffled

State = TypeVar("State", DrawState, CreatureState)

SEED_BYTES = 16  # as unguessable as the seed that it is made from


@dataclass(frozen=True)
class DealtAfresh:
    nth: int  # from 1, and never used twice in a game
    kind: Literal["dealt_afresh"] = "dealt_afresh"


def nth_seed(seed: int | None, nth: int) -> int | None:
    """The 0th is the game's own."""
    if seed is None or nth == 0:
        return seed
    return int.from_bytes(hashlib.shake_256(f"afresh/{seed}/{nth}".encode()).digest(SEED_BYTES))


def reshuffled(state: State, nth: int) -> State:
    """The seed changes too, since a shuffle of the discards may be among what was undone."""
    if (seed := nth_seed(state.setup.seed, nth)) is None:
        return state
    return replace(state, setup=replace(state.setup, seed=seed), pile=shuffled(state.pile, seed, 0))
