"""Through the real eye, from rendered frames."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from cards.draw.deck import load_deck
from engine.draw.options import Options, Victory
from inkref.games.draw.plan import Plan
from inkref.games.draw.taps import Begin
from inkref.sessions import folder
from inkref.sessions.live import LiveGame
from inkref.sessions.replay import replay
from inkref.sessions.session import Session
from tools.footage.film import ANYONE
from tools.games.filmed import FilmedBoard, GameFilm, card_face, random_film
from tools.games.photographed import PhotographedBoard
from tools.games.script import Script
from tools.games.table import PlainBoard, perform
from tools.render.drawings import draw, territory
from tools.render.scene import Board, Prop, Sheet
from vision.sources.frames import Frame, Source, Trouble

pytestmark = pytest.mark.slow

SHORT = Options(victory=Victory.FIRST_TERRITORY, territory_gap_cm=14.0, territory_power=3, modifiers_per_turn=1)
HOMES = [territory((12, 20), "red", size_cm=10).body, territory((48, 20), "blue", size_cm=10).body]


class Reel(Source):
    name = "a reel"

    def __init__(self, items):
        self.items = items

    def __iter__(self):
        return iter(self.items)

    def close(self):
        pass


def test_a_rendered_game_has_the_engines_moves_and_winner(tmp_path):
    script = Script.begin(1, 2, SHORT, (60, 45), (46, 34, 60, 45)).play_out()
    board = FilmedBoard(script.plan, random_film(script.plan, 1), 1)
    folder.create(tmp_path / "game", "draw", script.plan, board.calibration)
    with Session(tmp_path / "game") as session:
        played = perform(script, session, board)
    assert (played.agrees, played.asked) == (True, []), played.first_difference


def test_a_game_by_hand_held_photos_has_the_engines_moves_and_replays(tmp_path):
    script = Script.begin(401, 2, SHORT, (60, 45), (46, 34, 60, 45)).play_out()
    board = PhotographedBoard(script.plan, random_film(script.plan, 1), 1)
    folder.create(tmp_path / "game", "draw", script.plan, board.calibration)
    with Session(tmp_path / "game") as session:
        played = perform(script, session, board)
    assert (played.agrees, board.refused) == (True, 0), played.first_difference
    assert [step.difference for step in replay(folder.read(tmp_path / "game")) if step.difference] == []


def test_a_game_of_three_on_exact_ink_has_the_engines_moves_and_winner(tmp_path):
    script = Script.begin(2, 3, replace(SHORT, territory_power=5)).play_out()
    folder.create(tmp_path / "game", "draw", script.plan)
    with Session(tmp_path / "game") as session:
        played = perform(script, session, PlainBoard())
    assert played.agrees, played.first_difference
    assert folder.read(tmp_path / "game").course().record.state.outcome == script.state.outcome


def test_a_live_game_ignores_a_hand_of_cards_and_a_marker_and_reads_a_card_held_up(tmp_path):
    deck = load_deck()
    plan = Plan((60, 45), deck.cards, Options(), tuple(deck.tags.items()))
    film = GameFilm(Board((60, 45), stray_ink=HOMES), fps=5)
    folder.create(tmp_path / "game", "draw", plan, FilmedBoard(plan, film).calibration)
    hand = [Sheet(card_face(name), (x, 37), 8.9) for name, x in (("Dragon", 20), ("Castle", 32))]
    troubles, kept = [], []

    def frames():
        yield from film.wait(1)
        game.tap(Begin()).result()
        yield Trouble(film.t, "The camera is unplugged.")
        yield from film.reach((26, 37), 0.2, then=replace(film.board, sheets=hand, props=[Prop("marker", (30, 7))]))
        yield from film.wait(1)
        kept.append(game.snapshot.look)
        yield from film.reach((26, 37), 0.2, then=replace(film.board, sheets=[]))
        yield from film.wait(1)
        for frame in film.wait(1.6):
            frame.picture[200:520, 420:868] = cv2.resize(card_face("Cannon"), (448, 320))
            yield Frame(frame.t, frame.picture)
        yield from film.wait(1)
        yield from film.write([draw("cannon", (21, 20), "red", size_cm=5).body], ANYONE, 0)
        yield from film.wait(1)

    with LiveGame(tmp_path / "game") as game:
        game.listen(lambda snapshot: troubles.append(snapshot.source_trouble))
        game.watch(Reel(frames()), video=True)
        game.wait_for_source()
        snapshot = game.snapshot
    assert [each.card for each in snapshot.record.state.objects(0)] == ["Cannon"]
    assert ([entry.asked for entry in snapshot.entries if entry.asked], snapshot.trouble) == ([], None)
    assert "The camera is unplugged." in troubles
    assert np.ptp(kept[0].calibration.straighten(kept[0].picture, 4)[135:160, 60:150, 1]) < 30
    assert all(entry.frame for entry in snapshot.entries if entry.said and entry.origin == "camera")
    assert [step.difference for step in replay(folder.read(tmp_path / "game")) if step.difference] == []
    assert cv2.VideoCapture(str(tmp_path / "game" / "video-1.avi")).get(cv2.CAP_PROP_FRAME_COUNT) > 50
