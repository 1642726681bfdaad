"""`inkref measure`: the drawings in a photo, with their sizes and distances."""

import math
from dataclasses import astuple
from pathlib import Path
from typing import Annotated

import typer

from engine.reach import Gap, Length, size
from inkref.cli.board_options import BoardOptions, parse_two_points, takes_board
from inkref.cli.output import ForceOption, JsonOption, PhotosArgument, Record, for_each_photo
from inkref.cli.pen_options import PenOption, pen_samples
from inkref.cli.picture_files import PictureFiles
from inkref.disputes import length_text
from inkref.measuring import Measurement, measure_picture
from inkref.pictures import measurement_picture
from vision.sightings import Sighting
from vision.sources.photos import open_photo

NEAREST_SHOWN = 12


@takes_board()
def run(
    photos: PhotosArgument,
    board: BoardOptions,
    between: Annotated[
        list[str] | None, typer.Option(metavar='"X,Y X,Y"', help="Also give the length between two pixels.")
    ] = None,
    pen: PenOption = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="PATH", help="A file or folder for the annotated picture.")
    ] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """List the drawings in each photo, with their sizes, labels and distances in centimetres."""
    find_board = board.finder()
    ends_px = [parse_two_points(text, "--between") for text in between or ()]
    samples = pen_samples(pen)
    files = PictureFiles(photos, out, force) if out else None

    def measure(photo: Path) -> tuple[Record, str]:
        measurement = measure_picture(open_photo(photo), find_board, samples, blank_too=bool(ends_px))
        lengths = [Length(*astuple(measurement.length(*ends))) for ends in ends_px]
        distances = measurement.distances()
        saved = files.save(measurement_picture(measurement), photo, ".measured.png") if files else None
        record = {
            "objects": [_object_record(sighting, measurement) for sighting in measurement.objects],
            "distances": [{"a": a.id, "b": b.id, **length_record(gap)} for a, b, gap in distances],
            "lengths": [length_record(length) for length in lengths],
            **scale_record(measurement),
            "mirrored": measurement.calibration.mirrored,
            "warnings": measurement.warnings,
            "picture": saved and str(saved),
        }
        lines = [str(photo), *_report(measurement, distances)]
        lines += [f"Between {text}: {length_text(it)}" for text, it in zip(between or (), lengths, strict=True)]
        lines += [measurement.calibration.scale_sentence, *(f"Note: {warning}" for warning in measurement.warnings)]
        return record, "\n".join(lines + [f"Picture: {saved}"] * bool(saved))

    for_each_photo(photos, measure, as_json)


def length_record(length: Length) -> Record:
    """Rounded to 0.1 mm, with the margin widened to cover that."""
    cm = round(length.cm, 2)
    return {"cm": cm, "plus_minus_cm": math.ceil(round(100 * (length.margin_cm + abs(cm - length.cm)), 6)) / 100}


def scale_record(measurement: Measurement) -> Record:
    board = measurement.calibration
    return {
        "board_cm": board.size.sides_cm.round(2).tolist(),
        "scale": board.scale_sentence,
        "scale_if_outer": board.if_outer and round(board.if_outer.scale, 4),
    }


def _object_record(sighting: Sighting, measurement: Measurement) -> Record:
    across = length_record(size(sighting.outline))
    reach = length_record(sighting.range) if sighting.range else {}
    return {
        "id": sighting.id,
        "kind": sighting.kind,
        "colour": sighting.colour,
        "box_cm": [round(side, 2) for side in sighting.outline.shape.bounds],
        "box_px": [round(side, 1) for side in measurement.box_px(sighting.id)],
        "outline_cm": [piece.round(2).tolist() for piece in measurement.outline_cm(sighting.id)],
        "outline_px": [piece.round(1).tolist() for piece in measurement.outline_px(sighting.id)],
        "power": sighting.power,
        "range_cm": reach.get("cm"),
        "range_plus_minus_cm": reach.get("plus_minus_cm"),
        "size_cm": across["cm"],
        "size_plus_minus_cm": across["plus_minus_cm"],
        "in_doubt": sighting.outline.in_doubt,
    }


def _report(measurement: Measurement, distances: list[tuple[Sighting, Sighting, Gap]]) -> list[str]:
    if not measurement.objects:
        return []
    width = max(len(sighting.id) for sighting in measurement.objects)
    lines = [f"  {'name':{width}}  {'at x, y (cm)':14}{'size':16}{'power':8}range"]
    for it in measurement.objects:
        middle = it.outline.shape.envelope.centroid
        power = "unread" if it.power is None else str(it.power)
        label = "territory" if it.kind == "territory" else f"{power:8}{length_text(it.range) if it.range else 'unread'}"
        place = f"{middle.x:.0f}, {middle.y:.0f}"
        lines.append(f"  {it.id:{width}}  {place:14}{length_text(size(it.outline)):16}{label}")
    enemies = [pair for pair in distances if pair[0].colour != pair[1].colour] or distances
    nearest = sorted(enemies, key=lambda pair: pair[2].cm)[:NEAREST_SHOWN]
    if nearest:
        lines.append("Distances:" if len(nearest) == len(distances) else "Nearest pairs (--json has every pair):")
        lines += [f"  {a.id:{width}} to {b.id:{width}}  {length_text(gap)}" for a, b, gap in nearest]
    return lines
