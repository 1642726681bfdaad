"""Set-ups, options, moves, events and states as JSON values, and back again with nothing lost."""

from functools import cache
from types import UnionType
from typing import Annotated, Any

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from engine.errors import RulesError


def to_record(thing: object) -> dict[str, Any]:
    """Every field is written, defaults too, so an old game replays whatever the defaults become."""
    expected: Any = type(thing)
    record: dict[str, Any] = _adapter(expected).dump_python([thing], mode="json")[0]
    return record


def from_record(expected: Any, record: object) -> Any:
    """`expected` is a class such as `Setup`, or a game's `Move` or `Event`, whose records name their `kind`."""
    try:
        return _adapter(expected).validate_python([record])[0]
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(str(part) for part in first["loc"][1:]) or "record"
        raise RulesError(f"Cannot read {field:.80}: {first['msg'].removeprefix('Value error, '):.300}") from None
    except OverflowError:  # JSON's whole numbers have no end, and floats do
        raise RulesError("Cannot read record: a number in it is too large") from None


@cache
def _adapter(expected: Any) -> TypeAdapter[list[Any]]:
    if isinstance(expected, UnionType):
        expected = Annotated[expected, Field(discriminator="kind")]
    # pydantic takes a config for plain dataclasses only from a type that holds them, hence the list.
    return TypeAdapter(list[expected], config=ConfigDict(extra="forbid", allow_inf_nan=False))
