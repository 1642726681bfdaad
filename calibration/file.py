"""Saves a calibration as YAML, and loads it again."""

import re
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from calibration.arrays import is_quadrilateral
from calibration.errors import CalibrationError
from calibration.mapping import Mapping
from calibration.margin import NODES
from calibration.model import Calibration
from calibration.size import BoardSize, PrintedSize
from calibration.writing import write_whole

FORMAT = "inkref-calibration"
VERSION = 1
MOST_BYTES = 32_000  # a real one takes about 2,000
MOST_DEPTH = 8  # a real one is five deep
CORNERS_AGREE_PX = 0.5
SMALLEST_PX = 4  # across a board; any less, and the corners would agree whatever the lens
AGAIN = "Run inkref calibrate again."

_Place = Annotated[float, Field(ge=-1_000_000, le=1_000_000)]
_Point = tuple[_Place, _Place]
_Pixels = Annotated[int, Field(ge=1, le=100_000)]
_Share = Annotated[float, Field(ge=0, le=1000)]


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    format: str
    version: Literal["1"]
    method: Literal["edges", "corners", "markers"]
    size_cm: _Point
    size_tolerance_cm: float
    mirrored: bool
    picture_size_px: tuple[_Pixels, _Pixels]
    corners_px: tuple[_Point, _Point, _Point, _Point]
    lens: Annotated[list[Annotated[float, Field(ge=-2, le=2)]], Field(min_length=4, max_length=4)]
    scale_errors: Annotated[
        list[Annotated[list[_Share], Field(min_length=NODES, max_length=NODES)]],
        Field(min_length=NODES, max_length=NODES),
    ]
    covered_px: Annotated[list[tuple[_Point, _Point, _Point, _Point]], Field(max_length=100)] = []
    marker_side_cm: Annotated[float, Field(gt=1, lt=100)] | None = None
    marker_side_error: _Share = 0.0
    warnings: Annotated[list[str], Field(max_length=20)] = []


def save(calibration: Calibration, path: Path) -> None:
    """Replaces an earlier calibration whole or not at all, and never any other kind of file."""
    if path.exists() and not _may_replace(path):
        raise CalibrationError(f"{path} exists and is not a calibration, so it was left alone. Choose another name.")
    stored: dict[str, object] = {
        "format": FORMAT,
        "version": VERSION,
        "method": calibration.method,
        "size_cm": calibration.size.sides_cm.round(4).tolist(),
        "size_tolerance_cm": float(calibration.size.tolerance_cm),
        "mirrored": calibration.mirrored,
        "picture_size_px": list(calibration.picture_size_px),
        "corners_px": calibration.corners_px.round(3).tolist(),
        "lens": calibration.mapping.lens.round(7).tolist(),
        "scale_errors": calibration.scale_errors.round(5).tolist(),
        "covered_px": [polygon.round(1).tolist() for polygon in calibration.covered_px],
        "warnings": list(calibration.warnings),
    }
    if printed := calibration.printed:
        stored |= {"marker_side_cm": round(float(printed.side_cm), 5), "marker_side_error": round(printed.error, 5)}
    write_whole(path, yaml.safe_dump(stored, sort_keys=False, default_flow_style=None, width=120).encode())


def load(path: Path) -> Calibration:
    fields = _read(path)
    if re.fullmatch(r"[0-9]{1,9}", version := str(fields.get("version"))) and int(version) > VERSION:
        raise CalibrationError(
            f"{path} is a version {version} calibration, and this inkref reads {VERSION}. Update inkref."
        )
    try:
        stored = _Stored.model_validate(fields)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        field = first["loc"][0] if first["loc"] else "a field's name"
        raise CalibrationError(f"{path} is damaged ({field!s:.40}: {first['msg'].lower()}). {AGAIN}") from None
    corners_px = np.array(stored.corners_px)
    too_far = np.abs(corners_px).max() > 10 * max(stored.picture_size_px)
    if too_far or not is_quadrilateral(corners_px) or np.ptp(corners_px, axis=0).min() < SMALLEST_PX:
        raise CalibrationError(f"{path} is damaged (its corners do not go clockwise round a board). {AGAIN}")
    try:
        with np.errstate(all="ignore"):
            mapping = Mapping.through(stored.picture_size_px, corners_px, lens=np.array(stored.lens))
            agree = np.abs(mapping.corners_px - corners_px).max() < CORNERS_AGREE_PX
    except np.linalg.LinAlgError:
        agree = False
    if not agree:
        raise CalibrationError(f"{path} is damaged (its lens does not fit its corners). {AGAIN}")
    return Calibration(
        BoardSize(*stored.size_cm, stored.size_tolerance_cm),
        mapping,
        np.array(stored.scale_errors),
        stored.mirrored,
        stored.method,
        tuple(stored.warnings),
        tuple(np.array(polygon) for polygon in stored.covered_px),
        None if stored.marker_side_cm is None else PrintedSize(stored.marker_side_cm, stored.marker_side_error),
    )


def _read(path: Path) -> dict[str, object]:
    if not path.is_file():
        raise CalibrationError(
            f"There is no calibration file {path}. Check the name, or make one with inkref calibrate."
        )
    with path.open("rb") as file:
        text = file.read(MOST_BYTES + 1)
    try:
        fields = _Loader(text).get_single_data() if len(text) <= MOST_BYTES else None
    except (yaml.YAMLError, ValueError, OverflowError):  # the last two come from escapes past the end of Unicode
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise CalibrationError(f"{path} is not a calibration, or is damaged. Make one with inkref calibrate.")
    return fields


class _Loader(yaml.BaseLoader):
    """Leaves every value as text for `_Stored` to read. Aliases and nesting could make a small file slow."""

    depth = 0

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        self.depth += 1
        if self.depth > MOST_DEPTH or self.check_event(yaml.AliasEvent):
            raise yaml.YAMLError("too deep, or an alias")
        node = super().compose_node(parent, index)
        if isinstance(node, yaml.MappingNode) and len({str(key.value) for key, _ in node.value}) < len(node.value):
            raise yaml.YAMLError("a field is given twice")
        self.depth -= 1
        return node


def _may_replace(path: Path) -> bool:
    """Looks only for the format's name, so that a damaged calibration can be made again under its own name."""
    if not path.is_file() or path.stat().st_size > MOST_BYTES:
        return False
    text = path.read_bytes().replace(b"\0", b"")
    return not text or f"format: {FORMAT}".encode() in text
