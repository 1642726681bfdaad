"""Rules on the battle on show, or asks the one question that stands in the way."""

from dataclasses import replace
from itertools import permutations, product

from engine.creatures.cards import PARTS, Shown, compare, fits
from engine.creatures.game import play
from engine.creatures.moves import Battle
from engine.errors import Refusal
from inkref.games.creatures import notes
from inkref.games.creatures.enter import with_parts
from inkref.games.creatures.fighters import Face, Fighter, codes, fighters, halves, may_have_brought, misfits
from inkref.games.creatures.notes import Call
from inkref.games.creatures.record import UNREAD, Answers, Record
from inkref.games.creatures.sight import Card, Sight
from inkref.referee.calls import Choice, Question, Verdict

OnShow = dict[int, tuple[Card, ...]]


def rule(record: Record, sight: Sight, shown: OnShow) -> Verdict[Call]:
    no_battle: Choice[Call] = Choice("no-battle", "It is not a battle", (spending(shown),))
    both = fighters(record, sight, shown)
    found = (_unread(record, both) or _unordered(record, both) or _settled(record, both, shown)) if both else None
    found = found or _whose(record, sight, shown)
    if isinstance(found, Question):
        return Verdict(questions=(replace(found, choices=(*found.choices, no_battle)),))
    return replace(found, otherwise=(no_battle,))


def spending(shown: OnShow, *others: str) -> notes.Spent:
    read = [card.likeliest[0] for cards in shown.values() for card in cards if card.likeliest]
    return notes.Spent(tuple(shown), tuple(dict.fromkeys([*others, *read])) or (UNREAD,))


def _whose(record: Record, sight: Sight, shown: OnShow) -> Question[Call] | Verdict[Call]:
    both = record.spot and halves(record.spot, sight, shown[record.spot_zone])
    if not both:
        return Verdict(hints=("Lay the two creatures side by side in the battle spot, with a gap between them.",))
    known = record.answers.brought
    seats = [seat for seat in may_have_brought(record, sight) if seat not in known]
    if len(seats) == 1:
        return Verdict((notes.Brought((*known, *seats)),))
    cards = " ".join(card.likeliest[0] + ("" if card.sure else "?") for card in both[len(known)] if card.likeliest)
    choices: list[Choice[Call]] = [
        Choice(str(seat), record.names[seat], (notes.Brought((*known, seat)),)) for seat in seats
    ]
    text = f"Whose is the creature on the {'right' if known else 'left'} of the spot, {cards}?"
    return Question(f"whose-{record.battles + 1}-{len(known)}", text, tuple(choices), "whose")


def _unread(record: Record, both: tuple[Fighter, ...]) -> Question[Call] | None:
    for fighter in both:
        for place, (part, face) in enumerate(zip(PARTS, fighter.orders[0], strict=True)):
            if face.code is None:
                known = " and ".join(other.code for other in fighter.orders[0] if other.code)
                text = f"Which card is {record.names[fighter.seat]}'s {part}{f', with {known}' if known else ''}?"
                guesses = sorted(face.likeliest, key=lambda code: not fits(code, part))
                choices: list[Choice[Call]] = [
                    Choice(code, code, (notes.Named(fighter.seat, code, face.at),)) for code in guesses
                ]
                about = _about(fighter, place)
                return Question(f"card-{record.battles + 1}-{about}", text, tuple(choices), "card", (about,))
    return None


def _unordered(record: Record, both: tuple[Fighter, ...]) -> Question[Call] | None:
    """Cards that were turned over carelessly matter only if their order changes who takes a part."""
    ways = [list(dict.fromkeys(map(codes, fighter.orders))) for fighter in both]
    if len({compare(first, second).parts for first, second in product(*ways)}) == 1:
        return None
    fighter, orders = next(pair for pair in zip(both, ways, strict=True) if len(pair[1]) > 1)
    text = f"Which are {record.names[fighter.seat]}'s head, body and feet?"
    choices = tuple(_arranging(fighter.seat, order, " ".join(order)) for order in orders)
    return Question(f"order-{record.battles + 1}-{fighter.seat}", text, choices, "order")


def _settled(record: Record, both: tuple[Fighter, ...], shown: OnShow) -> Question[Call] | Verdict[Call]:
    first, second = both
    missed = tuple(fighter.seat for fighter in both if not record.state.complete(fighter.seat))
    before = (notes.Completed(missed),) if missed else ()
    cards = codes(first.orders[0]), codes(second.orders[0])
    battle = Battle(first.seat, second.seat, cards)
    seen = notes.Seen(tuple(tuple(face.at for face in fighter.orders[0]) for fighter in both))
    after = seen, spending(shown, *cards[0], *cards[1])
    objections: list[Refusal] = []
    while True:
        try:
            play(with_parts(record.state, missed, True), battle)
            break
        except Refusal as refusal:
            if not refusal.can_allow:
                return Verdict(hints=(refusal.message,))
            objections.append(refusal)
            battle = replace(battle, allow=(*battle.allow, refusal.rule))
    if not objections and _may_be_left_over(record):
        count: Choice[Call] = Choice("count", "Count the battle", (*before, battle, *after))
        text = "Two creatures are face up, and no card has been played yet. Is it this game's first battle?"
        return Question("left-over", text, (count,), "left-over")
    if not objections:
        return Verdict((*before, battle, *after))

    suspects = _suspects(record, both)
    choices: list[Choice[Call]] = [Choice("count", "Count the cards as they are", (*before, battle, *after))]
    if "C11" in battle.allow:
        choices.append(
            Choice("forfeit", "A wrong suit loses its part", (*before, replace(battle, forfeit=True), *after))
        )
    for fighter, creature in zip(both, cards, strict=True):
        mended = [(a, b, c) for a, b, c in permutations(creature) if misfits(creature) and not misfits((a, b, c))]
        name = record.names[fighter.seat]
        choices += [_arranging(fighter.seat, order, f"{name}'s order is {' '.join(order)}") for order in mended]
    for fighter, place, face in suspects:
        others = [code for code in face.likeliest if code != face.code and fits(code, PARTS[place])]
        choices += [
            Choice(
                f"{_about(fighter, place)}:{code}",
                f"{record.names[fighter.seat]}'s {PARTS[place]} is {code}",
                (notes.Named(fighter.seat, code, face.at),),
            )
            for code in others[:1]
        ]
    text = " ".join(objection.message for objection in objections) + " If a card is misread, name it."
    about = tuple(_about(fighter, place) for fighter, place, _ in suspects)
    return Question(f"rules-{record.battles + 1}-{'-'.join(cards[0] + cards[1])}", text, tuple(choices), "card", about)


def _may_be_left_over(record: Record) -> bool:
    """The battle that won the last game is often still on the table when the next begins."""
    begun = record.last or any(record.state.victories) or any(map(any, record.state.creatures))
    return not begun and record.answers == Answers()


def _suspects(record: Record, both: tuple[Fighter, ...]) -> list[tuple[Fighter, int, Face]]:
    faces = [(fighter, place, face) for fighter in both for place, face in enumerate(fighter.orders[0])]
    out = [*(face.code for _, _, face in faces), *record.state.set_aside]
    return [
        (fighter, place, face)
        for fighter, place, face in faces
        if face.code and (out.count(face.code) > record.state.setup.decks or not fits(face.code, PARTS[place]))
    ]


def _arranging(seat: int, order: Shown, text: str) -> Choice[Call]:
    return Choice(f"{seat}:{'-'.join(order)}", text, (notes.Arranged(seat, order),))


def _about(fighter: Fighter, place: int) -> str:
    return f"{fighter.seat}:{PARTS[place]}"
