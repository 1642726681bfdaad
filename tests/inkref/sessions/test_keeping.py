"""What a session keeps besides its log, who can read it, and what becomes of it when it is exported or filmed."""

import gc
import json
import shutil
import sys
import zipfile
from collections import namedtuple
from queue import Queue

import cv2
import numpy as np
import pytest
from PIL import Image, ImageSequence

from inkref.games import GAMES
from inkref.games.draw.sight import Sight
from inkref.referee.calls import Look
from inkref.referee.course import Answer
from inkref.sessions import bots, folder, video
from inkref.sessions.errors import SessionError
from inkref.sessions.live import LiveGame
from inkref.sessions.replay import replay
from inkref.sessions.session import Session
from inkref.table.reels import Shelf
from tests.inkref import tiny_game
from tests.inkref.sessions.killed import PLAN
from tests.inkref.tiny_game import Plan, Take
from vision.sources.frames import Frame, Source

Usage = namedtuple("Usage", "free")


def matches(count):
    return np.full((48, 64, 3), 10 * count, np.uint8)


class Counted(Source):
    name, live = "matches", False

    def __init__(self, *counts):
        self._counts = counts

    def __iter__(self):
        return (Frame(float(t), matches(count)) for t, count in enumerate(self._counts))

    def close(self):
        pass


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setitem(GAMES, "matches", tiny_game.__name__)
    folder.create(path := tmp_path / "sessions" / "a game", "matches", Plan(("Ann", "Bo"), seed=1))
    return path


def snapshots(game):
    """The present one, and then each that follows."""
    heard = Queue()
    game.listen(heard.put)
    yield game.snapshot
    while True:
        yield heard.get(timeout=60)


def film(path, *counts, **how):
    with LiveGame(path) as game:
        game.watch(Counted(*counts), **how)
        game.wait_for_source()
        return game.snapshot


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps a user's data folder private by other means.")
def test_a_session_is_for_its_owner_alone(path):
    film(path, 12, 10, 2, video=True)
    kept = [path, *path.rglob("*")]
    assert len(kept) > 6 and [each.name for each in kept if each.stat().st_mode & 0o077] == []


def test_an_open_question_outlasts_a_resume_and_can_be_answered_with_no_camera(path):
    [question] = film(path, 12, 2).questions
    with Session(path) as session:
        assert session.snapshot.questions == (question,)
        session.tap(Answer("greedy", "three"))
    with Session(path) as session:
        assert (session.course.record.left, session.snapshot.questions) == (9, ())


@pytest.mark.parametrize("damage", [b"{", b"[]", b'{"entries": 2, "questions": [{"choices": 1}]}'])
def test_damaged_questions_cost_only_themselves(path, damage):
    film(path, 12, 2)
    (path / "questions.json").write_bytes(damage)
    with Session(path) as session:
        assert session.snapshot.questions == ()


def test_an_entry_that_cannot_be_entered_never_reaches_the_log(path, monkeypatch):
    with Session(path) as session, monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(tiny_game.MatchReferee, "headline", lambda *_: 1 / 0)
        session.tap(Take(0, 1))
    assert (session.course.record.left, folder.read(path).entries) == (12, ())


def test_the_eyes_trouble_is_told_until_it_is_over(path):
    assert (film(path, 12, 25).trouble, film(path, 25, 12).trouble) == ("There is glare on the matches.", None)


def test_an_export_replays_as_its_folder_does_and_leaves_nothing_behind(path, tmp_path):
    film(path, 12, 10, 7)
    (export := tmp_path / "Game.ZIP").write_bytes(Shelf(path.parent).zipped(path.name))
    stored = folder.read(export)
    steps = list(replay(stored))
    assert (steps[-1].moves, [step.difference for step in steps]) == (2, [None] * 3)
    with pytest.raises(SessionError, match="Unpack it"):
        Session(export)
    unpacked = stored.folder
    del stored, steps
    gc.collect()
    assert not unpacked.exists()


def test_a_zip_that_is_no_export_is_named_and_only_a_sessions_own_files_are_unpacked(path, tmp_path, monkeypatch):
    (export := tmp_path / "game.zip").write_text("not a zip")
    with pytest.raises(SessionError, match=r"game\.zip is not a zip file"):
        folder.read(export)
    with zipfile.ZipFile(export, "w") as archive:
        archive.write(path / "session.json", "game/session.json")
        archive.writestr("game/../notes.txt", "stray")
    with pytest.raises(SessionError, match=r"game\.zip.log\.jsonl is missing") as refusal:
        folder.read(export)
    assert str(export) in str(refusal.value)
    with zipfile.ZipFile(export, "a") as archive:
        archive.writestr("game/log.jsonl", "")
    stored = folder.read(export)
    assert {each.name for each in stored.folder.parent.rglob("*.*")} == {"game.zip", "session.json", "log.jsonl"}
    monkeypatch.setattr(folder, "MOST_UNPACKED_BYTES", 10)
    with pytest.raises(SessionError, match="over the limit"):
        folder.read(export)


def test_a_header_over_its_limit_is_refused_as_that(path):
    header = json.loads((path / "session.json").read_text())
    (path / "session.json").write_text(json.dumps(header | {"note": "x" * folder.MOST_HEADER_BYTES}))
    with pytest.raises(SessionError, match="over the limit of 1 MB"):
        folder.read(path)


def test_a_video_stops_short_of_a_full_disk_and_the_judging_goes_on(path, monkeypatch):
    room = iter([2**40, 2**20])
    monkeypatch.setattr(shutil, "disk_usage", lambda _: Usage(next(room)))
    snapshot = film(path, 12, 10, 7, video=True)
    assert snapshot.record.left == 7 and "video-1.avi is cut short, because the disk is nearly full" in snapshot.trouble


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot limit a file's size.")
def test_a_video_that_cannot_be_written_is_named(tmp_path):
    import resource

    recorder, before = video.VideoRecorder(tmp_path), resource.getrlimit(resource.RLIMIT_FSIZE)
    noise = np.random.default_rng(0).integers(255, size=(240, 320, 3), dtype=np.uint8)
    recorder.add(noise, 0)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, before[1]))
    try:
        with pytest.raises(SessionError, match="cut short"):
            recorder.add(noise, 4)
            recorder.close()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_time_lapse_of_photos_shows_the_whole_board_in_each(tmp_path):
    folder.create(path := tmp_path / "game", "draw", PLAN)
    for left in (10, 230):
        photo = cv2.rectangle(np.zeros((300, 400, 3), np.uint8), (left, 90), (left + 150, 190), (230, 230, 230), -1)
        with Session(path) as session:
            session.see(Look(Sight(first=True), photo))
    assert video.time_lapse(folder.read(path), tmp_path / "lapse.gif") == 2
    with Image.open(tmp_path / "lapse.gif") as gif:
        assert min(np.mean(frame.convert("L")) for frame in ImageSequence.Iterator(gif)) > 200


def test_a_bot_answers_each_move_and_is_undone_with_it(path, monkeypatch):
    monkeypatch.setattr(bots, "PAUSE_S", 0)
    folder.create(path := path.with_name("against a bot"), "matches", Plan(("Bot", "Bo"), bots=(0,)))
    with LiveGame(path) as game:
        heard = snapshots(game)
        assert next(each for each in heard if each.record.turn == 1).record.left == 11
        game.tap(Take(1, 1), 1).result()
        assert next(each for each in heard if each.record.left < 10).record.left == 8
        assert game.tap({"kind": "undo"}, 1).result().record.left == 11
