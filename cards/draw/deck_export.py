"""A deck written out again, for a designer to start from. It reads back as the same cards, tags and pictures."""

import math
from typing import Any

import yaml

from cards.draw.card_forms import FORMS, SECTIONS
from cards.draw.deck import DECK_VERSION, Deck
from cards.draw.forms import plain
from cards.draw.spreadsheet import write_rows
from engine.draw.abilities import Unit
from engine.draw.cards import Card


def deck_as_fields(deck: Deck) -> dict[str, Any]:
    """As a YAML file has them."""
    sections = {
        section: [_fields(deck, card) for card in deck.cards if card.kind is kind] for kind, section in SECTIONS.items()
    }
    fields = {"version": DECK_VERSION, "name": deck.name, "about": deck.about, **sections}
    return {name: value for name, value in fields.items() if value}


def deck_as_yaml(deck: Deck) -> bytes:
    return yaml.safe_dump(deck_as_fields(deck), allow_unicode=True, sort_keys=False, width=math.inf).encode()


def deck_as_csv(deck: Deck) -> bytes:
    return write_rows({"kind": card.kind.value, "copies": 1} | _fields(deck, card) for card in deck.cards)


def _fields(deck: Deck, card: Card) -> dict[str, Any]:
    """Those that are required or differ from their default."""
    values: dict[str, Any] = dict(vars(card))
    for name, words in (("tag", deck.tags), ("doodle", deck.doodles)):
        values[name] = "" if words[card.name] == plain(card.name) else words[card.name]
    if ability := card.ability:
        amount = {Unit.NONE: "", Unit.POWER: f" {ability.amount:g}", Unit.CM: f" {ability.amount:g} cm"}[ability.unit]
        values["ability"] = f"{ability.name}{amount}"
    return {
        name: int(values[name]) if isinstance(values[name], float) and values[name].is_integer() else values[name]
        for name, field in FORMS[card.kind].model_fields.items()
        if values[name] != field.default
    }
