import json
import subprocess
import sys
from random import Random
from xml.etree import ElementTree

import numpy as np
import pytest

from cards.draw.deck import load_deck
from engine.creatures.state import Options as CreatureOptions
from engine.draw.cards import Card, Kind
from engine.draw.events import Drawn
from engine.draw.options import PRESETS
from inkref.lab.creature_games import CreatureTable
from inkref.lab.draw_games import Boost, DrawTable
from inkref.lab.report import median, rate, share, summarise
from inkref.lab.result import Bot, Result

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


def test_the_results_do_not_depend_on_the_number_of_processes():
    one, two = (inkref("playtest", "creatures", "--games", 41, "--jobs", jobs).stdout for jobs in (1, 2))
    assert one == two and "41 of 41" in one


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["draw", "--vary", "territory_gap_cm=30,90"], 1, "cannot seat 3 players 90 cm apart"),
        (["draw", "--set", "refil=yes"], 1, "Did you mean refill?"),
        (["draw", "--vary", "refill"], 2, "needs a name and a value"),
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
