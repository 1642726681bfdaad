"""An outline as a field of a move or a state, which `engine.records` writes as GeoJSON in centimetres."""

from typing import Annotated, Any

import numpy as np
import shapely
from shapely.geometry import mapping, shape

from engine.reach import Outline

FARTHEST_CM = 10_000  # far off any board; walking the edge of a shape that is larger still would never end

_SHAPES = ("shape", "at_least", "at_most")
_ERRORS = ("edge_error_cm", "scale_error")


class _AsGeoJson:
    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema  # only once records are wanted, to keep start-up quick

        writer = core_schema.plain_serializer_function_ser_schema(_write)
        return core_schema.no_info_plain_validator_function(_read, serialization=writer)


Ink = Annotated[Outline, _AsGeoJson()]


def _write(outline: Outline) -> dict[str, Any]:
    shapes = {name: mapping(part) for name in _SHAPES if (part := getattr(outline, name)) is not None}
    return shapes | {name: float(getattr(outline, name)) for name in _ERRORS}


def _read(record: Any) -> Outline:
    try:
        with np.errstate(invalid="ignore"):  # a NaN is refused below
            shapes = {name: shape(record[name]) for name in _SHAPES if record.get(name) is not None}
        errors = [float(record.get(name, 0.0)) for name in _ERRORS]
        outline = Outline(shapes["shape"], errors[0], errors[1], shapes.get("at_least"), shapes.get("at_most"))
    except (AttributeError, LookupError, TypeError, ValueError, shapely.errors.ShapelyError):
        raise ValueError("an outline needs a GeoJSON `shape` in centimetres") from None
    if not all((np.abs(shapely.get_coordinates(part)) <= FARTHEST_CM).all() for part in shapes.values()):
        raise ValueError("an outline must be on the board")
    if not all(0 <= error < np.inf for error in errors):
        raise ValueError("an outline's errors must be zero or more")
    return outline
