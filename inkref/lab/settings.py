"""Turns `--set` and `--vary` into the settings to try."""

import math
from collections.abc import Sequence
from itertools import product

from cards.draw.forms import plain
from cards.draw.house_rules import AnyOptions, with_rules
from inkref.errors import RequestError

MOST_SETTINGS = 64


def settings(fixed: Sequence[str], varied: Sequence[str]) -> list[dict[str, str]]:
    """Every combination of the varied values, each with the fixed ones. Both are typed as NAME=VALUE."""
    choices: dict[str, list[str]] = {}
    for flag, texts in (("--set", fixed), ("--vary", varied)):
        for text in texts:
            name, _, values = text.partition("=")
            # Where a comma is the decimal sign, semicolons part the values.
            parts = [values] if flag == "--set" else values.split(";" if ";" in values else ",")
            if not name.strip() or not all(part.strip() for part in parts):
                example = "refill=yes" if flag == "--set" else "territory_gap_cm=20,30,40"
                raise RequestError(f"{flag} needs a name and a value, as in {flag} {example}, not {text!r}.")
            if plain(name) in choices:
                raise RequestError(f"{name} is given twice. Keep one.")
            choices[plain(name)] = [part.strip() for part in parts]
    if (count := math.prod(map(len, choices.values()))) > MOST_SETTINGS:
        raise RequestError(f"That makes {count} settings, and the limit is {MOST_SETTINGS}. Vary fewer at once.")
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def options_for(base: AnyOptions, setting: dict[str, str], idle_ok: bool) -> AnyOptions:
    return with_rules(base, setting, idle_ok, "The command line")
