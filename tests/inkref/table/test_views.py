"""The short cut that pages are served by tells each seat exactly what the referee would."""

import pytest

from cards.draw.deck import load_deck
from inkref.referee.draw.taps import Begin, ChooseCard
from inkref.sessions.folder import create
from inkref.sessions.session import Session
from inkref.table.choices import Choices, plan_for
from inkref.table.views import view_for


@pytest.mark.parametrize("dealt", [True, False])
def test_each_seat_gets_the_referees_own_view(tmp_path, dealt):
    create(tmp_path / "game", "draw", plan_for(Choices(size="120x90", players=3, dealt=dealt), load_deck(), None))
    with Session(tmp_path / "game") as session:
        snapshots = [session.snapshot]
        session.tap(Begin(("Ana", "Ben", "Cy")))
        snapshots.append(session.snapshot)
        session.tap(ChooseCard(0, session.snapshot.view(0)["table"]["legal"][0]["card"]))
        for snapshot in (*snapshots, session.snapshot):
            for seat in (0, 1, 2, None):
                assert view_for(snapshot, seat) == snapshot.view(seat)
