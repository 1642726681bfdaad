"""How long 1,000 three-player games take, through the real command and on two cores.

On a busy machine, go by the CPU time: half of it is what two free cores would need.
"""

import json
import os
import subprocess
import sys
import time

GAMES, CORES = 1000, 2
TARGETS_S = {"creatures": 5, "draw": 60}


def cpu_s() -> float:
    return os.times().children_user + os.times().children_system


def main() -> None:
    for game in sys.argv[1:] or TARGETS_S:
        words = f"playtest {game} --games {GAMES} --players 3 --jobs {CORES} --json".split()
        began_s, used_s = time.perf_counter(), cpu_s()
        done = subprocess.run([sys.executable, "-m", "inkref", *words], stdout=subprocess.PIPE, check=True)
        record = {
            "game": game,
            "finished": json.loads(done.stdout)["finished"],
            "wall_s": round(time.perf_counter() - began_s, 1),
            "cpu_s": round(cpu_s() - used_s, 1),
            "target_wall_s": TARGETS_S[game],
        }
        print(json.dumps(record), flush=True)


if __name__ == "__main__":
    main()
