"""New ink in the pen of the player whose turn it is: a new object, or one that moves."""

from dataclasses import replace

from engine.draw import moves
from engine.draw.cards import Card, Kind, Label
from engine.draw.game import play
from engine.draw.options import Placement
from engine.draw.placement import SIZE_GRACE, link_cm
from engine.draw.state import Drawing, State
from engine.draw.wild import chosen
from engine.draw.words import called, cm, owned, sentence, the
from engine.errors import Refusal
from engine.reach import size
from inkref.games.draw.cards import ask_between_rivals, guesses
from inkref.games.draw.claims import NOTHING, Claim, asking, awaiting, hinting, making
from inkref.games.draw.labels import Parted, part
from inkref.games.draw.modifiers import ask_for_wearer, came_first, may_modify, wearer
from inkref.games.draw.notes import Call, CardShown, Labelled, SetAside
from inkref.games.draw.patches import Patch
from inkref.games.draw.repairs import TRIM_CM
from inkref.games.draw.scene import WIPED_SHARE, Scene, allowing, objection, waived
from inkref.games.draw.sight import ink_of
from inkref.referee.calls import Choice
from vision.marks import share_inside

SMALLEST_OBJECT_CM = 1.5
LARGEST_OBJECT_CM = 9.0  # for how far unfinished ink may yet reach, when its card is not known
MOVED_SIZE_SHARE = 0.7  # a moved object is measured once it is this much of its old size
LINE_MARGIN_CM = 0.2  # of a range that is read from its line


def drawing(scene: Scene) -> Claim:
    record = scene.record
    if record.state.fight or record.being_drawn:
        return NOTHING
    patches = [patch for patch in scene.inked_by(record.seat) if patch.span_cm >= SMALLEST_OBJECT_CM]
    if record.state.turn.played or not patches:
        return NOTHING
    # Of several, the largest that is placed by the rules: the rest are doodles.
    patch = next((patch for patch in patches if within_reach(scene, record.seat, patch, size_cm=0)), None)
    patch = patch or next((patch for patch in patches if within_reach(scene, record.seat, patch)), patches[0])
    if cards := record.cards_held(record.seat, Kind.OBJECT):
        rivals = ask_between_rivals(scene, patch)
        return rivals + awaiting(patch) if rivals else _new_object(scene, patch, cards[0])
    if lifted := lifted_objects(scene, record.seat):
        return _moved(scene, patch, lifted)
    if not within_reach(scene, record.seat, patch):
        return NOTHING
    return awaiting(patch) + _ask_for_card(scene.after(awaiting(patch)), patch)


def within_reach(scene: Scene, seat: int, patch: Patch, size_cm: float = LARGEST_OBJECT_CM) -> bool:
    """Whether the ink could still grow into an object that is placed by the rules."""
    state = scene.record.state
    if state.setup.options.placement == Placement.ANYWHERE:
        return True
    cards = [state.setup.cards[name] for name in scene.record.cards_held(seat, Kind.OBJECT)]
    reach_cm = link_cm(state.setup.options, cards[0].abilities if cards else ()) + size_cm * state.setup.options.scale
    return any(it.outline.shape.convex_hull.dwithin(patch.shape, reach_cm) for it in state.drawings if it.owner == seat)


def lifted_objects(scene: Scene, seat: int) -> list[Drawing]:
    """The player's own objects that have been wiped, where that is the first half of a move."""
    record = scene.record
    wiped = {*record.wiped, *(id for id, share in scene.gone.items() if share >= WIPED_SHARE)}
    movable = [each for each in record.state.objects(seat) if each.move_cm != 0 and each.id in wiped]
    return movable if record.plan.options.movement else []


def _new_object(scene: Scene, patch: Patch, name: str) -> Claim:
    state = scene.record.state
    card, seat = state.setup.cards[name], state.turn.seat
    wild = next(held.wild for held in scene.record.held if held.card == name)
    if card.budget and wild is None:
        text = f"What did {scene.record.name(seat)} draw with the wild card?"
        return awaiting(patch) + asking("wild", text, [patch.ignore], patch=patch, seat=seat)
    card = chosen(card, wild, state.setup.options.scale)
    parted = part(patch.strokes, card)
    move = moves.PlayObject(seat, name, parted.outline, wild=wild)
    refusal = objection(state, move)
    rest, label = scene.after(awaiting(patch)), Labelled(parted.label)
    if refusal is None:
        if asked := _modifier_first(rest, move, label):
            return awaiting(*scene.inked_by(move.seat)) + asked
        return making(move, label, otherwise=patch.ignore)
    if _may_yet_connect(scene, move, refusal, card) and not _others_wait(rest):
        return awaiting(patch) + hinting(refusal.message)
    return awaiting(patch) + asking("rule", refusal.message, [allowing(state, move, label), patch.ignore], patch=patch)


def _modifier_first(scene: Scene, move: moves.PlayObject, label: Labelled) -> Claim:
    """A modifier that came first is placed first, or what is said to be in range could be wrong."""
    record, seat = scene.record, move.seat
    if not came_first(scene):
        return NOTHING
    state = play(record.state, move).state
    if not may_modify(state) or (drawn := state.turn.drawn) is None:
        return NOTHING
    worn = waived(state, moves.PlayModifier(seat, record.cards_held(seat, Kind.MODIFIER)[0], drawn))
    new = Choice[Call]("new", f"The new {called(state.drawing(drawn))}", (move, label, worn)) if worn else None
    return ask_for_wearer(scene, new)


def _may_yet_connect(scene: Scene, move: moves.PlayObject, refusal: Refusal, card: Card) -> bool:
    """Whether all that is wrong with a drawing is that the strokes toward home are still to come."""
    state = scene.record.state
    anywhere = replace(
        state.setup, options=replace(state.setup.options, placement=Placement.ANYWHERE, territory_gap_cm=None)
    )
    if refusal.rule != "D5" or move.outline is None or objection(replace(state, setup=anywhere), move):
        return False
    ink = move.outline.shape
    gap_cm = min(ink.distance(it.outline.shape) for it in state.drawings if it.owner == move.seat)
    spare_cm = card.size_cm * (1 + SIZE_GRACE) - ink.minimum_rotated_rectangle.area / size(move.outline).cm
    return gap_cm - link_cm(state.setup.options, card.abilities) < spare_cm


def _others_wait(scene: Scene) -> bool:
    """Whether play has gone on, so that this turn's ink is all that there will be."""
    record = scene.record
    next_card = len(record.held) > (not record.state.turn.played)
    return bool(scene.gone or record.wiped or next_card or scene.inked_by(record.next_seat))


def _moved(scene: Scene, patch: Patch, lifted: list[Drawing]) -> Claim:
    state = scene.record.state
    mover = min(lifted, key=lambda each: each.outline.shape.centroid.distance(patch.shape.centroid))
    parted = part(patch.strokes, mover)
    move = moves.MoveObject(mover.owner, mover.id, parted.outline)
    refusal = objection(state, move)
    begun = size(parted.outline).cm < MOVED_SIZE_SHARE * size(mover.outline).cm and not _next_is_waiting(scene)
    if refusal is None and not begun:
        return making(move, Labelled(parted.label), otherwise=patch.ignore)
    if refusal is None or begun:
        return awaiting(patch) + hinting(sentence(f"finish drawing {the(state, mover)}"))
    choices = [allowing(state, move, Labelled(parted.label)), patch.ignore]
    return awaiting(patch) + asking("rule", refusal.message, choices, (mover.id,), patch)


def _next_is_waiting(scene: Scene) -> bool:
    record = scene.record
    return len(scene.gone) + len(record.wiped) > 1 or any(
        it.pen not in record.pens(record.seat) for it in scene.patches
    )


def _ask_for_card(scene: Scene, patch: Patch) -> Claim:
    record = scene.record
    state, seat = record.state, record.seat
    if asked := ask_for_wearer(scene):
        return asked
    if target := wearer_of(scene, seat, patch):
        text = f"There is new ink on {owned(state, target)}. If it is a modifier, which card?"
        touched_up = Choice[Call]("ignore", "It is only touched up", (SetAside(ink_of(patch.strokes)),))
        return asking("card", text, [touched_up], (target.id,), patch, seat)
    parted = part(patch.strokes, None, state.setup.cards.values())
    named = [Choice[Call](f"card:{it.name}", it.name, (CardShown(it.name, seat),)) for it in guesses(state, parted)]
    choices = [_by_label(state, parted), *named, patch.ignore]
    text = f"Which card did {record.name(seat)} draw?"
    unread = [what for what, value in (("power", parted.power), ("range", parted.range_cm)) if value is None]
    if parted.label and unread and state.real_cards:
        text += f" The {' and '.join(unread)} on its label cannot be read."
    return asking("card", text, choices, patch=patch, seat=seat)


def wearer_of(scene: Scene, seat: int, patch: Patch) -> Drawing | None:
    """The player's object that most of this ink lies on."""
    target = wearer(scene.record.state.objects(seat), patch.strokes)
    on_it = target and share_inside(patch.strokes, target.outline.shape.convex_hull.buffer(TRIM_CM)) > 0.5
    return target if on_it else None


def _by_label(state: State, parted: Parted) -> Choice[Call] | None:
    if parted.power is None or parted.range_cm is None or not state.real_cards:
        return None
    label = Label(parted.power, round(parted.range_cm, 1), LINE_MARGIN_CM)
    move = moves.PlayObject(state.turn.seat, label, parted.outline)
    text, allowed = f"As labelled: power {label.power}, range {cm(label.range_cm)}", waived(state, move)
    if allowed and allowed.allow:
        text += ", and allow its place"
    return Choice("label", text, (allowed, Labelled(parted.label))) if allowed else None
