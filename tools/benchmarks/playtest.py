"""Bots' games through the real command: how long they take, and whether `revised` is balanced.

python -m tools.benchmarks.playtest [speed] [balance] [--games 1000]

It exits 1 if a target is missed. On a busy machine, go by the CPU time: two free cores would need half of it.
"""

import argparse
import json
import os
import subprocess
import sys
import time

CORES = 2
TARGETS_S = {"creatures": 5, "draw": 60}  # for 1,000 games
ROUNDS, FEWEST_KNOCKOUTS, MOST_UNFAIR = (5, 12), 0.9, 0.05


def playtest(words: str) -> list[dict]:
    command = [sys.executable, "-m", "inkref", "playtest", *words.split(), "--jobs", str(CORES), "--json"]
    return list(map(json.loads, subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()))


def cpu_s() -> float:
    return os.times().children_user + os.times().children_system


def speed(games: int) -> bool:
    met = True
    for game, thousand_s in TARGETS_S.items():
        began_s, used_s, target_s = time.perf_counter(), cpu_s(), thousand_s * games / 1000
        [report] = playtest(f"{game} --games {games} --players 3")
        wall_s = time.perf_counter() - began_s
        print(
            f"{game}: {report['finished']} three-player games in {wall_s:.1f} s (target: under {target_s:g}), "
            f"{cpu_s() - used_s:.1f} s of CPU",
            flush=True,
        )
        met &= wall_s < target_s and report["finished"] == games
    return met


def balance(games: int) -> bool:
    met = True
    print(
        f"Targets: a median of {ROUNDS[0]} to {ROUNDS[1]} rounds, {FEWEST_KNOCKOUTS:.0%} knockouts, "
        f"every seat within {100 * MOST_UNFAIR:g} points of its share, and size worth no more than range"
    )
    for report in playtest(f"draw --games {games} --vary size=90x60,120x90 --vary players=2,3,4"):
        shares, knockouts = [share["value"] for share in report["seat_shares"]], report["knockouts"]["value"]
        print(
            f"{report['setting']['size']:>6}, {len(shares)} players: median {report['median_rounds']} rounds, "
            f"{knockouts:.0%} knockouts, wins by seat {', '.join(f'{share:.0%}' for share in shares)}, "
            f"{report['erased_within_a_round']['value']:.0%} erased within a round"
        )
        met &= ROUNDS[0] <= report["median_rounds"] <= ROUNDS[1] and knockouts >= FEWEST_KNOCKOUTS
        met &= all(abs(share - 1 / len(shares)) <= MOST_UNFAIR for share in shares)
    wins = {}
    for report in playtest(f"draw --games {games} --players 2 --vary boost=range,size"):
        boost, won, worth = report["setting"]["boost"], report["boosted_seat_wins"], report["worth_of_spread"]
        print(
            f"1 cm more {boost} wins {won['value']:.0%} of duels ({won['low']:.0%} to {won['high']:.0%}); the deck's "
            f"spread is worth {worth['value']:+.0%} ({worth['low']:+.0%} to {worth['high']:+.0%})"
        )
        wins[boost] = won["value"]
    return met and wins["size"] <= wins["range"]


def main() -> int:
    parts = {"speed": speed, "balance": balance}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", help="speed or balance; both unless given")
    parser.add_argument("--games", type=int, default=1000, help="for each setting")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    met = [parts[name](options.games) for name in options.parts or parts]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
