"""Draw!, as the rest of the program knows it."""

from collections import Counter
from dataclasses import replace

from calibration.model import Calibration
from inkref.games.draw.plan import Plan
from inkref.games.draw.playtest import PLAYTEST
from inkref.games.draw.recap import recap
from inkref.games.draw.record import Record
from inkref.games.draw.referee import REFEREE
from inkref.games.draw.setup import SETUP
from inkref.games.draw.summary import rules_in_force
from inkref.games.draw.view import dispute, room
from inkref.games.spec import GameSpec
from inkref.referee.calls import Eye


def _open_eye(plan: Plan, calibration: Calibration | None) -> Eye:
    from inkref.games.draw.eye import open_eye  # slow to import, and a game by hand needs none

    return open_eye(plan, calibration)


def _rematch(plan: Plan, record: Record) -> Plan:
    """Whoever had a pen to themselves is known by it again."""
    users = Counter(pen for seat in record.seats for pen in seat.pens)
    own = tuple((pen, seat.name) for seat in record.seats for pen in seat.pens if users[pen] == 1)
    return replace(plan, pen_names=own or plan.pen_names)


SPEC = GameSpec(
    name="draw",
    title="Draw!",
    referee=REFEREE,
    playtest=PLAYTEST,
    setup=SETUP,
    open_eye=_open_eye,
    rules=rules_in_force,
    recap=recap,
    names=lambda record: tuple(seat.name for seat in record.seats),
    rematch=_rematch,
    has_begun=lambda record: record.game is not None,
    board_cm=lambda plan: plan.board_cm,
    dispute=dispute,
    room=room,
)
