"""How each attack that is open would go. It is found by making the attack, so it cannot differ from the result."""

from dataclasses import dataclass, replace
from functools import lru_cache

from engine.draw import events, moves
from engine.draw.cards import Kind
from engine.draw.game import play
from engine.draw.shots import Shot, attack_power, beats, prospect, targets
from engine.draw.state import Drawing
from engine.reach import Call
from inkref.games.draw.record import Record


@dataclass(frozen=True)
class Forecast:
    """With the instants that the attacker has chosen, and none of the defender's."""

    target: str
    shots: tuple[Shot, ...]  # those that are in range, or may be
    attack: moves.Attack | None  # by all that are surely in range
    power: int
    defence: int
    wins: bool | None  # None: it hangs on a shot that needs a ruler
    close: bool = False  # it wins only because a close call goes to the attacker
    lost: tuple[str, ...] = ()  # the attacker's own objects that it would erase
    wounds: int = 0  # the hit points that it would cost the rest


@lru_cache(maxsize=4)  # what is said, shown and offered are all made from it
def forecasts(record: Record) -> tuple[Forecast, ...]:
    state = record.state
    if state.turn.round == 1 or state.outcome or state.fight:
        return ()
    return tuple(filter(None, (forecast(record, record.seat, target) for target in targets(state, record.seat))))


def forecast(record: Record, seat: int, target: Drawing) -> Forecast | None:
    """None if nothing of `seat`'s may be in range. Out of turn, only the powers are compared."""
    state, ruler_cm = record.state, record.ruler_cm(seat, target.id)
    found = prospect(state, seat, target, ruler_cm)
    sure = tuple(shot.attacker for shot in found.shots if shot.reaches)
    if not found.shots:
        return None
    plain = Forecast(target.id, found.shots, None, found.power, found.defence, found.wins)
    if seat != state.to_move or state.fight or target not in targets(state, seat):
        return plain
    instants = tuple(record.cards_held(seat, Kind.ATTACK))
    bonus = sum(state.setup.cards[name].power for name in instants)

    def enough(shots: list[Shot]) -> bool:
        power = attack_power([state.drawing(shot.attacker) for shot in shots], target) + bonus
        return bool(shots) and beats(state.setup.options, power, found.defence)

    unsure = None if enough(list(found.shots)) else False
    if not sure:
        return replace(plain, wins=unsure)
    attack = moves.Attack(seat, target.id, sure, instants, ruler_cm)
    after, happened = play(state, replace(attack, allow=("D2",)))  # as if the turn's card had been played
    if after.fight:
        happened += play(after, moves.Defend(after.fight.defender)).events
    settled = next(event for event in happened if isinstance(event, events.Settled))
    erased = [it.drawing for it in happened if isinstance(it, events.Erased) and it.why != "owner_out"]
    lost = tuple(drawing.id for drawing in erased if drawing.owner == seat)
    hurt = [it for it in happened if isinstance(it, events.Damaged) and it.drawing.owner == seat]
    return replace(
        plain,
        attack=attack,
        power=settled.power,
        wins=settled.won or unsure,
        close=settled.won and not enough([shot for shot in found.shots if shot.call is Call.IN_RANGE]),
        lost=lost,
        wounds=sum(it.points for it in hurt if it.drawing.id not in lost),
    )
