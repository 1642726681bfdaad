"""Creature Battles: `start` a game and `play` moves. A move gives a new state and events, or raises a `Refusal`.

While turns are followed, every card is in exactly one place: a hand, a creature, the pile, the discards or set aside.
"""

from engine.creatures import events
from engine.creatures.cards import PACK, PARTS, RANK, Part, Shown, compare, fits, why_not
from engine.creatures.events import Event
from engine.creatures.legal import legal_moves
from engine.creatures.moves import Battle, CorrectPart, CorrectVictories, Move, Pass, PlayPart, ShowWrongSuit
from engine.creatures.state import MOST_DECKS, NO_CREATURE, SEATS_PER_DECK, FaceDown, Setup, State
from engine.errors import Refusal, RulesError
from engine.events import Cards
from engine.shuffle import shuffled
from engine.step import Draft, Step, check_seat, check_version, put, without

_Draft = Draft[State, Event]


def start(setup: Setup) -> Step[State, Event]:
    check_version(setup.rules_version)
    seats = len(setup.names)
    if not 2 <= seats <= SEATS_PER_DECK * MOST_DECKS:
        raise Refusal("C1", f"Creature Battles seats 2 to {SEATS_PER_DECK * MOST_DECKS} players, not {seats}.")
    if seats > SEATS_PER_DECK * setup.decks:
        raise Refusal("C1", f"One deck seats up to {SEATS_PER_DECK}. Use two decks for {seats} players.")
    if setup.cards_needed > len(PACK) * setup.decks:
        cure = "Use two decks, or lower" if setup.decks == 1 else "Lower"
        facts = f"{seats} players could need {setup.cards_needed} cards, and there are {len(PACK) * setup.decks}"
        raise Refusal("C1", f"{facts}. {cure} victories or hand_size.")
    if setup.seed is not None and not setup.follow_turns:
        raise RulesError("When the app deals, it has to follow turns. Use real cards, or follow turns.")
    empty = State(setup, setup.seed is None, ((),) * seats, (NO_CREATURE,) * seats, (0,) * seats, (), None)
    draft: _Draft = Draft(empty)
    if setup.follow_turns:
        draft.change(pile=_shuffle(PACK * setup.decks, setup.seed, 0), turn=0)
        for seat in range(seats):
            _take(draft, seat, setup.options.hand_size)
        draft.tell(events.TurnBegan(0, 1))
    return draft.done()


def play(state: State, move: Move) -> Step[State, Event]:
    if state.winner is not None:
        raise Refusal("C9", f"The game is over: {state.setup.names[state.winner]} has won.")
    draft: _Draft = Draft(state, move.allow)
    match move:
        case PlayPart():
            _play_part(draft, move)
        case Battle():
            _battle(draft, move)
        case Pass():
            _pass(draft, move)
        case ShowWrongSuit():
            _show_wrong_suit(draft, move)
        case CorrectPart():
            _correct_part(draft, move)
        case CorrectVictories():
            _correct_victories(draft, move)
    return draft.done()


def _play_part(draft: _Draft, move: PlayPart) -> None:
    state = draft.state
    _check_turn(state, move.seat)
    check_seat(move.owner, state.setup.names)
    if state.regrowing and move.owner != move.seat:
        raise Refusal("regrow", "The free card after a battle goes on your own creature.")
    card = None if state.real_cards else move.card  # C11: a real card is not known until it is shown
    if move.seat is not None and state.setup.follow_turns:
        if card not in state.hands[move.seat]:
            raise Refusal("C4", "Play one of the cards in your hand.")
        if card is not None and not fits(card, move.part):
            raise Refusal("C3", why_not(card, move.part))
        draft.change(hands=put(state.hands, move.seat, without(state.hands[move.seat], card)))
    replaced = _lay(draft, move.owner, move.part, FaceDown(card, move.seat))
    draft.tell(events.PartPlayed(move.seat, move.owner, move.part, card, replaced))
    if move.seat is not None and state.setup.follow_turns:
        _take(draft, move.seat, 1)
        _go_on(draft, state.regrowing[1:])


def _battle(draft: _Draft, move: Battle) -> None:
    state, seats = draft.state, (move.seat, move.opponent)
    _check_turn(state, move.seat)
    check_seat(move.opponent, state.setup.names)
    if move.seat == move.opponent:
        raise Refusal("C6", "A creature cannot battle itself. Choose an opponent.")
    if state.regrowing:
        raise Refusal("regrow", "Play your free card on your new creature first.")
    for seat in seats:
        if not state.complete(seat):
            missing = " or ".join(part for part, laid in zip(PARTS, state.creatures[seat], strict=True) if not laid)
            message = f"A battle needs two complete creatures, and {state.setup.names[seat]}'s has no {missing}."
            if state.setup.follow_turns:
                raise Refusal("C6", message)
            draft.protest("C6", message)  # the camera may have missed a card being laid
    shown = (
        _check_shown(draft, move) if state.real_cards else (_turn_over(state, seats[0]), _turn_over(state, seats[1]))
    )
    verdict = compare(*shown, state.setup.options.two_parts_to_win, move.forfeit)
    winner = None if verdict.winner is None else seats[verdict.winner]
    draft.tell(events.BattleFought(seats, shown, verdict, winner))
    for seat, cards in zip(seats, shown, strict=True):
        draft.change(creatures=put(draft.state.creatures, seat, NO_CREATURE))
        if seat == winner:
            draft.change(set_aside=state.set_aside + cards)
            _score(draft, seat, state.victories[seat] + 1)
        else:
            _discard(draft, cards)
    if draft.state.winner is None and state.setup.follow_turns:
        _go_on(draft, tuple(seat for seat in seats if state.setup.options.regrow and state.hands[seat]))


def _turn_over(state: State, seat: int) -> Shown:
    head, body, feet = (laid.card for laid in state.creatures[seat] if laid and laid.card)
    return head, body, feet


def _check_shown(draft: _Draft, move: Battle) -> tuple[Shown, Shown]:
    state = draft.state
    if move.shown is None:
        raise Refusal("C6", "Turn both creatures over, and say what the six cards are.")
    cards = move.shown[0] + move.shown[1]
    for card in dict.fromkeys(cards):
        _check_code(card)
        if cards.count(card) + state.set_aside.count(card) > state.setup.decks:
            where = "is already among the victories" if card in state.set_aside else "is on the table too often"
            draft.protest("C1", f"{card} {where} for {'one deck' if state.setup.decks == 1 else 'two decks'}.")
    for seat, creature in zip((move.seat, move.opponent), move.shown, strict=True):
        for part, card in zip(PARTS, creature, strict=True):
            if not fits(card, part):
                owner = state.setup.names[seat]
                draft.protest("C11", f"In {owner}'s creature, {why_not(card, part)} The table must rule on it.")
    return move.shown


def _pass(draft: _Draft, move: Pass) -> None:
    _check_turn(draft.state, move.seat)
    if draft.state.turn is None:
        raise Refusal("C4", "Turns are not being followed, so there is none to pass.")
    if legal_moves(draft.state) != (Pass(move.seat),):
        draft.protest("C4", "You may pass only when you can neither play a card nor battle.")
    draft.tell(events.Passed(move.seat))
    _go_on(draft, draft.state.regrowing[1:])


def _show_wrong_suit(draft: _Draft, move: ShowWrongSuit) -> None:
    _check_real(draft.state, move.seat)
    _check_code(move.card)
    if fits(move.card, move.part):
        raise Refusal("C11", f"{move.card} may be the {move.part}, so it stays.")
    if not _lay(draft, move.seat, move.part, None):
        raise Refusal("C11", f"{draft.state.setup.names[move.seat]}'s creature has no {move.part} to discard.")
    draft.tell(events.WrongSuitShown(move.seat, move.part, move.card))


def _correct_part(draft: _Draft, move: CorrectPart) -> None:
    state = draft.state
    _check_real(state, move.owner)
    if move.present != bool(state.creatures[move.owner][PARTS.index(move.part)]):
        if move.present:  # the play that was missed drew a card too
            draft.change(**{"pile": state.pile[1:]} if state.pile else {"discards": state.discards[1:]})
        _lay(draft, move.owner, move.part, FaceDown(None, None) if move.present else None)
    draft.tell(events.Corrected(move.owner))


def _correct_victories(draft: _Draft, move: CorrectVictories) -> None:
    check_seat(move.owner, draft.state.setup.names)
    if not 0 <= move.victories <= (most := draft.state.setup.options.victories):
        raise Refusal("C9", f"A player has 0 to {most} victories, not {move.victories}.")
    draft.tell(events.Corrected(move.owner))
    _score(draft, move.owner, move.victories)


def _check_turn(state: State, seat: int | None) -> None:
    if seat is not None:
        check_seat(seat, state.setup.names)
    to_move = state.to_move
    if to_move is not None and seat != to_move:
        raise Refusal("C4", f"It is {state.setup.names[to_move]}'s turn.")


def _check_real(state: State, seat: int) -> None:
    check_seat(seat, state.setup.names)
    if not state.real_cards:
        raise Refusal("C11", "The app dealt these cards, so every part is as it was played. Undo a move instead.")


def _check_code(card: str) -> None:
    if card not in RANK:
        raise Refusal("C1", f"{card!r} is not one of the 52 cards. Give a code such as 10H.")


def _lay(draft: _Draft, owner: int, part: Part, laid: FaceDown | None) -> bool:
    """Returns whether a card lay there, and so was discarded (C5)."""
    creatures, index = draft.state.creatures, PARTS.index(part)
    old = creatures[owner][index]
    draft.change(creatures=put(creatures, owner, put(creatures[owner], index, laid)))
    if old:
        _discard(draft, (old.card,))
    return old is not None


def _discard(draft: _Draft, cards: Cards) -> None:
    if draft.state.setup.follow_turns:
        draft.change(discards=draft.state.discards + cards)


def _take(draft: _Draft, seat: int, count: int) -> None:
    state = draft.state
    if not state.pile and state.discards:  # C10
        pile = _shuffle(state.discards, state.setup.seed, state.shuffles)
        draft.change(pile=pile, discards=(), shuffles=state.shuffles + 1)
        draft.tell(events.Reshuffled())
        state = draft.state
    if cards := state.pile[:count]:
        draft.change(pile=state.pile[count:], hands=put(state.hands, seat, state.hands[seat] + cards))
        draft.tell(events.CardsTaken(seat, cards))


def _shuffle(cards: Cards, seed: int | None, nth: int) -> Cards:
    return (None,) * len(cards) if seed is None else shuffled(cards, seed, nth)


def _score(draft: _Draft, seat: int, victories: int) -> None:
    draft.change(victories=put(draft.state.victories, seat, victories))
    if victories == draft.state.setup.options.victories:
        draft.change(winner=seat)
        draft.tell(events.GameWon(seat))


def _go_on(draft: _Draft, regrowing: tuple[int, ...]) -> None:
    state = draft.state
    if regrowing or state.turn is None:
        draft.change(regrowing=regrowing)
        return
    seat = (state.turn + 1) % len(state.hands)
    draft.change(regrowing=(), turn=seat, round=state.round + (seat == 0))
    draft.tell(events.TurnBegan(seat, draft.state.round))
