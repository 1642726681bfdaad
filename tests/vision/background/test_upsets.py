"""Nothing but a pen or an eraser changes the board, and whatever keeps it from being seen is told."""

from dataclasses import replace
from functools import partial
from itertools import chain, islice

import cv2
import numpy as np
import pytest
import shapely

from calibration.reuse import reuse
from tests.vision.background.scenes import BOARD, CAMERA, CANNON, CASTLE, HOME, Watched, calibration, told
from tools.footage.bodies import WHITE_SHIRT, Player
from tools.footage.film import hand_held, with_bands
from tools.render.drawings import PENS, Ink, draw
from tools.render.light import CASTS, Glare, Light, Shadow
from tools.render.photo import photograph
from tools.render.scene import Prop
from tools.render.sketch import Stroke
from vision.background.focus import OUT_OF_FOCUS, SOFT, sharpness
from vision.background.masks import Levels
from vision.background.model import LOST, TOO_DARK
from vision.pipeline import OBSTRUCTED, Watcher
from vision.sources.frames import Frame

pytestmark = pytest.mark.slow

INVISIBLE = Player(WHITE_SHIRT, shadow=0)
OVER_THE_CANNON = [(36, 20), (48, 22), (44, 90), (30, 90)]
UPSETS = {
    "a sleeve in the pen's colour": lambda film: film.reach((38, 8), 3, Player(PENS["blue"].colour)),
    "a white sleeve with no shadow": lambda film: film.reach((36, 4), 3, INVISIBLE),
    "a white shirt with no shadow": lambda film: film.stand((36, 5), 3, INVISIBLE),
    "someone swaying": lambda film: film.stand((30, 10), 2, sway_cm=2),
    "a hard shadow": lambda film: film.relight(Light(shadows=[Shadow(OVER_THE_CANNON, 0.4, 0.2)])),
    "another lamp": lambda film: film.relight(Light(0.5, CASTS["warm"], gradient=0.5, gradient_deg=0), 1),
    "glare": lambda film: film.relight(Light(glares=[Glare(tuple(CANNON.centre_cm), (6, 5), 1.4)])),
    "autofocus": lambda film: film.refocus(2, blur_px=3),
}
CASTLE_DRAWN = [("drawn", "red-2")]


def castle_is_exact(watched):
    return watched.watcher.state.figures[-1].outline.shape.bounds == pytest.approx(CASTLE.shape.bounds, abs=0.2)


def with_clock(frames):
    for frame in frames:
        picture = cv2.putText(frame.picture.copy(), f"8:{int(frame.t):02}", (180, 130), 0, 1.2, (20, 20, 20), 2)
        yield Frame(frame.t, picture)


@pytest.mark.parametrize("upset", UPSETS)
def test_an_upset_changes_nothing_and_the_next_drawing_is_seen(upset):
    watched = Watched()
    assert watched.news(UPSETS[upset](watched.film), watched.film.wait(1)) == []
    assert watched.news(watched.film.draw(CASTLE, seconds=0.4)) == CASTLE_DRAWN
    assert castle_is_exact(watched)


@pytest.mark.parametrize("camera", [hand_held, with_bands, with_clock])
def test_a_restless_picture_shows_a_drawing_and_a_wipe_and_nothing_else(camera):
    watched = Watched(through=camera)
    film = watched.film
    assert watched.news(film.wait(2), film.draw(CASTLE, seconds=0.4)) == CASTLE_DRAWN
    assert castle_is_exact(watched)
    assert watched.news(film.erase(CASTLE)) == [("erased", "red-2")]
    assert told(*filter(None, [watched.watcher.finish()])) == []


def test_a_visit_is_read_only_if_it_leaves_so_much_as_a_dot():
    watched = Watched()
    film = watched.film
    *_, visited = watched.see(film.reach((60, 15), 0.5))
    assert visited.ink is watched.first.ink and not visited.blocked
    dot = Ink.of([Stroke(np.array([(60.0, 15), (60.15, 15)]))], PENS["red"])
    *_, dotted = watched.see(film.add_ink([dot], seconds=0.4))
    assert dotted.ink is not visited.ink


def test_a_pause_with_the_pen_on_the_board_does_not_split_a_drawing():
    watched = Watched()
    (state,) = [it for it in watched.see(watched.film.draw(CASTLE, pause_s=4)) if it.changes]
    assert (told(state), state.figures[-1].power) == (CASTLE_DRAWN, 7)
    assert state.t < watched.film.t - 0.2


def test_a_recording_that_ends_with_the_hand_still_near_gives_its_last_wipe():
    watched = Watched()
    film = watched.film
    wiping = list(islice(film.erase(CANNON), 7))
    hovering = islice(film.reach((40, 39), 1), 2, 6)
    assert told(*filter(None, map(watched.watcher.see, chain(wiping, hovering)))) == []
    assert told(watched.watcher.finish()) == [("erased", "blue-1")]


def test_someone_standing_dead_still_for_ten_minutes_is_never_let_in():
    watched = Watched()
    frames = list(watched.film.stand((40, 5), 1))
    for frame in frames[:5]:
        watched.watcher.see(frame)
    states = [watched.watcher.see(Frame(10 + 10 * step, frames[4].picture)) for step in range(60)]
    assert (any(states), watched.watcher.trouble) == (False, OBSTRUCTED)
    assert watched.watcher.visited


def test_a_drawing_is_seen_while_someone_else_stands_in_the_way():
    watched = Watched()
    watched.film.bystanders.append((Player(from_deg=100), (16, 15)))
    (state,) = [it for it in watched.see(watched.film.wait(3), watched.film.draw(CASTLE)) if it.changes]
    assert told(state) == CASTLE_DRAWN
    assert shapely.union_all(state.blocked).contains(HOME.shape.centroid)
    x, y = watched.film.view.to_px((16, 40)).astype(int)
    assert state.picture[y, x].min() > 150  # the board, where the shirt is


@pytest.mark.parametrize(("by_cm", "roll_deg"), [((0.3, 0), 0), ((1.5, -1), 2), ((-2, 1), -5)])
def test_ink_keeps_its_id_and_its_centimetres_through_a_knock(by_cm, roll_deg):
    watched = Watched()
    film = watched.film
    seen = watched.see(film.knock(by_cm, roll_deg), film.wait(1))
    assert (seen[0].moved, told(*seen)) == (True, [])
    spots_cm = np.array([(5, 5), (75, 5), (40, 25), (75, 45)])
    assert np.abs(seen[-1].calibration.to_cm(film.view.to_px(spots_cm)) - spots_cm).max() < 0.12
    assert watched.news(film.erase(CANNON)) == [("erased", "blue-1")]


def test_nothing_is_read_while_a_knocked_camera_shakes():
    watched = Watched()
    film = watched.film
    assert not any(map(watched.watcher.see, film.knock((1.5, -1), 2)))
    assert [it.moved for it in watched.see(film.wait(0.5))] == [True]


@pytest.mark.parametrize(("blur_px", "soft"), [(0.01, False), (3, True)])
def test_the_noise_of_a_dim_room_does_not_pass_for_sharp_detail(blur_px, soft):
    dim, rng = photograph(BOARD, CAMERA, Light(level=0.4)).image, np.random.default_rng(0)
    before, now = (
        Levels(cv2.convertScaleAbs(cv2.pyrDown(it) + rng.normal(0, 2, (250, 400, 1))))
        for it in (dim, cv2.GaussianBlur(dim, (0, 0), blur_px))
    )
    assert (sharpness(before, now) < SOFT) == soft


def test_what_is_drawn_in_the_dark_is_seen_when_the_light_comes_back():
    watched = Watched()
    film = watched.film
    assert watched.news(film.relight(Light(0.05)), film.draw(CASTLE, seconds=0.2)) == []
    assert watched.watcher.trouble == TOO_DARK
    assert (watched.news(film.relight(Light())), watched.watcher.trouble) == (CASTLE_DRAWN, None)


def test_a_picture_that_stays_blurred_is_a_trouble_and_erases_nothing():
    watched = Watched()
    blurred = islice(watched.film.refocus(3, blur_px=7), 10)
    assert not any(map(watched.watcher.see, blurred))
    assert watched.watcher.trouble in (OUT_OF_FOCUS, LOST)


def test_a_camera_turned_away_and_back_erases_nothing():
    watched = Watched()
    film = watched.film
    assert watched.news(film.knock((70, 40), 0, 0), film.wait(3)) == []
    assert "cannot be" in watched.watcher.trouble
    assert (watched.news(film.knock((-69, -40), 0, 0), film.wait(3)), watched.watcher.trouble) == ([], None)


@pytest.mark.parametrize(("sleeve", "head_cm"), [((60, 60, 60), (40, 8)), ((60, 60, 60), (24, 8))])
def test_ink_that_someone_hides_at_the_start_was_there_all_along(sleeve, head_cm):
    watched = Watched(bystander=(Player(sleeve, from_deg=90), head_cm))
    watched.film.bystanders.clear()
    seen = watched.see(watched.film.wait(1.4))
    assert sorted(told(watched.first, *seen)) == [("present", "blue-1"), ("present", "red-1")]
    figures = sorted(watched.watcher.state.figures, key=lambda it: it.colour)
    assert [(it.kind, it.power) for it in figures] == [("object", 4), ("territory", None)]
    assert figures[0].outline.shape.bounds == pytest.approx(CANNON.shape.bounds, abs=0.2)


@pytest.mark.parametrize(
    ("thing", "colour", "turn_deg"),
    [
        ("eraser", (44, 42, 42), 0),
        *(("marker", PENS[pen].colour, turn) for pen, turn in (("blue", 80), ("black", 130))),
    ],
)
def test_a_thing_left_on_a_drawing_hides_it_and_is_neither_ink_nor_an_erasure(thing, colour, turn_deg):
    watched = Watched()
    film, prop = watched.film, Prop(thing, tuple(CANNON.centre_cm), colour, turn_deg)
    assert watched.news(film.reach((40, 30), 0.2, then=replace(BOARD, props=[prop]))) == []
    assert shapely.union_all(watched.watcher.state.hidden).contains(shapely.Point(CANNON.centre_cm))
    assert thing == "marker" or "hides a blue drawing" in watched.watcher.trouble
    assert (watched.news(film.reach((40, 30), 0.2, then=BOARD)), watched.watcher.trouble) == ([], None)


def test_ink_that_appears_as_the_camera_starts_is_read_once_it_is_still():
    watcher = Watcher(partial(reuse, calibration()))
    blank, inked = (photograph(board, CAMERA).image for board in (replace(BOARD, drawings=()), BOARD))
    states = [watcher.see(Frame(step / 5, inked if step else blank)) for step in range(20)]
    assert sorted(told(*filter(None, states))) == [("present", "blue-1"), ("present", "red-1")]


def test_a_photo_that_is_shaken_wipes_nothing():
    board = replace(BOARD, drawings=[HOME, draw("castle", (50, 25), replace(PENS["red"], width_cm=0.15), size_cm=20)])
    watcher, camera = Watcher(partial(reuse, calibration())), replace(CAMERA, size_px=(1600, 1000))
    watcher.read(photograph(board, camera).image, 0)
    shaken = cv2.blur(photograph(board, replace(camera, tilt_deg=20)).image, (1, 17))
    assert told(watcher.read(shaken, 1)) == []
