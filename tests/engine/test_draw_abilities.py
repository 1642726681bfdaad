"""Wild cards, costs and abilities (D14-D22), on the small table of square drawings."""

from dataclasses import replace
from itertools import product

import pytest
import shapely

from engine.draw.abilities import Ability, Trait
from engine.draw.cards import Card, Kind, Wild
from engine.draw.game import check_deck, play
from engine.draw.legal import legal_moves
from engine.draw.moves import AddObject, Attack, Discard, Erase, PlayModifier, PlayObject
from engine.draw.narrate import narrate
from engine.draw.options import Options, Victory
from engine.draw.plays import new_object
from engine.draw.room import room
from engine.draw.shots import prospect, shot
from engine.draw.wild import chosen, cost, suggestions
from engine.errors import Refusal
from engine.reach import Call, Outline
from tests.engine import draw_table
from tests.engine.draw_table import square

ANYTHING = Card("Anything", Kind.OBJECT, 5, 6.5, 8, budget=20)
DECK = (
    *draw_table.DECK,
    ANYTHING,
    Card("Fence", Kind.OBJECT, 4, 0, 8, ability=Ability(Trait.WALL)),
    Card("Mortar", Kind.OBJECT, 4, 12, 6, ability=Ability(Trait.ARTILLERY, 5)),
    Card("Flea", Kind.OBJECT, 1, 3, 4, ability=Ability(Trait.STEALTH, 2)),
    Card("Turtle", Kind.OBJECT, 2, 3, 4, ability=Ability(Trait.ARMOUR, 1)),
    Card("Ram", Kind.OBJECT, 2, 3, 4, ability=Ability(Trait.SIEGE, 5)),
    Card("Wolf", Kind.OBJECT, 1, 8, 4, ability=Ability(Trait.PACK, 3)),
    Card("Frog", Kind.OBJECT, 2, 3, 4, ability=Ability(Trait.LEAP, 6)),
    Card("Muscles", Kind.MODIFIER, 2, -4),
    Card("Stilts", Kind.MODIFIER, -2, 4),
    Card("Helmet", Kind.MODIFIER, ability=Ability(Trait.ARMOUR, 2)),
)


def table(**how):
    return draw_table.Table(deck=DECK, **how)


def aim(game, attacker="gun", target="foe"):
    return shot(game.state, game.state.drawing(attacker), game.state.drawing(target))


def fenced(top, bottom, owner=1, gun="Cannon", **how):
    """A shot of 10 cm between squares that run from 29 to 31 down the board, with a fence halfway."""
    game = table(**how).put("gun", 0, gun, 30).put("foe", 1, "Archer", 42)
    return game.play(AddObject(owner, "Fence", Outline(shapely.box(36.8, top, 37.2, bottom)), "fence"))


def test_d14_a_wild_card_takes_its_players_name_and_numbers():
    game = table().play(PlayObject(0, "Anything", square(16, 29), "it", Wild("Aunt Mabel", 4, 3.5, 4.5)))
    drawing = game.state.drawing("it")
    assert (drawing.power, drawing.range_cm, drawing.size_cm) == (4, 3.5, 4.5)
    assert narrate(game.state, game.events[0]) == "Red draws Aunt Mabel: power 4, range 3.5 cm."
    table().refuses("D3", PlayObject(0, "Anything", square(16, 29, 4), wild=Wild("Big", 4, 3.5, 4.5)))


@pytest.mark.parametrize(
    ("card", "wild", "message"),
    [
        ("Anything", None, "Name what you draw"),
        ("Anything", Wild("Greedy", 4, 4, 4.1), "costs 20.1 points and the card has 20"),
        ("Anything", Wild("Far", 1, 7, 3), "range must be from 0 to 6.5 cm"),
        ("Anything", Wild("Speck", 4, 6, 2), "size must be from 3 to 8 cm"),
        ("Anything", Wild("Debt", -1, 6, 8), "power must be from 1 to 5"),
        ("Anything", Wild(" ", 1, 1, 3), "Give it a name"),
        ("Anything", Wild("a\nb", 1, 1, 3), "on one line"),
        ("Cannon", Wild("Better", 5, 1, 3), "not a wild card"),
    ],
)
def test_d14_a_wild_card_keeps_to_its_budget_and_limits(card, wild, message):
    assert message in str(table().refuses("D14", PlayObject(0, card, square(16, 29), wild=wild)))


@pytest.mark.parametrize("scale", [0.6, 0.7, 1, 1.5])
def test_d14_every_suggestion_is_allowed_and_spends_the_budget(scale):
    card = table(scale=scale).state.setup.cards["Anything"]
    assert [wild.power for wild in suggestions(card, scale)] == [2, 3, 4, 5]
    for wild in suggestions(card, scale):
        assert chosen(card, wild, scale).power == wild.power and cost(wild, scale) == pytest.approx(20, abs=0.2)


def test_d14_a_budget_that_buys_nothing_is_refused_at_set_up():
    with pytest.raises(Refusal, match="cannot pay for the smallest"):
        check_deck((replace(ANYTHING, budget=5, copies=10),), Options(), 2)


def test_d15_a_cost_is_paid_and_only_an_object_that_can_pay_is_offered():
    game = table(seed=1, hand=["Muscles", "Stilts"]).put("gun", 0, "Archer", 30).put("keep", 0, "Castle", 20)
    assert legal_moves(game.state) == (PlayModifier(0, "Muscles", "gun"), PlayModifier(0, "Stilts", "keep"))
    game.refuses("D15", PlayModifier(0, "Muscles", "keep"))
    game.refuses("D15", PlayModifier(0, "Stilts", "gun"))
    drawing = game.play(PlayModifier(0, "Muscles", "gun")).state.drawing("gun")
    assert (drawing.power, drawing.range_cm) == (4, 4)


def test_d15_a_modifier_that_nothing_can_pay_for_may_be_discarded():
    game = table(seed=1, hand=["Muscles"]).put("keep", 0, "Castle", 20)
    assert legal_moves(game.state) == (Discard(0, "Muscles"),)


@pytest.mark.parametrize("grid", [False, True])
def test_d16_a_wall_stops_enemy_shots_but_can_itself_be_attacked(grid):
    game = fenced(26, 34, grid=grid)
    assert "A wall stands between the cannon and the archer" in str(game.refuses("D7", Erase(0, "foe")))
    assert aim(game).stopped is Trait.WALL and aim(game, target="fence").reaches
    assert aim(fenced(26, 34, owner=0, grid=grid)).reaches


@pytest.mark.parametrize(("top", "bottom"), [(22, 30.5), (29.5, 38)])
def test_d16_any_clear_line_within_range_will_do(top, bottom):
    aimed = aim(fenced(top, bottom))
    assert aimed.reaches and aimed.gap.cm == pytest.approx(10, abs=0.1)
    assert not shapely.LineString([aimed.gap.from_cm, aimed.gap.to_cm]).intersects(shapely.box(36.8, top, 37.2, bottom))


def test_d16_a_stroke_of_no_length_is_shielded_like_any_other():
    dot = Outline(shapely.LineString([(41, 30), (41, 30)]))
    assert aim(fenced(26, 34).play(AddObject(1, "Archer", dot, "dot")), target="dot").stopped is Trait.WALL


def test_d16_gaps_between_a_walls_strokes_let_nothing_through():
    bricks = Outline(shapely.union(shapely.box(36.8, 26, 37.2, 28), shapely.box(36.8, 32, 37.2, 34)))
    game = table().put("gun", 0, "Cannon", 30).put("foe", 1, "Archer", 42).play(AddObject(1, "Fence", bricks))
    assert aim(game).reaches is False


@pytest.mark.parametrize(
    ("left", "error_cm", "call", "reaches"),
    [
        (36, 0, Call.OUT_OF_RANGE, False),
        (37, 0, Call.IN_RANGE, True),
        (36.9, 0.2, Call.TOO_CLOSE, True),
        (36.9, 0.8, Call.TOO_CLOSE, None),
        (44.5, 0, Call.OUT_OF_RANGE, False),
    ],
)
def test_d17_artillery_has_a_shortest_range(left, error_cm, call, reaches):
    aimed = aim(table().put("gun", 0, "Mortar", 30).put("foe", 1, "Archer", left, edge_error_cm=error_cm))
    assert (aimed.call, aimed.reaches) == (call, reaches)


def test_d17_artillery_fires_over_walls_and_a_ruler_can_find_it_too_near():
    assert "foe" not in fenced(26, 34, gun="Mortar").play(Erase(0, "foe")).objects
    refusal = fenced(26, 34, gun="Mortar").refuses("D7", Attack(0, "foe", ruler_cm=(("gun", 4.9),)))
    assert str(refusal) == "The mortar hits nothing nearer than 5 cm, and the archer is 4.9 cm away by the ruler."


def test_d18_stealth_is_hit_only_from_close_by():
    assert aim(table().put("gun", 0, "Cannon", 30).put("foe", 1, "Flea", 34)).reaches
    refusal = table().put("gun", 0, "Cannon", 30).put("foe", 1, "Flea", 35).refuses("D7", Attack(0, "foe"))
    assert str(refusal) == "The flea can be hit only from 2 cm or nearer, and the cannon is 3 cm away."


def test_d19_armour_counts_only_in_defence_and_adds_up():
    game = table().put("gun", 0, "Cannon", 30).put("foe", 1, "Turtle", 34).put("own", 0, "Turtle", 60)
    assert "needs more than 3" in str(game.refuses("D10", Erase(0, "foe")))
    assert prospect(game.state, 1, game.state.drawing("gun")).power == 2
    game.play(PlayModifier(0, "Helmet", "own"))
    assert prospect(game.state, 1, game.state.drawing("own")).defence == 5


def test_d20_siege_counts_only_against_a_territory():
    game = table(victory=Victory.LAST_TERRITORY).put("ram", 0, "Ram", 71).put("foe", 1, "Archer", 68)
    game.refuses("D10", Erase(0, "foe"))
    assert game.play(Erase(0, "territory-1")).state.outcome.winners == (0,)


def test_d21_a_pack_animal_is_stronger_in_company():
    game = table().put("wolf", 0, "Wolf", 30).put("foe", 1, "Castle", 36)
    assert prospect(game.state, 0, game.state.drawing("foe")).power == 1
    assert game.put("bow", 0, "Archer", 40).play(Attack(0, "foe")).events[1].power == 6


def test_d22_a_leaper_may_be_drawn_farther_out():
    table().play(PlayObject(0, "Frog", square(21, 29)))
    assert "within 6 cm" in str(table().refuses("D5", PlayObject(0, "Frog", square(21.2, 29))))


def test_the_room_for_a_card_agrees_with_the_rules_of_placement_and_reach():
    game = table().put("foe", 1, "Archer", 33).put("far", 1, "Archer", 60)
    found = room(game.state, 0, "Cannon")
    for left in (12, 15.5, 16.8, 17.3, 20):
        ink = square(left, 29)
        assert found.touch.shape.intersects(ink.shape) == (left < 17)
        if left > 17:
            game.refuses("D5", PlayObject(0, "Cannon", ink))
    assert found.space.shape.bounds[2] == pytest.approx(15 + 2 + 6, abs=0.15)
    assert found.reach.shape.bounds[2] == pytest.approx(15 + 2 + 6 + 12, abs=0.2)
    [target] = found.targets
    assert (target.id, target.wins, target.area.shape.bounds[0]) == ("foe", True, pytest.approx(21, abs=0.2))
    assert room(game.state, 0, "Anything").space.shape.area > found.space.shape.area


@pytest.mark.parametrize(("card", "grid"), [("Cannon", False), ("Mortar", False), ("Cannon", True), ("Mortar", True)])
def test_the_room_for_a_card_heeds_walls_shortest_ranges_and_the_grid(card, grid):
    game = table(grid=grid).put("foe", 1, "Archer", 24)
    game.play(AddObject(1, "Fence", Outline(shapely.box(22, 27, 22.4, 30.5 if grid else 33)), "fence"))
    found, calls = room(game.state, 0, card), set()
    area = next(target.area.shape for target in found.targets if target.id == "foe")
    for x, y in product(range(9, 23), range(19, 42)):
        dot = square(x + 0.3, y + 0.3, 0.02)
        if found.space.shape.contains(dot.shape) and not area.boundary.dwithin(dot.shape, 0.25):
            reaches = shot(game.state, new_object(game.state, 0, card, dot, None), game.state.drawing("foe")).reaches
            calls.add((area.contains(dot.shape), reaches))
    # Past a wall on a grid, a few places that would do are left unshaded.
    assert calls - ({(False, True)} if grid and card == "Cannon" else set()) == {(True, True), (False, False)}


@pytest.mark.parametrize("card", ["Cannon", "Frog"])
def test_a_disc_is_allowed_at_every_centre_that_the_room_gives(card):
    game = table().put("own", 0, "Archer", 16).put("foe", 1, "Archer", 21)
    centres = shapely.get_coordinates(room(game.state, 0, card).centres.shape)
    assert len(centres) > 20
    for centre in shapely.points(centres):
        play(game.state, PlayObject(0, card, Outline(centre.buffer(game.state.setup.cards[card].size_cm / 2))))
