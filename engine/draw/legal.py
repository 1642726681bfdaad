"""The moves open to the player to move. It needs no more than that player's view."""

from itertools import combinations

from engine.draw.cards import Kind
from engine.draw.hands import owes_a_card, playable
from engine.draw.modifiers import can_pay
from engine.draw.moves import Attack, Defend, Discard, EndTurn, Move, MoveObject, PlayModifier, PlayObject
from engine.draw.shots import prospects
from engine.draw.state import State
from engine.draw.wild import suggestions

# A hand can grow without limit under `movement`, and its subsets with it. Longer combinations are legal but unlisted.
MOST_INSTANTS_LISTED = 3


def legal_moves(state: State) -> tuple[Move, ...]:
    """Moves that need ink have `outline=None`. An attack is listed with all the attackers that surely reach.

    A wild card is listed once for each suggested way to spend its budget.
    With real cards, any card not yet played might be in the hand. Corrections and resigning are not listed.
    """
    seat = state.to_move
    if seat is None:
        return ()
    if state.fight:
        return tuple(Defend(seat, names) for names in _instants(state, seat, Kind.DEFENCE))
    options, turn, own = state.setup.options, state.turn, state.objects(seat)
    cards = state.setup.cards
    moves: list[Move] = []
    if not turn.played:
        for name in dict.fromkeys(_held(state, seat, Kind.OBJECT)):
            wilds = suggestions(cards[name], options.scale) if cards[name].budget else (None,)
            moves += [PlayObject(seat, name, None, wild=wild) for wild in wilds]
        moves += [MoveObject(seat, each.id, None) for each in own if options.movement and each.move_cm != 0]
    if not turn.played or turn.modifiers < options.modifiers_per_turn:
        modifiers = dict.fromkeys(_held(state, seat, Kind.MODIFIER))
        moves += [PlayModifier(seat, name, each.id) for name in modifiers for each in own if can_pay(each, cards[name])]
    owes = owes_a_card(state)
    if owes and not playable(state, seat):
        moves += [Discard(seat, name) for name in dict.fromkeys(state.hands[seat])]
    if owes and not state.real_cards:
        return tuple(moves)
    # With real cards the discard that is taken for granted may use up the last card.
    instants = [()] if owes and len(state.hands[seat]) == 1 else _instants(state, seat, Kind.ATTACK)
    for found in prospects(state, seat) if turn.round > 1 else ():
        if sure := tuple(shot.attacker for shot in found.shots if shot.reaches):
            moves += [Attack(seat, found.target, sure, names) for names in instants]
    return (*moves, EndTurn(seat))


def _held(state: State, seat: int, kind: Kind) -> list[str]:
    cards, hand = state.setup.cards, state.hands[seat]
    if state.real_cards and hand:
        return [name for name, card in cards.items() if card.kind is kind and state.discards.count(name) < card.copies]
    return [name for name in hand if name is not None and cards[name].kind is kind]


def _instants(state: State, seat: int, kind: Kind) -> list[tuple[str, ...]]:
    held, most = sorted(_held(state, seat, kind)), 1 if state.real_cards else MOST_INSTANTS_LISTED
    return list(dict.fromkeys(names for count in range(most + 1) for names in combinations(held, count)))
