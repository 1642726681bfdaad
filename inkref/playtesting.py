"""`inkref.playtest`: the playtest lab, for Python programs."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from cards.draw.deck import DeckSource
from cards.draw.house_rules import RulesSource
from inkref.arguments import whole
from inkref.errors import RequestError
from inkref.games import GAMES, spec_for
from inkref.lab.bench import Bench
from inkref.lab.lab import MOST_GAMES, playing
from inkref.lab.settings import MOST_SETTINGS, UsageError, settings, trials
from inkref.lab.text import Finding, as_record


def playtest(
    game: str,
    *,
    games: int = 1000,
    players: int = 3,
    rules: RulesSource | None = None,
    deck: DeckSource | None = None,
    size: str | Sequence[float] | None = None,
    bots: str | Sequence[str] = "sensible",
    vary: Mapping[str, Iterable[Any]] | None = None,
    seed: int = 0,
    jobs: int = 1,
) -> list[dict[str, Any]]:
    """One report for each setting, as `inkref playtest --json` prints them.

    More `jobs` start processes, which on macOS and Windows needs the caller's `if __name__ == "__main__"`.
    """
    games, seed, jobs = whole("games", games, 1, MOST_GAMES), whole("seed", seed, 0), whole("jobs", jobs, 1)
    bench, records = bench_for(game), []
    for trial in trials(bench, settings(_choices(vary)), players, bots, {"rules": rules, "deck": deck, "size": size}):
        with playing(trial.table, games, seed, jobs) as results:
            record = as_record(Finding.of(bench, trial, list(results)), game, seed)
        records.append(json.loads(json.dumps(record | {"setting": None})) | {"setting": trial.setting})
    return records


def bench_for(game: str) -> Bench:
    if not isinstance(game, str) or game not in GAMES:
        raise UsageError(f"There is no game called {game!r:.40}. Give {' or '.join(GAMES)}.")
    spec = spec_for(game)
    if spec.playtest is None:
        raise RequestError(f"No bot plays {spec.title}, so it cannot be playtested.")
    return spec.playtest


def _choices(vary: object) -> list[tuple[str, list[Any]]]:
    wrong = RequestError("vary is a mapping from a name to a list of its values, as in {'hand_size': [4, 5]}.")
    if not isinstance(vary, Mapping | None):
        raise wrong
    choices = []
    for name, values in (vary or {}).items():
        if not isinstance(name, str) or not isinstance(values, Iterable) or isinstance(values, str | bytes | Mapping):
            raise wrong
        if not (listed := list(islice(values, MOST_SETTINGS + 1))):
            raise wrong
        choices.append((name, listed))
    return choices
