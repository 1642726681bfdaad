from dataclasses import replace

import numpy as np
import pytest

from tools.render.drawings import PENS, Ink, draw
from tools.render.light import CASTS, Light, Shadow
from tools.render.photo import photograph
from tools.render.scene import Board
from tools.render.sensor import Sensor
from tools.render.sketch import Stroke
from vision.errors import VisionError
from vision.ink import find_ink
from vision.pens.names import name_tints
from vision.pens.samples import parse_sample
from vision.quality import check_pens


def castles(pens, **options):
    places = [(12 + 22 * (n % 4), 17 + 26 * (n // 4)) for n in range(len(pens))]
    drawings = [draw("castle", at, pen, size_cm=11) for at, pen in zip(places, pens, strict=True)]
    return photograph(Board(drawings=drawings), **options)


def ink_of(photo, **options):
    return find_ink(photo.image, photo.corners_px, **options)


def pens_of(photo, ink):
    """For each drawing, the pen that was given nearly all of it."""
    pen_map, pens = ink.view.on_photo(ink.pen_map), []
    for drawing in photo.board.drawings:
        counts = np.bincount(pen_map[photo.ink_mask(drawing.inks)])
        pens.append([None, *ink.pens][counts.argmax()] if counts.max() > 0.8 * counts.sum() else None)
    return pens


def sample_on(photo, place, name):
    y, x = np.argwhere(photo.ink_mask(photo.board.drawings[place].inks))[0]
    return parse_sample(f"{name} = {x}, {y}")


@pytest.mark.parametrize(
    ("hues_deg", "names"),
    [
        ([355, 30, 150, 220, 285], ["red", "orange", "green", "blue", "purple"]),
        ([180], ["green"]),
        ([325], ["pink"]),
        ([150, 183], ["green", "blue"]),
        ([192, 230], ["green", "blue"]),
        ([140, 180, 225], ["green", "teal", "blue"]),
        ([358, 340, 280], ["red", "pink", "purple"]),
        ([110, 140], ["green", "green"]),
    ],
)
def test_a_hue_is_named_by_the_company_it_keeps(hues_deg, names):
    assert name_tints(list(np.exp(1j * np.radians(hues_deg)))) == names


@pytest.mark.parametrize("cast", CASTS)
def test_eight_pens_are_named_under_any_cast_and_across_a_shadow(cast):
    light = Light(level=0.65, cast=CASTS[cast], shadows=[Shadow([(0, 0), (42, 0), (50, 60), (0, 60)])])
    photo = castles(list(PENS), light=light)
    ink = ink_of(photo)
    assert pens_of(photo, ink) == list(PENS)
    assert sorted(ink.pens) == sorted(PENS)


def test_a_pen_whose_every_stroke_touches_two_others_is_still_a_pen():
    lines = {"black": [(10, 10), (80, 10)], "red": [(10, 50), (80, 50)], "blue": [(40, 8), (44, 52)]}
    inks = [Ink.of([Stroke(np.array(points, float))], PENS[name]) for name, points in lines.items()]
    assert ink_of(photograph(Board(stray_ink=inks))).pens == ("black", "blue", "red")


def test_black_stays_black_where_a_camera_deepens_a_warm_cast():
    photo = castles(["black", "black", "red"], light=Light(cast=CASTS["warm"]))
    crushed = np.uint8(np.clip((photo.image - 25.0) * 1.1, 0, 255))
    assert pens_of(photo, find_ink(crushed, photo.corners_px)) == ["black", "black", "red"]


def test_a_pen_is_one_pen_whether_its_strokes_are_thick_and_vivid_or_thin_and_dull():
    thick, thin = (replace(PENS["purple"], width_cm=width) for width in (0.5, 0.12))
    ink = ink_of(castles([thick, PENS["purple"], thin], sensor=Sensor(chroma_px=2.5)))
    assert ink.pens == ("purple",)
    assert not ink.alike_pens


def test_crossing_strokes_keep_their_pens():
    drawings = [draw("castle", (40, 30), "red", size_cm=24), draw("ship", (50, 34), "blue", size_cm=24)]
    ink = ink_of(photo := photograph(Board(drawings=drawings)))
    assert ink.pens == ("blue", "red")
    assert pens_of(photo, ink) == ["red", "blue"]


def test_two_shades_under_one_name_are_reported_and_can_be_named():
    photo = castles([replace(PENS["green"], colour=colour) for colour in [(40, 160, 70), (104, 146, 30)]])
    assert "two green pens" in check_pens(ink_of(photo))[0]
    named = ink_of(photo, samples=[sample_on(photo, 0, "Lime")])
    assert pens_of(photo, named) == ["lime", "green"]
    assert not check_pens(named)


def test_pens_that_are_too_alike_to_tell_apart_are_reported():
    photo = castles([replace(PENS["blue"], colour=colour) for colour in [(178, 84, 38), (178, 78, 44)]])
    ink = ink_of(photo, samples=[sample_on(photo, 0, "ann"), sample_on(photo, 1, "bob")])
    assert "ann and bob pens look alike" in check_pens(ink)[0]


def test_pens_without_a_sample_keep_their_own_names():
    photo = castles(["blue", "purple", "green", "black", "orange", "red"])
    samples = [sample_on(photo, 0, "Navy"), parse_sample("plum=#7a389e")]
    assert pens_of(photo, ink_of(photo, samples=samples)) == ["navy", "plum", "green", "black", "orange", "red"]
    samples = [sample_on(photo, 4, "red"), sample_on(photo, 3, "soot")]
    assert pens_of(photo, ink_of(photo, samples=samples)) == ["blue", "purple", "green", "soot", "red", "other_red"]
    with pytest.raises(VisionError, match="no ink where the navy sample points"):
        ink_of(photo, samples=[parse_sample("navy=5,5")])


@pytest.mark.parametrize("text", ["navy", "=1,2", "navy=1", "navy=#12", "../x=1,2", "a-1=1,2"])
def test_a_bad_sample_shows_the_form(text):
    with pytest.raises(VisionError, match="navy=412,230"):
        parse_sample(text)


def test_a_known_pen_keeps_its_name_when_the_light_moves_its_hue_and_new_pens_are_added():
    first = ink_of(castles(["black", replace(PENS["green"], colour=(135, 140, 20))]))
    later = castles([replace(PENS["green"], colour=(160, 135, 20)), "red"], light=Light(cast=CASTS["cool"]))
    assert pens_of(later, ink_of(later)) == ["blue", "red"]
    ink = ink_of(later, known_pens=first.palette)
    assert pens_of(later, ink) == ["green", "red"]
    assert {pen.name for pen in ink.palette} == {"black", "green", "red"}
