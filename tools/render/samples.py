"""Renders the photos in sample_frames/ and their truth: python -m tools.render.samples [FOLDER]."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from tools.render.camera import FULL_HD, Camera
from tools.render.drawings import PENS, Drawing, Label, draw, ghost_of, territory
from tools.render.layouts import Layout, lay_out
from tools.render.light import CASTS, Glare, Light, Reflection, Shadow
from tools.render.photo import Photo, photograph
from tools.render.scene import FRAMES, Board, Frame, Prop
from tools.render.sensor import Sensor

MARKERS = {name: replace(pen, width_cm=0.32, dryness=0.22) for name, pen in PENS.items()}
OWN_GAP_CM = 1.8


def _piece(name: str, at_cm: tuple, pen: str, size_cm: float, power: int, range_cm: float, **options) -> Drawing:
    label = Label(options.pop("side", "right"), 1.0, 0.7, 2.8, slope_deg=options.pop("slope_deg", 0), wobble_cm=0.05)
    return draw(name, at_cm, MARKERS[pen], size_cm=size_cm, power=power, range_cm=range_cm, label=label, **options)


def dispute() -> Photo:
    """A legal position with three calls to make.

    The red cannon (power 4, range 12) is 11.4 cm from the blue castle (power 3): in range.
    The green archer (range 9) is 9 cm from the blue ship: too close to call.
    The red dragon (range 7) is far from the green catapult: out of range.
    """
    cannon = _piece("cannon", (47, 20), "red", 13, 4, 12, side="above", seed=1)
    tank = _piece("tank", (30, 25), "red", 14, 5, 8, side="left", slope_deg=-2).at_gap(cannon, OWN_GAP_CM)
    red = territory((15, 34), MARKERS["red"], mark="ANA", size_cm=17).at_gap(tank, OWN_GAP_CM)
    dragon = _piece("dragon", (34, 47), "red", 16, 6, 7, seed=2).at_gap(red, OWN_GAP_CM)

    castle = _piece("castle", (72, 24), "blue", 13, 3, 6, side="left", seed=1).at_gap(cannon, 11.4)
    ghost = _piece("ghost", (86, 22), "blue", 11, 2, 9, slope_deg=2).at_gap(castle, OWN_GAP_CM)
    blue = territory((101, 36), MARKERS["blue"], mark="crown", size_cm=17).at_gap(ghost, OWN_GAP_CM)
    ship = _piece("ship", (82, 44), "blue", 13, 7, 5, side="left").at_gap(blue, OWN_GAP_CM)

    archer = _piece("archer", (75, 62), "green", 12, 2, 9, side="left", seed=3).at_gap(ship, 9.0)
    green = territory((62, 76), MARKERS["green"], mark="MAX", size_cm=17).at_gap(archer, OWN_GAP_CM)
    catapult = _piece("catapult", (44, 70), "green", 13, 8, 10, side="left").at_gap(green, OWN_GAP_CM)
    board = Board(
        (120, 90),
        [red, blue, green, cannon, dragon, tank, castle, ghost, ship, archer, catapult],
        Frame((196, 194, 192), 2.0, 0.4, (96, 94, 94), tray=True),
        wall=(178, 196, 208),
        wear=0.35,
        stray_ink=ghost_of(_piece("spider", (56, 43), "blue", 10, 1, 6), 0.07),
        props=[Prop("magnet", (113, 7), (40, 190, 240)), Prop("eraser", (106, 81), (120, 72, 40), -12)],
        seed=3,
    )
    camera = Camera(FULL_HD, 8, from_deg=35, roll_deg=0.4, k1=-0.05, fill=0.94, aim_cm=(0, 0.8))
    window = Reflection([(4, 56), (26, 58), (24, 88), (2, 88)], 0.22, 2.5)
    light = Light(0.93, (0.96, 0.985, 1.0), 0.14, 50, 0.03, 0.16, reflections=[window])
    return photograph(board, camera, light, Sensor(sharpen=0.4))


def crowded() -> Photo:
    """Four players round a flat board, each writing from their own side."""
    pens = [PENS[name] for name in ("black", "red", "blue", "green")]
    drawings = lay_out((90, 60), pens, Layout(5, crowded=True, facing="seats"), np.random.default_rng(4))
    board = Board((90, 60), drawings, FRAMES["black"], wall=(92, 132, 176), wear=0.4)
    camera = Camera(FULL_HD, 16, roll_deg=1.5, k1=-0.06, fill=0.93)
    return photograph(board, camera, Light(0.84, (0.88, 0.95, 1.0), 0.2, 250))


def glare() -> Photo:
    """A lamp's image hides the side of the black tower that faces the orange wolf."""
    tower = _piece("tower", (38, 30), "black", 11, 5, 7, side="left")
    wolf = _piece("wolf", (56, 32), "orange", 11, 6, 10, flip=True).at_gap(tower, 9.0)
    black = territory((22, 38), MARKERS["black"], mark="star").at_gap(tower, OWN_GAP_CM)
    orange = territory((70, 40), MARKERS["orange"], mark="K").at_gap(wolf, OWN_GAP_CM)
    wizard = _piece("wizard", (16, 22), "black", 9, 3, 9, side="left").at_gap(black, OWN_GAP_CM)
    crab = _piece("crab", (80, 27), "orange", 9, 2, 5).at_gap(orange, OWN_GAP_CM)
    board = Board((90, 60), [black, orange, tower, wolf, wizard, crab], Frame(tray=True), wear=0.6, seed=1)
    light = Light(
        0.7,
        CASTS["warm"],
        0.25,
        160,
        shadows=[Shadow([(-40, 30), (30, 80), (-40, 90)], 0.3, 0.6)],
        glares=[Glare((41, 32), (6, 3.5), 1.3, 70)],
        reflections=[Reflection([(52, 5), (84, 7), (84, 11), (52, 9)], 0.4)],
    )
    return photograph(board, Camera(FULL_HD, 24, from_deg=170, k1=-0.08, fill=0.9), light, Sensor(0.8, noise=2.2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parents[2] / "sample_frames")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for sample in (dispute, crowded, glare):
        print(sample().save(folder / f"{sample.__name__}.jpg", truth=True))


if __name__ == "__main__":
    main()
