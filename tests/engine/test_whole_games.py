"""What must hold at every step of any game, over seeded random games and mixes of house rules."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cache
from random import Random

import pytest
import shapely

from cards.draw.deck import load_deck
from engine.creatures import events as creature_events
from engine.creatures import game as creature_game
from engine.creatures import legal as creature_legal
from engine.creatures import moves as creature_moves
from engine.creatures import narrate as creature_narrate
from engine.creatures import state as creature_state
from engine.creatures import view as creature_view
from engine.creatures.cards import PACK
from engine.draw import events, game, legal, moves, narrate, view
from engine.draw.cards import Label
from engine.draw.options import Options, Placement, Victory
from engine.errors import RulesError
from engine.reach import Outline
from engine.records import from_record, to_record
from engine.shuffle import shuffled
from inkref.games.creatures.playtest import CreatureTable
from inkref.games.draw.playtest import DrawTable
from inkref.lab.result import Bot

SEEDS = range(12)
SECRET = 987654321000  # a seed that can be looked for in a record


@cache
def draw_game(seed):
    dice = Random(seed)
    switches = {name: dice.random() < 0.5 for name in ("instants", "grid", "refill", "hit_points", "movement")}
    options = Options(
        placement=dice.choice([Placement.CONNECTED] * 3 + [Placement.ANYWHERE]),
        size_spread=dice.choice([0, 0.5, 1]),
        modifiers_per_turn=dice.randrange(3),
        victory=list(Victory)[seed % 3],
        round_limit=12,
        **switches,
    )
    bots = tuple(dice.choice(list(Bot)) for _ in range(2 + seed % 5))
    deck = load_deck().cards[seed % 2 :: 2]  # a short deck, so that it runs out
    return list(DrawTable(bots, options, deck, (120, 90) if len(bots) > 4 else (60, 45)).steps(SECRET + seed))


@cache
def creature_battles(seed):
    dice = Random(seed)
    options = creature_state.Options(two_parts_to_win=dice.random() < 0.5, regrow=bool(seed % 2))
    return list(CreatureTable(tuple(dice.choice(list(Bot)) for _ in range(2 + seed % 7)), options).steps(SECRET + seed))


# The game, then its modules: rules, legal moves, view, narration, moves and events.
GAMES = {
    "draw": (draw_game, game, legal, view, narrate, moves, events),
    "creatures": (
        creature_battles,
        *(creature_game, creature_legal, creature_view, creature_narrate, creature_moves, creature_events),
    ),
}
each_game = pytest.mark.parametrize("name", GAMES)
each_seed = pytest.mark.parametrize("seed", SEEDS)


def replay(rules, setup, log):
    state = rules.start(setup).state
    for move in log:
        state = rules.play(state, move).state
    return state


def through_json(expected, thing):
    return from_record(expected, json.loads(json.dumps(to_record(thing), allow_nan=False)))


@each_game
@each_seed
def test_bots_games_end_and_replay_from_json_to_the_same_state(name, seed):
    played, rules, _, _, words, its_moves, its_events = GAMES[name]
    history = played(seed)
    last = history[-1][1].state
    assert last.to_move is None
    log = [through_json(its_moves.Move, move) for move, _ in history[1:]]
    assert replay(rules, through_json(type(last.setup), last.setup), log) == last == through_json(type(last), last)
    for event in {type(event): event for _, step in history for event in step.events}.values():
        assert through_json(its_events.Event, event) == event
        assert words.narrate(last, event).endswith((".", "!"))


@each_seed
def test_draw_cards_are_conserved(seed):
    for _, (state, _) in draw_game(seed):
        cards = Counter(sum(state.hands, state.pile + state.discards))
        assert cards == {name: card.copies for name, card in state.setup.cards.items()}


@each_seed
def test_creature_cards_are_conserved(seed):
    for _, (state, _) in creature_battles(seed):
        laid = tuple(part.card for creature in state.creatures for part in creature if part)
        assert sorted(sum(state.hands, state.pile + state.discards + state.set_aside + laid)) == sorted(
            PACK * state.setup.decks
        )


@each_seed
def test_draw_goes_the_same_way_with_real_cards(seed):
    history = draw_game(seed)
    dealt = history[-1][1].state
    real = replay(game, replace(dealt.setup, seed=None), [move for move, _ in history[1:]])
    assert (real.drawings, real.outcome) == (dealt.drawings, dealt.outcome)
    assert list(map(len, real.hands)) == list(map(len, dealt.hands))
    assert not any(sum(real.hands, real.pile))


@each_seed
@pytest.mark.parametrize("follow_turns", [True, False])
def test_creature_battles_goes_the_same_way_with_real_cards(seed, follow_turns):
    history = creature_battles(seed)
    dealt = history[-1][1].state
    log = [
        replace(move, shown=step.events[0].shown)
        if isinstance(move, creature_moves.Battle)
        else replace(move, card=None)
        for move, step in history[1:]
    ]
    real = replay(creature_game, replace(dealt.setup, seed=None, follow_turns=follow_turns), log)
    assert (real.victories, real.winner) == (dealt.victories, dealt.winner)


@each_game
@each_seed
def test_listed_moves_are_accepted_and_a_refused_move_changes_nothing(name, seed):
    played, rules, listing, secrets, *_ = GAMES[name]
    history, dice, refused = played(seed), Random(seed), 0
    for _, (state, _) in dice.sample(history[:-1], 4):
        before, listed = to_record(state), listing.legal_moves(state)
        assert listed and listed == listing.legal_moves(secrets.view(state, state.to_move).state)
        for move in listed:
            if getattr(move, "outline", True):
                rules.play(state, move)
        for move, _ in dice.choices(history[1:], k=15):  # from other moments of the game, so mostly out of place
            try:
                rules.play(state, move)
            except RulesError:
                refused += 1
        assert to_record(state) == before
    assert refused


@each_seed
def test_any_draw_move_at_any_time_is_made_or_refused_and_the_game_can_go_on(seed):
    history, dice = draw_game(seed), Random(seed)
    state = game.start(replace(history[0][1].state.setup, seed=None)).state
    for _ in range(150):
        if state.outcome:
            break
        seat, target = state.to_move, dice.choice(state.drawings).id
        card = dice.choice([*state.setup.cards, Label(3, 40)])
        ink = Outline(shapely.Point(dice.uniform(0, 60), dice.uniform(0, 45)).buffer(2, 2), dice.random() / 2)
        move = dice.choice(
            [
                *[moves.PlayObject(seat, card, ink), moves.AddInk(seat, ink), moves.PlayModifier(seat, card, target)],
                *[moves.MoveObject(seat, target, ink), moves.Discard(seat), moves.EndTurn(seat), moves.Defend(seat)],
                *[moves.Attack(seat, target), moves.Erase(seat, target), moves.RemoveObject(target)],
                *[moves.Correct(target, owner=dice.randrange(7), power=9), moves.AddObject(seat, card, ink)],
            ]
        )
        rules = ("D2", "D3", "D5", "D7", "D9", "D10", "D13", "movement", "instants", "hit_points")
        with suppress(RulesError):
            state = game.play(state, replace(move, allow=rules if dice.random() < 0.7 else ())).state
        assert state.outcome or state.to_move in state.seats_in
        assert {each.owner for each in state.drawings} <= set(state.seats_in)
    assert state.outcome or legal.legal_moves(state)


def strings(record):
    if isinstance(record, dict):
        record = list(record.values())
    return set().union(*map(strings, record)) if isinstance(record, list) else {str(record)}


@each_game
@each_seed
def test_a_view_names_no_card_that_the_seat_has_not_seen_and_not_the_seed(name, seed):
    played, _, _, secrets, *_ = GAMES[name]
    history = played(seed)[:40]
    deck = set(history[0][1].state.setup.cards) if name == "draw" else set(PACK)
    for seat in (seed % 2, None):
        known = set()
        for move, (state, happened) in history:
            known |= set(() if seat is None else state.hands[seat])
            if name == "draw" and move and not isinstance(move, moves.Discard):
                known |= strings(to_record(move))
            elif name == "creatures":
                known |= {part.card for part in (() if seat is None else state.creatures[seat]) if part}
                known |= strings(to_record(happened[0])) if isinstance(move, creature_moves.Battle) else set()
            seen = secrets.view(state, seat, happened)
            assert seen.state.setup.seed is None
            # The deck's list is public, and ink is slow to write out.
            bare = (
                {"setup": replace(seen.state.setup, deck=(), territories=()), "drawings": ()} if name == "draw" else {}
            )
            assert strings([to_record(replace(seen.state, **bare)), *map(to_record, seen.events)]) & deck <= known


def test_two_deals_look_alike_to_whoever_cannot_see_the_hands():
    setup = replace(draw_game(0)[0][1].state.setup, deck=load_deck().cards[44:])  # so few objects that some redeal
    steps = [game.start(replace(setup, seed=seed)) for seed in range(10)]
    assert len({step.state.shuffles for step in steps}) > 1
    assert len({view.view(step.state, None, step.events) for step in steps}) == 1


def test_a_seeded_shuffle_never_changes_and_is_even():
    assert "".join(shuffled("abcdefghij", 2009, 0)) == "ejacgdbhfi"
    orders = Counter(shuffled("abc", seed, 1) for seed in range(3000))
    assert len(orders) == 6 and min(orders.values()) > 430


def test_an_outline_keeps_its_doubts_through_json():
    ink = shapely.MultiPoint([(1 / 3, 2), (9, 9)]).buffer(2).difference(shapely.Point(9, 9).buffer(1))
    move = moves.PlayObject(
        0, Label(3, 4.2, 0.1), Outline(ink, 0.07, 0.004, ink.geoms[0], ink.convex_hull), allow=("D3",)
    )
    assert through_json(moves.Move, move) == move


@pytest.mark.parametrize(
    "record",
    [
        None,
        {"kind": "fly"},
        {"kind": "end_turn"},
        {"kind": "end_turn", "seat": 0, "sit": 1},
        {"kind": "correct", "target": "a", "range_cm": float("inf")},
        {"kind": "add_ink", "seat": 0, "outline": {"shape": {"type": "Point", "coordinates": [1, float("nan")]}}},
        {"kind": "add_ink", "seat": 0, "outline": {"shape": {"type": "Polygon", "coordinates": [[[1, 2]]]}}},
    ],
)
def test_a_bad_record_is_an_error_in_words(record):
    with pytest.raises(RulesError, match="Cannot read"):
        from_record(moves.Move, record)
