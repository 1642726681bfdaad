"""A game of Draw! with printed cards, from set-up to a rematch."""

from dataclasses import replace

import numpy as np
import shapely

from cards.draw.deck import load_deck
from tools.games.filmed import FPS, GameFilm
from tools.playthrough.stage import Stage
from tools.playthrough.whiteboard import Whiteboard
from tools.render.camera import Camera
from tools.render.drawings import PENS, Ink, draw, territory
from tools.render.light import Light
from tools.render.scene import Board, Prop
from tools.render.sensor import Sensor
from tools.render.sketch import Stroke

SPOT_CM = (81.5, 53)  # where set-up proposes it
BOX_CM = [(74, 47), (88.5, 47.5), (88, 58.5), (74.5, 58), (74, 47)]


def film(seed: int) -> GameFilm:
    board, camera = Board((90, 60), wear=0.3, seed=seed), Camera(tilt_deg=12, from_deg=70 * seed, k1=-0.05, fill=0.93)
    return GameFilm(board, camera, Light(0.85), Sensor(), FPS, seed)


def play(stage: Stage) -> None:
    board = Whiteboard(stage, SPOT_CM)
    _set_up(stage, board)
    red, blue = territory((28, 30), "red", size_cm=10), territory((62, 30), "blue", size_cm=10)
    board.write(*red.inks, *blue.inks)
    stage.page.get_by_label("Name for the red pen").fill("Ana")
    stage.step("a name", says="Red is now Ana")
    cannon = board.play("Cannon", "red", red, (45, 30))
    stage.step("the first card begins the game", says="Ana draws the cannon")
    phone = stage.take_seat(1)

    tank = board.picture("Tank", "blue", blue, (45, 30))
    board.write(*tank.inks)
    stage.step("no card and no label", asks="Which card did Blue draw?")
    phone.get_by_role("button", name="Name the card").click()
    phone.get_by_role("dialog").get_by_role("button", name="Tank").click()
    stage.step("the card is named on a phone", says="Blue draws the tank")

    board.write(*draw("wolf", (6, 6), "green", size_cm=4).inks)
    stage.step("a doodle in the corner", asks="far from the game")
    stage.press("It is no part of the game")

    board.lay("Knight")
    robot = board.picture("Robot", "blue", tank, (53, 20))
    board.write(*robot.inks)
    stage.step("drawing out of turn", asks="It is Ana's turn, and there is new ink in blue")
    knight = board.picture("Knight", "red", cannon, (45, 30))
    board.write(*knight.inks)
    board.lay("Robot")
    stage.step("it counts when its turn comes", says="Blue draws the robot")

    board.leave(Prop("marker", (40, 45), PENS["red"].colour, 20))
    stage.step("a marker left on the board", says="Blue’s turn")
    archer = board.play("Archer", "purple", knight, (50, 30))
    stage.step("a different pen", asks="new ink in purple")
    stage.press("It is Ana's, in another pen")

    board.play("Spider", "blue", robot, (45, 23))
    stage.step("a target is announced", says="Blue can erase Ana's archer")
    board.wipe(*cannon.inks)
    stage.step("the wrong object is wiped", asks="Redraw the cannon")
    board.write(draw("cannon", cannon.centre_cm + 0.3, "red", size_cm=5, seed=5).body)
    stage.step("and drawn again", says="Ana's cannon is back")
    half = replace(archer.body, shape=archer.shape & shapely.box(0, 0, archer.centre_cm[0] - 0.6, 60))
    board.wipe(archer.body, leaving=half)
    stage.step("half a target is wiped", says="Wipe the rest, or mend it")
    board.wipe(half)
    stage.step("and then the rest", says="Ana's archer is erased")

    with stage.camera_off():
        stage.step("the camera drops out")
        wizard = board.play("Wizard", "purple", knight, (47, 33))
    stage.step("the move made meanwhile counts", says="Ana draws the wizard")
    stage.page.reload()
    with stage.killed():
        stage.step("inkref is killed", says="--resume last")
        board.play("Bomb", "blue", blue, (80, 25), label=True)
    stage.step("and resumed", says="Blue draws the bomb")

    board.play("UFO", "purple", wizard, (54, 35))
    stage.step("a last object", says="Ana draws the UFO")
    board.wipe(*blue.inks)
    stage.step("a win", says="Ana wins!")
    stage.press("Rematch")
    stage.step("a rematch waits for the board to be wiped", says="Ana has a territory", asks="before this game")


def _set_up(stage: Stage, board: Whiteboard) -> None:
    page = stage.page
    stage.press("New game")
    stage.press("Draw!")
    stage.choose_camera()
    page.get_by_label("The board’s size").fill("90 x 60")
    stage.press("Inside the frame")
    stage.step("the board is found", says="Checks:")
    stage.press("Next")
    stage.press(load_deck().name)
    page.get_by_text("House rules", exact=True).click()
    page.get_by_label("Gap between territories").fill("24")  # these two make a short game
    page.get_by_label("A territory’s power").fill("2")
    stage.press("Printed cards")
    stage.press("Next")
    board.write(Ink.of([Stroke(np.array(BOX_CM, float))], PENS["red"]))
    stage.step("a box is drawn round the card spot", says="Where are cards played?")
    stage.press("Start the game")
    stage.step("the box is no territory", says="0 of 2 seen")
