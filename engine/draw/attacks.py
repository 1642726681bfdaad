"""A turn's last step: the attack (D7-D10, D13, and the `instants` and `hit_points` house rules)."""

from dataclasses import replace

from engine.draw.cards import Kind
from engine.draw.events import Attacked, Damaged, DrawDraft, Settled
from engine.draw.hands import close_play, look_up, spend
from engine.draw.moves import Attack, Defend, Erase
from engine.draw.options import Side
from engine.draw.shots import Shot, attack_power, beats, defence, prospect, ruling, shot
from engine.draw.state import Drawing, Fight, State
from engine.draw.turns import count_losses, end_turn, erase, update
from engine.draw.words import owned, sentence, the
from engine.errors import Refusal
from engine.reach import Call
from engine.step import changed


def attack(draft: DrawDraft, move: Attack) -> None:
    fight = _declare(draft, move)
    # The defender is asked whatever they hold, or not being asked would give their hand away.
    if draft.state.setup.options.instants and draft.state.hands[fight.defender]:
        draft.change(fight=fight)
    else:
        _settle(draft, fight, ())


def defend(draft: DrawDraft, move: Defend) -> None:
    fight = draft.state.fight
    if fight is None:
        raise Refusal("instants", "There is no attack to answer.")
    draft.change(fight=None)
    _settle(draft, fight, move.instants)


def attack_by_erasing(draft: DrawDraft, move: Erase) -> None:
    state = draft.state
    target = state.drawing(move.target)
    if target.owner == move.seat:
        message = sentence(f"Erasing your own ink is not an attack. Redraw {the(state, target)}")
        if target.territory:
            raise Refusal("D13", message, about=(target.id,))
        draft.protest("D13", message, target.id)
        erase(draft, target, "allowed")
        count_losses(draft, [target])
        if move.seat in draft.state.out:
            end_turn(draft)
        return
    if state.setup.options.attacks_are_declared:
        rule = "instants" if state.setup.options.instants else "hit_points"
        message = sentence(f"Declare an attack before you erase anything. Redraw {the(state, target)}")
        draft.protest(rule, message, target.id)
    fight = _declare(draft, Attack(move.seat, move.target, ruler_cm=move.ruler_cm))
    if not beats(state.setup.options, fight.power, defence(target)):
        needs = "at least" if state.setup.options.ties is Side.ATTACKER else "more than"
        facts = f"The attack has power {fight.power} and needs {needs} {defence(target)}"
        draft.protest("D10", sentence(f"{facts}. Redraw {the(state, target)}"), target.id, *fight.attackers)
    _settle(draft, fight, (), won_anyway=True)


def _declare(draft: DrawDraft, move: Attack) -> Fight:
    state = draft.state
    target = state.drawing(move.target)
    if target.owner == move.seat:
        raise Refusal("D7", sentence(f"Choose an enemy. That is {owned(state, target)}"), about=(target.id,))
    if target.territory and not state.setup.options.territories_fall:
        message = "A territory cannot be attacked. It falls when its owner's last object is erased."
        raise Refusal("D11", message, about=(target.id,))
    if state.turn.round == 1:
        draft.protest("D2", "There are no attacks in the first round.", target.id)
    close_play(draft)
    for id, cm in move.ruler_cm:
        if state.drawing(id) and not cm >= 0:
            raise Refusal("D9", "A distance cannot be less than zero. Measure it again.", about=(id,))
    bonus = _play_instants(draft, move.seat, move.instants, Kind.ATTACK)
    shots = _all_in_range(draft, move, target) if move.attackers is None else _chosen(draft, move, target)
    attackers = tuple(each.attacker for each in shots)
    power = attack_power([state.drawing(id) for id in attackers], target) + bonus
    too_close = tuple(each.attacker for each in shots if each.call is Call.TOO_CLOSE)
    ruler_cm = tuple(cm for _, cm in move.ruler_cm)
    draft.tell(Attacked(move.seat, target, attackers, too_close, move.instants, power, ruler_cm))
    return Fight(attackers, target.id, target.owner, power)


def _all_in_range(draft: DrawDraft, move: Attack, target: Drawing) -> list[Shot]:
    state = draft.state
    found = prospect(state, move.seat, target, move.ruler_cm)
    sure = [each for each in found.shots if each.reaches]
    # Nobody is sent for a ruler over a shot that cannot change the result.
    if sure and found.wins is not None and not state.setup.options.attacks_are_declared:
        return sure
    shots = list(found.shots) or [_nearest_miss(state, move, target)]
    for each in shots:
        _check_reach(draft, each)
    return shots


def _nearest_miss(state: State, move: Attack, target: Drawing) -> Shot:
    misses = [shot(state, own, target, dict(move.ruler_cm).get(own.id)) for own in state.objects(move.seat)]
    if not misses:
        raise Refusal("D7", "You have no object to attack with.", about=(target.id,))
    return min(misses, key=lambda miss: miss.gap.cm - miss.range_cm)


def _chosen(draft: DrawDraft, move: Attack, target: Drawing) -> list[Shot]:
    state, shots = draft.state, []
    if not move.attackers:
        raise Refusal("D7", "Choose at least one object to attack with.", about=(target.id,))
    for id in dict.fromkeys(move.attackers):
        attacker = state.drawing(id)
        if attacker.owner != move.seat or attacker.territory:
            message = sentence(f"only your own objects can join in, and that is {owned(state, attacker)}")
            raise Refusal("D7", message, about=(id,))
        shots.append(shot(state, attacker, target, dict(move.ruler_cm).get(id)))
        _check_reach(draft, shots[-1])
    return shots


def _check_reach(draft: DrawDraft, aimed: Shot) -> None:
    if not aimed.reaches:
        rule = "D9" if aimed.reaches is None else "D7"
        draft.protest(rule, ruling(draft.state, aimed), aimed.attacker, aimed.target)


def _play_instants(draft: DrawDraft, seat: int, names: tuple[str, ...], kind: Kind) -> int:
    """Returns the power that they add."""
    if not names:
        return 0
    if not draft.state.setup.options.instants:
        raise Refusal("instants", "This game is played without instants.")
    power = sum(look_up(draft.state, name, kind).power for name in names)
    for name in names:
        spend(draft, seat, name)
    draft.change(turn=changed(draft.state.turn, eventful=True))
    return power


def _settle(draft: DrawDraft, fight: Fight, instants: tuple[str, ...], won_anyway: bool = False) -> None:
    state = draft.state
    target, attackers = state.drawing(fight.target), [state.drawing(id) for id in fight.attackers]
    against = defence(target) + _play_instants(draft, fight.defender, instants, Kind.DEFENCE)
    won = won_anyway or beats(state.setup.options, fight.power, against)
    draft.tell(Settled(target, instants, fight.power, against, won))
    winners, losers = (attackers, [target]) if won else ([target], attackers)
    lost = losers if won or state.setup.options.hit_points else []
    for drawing in lost:
        erase(draft, drawing, "beaten")
    if state.setup.options.hit_points:
        lost = lost + _wound(draft, winners, sum(drawing.power for drawing in losers))
    count_losses(draft, lost)
    _go_on(draft)


def _go_on(draft: DrawDraft) -> None:
    """Ends the turn, unless the attacker has attacks left. Then the time for cards and ink is over."""
    state, options = draft.state, draft.state.setup.options
    attacks = state.turn.attacks + 1
    if attacks >= options.attacks_per_turn or state.turn.seat in state.out:
        end_turn(draft)
    else:
        closed = {"played": True, "modifiers": options.modifiers_per_turn, "drawn": None}
        draft.change(turn=changed(state.turn, attacks=attacks, **closed))


def _wound(draft: DrawDraft, winners: list[Drawing], points: int) -> list[Drawing]:
    """Takes `points` from the winners, strongest first. Returns those that it erased."""
    lost = []
    for drawing in sorted(winners, key=lambda each: -each.power):
        taken = min(points, drawing.hit_points)
        if not taken:
            continue
        points -= taken
        hurt = replace(drawing, hit_points=drawing.hit_points - taken)
        update(draft, hurt)
        draft.tell(Damaged(hurt, taken))
        if not hurt.hit_points:
            erase(draft, hurt, "no_hit_points")
            lost.append(hurt)
    return lost
