"""A bot's move at a real table, where the other players' ink is no disc."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
import shapely

from engine.creatures import game as creatures
from engine.creatures.state import Setup as CreatureSetup
from engine.draw.game import play, start
from engine.draw.moves import AddObject, PlayObject
from engine.draw.options import Victory
from engine.draw.shots import prospect
from engine.errors import RulesError
from engine.reach import Outline
from inkref.games.creatures import bots as creature_bots
from inkref.games.draw.bots import bot_move
from tests.engine.draw_table import setup
from tests.engine.test_draw_abilities import DECK, table


def scribble(dice, x, y):
    """Three wandering strokes, as a camera would give them."""
    strokes = [np.array([x, y]) + dice.normal(0, 1, 2) + dice.normal(0, 0.7, (14, 2)).cumsum(axis=0) for _ in range(3)]
    return Outline(shapely.MultiLineString(strokes).buffer(0.15), 0.05, 0.003)


@pytest.mark.parametrize("seed", range(3))
def test_a_bot_plays_a_whole_game_among_scribbles_with_no_rule_waived(seed):
    dice, ink = Random(seed), np.random.default_rng(seed)
    state = start(setup(3, seed, DECK, victory=Victory.FIRST_TERRITORY, refill=True, instants=True)).state
    for x, y in ink.uniform((18, 12), (72, 44), (9, 2)):
        state = play(state, AddObject(int(x > 45), "Archer", scribble(ink, x, y))).state
    while state.to_move is not None:
        move = bot_move(state, dice)
        assert not move.allow
        state = play(state, move).state


def test_a_bot_builds_on_the_tip_of_a_long_thin_drawing():
    game = table(seed=1, hand=["Cannon"], victory=Victory.FIRST_TERRITORY)
    game.play(AddObject(0, "Castle", Outline(shapely.LineString([(16, 20), (40, 30)]).buffer(0.2))))
    assert bot_move(game.state, Random(0)).outline.shape.bounds[0] > 40


def test_a_bot_cannot_tell_what_the_others_hold():
    state = start(setup(seed=1)).state
    other = replace(state, hands=(state.hands[0], ("Castle",) * 5), pile=state.pile[::-1])
    assert bot_move(state, Random(0)) == bot_move(other, Random(0))


def test_a_bot_walls_off_its_territory():
    game = table(seed=1, hand=["Fence"], victory=Victory.FIRST_TERRITORY).put("gun", 1, "Cannon", 25)
    game.put("keep", 1, "Cannon", 25, 25.5)
    move = bot_move(game.state, Random(0))
    assert prospect(game.state, 1, game.state.drawing("territory-0")).power == 6
    assert prospect(game.play(move).state, 1, game.state.drawing("territory-0")).power < 6


def test_a_bot_names_a_wild_card_and_gives_it_the_power_to_win():
    move = bot_move(table(seed=1, hand=["Anything"]).put("foe", 1, "Mortar", 21).state, Random(0))
    assert isinstance(move, PlayObject) and move.wild.power == 5 and move.wild.name != "Anything"


def test_a_bot_keeps_a_modifier_that_would_cost_it_a_win():
    game = table(seed=1, hand=["Archer", "Stilts"], modifiers_per_turn=1).put("gun", 0, "Cannon", 30)
    game.put("foe", 1, "Archer", 35).play(PlayObject(0, "Archer", Outline(shapely.box(1, 29, 3.5, 31))))
    assert bot_move(game.state, Random(0)).kind == "attack"


def test_a_bot_needs_dealt_cards():
    dealt = creatures.start(CreatureSetup(("A", "B"), seed=1)).state
    assert creatures.play(dealt, creature_bots.bot_move(dealt)).state.to_move == 1
    with pytest.raises(RulesError, match="Let the app deal"):
        creature_bots.bot_move(creatures.start(CreatureSetup(("A", "B"))).state)
