"""Compares a sight with the record, in the order in which a turn goes. The first step that has calls to make wins."""

from collections.abc import Callable, Sequence

from inkref.games.draw import cards, erasures, growth, inking, modifiers, repairs, spot, turns
from inkref.games.draw.beginning import set_up
from inkref.games.draw.notes import Call
from inkref.games.draw.record import Record
from inkref.games.draw.scene import Scene
from inkref.games.draw.sight import Sight

Step = Callable[[Scene], Sequence[Call]]

STEPS: tuple[Step, ...] = (
    repairs.tidy,
    cards.read_spot,
    repairs.redraws,
    spot.marking,
    erasures.defence,
    modifiers.modifier,
    repairs.trimmings,
    growth.more_ink,
    inking.drawing,
    erasures.attack,
    turns.next_player,
    erasures.missing,
    turns.stray_ink,
)


def judged(record: Record, sight: Sight | None) -> tuple[Scene, Sequence[Call]]:
    scene = Scene(record, sight or Sight(), watched=sight is not None)
    if record.game is None:
        return scene, set_up(scene)
    for step in () if record.game.outcome else STEPS:
        if calls := step(scene):
            return scene, calls
    return scene, ()
