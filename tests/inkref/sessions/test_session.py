import errno
import json
import os
import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest
import shapely

from engine.draw import moves
from engine.errors import Refusal, RulesError
from inkref.games.draw.sight import Sight
from inkref.games.draw.taps import Begin
from inkref.referee.calls import Look
from inkref.referee.course import StaleTap
from inkref.sessions import folder
from inkref.sessions.errors import SessionError
from inkref.sessions.live import LiveGame
from inkref.sessions.session import Session
from tests.inkref.sessions.killed import PICTURE, PLAN, kill_repeatedly
from tools.games.table import PlainBoard
from tools.render.drawings import draw, territory

DOT = {"shape": {"type": "Polygon", "coordinates": [[[40, 5], [43, 5], [43, 8], [40, 5]]]}}


@pytest.fixture
def path(tmp_path):
    """A game of three taps."""
    folder.create(path := tmp_path / "jeu à deux", "draw", PLAN)
    with Session(path) as session:
        session.tap(Begin(("Zoë", "Bo")))
        session.tap({"kind": "play_object", "seat": 0, "card": "Dot", "outline": DOT})
        session.tap(moves.EndTurn(0))
    return path


def test_a_resumed_game_is_the_same_game_and_undo_is_a_new_entry(path):
    before = (path / "log.jsonl").read_bytes()
    with Session(path) as session:
        assert session.course.record.seat == 1
        session.tap({"kind": "undo"})
        session.tap({"kind": "correct", "target": "object-1", "power": 7})
        view = session.snapshot.view(None)
    with Session(path) as session:
        assert session.snapshot.view(None) == view
        assert [entry.origin for entry in session.course.entries] == ["tap", "tap", "tap", "correction", "correction"]
    assert (view["table"]["to_move"], (path / "log.jsonl").read_bytes()[: len(before)]) == (0, before)


def test_a_log_cut_off_anywhere_resumes_from_its_last_whole_entry(path):
    whole = (path / "log.jsonl").read_bytes()
    last = whole.rindex(b"\n", 0, -1) + 1
    for ending in [whole[last:cut] for cut in range(last, len(whole) - 1, 23)] + [b"\0" * 40 + whole[-9:]]:
        (path / "log.jsonl").write_bytes(whole[:last] + ending)
        with Session(path) as session:
            session.tap(moves.EndTurn(0))
        assert [entry.number for entry in folder.read(path).entries] == [1, 2, 3]


@pytest.mark.parametrize("resave", [lambda it: b"\xef\xbb\xbf" + it.replace(b"\n", b"\r\n"), bytes.rstrip])
def test_a_session_that_an_editor_has_saved_goes_on(path, resave):
    for name in "log.jsonl", "session.json":
        (path / name).write_bytes(resave((path / name).read_bytes()))
    with Session(path) as session:
        session.tap(moves.EndTurn(1))
    assert len(folder.read(path).entries) == 4


def test_damage_in_the_middle_is_named_and_nothing_is_cut(path):
    lines = (path / "log.jsonl").read_bytes().splitlines(keepends=True)
    for damaged in [lines[0], lines[1][:50] + b"\n", lines[2]], [lines[0], lines[2]]:
        (path / "log.jsonl").write_bytes(b"".join(damaged))
        with pytest.raises(SessionError, match="damaged at line 2"):
            Session(path)
        assert (path / "log.jsonl").read_bytes() == b"".join(damaged)


def test_any_value_changed_in_a_session_gives_a_game_or_a_plain_error(path):
    dice, refused = Random(0), 0
    originals = {name: (path / name).read_text() for name in ("log.jsonl", "session.json")}
    for trial in range(200):
        name = list(originals)[trial % 2]
        records = [json.loads(line) for line in (originals[name].splitlines() if trial % 2 == 0 else [originals[name]])]
        holder = dice.choice(records)
        while (
            isinstance(holder[key := dice.choice(_keys(holder))], list | dict) and holder[key] and dice.random() < 0.85
        ):
            holder = holder[key]
        holder[key] = dice.choice([None, -1, 7, 1e300, "", "x", [], {}, True])
        (path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        try:
            folder.read(path).course()
        except SessionError:
            refused += 1
        (path / name).write_text(originals[name])
    assert 100 < refused < 200


def _keys(holder):
    return list(holder) if isinstance(holder, dict) else range(len(holder))


def test_a_newer_format_is_refused_by_name(path):
    header = json.loads((path / "session.json").read_text())
    (path / "session.json").write_text(json.dumps(header | {"version": 2, "new": 1}))
    with pytest.raises(SessionError, match="version 2 session, and this inkref reads 1"):
        folder.read(path)


def test_a_folder_in_use_for_something_else_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(SessionError, match="left alone"):
        folder.create(tmp_path, "draw", PLAN)
    with pytest.raises(SessionError, match="not a session"):
        Session(tmp_path)
    assert [each.name for each in tmp_path.iterdir()] == ["notes.txt"]


def test_two_processes_cannot_write_one_session(path):
    code = "import sys, filelock; lock = filelock.FileLock(sys.argv[1]); lock.acquire(); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code, path / ".lock"], stdin=-1, stdout=-1) as other:
        other.stdout.readline()
        with pytest.raises(SessionError, match="being played in another"):
            Session(path)
        assert len(folder.read(path).entries) == 3
        other.communicate(b"\n")
    with Session(path), pytest.raises(SessionError, match="being played in another"):
        Session(path)


def test_with_a_full_disk_nothing_is_announced_and_play_goes_on_once_there_is_room(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    folder.create(path := tmp_path / "game", "draw", PLAN)
    board = PlainBoard()
    board.inks = [territory((20, 30), "red").body, territory((70, 30), "blue").body]
    with Session(path) as session:
        monkeypatch.setattr(os, "fsync", full)
        session.see(board.look()._replace(picture=PICTURE))
        with pytest.raises(SessionError, match="No space left"):
            session.tap(Begin(("Ana", "Bo")))
        assert (session.snapshot.entries, folder.read(path).entries) == ((), ())
        monkeypatch.undo()
        session.judge()
        assert (session.snapshot.trouble, len(session.course.record.seats)) == (None, 2)
    stored = folder.read(path)
    assert stored.frame(stored.entries[0].frame).shape == PICTURE.shape


def test_on_resuming_the_board_is_compared_with_the_log(tmp_path):
    folder.create(path := tmp_path / "game", "draw", PLAN)
    board = PlainBoard()
    board.inks = [territory((20, 30), "red").body, territory((70, 30), "blue").body]
    with Session(path) as session:
        session.see(board.look())
        session.tap(Begin())
    board.inks = [board.inks[0], draw("bomb", (32, 30), "red", size_cm=4).body]
    with Session(path) as session:
        session.see(board.look(first=True))
        assert [question.topic for question in session.snapshot.questions] == ["card", "missing"]


def test_no_announced_entry_is_lost_to_a_kill(tmp_path):
    announced, lost = kill_repeatedly(tmp_path, kills=12)
    assert (announced >= 12, lost) == (True, 0)


def test_a_doubled_tap_is_applied_once_and_is_on_disk_before_it_is_heard(path):
    heard = []
    with LiveGame(path) as game:
        game.listen(lambda snapshot: heard.append((len(snapshot.entries), len(folder.read(path).entries))))
        version = game.snapshot.version
        first, second = (game.tap({"kind": "undo"}, version=version) for _ in range(2))
        assert first.result().version == 4
        with pytest.raises(StaleTap):
            second.result()
    assert set(heard) == {(4, 4)}
    with pytest.raises(SessionError, match="closed"):
        game.tap({"kind": "undo"})


@pytest.mark.parametrize(
    "tap",
    [
        {},
        {"kind": "begun"},
        {"kind": "begin"},
        {"kind": "end_turn", "seat": 0},
        {"kind": "renamed", "seat": 9, "name": "x"},
        {"kind": "renamed", "seat": 0, "name": "bo"},
        {"kind": "renamed", "seat": 0, "name": "x" * 99},
        {"kind": "choose_card", "seat": -1, "card": "Dot"},
        {"kind": "choose_card", "seat": 1, "card": "Moon"},
        {"kind": "merge", "target": "object-1", "other": "object-1"},
        {"kind": "merge", "target": "object-1", "other": "territory-0"},
        {"kind": "split", "target": "object-1", "area": DOT, "card": "Dot"},
        {"kind": "play_object", "seat": 1, "card": "Dot", "outline": None},
        {"kind": "correct", "target": "object-1", "outline": {"shape": shapely.box(0, 0, 1e9, 1e9).__geo_interface__}},
        {"kind": "add_object", "owner": 1, "card": "Dot", "outline": {"shape": {"type": "Polygon", "coordinates": []}}},
    ],
)
def test_a_bad_tap_is_refused_and_changes_nothing(path, tap):
    with Session(path) as session, pytest.raises(RulesError):
        session.tap(tap)
    assert len(folder.read(path).entries) == 3


@pytest.mark.parametrize("fault", [{"players": 9}, {"board_cm": (1e9, 45)}, {"spot_cm": (1e300, 0, 0, 0)}])
def test_a_plan_that_makes_no_sense_is_refused_before_a_folder_is_made(tmp_path, fault):
    with pytest.raises(Refusal):
        folder.create(tmp_path / "game", "draw", replace(PLAN, **fault))
    assert not list(tmp_path.iterdir())


def test_a_sight_that_cannot_be_judged_leaves_the_game_playable_by_hand(path):
    with Session(path) as session:
        session.see(Look(Sight(strokes=(None,)), None))
        assert "by hand" in session.snapshot.trouble
        session.tap(moves.EndTurn(1))
        assert session.course.record.seat == 0
