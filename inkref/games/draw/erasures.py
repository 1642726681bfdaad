"""A drawing has gone from the board. That is the turn's attack if the rules say so, and otherwise an accident (D13)."""

from engine.draw import moves
from engine.draw.cards import Kind
from engine.draw.game import play
from engine.draw.shots import beats, prospect
from engine.draw.shots import defence as defence_of
from engine.draw.state import Drawing
from engine.draw.words import owned, sentence, the, thing
from engine.reach import Outline
from inkref.games.draw.claims import NOTHING, Claim, asking, awaiting, hinting, making
from inkref.games.draw.inking import lifted_objects
from inkref.games.draw.modifiers import ask_for_wearer
from inkref.games.draw.notes import Call, CardDropped, Reopened, Traced, Wiped
from inkref.games.draw.scene import WIPED_SHARE, Scene, allowing, objection, waived
from inkref.games.draw.sight import rounded
from inkref.games.draw.turns import next_has_begun
from inkref.referee.calls import Choice

MOST_ASKED_SINGLY = 3  # more drawings missing than this is one mishap, and one question


def defence(scene: Scene) -> Claim:
    """Under `instants`, the defender answers by showing cards that are enough, or by letting the target be wiped."""
    record = scene.record
    state, fight = record.state, record.state.fight
    if fight is None:
        return NOTHING
    shown = tuple(record.cards_held(fight.defender, Kind.DEFENCE))
    power = defence_of(state.drawing(fight.target)) + sum(state.setup.cards[name].power for name in shown)
    beaten = beats(state.setup.options, fight.power, power)
    move = moves.Defend(fight.defender, shown)
    wiped = record.wiped.get(fight.target) or scene.gone.get(fight.target, 0) >= WIPED_SHARE
    waiting = awaiting() + hinting(f"{record.name(fight.defender)} may answer with instants, or let the attack stand.")
    if not (wiped if beaten else shown):
        return waiting
    if refusal := objection(state, move):
        return asking("rule", refusal.message, [allowing(state, move)], (fight.target,)) + waiting
    back = Choice[Call]("drop", "Take the defence back", tuple(map(CardDropped, shown)))
    return making(move, otherwise=back if shown else None)


def attack(scene: Scene) -> Claim:
    record = scene.record
    state = record.state
    wiped = [id for id, share in scene.gone.items() if share >= WIPED_SHARE and not scene.sight.first]
    wiped += [id for id, this_turn in record.wiped.items() if this_turn]
    legal = [move for move in (record.erasing(id) for id in wiped) if objection(state, move) is None]
    if not legal or scene.unfinished or _close_call(scene, wiped):
        return NOTHING
    # A fallen territory takes its objects with it, so it explains them all.
    whole = [move for move in legal if set(wiped) <= set(play(state, move).state.erased)]
    if not whole and len(wiped) > MOST_ASKED_SINGLY:
        return NOTHING
    if len(whole or legal) > 1:
        names = [sentence(owned(state, state.drawing(move.target))).removesuffix(".") for move in legal]
        choices = [Choice[Call](move.target, name, (move,)) for move, name in zip(legal, names, strict=True)]
        about = tuple(move.target for move in legal)
        return awaiting() + asking("attack", "A turn has one attack. Which was it?", choices, about)
    move = (whole or legal)[0]
    if doubt := _doubt(scene, move):
        return awaiting() + doubt
    accident = Choice[Call]("accident", "It was wiped by accident", (Wiped(move.target, by_accident=True),))
    return making(move, otherwise=accident)


def missing(scene: Scene) -> Claim:
    record = scene.record
    state = record.state
    gone = [id for id, share in scene.gone.items() if share >= WIPED_SHARE]
    close = _close_call(scene, [*(id for id, this_turn in record.wiped.items() if this_turn), *gone])
    if gone:
        mishap = scene.sight.first or (len(gone) > MOST_ASKED_SINGLY and not close)
        return making(*(Wiped(id, by_accident=mishap) for id in gone))
    if any(record.wiped.values()) and (asked := ask_for_wearer(scene)):  # it may be what brings the target in range
        return asked
    if close and scene.watched and not scene.unfinished:
        return _ask_about_missing(scene, state.drawing(close), this_turn=True)
    if len(record.wiped) > MOST_ASKED_SINGLY and scene.watched and not scene.unfinished:
        text = f"{len(record.wiped)} drawings are missing from the board. Clear the camera's view, or redraw them."
        play_on = Choice[Call]("excuse", "Play on without them showing", tuple(Traced(id, None) for id in record.wiped))
        return asking("missing", text, [play_on], tuple(record.wiped))
    lifted, claim = [] if state.turn.played else lifted_objects(scene, record.seat), NOTHING
    for id, this_turn in record.wiped.items() if scene.watched else ():
        drawing = state.drawing(id)
        if this_turn and (drawing in lifted or record.unfinished == id):
            claim += hinting(sentence(f"draw {the(state, drawing)} again"))
        elif not (this_turn and scene.unfinished):
            claim += _ask_about_missing(scene, drawing, this_turn)
    return sum((_ask_about_half(scene, state.drawing(id)) for id in scene.gone), claim)


def _close_call(scene: Scene, wiped: list[str]) -> str | None:
    """A wiped drawing whose range needs a ruler. It is settled first, since the rest may have fallen with it."""
    state = scene.record.state
    for move in (scene.record.erasing(id) for id in wiped):
        refusal = objection(state, move)
        allowed = waived(state, move) if refusal and refusal.rule == "D9" else None
        if allowed and (len(wiped) <= MOST_ASKED_SINGLY or set(wiped) <= set(play(state, allowed).state.erased)):
            return move.target
    return None


def _doubt(scene: Scene, move: moves.Erase) -> Claim:
    """Why a wipe that would be a legal attack may be something else, or has come too early."""
    record = scene.record
    state, seat, after = record.state, record.seat, record.next_seat
    target, gone_on = state.drawing(move.target), next_has_begun(scene)
    undrawn = [] if state.turn.played else record.cards_held(seat, Kind.OBJECT)
    if undrawn and not gone_on:
        return hinting(f"Draw the {thing(undrawn[0])} first. The attack comes after it.")
    if not gone_on and (asked := ask_for_wearer(scene)):
        return asked
    name, mine = owned(state, target), Choice[Call]("attack", f"{record.name(seat)} erased it", (move,))
    turn_passes = moves.EndTurn(seat), Wiped(target.id)
    if target in lifted_objects(scene, after) and not record.held:
        if gone_on:
            moving = Choice[Call]("next", f"{record.name(after)} moved it", turn_passes)
            return asking("attack", f"Was {name} erased, or moved?", [mine, moving], (target.id,))
        hint = sentence(f"{name} is erased, unless its owner is moving it. Play on, or end the turn")
        return Claim(hints=(hint,), attack=move)
    if gone_on and target.owner != after and target.id in scene.gone and prospect(state, after, target).wins:
        theirs = Choice[Call]("next", f"{record.name(after)} did", turn_passes)
        return asking("attack", f"Who erased {name}?", [mine, theirs], (target.id,))
    return NOTHING


def _ask_about_missing(scene: Scene, drawing: Drawing, this_turn: bool) -> Claim:
    record = scene.record
    state, move = record.state, record.erasing(drawing.id)
    refusal, allowed = objection(state, move), waived(state, move)
    redraw = sentence(f"redraw {the(state, drawing)}")
    if this_turn and refusal and refusal.rule == "D9" and allowed:
        choices = [
            Choice[Call]("allow", "The ruler says in range", (allowed,)),
            Choice[Call]("accident", "Out of range", (Wiped(drawing.id, by_accident=True),)),
        ]
        return asking("ruler", refusal.message, choices, (drawing.id, *refusal.about))
    if this_turn and refusal:
        text = refusal.message if redraw in refusal.message else f"{refusal.message} {redraw}"
    else:
        text = sentence(f"{owned(state, drawing)} is missing from the board") + f" {redraw}"
    lost = "Count it as lost" if drawing.owner == record.seat else "Allow the attack"
    count = allowing(state, move, text=lost if refusal else f"{record.name(record.seat)} erased it")
    play_on = Choice[Call]("excuse", "Play on without redrawing it", (Traced(drawing.id, None),))
    return asking("missing", text, [*_other_attackers(scene, drawing), count, play_on], (drawing.id,))


def _other_attackers(scene: Scene, drawing: Drawing) -> list[Choice[Call]]:
    """The players before and after this one, if the wipe would be legal for them."""
    record, choices = scene.record, []
    last = record.last_turn
    if last and not record.is_bot(last.seat) and not objection(last.state, late := last.erasing(drawing.id)):
        choices.append(Choice[Call]("last", f"It was {record.name(last.seat)}'s attack", (Reopened(), late)))
    early = moves.EndTurn(record.seat), record.erasing(drawing.id, record.next_seat)
    if not record.is_bot(record.next_seat) and not objection(record.state, *early):
        choices.append(Choice[Call]("next", f"It was {record.name(record.next_seat)}'s attack", early))
    return choices


def _ask_about_half(scene: Scene, drawing: Drawing) -> Claim:
    record = scene.record
    state, move = record.state, record.erasing(drawing.id)
    name, legal = owned(state, drawing), objection(state, move) is None
    moving = record.plan.options.movement and drawing.owner == record.seat and not state.turn.played
    if (scene.sight.busy or legal or moving) and not next_has_begun(scene):
        return hinting(sentence(f"{name} is half wiped") + " Wipe the rest, or mend it.")
    left = Outline(rounded(scene.sight.along([record.traces[drawing.id]])))
    choices = [
        Choice[Call]("attack", f"{record.name(record.seat)} erased it", (move,)) if legal else None,
        Choice[Call]("excuse", "It stands as it is", (Traced(drawing.id, None if left.shape.is_empty else left),)),
    ]
    return asking("half", sentence(f"{name} is half wiped") + " Mend it, or let it stand.", choices, (drawing.id,))
