"""Creature Battles bots. Each takes the view of the seat to move, in a game dealt by the app, and returns a move."""

from random import Random

from engine.creatures.cards import PARTS, PARTS_OF_SUIT, RANK
from engine.creatures.legal import legal_moves
from engine.creatures.moves import Battle, Move, Pass, PlayPart
from engine.creatures.state import State
from engine.creatures.view import view
from inkref.lab.bench import seat_for_bot

# People keep high cards and give low ones away, so who played an unseen card says something of its rank.
KEPT_RANK, GIVEN_RANK = 9.5, 4.5
# A known rank takes its part outright. Against a guessed one, a lead of this many ranks is needed to be sure.
GUESS_SPREAD = 6.0
GOOD_ODDS, FAIR_ODDS = 0.6, 0.4  # battle at good odds, and at fair ones when no card would do much
USEFUL_GAIN = 2.0  # in ranks
WAVER = 0.5  # in ranks: breaks ties, so that no seat is picked on for its place in the order
WORTH_OF_GROWING = 4.0  # in ranks, for filling an empty part on top of its card's rank

_PLACES = {suit: tuple(PARTS.index(part) for part in parts) for suit, parts in PARTS_OF_SUIT.items()}


def bot_move(state: State, dice: Random | None = None) -> Move:
    """The sensible bot's move for whoever is to move. It is shown only their view of `state`."""
    return sensible_bot(view(state, seat_for_bot(state)).state, dice or Random())


def random_bot(seen: State, dice: Random) -> Move:
    moves = legal_moves(seen)
    return moves[int(dice.random() * len(moves))]


def sensible_bot(seen: State, dice: Random) -> Move:
    """Builds high, spoils opponents with low cards, and battles when the odds look good."""
    seat = seen.to_move
    assert seat is not None
    ranks = [
        [
            0.0 if not laid else RANK[laid.card] if laid.card else KEPT_RANK if laid.played_by == owner else GIVEN_RANK
            for laid in creature
        ]
        for owner, creature in enumerate(seen.creatures)
    ]
    gain, best = _best_play(seen, seat, ranks, dice)
    if all(ranks[seat]) and not seen.regrowing:
        rivals = [other for other, theirs in enumerate(ranks) if other != seat and all(theirs)]
        odds, _, rival = max(
            ((_odds(seen, ranks, seat, other), dice.random(), other) for other in rivals), default=(-1, 0, 0)
        )
        if odds >= (GOOD_ODDS if gain >= USEFUL_GAIN else FAIR_ODDS if best else 0):
            return Battle(seat, rival)
    return best or Pass(seat)


def _best_play(seen: State, seat: int, ranks: list[list[float]], dice: Random) -> tuple[float, PlayPart | None]:
    most, best = float("-inf"), None
    harm = (len(ranks) - 1) ** -0.5  # harm to one of several opponents helps the others too
    owners = [seat] if seen.regrowing else range(len(ranks))
    for card in filter(None, seen.hands[seat]):
        rank = RANK[card]
        for place in _PLACES[card[-1]]:
            for owner in owners:
                there = ranks[owner][place]
                if owner == seat:
                    gain = rank - there + (0 if there else WORTH_OF_GROWING)
                else:  # a part given to an opponent who has none saves them a turn
                    gain = (there - rank) * harm if there else GIVEN_RANK - rank - 1
                if gain + WAVER > most and (gain := gain + WAVER * dice.random()) > most:
                    most, best = gain, (owner, PARTS[place], card)
    return most, PlayPart(seat, *best) if best else None


def _odds(seen: State, ranks: list[list[float]], seat: int, other: int) -> float:
    """The chance of taking at least two parts."""
    a, b, c = (
        min(max(0.5 + (mine - theirs) / (1 if laid and laid.card else 2 * GUESS_SPREAD), 0.0), 1.0)
        for mine, theirs, laid in zip(ranks[seat], ranks[other], seen.creatures[other], strict=True)
    )
    return a * b + a * c + b * c - 2 * a * b * c
