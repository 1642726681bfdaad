"""House-rule files, and the same options typed on a command line. docs/decks.md describes the format."""

from collections.abc import Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypeVar

from cards.draw.forms import Field, known, plain, read_form
from cards.errors import CardsError
from engine.creatures.layout import Layout
from engine.creatures.state import MOST_DECKS
from engine.creatures.state import Options as CreatureOptions
from engine.draw.options import DEFAULT_PRESET, LIMITS, PRESETS, Options, Placement, Side, Victory
from engine.errors import RulesError

RULES_FILE_VERSION = 1
CREATURES_PRESET = "classic"  # its only one
AnyOptions = TypeVar("AnyOptions", Options, CreatureOptions)

_CHOICES = {"placement": Placement, "victory": Victory, "layout": Layout, "ties": Side}


def load_rules(preset_or_file: str | Path = DEFAULT_PRESET) -> Options:
    """Draw!'s options from a preset's name, or from a file that changes a preset."""
    if isinstance(preset_or_file, str) and plain(preset_or_file) in PRESETS:
        return PRESETS[plain(preset_or_file)]
    given = _read(Path(preset_or_file), PRESETS)
    preset = given.pop("preset", None)
    return with_rules(PRESETS[preset.choice(PRESETS) if preset and not preset.blank else DEFAULT_PRESET], given)


def load_creature_rules(preset_or_file: str | Path = CREATURES_PRESET) -> CreatureOptions:
    if isinstance(preset_or_file, str) and plain(preset_or_file) == CREATURES_PRESET:
        return CreatureOptions()
    return with_rules(CreatureOptions(), _read(Path(preset_or_file), [CREATURES_PRESET]))


def with_rules(options: AnyOptions, given: dict[str, Field], idle_ok: bool = False) -> AnyOptions:
    """`options` with the given ones changed. Unless `idle_ok`, one that would do nothing in this mix is refused."""
    given = known(given, [field.name for field in fields(options)])
    try:
        result = replace(options, **{name: _value(name, field) for name, field in given.items()})
    except RulesError as error:
        raise CardsError(f"{next(iter(given.values())).source}: {error}") from None
    if isinstance(result, Options) and not idle_ok:
        for name, needs in _idle(result).items():
            if name in given and getattr(result, name) != getattr(options, name):
                given[name].refuse(f"this does nothing without {needs}. Add that, or drop this.")
    return result


def _read(path: Path, presets: Iterable[str]) -> dict[str, Field]:
    if not path.exists():
        raise CardsError(f"{path} is neither a preset ({', '.join(presets)}) nor a house-rule file.")
    return read_form(path, "house-rule file", RULES_FILE_VERSION)


def _value(name: str, field: Field) -> Any:
    if name in _CHOICES:
        return _CHOICES[name](field.choice(list(_CHOICES[name])))
    if name in ("territory_gap_cm", "decks") and plain(field.text()) == "auto":
        return None if name == "decks" else "auto"
    if name == "territory_gap_cm" and plain(field.text()) in ("off", "no", "none", "false"):
        return None
    if name == "decks":
        return field.whole(1, MOST_DECKS)
    if name == "size_spread":
        return field.share()
    if name in LIMITS:
        return field.length_cm(*LIMITS[name]) if name.endswith("_cm") else field.whole(*LIMITS[name])
    return field.yes()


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
