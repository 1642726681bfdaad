"""How the referee names things aloud."""

from engine.draw.state import Drawing, State


def thing(card: str | None) -> str:
    """A card's name in mid-sentence: "cannon", but "UFO" and "Loch Ness monster"."""
    if card is None:
        return "object"
    return card.lower() if card[1:].islower() and card[1:2].isalpha() else card


def the(state: State, drawing: Drawing) -> str:
    return f"the {thing(drawing.card)}" if drawing.card else owned(state, drawing)


def owned(state: State, drawing: Drawing) -> str:
    return f"{state.setup.names[drawing.owner]}'s {'territory' if drawing.territory else thing(drawing.card)}"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def cm(length_cm: float, unlike_cm: float | None = None) -> str:
    """To the millimetre, or finer if that would read the same as the length that it is said to differ from."""
    alike = unlike_cm is not None and round(length_cm, 1) == round(unlike_cm, 1)
    return f"{round(length_cm, 2 if alike else 1):g} cm"
