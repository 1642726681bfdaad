"""House rules, from a preset's name, a file, a mapping or the command line. docs/decks.md describes the format."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from cards.draw.forms import (
    Form,
    as_choice,
    as_length_cm,
    as_ratio,
    as_text,
    as_whole,
    as_yes,
    field_named,
    plain,
    read_file,
    read_yaml,
    refuse,
    typed,
    unversioned,
)
from cards.errors import CardsError
from engine.creatures.layout import Layout
from engine.creatures.state import LIMITS as CREATURE_LIMITS
from engine.creatures.state import Options as CreatureOptions
from engine.draw.options import DEFAULT_PRESET, LIMITS, PRESETS, Options, Placement, Side, Victory
from engine.errors import RulesError

RULES_FILE_VERSION = 1
CREATURES_PRESET = "classic"
CREATURE_PRESETS = {CREATURES_PRESET: CreatureOptions()}

AnyOptions = TypeVar("AnyOptions", Options, CreatureOptions)
RulesSource = str | PathLike[str] | Mapping[str, Any]

_WHAT = "house-rule file"


def _as_gap(value: object) -> float | str | None:
    words = {"auto": "auto", "off": None, "no": None, "none": None, "false": None}
    word = plain(as_text(value))
    return words[word] if word in words else as_length_cm(value, *LIMITS["territory_gap_cm"])


def _as_decks(value: object) -> int | None:
    return None if plain(as_text(value)) == "auto" else as_whole(value, *CREATURE_LIMITS["decks"])


_Switch = Annotated[bool | None, typed(as_yes)]


# Only the fields that were given are used, so the defaults in these two mean nothing.
class _DrawRules(Form):
    hand_size: Annotated[int | None, typed(as_whole, *LIMITS["hand_size"])] = None
    attacks_per_turn: Annotated[int | None, typed(as_whole, *LIMITS["attacks_per_turn"])] = None
    ties: Annotated[Side | None, typed(as_choice, list(Side))] = None
    victory: Annotated[Victory | None, typed(as_choice, list(Victory))] = None
    territory_power: Annotated[int | None, typed(as_whole, *LIMITS["territory_power"])] = None
    territory_hit_points: Annotated[int | None, typed(as_whole, *LIMITS["territory_hit_points"])] = None
    territory_gap_cm: Annotated[float | Literal["auto"] | None, typed(_as_gap)] = None
    modifiers_per_turn: Annotated[int | None, typed(as_whole, *LIMITS["modifiers_per_turn"])] = None
    refill: _Switch = None
    round_limit: Annotated[int | None, typed(as_whole, *LIMITS["round_limit"])] = None
    placement: Annotated[Placement | None, typed(as_choice, list(Placement))] = None
    instants: _Switch = None
    hit_points: _Switch = None
    movement: _Switch = None
    grid: _Switch = None
    grid_cell_cm: Annotated[float | None, typed(as_length_cm, *LIMITS["grid_cell_cm"])] = None
    size_spread: Annotated[float | None, typed(as_ratio, *LIMITS["size_spread"])] = None
    scale: Annotated[float | None, typed(as_ratio, *LIMITS["scale"])] = None


class _CreatureRules(Form):
    victories: Annotated[int | None, typed(as_whole, *CREATURE_LIMITS["victories"])] = None
    hand_size: Annotated[int | None, typed(as_whole, *CREATURE_LIMITS["hand_size"])] = None
    decks: Annotated[int | None, typed(_as_decks)] = None
    layout: Annotated[Layout | None, typed(as_choice, list(Layout))] = None
    two_parts_to_win: _Switch = None
    regrow: _Switch = None


def load_rules(rules: RulesSource = DEFAULT_PRESET) -> Options:
    """Draw!'s options from a preset's name, or from a file or mapping that changes a preset."""
    return _load(rules, PRESETS, DEFAULT_PRESET)


def load_creature_rules(rules: RulesSource = CREATURES_PRESET) -> CreatureOptions:
    return _load(rules, CREATURE_PRESETS, CREATURES_PRESET)


def read_rules(content: bytes, source: str) -> Options:
    """`source` names the file in messages."""
    return _from_fields(read_yaml(content, source, _WHAT), source, PRESETS, DEFAULT_PRESET)


def read_creature_rules(content: bytes, source: str) -> CreatureOptions:
    return _from_fields(read_yaml(content, source, _WHAT), source, CREATURE_PRESETS, CREATURES_PRESET)


def with_rules(
    options: AnyOptions, given: Mapping[str, Any], idle_ok: bool = False, source: str = "House rules"
) -> AnyOptions:
    """`options` with the given ones changed. Unless `idle_ok`, one that would do nothing in this mix is refused."""
    # A game's view shows a gap that is off as None.
    given = {key: "off" if value is None and key == "territory_gap_cm" else value for key, value in given.items()}
    form = (_DrawRules if isinstance(options, Options) else _CreatureRules).read(given, source)
    try:
        result = replace(options, **form.model_dump(exclude_unset=True))
    except RulesError as error:
        raise CardsError(f"{source}: {error}") from None
    if isinstance(result, Options) and not idle_ok:
        idle = _idle(result)
        for key, value in given.items():
            if (name := field_named(key, idle)) and getattr(result, name) != getattr(options, name):
                refuse(f"this does nothing without {idle[name]}. Add that, or drop this.", value, source, name)
    return result


def _load(rules: RulesSource, presets: Mapping[str, AnyOptions], default: str) -> AnyOptions:
    if isinstance(rules, Mapping):
        return _from_fields(rules, "The rules", presets, default)
    if not isinstance(rules, str | PathLike) or "\0" in str(rules):
        raise CardsError(f"Rules are a preset's name, a file or a mapping, not {rules!r:.40}.")
    if isinstance(rules, str) and plain(rules) in presets:
        return presets[plain(rules)]
    if not (path := Path(rules)).exists():
        raise CardsError(f"{path} is neither a preset ({', '.join(presets)}) nor a house-rule file.")
    return _from_fields(read_yaml(read_file(path, _WHAT), str(path), _WHAT), str(path), presets, default)


def _from_fields(fields: object, source: str, presets: Mapping[str, AnyOptions], default: str) -> AnyOptions:
    fields = unversioned(fields, source, _WHAT, RULES_FILE_VERSION)
    if not isinstance(fields, Mapping):
        refuse("expected lines of the form 'rule: value', with a space after the colon.", fields, source)
    changes = {key: value for key, value in fields.items() if plain(str(key)) != "preset"}
    named = next((value for key, value in fields.items() if key not in changes), None)
    return with_rules(presets[_preset(named, presets, source) if named else default], changes, source=source)


def _preset(value: object, presets: Collection[str], source: str) -> str:
    try:
        return as_choice(value, presets)
    except ValueError as error:
        refuse(str(error), value, source, "preset")


def _idle(options: Options) -> dict[str, str]:
    """The settings that have no effect in this mix, and what each needs."""
    territories = "a victory of last_territory or first_territory"
    needs = {
        "grid_cell_cm": (options.grid, "grid"),
        "round_limit": (options.refill, "refill"),
        "territory_power": (options.territories_fall, territories),
        "territory_hit_points": (options.territories_fall and options.hit_points, f"hit_points and {territories}"),
    }
    return {name: what for name, (met, what) in needs.items() if not met}
