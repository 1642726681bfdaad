"""Bots' games through the real command: how long they take, and whether the decks are balanced.

python -m tools.benchmarks.playtest [speed] [move] [balance] [second] [--games 1000] [--jobs 2]

It exits 1 if a target is missed. On a busy machine, go by the CPU time: two free cores would need half of it.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from random import Random

import numpy as np
import shapely

from cards.draw.deck import load_deck
from engine.draw.game import play, start
from engine.draw.moves import AddObject
from engine.draw.options import PRESETS
from engine.reach import Outline
from inkref.games.draw.bots import bot_move
from inkref.games.draw.playtest import DrawTable
from inkref.lab.result import Bot

TARGETS_S = {"creatures": 5, "draw": 60, "draw --deck kitchen-sink": 90}  # for 1,000 games
ROUNDS, FEWEST_KNOCKOUTS, MOST_UNFAIR = (5, 12), 0.9, 0.05
# For the second deck.
MOST_SLOWER, SECOND_ROUNDS, SECOND_UNFAIR, CARD_WINS = 1.5, (6, 12), 0.03, (0.4, 0.6)
LONGEST_MOVE_S = 1.0


def playtest(words: str, jobs: int) -> list[dict]:
    command = [sys.executable, "-m", "inkref", "playtest", *words.split(), "--jobs", str(jobs), "--json"]
    return list(map(json.loads, subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()))


def cpu_s() -> float:
    return os.times().children_user + os.times().children_system


def speed(games: int, jobs: int) -> bool:
    met, took_s = True, {}
    for game, thousand_s in TARGETS_S.items():
        began_s, used_s, target_s = time.perf_counter(), cpu_s(), thousand_s * games / 1000
        [report] = playtest(f"{game} --games {games} --players 3", jobs)
        wall_s, took_s[game] = time.perf_counter() - began_s, cpu_s() - used_s
        print(
            f"{game}: {report['finished']} three-player games in {wall_s:.1f} s (target: under {target_s:g}), "
            f"{took_s[game]:.1f} s of CPU",
            flush=True,
        )
        met &= wall_s < target_s and report["finished"] == games
    slower = took_s["draw --deck kitchen-sink"] / took_s["draw"]
    print(f"kitchen-sink takes {slower:.2f} times the CPU of the standard deck (target: at most {MOST_SLOWER:g})")
    return met and slower <= MOST_SLOWER


def move(games: int, jobs: int) -> bool:
    """A bot's moves in a few games that begin with 30 scribbles on the board, as a camera would give them."""
    table, times_s = DrawTable((Bot.SENSIBLE,) * 3, PRESETS["revised"], load_deck("kitchen-sink").cards, (120, 90)), []
    objects = [card.name for card in table.deck if card.size_cm and not card.budget]
    for seed in range(5):
        state, dice, ink = start(table.setup(seed)).state, Random(seed), np.random.default_rng(seed)
        for place_cm in ink.uniform((10, 10), (110, 80), (30, 2)):
            strokes = place_cm + ink.normal(0, 0.4, (5, 30, 2)).cumsum(axis=1)
            outline = Outline(shapely.MultiLineString(list(strokes)).buffer(0.15, 2), 0.05, 0.003)
            state = play(state, AddObject(dice.randrange(3), dice.choice(objects), outline)).state
        while state.to_move is not None:
            began_s = time.process_time()
            made = bot_move(state, dice)
            times_s.append(time.process_time() - began_s)
            state = play(state, made).state
    print(
        f"{len(times_s)} moves of a bot among scribbles: median {np.median(times_s):.3f} s of CPU, "
        f"slowest {max(times_s):.3f} s (target: under {LONGEST_MOVE_S:g})"
    )
    return max(times_s) < LONGEST_MOVE_S


def second(games: int, jobs: int) -> bool:
    met = True
    print(
        f"kitchen-sink's targets: a median of {SECOND_ROUNDS[0]} to {SECOND_ROUNDS[1]} rounds, every seat within "
        f"{100 * SECOND_UNFAIR:g} points of its share, "
        f"and every card winning {CARD_WINS[0]:.0%} to {CARD_WINS[1]:.0%} of duels"
    )
    for report in playtest(f"draw --deck kitchen-sink --games {games} --vary players=2,3,4", jobs):
        shares = [share["value"] for share in report["seat_shares"]]
        print(
            f"{len(shares)} players: median {report['median_rounds']} rounds, "
            f"wins by seat {', '.join(f'{share:.1%}' for share in shares)}"
        )
        met &= SECOND_ROUNDS[0] <= report["median_rounds"] <= SECOND_ROUNDS[1]
        fair = 1 / len(shares)  # only a miss that chance cannot explain counts
        met &= all(it["low"] - SECOND_UNFAIR <= fair <= it["high"] + SECOND_UNFAIR for it in report["seat_shares"])
        for card in (report["cards"][0], report["cards"][-1]) if len(shares) == 2 else ():
            wins = card["wins"]
            print(f"  {card['name']} wins {wins['value']:.0%} ({wins['low']:.0%} to {wins['high']:.0%})")
            met &= CARD_WINS[0] <= wins["value"] <= CARD_WINS[1]
    return met


def balance(games: int, jobs: int) -> bool:
    met = True
    print(
        f"Targets: a median of {ROUNDS[0]} to {ROUNDS[1]} rounds, {FEWEST_KNOCKOUTS:.0%} knockouts, "
        f"every seat within {100 * MOST_UNFAIR:g} points of its share, and size worth no more than range"
    )
    for report in playtest(f"draw --games {games} --vary size=90x60,120x90 --vary players=2,3,4", jobs):
        shares, knockouts = [share["value"] for share in report["seat_shares"]], report["knockouts"]["value"]
        print(
            f"{report['setting']['size']:>6}, {len(shares)} players: median {report['median_rounds']} rounds, "
            f"{knockouts:.0%} knockouts, wins by seat {', '.join(f'{share:.0%}' for share in shares)}, "
            f"{report['erased_within_a_round']['value']:.0%} erased within a round"
        )
        met &= ROUNDS[0] <= report["median_rounds"] <= ROUNDS[1] and knockouts >= FEWEST_KNOCKOUTS
        met &= all(abs(share - 1 / len(shares)) <= MOST_UNFAIR for share in shares)
    wins = {}
    for report in playtest(f"draw --games {games} --players 2 --vary boost=range,size", jobs):
        boost, won, worth = report["setting"]["boost"], report["boosted_seat_wins"], report["worth_of_spread"]
        print(
            f"1 cm more {boost} wins {won['value']:.0%} of duels ({won['low']:.0%} to {won['high']:.0%}); the deck's "
            f"spread is worth {worth['value']:+.0%} ({worth['low']:+.0%} to {worth['high']:+.0%})"
        )
        wins[boost] = won["value"]
    return met and wins["size"] <= wins["range"]


def main() -> int:
    parts = {"speed": speed, "move": move, "balance": balance, "second": second}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", help="all unless given")
    parser.add_argument("--games", type=int, default=1000, help="for each setting")
    parser.add_argument("--jobs", type=int, default=2, help="processes; the speed targets are for two")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    met = [parts[name](options.games, options.jobs) for name in options.parts or parts]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
