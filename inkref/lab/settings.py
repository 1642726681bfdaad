"""Turns what is set and varied into the settings to try, each with its table."""

import math
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from itertools import product
from typing import Any, NamedTuple

from cards.draw.forms import as_whole, plain
from inkref.errors import RequestError
from inkref.lab.bench import Bench, Request, Table
from inkref.lab.result import Bot

MOST_SETTINGS = 64
MOST_PLAYERS = 8  # in any game
MISSPELT_ABOVE = 0.85  # how alike, by difflib: a letter more or less

Setting = dict[str, Any]


class Trial(NamedTuple):
    setting: Setting  # what was set or varied, as it was given
    bots: tuple[Bot, ...]
    table: Table


class UsageError(RequestError):
    """On the command line, this is wrong usage."""


def typed_choices(fixed: Sequence[str], varied: Sequence[str]) -> list[tuple[str, list[str]]]:
    """From `--set NAME=VALUE` and `--vary NAME=A,B`."""
    choices = []
    for flag, texts in (("--set", fixed), ("--vary", varied)):
        for text in texts:
            name, _, values = text.partition("=")
            # Where a comma is the decimal sign, semicolons part the values.
            parts = [values] if flag == "--set" else values.split(";" if ";" in values else ",")
            if not name.strip() or not all(part.strip() for part in parts):
                example = "refill=yes" if flag == "--set" else "territory_gap_cm=20,30,40"
                raise UsageError(f"{flag} needs a name and a value, as in {flag} {example}, not {text!r}.")
            choices.append((name, [part.strip() for part in parts]))
    return choices


def settings(choices: Iterable[tuple[str, Sequence[Any]]]) -> list[Setting]:
    """Every combination of the values. A card's field, as in Fridge.power, keeps the spelling that it was given."""
    named: dict[str, Sequence[Any]] = {}
    for name, values in choices:
        if plain(name) in map(plain, named):
            raise UsageError(f"{name} is given twice. Keep one.")
        named[name.strip() if "." in name else plain(name)] = values
    if (count := math.prod(map(len, named.values()))) > MOST_SETTINGS:
        raise UsageError(f"That makes {count} settings, and the limit is {MOST_SETTINGS}. Vary fewer at once.")
    return [dict(zip(named, values, strict=True)) for values in product(*named.values())]


def trials(
    bench: Bench, tried: list[Setting], players: int, bots: str | Sequence[str], inputs: Mapping[str, Any]
) -> list[Trial]:
    """Every setting is checked here, before any is played. `inputs` that are None take the bench's defaults."""
    given = {name: value for name, value in inputs.items() if value is not None}
    if needless := sorted(given.keys() - bench.inputs.keys()):
        raise UsageError(f"This game takes no {' or '.join(needless)}. Leave it out.")
    found = []
    for setting in tried:
        changes = dict(setting)
        if "preset" in changes:
            if "rules" in changes or "rules" in given:
                raise UsageError("A preset takes the place of the rules. Give one or the other.")
            changes["rules"] = changes.pop("preset")
        seats = _seats(bots, changes.pop("players", players))
        chosen = {name: changes.pop(name, given.get(name, default)) for name, default in bench.inputs.items()}
        for name in changes:  # the game knows its house rules, but could not suggest the lab's own names
            if like := get_close_matches(name, ["players", "preset", *bench.inputs], 1, MISSPELT_ABOVE):
                raise UsageError(f"There is no setting called {name}. Did you mean {like[0]}?")
        found.append(Trial(setting, seats, bench.table(Request(seats, chosen, changes, len(tried) > 1))))
    return found


def _seats(bots: str | Sequence[str], players: object) -> tuple[Bot, ...]:
    try:
        count = as_whole(players, 2, MOST_PLAYERS)
    except ValueError as error:
        raise RequestError(f"players: {error}") from None
    kinds = bots.split(",") if isinstance(bots, str) else bots if isinstance(bots, Sequence) else ()
    names = [plain(str(kind)) for kind in kinds]
    if len(names) not in (1, count) or not set(names) <= set(Bot):
        raise UsageError(f"For the bots, give sensible or random, once or for each of {count} seats.")
    return tuple(map(Bot, names * (count // len(names))))
