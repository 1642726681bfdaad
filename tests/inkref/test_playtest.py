import json
import subprocess
import sys
from inspect import signature
from random import Random
from xml.etree import ElementTree

import numpy as np
import pytest

from cards.draw.deck import load_deck
from engine.creatures.state import Options as CreatureOptions
from engine.draw.abilities import Trait
from engine.draw.cards import Card, Kind
from engine.draw.events import Drawn, Modified
from engine.draw.options import PRESETS
from inkref import USER_ERRORS, Game, playtest
from inkref.games.creatures.playtest import CreatureTable
from inkref.games.draw.playtest import Boost, DrawTable
from inkref.lab.report import median, rate, share, summarise
from inkref.lab.result import Bot, Result

pytestmark = pytest.mark.slow

DECK = load_deck().cards


def inkref(*words):
    return subprocess.run([sys.executable, "-m", "inkref", *map(str, words)], capture_output=True, text=True)


def test_vary_gives_a_line_for_each_setting_and_a_chart(tmp_path):
    chart = tmp_path / "chart.svg"
    done = inkref("playtest", "draw", "--games", 6, "--vary", "territory_gap_cm=15,400mm", "--chart", chart, "--json")
    near, far = map(json.loads, done.stdout.splitlines())
    assert (far["game"], far["games"], far["finished"], len(far["wins_by_seat"])) == ("draw", 6, 6, 3)
    assert near["setting"] == {"territory_gap_cm": "15"} and near["median_rounds"] < far["median_rounds"]
    assert "territory_gap_cm=400mm" in "".join(ElementTree.parse(chart).getroot().itertext())


def test_a_chart_does_not_replace_a_users_file_and_says_so_before_playing(tmp_path):
    (chart := tmp_path / "mine.svg").write_text("<svg/>")
    done = inkref("playtest", "creatures", "--chart", chart)
    assert (done.returncode, done.stdout, chart.read_text()) == (1, "", "<svg/>") and "--force" in done.stderr


def test_a_cards_field_the_preset_and_the_deck_can_be_varied():
    deck = {"objects": [{"name": "Mr. Ant", "power": 4, "range": 3, "size": 6, "copies": 30}]}
    slow, quick = playtest("draw", games=2, players=2, deck=deck, size=(90, 60), vary={"mr. ant.Range": [3, "400 mm"]})
    assert quick["setting"] == {"mr. ant.Range": "400 mm"} and quick["median_rounds"] == 2 < slow["median_rounds"]
    classic, revised = playtest("draw", games=1, players=2, deck=deck, vary={"preset": ["classic", "revised"]})
    assert classic["median_rounds"] > revised["median_rounds"]
    reports = playtest("draw", games=1, vary={"deck": ["standard", "kitchen-sink"]})
    assert [{card["name"] for card in each["cards"]} <= {card.name for card in DECK} for each in reports] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"vary": {"player": [2]}}, "Did you mean players"),
        ({"vary": {"preset": ["classic"]}, "rules": {"hand_size": 4}}, "one or the other"),
        ({"vary": {"Tank.powr": [2]}}, "Did you mean power"),
    ],
)
def test_a_setting_is_never_passed_over(arguments, message):
    with pytest.raises(USER_ERRORS, match=message):
        playtest("draw", games=1, **arguments)


def test_python_and_the_command_give_the_same_report():
    [report] = playtest("creatures", games=5, rules={"victories": 1}, seed=3)
    done = inkref("playtest", "creatures", "--games", 5, "--set", "victories=1", "--seed", 3, "--json")
    assert report | {"setting": {"victories": "1"}} == json.loads(done.stdout)


@pytest.mark.parametrize(
    "wrong",
    [None, -1, 2.5, True, "?", b"1", [], [None, 1], {"x": 1}, object(), float("nan")],
    ids=lambda it: repr(it).split(" at ")[0],
)
def test_a_wrong_argument_is_an_error_for_users(wrong):
    calls = [
        (playtest, {"game": "draw", "games": 1}, "game games players rules deck size bots vary seed jobs"),
        (Game.draw, {"names": ["A", "B"], "size": (90, 60)}, "names size seed rules deck"),
        (Game.creatures(["A", "B"]).view, {}, "seat"),
        (Game.creatures(["A", "B"]).play, {}, "move"),
    ]
    for call, good, names in calls:
        for name in names.split():
            optional = wrong is None and signature(call).parameters[name].default is None
            if not optional and (call, name, wrong) != (Game.draw, "seed", -1):
                with pytest.raises(USER_ERRORS):
                    call(**good | {name: wrong})


def test_bots_play_any_game_to_its_end_and_the_same_way_for_a_seed():
    def finished(game):
        said = []
        while game.to_move is not None:
            said += game.play(json.loads(json.dumps(game.bot_move())))
        with pytest.raises(USER_ERRORS, match="is over"):
            game.bot_move()
        return said

    rules = {"attacks_per_turn": 2, "ties": "attacker", "hand_size": 3, "instants": True, "scale": 1.5}
    for begin in (
        lambda: Game.draw(["A", "B"], (150, 90), seed=1, deck="kitchen-sink", rules=rules),
        lambda: Game.creatures(["A", "B", "C"], seed=1, rules={"victories": 2, "hand_size": 4}),
    ):
        assert finished(begin()) == finished(begin())


def test_the_bots_use_every_part_of_the_second_deck():
    table = DrawTable((Bot.SENSIBLE,) * 3, PRESETS["revised"], load_deck("kitchen-sink").cards, (90, 60))
    plays = [event for seed in range(12) for _, step in table.steps(seed) for event in step.events[:1]]
    drawn = [event.drawing for event in plays if isinstance(event, Drawn)]
    assert {ability.name for each in drawn for ability in each.abilities} == set(Trait)
    assert len({each.wild.power for each in drawn if each.wild}) >= 3
    assert {"Muscles", "Stilts"} <= {event.card for event in plays if isinstance(event, Modified)}


def test_the_results_do_not_depend_on_the_number_of_processes():
    one, two = (inkref("playtest", "creatures", "--games", 41, "--jobs", jobs).stdout for jobs in (1, 2))
    assert one == two and "41 of 41" in one


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["draw", "--vary", "territory_gap_cm=30,90"], 1, "cannot seat 3 players 90 cm apart"),
        (["draw", "--set", "refil=yes"], 1, "Did you mean refill?"),
        (["draw", "--vary", "refill"], 2, "needs a name and a value"),
        (["draw", "--vary", "Fridge.power=4,5"], 1, "no card called 'Fridge'. It is in the deck kitchen-sink"),
        (["creatures", "--deck", "standard"], 2, "takes no deck"),
        (["creatures", "--bots", "random,clever"], 2, "sensible or random"),
    ],
)
def test_a_bad_setting_is_refused_before_any_game(words, status, message):
    done = inkref("playtest", *words)
    assert (done.returncode, done.stdout) == (status, "") and message in done.stderr


@pytest.mark.parametrize(
    "table",
    [
        DrawTable((Bot.RANDOM, Bot.SENSIBLE), PRESETS["revised"], DECK, (90, 60)),
        CreatureTable((Bot.RANDOM, Bot.SENSIBLE), CreatureOptions()),
    ],
)
def test_the_sensible_bot_beats_the_random_one(table):
    assert sum(table.result(seed).winners == (1,) for seed in range(12)) >= 10


def test_a_boost_goes_to_one_seats_objects_only():
    table, powers = (
        DrawTable((Bot.SENSIBLE,) * 2, PRESETS["revised"], DECK, (90, 60), Boost.POWER),
        {card.name: card.power for card in DECK},
    )
    drawn = [event.drawing for _, step in table.steps(1) for event in step.events if isinstance(event, Drawn)]
    assert {(each.owner, each.power - powers[each.card]) for each in drawn} == {(0, 0), (1, 1)}


def test_the_lab_finds_a_card_that_wins_too_much():
    deck = (Card("Doom", Kind.OBJECT, 30, 60, 5), Card("Ant", Kind.OBJECT, 2, 3, 5, copies=19))
    table = DrawTable((Bot.SENSIBLE,) * 2, PRESETS["revised"], deck, (90, 60))
    best = summarise([table.result(seed) for seed in range(24)]).cards[0]
    assert (best.name, best.verdict) == ("Doom", "strong")


def test_luck_is_not_reported_as_a_strong_card():
    dice, names = Random(0), [card.name for card in DECK]
    hands = [(tuple(dice.sample(names, 5)), tuple(dice.sample(names, 5))) for _ in range(1000)]
    report = summarise([Result(5, (dice.randrange(2),), each, {}) for each in hands])
    assert {card.verdict for card in report.cards} == {"fair"}


def test_shared_and_unfinished_games_are_counted():
    report = summarise([Result(5, winners, (("a",), ("b",)), {}) for winners in [(0,), (0, 1), ()]])
    assert (report.games, report.finished, report.wins_by_seat, report.shared_wins) == (3, 2, [2, 1], 1)
    assert [each.value for each in report.seat_shares] == [0.75, 0.25]


def test_a_rate_that_was_never_seen_is_not_called_impossible():
    assert rate(np.zeros(20), np.full(20, 3.0)).high > 0.05


def test_intervals_hold_the_truth_95_times_in_100():
    dice, held = np.random.default_rng(0), np.zeros(3)
    for _ in range(400):
        tries = dice.integers(5, 20, 200)
        hits = dice.binomial(tries, dice.uniform(0.1, 0.5, 200))  # some games are bloodier than others
        estimates = share(dice.binomial(200, 0.3), 200), rate(hits, tries), median(sorted(dice.normal(0.3, 1, 200)))
        held += [each.low <= 0.3 <= each.high for each in estimates]
    assert held / 400 == pytest.approx([0.95] * 3, abs=0.03)
