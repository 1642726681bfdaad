"""Draw! bots. Each takes the view of the seat to move, in a game dealt by the app, and returns a legal move."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np
from numpy.typing import NDArray

from engine.draw.game import play
from engine.draw.hands import owes_a_card
from engine.draw.legal import legal_moves
from engine.draw.moves import Attack, Defend, Discard, EndTurn, Move, MoveObject, PlayModifier, PlayObject
from engine.draw.state import State
from engine.errors import Refusal
from inkref.lab.battlefield import Battlefield, Plans, disc, worth_erasing

Play = PlayObject | PlayModifier | MoveObject

SHRINKING = (1.0, 0.5, 0.2)  # with no room for a drawing at full size, a player draws it smaller
WAVER = 0.3  # in points of worth: breaks ties, so that no seat is picked on for its place in the order
MOST_TRIES = 8  # discs only approximate other players' ink, so the engine has the last word on a place


def random_bot(seen: State, dice: Random) -> Move:
    """Any listed move, and any free place for its ink."""
    moves = list(legal_moves(seen))
    while moves:
        move = moves.pop(int(dice.random() * len(moves)))
        if not isinstance(move, PlayObject | MoveObject):
            return move
        if inked := _first_legal(seen, _ranked(seen, [move], dice, sensibly=False)):
            return inked
    return _no_room(seen)


def sensible_bot(seen: State, dice: Random) -> Move:
    """Makes the play that looks best one turn ahead, then the most valuable attack that should win."""
    moves = legal_moves(seen)
    if seen.fight:
        return _defend(seen, [move for move in moves if isinstance(move, Defend)])
    plays = [move for move in moves if isinstance(move, Play)]
    if plays and (best := _first_legal(seen, _ranked(seen, plays, dice, sensibly=True))):
        return best
    if discards := [move for move in moves if isinstance(move, Discard)]:
        return min(discards, key=lambda move: seen.setup.cards[move.card].power if move.card else 0)
    if owes_a_card(seen):
        return _no_room(seen)
    attacks = [(_worth(seen, move) + WAVER * dice.random(), move) for move in moves if isinstance(move, Attack)]
    worth, attack = max(attacks, key=lambda pair: pair[0], default=(0.0, None))
    return attack if attack and worth > WAVER else EndTurn(seen.turn.seat)


def _ranked(seen: State, plays: Sequence[Play], dice: Random, sensibly: bool) -> Iterator[Move]:
    field = Battlefield(seen, seen.turn.seat)
    for scale in SHRINKING:
        plans, which = _plans(field, plays, scale, dice.random())
        stays = np.array([isinstance(move, PlayModifier) for move in plays])[which]
        open_plans = np.flatnonzero(field.clear(plans) | stays)
        if not len(open_plans):
            continue
        plans, which = Plans._make(column[open_plans] for column in plans), which[open_plans]
        # Steps of the golden ratio spread evenly, and cost one roll of the dice for any number of plans.
        worth = WAVER * ((dice.random() + 0.6180339887 * open_plans) % 1)
        if sensibly:
            worth += field.worth(plans)
        for best in np.argsort(-worth)[:MOST_TRIES]:
            move = plays[which[best]]
            if isinstance(move, PlayModifier):
                yield move
            else:
                yield replace(move, outline=disc(plans.centres_cm[best], plans.radii_cm[best]))


def _plans(field: Battlefield, plays: Sequence[Play], scale: float, spin: float) -> tuple[Plans, NDArray[np.int64]]:
    """Every way to make the plays, and the index of the play that each is for."""
    cards, drawings = field.state.setup.cards, field.state.drawings
    indices = {drawing.id: index for index, drawing in enumerate(drawings)}
    rows: list[tuple[float, float, float, int]] = []  # radius, power, range, and what it replaces
    centres_cm: list[complex] = []
    which: list[int] = []
    for number, move in enumerate(plays):
        if isinstance(move, PlayObject):
            card = cards[str(move.card)]
            rows.append((scale * card.size_cm / 2, card.power, card.range_cm, -1))
            continue
        index = indices[move.target]
        drawing, radius_cm = drawings[index], field.radii_cm[index]
        if isinstance(move, PlayModifier):
            card = cards[str(move.card)]
            rows.append((radius_cm, drawing.power + card.power, drawing.range_cm + card.range_cm, index))
            centres_cm.append(field.centres_cm[index])
        else:
            rows.append((radius_cm, drawing.power, drawing.range_cm, index))
            centres_cm.extend(field.steps(index, drawing.move_cm or 0.0, spin))
        which += [number] * (len(centres_cm) - len(which))
    table = np.array(rows)
    new = np.flatnonzero(table[:, 3] < 0)
    places_cm, for_new = field.places(table[new, 0], spin)
    plays_of = np.concatenate([np.array(which, dtype=np.int64), new[for_new]])
    radii_cm, powers, ranges_cm, replaces = table[plays_of].T
    return Plans(np.concatenate([centres_cm, places_cm]), radii_cm, powers, ranges_cm, replaces.astype(int)), plays_of


def _first_legal(seen: State, moves: Iterator[Move]) -> Move | None:
    for move in moves:
        try:
            play(seen, move)
        except Refusal:
            continue
        return move
    return None


def _no_room(seen: State) -> Move:
    """A table would let a player off who is boxed in on every side."""
    return EndTurn(seen.turn.seat, allow=("D2",))


def _worth(seen: State, attack: Attack) -> float:
    target = seen.drawing(attack.target)
    power = sum(seen.drawing(id).power for id in attack.attackers or ())
    prize = worth_erasing(seen, attack.seat, target)
    if power + _bonus(seen, attack.instants) > target.power:
        # Instants are kept for when they are needed, except against a territory, whose owner will spend all theirs.
        return prize + len(attack.instants) * (0.5 if target.territory else -0.5)
    if seen.setup.options.hit_points and power >= target.hit_points and not attack.instants:
        return prize - power - 1  # the attackers are lost, but they take the target with them
    return 0.0


def _defend(seen: State, answers: list[Defend]) -> Move:
    """The cheapest instants that save the target, if any do."""
    assert seen.fight
    short = seen.fight.power - seen.drawing(seen.fight.target).power
    enough = [answer for answer in answers if _bonus(seen, answer.instants) >= short]
    return min(enough, key=lambda answer: _bonus(seen, answer.instants), default=Defend(seen.fight.defender))


def _bonus(seen: State, instants: tuple[str, ...]) -> int:
    return sum(seen.setup.cards[name].power for name in instants)
