"""Renders the Draw! session in sample_frames/: python -m tools.games.sample [FOLDER].

Bots play a short duel. One attack is nudged to the very limit of its range, and one player wipes what they cannot beat.
"""

import argparse
import shutil
import tempfile
from dataclasses import replace
from itertools import count
from pathlib import Path

from cards.draw.deck import load_deck
from engine.draw import moves
from engine.draw.game import play
from engine.draw.options import DEFAULT_PRESET, PRESETS
from engine.draw.shots import prospects
from engine.reach import Outline, size
from inkref.sessions import folder
from inkref.sessions.session import LOCK, Session
from tools.games.filmed import FPS, FilmedBoard, GameFilm
from tools.games.script import Script, Wipe, Write, likeness
from tools.games.table import perform
from tools.render.camera import Camera
from tools.render.drawings import Drawing
from tools.render.light import Light
from tools.render.scene import Board, Frame
from tools.render.sensor import Sensor

NOTE = "A sample game: bots played it, and its frames are rendered, not photographed."
BOARD_CM, SPOT_CM = (60.0, 45.0), (46.0, 34.0, 60.0, 45.0)
MOST_TURNS = 13  # so that the demo is short, and the folder small
MODIFIERS = ("Crown", "Flames", "Spikes", "Telescope")
INSIDE_RANGE_CM = 0.02
SECONDS_A_FILMED_SECOND = 3  # rendered arms are quicker than people


class Story(Script):
    close_call: tuple[int, str] | None = None  # the round and the target
    blundered = False

    def make(self, move: moves.Move, drawing: Drawing | None = None) -> None:
        if isinstance(move, moves.PlayObject) and not self.close_call and self.state.turn.round > 1:
            move, drawing = self._at_the_limit(move, drawing)
        if isinstance(move, moves.EndTurn) and not self.blundered and self.state.turn.played:
            self._blunder(move.seat)
        super().make(move, drawing)

    def _at_the_limit(self, move: moves.PlayObject, drawing: Drawing) -> tuple[moves.PlayObject, Drawing]:
        range_cm = self.state.setup.cards[move.card].range_cm
        for found in prospects(play(self.state, move).state, move.seat):
            if found.wins and abs(drawing.gap_cm(self.drawings[found.target]) - range_cm) < 2:
                slid = drawing.at_gap(self.drawings[found.target], range_cm - INSIDE_RANGE_CM)
                nudged = replace(move, outline=Outline(slid.shape))
                if self.fits(nudged, list(self.drawings.values())) and self._decides(nudged, found.target):
                    self.close_call = self.state.turn.round, found.target
                    return nudged, slid
        return move, drawing

    def _decides(self, move: moves.PlayObject, target: str) -> bool:
        before, after = (prospects(state, move.seat) for state in (self.state, play(self.state, move).state))
        return any(it.target == target and it.wins for it in after) and not any(it.wins for it in before)

    def _blunder(self, seat: int) -> None:
        state = self.state
        for found in prospects(state, seat):
            target = state.drawing(found.target)
            if found.wins is False and target.card and not target.modifiers:
                old, card = self.drawings[target.id], state.setup.cards[target.card]
                again = self.picture(card, target.owner, old.centre_cm, size(target.outline).cm, old.name).body
                self.steps[-1][1].extend([Wipe(tuple(self.bodies[target.id]), seat), Write((again,), target.owner)])
                self.bodies[target.id], self.blundered = [again], True
                return


def find_story() -> Story:
    deck = load_deck()
    # People will look at this game, so it has only the cards that the renderer can draw a likeness of.
    cards = tuple(card for card in deck.cards if likeness(card.name) or card.name in MODIFIERS)
    deck = replace(deck, cards=cards, tags={card.name: deck.tags[card.name] for card in cards})
    for seed in count():
        story = Story.begin(seed, 2, PRESETS[DEFAULT_PRESET], BOARD_CM, SPOT_CM, deck)
        close_attack = False
        while not story.state.outcome and 2 * story.state.turn.round <= MOST_TURNS + 1:
            round = story.state.turn.round
            story.bot_move()
            last = story.moves[-1]
            close_attack |= isinstance(last, moves.Attack) and story.close_call == (round, last.target)
        modified = any(isinstance(move, moves.PlayModifier) for move in story.moves)
        if story.state.outcome and close_attack and story.blundered and modified:
            return story
    raise AssertionError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parents[2] / "sample_frames" / "draw")
    out, story = parser.parse_args().folder, find_story()
    board = Board(BOARD_CM, frame=Frame((196, 194, 192), 1.6, 0.4, (96, 94, 94)), wall=(178, 196, 208), wear=0.25)
    camera = Camera(tilt_deg=8, from_deg=60, roll_deg=0.5, k1=-0.04, fill=0.95)
    film = GameFilm(board, camera, Light(0.92, (0.97, 0.99, 1.0), 0.1, 50), Sensor(), FPS)
    filmed = FilmedBoard(story.plan, film)
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch) / "draw"
        folder.create(draft, "draw", story.plan, filmed.calibration, NOTE)
        with Session(draft, clock=lambda: film.t * SECONDS_A_FILMED_SECOND) as session:
            played = perform(story, session, filmed)
        if not played.agrees or played.answered:
            raise SystemExit(f"The referee did not follow the game: {played}")
        (draft / LOCK).unlink(missing_ok=True)
        if out.exists():
            folder.read(out)  # only an earlier session is replaced
            shutil.rmtree(out)
        shutil.copytree(draft, out)
    print(out, f"{played.turns} turns, won by {' and '.join(played.winners)}")


if __name__ == "__main__":
    main()
