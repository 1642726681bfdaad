"""When a turn ends without an attack, and what is made of ink that belongs to nobody's turn."""

from engine.draw import moves
from engine.draw.cards import Kind
from engine.draw.hands import owes_a_card
from inkref.games.draw.claims import NOTHING, Claim, asking, awaiting, making
from inkref.games.draw.inking import SMALLEST_OBJECT_CM, wearer_of, within_reach
from inkref.games.draw.modifiers import ask_for_wearer, is_next_players, may_modify
from inkref.games.draw.notes import Call, PenTaken, Reopened, Wiped
from inkref.games.draw.patches import Patch
from inkref.games.draw.scene import WIPED_SHARE, Scene, objection
from inkref.referee.calls import Choice

NOTICED_CM = 1.5  # stray ink smaller than this is not worth a question


def next_player(scene: Scene) -> Claim:
    record = scene.record
    state, seat = record.state, record.seat
    if scene.unfinished or owes_a_card(state):
        return NOTHING
    # While someone is at the board, the last of this turn's ink and wiping may still be hidden.
    by_card = _next_card_is_down(scene) and not scene.sight.busy
    if not (by_card or next_has_begun(scene)):
        return NOTHING
    half_wiped = [id for id, share in scene.gone.items() if share < WIPED_SHARE]
    if any(objection(state, record.erasing(id)) is None for id in half_wiped):
        return awaiting()
    if not is_next_players(scene) and (asked := ask_for_wearer(scene)):
        return awaiting() + asked
    # Wiping one's own object out of turn is how a move begins.
    lifted = [Wiped(id) for id in record.wiped if record.plan.options.movement and record.wiped[id]]
    lifted = [note for note in lifted if state.drawing(note.target).owner == record.next_seat]
    doodle = next((patch.ignore for patch in scene.inked_by(record.next_seat)), None)
    return making(moves.EndTurn(seat), *lifted, otherwise=doodle)


def next_has_begun(scene: Scene) -> bool:
    """Whether there is ink that could be the next player's play."""
    record = scene.record
    after = record.next_seat
    patches = scene.inked_by(after)
    if record.pen_is_shared:
        return is_next_players(scene)
    # With no card down, ink far from home may be a doodle, and ink on an old drawing a touching up.
    return is_next_players(scene) or any(
        record.held or (within_reach(scene, after, patch) and not wearer_of(scene, after, patch))
        for patch in patches
        if patch.span_cm >= SMALLEST_OBJECT_CM
    )


def stray_ink(scene: Scene) -> Claim:
    """While a turn is unsettled, the next player's ink just waits."""
    record = scene.record
    waiting = scene.inked_by(record.next_seat) if scene.unfinished else []
    stray = [patch for patch in scene.patches if patch.span_cm >= NOTICED_CM and patch not in waiting]
    return sum((_ask_whose(scene, patch) for patch in stray), NOTHING)


def _next_card_is_down(scene: Scene) -> bool:
    record = scene.record
    state, after = record.state, record.next_seat
    return (
        any(held.seat == after for held in record.held)
        or (state.turn.played and bool(record.cards_held(after, Kind.OBJECT)))
        or (not may_modify(state) and bool(record.cards_held(after, Kind.MODIFIER)))
    )


def _ask_whose(scene: Scene, patch: Patch) -> Claim:
    record = scene.record
    state, seat, last = record.state, record.seat, record.last_turn
    name = record.name(seat)
    owners = [each for each in state.seats_in if patch.pen in record.pens(each)]
    choices: list[Choice[Call] | None] = []
    doodle = not any(within_reach(scene, each, patch) for each in state.seats_in)
    if seat in owners:
        text = f"There is {patch.pen} ink away from {name}'s drawings. Wipe it, or say what it is."
        if state.turn.played:
            text = f"{name} has had this turn's play, and there is more {patch.pen} ink. Wipe it, or say what it is."
        if may_modify(state) and wearer_of(scene, seat, patch):
            text = f"There is new ink on one of {name}'s objects. If it is a modifier, show its card."
    else:
        text = f"It is {name}'s turn, and there is new ink in {patch.pen}. Wipe it, or say whose it is."
        choices.append(Choice("mine", f"It is {name}'s, in another pen", (PenTaken(seat, patch.pen),)))
    if last and last.seat in owners:
        choices.append(Choice("last", f"{record.name(last.seat)} had not finished", (Reopened(),)))
    if others := [each for each in owners if each != seat]:
        choices.append(_skip_to(scene, record.next_seat if record.next_seat in others else others[0]))
    elif not (owners or owes_a_card(state) or record.is_bot(record.next_seat)) and (
        skip := _skip_to(scene, record.next_seat)
    ):
        taken = PenTaken(record.next_seat, patch.pen)
        choices.append(Choice("next", f"It is {record.name(record.next_seat)}'s, in a new pen", (*skip.calls, taken)))
    if doodle:
        text = f"There is {patch.pen} ink far from the game. Wipe it, or say what it is."
    return asking("ink", text, [patch.ignore, *choices] if doodle else [*choices, patch.ignore], patch=patch)


def _skip_to(scene: Scene, seat: int) -> Choice[Call] | None:
    record = scene.record
    seats = record.state.seats_in
    order = seats[seats.index(record.seat) :] + seats[: seats.index(record.seat)]
    if any(map(record.is_bot, order[: order.index(seat)])):
        return None
    ends = tuple(moves.EndTurn(each, allow=("D2",)) for each in order[: order.index(seat)])
    return None if objection(record.state, *ends) else Choice("next", f"It is {record.name(seat)}'s turn now", ends)
