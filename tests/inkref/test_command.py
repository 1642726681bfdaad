import json
import subprocess
import sys

import pytest

from inkref.cli.command import whole_lengths


def inkref(*words):
    return subprocess.run([sys.executable, "-m", "inkref", *words], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("a.jpg --size 48x36 in", ["a.jpg", "--size", "48x36 in"]),
        ("--size 1.2 X 0,9 m a.jpg", ["--size", "1.2 X 0,9 m", "a.jpg"]),
        ("--size=4ft by 3ft 0", ["--size=4ft by 3ft", "0"]),
        ("--size 47 1/2 x35 1/2in --json", ["--size", "47 1/2 x35 1/2in", "--json"]),
        ("--size 120x90 0", ["--size", "120x90", "0"]),
        ("--size 120x90 x1.jpg in", ["--size", "120x90", "x1.jpg", "in"]),
        ("--range red-1=5 in red-1 blue-1", ["--range", "red-1=5 in", "red-1", "blue-1"]),
        ("--out in m", ["--out", "in", "m"]),
    ],
)
def test_a_length_needs_no_quotes_round_its_spaces(typed, words):
    assert whole_lengths(typed.split()) == words


def test_a_command_that_fails_says_why_in_json_too():
    done = inkref("playtest", "creatures", "--rules", "revised", "--json")
    assert done.returncode == 1
    assert "neither a preset (classic)" in json.loads(done.stdout)["error"]


def test_help_gives_arguments_as_they_are_typed():
    usage, *rest = inkref("dispute", "-h").stdout.splitlines()
    assert usage == "Usage: inkref dispute [OPTIONS] PHOTO ATTACKER... TARGET"
    assert any(line.startswith("  --marker-bar LENGTH") for line in rest)


def test_the_version_is_told():
    assert inkref("--version").stdout.startswith("inkref 0.")
