"""What every command does with its words before it runs, and how its help shows its arguments."""

from typing import Any

from typer.core import TyperArgument, TyperCommand

LENGTH_OPTIONS = (
    "--size",
    "--size-tolerance",
    "--marker-bar",
    "--marker-distance",
    "--range",
    "--with",
    "--width",
    "--height",
    "--length",
)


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
    from calibration.size import continues_length  # it brings NumPy, which --help should not wait for

    joined: list[str] = []
    in_length = False
    for word in words:
        if in_length and continues_length(joined[-1], word):
            joined[-1] += f" {word}"
            continue
        flag, equals, _ = word.partition("=")
        in_length = (bool(joined) and joined[-1] in LENGTH_OPTIONS) or (bool(equals) and flag in LENGTH_OPTIONS)
        joined.append(word)
    return joined
