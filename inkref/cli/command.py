"""What every command does with its words before it runs, and how its help shows its arguments."""

import re
from typing import Any

from typer.core import TyperArgument, TyperCommand

LENGTH_OPTIONS = ("--size", "--size-tolerance", "--marker-bar", "--marker-distance", "--range")
_UNIT = re.compile(r"(mm|cm|m|in|inch|inches|ft|foot|feet|(milli|centi)?met(er|re)s?)\.?", re.IGNORECASE)
_FRACTION = re.compile(rf"\d+/\d+({_UNIT.pattern})?", re.IGNORECASE)
_STARTS_WITH_TIMES = re.compile(rf"([x×]|by)([\d.,]+({_UNIT.pattern})?)?", re.IGNORECASE)


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, whole_lengths(args))

    # Typer would show Python's types here, as in "{PHOTO...}... <list[Path]>".
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(str(it.metavar) for it in self.params if isinstance(it, TyperArgument))]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        arguments = [it for it in self.params if isinstance(it, TyperArgument)]
        sections = {
            "Arguments": [(it.metavar, it.help or "") for it in arguments],
            "Options": [it.get_help_record(ctx) for it in self.get_params(ctx) if it not in arguments],
        }
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)


def whole_lengths(words: list[str]) -> list[str]:
    """Joins what the shell split at the spaces in `--size 48 x 36 in`, which would otherwise be taken for cm."""
    joined: list[str] = []
    in_length = False
    for word in words:
        if in_length and _goes_on(joined[-1], word):
            joined[-1] += f" {word}"
            continue
        flag, equals, _ = word.partition("=")
        in_length = (bool(joined) and joined[-1] in LENGTH_OPTIONS) or (bool(equals) and flag in LENGTH_OPTIONS)
        joined.append(word)
    return joined


def _goes_on(length: str, word: str) -> bool:
    """A bare number joins only after an x, since it may be a camera's."""
    if length.lower().endswith(("x", "×", "by")):
        return word[:1].isdigit()
    return any(part.fullmatch(word) for part in (_UNIT, _FRACTION, _STARTS_WITH_TIMES))
