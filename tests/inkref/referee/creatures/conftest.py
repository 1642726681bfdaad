from dataclasses import replace

import numpy as np
import pytest

from engine.creatures.cards import PARTS
from inkref.games.creatures.plan import Plan
from inkref.games.creatures.sight import Card, Sight, public
from inkref.referee.calls import Look
from inkref.referee.course import Answer
from inkref.sessions import folder
from inkref.sessions.session import Session

SIZE_PX = (1920, 1080)


class Game:
    """A session, and a table on which cards are laid as values."""

    def __init__(self, path, plan):
        folder.create(path, "creatures", plan)
        self.session, self.zones, self.card_px = Session(path), {}, 140

    @property
    def record(self):
        return self.session.course.record

    @property
    def question(self):
        (only,) = self.session.snapshot.questions
        return only

    @property
    def hints(self):
        return " ".join(self.session.snapshot.hints)

    @property
    def said(self):
        return [text for entry in self.session.course.entries for text in entry.said]

    @property
    def victories(self):
        return self.record.state.victories

    def parts(self, seat):
        return " ".join(part for part, laid in zip(PARTS, self.record.state.creatures[seat], strict=True) if laid)

    def view(self, seat=None):
        return self.session.snapshot.view(seat)["table"]

    def offers(self, seat=None):
        return [action["tap"] for action in self.session.snapshot.actions(seat)]

    def tap(self, kind, by=None, **fields):
        self.session.tap({"kind": kind, **fields}, by)

    def answer(self, choice):
        self.session.tap(Answer(self.question.id, choice))

    def column(self, zone, words, degrees=(0, 0, 0), right=0.0, away=0.0):
        """From the far end: # is a back, - no card, KS a sure face and KS/QS a doubt. Shifts are in card heights."""
        area, cards = self.record.zones[zone], []
        sin, cos = np.sin(np.radians(area.facing)), np.cos(np.radians(area.facing))
        for place, word in enumerate(words.split()):
            shift = np.array([sin, -cos]) * (1.1 * (1 - place) + away) + np.array([cos, sin]) * right
            at = np.array(area.shape.centroid.coords[0]) + shift * self.card_px / SIZE_PX
            card = Card(tuple(at.tolist()), area.facing + degrees[place], self.card_px)
            if word not in "#-":
                card = replace(card, face_up=True, likeliest=tuple(word.split("/")), sure="/" not in word)
            cards += [card] if word != "-" else []
        return cards

    def lay(self, zone, words, *more, **how):
        self.zones[zone] = [*self.column(zone, words, **how), *more]
        self.sight = Sight(SIZE_PX, tuple(card for cards in self.zones.values() for card in cards), readable_px=120)
        self.sight = public(self.record, self.sight)
        self.session.see(Look(self.sight, None))

    def battle(self, first, second, **how):
        for seat, words in [(0, ""), (1, ""), (0, "# # #"), (1, "# # #"), (0, first), (1, second)]:
            self.lay(seat, words, **how)


@pytest.fixture
def begin(tmp_path):
    games = []

    def begin(names=("Ann", "Bo"), **choices):
        games.append(Game(tmp_path / str(len(games)), Plan(names, **choices)))
        return games[-1]

    yield begin
    for game in games:
        game.session.close()


@pytest.fixture
def game(begin):
    return begin()
