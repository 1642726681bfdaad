"""Draw!: `start` a game and `play` moves. A move gives a new state and events, or raises a `Refusal`.

States never change, so undo is going back to an earlier one, and a set-up with its moves is the whole game.
"""

from engine.draw import attacks, corrections, moves, plays
from engine.draw.abilities import Unit
from engine.draw.cards import LONGEST_CM, MOST_BUDGET, MOST_CARDS, MOST_POINTS, Card, Kind, in_play
from engine.draw.events import DrawDraft, Event
from engine.draw.grid import range_cells
from engine.draw.hands import close_play, deal
from engine.draw.moves import Move
from engine.draw.options import Options
from engine.draw.ring import check_players, check_territories
from engine.draw.state import Drawing, Setup, State, Turn, territory_id
from engine.draw.turns import begin_turn, end_turn, put_out
from engine.draw.wild import suggestions
from engine.errors import Refusal
from engine.step import Draft, Step, check_seat, check_version


def start(setup: Setup) -> Step[State, Event]:
    check_version(setup.rules_version)
    check_players(len(setup.names))
    check_deck(setup.deck, setup.options, len(setup.names))
    check_territories(setup)
    options = setup.options
    power, hit_points = (options.territory_power, options.territory_hit_points) if options.territories_fall else (0, 0)
    territories = tuple(
        Drawing(territory_id(seat), seat, outline, power, hit_points, territory=True)
        for seat, outline in enumerate(setup.territories)
    )
    draft: DrawDraft = Draft(State(setup, setup.seed is None, territories, (), (), Turn(0, 1)))
    deal(draft)
    begin_turn(draft, 0, 1)
    return draft.done()


def play(state: State, move: Move) -> Step[State, Event]:
    _check_timing(state, move)
    draft: DrawDraft = Draft(state, move.allow)
    match move:
        case moves.PlayObject():
            plays.play_object(draft, move)
        case moves.AddInk():
            plays.add_ink(draft, move)
        case moves.PlayModifier():
            plays.play_modifier(draft, move)
        case moves.MoveObject():
            plays.move_object(draft, move)
        case moves.Discard():
            plays.discard_card(draft, move)
        case moves.Attack():
            attacks.attack(draft, move)
        case moves.Erase():
            attacks.attack_by_erasing(draft, move)
        case moves.Defend():
            attacks.defend(draft, move)
        case moves.EndTurn():
            close_play(draft)
            end_turn(draft)
        case moves.Resign():
            put_out(draft, [move.seat])
            if move.seat == state.turn.seat:
                end_turn(draft)
        case moves.Correct():
            corrections.correct(draft, move)
        case moves.AddObject():
            corrections.add_object(draft, move)
        case moves.RemoveObject():
            corrections.remove_object(draft, move)
    return draft.done()


def check_deck(deck: tuple[Card, ...], options: Options, players: int) -> None:
    """Refuses a deck that cannot seat the players, or house rules that make no sense with it."""
    _check_limits(deck)
    cards = in_play(deck, options)
    objects = [card for card in cards if card.kind is Kind.OBJECT]
    if len({card.name for card in deck}) < len(deck):
        raise Refusal("D1", "Two cards in the deck have the same name. Rename one, or give the first more copies.")
    dealt = options.hand_size * players
    if sum(card.copies for card in cards) < dealt or sum(card.copies for card in objects) < players:
        needs = f"{dealt} cards, {players} of them objects"
        raise Refusal("D1", f"The deck is too small: {players} players need at least {needs}. Add cards or copies.")
    for card in objects:
        if card.budget is not None and not suggestions(card, options.scale):
            raise Refusal("D14", f"{card.name} cannot pay for the smallest object. Raise its budget or its power.")
    lacks = {
        "instants": None if any(card.instant for card in cards) else "has no instants",
        "movement": None if any(card.move_cm for card in cards) else "gives nothing a move distance",
        "hit_points": next((f"gives {card.name} no hit points" for card in objects if card.hit_points < 1), None),
    }
    for rule, lack in lacks.items():
        if lack and getattr(options, rule):
            raise Refusal(rule, f"The house rule {rule} is on, but the deck {lack}. Turn it off, or change the deck.")
    longest_cm = max(card.range_cm for card in objects)
    ranges_differ = any(card.range_cm != longest_cm for card in objects)
    if options.grid and ranges_differ and range_cells(longest_cm, options.grid_cell_cm) == 1:
        message = f"With cells of {options.grid_cell_cm:g} cm, every range is one cell. Make grid_cell_cm smaller."
        raise Refusal("grid", message)


def _check_limits(deck: tuple[Card, ...]) -> None:
    """A deck also arrives inside a saved game, where no deck file's checks have seen it."""
    if any(card.copies < 1 for card in deck) or sum(card.copies for card in deck) > MOST_CARDS:
        raise Refusal("D1", f"A deck has one or more copies of each card, and at most {MOST_CARDS} cards in all.")
    for card in deck:
        costs = card.kind is Kind.MODIFIER
        power, range_cm = (abs(card.power), abs(card.range_cm)) if costs else (card.power, card.range_cm)
        bounded: list[tuple[float, float]] = [
            (power, MOST_POINTS),
            (card.hit_points, MOST_POINTS),
            (card.budget or 0, MOST_BUDGET),
        ]
        bounded += [(cm, LONGEST_CM) for cm in (range_cm, card.size_cm, card.move_cm)]
        bounded += [(each.amount, LONGEST_CM if each.unit is Unit.CM else MOST_POINTS) for each in card.abilities]
        if not all(0 <= number <= most for number, most in bounded):
            limits = f"Power and hit points are 0 to {MOST_POINTS}, and lengths 0 to {LONGEST_CM:g} cm."
            raise Refusal("D1", f"A number on {card.name[:40]} is out of range. {limits}")


def _check_timing(state: State, move: Move) -> None:
    names = state.setup.names
    if state.outcome:
        raise Refusal("D11", "The game is over.")
    if state.fight and not isinstance(move, moves.Defend):
        raise Refusal("instants", f"{names[state.fight.defender]} has yet to answer the attack.")
    if isinstance(move, moves.Correct | moves.AddObject | moves.RemoveObject):
        return
    check_seat(move.seat, names)
    if move.seat in state.out:
        raise Refusal("D11", f"{names[move.seat]} is out of the game.")
    if state.fight and move.seat != state.fight.defender:
        raise Refusal("instants", f"Only {names[state.fight.defender]} can answer this attack.")
    if move.seat != state.to_move and not isinstance(move, moves.Resign):
        raise Refusal("D2", f"It is {names[state.turn.seat]}'s turn.")
