"""Creature Battles from pixels: rendered cards, through the real reader."""

import json
import subprocess
import sys

import cv2
import numpy as np
import platformdirs
import pytest

from cards.playing.taught import load_lessons
from engine.errors import RulesError
from inkref.games.creatures.decks import deck_names, deck_path, open_eye
from inkref.games.creatures.eye import CreatureEye
from inkref.games.creatures.plan import Plan
from inkref.sessions import folder
from inkref.sessions.live import LiveGame
from inkref.sessions.replay import replay
from inkref.sessions.session import Session
from tools.benchmarks import creature_games
from tools.cards.table import Laid, Table
from tools.games.creatures import perform
from tools.games.creatures_film import FilmedTable
from tools.games.creatures_sample import CARD_PX, DECK_SEED, PLAN, TIDY_CM, clear_film
from vision.sources.opening import open_source

pytestmark = pytest.mark.slow

DECK = Table(DECK_SEED)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_data_path", lambda *_, **__: tmp_path / "home")


@pytest.fixture
def session(tmp_path):
    folder.create(tmp_path / "game", "creatures", PLAN)
    with Session(tmp_path / "game") as session:
        yield session


def photo(ann, bo, *more):
    """Each creature from its head. Queens are marked V, as in a Dutch deck, which the reader cannot be sure of."""
    cards = [
        Laid(code, x_px, 360 + way * 205 * (place - 1), sign="V" if code[0] == "Q" else None)
        for words, x_px, way in ((ann, 270, 1), (bo, 1010, -1))
        for place, code in enumerate(words.split())
    ]
    return DECK.photograph([*cards, *more], CARD_PX, (1280, 720), harshness=0)


def show(session, eye, picture):
    if look := eye.watch(picture, 0, True, session.course.record):
        session.see(look)
    return look


def differences(path):
    return [step.difference for step in replay(folder.read(path)) if step.difference]


def test_a_whole_filmed_game_with_arms_and_peeks_gives_the_engines_result(session):
    table = FilmedTable(clear_film(), CreatureEye())
    played = perform(session, table, seed=84, sloppy_cm=TIDY_CM)
    assert played.agrees
    assert session.snapshot.winners
    assert table.peeks >= 2
    assert (played.astray, table.leaks) == (0, 0)
    assert played.behind + len(played.answered) <= 3


def test_the_kept_picture_has_the_backs_and_no_trace_of_a_peek_or_a_hand(session):
    hand = [Laid(code, 600 + 40 * place, 360, 15 * place) for place, code in enumerate(["AS", "AH", "AC"])]
    picture = photo("back 8H back", "9D 10H 7C", *hand)
    look = show(session, CreatureEye(), picture)
    assert not any(card.likeliest for card in look.sight.cards)
    assert np.array_equal(look.picture[90:220, 230:310], picture[90:220, 230:310])
    for secret in (look.picture[280:440, 210:330], look.picture[:, 450:]):
        assert secret[..., 2].max() < 100  # felt has little red in it, and a card's paper a lot
    assert session.course.entries[0].frame


def test_a_replay_judges_the_very_sight_that_the_game_did(session):
    """Blurred cards are on the edge of being sure, where any difference in the pixels would show."""
    eye = CreatureEye()
    for blur_px in (1.8, 2.6):
        look = show(session, eye, cv2.GaussianBlur(photo("KS 8H 5D", "9D QH 7C"), (0, 0), blur_px))
        assert sum(bool(card.likeliest) for card in look.sight.cards) >= 5
        entry = session.course.entries[-1]
        stored = folder.read(session.folder)
        again = CreatureEye().reread(stored.frame(entry.frame), 0, False, None, stored.entries[-1].aside)
        assert again.sight == look.sight
        show(session, eye, photo("", ""))


def test_a_replay_notices_a_picture_that_has_lost_its_card(session):
    show(session, CreatureEye(), photo("back", ""))
    assert differences(session.folder) == []
    cv2.imwrite(str(session.stored.frame_path(session.course.entries[0].frame)), np.full((720, 1280, 3), 90, np.uint8))
    assert len(differences(session.folder)) == 1


@pytest.mark.parametrize("x_px", [0, 1e300])
def test_a_damaged_outline_in_the_log_is_refused(x_px):
    aside = {"cards": [{"kind": "face", "corners_px": [[x_px, 0]] * 4}]}
    with pytest.raises(RulesError, match="not the outline of a card"):
        CreatureEye().reread(np.zeros((90, 160, 3), np.uint8), 0, False, None, aside)


def test_a_card_at_the_pictures_edge_is_reported_until_it_is_moved(session):
    eye, bare = CreatureEye(), photo("", "")
    at_edge = photo("", "", Laid("back", 270, 70))
    for t, picture in enumerate([bare] * 3 + [at_edge] * 12):
        eye.watch(picture, t, False, session.course.record)
    assert "Ann's area cannot be seen" in eye.trouble
    for t in range(15, 19):
        eye.watch(bare, t, False, session.course.record)
    assert eye.trouble is None


def test_a_card_named_in_play_is_known_in_the_next_game(session, tmp_path):
    eye, battle = open_eye(PLAN), photo("QS 8H 5D", "9D 10H 7C")
    show(session, eye, battle)
    assert session.snapshot.questions[0].about == ("0:head",)
    session.tap({"kind": "name_card", "seat": 0, "part": "head", "card": "QS"})
    show(session, eye, photo("", ""))
    assert [lesson.code for lesson in load_lessons(deck_path(PLAN.deck))] == ["QS"]

    folder.create(tmp_path / "next", "creatures", PLAN)
    (tmp_path / "photos").mkdir()
    cv2.imwrite(str(tmp_path / "photos" / "1.png"), photo("back", ""))
    cv2.imwrite(str(tmp_path / "photos" / "2.png"), photo("2S 3H 9C", "4S 2H QC"))
    with LiveGame(tmp_path / "next") as game:
        game.watch(open_source(str(tmp_path / "photos")))
        game.wait_for_source()
        assert game.snapshot.record.last.result.shown[1] == ("4S", "2H", "QC")
    assert differences(session.folder) == differences(tmp_path / "next") == []


def test_a_correction_that_is_undone_is_forgotten(session):
    eye, battle = open_eye(PLAN), photo("KS 8H 5D", "9D 10H 7C")
    show(session, eye, photo("back", ""))
    show(session, eye, battle)
    for tap, taught in [({"kind": "name_card", "seat": 0, "part": "head", "card": "2S"}, 1), ({"kind": "undo"}, 0)]:
        session.tap(tap)
        eye.heard(session.course.record)
        assert len(load_lessons(deck_path(PLAN.deck))) == taught


def test_a_correction_is_forgotten_though_it_is_undone_after_a_resume_and_another_battle(session):
    eye = open_eye(PLAN)
    show(session, eye, photo("back", ""))
    show(session, eye, photo("KS 8H 5D", "9D 10H 7C"))
    session.tap({"kind": "name_card", "seat": 0, "part": "head", "card": "2S"})
    eye.heard(session.course.record)
    shown = [["3S", "3H", "3C"], ["4S", "4H", "4C"]]
    session.tap({"kind": "battle", "seat": 0, "opponent": 1, "shown": shown, "allow": ["C6"]})
    eye = open_eye(PLAN)
    eye.heard(session.course.record)
    for taught in 1, 0:
        session.tap({"kind": "undo"})
        eye.heard(session.course.record)
        assert len(load_lessons(deck_path(PLAN.deck))) == taught


def test_a_damaged_deck_file_is_left_alone_and_the_game_goes_on(session, caplog):
    path = deck_path(PLAN.deck)
    path.parent.mkdir(parents=True)
    path.write_text("{")
    eye, battle = open_eye(PLAN), photo("KS 8H 5D", "9D 10H 7C")
    show(session, eye, battle)
    session.tap({"kind": "name_card", "seat": 0, "part": "head", "card": "AS"})
    eye.watch(battle, 0.01, False, session.course.record)
    assert path.read_text() == "{"
    assert "this game only" in caplog.text


def test_a_decks_name_stays_a_name(tmp_path):
    paths = [deck_path(name) for name in ("../../up", "up", "红", "蓝", "CON")]
    assert len(set(paths)) == len(paths)
    assert {path.parent for path in paths} == {tmp_path / "home" / "decks"}
    assert deck_path(" Red  Bicycle") == deck_path("red bicycle")


def test_taught_decks_are_listed_by_names_that_find_them():
    assert deck_names() == []
    paths = {deck_path(name) for name in ("Red Bicycle", "Oma's 100%", "../up", "Bäcker", "红", "🂡" * 24)}
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    assert set(map(deck_path, deck_names())) == paths
    assert {"red-bicycle", "oma's-100%", "红"} < set(deck_names())


@pytest.mark.parametrize("size_px", [(1, 1), (48, 64)])
def test_a_tiny_blank_photo_shows_no_cards(session, size_px):
    assert show(session, CreatureEye(), np.full((*size_px, 3), 200, np.uint8)).sight.cards == ()


def test_the_camera_is_not_looked_at_when_the_app_deals(tmp_path):
    folder.create(tmp_path / "dealt", "creatures", Plan(("Ann", "Bo"), seed=1))
    with Session(tmp_path / "dealt") as dealt:
        assert show(dealt, CreatureEye(), photo("back", "")) is None


def test_the_sample_game_replays_to_its_winner():
    command = [sys.executable, "-m", "inkref", "replay", "creature-battles", "--json"]
    summary = json.loads(subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines()[-1])
    assert (summary["game"], summary["differences"], len(summary["winners"])) == ("creatures", [], 1)
    assert summary["frames"] > 20


def test_a_parquet_in_hand_held_photos_is_not_learnt_as_a_second_deck(tmp_path):
    played = creature_games.play(22, tmp_path, awkward=False, photos=True, replayed=False)
    assert (played["agrees"], played["astray"], played["leaks"]) == (True, 0, 0)
