"""What a release has promised: the names in the user docs or in stored files, and files that it wrote.

`promised/names.txt` loses a line only with an upgrade step in CHANGELOG.md, and the other files there are never made
again. Routes and taps are the page's own, and are not promised.
`python -m tests.inkref.test_promises` adds today's names to the list.
"""

import io
import json
import tempfile
from contextlib import chdir, redirect_stdout, suppress
from dataclasses import fields
from inspect import signature
from pathlib import Path
from typing import get_args

import pytest
import typer

import inkref
from calibration.file import load
from cards.draw.deck import load_deck
from cards.draw.house_rules import load_creature_rules, load_rules
from cards.playing.taught import load_lessons
from engine.draw.cards import Card, Kind
from engine.draw.options import Options, Victory
from inkref.cli.main import COMMANDS, build
from inkref.games import GAMES, spec_for
from inkref.sessions import folder
from inkref.table.draft import read_draft

pytestmark = pytest.mark.slow

PROMISED = Path(__file__).with_name("promised")
SAMPLES = Path(__file__).parents[2] / "sample_frames"
BOARD = [SAMPLES / "dispute.jpg", "--size", "120x90"]
RUNS = {
    "measure": BOARD,
    "dispute": [*BOARD, "red-3", "blue-1", "--no-picture"],
    "look": BOARD[:1],
    "calibrate": BOARD,
    "doctor": BOARD,
    "watch": BOARD,
    "cards": [max((SAMPLES / "creature-battles" / "frames").iterdir())],
    "battle": ["KS,8H,JD", "9D,10H,7C"],
    "replay": ["draw", "--log-only"],
    "playtest": ["draw", "--games", "1", "--players", "2"],
    "print deck": ["--deck", PROMISED / "deck.yaml"],
    "print markers": [],
}


def flags():
    for name in COMMANDS:
        command = typer.main.get_command(build(name.split()))
        for word in name.split():
            command = command.commands[word]
        yield from (f"flag {name} {flag}" for option in command.params for flag in option.opts if flag[0] == "-")


def json_fields():
    def paths(value, above):
        for item in value if isinstance(value, list) else ():
            yield from paths(item, above)
        for key, item in value.items() if isinstance(value, dict) else ():
            if not key.isdecimal():
                yield f"{above}{key}"
                yield from paths(item, f"{above}{key}.")

    for name, words in RUNS.items():
        printed = io.StringIO()
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch), redirect_stdout(printed), suppress(SystemExit):
            build(name.split())([*name.split(), *map(str, words), "--json"])
        yield from paths(list(map(json.loads, printed.getvalue().splitlines())), f"json {name} ")


def records():
    for game in GAMES:
        referee = spec_for(game).referee
        yield from (f"record {game} plan {field.name}" for field in fields(referee.plan_type))
        for kind in get_args(referee.call_type):
            yield from (f"record {game} {kind.kind} {field.name}" for field in fields(kind))


def functions():
    yield from (f"api {name}" for name in inkref.__all__)
    for function in inkref.measure, inkref.rule, inkref.read_cards, inkref.Game.draw, inkref.Game.creatures:
        yield from (f"api {function.__qualname__} {name}" for name in signature(function).parameters)


KINDS = {"flag": flags, "json": json_fields, "record": records, "api": functions}


def promised_names():
    return (PROMISED / "names.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("kind", KINDS)
def test_no_promised_name_is_gone(kind):
    promised = {line for line in promised_names() if line.startswith(f"{kind} ")}
    assert promised
    assert promised - set(KINDS[kind]()) == set()


@pytest.mark.parametrize("game", GAMES)
def test_a_version_1_session_still_tells_the_same_game(game):
    stored = folder.read(PROMISED / game)
    course = stored.course()
    [winner] = course.referee.winners(course.record)
    assert f"{winner} wins" in stored.entries[-1].said[-1]


def test_version_1_files_still_open():
    assert load(PROMISED / "draw" / "calibration.yaml").size.sides_cm.tolist() == [60, 45]
    assert load_deck(PROMISED / "deck.yaml").cards[0] == Card("Gnome", Kind.OBJECT, 3, 4.5, 6, 4, 2, "A beard.", 12)
    assert load_rules(PROMISED / "rules.yaml") == Options(victory=Victory.LAST_TERRITORY, territory_gap_cm=30)
    assert load_creature_rules(PROMISED / "creature-rules.yaml").regrow
    assert [lesson.code for lesson in load_lessons(PROMISED / "taught.json")] == ["QH"]
    assert read_draft(PROMISED / "setup.json").choices["draw"]["players"] == 3


if __name__ == "__main__":
    names = {*promised_names(), *(name for kind in KINDS.values() for name in kind())}
    (PROMISED / "names.txt").write_text("".join(f"{name}\n" for name in sorted(names)), "utf-8")
