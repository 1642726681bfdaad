"""Nothing but a pen or an eraser changes the board."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
import shapely

from tests.vision.background.scenes import BOARD, CANNON, CASTLE, HOME, NOTHING, Watched
from tools.footage.bodies import WHITE_SHIRT, Player
from tools.render.drawings import PENS
from tools.render.light import CASTS, Glare, Light, Shadow
from tools.render.scene import Prop
from vision.background.steady import LOST, OUT_OF_FOCUS, TOO_DARK
from vision.background.watcher import OBSTRUCTED
from vision.sources.frames import Frame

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


@pytest.mark.parametrize("upset", UPSETS)
def test_an_upset_changes_nothing_and_the_next_drawing_is_seen(upset):
    watched = Watched()
    assert watched.news(UPSETS[upset](watched.film)) == NOTHING
    (added,), _, removed = watched.news(watched.film.draw(CASTLE, seconds=0.4))
    assert (added.id, removed) == ("red-2", [])
    assert added.outline.shape.bounds == pytest.approx(CASTLE.shape.bounds, abs=0.2)


def test_someone_standing_dead_still_for_ten_minutes_is_never_let_in():
    watched = Watched()
    frames = list(watched.film.stand((40, 5), 1))
    for frame in frames[:5]:
        watched.watcher.see(frame)
    assert not any(watched.watcher.see(Frame(10 + 10 * step, frames[4].picture)) for step in range(60))
    assert watched.watcher.trouble == OBSTRUCTED
    (blocked,) = watched.watcher.steady.blocked_px
    assert shapely.Polygon(blocked).contains(shapely.Point(watched.film.view.to_px(CANNON.centre_cm)))


def test_a_drawing_is_seen_while_someone_else_stands_in_the_way():
    watched = Watched()
    watched.film.bystanders.append((Player(from_deg=100), (16, 15)))
    (changes,) = [it for it in watched.see(watched.film.wait(3), watched.film.draw(CASTLE)) if it.added or it.removed]
    assert ([it.id for it in changes.added], changes.removed) == (["red-2"], ())
    assert shapely.union_all(changes.blocked).contains(HOME.shape.centroid)
    x, y = watched.film.view.to_px((16, 40)).astype(int)
    assert watched.watcher.settled.picture[y, x].min() > 150  # the board, where the shirt is


@pytest.mark.parametrize(("by_cm", "roll_deg"), [((0.3, 0), 0), ((1.5, -1), 2), ((-2, 1), -5)])
def test_ink_keeps_its_id_and_its_centimetres_through_a_knock(by_cm, roll_deg):
    watched = Watched()
    film = watched.film
    seen = watched.see(film.knock(by_cm, roll_deg))
    assert [(it.moved, it.added, it.removed) for it in seen if it.moved or it.added or it.removed] == [(True, (), ())]
    spots_cm = np.array([(5, 5), (75, 5), (40, 25), (75, 45)])
    assert np.abs(seen[-1].calibration.to_cm(film.view.to_px(spots_cm)) - spots_cm).max() < 0.12
    (removal,) = watched.news(film.erase(CANNON))[2]
    assert (removal.figure.id, removal.whole) == ("blue-1", True)


def test_what_is_drawn_in_the_dark_is_seen_when_the_light_comes_back():
    watched = Watched()
    film = watched.film
    assert watched.news(film.relight(Light(0.05)), film.draw(CASTLE, seconds=0.2)) == NOTHING
    assert watched.watcher.trouble == TOO_DARK
    (added,), _, removed = watched.news(film.relight(Light()))
    assert (added.colour, removed, watched.watcher.trouble) == ("red", [], None)


def test_a_picture_that_stays_blurred_is_a_trouble_and_erases_nothing():
    watched = Watched()
    blurred = islice(watched.film.refocus(3, blur_px=7), 10)
    assert not any(map(watched.watcher.see, blurred))
    assert watched.watcher.trouble in (OUT_OF_FOCUS, LOST)


def test_a_camera_turned_away_and_back_erases_nothing():
    watched = Watched()
    film = watched.film
    assert watched.news(film.knock((70, 40), 0, 0), film.wait(3)) == NOTHING
    assert watched.watcher.trouble == LOST
    assert watched.news(film.knock((-69, -40), 0, 0), film.wait(3)) == NOTHING
    assert watched.watcher.trouble is None


def test_an_eraser_left_on_a_drawing_hides_it_and_does_not_erase_it():
    watched = Watched()
    film, eraser = watched.film, Prop("eraser", tuple(CANNON.centre_cm), (44, 42, 42))
    assert watched.news(film.reach((40, 30), 0.2, then=replace(BOARD, props=[eraser]))) == NOTHING
    assert shapely.union_all(watched.watcher.ink.hidden).contains(shapely.Point(CANNON.centre_cm))
    assert watched.news(film.reach((40, 30), 0.2, then=BOARD)) == NOTHING


@pytest.mark.parametrize(
    ("sleeve", "head_cm"), [((60, 60, 60), (40, 8)), ((200, 190, 180), (40, 8)), ((60, 60, 60), (24, 8))]
)
def test_ink_that_someone_hides_at_the_start_was_there_all_along(sleeve, head_cm):
    watched = Watched(bystander=(Player(sleeve, from_deg=90), head_cm))
    watched.film.bystanders.clear()
    seen = watched.see()
    assert not any(it.added or it.removed or it.labelled for it in seen)
    assert len(watched.first.added) + sum(len(it.uncovered) for it in seen) == 2
    figures = sorted(watched.watcher.ink.figures, key=lambda it: it.colour)
    assert [(it.id, it.kind, it.power) for it in figures] == [("blue-1", "object", 4), ("red-1", "territory", None)]
    assert figures[0].outline.shape.bounds == pytest.approx(CANNON.shape.bounds, abs=0.2)


@pytest.mark.parametrize(("pen", "turn_deg"), [("blue", 80), ("red", 5), ("black", 130)])
def test_a_marker_left_across_a_drawing_is_neither_ink_nor_an_erasure(pen, turn_deg):
    watched = Watched()
    film, marker = watched.film, Prop("marker", tuple(CANNON.centre_cm), PENS[pen].colour, turn_deg)
    assert watched.news(film.reach((40, 30), 0.2, then=replace(BOARD, props=[marker]))) == NOTHING
    assert shapely.union_all(watched.watcher.ink.hidden).contains(shapely.Point(CANNON.centre_cm))
    assert watched.news(film.reach((40, 30), 0.2, then=BOARD)) == NOTHING
