"""`inkref playtest`: bots play, and the results are reported."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from calibration.writing import check_output, write_output
from inkref.cli.output import ForceOption, JsonOption, answer
from inkref.games import GAMES, spec_for
from inkref.lab.lab import MOST_GAMES, playing
from inkref.lab.result import Result
from inkref.lab.settings import MOST_PLAYERS, UsageError, settings, trials, typed_choices
from inkref.lab.text import Finding, as_comparison, as_record, as_text
from inkref.playtesting import bench_for


def run(
    game: Annotated[str, typer.Argument(metavar="GAME", help=f"{' or '.join(GAMES)}.")],
    games: Annotated[int, typer.Option(metavar="N", min=1, max=MOST_GAMES, help="For each setting.")] = 1000,
    players: Annotated[int, typer.Option(metavar="N", min=2, max=MOST_PLAYERS, help="Draw! seats up to 6.")] = 3,
    rules: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="classic, revised (Draw!'s default) or a house-rule file.")
    ] = None,
    deck: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help="For Draw!: standard (the default), kitchen-sink, or YAML or CSV."),
    ] = None,
    size: Annotated[str | None, typer.Option(metavar="WxH", help="The Draw! board, 90x60 cm unless given.")] = None,
    bots: Annotated[
        str, typer.Option(metavar="KIND", help="sensible or random, or one for each seat with commas.")
    ] = "sensible",
    fixed: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a house rule, or a CARD.FIELD.")
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=A,B,C",
            help="Compare values of a house rule, a CARD.FIELD, or players, rules, deck, size or boost.",
        ),
    ] = None,
    chart: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a chart to this .svg or .pdf file.")] = None,
    force: ForceOption = False,
    all_cards: Annotated[bool, typer.Option("--all-cards", help="List every card, not just the extremes.")] = False,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="The same seed gives the same games.")] = 0,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Processes to use. All cores unless given.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Let bots play Draw! or Creature Battles, and report on length and balance."""
    if chart and not (chart.suffix.lower() in (".svg", ".pdf") and chart.parent.is_dir()):
        raise typer.BadParameter("Give a .svg or .pdf file in a folder that exists.", param_hint="--chart")
    game, inputs = game.casefold(), {"rules": rules, "deck": deck, "size": size}
    try:
        bench = bench_for(game)
        tried = trials(bench, settings(typed_choices(fixed or [], vary or [])), players, bots, inputs)
    except UsageError as error:
        raise typer.BadParameter(str(error)) from None
    if chart:
        check_output(chart, force=force)
    facts = {"games": f"{games} games", "players": f"{players} players"}
    facts |= {name: f"{name} {inputs[name] or default}" for name, default in bench.inputs.items()}
    varied = {"rules" if name == "preset" else name for name in tried[0].setting}
    heading = f"{spec_for(game).title}: {', '.join(fact for name, fact in facts.items() if name not in varied)}"
    heading += f", {bots} bots"
    if not as_json:
        print(f"{heading}. In brackets, 95% confidence intervals.")
    findings = []
    for number, trial in enumerate(tried, 1):
        with playing(trial.table, games, seed, jobs) as results:
            played = list(_with_progress(results, games, f"Setting {number} of {len(tried)}"))
        findings.append(Finding.of(bench, trial, played))
        answer(as_record(findings[-1], game, seed), as_text(findings[-1], all_cards), as_json)
    if len(findings) > 1 and not as_json:
        print(as_comparison(findings))
    if chart:
        from inkref.lab.chart import chart as draw_chart

        write_output(chart, draw_chart(heading, findings, chart.suffix.lower()), force=force)


def _with_progress(results: Iterator[Result], games: int, title: str) -> Iterator[Result]:
    if not sys.stderr.isatty():
        return results
    from rich.console import Console
    from rich.progress import track

    return iter(track(results, title, total=games, console=Console(stderr=True), transient=True))
