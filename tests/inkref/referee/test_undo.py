"""An undo holds, whatever made the call, and gives nobody a look at the cards."""

import pytest

from engine.draw import moves
from engine.draw.options import Victory
from engine.reach import Outline
from inkref.errors import USER_ERRORS, RequestError
from inkref.games.draw.taps import Begin, ChooseCard
from inkref.referee.course import Answer, Undo
from inkref.referee.names import Renamed
from tests.inkref.referee.tables import CARDS, Table, face_off, sketch

pytestmark = pytest.mark.slow


def undo_all(table):
    for _ in range(len(table.course.entries)):
        if table.course.undoers:
            table.tap(Undo())
    assert (table.course.undoers, table.course.record.seats) == (set(), ())


def defended(camera):
    table = face_off(instants=True)
    table.tap(moves.Attack(0, "object-2"))
    table.sight = table.sight if camera else None
    table.tap(ChooseCard(1, "Wall"))
    assert table.state.fight is None
    return table


@pytest.mark.parametrize("camera", [True, False])
def test_a_defence_that_settled_a_fight_stays_undone(camera):
    table = defended(camera)
    table.tap(Undo())
    assert table.state.fight and table.topics == ["undone"]
    table.tap(Undo())
    assert table.state.fight and (table.course.record.held, table.questions) == ((), ())
    undo_all(table)


def test_a_drawing_that_is_back_stays_undone():
    table = face_off(blues="Tower")
    table.wipe(table.blue)
    table.write(table.blue)
    assert table.said[-1] == "Blue's tower is back."
    table.tap(Undo())
    assert (list(table.course.record.wiped), table.topics) == (["object-2"], ["undone"])
    undo_all(table)


def test_a_call_that_was_counted_after_all_can_be_undone_again():
    table = face_off(victory=Victory.LAST_TERRITORY)
    table.wipe(table.blue)
    for _ in range(2):
        table.tap(Undo())
        assert (len(table.objects), table.topics) == (3, ["undone"])
        table.answer("count")
        assert (len(table.objects), table.questions) == (2, ())
    undo_all(table)


def test_counting_restores_all_that_one_look_had_called():
    table = Table()
    table.play("Cannon", "red", table.homes[0], (30, 30))
    table.board.cards = ("Castle",)
    table.write(sketch("Castle", "blue", table.homes[1], (70, 30)))
    table.tap(Undo())
    assert table.objects == [(0, "Cannon")]
    table.answer("count")
    assert (table.objects, table.questions) == ([(0, "Cannon"), (1, "Castle")], ())


def test_an_undo_outlasts_a_tap_about_something_else():
    table = face_off(victory=Victory.LAST_TERRITORY)
    table.wipe(table.blue)
    table.tap(Undo())
    table.tap(Renamed(1, "Ben"))
    table.look()
    assert (len(table.objects), table.topics) == (3, ["undone"])


def test_circles_of_the_last_game_can_be_left_out_until_they_are_drawn_again():
    table = Table()
    table.rematch()
    table.tap(Undo())
    assert (table.course.record.seats, table.topics) == ((), ["undone"])
    table.answer("ignore")
    table.look()
    assert (table.course.record.seats, table.questions) == ((), ())
    table.wipe(table.homes[0])
    table.write(table.homes[0])
    assert [seat.name for seat in table.course.record.seats] == ["Red"]


def test_a_deal_that_was_seen_is_not_dealt_again():
    table, deals = Table(seed=5, begin=False), set()
    for order in (0, 1), (1, 0), (0, 1):
        table.tap(Begin(order=order))
        deals.add(table.state.hands)
        table.tap(Undo())
    assert len(deals) == 3


def after_a_dealt_play():
    table = Table(seed=5)
    card = next(name for name in table.state.hands[0] if CARDS[name].size_cm)
    table.tap(moves.PlayObject(0, card, Outline(sketch(card, "red", table.homes[0], (30, 30)).shape)), seat=0)
    return table


def test_a_seat_needs_the_table_to_undo_what_showed_a_card():
    table = after_a_dealt_play()
    assert table.course.undoers == {None, 0}
    pile = table.state.pile
    table.tap(moves.EndTurn(0), seat=0)
    assert table.course.undoers == {None}
    with pytest.raises(RequestError, match="table's screen"):
        table.tap(Undo(), seat=0)
    for _ in range(2):  # the second undo goes back to a record that had the known pile
        table.tap(Undo())
        assert table.state.pile != pile and sorted(table.state.pile) == sorted(pile)


def test_a_phone_cannot_end_anothers_turn_or_cancel_their_attack():
    table = face_off()
    with pytest.raises(USER_ERRORS, match="Red's turn"):
        table.tap(ChooseCard(1, "Ghost"), seat=1)
    table = face_off()
    table.wipe(table.blue)
    table.tap(Undo())
    with pytest.raises(RequestError, match="table's screen"):
        table.tap(Answer("undone", "accident"), seat=1)
