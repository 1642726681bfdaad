"""The referee's open questions, kept beside the log so that a resumed game asks them before any camera has looked."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.errors import RulesError
from engine.records import from_record, to_record
from inkref.referee.calls import Question
from inkref.sessions.folder import write_private

QUESTIONS = "questions.json"
Questions = tuple[Question[Any], ...]


def keep_questions(folder: Path, entries: int, questions: Questions) -> None:
    """They hold only while the log has that many `entries`."""
    kept = {"entries": entries, "questions": [_written(question) for question in questions]}
    write_private(folder / QUESTIONS, json.dumps(kept).encode())


def kept_questions(folder: Path, entries: int, call_type: Any) -> Questions:
    """None are read from a file that is stale or damaged: the camera's next look raises them again."""
    try:
        kept = json.loads((folder / QUESTIONS).read_bytes())
        return tuple(_read(each, call_type) for each in kept["questions"]) if kept["entries"] == entries else ()
    except (OSError, ValueError, LookupError, TypeError, RecursionError, RulesError):
        return ()


def _written(question: Question[Any]) -> dict[str, Any]:
    choices = [vars(choice) | {"calls": [to_record(call) for call in choice.calls]} for choice in question.choices]
    return to_record(replace(question, choices=())) | {"choices": choices}


def _read(fields: Any, call_type: Any) -> Question[Any]:
    question: Question[Any] = from_record(Question, fields)
    choices = [
        replace(choice, calls=tuple(from_record(call_type, call) for call in choice.calls))
        for choice in question.choices
    ]
    return replace(question, choices=tuple(choices))
