import json
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

import sample_frames
from tools.render.photo import photograph
from tools.render.scene import Board

pytestmark = pytest.mark.slow

SAMPLE = Path(sample_frames.__file__).with_name("dispute.jpg")


def inkref(*words, cwd=None):
    command = [sys.executable, "-m", "inkref", *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_sample_is_measured_as_it_was_drawn(tmp_path):
    [answer] = lines(
        inkref("measure", SAMPLE, "--size", "1.2", "x", "0,9", "m", "--json", "--out", tmp_path / "seen.png")
    )
    truth, names = json.loads(SAMPLE.with_suffix(".json").read_text()), {}
    assert len(answer["objects"]) == len(truth["objects"])
    for true in truth["objects"]:
        [found] = [it for it in answer["objects"] if it["box_cm"] == pytest.approx(true["box_cm"], abs=0.3)]
        assert [found[key] for key in ("kind", "colour", "power")] == [true[key] for key in ("kind", "colour", "power")]
        assert found["range_cm"] == pytest.approx(true["range_cm"], abs=0.2)
        names[true["id"]] = found["id"]
    distances = {frozenset((it["a"], it["b"])): it for it in answer["distances"]}
    for true in truth["distances"]:
        found = distances[frozenset((names[true["a"]], names[true["b"]]))]
        assert abs(found["cm"] - true["cm"]) <= found["plus_minus_cm"]
    assert Image.open(answer["picture"]).width == 1400


def test_every_way_of_saving_a_photo_gives_the_same_answer(tmp_path):
    image, exif = Image.open(SAMPLE), Image.Exif()
    exif[0x0112] = 6
    image.convert("RGBA").save(tmp_path / "доска é.png", compress_level=1)
    image.rotate(90, expand=True).save(tmp_path / "turned.png", exif=exif, compress_level=1)
    cv2.imwrite(str(tmp_path / "deep.png"), np.asarray(image)[..., ::-1].astype(np.uint16) * 257)
    first, *others = lines(inkref("measure", SAMPLE, *tmp_path.iterdir(), "--size", "120x90", "--json"))
    assert [(it["objects"], it["distances"]) for it in others] == [(first["objects"], first["distances"])] * 3


def test_each_bad_photo_gets_its_own_message_and_the_others_go_on(tmp_path):
    picture = cv2.imread(str(SAMPLE))
    bad = {
        "too dark": picture // 12,
        "too small": cv2.resize(picture, (240, 135)),
        "blurred": cv2.GaussianBlur(picture, (0, 0), 5),
        "blank": photograph(Board((120, 90))).image,
        "No whole board": picture[300:800, 600:1300],
    }
    for place, image in enumerate(bad.values()):
        cv2.imwrite(str(tmp_path / f"{place}.jpg"), image)
    (tmp_path / "5.jpg").write_bytes(SAMPLE.read_bytes()[:30_000])
    (tmp_path / "6.jpg").write_text("not a picture")
    done = inkref("measure", *(tmp_path / f"{n}.jpg" for n in range(8)), SAMPLE, "--size", "120x90", "--json")
    *refused, good = lines(done)
    for answer, words in zip(refused, [*bad, "cut short", "not a picture", "no such file"], strict=True):
        assert words in answer["error"]
    assert (done.returncode, len(good["objects"])) == (1, 11)


def test_a_grey_photo_says_that_pens_cannot_be_told_apart(tmp_path):
    Image.open(SAMPLE).convert("L").save(tmp_path / "grey.jpg", quality=92)
    done = inkref("measure", tmp_path / "grey.jpg", "--size", "120x90")
    assert "pens cannot be told apart" in done.stdout
    assert "red-1" not in done.stdout


@pytest.mark.parametrize("size", [["--size", "1x1"], ["--size", "big"], []])
def test_a_silly_size_is_wrong_usage(size):
    done = inkref("measure", SAMPLE, *size)
    assert done.returncode in ((2,) if size else (1, 2))
    assert "--size" in done.stderr


def test_the_photo_is_never_written_over(tmp_path):
    Image.open(SAMPLE).save(photo := tmp_path / "a.png", compress_level=1)
    before = photo.read_bytes()
    assert inkref("measure", photo, "--size", "120x90", "--out", photo).returncode == 2
    [answer] = lines(inkref("look", photo, "--out", tmp_path, "--json"))
    assert Path(answer["ink_map"]).exists()
    assert photo.read_bytes() == before


def test_look_gives_corners_and_an_indexed_map_with_or_without_a_frame(tmp_path):
    Image.open(SAMPLE).crop((600, 200, 1300, 700)).save(tmp_path / "dispute.jpg", quality=95)
    whole, part = lines(inkref("look", SAMPLE, tmp_path / "dispute.jpg", "--out", tmp_path / "out", "--json"))
    truth = json.loads(SAMPLE.with_suffix(".json").read_text())
    assert np.abs(np.subtract(whole["corners_px"], truth["corners_px"])).max() < 2
    assert whole["colours"] == {"1": "blue", "2": "green", "3": "red"}
    ink_map = Image.open(whole["ink_map"])
    assert (ink_map.mode, ink_map.size, ink_map.getextrema()) == ("P", (1920, 1080), (0, 3))
    assert part["corners_px"] is None
    assert {"red", "blue"} <= set(part["colours"].values())
    assert Image.open(part["ink_map"]).size == (700, 500)


def test_a_dispute_is_ruled_in_a_sentence_with_a_picture(tmp_path):
    done = inkref("dispute", SAMPLE, "--size", "120x90", "Red3", "BLUE-1", cwd=tmp_path)
    assert done.stdout.startswith("red-3 reaches blue-1: 11.")
    assert "Power 4 against 3: blue-1 is erased." in done.stdout
    assert Image.open(tmp_path / "dispute.ruling.png").width == 1400


def test_given_ranges_and_powers_replace_what_is_written():
    given = ["--range", "red-2=250 mm", "--range", "red-3=11", "--power", "blue-1=5", "--no-picture", "--json"]
    named = "red-2,red", "3", "blue-1"
    [answer] = lines(inkref("dispute", SAMPLE, "--size", "120x90", "--size-is", "inner", *named, *given))
    assert [(it["id"], it["range_cm"]) for it in answer["attackers"]] == [("red-2", 25), ("red-3", 11)]
    assert answer["attackers"][1]["call"] == "out_of_range"
    assert (answer["target"], answer["erased"], answer["picture"]) == ("blue-1", False, None)


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["red-9", "blue-1"], 1, "Nothing on this board is called 'red-9'. It has blue-1"),
        (["red-1", "blue-1", "--out", "ruling.pdf"], 2, "ends in .png"),
        (["red-1"], 2, "Name an attacker and then the target"),
        (["red-1", "blue-1", "--range", "red-1=far"], 2, "red-1=12"),
    ],
)
def test_a_dispute_that_cannot_be_ruled_says_why(words, status, message):
    done = inkref("dispute", SAMPLE, "--size", "120x90", *words)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr
