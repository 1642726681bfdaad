"""Each game's table, through seeded runs of taps, sightings, corrections, undos, renames, rematches and kills."""

import json
import re
import shutil
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from engine.draw.cards import Card, Kind
from engine.draw.options import Options, Victory
from engine.records import to_record
from inkref.errors import USER_ERRORS
from inkref.games import GAMES
from inkref.games.creatures.plan import Plan as CreaturesPlan
from inkref.games.draw.bots import bot_move
from inkref.games.draw.plan import Plan as DrawPlan
from inkref.referee.calls import Look
from inkref.sessions import folder
from inkref.table.table import Table
from tests.inkref import tiny_game
from tests.inkref.referee.creatures.conftest import Game as CardTable
from tools.games.table import PlainBoard
from tools.render.drawings import draw, territory

pytestmark = pytest.mark.slow

STEPS = 70
NAMES = ("Ann", "Bob", "Cy", "JD")
UNDO = {"kind": "undo"}


class Draw:
    name, card = "draw", r"(?i)\b(?:beast|horn|ward)\d\d"
    DECK = (
        *(Card(f"Beast{nth:02}", Kind.OBJECT, 2 + nth % 4, 30, 6) for nth in range(30)),
        *(Card(f"Horn{nth:02}", Kind.MODIFIER, 1) for nth in range(6)),
        *(Card(f"Ward{nth:02}", Kind.DEFENCE, 2) for nth in range(6)),
    )
    HOMES = (("red", (20, 30)), ("blue", (70, 30)))

    def __init__(self, dice, dealt):
        options = Options(victory=Victory.FIRST_TERRITORY, modifiers_per_turn=1, instants=dice.random() < 0.5)
        self.dice, self.plan = dice, DrawPlan((90, 60), self.DECK, options, seed=7 if dealt else None, players=2)
        self.board = PlainBoard()
        self.board.inks = [territory(at, pen, size_cm=10).body for pen, at in self.HOMES]

    def look(self, record):
        board, dice = self.board, self.dice
        if dice.random() < 0.3 and len(board.inks) > 2:
            board.inks.remove(dice.choice(board.inks[2:]))
        elif dice.random() < 0.7 and record.game:
            pen, (x, y) = dice.choice(self.HOMES)
            dx, dy = dice.choice([(8.5, 0), (-8.5, 0), (0, 8.5), (0, -8.5)])
            board.inks.append(draw("bomb", (x + dx, y + dy), pen, size_cm=4).body)
        board.cards = (dice.choice(self.DECK).name,) if record.plan.seed is None and dice.random() < 0.6 else ()
        return board.look()

    def by_hand(self, record):
        if record.game is None:
            return {"kind": "begin", "names": self.dice.sample(NAMES[:3], 2)}
        dealt = record.plan.seed is not None and record.game.to_move is not None
        return to_record(bot_move(record.game, self.dice)) if dealt else {"kind": "end_turn", "seat": record.seat}

    def correction(self, record):
        target = self.dice.choice(record.game.drawings).id if record.game else "nothing"
        kinds = [{"kind": "correct", "power": self.dice.randint(1, 9)}, {"kind": "remove_object"}]
        return self.dice.choice(kinds) | {"target": target}

    def hands(self, record):
        return record.game.hands if record.game and record.plan.seed is not None else ()

    def may_know(self, record, seat):
        return self.hands(record)[seat] if self.hands(record) else ()


class Creatures(CardTable):
    name, card = "creatures", r"\b(?:10|[2-9QKA])[SHCD]\b|\bJ[SHC]\b"
    record = None
    FACES = ("KS 8H JD", "9D 10H 7C", "2S 3H 4C", "AS/QS AH AC")

    def __init__(self, dice, dealt):
        self.dice, self.plan = dice, CreaturesPlan(NAMES[:2], seed=7 if dealt else None)
        self.zones, self.card_px = {}, 140

    def look(self, record):
        seen = []
        self.record, self.session = record, SimpleNamespace(see=seen.append)
        words = self.dice.choice(["", "# - -", "# # #", "# # #", None, None])
        for seat, faces in enumerate(self.dice.sample(self.FACES, 2)):
            self.lay(seat, faces if words is None else words)
        return seen[-1] if record.state.real_cards else None

    def by_hand(self, record):
        return {"kind": "battle", "seat": record.state.to_move or 0, "opponent": 1 - (record.state.to_move or 0)}

    def correction(self, record):
        owner, part = self.dice.randrange(2), self.dice.choice(["head", "body", "feet"])
        return self.dice.choice(
            [
                {"kind": "correct_victories", "owner": owner, "victories": self.dice.randrange(4)},
                {"kind": "correct_part", "owner": owner, "part": part, "present": self.dice.random() < 0.5},
            ]
        )

    def hands(self, record):
        return () if record.state.real_cards else record.state.hands

    def may_know(self, record, seat):
        creatures = enumerate(record.state.creatures)
        laid = [it.card for owner, parts in creatures for it in parts if it and seat in (owner, it.played_by)]
        return (*record.state.hands[seat], *laid)


class Matches:
    name, card = "matches", r"charm-\d+"

    def __init__(self, dice, dealt):
        self.dice, self.plan = dice, tiny_game.Plan(NAMES[:2], 30, seed=7)

    def look(self, record):
        return Look(max(record.left - self.dice.randrange(6), 0), None)

    def by_hand(self, record):
        return {"kind": "take", "seat": record.turn, "matches": self.dice.randrange(5)}

    correction = by_hand

    def hands(self, record):
        return [(charm,) for charm in record.charms]

    def may_know(self, record, seat):
        return (record.charms[seat],)


class Evening:
    """Drives a table as its pages would, and knows for itself whose phone is whose."""

    def __init__(self, home, game, dice):
        self.home, self.game, self.dice = home, game, dice
        self.table = Table(home / "sessions", home / "settings")
        self.table.begin(game.name, game.plan, calibration=None, camera=None, hands="phones")
        self.keys = {}  # by the name under which a player will be seated
        self.phones = []  # their keys by seat, once the game has begun
        self.hands_seen = {}  # in this deal: whose key first saw each whole hand
        self.done = []
        self.check()

    @property
    def snapshot(self):
        return self.table.game.live.snapshot

    def news(self, key):
        visitor = self.table.identify(key) if key else SimpleNamespace(role="table", key="")
        return self.table.message(visitor)

    def send(self, tap, key=None):
        view = self.news(key).game
        self.table.game.live.tap(tap, view.seat, view.version).result()

    def try_to(self, tap):
        before = self.snapshot
        try:
            self.send(tap)
        except USER_ERRORS:
            assert (self.snapshot.entries, self.snapshot.record) == (before.entries, before.record)

    def offers(self, key):
        view = self.news(key).game
        questions = [question for question in view.questions if question.may_answer]
        answers = [{"kind": "answer", "question": it.id, "choice": each.id} for it in questions for each in it.choices]
        return [[action.tap.model_dump() for action in view.actions], answers]

    def take_an_offer(self):
        kinds = [(key, taps) for key in (None, *self.phones) for taps in self.offers(key) if taps]
        if kinds:
            key, taps = self.dice.choice(kinds)
            self.send(self.dice.choice(taps), key)

    def move_by_hand(self):
        self.try_to(self.game.by_hand(self.snapshot.record))

    def correct(self):
        self.try_to(self.game.correction(self.snapshot.record))

    def see(self):
        self.table.game.live.see(self.game.look(self.snapshot.record)).result()

    def undo(self):
        key = self.dice.choice([None, None, *self.phones])
        if self.news(key).game.can_undo:
            self.send(UNDO, key)

    def rename(self):
        if self.phones:
            self.try_to({"kind": "renamed", "seat": self.dice.randrange(2), "name": self.dice.choice(NAMES)})

    def rematch(self):
        if self.phones:
            self.keys = dict(zip(self.snapshot.names, self.phones, strict=True))
        self.phones, self.hands_seen = [], {}
        # A rematch's seed is secret, and a test's must be its own.
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("secrets.randbits", self.dice.getrandbits)
            self.table.rematch(self.table.game.name)

    def kill_and_resume(self):
        """The next table has only what was on the disk, with nothing closed first."""
        told = {"hints": True, "actions": True, "questions": {"__all__": {"box_cm"}}}  # the camera's, and rounded
        before = [self.news(key).game.model_dump(exclude=told) for key in (None, *self.phones)]
        sessions = shutil.copytree(self.table.shelf.home, self.home / f"sessions-{len(self.done)}")
        self.table.close()
        self.table = Table(sessions, self.home / "settings")
        self.table.resume(folder.locate(Path("last"), sessions))
        assert self.table.game.hosting.hands == "phones"
        after = [self.news(key).game.model_dump(exclude=told) for key in (None, *self.phones)]
        assert [each["questions"] for each in after] == [each["questions"] for each in before]
        assert [each["table"] for each in after] == [each["table"] for each in before]

    def step(self):
        acts = self.take_an_offer, self.move_by_hand, self.see, self.undo, self.correct, self.rename
        [act] = self.dice.choices([*acts, self.kill_and_resume, self.rematch], [24, 20, 16, 12, 5, 5, 4, 1])
        self.done.append(act.__name__)
        act()
        self.check()

    def check(self):
        playing, snapshot = self.table.game, self.snapshot
        referee = snapshot.spec.referee
        if len(self.done) % 5 == 0:  # a difference would last, so it need not be looked for at every step
            replayed = folder.read(playing.stored.folder).course().record
            for seat in (None, *range(len(self.phones))):
                assert referee.view(replayed, seat) == referee.view(snapshot.record, seat)
        if not snapshot.spec.has_begun(snapshot.record):
            self.phones = []
        elif not self.phones:
            codes = playing.keys(snapshot)
            self.phones = [self.keys.setdefault(name, codes[seat]) for seat, name in enumerate(snapshot.names)]
            for key, hand in zip(self.phones, self.game.hands(snapshot.record), strict=False):
                assert self.hands_seen.setdefault(frozenset(hand), key) == key
        assert all(self.news(key).game is None for key in self.keys.values() if key not in self.phones)
        if self.game.plan.seed is not None:
            announced = self.cards_in(" ".join(text for entry in snapshot.entries for text in entry.said))
            for seat, key in [(None, None), *enumerate(self.phones)]:
                told = self.news(key).game.model_dump(mode="json", exclude={"table": {"cards"}})
                own = () if seat is None else self.game.may_know(snapshot.record, seat)
                assert told["seat"] == seat
                assert self.cards_in(json.dumps(told)) - announced == self.cards_in(json.dumps(own)) - announced

    def cards_in(self, text):
        return {card.lower() for card in re.findall(self.game.card, text)}

    def undo_everything(self):
        for _ in range(len(self.snapshot.entries) + 1):
            if not self.news(None).game.can_undo:
                break
            self.send(UNDO)
            self.check()
        stored = folder.read(self.table.game.stored.folder)
        start, course = stored.course(0), stored.course()
        assert (course.undoers, course.moves) == (set(), [])
        assert course.referee.view(course.record, None) == course.referee.view(start.record, None)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("game", "dealt"), [(Draw, 1), (Draw, 0), (Creatures, 1), (Creatures, 0), (Matches, 1)])
def test_whatever_happens_the_table_keeps_to_its_log_its_offers_and_its_secrets(
    tmp_path, monkeypatch, game, dealt, seed
):
    monkeypatch.setitem(GAMES, "matches", tiny_game.__name__)
    dice = Random(seed)
    evening = Evening(tmp_path, game(dice, dealt), dice)
    try:
        for _ in range(STEPS):
            evening.step()
        evening.undo_everything()
    finally:
        print(*evening.done)
        evening.table.close()
