"""Kills a session's writer at random moments, and checks that nothing it announced is lost."""

import multiprocessing
import sys
from pathlib import Path
from random import Random

import numpy as np
import shapely

from engine.draw import moves
from engine.draw.cards import Card, Kind
from engine.draw.options import Options, Placement
from engine.reach import Outline
from inkref.games.draw.plan import Plan
from inkref.games.draw.sight import Sight, Stroke
from inkref.games.draw.taps import Begin
from inkref.referee.calls import Look
from inkref.referee.course import Undo
from inkref.sessions import folder
from inkref.sessions.session import Session

PLAN = Plan(
    (90, 60), (Card("Dot", Kind.OBJECT, 1, 1, 5, copies=40),), Options(Placement.ANYWHERE, refill=True, round_limit=200)
)
PICTURE = np.random.default_rng(0).integers(255, size=(90, 160, 3), dtype=np.uint8)
LONGEST_LIFE_S = 0.03  # several entries' worth, so that kills fall on every part of writing one
ENTRIES_A_SESSION = 60


def write_on(path: Path, announce) -> None:
    """Taps, undoes and sights with frames, for ever."""
    with Session(path) as session:
        announce.send(None)
        told = len(session.course.entries)
        while True:
            record, number = session.course.record, len(session.course.entries)
            if record.game is None:
                session.tap(Begin(("Ana", "Bo")))
            elif number % 4 == 1:
                ink = shapely.box(2 + number % 80, 2, 5 + number % 80, 2.3)
                session.see(Look(Sight((Stroke(f"pen{number}", ink),)), PICTURE))
            elif number % 4 == 2:
                session.tap(moves.AddObject(0, "Dot", Outline(shapely.Point(45, 50).buffer(2))))
            else:
                session.tap(Undo() if number % 4 == 3 else moves.EndTurn(record.seat))
            for entry in session.snapshot.entries[told:]:
                announce.send((entry.number, entry.said, entry.asked, entry.frame))
            told = len(session.course.entries)


def kill_repeatedly(home: Path, kills: int, seed: int = 0) -> tuple[int, int]:
    """How many entries were announced, and how many of them were lost."""
    # A fork server has the imports ready, and unlike a plain fork shares no threads with the caller.
    processes = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    processes.set_forkserver_preload([__name__, "inkref.games.draw.referee"])
    dice, announced, lost, path = Random(seed), 0, 0, None
    for kill in range(kills):
        if path is None or len(folder.read(path).entries) > ENTRIES_A_SESSION:
            folder.create(path := home / f"session-{kill}", "draw", PLAN)
        heard, announce = processes.Pipe(duplex=False)
        writer = processes.Process(target=write_on, args=(path, announce))
        writer.start()
        announce.close()
        heard.recv()
        told = [heard.recv()]
        writer.join(dice.uniform(0, LONGEST_LIFE_S))
        assert writer.exitcode is None, "the writer stopped by itself"
        writer.kill()
        writer.join()
        told += _rest(heard)
        stored = folder.read(path)
        stored.course()
        kept = {(entry.number, entry.said, entry.asked, entry.frame) for entry in stored.entries}
        announced += len(told)
        lost += sum(each not in kept or bool(each[3] and stored.frame(each[3]).shape != PICTURE.shape) for each in told)
    return announced, lost


def _rest(heard) -> list:
    told = []
    try:
        while True:
            told.append(heard.recv())
    except (EOFError, OSError):
        return told
