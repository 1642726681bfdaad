"""What decks and house rules share: pydantic models of values as people type them, with errors that say where.

Values come as text from a YAML file, a spreadsheet or the command line, or as they are from a Python mapping.
"""

import difflib
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Annotated, Any, NoReturn, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from calibration.errors import CalibrationError
from calibration.size import parse_change_cm
from calibration.yaml_text import Text, YamlError, load_yaml, read_limited
from cards.errors import CardsError

WORDED = ("name", "text", "about", "tag")  # the fields that hold a designer's own words

_NUMBER = re.compile(r"([+-]?(?:[0-9]{1,9}(?:[.,][0-9]{0,17})?|[.,][0-9]{1,17}))\s*(%?)")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_YES, _NO = ("yes", "on", "true", "y", "1"), ("no", "off", "false", "n", "0")


def plain(word: str) -> str:
    """A key or a choice without its case and spacing: "Hit Points" is hit_points."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", word).strip().casefold())


def british(word: str) -> str:
    return plain(word).replace("defense", "defence").replace("armor", "armour")


def field_named(key: object, names: Collection[str]) -> str | None:
    """`range` will do for `range_cm`."""
    word = british(str(key))
    return next((name for name in (word, f"{word}_cm") if name in names), None)


def no_such(key: object, names: Collection[str]) -> str:
    """What to type instead."""
    spellings = [name.removesuffix("_cm") for name in names]
    like = difflib.get_close_matches(british(str(key)), spellings, n=1)
    return f"Did you mean {like[0]}?" if like else f"Use {', '.join(spellings)}."


class Form(BaseModel):
    """Fields under any of their spellings. A blank one is not given, unless its name is wrong too."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    @classmethod
    def read(cls, given: object, source: str, *place: str) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            # A misspelt field is also a missing one, and the spelling is the better news.
            first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        as_typed = {field_named(key, cls.model_fields): key for key in given} if isinstance(given, Mapping) else {}
        field = [plain(str(as_typed.get(name, name.removesuffix("_cm"))))[:40] for name in map(str, first["loc"][:1])]
        if first["type"] == "missing":
            refuse(f"{field[0]} is missing. Add it.", given, source, *place)
        problem = first["msg"].removeprefix("Value error, ")
        if first["type"] == "extra_forbidden":
            problem = f"there is no such field. {no_such(field[0], cls.model_fields)}"
        refuse(problem, first["input"] if field else given, source, *place, *field)

    @model_validator(mode="before")
    @classmethod
    def _respelt(cls, given: object) -> dict[str, object]:
        if not isinstance(given, Mapping):
            raise ValueError("expected lines of the form 'field: value', with a space after the colon.")
        found: dict[str, object] = {}
        for key, value in given.items():
            name = field_named(key, cls.model_fields)
            if name in found:
                raise ValueError(f"{key} is given twice. Keep one.")
            if name is None or not _blank(value, name):
                found[name or plain(str(key))] = value
        return found


def refuse(problem: str, value: object, source: str, *place: str) -> NoReturn:
    line = [f"line {number}"] if (number := getattr(value, "line", None)) else []
    raise CardsError(f"{', '.join((source, *line, *place))}: {problem}")


def read_file(path: Path, what: str) -> bytes:
    try:
        return read_limited(path, what)
    except YamlError as error:
        raise CardsError(str(error)) from None


def read_yaml(content: bytes, source: str, what: str) -> object:
    try:
        return load_yaml(content, source, what, british)
    except YamlError as error:
        raise CardsError(str(error)) from None


def unversioned(given: object, source: str, what: str, version: int) -> object:
    """The fields less `version`, which is checked first, since a newer file may have fields that are unknown here."""
    if not isinstance(given, Mapping):
        return given
    own = {key: value for key, value in given.items() if plain(str(key)) == "version"}
    if (written := _Versioned.read(own, source).version) > version:
        problem = f"this is a version {written} {what}, and this inkref reads up to {version}. Update inkref."
        refuse(problem, next(iter(own.values())), source, "version")
    return {key: value for key, value in given.items() if key not in own}


def _blank(value: object, name: str) -> bool:
    cut_off = name in WORDED and isinstance(value, Text) and value.hashed  # `text: #1 fan` is no comment
    return value is None or (isinstance(value, str) and not value.strip() and not cut_off)


# Each of these reads one value, and raises a ValueError that says what is wrong with it.


def as_text(value: object, longest: int = 200) -> str:
    if isinstance(value, Collection) and not isinstance(value, str):
        raise ValueError("this must be a single value. If it has brackets or a colon, put it in quotes.")
    text = unicodedata.normalize("NFC", " ".join(str(value).split()))
    if len(text) > longest:
        raise ValueError(f"this has {len(text)} characters, and there is room for {longest}.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise ValueError("this has a control character in it. Type it again.")
    return text


def as_words(value: object, longest: int = 200) -> str:
    return as_text(value.as_words() if isinstance(value, Text) else value, longest)


def as_whole(value: object, least: float, most: float) -> int:
    found = _number(value)
    if found and _THOUSANDS.fullmatch(found[1]):  # read as decimals, 1,000 copies would be one
        raise ValueError(f"{found[0]!r} could be decimals or thousands. Leave out the mark, or use fewer decimals.")
    if not found or found[2] or not (number := float(found[1].replace(",", "."))).is_integer():
        raise ValueError(f"{as_text(value)!r} is not a whole number.")
    return int(_within(number, least, most))


def as_ratio(value: object, least: float, most: float) -> float:
    if not (found := _number(value)):
        raise ValueError(f"{as_text(value)!r} is not a number such as 0.5 or 50%.")
    return _within(round(float(found[1].replace(",", ".")) * (0.01 if found[2] else 1), 6), least, most)


def as_length_cm(value: object, least: float, most: float) -> float:
    try:
        length_cm = parse_change_cm(as_text(value))
    except CalibrationError:
        raise ValueError(f"{as_text(value)!r} is not a length such as 7.5 cm or 75 mm.") from None
    return _within(length_cm, least, most, " cm")


def as_yes(value: object) -> bool:
    if (word := plain(as_text(value))) not in _YES + _NO:
        raise ValueError(f"{as_text(value)!r} is neither yes nor no.")
    return word in _YES


def as_choice(value: object, choices: Collection[str]) -> str:
    if (word := british(as_text(value))) not in choices:
        raise ValueError(f"{as_text(value)!r} is not one of {', '.join(choices)}.")
    return word


def typed(read: Callable[..., Any], *limits: object) -> BeforeValidator:
    """One of the readers above as a field's validator."""
    return BeforeValidator(lambda value: read(value, *limits))


def _number(value: object) -> re.Match[str] | None:
    return _NUMBER.fullmatch(unicodedata.normalize("NFKC", as_text(value)).replace("\u2212", "-"))


def _within(number: float, least: float, most: float, unit: str = "") -> float:
    if not least <= number <= most:
        raise ValueError(f"{number:g}{unit} is out of range. It must be from {least:g} to {most:g}{unit}.")
    return number


class _Versioned(Form):
    version: Annotated[int, typed(as_whole, 1, 10**9)] = 1
