"""What players' hands do at a filmed whiteboard. Each method returns once the camera has been sent all of it."""

from dataclasses import replace

from cards.draw.deck import load_deck
from cards.draw.printing import CARD_SIZES
from tools.footage.bodies import Player
from tools.games.filmed import card_face
from tools.games.script import likeness
from tools.playthrough.stage import Stage
from tools.render.drawings import Drawing, Ink, PointCm, draw
from tools.render.scene import Prop, Sheet

SIZE_SHARE = 0.8  # of what a card allows
ANYONE = Player()


class Whiteboard:
    def __init__(self, stage: Stage, spot_cm: PointCm) -> None:
        self._stage, self._film, self._spot_cm = stage, stage.film, spot_cm
        self._cards = {card.name: card for card in load_deck().cards}

    def lay(self, card: str) -> None:
        """On top of the last cards, whose corners still show."""
        pile, (x, y) = self._film.board.sheets[-2:], self._spot_cm
        askew = self._film.count % 5 - 2
        sheet = Sheet(card_face(card), (x + askew / 3, y - askew / 4), CARD_SIZES[0].width_mm / 10, 5 * askew)
        self._put((x, y), sheets=[*pile, sheet])

    def leave(self, prop: Prop) -> None:
        self._put(prop.at_cm, props=[prop])

    def picture(self, card: str, pen: str, beside: Drawing, toward_cm: PointCm, label: bool = False) -> Drawing:
        facts = self._cards[card]
        numbers = {"power": facts.power, "range_cm": facts.range_cm} if label else {}
        return draw(likeness(card), toward_cm, pen, size_cm=SIZE_SHARE * facts.size_cm, **numbers).at_gap(beside, 1)

    def play(self, card: str, pen: str, beside: Drawing, toward_cm: PointCm, label: bool = False) -> Drawing:
        self.lay(card)
        drawing = self.picture(card, pen, beside, toward_cm, label)
        self.write(*drawing.inks)
        return drawing

    def write(self, *inks: Ink) -> None:
        self._stage.show(self._film.write(inks, ANYONE, 0))

    def wipe(self, *inks: Ink, leaving: Ink | None = None) -> None:
        if leaving:
            self._film.board = replace(self._film.board, stray_ink=[*self._film.board.stray_ink, leaving])
        self._stage.show(self._film.wipe(inks, ANYONE))

    def _put(self, at_cm: PointCm, **things: object) -> None:
        self._stage.show(self._film.reach(at_cm, 0.2, ANYONE, replace(self._film.board, **things)))
