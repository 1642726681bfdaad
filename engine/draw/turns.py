"""Whose turn it is, who is out, and when the game ends (D2, D11, D12 and the `victory` house rules)."""

from typing import Literal

from engine.draw.events import DrawDraft, Erased, GameOver, PlayerOut, TurnBegan
from engine.draw.hands import take
from engine.draw.options import Victory
from engine.draw.state import Drawing, Ending, Outcome, Turn
from engine.step import changed, put


def begin_turn(draft: DrawDraft, seat: int, round: int) -> None:
    draft.change(turn=Turn(seat, round))
    draft.tell(TurnBegan(seat, round))
    take(draft, seat)


def end_turn(draft: DrawDraft) -> None:
    state = draft.state
    if state.outcome:
        return
    options, turn, seats = state.setup.options, state.turn, state.seats_in
    quiet = not (turn.eventful or state.pile or options.refill)
    draft.change(quiet_turns=state.quiet_turns + 1 if quiet else 0)
    later = [seat for seat in seats if seat > turn.seat]
    if not later and state.conquerors and options.victory == Victory.FIRST_TERRITORY:
        conquerors = tuple(seat for seat in state.conquerors if seat in seats)  # none, if they have resigned
        _most_power_wins(draft, conquerors or seats, Ending.TERRITORY_TAKEN)
    elif not later and options.refill and turn.round >= options.round_limit:
        _most_power_wins(draft, seats, Ending.ROUND_LIMIT)
    elif draft.state.quiet_turns >= len(seats):
        _most_power_wins(draft, seats, Ending.QUIET_ROUND)
    else:
        begin_turn(draft, (later or seats)[0], turn.round + (not later))


def erase(draft: DrawDraft, drawing: Drawing, why: Literal["beaten", "no_hit_points", "owner_out", "allowed"]) -> None:
    remove(draft, drawing)
    draft.change(turn=changed(draft.state.turn, eventful=True))
    draft.tell(Erased(drawing, why))


def remove(draft: DrawDraft, drawing: Drawing) -> None:
    standing = tuple([other for other in draft.state.drawings if other.id != drawing.id])
    draft.change(drawings=standing, erased=(*draft.state.erased, drawing.id))


def update(draft: DrawDraft, drawing: Drawing) -> None:
    draft.change(drawings=tuple([drawing if other.id == drawing.id else other for other in draft.state.drawings]))


def count_losses(draft: DrawDraft, lost: list[Drawing]) -> None:
    """Puts out whoever has just lost their territory or, in the classic game, their last object."""
    state = draft.state
    if state.setup.options.territories_fall:
        fallen = {drawing.owner for drawing in lost if drawing.territory}
        if fallen and state.turn.seat not in state.conquerors:
            draft.change(conquerors=(*state.conquerors, state.turn.seat))
    else:
        fallen = {drawing.owner for drawing in lost if not state.objects(drawing.owner)}
    if fallen:
        put_out(draft, sorted(fallen))


def put_out(draft: DrawDraft, seats: list[int]) -> None:
    for seat in seats:
        state = draft.state
        draft.change(
            out=(*state.out, seat), hands=put(state.hands, seat, ()), discards=state.discards + state.hands[seat]
        )
        draft.tell(PlayerOut(seat))
        for drawing in state.drawings:
            if drawing.owner == seat:
                erase(draft, drawing, "owner_out")
    left = draft.state.seats_in
    if len(left) < 2:  # under `hit_points` the last two can fall together, and then share the win
        _finish(draft, Outcome(left or tuple(seats), Ending.LAST_STANDING))


def _most_power_wins(draft: DrawDraft, seats: tuple[int, ...], ending: Ending) -> None:
    most = max(draft.state.power(seat) for seat in seats)
    _finish(draft, Outcome(tuple(seat for seat in sorted(seats) if draft.state.power(seat) == most), ending))


def _finish(draft: DrawDraft, outcome: Outcome) -> None:
    draft.change(outcome=outcome, fight=None)
    draft.tell(GameOver(outcome))
