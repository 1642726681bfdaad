from itertools import combinations_with_replacement

import pytest

from inkref.errors import RequestError
from inkref.games.creatures.areas import FACING, ROUND_THE_TABLE, Area, check_areas, propose_areas, propose_spot

FEW = [sides for players in (2, 3, 4) for sides in combinations_with_replacement(FACING, players)]


def test_any_seating_gets_areas_on_its_own_sides_that_do_not_overlap():
    for sides in [*FEW, *ROUND_THE_TABLE.values(), ("bottom",) * 8, ("left",) * 8]:
        areas = propose_areas(sides)
        check_areas(areas, propose_spot(areas), "ABCDEFGH"[: len(sides)])
        for side, area in zip(sides, areas, strict=True):
            x, y = area.shape.centroid.coords[0]
            assert {"bottom": y > 0.5, "top": y < 0.5, "left": x < 0.5, "right": x > 0.5}[side]


@pytest.mark.parametrize(
    ("corners", "message"),
    [
        (((0.4, 0.1), (0.6, 0.1)), "3 to 12 corners"),
        (((0.4, 0.1), (600, 0.1), (600, 400)), "outside the picture"),
        (((0.4, 0.1), (0.6, 0.9), (0.6, 0.1), (0.4, 0.9)), "crosses itself"),
        (((0.4, 0.1), (0.41, 0.1), (0.41, 0.11)), "too small"),
        (((0.1, 0.1), (0.6, 0.1), (0.6, 0.9), (0.1, 0.9)), "Bo's area overlaps Ann's"),
    ],
)
def test_an_unusable_area_is_refused_by_name(corners, message):
    with pytest.raises(RequestError, match=message):
        check_areas((propose_areas(["left"])[0], Area(corners)), None, ("Ann", "Bo"))


def test_areas_can_be_changed_in_play(game):
    game.tap("set_areas", areas=game.view()["areas"][::-1])
    game.lay(0, "# - -")
    assert game.sight.cards[0].at[0] > 0.5
    assert game.parts(0) == "head"
