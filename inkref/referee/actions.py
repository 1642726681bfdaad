"""A tap's preview and its result come from the same two steps, so nothing is offered and then refused."""

from collections.abc import Iterable
from typing import Any

from engine.errors import RulesError
from engine.records import to_record
from inkref.errors import RequestError
from inkref.referee.calls import Referee


def entered(referee: Referee[Any, Any, Any], record: Any, calls: Iterable[Any]) -> tuple[Any, tuple[str, ...]]:
    """The record after some calls, and all that they announce."""
    said: tuple[str, ...] = ()
    for call in calls:
        record, more = referee.enter(record, call)
        said += more
    return record, said


def refusal(referee: Referee[Any, Any, Any], record: Any, sight: Any, tap: Any, seat: int | None) -> str | None:
    """Why a tap would be refused, if it would."""
    try:
        entered(referee, record, referee.tap(record, sight, tap, seat))
    except (RulesError, RequestError) as error:
        return str(error)
    return None


def open_actions(
    referee: Referee[Any, Any, Any], record: Any, sight: Any, taps: Iterable[Any], seat: int | None
) -> list[dict[str, Any]]:
    """Those of `taps` that would be accepted, as `Referee.actions` lists them."""
    return [{"tap": to_record(tap)} for tap in taps if refusal(referee, record, sight, tap, seat) is None]
