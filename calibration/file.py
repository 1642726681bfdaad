"""Saves a calibration as YAML, and loads it again."""

import re
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from calibration.arrays import is_quadrilateral
from calibration.errors import CalibrationError
from calibration.landmarks import DESCRIPTOR_BYTES, MOST_LANDMARKS, Landmarks
from calibration.mapping import UNIT_SQUARE, Mapping
from calibration.margin import NODES
from calibration.model import Bounds, Calibration, FrameSeen, IfOuter, Method
from calibration.size import BoardSize, PrintedSize
from calibration.writing import check_output, write_whole
from calibration.yaml_text import YamlError, load_yaml, read_limited

FORMAT = "inkref-calibration"
VERSION = 2  # version 1 is the same, less the fields from `bounds` on
MOST_BYTES = 32 * 1024  # a real one takes 2 to 14 KB
CORNERS_AGREE_PX = 0.5
SMALLEST_PX = 4  # across a board; any less, and the corners would agree whatever the lens
AGAIN = "Run inkref calibrate again."

_Place = Annotated[float, Field(ge=-1_000_000, le=1_000_000)]
_Point = tuple[_Place, _Place]
_Pixels = Annotated[int, Field(ge=1, le=100_000)]
_Share = Annotated[float, Field(ge=0, le=1000)]
_Descriptor = Annotated[str, Field(pattern=f"^[0-9a-f]{{{2 * DESCRIPTOR_BYTES}}}$")]


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    format: str
    version: Literal["1", "2"]
    method: Method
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
    bounds: Bounds | None = None
    source: Annotated[str, Field(max_length=300)] = ""
    if_outer: tuple[Annotated[float, Field(gt=0, lt=1)], _Share] | None = None  # its scale and its error
    frame_corners: tuple[_Point, _Point, _Point, _Point] | None = None
    frame_width_cm: Annotated[float, Field(gt=0, lt=100)] | None = None
    frame_tone: tuple[_Place, _Place, _Place] | None = None
    landmarks: Annotated[list[tuple[_Place, _Place, _Descriptor]], Field(max_length=MOST_LANDMARKS)] = []

    def frame(self) -> FrameSeen | None:
        if self.frame_corners is None:
            return FrameSeen(UNIT_SQUARE) if self.method == "edges" else None
        tone = None if self.frame_tone is None else np.array(self.frame_tone)
        return FrameSeen(np.array(self.frame_corners), self.frame_width_cm, tone)


def check_target(path: Path, force: bool = False) -> None:
    """An earlier calibration may be replaced, and any other file only by `force`."""
    check_output(path, force=force or _is_calibration(path))


def save(calibration: Calibration, path: Path, force: bool = False) -> None:
    check_target(path, force)
    write_whole(path, as_bytes(calibration))


def as_bytes(calibration: Calibration) -> bytes:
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
        "bounds": calibration.bounds,
        "source": calibration.source,
    }
    if other := calibration.if_outer:
        stored["if_outer"] = [round(other.scale, 5), round(other.error, 5)]
    if frame := calibration.frame:
        stored["frame_corners"] = frame.corners.round(6).tolist()
        stored |= {"frame_width_cm": round(frame.width_cm, 3)} if frame.width_cm else {}
        stored |= {} if frame.tone is None else {"frame_tone": frame.tone.round(3).tolist()}
    if marks := calibration.landmarks:
        rows = zip(marks.places.round(5).tolist(), marks.descriptors, strict=True)
        stored["landmarks"] = [[*place, descriptor.tobytes().hex()] for place, descriptor in rows]
    if printed := calibration.printed:
        stored |= {"marker_side_cm": round(float(printed.side_cm), 5), "marker_side_error": round(printed.error, 5)}
    return yaml.safe_dump(stored, sort_keys=False, default_flow_style=None, width=120).encode()


def load(path: Path) -> Calibration:
    if not path.is_file():
        raise CalibrationError(
            f"There is no calibration file {path}. Check the name, or make one with inkref calibrate."
        )
    return from_bytes(read_limited(path, "calibration", MOST_BYTES), str(path))


def from_bytes(data: bytes, path: str) -> Calibration:
    """`path` names it in messages."""
    fields = _read(data, path)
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
    descriptors = np.array([list(bytes.fromhex(row[2])) for row in stored.landmarks], np.uint8)
    return Calibration(
        BoardSize(*stored.size_cm, stored.size_tolerance_cm),
        mapping,
        np.array(stored.scale_errors),
        stored.mirrored,
        stored.method,
        tuple(stored.warnings),
        tuple(np.array(polygon) for polygon in stored.covered_px),
        None if stored.marker_side_cm is None else PrintedSize(stored.marker_side_cm, stored.marker_side_error),
        stored.bounds or ("chosen" if stored.method == "markers" else "frame"),
        stored.source,
        IfOuter(*stored.if_outer) if stored.if_outer else None,
        stored.frame(),
        Landmarks(np.array([row[:2] for row in stored.landmarks]), descriptors) if stored.landmarks else None,
    )


def _read(data: bytes, path: str) -> dict[str, object]:
    try:
        value = load_yaml(data, path, "calibration")
    except YamlError as error:
        raise CalibrationError(f"{path} is not a calibration, or is damaged. {error} {AGAIN}") from None
    fields: dict[str, object] = {str(key): it for key, it in value.items()} if isinstance(value, dict) else {}
    if fields.get("format") != FORMAT:
        raise CalibrationError(f"{path} is not a calibration, or is damaged. Make one with inkref calibrate.")
    return fields


def _is_calibration(path: Path) -> bool:
    """Looks only for the format's name, so that a damaged calibration can be made again under its own name."""
    if not path.is_file() or path.stat().st_size > MOST_BYTES:
        return False
    return f"format: {FORMAT}".encode() in path.read_bytes().replace(b"\0", b"")
