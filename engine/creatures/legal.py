"""The moves open to a player. It needs no more than that player's view."""

from engine.creatures.cards import PARTS, PARTS_OF_SUIT
from engine.creatures.moves import Battle, Move, Pass, PlayPart
from engine.creatures.state import State


def legal_moves(state: State) -> tuple[Move, ...]:
    """For the player to move, or for anyone when turns are not followed. Corrections are not listed.

    With real cards, a battle is listed without `shown`, which has to be filled in.
    """
    if state.winner is not None:
        return ()
    seat, seats = state.to_move, range(len(state.hands))
    ready = [other for other in seats if state.complete(other)]
    moves: list[Move] = []
    if seat is None:
        moves += [PlayPart(None, owner, part) for owner in seats for part in PARTS]
        return (*moves, *(Battle(first, second) for first in ready for second in ready if first < second))
    for card in dict.fromkeys(state.hands[seat]):
        parts = PARTS if card is None else PARTS_OF_SUIT[card[-1]]
        moves += [
            PlayPart(seat, owner, part, card) for owner in ([seat] if state.regrowing else seats) for part in parts
        ]
    if seat in ready and not state.regrowing:
        moves += [Battle(seat, other) for other in ready if other != seat]
    return tuple(moves) or (Pass(seat),)
