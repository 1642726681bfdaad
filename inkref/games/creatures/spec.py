"""Creature Battles, as the rest of the program knows it."""

from dataclasses import replace
from importlib import import_module

from calibration.model import Calibration
from inkref.games.creatures.plan import Plan
from inkref.games.creatures.playtest import PLAYTEST
from inkref.games.creatures.recap import recap
from inkref.games.creatures.referee import REFEREE
from inkref.games.creatures.setup import SETUP
from inkref.games.creatures.summary import rules_in_force
from inkref.games.spec import GameSpec
from inkref.referee.calls import Eye


def _open_eye(plan: Plan, calibration: Calibration | None) -> Eye:
    # The card reader is slow to import, and a game by hand needs none.
    eye: Eye = import_module("inkref.games.creatures.decks").open_eye(plan, calibration)
    return eye


SPEC = GameSpec(
    name="creatures",
    title="Creature Battles",
    referee=REFEREE,
    playtest=PLAYTEST,
    setup=SETUP,
    open_eye=_open_eye,
    rules=rules_in_force,
    recap=recap,
    names=lambda record: record.names,
    rematch=lambda plan, record: replace(plan, names=record.names, areas=record.areas, spot=record.spot),
    can_be_watched=lambda plan: plan.seed is None and not plan.follow_turns,
)
