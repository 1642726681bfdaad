"""The background model with no calibration, as for playing cards on a table."""

from itertools import chain

import cv2
import numpy as np
import pytest

from tools.footage.bodies import Player
from tools.footage.film import Film
from tools.render.camera import Camera
from tools.render.light import Light, Shadow
from tools.render.scene import Board, Sheet
from tools.render.sensor import Sensor
from vision.background.model import TOO_DARK, BackgroundModel
from vision.sources.frames import Frame

FACE = cv2.putText(np.full((140, 100, 3), 250, np.uint8), "K", (10, 100), 0, 3, (30, 30, 200), 5)
CLOSE = Camera(size_px=(640, 400), fill=1.5)  # nothing but table shows


def table(colour, *cards_cm):
    return Board((90, 60), surface=colour, sheets=[Sheet(FACE, at_cm, 6.3) for at_cm in cards_cm])


def settle(model, film, *happenings):
    return [it for it in map(model.see, chain(*happenings, film.wait(1))) if it]


def level_at(picture, film, at_cm):
    x, y = film.view.to_px(at_cm).astype(int)
    return int(picture[y, x, 1])


@pytest.mark.parametrize("colour", [(60, 110, 40), (90, 130, 180), (225, 228, 230)])
def test_a_card_is_let_in_and_the_hand_that_rests_on_another_is_not(colour):
    film, model = Film(table(colour, (35, 30)), CLOSE, fps=5), BackgroundModel()
    (first,) = settle(model, film)
    resting = film.reach((35, 22), 4, Player((128, 128, 128)))
    assert not any(it.changed_px for it in settle(model, film, resting))

    laid = settle(model, film, film.reach((55, 30), 0.4, then=table(colour, (35, 30), (55, 30))))
    (changed,) = [polygon for it in laid for polygon in it.changed_px]
    (left, top), (right, bottom) = changed.min(axis=0), changed.max(axis=0)
    x, y = film.view.to_px((55, 30))
    assert left < x < right < left + 150
    assert top < y < bottom
    assert level_at(laid[-1].picture, film, (57.5, 26.5)) > level_at(first.picture, film, (57.5, 26.5)) + 4


def test_someone_who_was_there_at_the_start_is_forgotten_when_they_leave():
    film, model = Film(table((60, 110, 40), (45, 35)), CLOSE, fps=5), BackgroundModel()
    film.bystanders.append((Player(), (45, 20)))
    settle(model, film)
    film.bystanders.clear()
    last = settle(model, film, film.wait(1))[-1]
    assert last.blocked_px == ()
    assert level_at(last.picture, film, (47.5, 31.5)) > 160


def test_a_soft_shadow_that_stays_does_not_block_the_table():
    film, model = Film(table((90, 130, 180)), CLOSE, fps=5), BackgroundModel()
    settle(model, film)
    settle(model, film, film.relight(Light(shadows=[Shadow([(30, 20), (50, 20), (50, 90), (30, 90)], 0.3, 1.5)])))
    assert model.blocked_px == ()


def test_still_frames_are_averaged_and_a_noisy_idle_picture_gives_nothing():
    film, model = Film(table((150, 150, 150)), CLOSE, sensor=Sensor(noise=8)), BackgroundModel()
    (first,) = settle(model, film, film.wait(3))
    middle = np.s_[180:220, 300:340, 1]
    assert first.picture[middle].std() < 0.6 * next(film.wait(1)).picture[middle].std()


def test_a_camera_that_starts_black_is_waited_for():
    film, model = Film(table((60, 110, 40), (45, 30)), CLOSE), BackgroundModel()
    assert not any(model.see(Frame(frame.t, frame.picture * 0)) for frame in film.wait(1))
    assert model.trouble == TOO_DARK
    (first,) = settle(model, film)
    assert (first.picture.max() > 150, model.trouble) == (True, None)
