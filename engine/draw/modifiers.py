"""What a modifier does to an object (D6), and whether the object can pay its cost (D15)."""

from dataclasses import replace

from engine.draw.cards import Card, Label
from engine.draw.state import Drawing


def can_pay(drawing: Drawing, card: Card | Label) -> bool:
    """A cost must leave a power of at least 1, and cannot take more range than there is."""
    return (card.power >= 0 or drawing.power + card.power >= 1) and drawing.range_cm >= -card.range_cm


def modified(drawing: Drawing, card: Card | Label) -> Drawing:
    if isinstance(card, Card):
        name, move_cm, margin_cm, abilities = card.name, card.move_cm, 0.0, card.abilities
    else:
        name, move_cm, margin_cm, abilities = None, 0.0, card.range_margin_cm, ()
    return replace(
        drawing,
        power=max(drawing.power + card.power, 0),
        range_cm=max(round(drawing.range_cm + card.range_cm, 6), 0.0),  # 4.1 + 0.1 must still reach 4.2
        range_margin_cm=drawing.range_margin_cm + margin_cm,
        hit_points=drawing.hit_points + (card.hit_points or 0),
        move_cm=None if drawing.move_cm is None else drawing.move_cm + move_cm,
        modifiers=(*drawing.modifiers, name),
        abilities=drawing.abilities + abilities,
    )
