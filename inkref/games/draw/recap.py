"""A game of Draw! from start to end: every drawing, and when it stood on the board."""

from collections.abc import Sequence
from typing import Any

from engine.draw.state import Drawing
from engine.draw.words import called
from engine.records import to_record
from inkref.games.draw.record import Record


def recap(records: Sequence[Record]) -> dict[str, Any]:
    """`scenes` has each state of the board, as places in `drawings`. One that grew or moved is there twice."""
    places: dict[tuple[str, int, bytes], int] = {}
    drawings: list[dict[str, Any]] = []
    scenes: list[dict[str, Any]] = []
    for state in (record.game for record in records if record.game):
        standing = []
        for drawing in state.drawings:
            place = places.setdefault((drawing.id, drawing.owner, drawing.outline.shape.wkb), len(places))
            if place == len(drawings):
                drawings.append({"outline": {"shape": to_record(drawing)["outline"]["shape"]}})
            drawings[place] |= _facts(drawing)  # a correction may have changed its card since
            standing.append(place)
        if not scenes or standing != scenes[-1]["standing"]:
            scenes.append({"round": state.turn.round, "standing": standing})
    return {"drawings": drawings, "scenes": scenes}


def _facts(drawing: Drawing) -> dict[str, Any]:
    name = called(drawing)
    facts = {"id": drawing.id, "owner": drawing.owner, "territory": drawing.territory, "card": drawing.card}
    return facts | {"name": name if drawing.wild else name[0].upper() + name[1:]}
