"""What a live game promises: quick disputes, a quick resume and a cheap idle board.

python -m tools.benchmarks.sessions
"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import shapely

from cards.draw.deck import load_deck
from engine.draw import moves
from engine.draw.options import PRESETS
from engine.reach import Outline
from inkref.games import spec_for
from inkref.games.draw.plan import Plan
from inkref.games.draw.sight import rounded
from inkref.games.draw.taps import Begin
from inkref.games.draw.view import dispute
from inkref.referee.course import Undo
from inkref.sessions import folder
from inkref.sessions.session import Session
from tools.games.filmed import FilmedBoard, GameFilm
from tools.games.table import PlainBoard
from tools.render.camera import FULL_HD, Camera
from tools.render.drawings import draw
from tools.render.pictures import PICTURES
from tools.render.scene import Board

DISPUTE_MS, IDLE_SHARE = 20, 0.3
BOARD_CM = (120.0, 90.0)
DISPUTES, IDLE_FPS, IDLE_S = 500, 15, 20


def crowded(home: Path, objects: int) -> tuple[Session, PlainBoard]:
    """Two armies mingled, so that every object has enemies in reach."""
    deck, dice, board = load_deck(), Random(0), PlainBoard()
    folder.create(home, "draw", Plan(BOARD_CM, deck.cards, PRESETS["classic"], tuple(deck.tags.items())))
    session = Session(home)
    session.tap(Begin(("Ana", "Bo")))
    homes = shapely.union_all([each.outline.shape for each in session.course.record.state.drawings])
    places = [(x, y) for y in np.arange(5, 87, 6.5) for x in np.arange(5, 117, 6.5)]
    for place in [it for it in places if homes.distance(shapely.Point(it)) > 4][:objects]:
        seat, card = dice.randrange(2), dice.choice([card for card in deck.cards if card.size_cm])
        drawing = draw(dice.choice(sorted(PICTURES)), place, ("red", "blue")[seat], size_cm=5)
        outline = Outline(rounded(shapely.simplify(drawing.shape, 0.012)), 0.08, 0.006)
        entry = session.course.tapped(moves.AddObject(seat, card.name, outline), None, None, ())
        session.course.enter(replace(entry, calls=entry.calls[:1]))  # with its ink, as the camera would log it
        board.inks.append(drawing.body)
    return session, board


def cpu_ms(job) -> float:
    began = time.process_time()
    job()
    return 1000 * (time.process_time() - began)


def time_disputes(home: Path, objects: int) -> float:
    session, board = crowded(home, objects)
    record, dice = session.course.record, Random(1)
    mine, theirs = (record.state.objects(seat) for seat in (0, 1))
    times_ms = []
    for _ in range(DISPUTES):
        attacker = dice.choice(mine)
        target = dice.choice(sorted(theirs, key=lambda it: np.abs(np.subtract(it.box_cm, attacker.box_cm)).sum())[:4])
        times_ms.append(cpu_ms(lambda a=attacker, b=target: dispute(record, a.id, b.id)))
    sights = [board.look().sight for _ in range(3)]
    judge_ms = min(cpu_ms(lambda sight=sight: session.course.judge(sight)) for sight in sights)
    again_ms = cpu_ms(lambda: session.course.judge(sights[-1]))
    view_ms = min(cpu_ms(lambda: session.snapshot.view(None)) for _ in range(3))
    session.close()
    median_ms, p95_ms, worst_ms = np.percentile(times_ms, [50, 95, 100])
    print(f"{objects} objects: a dispute takes {median_ms:.1f} ms (median), {p95_ms:.1f} (p95), {worst_ms:.1f} (worst)")
    print(f"  judging a sight {judge_ms:.0f} ms, again after a tap {again_ms:.0f}, a page's view {view_ms:.0f}")
    return worst_ms


def time_long_log(home: Path, entries: int) -> None:
    session, _ = crowded(home, 0)
    for _ in range(entries // 2):
        session.tap(moves.EndTurn(0))
        session.tap(Undo())
    session.close()
    print(f"Resuming a log of {entries} entries takes {cpu_ms(lambda: Session(home).close()):.0f} ms")


def idle_share() -> float:
    """Of one core, for the whole eye on 1080p frames, without decoding them."""
    deck = load_deck()
    plan = Plan(BOARD_CM, deck.cards, PRESETS["classic"], tuple(deck.tags.items()))
    inks = [draw(name, (15 + 9 * nth, 40), "red").body for nth, name in enumerate(sorted(PICTURES)[:10])]
    film = GameFilm(Board(BOARD_CM, stray_ink=inks), Camera(FULL_HD, 8), fps=IDLE_FPS)
    eye, record = FilmedBoard(plan, film).eye, spec_for("draw").referee.open(plan)
    for frame in film.wait(3):
        eye.watch(frame.picture, frame.t, False, record)
    spent_ms = sum(cpu_ms(lambda it=it: eye.watch(it.picture, it.t, False, record)) for it in film.wait(IDLE_S))
    return spent_ms / 1000 / IDLE_S


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        worst_ms = time_disputes(Path(scratch) / "100", 100)
        time_disputes(Path(scratch) / "200", 200)
        for entries in 500, 5000:
            time_long_log(Path(scratch) / f"log-{entries}", entries)
    share = idle_share()
    print(f"Idle, 1080p at {IDLE_FPS} frames a second takes {share:.1%} of a core (target: under {IDLE_SHARE:.0%})")
    raise SystemExit(worst_ms > DISPUTE_MS or share > IDLE_SHARE)


if __name__ == "__main__":
    main()
