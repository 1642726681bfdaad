"""Draw! bots. Each takes the view of the seat to move, in a game dealt by the app, and returns a legal move."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np
from numpy.typing import NDArray

from engine.draw.abilities import Trait, amount
from engine.draw.game import play
from engine.draw.hands import owes_a_card
from engine.draw.legal import legal_moves
from engine.draw.moves import Attack, Defend, Discard, EndTurn, Move, MoveObject, PlayModifier, PlayObject
from engine.draw.placement import link_cm
from engine.draw.shots import attack_power, beats, defence
from engine.draw.state import State
from engine.draw.view import view
from engine.errors import Refusal
from inkref.games.draw.battlefield import SHORTEST, Array, Battlefield, Plans, numbers, worth_erasing
from inkref.lab.bench import seat_for_bot

Play = PlayObject | PlayModifier | MoveObject

SHRINKING = (1.0, 0.5, 0.2)  # with no room for a drawing at full size, a player draws it smaller
WAVER = 0.3  # in points of worth: breaks ties, so that no seat is picked on for its place in the order
MOST_TRIES = 8  # discs only approximate other players' ink, so the engine has the last word on a place
WALL_RADIUS_CM, WALL_GAP_CM = 0.4, 0.6  # a wall is a thin bar, close in front of what it shelters
WORTH_OF_A_FRESH_CARD = 0.2  # a modifier that does no more harm than this is played to be rid of it
INVENTIONS = ("Gerald", "Blobzilla", "Doom Pudding", "Sir Wobble", "Captain Crumb", "Big Nigel", "Aunt Mabel")


def bot_move(state: State, dice: Random | None = None) -> Move:
    """The sensible bot's move for whoever is to move. It is shown only their view of `state`."""
    return sensible_bot(view(state, seat_for_bot(state)).state, dice or Random())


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
    for shrink in SHRINKING:
        plans, which = _plans(field, plays, shrink, dice.random())
        gaps_cm = field.gaps_cm(plans)
        open_plans = np.flatnonzero(field.clear(plans, gaps_cm))
        if not len(open_plans):
            continue
        plans, which, gaps_cm = plans.only(open_plans), which[open_plans], gaps_cm[open_plans]
        # Steps of the golden ratio spread evenly, and cost one roll of the dice for any number of plans.
        waver = WAVER * ((dice.random() + 0.6180339887 * open_plans) % 1)
        worth = _weighed(field, plans, gaps_cm) if sensibly else np.zeros(len(which))
        for best in np.argsort(-worth - waver)[:MOST_TRIES]:
            if worth[best] > -math.inf:
                yield _filled_in(seen, plays[which[best]], plans, best, dice)
        if seen.turn.played:  # only modifiers are left, and they need no room
            return


def _weighed(field: Battlefield, plans: Plans, gaps_cm: Array) -> Array:
    """Each plan's worth. A modifier that need not be played is ruled out if its cost outweighs its good."""
    worth = field.worth(plans, gaps_cm)
    if field.state.turn.played:
        before = plans._replace(numbers=field.numbers[plans.replaces])
        if (costs := (plans.numbers < before.numbers).any(axis=1) | (plans.numbers[:, SHORTEST] > 0)).any():
            worth[costs & (worth + WORTH_OF_A_FRESH_CARD < field.worth(before, gaps_cm))] = -math.inf
    return worth


def _filled_in(seen: State, move: Play, plans: Plans, index: int, dice: Random) -> Move:
    if isinstance(move, PlayModifier):
        return move
    if isinstance(move, PlayObject) and move.wild:
        used = {drawing.wild.name for drawing in seen.drawings if drawing.wild}
        names = [name for name in INVENTIONS if name not in used] or INVENTIONS
        move = replace(move, wild=replace(move.wild, name=names[int(dice.random() * len(names))]))
    return replace(move, outline=plans.outline(index))


def _plans(field: Battlefield, plays: Sequence[Play], shrink: float, spin: float) -> tuple[Plans, NDArray[np.int64]]:
    """Every way to make the plays, and the index of the play that each is for."""
    setup, drawings = field.state.setup, field.state.drawings
    indices = {drawing.id: index for index, drawing in enumerate(drawings)}
    rows: list[tuple[float, ...]] = []  # radius, a bar's half length, gap from its anchor, what it replaces, numbers
    centres_cm: list[complex] = []
    which: list[int] = []
    for number, move in enumerate(plays):
        if isinstance(move, PlayObject):
            card = setup.cards[str(move.card)]
            made, gap_cm = move.wild or card, link_cm(setup.options, card.abilities)
            radius_cm, arm_cm = shrink * made.size_cm / 2, 0.0
            if amount(card.abilities, Trait.WALL) is not None and radius_cm > WALL_RADIUS_CM:
                radius_cm, arm_cm, gap_cm = WALL_RADIUS_CM, radius_cm - WALL_RADIUS_CM, WALL_GAP_CM
            rows.append((radius_cm, arm_cm, gap_cm, -1, *numbers(made.power, made.range_cm, card.abilities)))
            continue
        index = indices[move.target]
        old = drawings[index]
        if isinstance(move, PlayModifier):
            card = setup.cards[str(move.card)]
            after = numbers(old.power + card.power, old.range_cm + card.range_cm, old.abilities + card.abilities)
            rows.append((math.nan, 0, 0, index, *after))
            centres_cm.append(field.centres_cm[index])
        else:
            rows.append((field.radii_cm[index], 0, 0, index, *field.numbers[index]))
            centres_cm.extend(field.steps(index, old.move_cm or 0.0, spin))
        which += [number] * (len(centres_cm) - len(which))
    table = np.array(rows, float)
    new = np.flatnonzero(table[:, 3] < 0)
    places_cm, ways = field.places(table[new, 0] + table[new, 2], spin)
    plays_of = np.concatenate([np.array(which, dtype=np.int64), new.repeat(len(ways))])
    arms_cm = np.concatenate([np.zeros(len(which), complex), (1j * table[new, 1, None] * ways).ravel()])
    table, centres = table[plays_of], np.concatenate([centres_cm, places_cm.ravel()])
    return Plans(centres, table[:, 0], arms_cm, table[:, 4:], table[:, 3].astype(int)), plays_of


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
    target, attackers = seen.drawing(attack.target), [seen.drawing(id) for id in attack.attackers or ()]
    prize = worth_erasing(seen, attack.seat, target)
    if beats(seen.setup.options, attack_power(attackers, target) + _bonus(seen, attack.instants), defence(target)):
        # Instants are kept for when they are needed, except against a territory, whose owner will spend all theirs.
        return prize + len(attack.instants) * (0.5 if target.territory else -0.5)
    power = sum(each.power for each in attackers)
    if seen.setup.options.hit_points and power >= target.hit_points and not attack.instants:
        return prize - power - 1  # the attackers are lost, but they take the target with them
    return 0.0


def _defend(seen: State, answers: list[Defend]) -> Move:
    """The cheapest instants that save the target, if any do."""
    assert seen.fight
    power, alone = seen.fight.power, defence(seen.drawing(seen.fight.target))
    enough = [each for each in answers if not beats(seen.setup.options, power, alone + _bonus(seen, each.instants))]
    return min(enough, key=lambda answer: _bonus(seen, answer.instants), default=Defend(seen.fight.defender))


def _bonus(seen: State, instants: tuple[str, ...]) -> int:
    return sum(seen.setup.cards[name].power for name in instants)
