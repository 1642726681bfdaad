"""A person can check a reading from the picture."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import shapely

import inkref
from inkref.disputes import rule
from inkref.pictures import CLOSE_UP_PX, measurement_picture, ruling_picture
from inkref.tag_places import TagPlaces
from tools.render.styles import random_photo


@pytest.fixture(scope="module")
def crowded():
    photo = random_photo("crowded", 3)
    return inkref.measure(photo.image, "{}x{}".format(*photo.board.size_cm))


def changed(measurement, **fields):
    first = next(it for it in measurement.objects if it.power is not None)
    objects = tuple(replace(it, **fields) if it is first else it for it in measurement.objects)
    return replace(measurement, objects=objects), first


@pytest.mark.slow
def test_no_tag_covers_a_drawing_a_label_the_gap_or_another_tag(crowded, monkeypatch):
    boxes, place = [], TagPlaces.place
    monkeypatch.setattr(TagPlaces, "place", lambda *given: boxes.append(place(*given)) or boxes[-1])
    attacker = next(it for it in crowded.objects if it.range)
    ruling = rule(crowded, attacker.id, next(it.id for it in crowded.objects if it.colour != attacker.colour))
    gap = shapely.LineString([ruling.shots[0].distance.from_cm, ruling.shots[0].distance.to_cm])
    ink = [shape for it in crowded.objects for shape in (it.outline.shape, it.label) if shape]
    for draw, gaps in (lambda: measurement_picture(crowded), []), (lambda: ruling_picture(crowded, ruling), [gap]):
        boxes.clear()
        px_per_cm = draw().shape[1] / crowded.calibration.size.width_cm
        tags = [shapely.box(*np.divide(box, px_per_cm)) for box in boxes]
        assert len(tags) == len(crowded.objects) + len(gaps)
        assert not shapely.intersects(np.array(tags)[:, None], ink + gaps).any()
        assert not any(a.intersects(b) for a, b in combinations(tags, 2))


def test_a_full_picture_has_no_room_for_a_tag():
    places = TagPlaces((200, 100), [shapely.box(0, 0, 200, 60)])
    assert places.place(150, 25, shapely.box(0, 0, 10, 10))[1] > 60
    assert places.place(150, 25, shapely.box(0, 0, 10, 10)) is None


@pytest.mark.parametrize("unread", [{"power": None}, {"range": None}], ids=["power", "range"])
def test_an_unread_label_is_shown_magnified(crowded, unread):
    read = replace(crowded, objects=tuple(it for it in crowded.objects if it.power and it.range))
    measurement, sighting = changed(read, **unread)
    plain, picture = measurement_picture(read), measurement_picture(measurement)
    foot = picture[len(plain) :, : CLOSE_UP_PX[0] + 26].min(axis=2)
    close_up = foot[np.median(foot, axis=1) > 150, 26:]
    assert len(close_up) > 0.9 * CLOSE_UP_PX[1]
    px_per_cm = plain.shape[1] / crowded.calibration.size.width_cm
    assert (close_up < 150).sum() > 2 * sighting.label.area * px_per_cm**2
