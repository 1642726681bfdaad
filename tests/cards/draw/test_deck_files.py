import re
from pathlib import Path

import pytest

from cards.draw.deck import DECKS, STANDARD_DECK, load_deck, read_deck
from cards.draw.doodles import doodles
from cards.draw.house_rules import load_creature_rules, load_rules
from cards.errors import CardsError
from engine.draw.abilities import Ability, Trait
from engine.draw.cards import Card, Kind
from engine.draw.game import check_deck
from engine.draw.options import PRESETS, Options, Side, Victory
from engine.records import to_record

CLEAN = """\
version: 1
objects:
  - name: Café
    power: 3
    range: 7.5
    size: 6
    hit_points: 4
defences:
  - name: No
    power: 2
"""
CARDS = (Card("Café", Kind.OBJECT, 3, 7.5, 6, hit_points=4), Card("No", Kind.DEFENCE, 2))


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "mine.yaml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize("name", DECKS)
def test_our_decks_serve_every_house_rule_and_have_a_picture_for_each_card(name):
    deck = load_deck(name)
    assert sum(card.copies for card in deck.cards) == 72
    assert {card.kind for card in deck.cards} == set(Kind)
    assert set(deck.doodles.values()) <= set(doodles())
    check_deck(deck.cards, Options(instants=True, grid=True, hit_points=True, movement=True, modifiers_per_turn=1), 6)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("é", "e\u0301"),
        re.sub(r"\w+:", lambda key: key[0].upper(), CLEAN),
        CLEAN.replace("hit_points", "Hit Points").replace("range", "range_cm").replace("defences", "defenses"),
        *(CLEAN.replace("7.5", length) for length in ("7,5", "75 mm", "75MM", "'7,5 cm'", "7.5\u00a0cm", "0.075 m")),
        *(CLEAN.replace("7.5", length) for length in ("+7.5", "7½", "7 1/2 centimetres")),
        CLEAN.replace("size: 6", "size: 6\n    ability: None") + "  - {name: Dropped, power: 1, copies: 0}",
        CLEAN.replace("power: 3", "power: +3.0\n    move:"),
        "objects: [{name: Café, power: 3, range: 7,5 cm, size: 6, hit_points: 4}]\ndefences: [{name: No, power: 2}]",
    ],
)
def test_a_deck_loads_the_same_however_it_was_typed_or_saved(saved, content):
    assert load_deck(saved(content)).cards == CARDS


@pytest.mark.parametrize("name", ["Tank #2", "#1 fan", "!Bang", "! Look out", "&co Ltd", "No", "007"])
def test_a_name_or_a_text_is_kept_as_it_was_typed(name):
    typed = f"objects:\n- name: {name}\n  text: {name}  # a remark\n  power: 3 #2\n  range: 5\n  size: 6"
    assert read_deck(typed.encode(), "mine.yaml").cards == (Card(name, Kind.OBJECT, 3, 5, 6, text=name),)


@pytest.mark.parametrize(
    ("typed", "ability"),
    [
        ("Wall", ("wall", 0)),
        ("armor +2", ("armour", 2)),
        ("'Leap: 45 mm'", ("leap", 4.5)),
        ("stealth 2,5", ("stealth", 2.5)),
    ],
)
def test_an_ability_is_a_word_and_an_amount(saved, typed, ability):
    deck = load_deck(saved(CLEAN.replace("size: 6", f"size: 6\n    ability: {typed}")))
    assert deck.cards[0].ability == Ability(Trait(ability[0]), ability[1])


def test_a_deck_and_rules_may_be_mappings():
    objects = [{"name": "Café", "power": 3, "range": 7.5, "size_cm": "60 mm", "hit_points": 4, "move": None}]
    assert load_deck({"objects": objects, "defences": ({"name": "No", "power": 2},)}).cards == CARDS
    rules = {"preset": "classic", "refill": True, "hand size": 4, "ties": "attacker", "scale": "150%"}
    assert load_rules(rules) == Options(refill=True, hand_size=4, ties=Side.ATTACKER, scale=1.5)
    assert load_rules(to_record(Options())) == Options()
    assert load_creature_rules({"victories": 2}).victories == 2


def test_cards_can_share_fields_by_alias(saved):
    deck = load_deck(saved("objects:\n- &gun {name: A, power: 3, range: 5, size: 6}\n- {<<: *gun, name: B, power: 4}"))
    assert deck.cards[1] == Card("B", Kind.OBJECT, 4, 5, 6)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("7.5", "far", "line 5, card 'Café', range: 'far' is not a length"),
        ("7.5", "-1", "card 'Café', range: -1 cm is out of range"),
        ("7.5", ".nan", "is not a length"),
        ("power: 3", "power: 2.5", "card 'Café', power: '2.5' is not a whole number"),
        ("power: 3", "powr: 3", "card 'Café', powr: there is no such field. Did you mean power?"),
        ("power: 3", "power: 3\n    Power: 4", "line 5: Power is given twice"),
        ("    size: 6\n", "", "card 'Café': size is missing"),
        ("name: Café", "text: x", "card 1 of objects: it has no name"),
        ("name: No", "name: CAFÉ", "another card has this name"),
        ("name: No", "name: " + "x" * 33, "room for 32"),
        ("version: 1", "version: 2", "version 2 deck"),
        ("    size", "\tsize", "Indent with spaces"),
        ("power: 3", "power: !!python/object/apply:os.getcwd []", "is not a whole number"),
        ("power: 3", "power: [3]", "must be a single value"),
        ("range: 7.5", "range: 7.5\n    range_cm: 7", "range_cm is given twice"),
        ("name: Café", "name: Tank #big", "line 3, card 1 of objects, name: '#big' could be more of the text"),
        ("power: 3", "power: -1", "power: -1 is out of range"),
        ("size: 6", "size: 6\n    ability: armour", "line 7, card 'Café', ability: armour needs a number"),
        ("size: 6", "size: 6\n    ability: flying 3", "'flying' is not one of wall, artillery"),
        ("size: 6", "size: 6\n    ability: wall, siege 2", "a card has one ability"),
        ("size: 6", "size: 6\n    budget: 5", "line 3, card 'Café': a wild card needs a power of 1 and a budget of 6"),
        ("defences:", "modifiers:\n  - {name: Curse, power: -1}\ndefences:", "line 9, card 'Curse': it adds nothing"),
        (CLEAN, "", "is empty"),
        (CLEAN, "name: Nothing", "no objects"),
        (CLEAN, "[" * 5000, "8 levels"),
        (CLEAN, "a: &a x\nb: [" + "*a, " * 501 + "]", "500 aliases"),
        (CLEAN, "objects: [&a {<<: *a}]", "8 levels"),
        (CLEAN, "#" * 300_000, "over 256 KB"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_deck_names_the_file_card_and_field(saved, old, new, message):
    with pytest.raises(CardsError, match=r"mine\.yaml.*" + re.escape(message)):
        load_deck(saved(CLEAN.replace(old, new)))


def test_another_encoding_is_refused_rather_than_misread(saved):
    with pytest.raises(CardsError, match="UTF-8"):
        load_deck(saved(CLEAN.encode("cp1252")))


def test_a_deck_has_a_limit_that_counts_copies(saved):
    with pytest.raises(CardsError, match="at most 500"):
        load_deck(saved(STANDARD_DECK.read_text().replace("    size:", "    copies: 20\n    size:")))


def test_house_rules_change_a_preset(saved):
    text = (
        "\ufeffPreset: Classic\r\nVictory: Last Territory\r\nterritory gap: 325 mm\r\nsize_spread: 0,5\r\nREFILL: Yes"
    )
    wanted = Options(victory=Victory.LAST_TERRITORY, territory_gap_cm=32.5, size_spread=0.5, refill=True)
    assert load_rules(saved(text)) == wanted
    assert load_rules() == load_rules(" Revised") == load_rules(saved("version: 1")) == PRESETS["revised"]
    assert load_rules(saved("territory_gap_cm: off")).territory_gap_cm is None
    assert load_creature_rules(saved("regrow: on\nlayout: Angle")).layout == "angle"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("instants: maybe", "line 1, instants: 'maybe' is neither yes nor no"),
        ("victory: mine", "not one of last_object"),
        ("instant: yes", "Did you mean instants?"),
        ("preset: classic\nterritory_power: 9", "line 2, territory_power: this does nothing without a victory"),
        ("placement: anywhere\nterritory_gap_cm: 30", "protects nobody"),
        ("version: 3", "version 3 house-rule file"),
    ],
)
def test_bad_house_rules_name_the_file_and_field(saved, text, message):
    with pytest.raises(CardsError, match=r"mine\.yaml.*" + re.escape(message)):
        load_rules(saved(text))


def test_the_examples_in_the_docs_load(saved):
    page = (Path(__file__).parents[3] / "docs" / "decks.md").read_text(encoding="utf-8")
    deck, rules = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)
    cards, options = load_deck(saved(deck)).cards, load_rules(saved(rules))
    check_deck(cards, options, 2)
    assert (cards[0].range_cm, options.territory_power) == (4.5, 5)
