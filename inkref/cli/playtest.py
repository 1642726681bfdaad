"""`inkref playtest`: bots play, and the results are reported."""

import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from calibration.size import parse_size
from calibration.writing import write_whole
from cards.draw.forms import as_choice, as_whole
from cards.draw.house_rules import CREATURES_PRESET, load_creature_rules, load_rules
from engine.draw.options import DEFAULT_PRESET
from inkref.cli.output import JsonOption, answer
from inkref.errors import RequestError
from inkref.lab.creature_games import CreatureTable
from inkref.lab.lab import MOST_GAMES, playing
from inkref.lab.report import summarise
from inkref.lab.result import Bot, Result
from inkref.lab.settings import options_for, settings
from inkref.lab.text import Finding, as_comparison, as_record, as_text

if TYPE_CHECKING:
    from inkref.lab.draw_games import DrawTable

DEFAULT_SIZE = "90x60"
MOST_PLAYERS = 8


class Game(StrEnum):
    DRAW = "draw"
    CREATURES = "creatures"


def run(
    game: Annotated[Game, typer.Argument(metavar="GAME", case_sensitive=False, help="draw or creatures.")],
    games: Annotated[int, typer.Option(metavar="N", min=1, max=MOST_GAMES, help="For each setting.")] = 1000,
    players: Annotated[int, typer.Option(metavar="N", min=2, max=MOST_PLAYERS, help="Draw! seats up to 6.")] = 3,
    rules: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="classic, revised (Draw!'s default) or a house-rule file.")
    ] = None,
    deck: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A Draw! deck file. The standard deck unless given.")
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help=f"The Draw! board, {DEFAULT_SIZE} cm unless given.")
    ] = None,
    bots: Annotated[
        str, typer.Option(metavar="KIND", help="sensible or random, or one for each seat with commas.")
    ] = "sensible",
    fixed: Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a house rule.")] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=A,B,C", help="Compare values of a house rule, or of players, size or boost."),
    ] = None,
    chart: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a chart to this .svg or .pdf file.")] = None,
    all_cards: Annotated[bool, typer.Option("--all-cards", help="List every card, not just the extremes.")] = False,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="The same seed gives the same games.")] = 0,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Processes to use. All cores unless given.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Let bots play Draw! or Creature Battles, and report on length and balance."""
    if game == Game.CREATURES and (deck or size):
        raise typer.BadParameter("--deck and --size are for Draw!. Creature Battles uses ordinary cards.")
    if chart and not (chart.suffix.lower() in (".svg", ".pdf") and chart.parent.is_dir()):
        raise typer.BadParameter("Give a .svg or .pdf file in a folder that exists.", param_hint="--chart")
    try:
        tried = settings(fixed or [], vary or [])
    except RequestError as error:
        raise typer.BadParameter(str(error)) from None
    # Every setting is checked before any is played.
    tables = _tables(game, tried, players, bots, rules, deck, size or DEFAULT_SIZE)
    name = "Draw!" if game == Game.DRAW else "Creature Battles"
    facts = [] if "players" in tried[0] else [f"{players} players"]
    if game == Game.DRAW:
        facts += [
            f"{rules or DEFAULT_PRESET} rules",
            *([] if "size" in tried[0] else [f"board {size or DEFAULT_SIZE}"]),
        ]
    heading = f"{name}: {', '.join([f'{games} games', *facts, f'{bots} bots'])}"
    if not as_json:
        print(f"{heading}. In brackets, 95% confidence intervals.")
    findings = []
    for number, (setting, table) in enumerate(zip(tried, tables, strict=True), 1):
        with playing(table, games, seed, jobs) as results:
            report = summarise(list(_with_progress(results, games, f"Setting {number} of {len(tables)}")))
        spread = table.spread(table.boost) if not isinstance(table, CreatureTable) and table.boost else None
        findings.append(Finding(setting, report, spread))
        record = {"game": game, **as_record(findings[-1]), "players": len(table.bots), "bots": table.bots, "seed": seed}
        answer(record, as_text(findings[-1], all_cards), as_json)
    if len(findings) > 1 and not as_json:
        print(as_comparison(findings))
    if chart:
        from inkref.lab.chart import chart as draw_chart

        write_whole(chart, draw_chart(heading, findings, chart.suffix.lower()))


def _tables(
    game: Game, tried: list[dict[str, str]], players: int, bots: str, rules: str | None, deck: Path | None, size: str
) -> "list[CreatureTable | DrawTable]":
    tables: list[CreatureTable | DrawTable] = []
    for setting in map(dict, tried):
        seats = _seats(bots, as_whole(setting.pop("players", players), 2, MOST_PLAYERS))
        if game == Game.DRAW:
            tables.append(_draw_table(seats, setting, rules or DEFAULT_PRESET, deck, size, len(tried) > 1))
        else:
            base = load_creature_rules(rules or CREATURES_PRESET)
            tables.append(CreatureTable(seats, options_for(base, setting, False)))
        next(tables[-1].steps(0))  # the deal refuses a mix that makes no sense
    return tables


def _draw_table(
    seats: tuple[Bot, ...], setting: dict[str, str], rules: str, deck: Path | None, size: str, idle_ok: bool
) -> "DrawTable":
    # Imported here because geometry takes as long to load as hundreds of creature games take to play.
    from cards.draw.deck import load_deck
    from inkref.lab.draw_games import Boost, DrawTable

    board = parse_size(setting.pop("size", size))
    boost = as_choice(setting.pop("boost", "none"), ["none", *Boost])
    options, board_cm = options_for(load_rules(rules), setting, idle_ok), (board.width_cm, board.height_cm)
    return DrawTable(seats, options, load_deck(deck).cards, board_cm, None if boost == "none" else Boost(boost))


def _seats(bots: str, players: int) -> tuple[Bot, ...]:
    names = [name.strip().casefold() for name in bots.split(",")]
    if len(names) not in (1, players) or not set(names) <= set(Bot):
        raise typer.BadParameter(f"Give sensible or random, once or for each of {players} seats.", param_hint="--bots")
    return tuple(map(Bot, names * (players // len(names))))


def _with_progress(results: Iterator[Result], games: int, title: str) -> Iterator[Result]:
    if not sys.stderr.isatty():
        return results
    from rich.console import Console
    from rich.progress import track

    return iter(track(results, title, total=games, console=Console(stderr=True), transient=True))
