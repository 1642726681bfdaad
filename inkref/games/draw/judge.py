"""Compares a sight with the record, in the order in which a turn goes. The first step that has calls to make wins."""

from collections.abc import Callable
from functools import lru_cache

from inkref.games.draw import cards, erasures, growth, inking, modifiers, repairs, spot, turns
from inkref.games.draw.beginning import set_up
from inkref.games.draw.claims import Claim
from inkref.games.draw.record import Record
from inkref.games.draw.scene import Scene
from inkref.games.draw.sight import Sight

Step = Callable[[Scene], Claim]

STEPS: tuple[Step, ...] = (
    repairs.tidy,
    cards.read_spot,
    repairs.redraws,
    spot.marking,
    erasures.defence,
    repairs.label_updates,
    modifiers.modifier,
    repairs.trimmings,
    growth.more_ink,
    inking.drawing,
    erasures.attack,
    turns.next_player,
    erasures.missing,
    turns.stray_ink,
)


@lru_cache(maxsize=2)  # each action on offer asks whether the turn is settled
def judged(record: Record, sight: Sight | None) -> Claim:
    """The first calls to make; or, with none, all that the steps have claimed."""
    scene = Scene(record, sight or Sight(), watched=sight is not None)
    if record.game is None:
        return set_up(scene)
    # A bot leaves no ink, and whatever people do meanwhile is judged once it has moved.
    for step in () if record.game.outcome or record.is_bot(record.game.to_move) else STEPS:
        claim = step(scene)
        if claim.calls:
            return claim
        scene = scene.after(claim)
    return scene.claimed
