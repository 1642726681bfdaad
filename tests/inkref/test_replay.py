import json
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import pytest
from PIL import Image

from inkref.sessions import folder
from inkref.sessions.errors import SessionError
from inkref.sessions.replay import replay
from inkref.sessions.video import time_lapse

pytestmark = pytest.mark.slow

SAMPLE = Path(__file__).parents[2] / "sample_frames" / "draw"


def inkref(*words, cwd=None):
    command = [sys.executable, "-m", "inkref", "replay", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, input="")


@pytest.fixture
def opening(tmp_path):
    """The sample up to its first drawing."""
    shutil.copytree(SAMPLE, path := tmp_path / "game")
    drawn = next(entry.number for entry in folder.read(path).entries if " draws the " in " ".join(entry.said))
    (path / "log.jsonl").write_text("".join((SAMPLE / "log.jsonl").read_text().splitlines(True)[:drawn]))
    return path


def test_the_sample_games_frames_agree_with_its_log(tmp_path):
    done = inkref("draw", "--json", cwd=tmp_path)
    *entries, last = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, last["game"], last["differences"], len(last["winners"])) == (0, "draw", [], 1)
    assert last["moves"] > 20 and last["frames"] == len(list((SAMPLE / "frames").iterdir()))
    told = " ".join(text for entry in entries for text in entry["said"] + entry["asked"])
    assert all(words in told for words in ("A close call goes to the attacker", " gets ", "Redraw the", " wins "))


def test_the_sample_is_small_labelled_as_rendered_and_shows_no_room():
    stored = folder.read(SAMPLE)
    assert "rendered" in stored.note
    assert sum(path.stat().st_size for path in SAMPLE.rglob("*")) < 4_000_000
    assert stored.frame(stored.entries[0].frame)[:, :100].max() < 8


def test_a_frame_that_no_longer_shows_its_move_is_listed(opening):
    entries = folder.read(opening).entries
    shutil.copy(opening / "frames" / entries[-2].frame, opening / "frames" / entries[-1].frame)
    done = inkref(opening, "--step")
    assert done.returncode == 1
    assert "! Now: " in done.stdout and f"1 call now different, at entry {len(entries)}." in done.stdout


def test_other_words_and_another_name_for_a_pen_are_no_difference(opening):
    log = opening / "log.jsonl"
    log.write_text(log.read_text().replace('"red"', '"pink"').replace("Red", "Pink").replace(" draws ", " sketches "))
    assert [it.difference for it in replay(folder.read(opening)) if it.difference] == []


def test_a_lost_frame_is_a_difference_but_the_log_alone_still_replays(opening):
    stored = folder.read(opening)
    stored.frame_path(stored.entries[-1].frame).unlink()
    assert ["missing or damaged" in it.difference.now for it in replay(stored) if it.difference] == [True]
    assert [it.difference for it in replay(stored, frames=False)] == [None] * len(stored.entries)


def test_a_session_is_found_by_its_name_even_beside_a_folder_of_that_name(opening, monkeypatch):
    home = opening.parent
    monkeypatch.chdir(opening)
    (opening / "draw").mkdir()
    assert [folder.locate(Path(name), home) for name in ("game", "last", "draw")] == [opening, opening, SAMPLE]
    with pytest.raises(SessionError, match="one of: game, creature-battles, draw"):
        folder.locate(Path("creatures"), home)


def test_a_time_lapse_has_every_frame_and_replaces_only_its_own_file(opening, tmp_path):
    stored = folder.read(opening)
    frames = time_lapse(stored, tmp_path / "game.gif")
    time_lapse(stored, tmp_path / "game.mp4")
    assert Image.open(tmp_path / "game.gif").n_frames == frames > 2
    assert cv2.VideoCapture(str(tmp_path / "game.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) >= frames
    time_lapse(stored, tmp_path / "game.gif")
    (tmp_path / "game.gif").write_bytes(b"GIF89a of my own")
    done = inkref(opening, "--log-only", "--time-lapse", tmp_path / "game.gif")
    assert (done.returncode, done.stderr.count("\n"), "left alone" in done.stderr) == (1, 1, True)
