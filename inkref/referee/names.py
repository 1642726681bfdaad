"""Players' names, in either game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from engine.errors import Refusal

LONGEST_NAME = 24


@dataclass(frozen=True)
class Renamed:
    seat: int
    name: str
    kind: Literal["renamed"] = "renamed"


def is_name(text: str) -> bool:
    return bool(text.strip()) and len(text) <= LONGEST_NAME and text.isprintable()


def check_names(names: Sequence[str], rule: str) -> None:
    if not all(map(is_name, names)):
        raise Refusal(rule, f"A name is 1 to {LONGEST_NAME} characters, on one line.")
    if len({name.strip().casefold() for name in names}) < len(names):
        raise Refusal(rule, "Two players have the same name. Add an initial to one.")
