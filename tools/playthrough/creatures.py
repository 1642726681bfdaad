"""A game of Creature Battles with a real deck, from set-up to a rematch."""

from functools import partial

import numpy as np

from tools.cards.table import FELT, Table
from tools.games.creatures import STEP_CM, Act, Lying
from tools.games.creatures_film import CardFilm
from tools.playthrough.stage import Stage
from tools.render.camera import FULL_HD, Camera
from tools.render.light import Light
from tools.render.sensor import Sensor

CARD_PX = 160
DOWN, GONE = "back back back", "- - -"


def film(seed: int) -> CardFilm:
    felt = np.full((*FULL_HD[::-1], 3), FELT, np.uint8)
    return CardFilm(Table(seed), CARD_PX, Camera(FULL_HD, tilt_deg=8), Light(0.9), Sensor(), felt)


def play(stage: Stage) -> None:
    stage.press("New game")
    stage.press("Creature Battles")
    stage.page.get_by_label("Player 1").fill("Ana")
    stage.page.get_by_label("Player 2").fill("Ben")
    stage.press("A real deck")
    stage.press("Next")
    stage.choose_camera()
    stage.step("areas are proposed", says="Ben sits at the")
    stage.press("Start the game")
    stage.step("the game starts", says="First to 3 victories")
    stage.take_seat(1)
    lay = partial(_lay, stage, stage.ask("game")["game"]["table"]["areas"])

    lay(DOWN, "back back -")
    stage.step("parts are laid", says="Ana's creature is complete")
    lay("KS 8H 4C", "9S 9H -")
    stage.step("cards are turned over early", says="Ben's creature is not complete")
    lay(DOWN, DOWN)
    stage.step("and turned down again", says="Ben's creature is complete")
    lay("KS 8H 4C", "9S 9H 2C")
    stage.step("a battle", says="Ana has 1 victory")
    stage.press("Undo")
    stage.press("Undo it")
    stage.step("it is undone", asks="still shows what was undone")
    stage.press("Count it")

    lay(GONE, GONE)
    with stage.camera_off():
        stage.step("the camera drops out")
        lay(DOWN, DOWN)
    stage.step("the parts laid meanwhile count", says="Ana against Ben")
    stage.page.reload()
    with stage.killed():
        lay("QH 7H 5C", "3S 3H 3C")
    stage.step("a heart for a head, found on resuming", asks="is a heart")
    stage.press("A wrong suit loses its part")
    stage.step("the table rules on it", says="Ana has 2 victories")

    lay(GONE, GONE)
    lay(DOWN, DOWN)
    lay(GONE, GONE)
    stage.step("both creatures are swept away", asks="Did Ana and Ben battle?")
    stage.press("It is not a battle")
    lay(DOWN, DOWN)
    lay("AS AH AC", "5S 5H 6C")
    stage.step("a win", says="Ana wins!")
    stage.press("Rematch")
    stage.step("a rematch finds the last battle", asks="this game's first battle")
    lay(GONE, GONE)
    stage.step("and does not count it")
    assert [seat["victories"] for seat in stage.ask("game")["game"]["table"]["seats"]] == [0, 0]


def _lay(stage: Stage, areas: list[dict], *creatures: str) -> None:
    """Each player in turn lays a head, body and feet: a card's code, `back`, or `-` for none."""
    view = stage.film.view
    for area, codes in zip(areas, creatures, strict=True):
        middle_cm = view.to_cm(np.mean(area["corners"], axis=0) * view.camera.size_px)
        turn = np.radians(area["facing"])
        places_cm = [middle_cm + np.array([np.sin(turn), -np.cos(turn)]) * STEP_CM * step for step in (1, 0, -1)]
        laid = [
            Lying(code, tuple(at_cm), area["facing"] + askew)
            for code, at_cm, askew in zip(codes.split(), places_cm, (-3, 0, 3), strict=True)
            if code != "-"
        ]
        others = [card for card in stage.film.cards if np.hypot(*(card.at_cm - middle_cm)) > 1.5 * STEP_CM]
        stage.show(stage.film.act(Act(area["facing"], tuple(middle_cm), (*others, *laid))))
