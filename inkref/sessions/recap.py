"""What a game looks back on when it is over."""

from collections.abc import Sequence
from typing import Any

from inkref.referee.course import Entry
from inkref.sessions.folder import Stored


def recap(stored: Stored, entries: Sequence[Entry]) -> dict[str, Any]:
    """The game's own recap of those entries. What was undone never happened."""
    course = stored.course(0)
    story = [(0, course.record)]
    for entry in entries:
        stored.enter(course, entry)
        if entry.undoes is not None:
            story = [(number, record) for number, record in story if number < entry.undoes]
        story.append((entry.number, course.record))
    return stored.spec.recap([record for _, record in story])
