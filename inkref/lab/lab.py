"""Plays many games on all cores. Each game has its own seed, so the results do not depend on how many there are."""

import os
import signal
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import chain, repeat

from inkref.lab.bench import Table
from inkref.lab.result import Result

GAMES_PER_BATCH = 20  # enough to hide the cost of passing results back, and few enough for a smooth progress bar
MOST_GAMES = 1_000_000


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def playing(table: Table, games: int, seed: int = 0, jobs: int | None = None) -> Iterator[Iterator[Result]]:
    """The games' results, in order. Workers start on entry, so enter before starting any thread."""
    seeds = range(seed * MOST_GAMES, seed * MOST_GAMES + games)
    batches = [seeds[first : first + GAMES_PER_BATCH] for first in range(0, games, GAMES_PER_BATCH)]
    jobs = min(jobs or cores(), len(batches), 61)  # Windows allows no more
    if jobs == 1:
        yield map(table.result, seeds)
        return
    # Ctrl-C is left to this process, which then calls off the batches not yet begun.
    pool = ProcessPoolExecutor(jobs, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield chain.from_iterable(pool.map(_play_batch, repeat(table), batches))
    finally:
        pool.shutdown(cancel_futures=True)


def _play_batch(table: Table, seeds: range) -> list[Result]:
    return [table.result(seed) for seed in seeds]
