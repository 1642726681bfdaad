"""Dealing, taking and spending cards. Each card is in exactly one place: a hand, the pile or the discards."""

from engine.draw.cards import Card, Kind, Label
from engine.draw.events import CardsTaken, Discarded, DrawDraft, Reshuffled
from engine.draw.modifiers import can_pay
from engine.draw.state import State
from engine.errors import Refusal
from engine.events import Cards
from engine.shuffle import shuffled
from engine.step import changed, put, without

_KIND_NAMES = {
    Kind.OBJECT: "an object",
    Kind.MODIFIER: "a modifier",
    Kind.ATTACK: "an instant attack",
    Kind.DEFENCE: "an instant defence",
}


def deal(draft: DrawDraft) -> None:
    """A hand each (D1). One with no object is dealt again (D12)."""
    setup = draft.state.setup
    count = setup.options.hand_size
    deck: Cards = tuple(name for name, card in setup.cards.items() for _ in range(card.copies))
    objects = {name for name, card in setup.cards.items() if card.kind is Kind.OBJECT}
    hands: list[Cards] = []
    pile = _shuffle(draft, deck)
    while len(hands) < len(setup.names):
        if draft.state.real_cards or objects.intersection(pile[:count]):
            hands.append(pile[:count])
            pile = pile[count:]
        elif objects.intersection(pile):
            pile = _shuffle(draft, pile)
        else:  # the earlier hands took every object
            hands, pile = [], _shuffle(draft, deck)
    draft.change(hands=tuple(hands), pile=pile)
    for seat, hand in enumerate(hands):
        draft.tell(CardsTaken(seat, hand))


def take(draft: DrawDraft, seat: int) -> None:
    """A turn's first step: one card (D2), or back up to a full hand under `refill`."""
    state = draft.state
    refill, pile = state.setup.options.refill, state.pile
    count = max(state.setup.options.hand_size - len(state.hands[seat]), 0) if refill else 1
    if refill and len(pile) < count and state.discards:
        pile += _shuffle(draft, state.discards)
        draft.change(discards=())
        draft.tell(Reshuffled())
    if cards := pile[:count]:
        draft.change(pile=pile[count:], hands=put(state.hands, seat, state.hands[seat] + cards))
        draft.tell(CardsTaken(seat, cards))


def look_up(state: State, name: str, kind: Kind | None = None) -> Card:
    card = state.setup.cards.get(name)
    if card is None:
        raise Refusal("D2", f"There is no card called {name!r} in this game.")
    if kind is not None and card.kind is not kind:
        raise Refusal("D2", f"{name} is {_KIND_NAMES[card.kind]}, not {_KIND_NAMES[kind]}.")
    return card


def spend(draft: DrawDraft, seat: int, card: str | Label | None) -> None:
    """From the hand to the discards. With real cards, the referee's count can be wrong, so the table may overrule."""
    state, name = draft.state, card if isinstance(card, str) else None
    hand = state.hands[seat]
    if not state.real_cards:
        if name is None:
            raise Refusal("D4", "The app dealt the cards, so say which card this is.")
        if name not in hand:
            raise Refusal("D2", f"{name} is not in your hand.")
        hand = without(hand, name)
    elif not hand:
        draft.protest("D2", f"{state.setup.names[seat]} should have no cards left.")
        return
    else:
        if name is not None and state.discards.count(name) >= look_up(state, name).copies:
            draft.protest("D2", f"Every {name} in the deck has been played already.")
        hand = hand[1:]
    draft.change(hands=put(state.hands, seat, hand), discards=(*state.discards, name))


def discard(draft: DrawDraft, seat: int, card: str | None) -> None:
    spend(draft, seat, card)
    draft.change(turn=changed(draft.state.turn, played=True))
    draft.tell(Discarded(seat, card))


def playable(state: State, seat: int) -> list[str]:
    """The known cards in a hand that could be the turn's play. An object always can, since it may be drawn small."""
    own, cards = state.objects(seat), [state.setup.cards[name] for name in state.hands[seat] if name is not None]
    return [
        card.name
        for card in cards
        if card.kind is Kind.OBJECT or (card.kind is Kind.MODIFIER and any(can_pay(each, card) for each in own))
    ]


def owes_a_card(state: State) -> bool:
    return not (state.turn.played or state.turn.modifiers) and bool(state.hands[state.turn.seat])


def close_play(draft: DrawDraft) -> None:
    """Before a player attacks or ends their turn, they have played if they could (D2) or discarded (D12)."""
    state, seat = draft.state, draft.state.turn.seat
    if not owes_a_card(state):
        return
    if state.real_cards:
        discard(draft, seat, None)
    else:
        # One message for both cases, so that it tells the table nothing about the hand.
        draft.protest("D2", "Play a card first. If none can be played, discard one.")


def _shuffle(draft: DrawDraft, cards: Cards) -> Cards:
    seed, nth = draft.state.setup.seed, draft.state.shuffles
    draft.change(shuffles=nth + 1)
    return (None,) * len(cards) if seed is None else shuffled(cards, seed, nth)
