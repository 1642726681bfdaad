"""How the referee names things aloud."""

from engine.draw.abilities import line
from engine.draw.cards import Card
from engine.draw.state import Drawing, State
from engine.draw.wild import prices


def thing(card: str | None) -> str:
    """A card's name in mid-sentence: "cannon", but "UFO" and "Loch Ness monster"."""
    if card is None:
        return "object"
    return card.lower() if card[1:].islower() and card[1:2].isalpha() else card


def called(drawing: Drawing) -> str:
    """An object's name in mid-sentence. What a player named it is said as they typed it."""
    return " ".join(drawing.wild.name.split()) if drawing.wild else thing(drawing.card)


def card_line(card: Card, scale: float = 1.0) -> str:
    """What is special about a card, if anything."""
    wild = [f"Wild: share {card.budget} points. {prices(scale)}"] if card.budget else []
    return " ".join([*wild, *map(line, card.abilities)])


def the(state: State, drawing: Drawing) -> str:
    if drawing.wild:  # it may have an article of its own, or be a proper name
        return called(drawing)
    return f"the {called(drawing)}" if drawing.card else owned(state, drawing)


def owned(state: State, drawing: Drawing) -> str:
    return f"{state.setup.names[drawing.owner]}'s {'territory' if drawing.territory else called(drawing)}"


def sentence(text: str) -> str:
    """With a capital and a full stop, unless it ends in a name such as "Duck!"."""
    return f"{text[0].upper()}{text[1:]}{'' if text.endswith(('.', '!', '?', '…')) else '.'}"


def cells(count: int) -> str:
    return f"{count} cell{'' if count == 1 else 's'}"


def cm(length_cm: float, unlike_cm: float | None = None) -> str:
    """To the millimetre, or finer if that would read the same as the length that it is said to differ from."""
    digits = 1
    while unlike_cm is not None and digits < 3 and round(length_cm, digits) == round(unlike_cm, digits):
        digits += 1
    return f"{round(length_cm, digits):g} cm"
