"""Each attack as a line judge would replay it: the shot that was nearest to falling short, and the result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.draw import events
from engine.draw.shots import Shot, ruling, shot
from engine.draw.state import Drawing, State
from engine.reach import Call

CLOSE_CM = 0.3  # from a step away, nobody can tell a shot with less to spare than this from a miss


@dataclass(frozen=True)
class LineCall:
    number: int  # of the attack, from 1
    attacker: Drawing
    target: Drawing
    shot: Shot
    ruling: str
    close: bool
    won: bool | None = None  # None until the defender has answered

    @property
    def spare_cm(self) -> float:
        return _spare_cm(self.shot)


def line_call(
    last: LineCall | None, before: State, happened: Sequence[events.Event], ruler_cm: dict[str, float]
) -> LineCall | None:
    """The last call, after a move."""
    for event in happened:
        if isinstance(event, events.Attacked):
            shots = [shot(before, before.drawing(id), event.target, ruler_cm.get(id)) for id in event.attackers]
            aimed = min(shots, key=_spare_cm)
            measured = aimed.cells is None and aimed.attacker not in ruler_cm
            close = aimed.call is Call.TOO_CLOSE or (measured and _spare_cm(aimed) < CLOSE_CM)
            number, attacker = last.number + 1 if last else 1, before.drawing(aimed.attacker)
            last = LineCall(number, attacker, event.target, aimed, ruling(before, aimed), close)
        elif isinstance(event, events.Settled) and last:
            last = replace(last, won=event.won)
    return last


def _spare_cm(aimed: Shot) -> float:
    return abs(aimed.range_cm - aimed.gap.cm)
